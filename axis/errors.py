"""The errors that a user can act on. Each message names the place and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class AxisError(Exception):
    """Something the user can put right. The command line prints it without a traceback."""

    exit_code = 1


class InputError(AxisError):
    """A file, a setting or the environment is wrong."""

    exit_code = 2


class Stopped(AxisError):
    """The run stopped on purpose. Nothing is lost, and running again resumes it."""

    exit_code = 3


def disk_full(place: object, cause: object) -> Stopped:
    return Stopped(
        f"{place}: cannot be written, as if the disk were full ({cause}). What was saved before is whole. "
        "Free some space, and run the same command again."
    )


def first_line(said: object) -> str:
    """Of a library's error or a program's output, which can run to pages."""
    return str(said).strip().partition("\n")[0]


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence offering the nearest of the choices, or all of them when none is near."""
    known = list(choices)
    if near := get_close_matches(word.lower(), known, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(known)}."


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
