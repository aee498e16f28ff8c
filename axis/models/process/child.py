"""Starts the process and talks to it. Little is imported here, so that it can start before the rest of AXIS loads."""

import itertools
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import IO, Any

CANCEL = "cancel"

_started_early: list["Child"] = []


class Ended(Exception):
    """The process ended before it answered."""


def write_message(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(8))
    stream.write(message)
    stream.flush()


def messages_in(stream: IO[bytes]) -> Iterator[bytes]:
    """Until the other side ends, which may be in the middle of one."""
    while (size := int.from_bytes(stream.read(8))) and len(message := stream.read(size)) == size:
        yield message


def launch() -> "subprocess.Popen[bytes]":
    """Not by `multiprocessing`, which would run the user's script again, or fork a process that has threads."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    command = [sys.executable, "-P", "-m", __package__]
    # In a session of its own, since a terminal's Ctrl-C is for the parent.
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
    )


class Child:
    """Threads do the reading and writing, so that it can be asked both from a coroutine and from ordinary code."""

    def __init__(self) -> None:
        self._process = launch()
        self.has_ended = False
        self._numbers = itertools.count()
        self._waiting: dict[int, Future[Any]] = {}
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._lock = threading.Lock()
        for work in (self._write, self._read):
            threading.Thread(target=work, name="axis-calls", daemon=True).start()

    def ask(self, method: str, *arguments: object) -> Future[Any]:
        """Cancelling the answer cancels the call."""
        number, answer = next(self._numbers), Future[Any]()
        message = pickle.dumps((number, method, pickle.dumps(arguments)))
        with self._lock:
            if self.has_ended:
                raise Ended(self._process.wait())
            self._waiting[number] = answer

        def forget(_: object) -> None:
            self._waiting.pop(number, None)
            if answer.cancelled():
                self._outbox.put(pickle.dumps((number, CANCEL, b"")))

        answer.add_done_callback(forget)
        self._outbox.put(message)
        return answer

    def stop(self) -> None:
        """It holds nothing that is not stored, so it needs no time to tidy up."""
        self._process.kill()
        self._process.wait()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stream:  # `_read` tells of its end.
            for message in iter(self._outbox.get, None):
                write_message(stream, message)

    def _read(self) -> None:
        assert self._process.stdout
        try:
            with self._process.stdout as stream:
                for number, result in map(pickle.loads, messages_in(stream)):
                    with suppress(KeyError, InvalidStateError):  # It was cancelled meanwhile.
                        self._waiting[number].set_result(result)
        finally:
            self.stop()
            self._outbox.put(None)
            with self._lock:
                self.has_ended = True
            for answer in list(self._waiting.values()):
                with suppress(InvalidStateError):
                    answer.set_exception(Ended(self._process.wait()))


@contextmanager
def head_start() -> Iterator[None]:
    """Starts the process for the work in this block, so that litellm loads while the study does."""
    if not _started_early:
        _started_early.append(Child())
    try:
        yield
    finally:
        drop_head_start()


def drop_head_start() -> None:
    with suppress(IndexError):
        _started_early.pop().stop()


def new_child() -> Child:
    try:
        return _started_early.pop()
    except IndexError:
        return Child()
