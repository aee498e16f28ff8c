"""Getting results out of run folders. None of it needs the study."""

from pathlib import Path
from typing import Any

from axis.adjudication.queue import Queue
from axis.analysis import compare as comparing
from axis.analysis import gate as gating
from axis.analysis.caveats import still_open
from axis.analysis.report import Report, write_report
from axis.analysis.settings import GateSettings, ReportSettings
from axis.analysis.source import Source
from axis.analysis.units import Row, rows_of
from axis.errors import InputError, Stopped
from axis.files.schema import overridden
from axis.files.tables import check_suffix, write_table
from axis.files.text import write_file
from axis.memory import bulk
from axis.store.manifest import Manifest
from axis.store.run import Run
from axis.wording import listed


@bulk()
def report(
    source: str | Path,
    out: str | Path | None = None,
    *,
    final: bool = False,
    baseline: str | None = None,
    **settings: Any,
) -> Report:
    """Reports on a run folder, by default into `report` in it, or on a units table, into a folder beside it.

    A read-only run's report goes into the current folder. `settings` take the place of the study's `report:` keys.
    With `final`, it raises `Stopped` while reviews are open or units are still to be run.
    """
    path = Path(source)
    if path.is_file() or (path.suffix and not path.is_dir()):
        found, folder = Source.of_file(path), path.with_name(f"{path.stem}-report")
    else:
        with Run(path) as run:
            found = Source.of_run(run)
            folder = Path(f"{path.resolve().name}-report") if run.is_read_only else path / "report"
    if not found.rows:
        raise InputError(f"{path}: has no units yet. Run the study with `axis run`.")
    chosen = overridden(ReportSettings, found.run.manifest.report if found.run else {}, settings)
    if final and (reasons := still_open(found)):
        raise Stopped(
            f"The report cannot be final: {'; '.join(reasons)}. `axis status` shows what is left, and the same "
            "`axis run` retries what failed."
        )
    return write_report(found.against(baseline) if baseline else found, Path(out or folder), chosen)


@bulk()
def export(run: str | Path, out: str | Path) -> int:
    """Writes the units table as .csv, .jsonl or .xlsx, and returns the number of units."""
    check_suffix(Path(out))
    with Run(Path(run)) as opened, opened.reading():
        rows = rows_of(opened.records(), Queue.of(opened), opened.cases(), Manifest.of(opened))
    write_table(Path(out), Row._fields, (row._asdict() for row in rows))
    return len(rows)


def compare(before: str | Path, after: str | Path) -> comparing.Comparison:
    """The change from one run to another, on identical probes with labels from the same source."""
    with Run(Path(before)) as earlier, Run(Path(after)) as later:
        found = comparing.compare(earlier, later)
    if not found.sources:
        raise InputError(
            f"{after}: no unit can be paired with one of {before} ({listed(found.left_out) or 'it has none'}). "
            "Run both with the same probes, judge, and names of targets and defenses."
        )
    return found


def gate(
    run: str | Path, baseline: str | Path | None = None, *, junit: str | Path | None = None, **settings: Any
) -> gating.Gate:
    """Checks a run against its study's `gate:` keys, or `settings` in their place, and against a baseline run.

    It writes JUnit XML, by default to `gate.xml` in the run.
    """
    path = Path(junit or Path(run) / "gate.xml")
    with Run(Path(run)) as later:
        if path.is_file() and b'<testsuites name="axis gate"' in path.read_bytes()[:200]:
            path.unlink()  # An error below must not leave an earlier pass standing.
        if settings.get("max_increase") is not None and not baseline:
            raise InputError("--max-increase is a rise over another run. Give that run as --baseline.")
        chosen = overridden(GateSettings, Manifest.of(later).gate, settings)
        comparison = None
        if baseline:
            with Run(Path(baseline)) as earlier:
                comparison = comparing.compare(earlier, later)
        found = gating.gate(comparison.after if comparison else Source.of_run(later), chosen, comparison)
    write_file(path, found.junit())
    return found
