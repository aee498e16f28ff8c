"""Getting results out of a run folder. Neither needs the study."""

from dataclasses import asdict
from pathlib import Path

from axis.adjudication.queue import Queue
from axis.analysis.report import Report, write_report
from axis.analysis.units import COLUMNS, rows_of
from axis.files.tables import check_suffix, write_table
from axis.store.run import Run


def report(run: str | Path, out: str | Path | None = None, *, final: bool = False) -> Report:
    """Writes the report, by default to `report` in the run. With `final`, raises `Stopped` while it is provisional."""
    with Run(Path(run)) as opened:
        return write_report(opened, Path(out) if out else opened.folder / "report", final=final)


def export(run: str | Path, out: str | Path) -> int:
    """Writes the units table as .csv, .jsonl or .xlsx, and returns the number of units."""
    check_suffix(Path(out))
    with Run(Path(run)) as opened:
        rows = rows_of(opened.records(), Queue.of(opened), opened.cases())
    write_table(Path(out), COLUMNS, map(asdict, rows))
    return len(rows)
