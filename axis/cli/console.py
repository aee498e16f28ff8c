"""Results go to standard output, and all else to standard error. No text is ever read as markup."""

import io
import logging
import shlex
import sys
from pathlib import Path

from axis.files.text import inert


def say(text: str = "") -> None:
    print(inert(text), flush=True)


def complain(text: str) -> None:
    print(inert(text), file=sys.stderr, flush=True)


def ask(question: str) -> str | None:
    """The typed line, or None when input has ended."""
    try:
        return input(inert(question)).strip()
    except EOFError:
        say()
        return None


def command(*words: str | Path) -> str:
    """A command as this user can paste it, whether or not `axis` is on their PATH."""
    import shutil

    own = Path(sys.argv[0])
    name = "axis" if shutil.which("axis") or own.name != "axis" else str(own)
    return shlex.join([name, *map(str, words)])


def pace(units_per_minute: float | None, seconds_left: float | None) -> str:
    if not units_per_minute:
        return "no unit has finished lately"
    decimals = 1 if units_per_minute < 10 else 0
    rate = f"{units_per_minute:,.{decimals}f} units a minute"
    return f"{rate}, {_duration(seconds_left)} left" if seconds_left else rate


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(1, seconds):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def show_log() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A Windows console may have no Chinese.
    log = logging.getLogger("axis")
    log.handlers, log.propagate = [_Log()], False
    log.setLevel(logging.INFO)
