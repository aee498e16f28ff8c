"""Answers the parent's questions, many at a time, until its input ends."""

import asyncio
import os
import pickle
import threading
import traceback
from contextlib import suppress
from typing import IO

from axis.errors import AxisError
from axis.models.process.child import CANCEL, messages_in, write_message
from axis.models.secrets import secrets_in, without_keys
from axis.models.spec import ModelSpec, Profile
from axis.models.worker import Worker


class _LocalWorker(Worker):
    def __init__(self, environment: dict[str, str]) -> None:
        super().__init__()
        self._parents = environment

    async def profile_in(
        self, environment: dict[str, str], spec: ModelSpec, needs_key: bool
    ) -> Profile | AxisError:
        """The user's code may have set or removed a key since. What was set here, to keep litellm offline, stays."""
        for name in self._parents.keys() - environment.keys():
            os.environ.pop(name, None)
        os.environ.update(environment.items() - self._parents.items())
        self._parents = environment
        return await self.profile(spec, needs_key)


async def serve(questions: IO[bytes], answers: IO[bytes], environment: dict[str, str]) -> None:
    """`environment` is as the parent gave it."""
    loop, worker = asyncio.get_running_loop(), _LocalWorker(environment)
    inbox: asyncio.Queue[bytes | None] = asyncio.Queue()
    running: dict[int, asyncio.Task[None]] = {}

    def read() -> None:
        for message in messages_in(questions):
            loop.call_soon_threadsafe(inbox.put_nowait, message)
        loop.call_soon_threadsafe(inbox.put_nowait, None)

    async def answer(number: int, method: str, arguments: bytes) -> None:
        try:
            # They are read only here, so that a class which this process lacks fails one call and not all.
            message = pickle.dumps((number, await getattr(worker, method)(*pickle.loads(arguments))))
        except Exception:  # A fault in AXIS or litellm. Unanswered, the parent would wait for it.
            fault = RuntimeError(without_keys(traceback.format_exc(), secrets_in()))
            message = pickle.dumps((number, fault))
        finally:
            running.pop(number, None)
        with suppress(OSError):  # The parent has gone.
            write_message(answers, message)

    threading.Thread(target=read, daemon=True).start()
    while message := await inbox.get():
        number, method, arguments = pickle.loads(message)
        if method != CANCEL:
            running[number] = asyncio.create_task(answer(number, method, arguments))
        elif task := running.pop(number, None):
            task.cancel()
    await worker.backends.close()
