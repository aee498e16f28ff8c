"""Keeps what is meant for the operator from annotators: a cause may name a path, a target or a defense."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from axis.errors import AxisError, InputError

log = logging.getLogger(__name__)

FAULT = "Something went wrong on the study's side. Try again, and if it stays, tell whoever runs the study."
NO_SCREENSHOT = "The screenshot is missing. Tell whoever runs the study, and skip the item if you need it."


class Refusal(InputError):
    """An error that is worded for the annotator. No other is shown to them."""


def for_annotator(error: Exception, instead: str = FAULT) -> str:
    """What to tell the annotator. A cause that is not for them is logged for the operator."""
    if isinstance(error, Refusal):
        return str(error)
    cause = str(error) if isinstance(error, AxisError) else "".join(traceback.format_exception(error))
    log.error("An annotator's review failed: %s", cause)
    return instead


class _LogFile(logging.Handler):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.unwritten: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        try:
            if self.path.is_symlink():  # A run may be someone else's, and the link may lead to any file.
                raise OSError
            with self.path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC {record.getMessage()}\n")
        except OSError:
            self.unwritten.append(record)


@contextmanager
def causes_kept_in(run_folder: Path) -> Iterator[None]:
    """For when the terminal is an annotator's. A cause that the run cannot take is printed at the end."""
    file = _LogFile(run_folder / "review.log")
    log.addHandler(file)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(file)
        log.propagate = True
        for message in dict.fromkeys(record.getMessage() for record in file.unwritten):
            log.error("Pass this on to whoever runs the study. %s", message)
