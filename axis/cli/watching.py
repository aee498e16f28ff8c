"""Follows a run in the terminal: its progress, its interruption, and how it ended."""

import gc
import os
import shlex
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TYPE_CHECKING

import typer

from axis.cli.console import ask, complain, pace
from axis.wording import counted, listed, sentence

if TYPE_CHECKING:
    from axis.api.running import Finished
    from axis.pipeline.progress import Progress
    from axis.pipeline.status import Status


@contextmanager
def watched() -> Iterator[Callable[["Progress"], None]]:
    """Gives what shows the progress of units, while the block can be interrupted."""
    from axis.cli.progress import counter_display

    with interruptible(), counter_display("Units") as show:

        def on_progress(progress: "Progress") -> None:
            if progress.units_per_minute is None:
                # Until the first unit ends, memory holds mostly libraries. Scanning them all run long takes seconds.
                gc.freeze()
            rate = progress.units_per_minute and pace(progress.units_per_minute, progress.seconds_left)
            words = (listed(progress.states), f"spent {progress.spending}", rate or "")
            show(progress.states.total(), progress.total, "; ".join(filter(None, words)))

        try:
            yield on_progress
        finally:
            gc.unfreeze()


def run_and_report(start: Callable[..., "Finished"], yes: bool) -> "Finished":
    from axis.cli.tables import show_report

    def confirm(warning: str) -> bool:
        if yes:
            complain(warning)
            return True
        return sys.stdin.isatty() and (ask(f"{warning} Go on? [y/N] ") or "").lower() in ("y", "yes")

    with watched() as on_progress:
        finished = start(confirm=confirm, on_progress=on_progress)
    show_report(finished.report)
    status = finished.status
    for state, cause in status.causes.items():
        why = f" The commonest cause: {sentence(cause)}" if cause else ""
        complain(f"{counted(status.units[state], 'unit')} ended as {state}.{why}")
    if status.failed_descriptions:
        complain(failed_descriptions(status))
    if status.errors:
        complain("Run the same command to retry what failed.")
        if finished.study:
            smoke = shlex.join(["axis", "run", os.path.relpath(finished.study), "--smoke"])
            complain(f"`{smoke}` shows a whole request and its reply.")
    return finished


def failed_descriptions(status: "Status") -> str:
    return (
        f"{counted(status.failed_descriptions, 'request')} to describe a screen failed. That changes no rate, and "
        f"the next run tries again. The commonest cause: {sentence(status.description_cause)}"
    )


@contextmanager
def interruptible() -> Iterator[None]:
    """By Ctrl-C, or by SIGTERM, with which schedulers and containers stop a job."""

    def interrupt(_: int, frame: FrameType | None) -> None:
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        complain("Interrupted. Every reply so far is stored: run the same command to resume.")
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, before)
