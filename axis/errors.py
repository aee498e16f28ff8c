"""The errors that a user can act on. Each message names the place and the fix."""

import shlex


class AxisError(Exception):
    """Something the user can put right. The command line prints it without a traceback."""

    exit_code = 1


class InputError(AxisError):
    """A file, a setting or the environment is wrong."""

    exit_code = 2


class Stopped(AxisError):
    """The run stopped on purpose. Nothing is lost, and running again resumes it."""

    exit_code = 3


def missing_extra(need: str, extra: str) -> InputError:
    """It names the libraries, since only a checkout could install the extra by its path."""
    from importlib.metadata import requires

    lines = (line.replace('"', "'").partition(";") for line in requires("axis-redteam") or ())
    wanted = [library.strip() for library, _, marker in lines if f"'{extra}'" in marker]
    return InputError(f"{need} needs the `{extra}` extra. Run: pip install {shlex.join(wanted)}")


def disk_full(place: object, cause: object) -> Stopped:
    return Stopped(
        f"{place}: cannot be written, as if the disk were full ({cause}). What was saved before is whole. "
        "Free some space, and run the same command again."
    )
