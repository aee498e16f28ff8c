"""Sets the process up, and sees that it ends with its parent and not before."""

import asyncio
import gc
import os
import signal
import sys
import threading
import time
from importlib import import_module


def _end_with(parent: int) -> None:
    """The end of the input says so sooner, unless the user's code has forked and its child holds the pipe open."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(0)


def main() -> None:
    # A service manager signals this process too. The parent still wants the replies that it has paid for.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not be taken for an answer.

    environment = dict(os.environ)

    # The collector would scan litellm's 3,000 modules again and again.
    gc.disable()
    import_module("axis.models.hosted.model")
    from axis.models.process.serving import serve

    gc.freeze()
    gc.set_threshold(3000)
    gc.enable()
    # Not `asyncio.run`, which would wait for litellm's threads.
    asyncio.new_event_loop().run_until_complete(serve(sys.stdin.buffer, answers, environment))
    os._exit(0)


if __name__ == "__main__":
    main()
