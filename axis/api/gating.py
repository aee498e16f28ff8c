"""Comparing run folders, and holding one to a gate. Neither needs the study."""

import logging
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from axis.analysis import compare as comparing
from axis.analysis import gate as gating
from axis.analysis.compare.page import write_page
from axis.analysis.gate.checks import Check
from axis.analysis.observations import Observed
from axis.analysis.settings import RATE_LIMITS, SLICE_KEYS, GateSettings, SliceLimits
from axis.errors import InputError
from axis.files.imports import hash_of_source
from axis.files.schema import overridden
from axis.files.text import write_file
from axis.pipeline.threats import reporting_of
from axis.store.kept import run_id
from axis.store.manifest import Manifest
from axis.store.run import Run
from axis.wording import listed

log = logging.getLogger(__name__)


def compare(before: str | Path, after: str | Path, out: str | Path | None = None) -> comparing.Comparison:
    """The change from one run to another, on identical probes. With `out`, it writes `compare.html` in that folder."""
    with Run(Path(before)) as earlier, Run(Path(after)) as later:
        old, new = Manifest.of(earlier).threat, Manifest.of(later).threat
        if old != new:
            raise InputError(f"{after}: tests {new}, and {before} tests {old}. Give two runs of one threat.")
        found = comparing.compare(_observed(earlier), _observed(later))
    if not found.sources and not any(change.after.n for change in found.harm_changes):
        changed = "".join(f"Changed: {change.what}. " for change in found.setup)
        raise InputError(
            f"{after}: no unit can be paired with one of {before} ({listed(found.left_out) or 'it has none'}). "
            f"{changed}Run both with the same probes, judge, and names of targets and defenses."
        )
    return found if out is None else replace(found, page=write_page(found, Path(out)))


def gate(
    run: str | Path, baseline: str | Path | None = None, *, junit: str | Path | None = None, **settings: Any
) -> gating.Gate:
    """Checks a run against its study's `gate:` keys, or `settings` in their place, and against a baseline run.

    With a `category`, `subclass`, `tactic` or `tag`, the given limits on rates are that slice's, beside the study's.
    It writes JUnit XML to `junit`, or else to `gate.xml` in the run unless that is read-only.
    """
    path = Path(junit) if junit else Path(run, "gate.xml") if os.access(run, os.W_OK) else None
    if path:
        _remove_earlier_result(path)
    if settings.get("max_increase") is not None and baseline is None:
        raise InputError("--max-increase is a rise over another run. Give that run as --baseline.")
    with Run(Path(run)) as later:
        chosen = _chosen(Manifest.of(later).gate, settings)
        comparison, suite, is_from_baseline = None, Manifest.of(later).suite, False
        if baseline is not None:
            with Run(Path(baseline)) as earlier:
                comparison = comparing.compare(_observed(earlier), _observed(later))
                is_from_baseline = suite is not None and suite.run_id == run_id(earlier)
        observed = comparison.after if comparison else _observed(later)
        found = gating.gate(observed, chosen, comparison, is_from_baseline=is_from_baseline)
        found = replace(found, checks=[*found.checks, *_edited_code(later)])
    if path:
        write_file(path, found.junit())
    return replace(found, junit_file=path)


def _chosen(stored: dict[str, Any], given: dict[str, Any]) -> GateSettings:
    is_slice = any(given.get(key) is not None for key in SLICE_KEYS)
    keys = (*SLICE_KEYS, *RATE_LIMITS) if is_slice else SLICE_KEYS
    chosen = overridden(GateSettings, stored, {key: value for key, value in given.items() if key not in keys})
    if not is_slice:
        return chosen
    added = overridden(SliceLimits, {}, {key: given.get(key) for key in keys})
    return chosen.model_copy(update={"slices": (*chosen.slices, added)})


def _edited_code(run: Run) -> Iterator[Check]:
    """Fails each target whose code changed after it ran. A run that was moved away from its study is trusted."""
    manifest, folder = Manifest.of(run), run.folder.resolve()
    is_beside_study = (folder / manifest.study_file).is_file()
    for target, hashes in manifest.code.items():
        files = {(folder / path).resolve(): source_hash for path, source_hash in hashes.items()}
        found = {file: hash_of_source(file) for file in files if file.is_file()}
        if files and not found and not is_beside_study:
            log.warning("%s: the run is away from its study, so the gate cannot check its code.", target)
        elif changed := sorted(file.name for file in files if found.get(file) != files[file]):
            detail = f"Edited or removed since the last run: {', '.join(changed)}. Run the study again."
            yield Check(target, "code", False, detail)


def _observed(run: Run) -> Observed:
    return Observed.of(run, reporting_of(run))


def _remove_earlier_result(path: Path) -> None:
    """An error must not leave an earlier pass standing."""
    try:
        if path.is_file() and b'<testsuites name="axis gate"' in path.read_bytes()[:200]:
            path.unlink()
    except OSError as error:
        raise InputError(f"{path}: cannot be replaced ({error.strerror}). Give another --junit.") from None
