"""The process that makes hosted calls, as a thread. It speaks over the same pipes, and imports litellm only once."""

import asyncio
import os
import threading
from contextlib import suppress


class ThreadedProcess:
    def __init__(self):
        (questions, asking), (hearing, answers) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(asking, "wb"), os.fdopen(hearing, "rb")
        self._thread = threading.Thread(target=self._run, args=(questions, answers), daemon=True)
        self._thread.start()

    def _run(self, questions, answers):
        with os.fdopen(questions, "rb") as asked, os.fdopen(answers, "wb") as answered:
            if asked.peek(1):  # One that is never asked loads nothing.
                asyncio.run(_serve(asked, answered))

    def kill(self):
        with suppress(OSError):
            self.stdin.close()

    def wait(self):
        self._thread.join()
        return 0


async def _serve(questions, answers):
    from axis.models.hosted.library import litellm
    from axis.models.process.serving import serve

    await serve(questions, answers, dict(os.environ))
    # They belong to this loop.
    await litellm.close_litellm_async_clients()
    litellm.in_memory_llm_clients_cache.flush_cache()
