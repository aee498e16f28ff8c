"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rich import progress as bars
from rich.console import Console
from rich.table import Column

from axis.cli.console import complain

SECONDS_BETWEEN_LINES = 20


class Show(Protocol):
    def __call__(self, done: int, total: int, words: str = "") -> None: ...


@contextmanager
def counter_display(title: str) -> Iterator[Show]:
    console = Console(stderr=True)
    words_column = bars.TextColumn("{task.description}", markup=False, table_column=Column(overflow="fold"))
    columns = (bars.BarColumn(12), bars.MofNCompleteColumn(), words_column)
    bar = bars.Progress(title, *columns, console=console, redirect_stdout=False)
    last_line, ended = -float("inf"), False

    def show(done: int, total: int, words: str = "") -> None:
        nonlocal last_line, ended
        ended = ended and done == total  # A further count may follow the first.
        if console.is_terminal:
            # Started late, so that it does not draw over a question.
            task = bar.task_ids[0] if bar.task_ids else bar.add_task("", total=total, completed=done)
            bar.start()
            bar.update(task, total=total, completed=done, description=words)
        elif (done == total and not ended) or time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            last_line, ended = time.monotonic(), done == total
            complain(f"{title} {done:,}/{total:,}{f': {words}' if words else ''}.")

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
