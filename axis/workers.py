"""Running many jobs at once, and running them from ordinary code."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from axis.errors import AxisError

T = TypeVar("T")

# Two, however many cores: a decoded screenshot is 10 MB, and the allocator keeps what each thread has used.
PAINTERS = ThreadPoolExecutor(2, "axis-paint")


def aside(work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
    """Does work on an image while other units go on."""
    return asyncio.get_running_loop().run_in_executor(PAINTERS, work, *arguments)


async def each(jobs: Iterable[T], work: Callable[[T], Awaitable[None]], workers: int) -> None:
    """After an error that the user must act on, no job starts, and those in flight finish: they are paid for."""
    waiting = iter(jobs)
    stops: list[AxisError] = []

    async def worker() -> None:
        for job in waiting:
            try:
                await work(job)
            except AxisError as error:
                stops.append(error)
            if stops:
                return
            await asyncio.sleep(0)  # Stored replies never wait, and Ctrl-C must still be heard.

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(workers):
                group.create_task(worker())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    if stops:
        raise stops[0]


def wait_for(coroutine: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but also where a loop is running already, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, coroutine).result()
    return asyncio.run(coroutine)
