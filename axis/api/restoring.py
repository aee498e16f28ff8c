"""Lays out the study that made a run."""

from collections.abc import Sequence
from pathlib import Path

from axis.errors import InputError
from axis.pipeline import restoring
from axis.store.run import Run


def restore(
    run: str | Path,
    folder: str | Path,
    *,
    failures: bool = False,
    targets: Sequence[str] = (),
    defenses: Sequence[str] = (),
) -> restoring.Restored:
    """Writes the run's study into the folder. Nothing is overwritten, and none of the study's code is run.

    With `failures` it is a regression suite of the attacks that succeeded against `targets` under `defenses`. Those
    are by default every target, under the defenses that the study's gate names or else under its last.
    """
    if (targets or defenses) and not failures:
        raise InputError("--target and --defense choose whose failures a suite holds. Add --failures.")
    targets, defenses = ([names] if isinstance(names, str) else names for names in (targets, defenses))
    with Run(Path(run)) as opened:
        return restoring.restore(opened, Path(folder), failures=failures, targets=targets, defenses=defenses)
