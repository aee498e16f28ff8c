"""A run's progress on standard error: a bar in a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from axis.analysis.tables import tally
from axis.cli.console import complain
from axis.pipeline.stages import Progress

SECONDS_BETWEEN_LINES = 20


@contextmanager
def progress_display() -> Iterator[Callable[[Progress], None]]:
    console = Console(stderr=True)
    columns = (
        bars.BarColumn(20),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        "{task.description}",
    )
    bar = bars.Progress("Units", *columns, console=console, redirect_stdout=False, speed_estimate_period=120)
    last_line = -float("inf")

    def show(progress: Progress) -> None:
        nonlocal last_line
        done = progress.states.total()
        words = ", ".join(filter(None, (tally(progress.states), f"${progress.spent_usd:,.2f} spent")))
        if console.is_terminal:
            # Started late, so that it does not draw over a question.
            task = bar.task_ids[0] if bar.task_ids else bar.add_task("", total=progress.total, completed=done)
            bar.start()
            bar.update(task, completed=done, description=words)
            if done == progress.total:
                bar.stop()
        elif done == progress.total or time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            complain(f"Units {done:,}/{progress.total:,}: {words}.")

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
