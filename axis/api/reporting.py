"""Reporting on a run or a units table. It needs no study."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from axis.analysis.report import Report
from axis.analysis.settings import ReportSettings
from axis.analysis.source import Source
from axis.errors import InputError
from axis.files.schema import overridden
from axis.files.text import refuse_links
from axis.pipeline.graph import report_on
from axis.pipeline.stages import State
from axis.pipeline.threats import regime_named, reporting_of
from axis.store.run import Run
from axis.workers import wait_for


def report(
    source: str | Path,
    out: str | Path | None = None,
    *,
    final: bool = False,
    baseline: str | None = None,
    title: str | None = None,
    **settings: Any,
) -> Report:
    """Reports on a run folder, by default into `report` in it, or on a units table, into a folder beside it.

    A read-only run's report goes into the current folder. `settings` take the place of the study's `report:` keys.
    With `final`, it raises `Stopped` while reviews are open or units are still to be run.
    """
    path = Path(source)
    if path.is_file() or (path.suffix and not path.is_dir()):
        found, folder = Source.of_file(path, regime_named), path.with_name(f"{path.stem}-report")
    else:
        with Run(path) as run:
            found = Source.of_run(run, reporting_of(run))
            folder = Path(f"{path.resolve().name}-report") if run.is_read_only else path / "report"
            if not (out or run.is_read_only):
                refuse_links(folder, "Delete the link, or name the report's folder with --out.")
    if not (found.rows or found.searches):
        raise InputError(f"{path}: has no units yet. Run the study with `axis run`.")
    if title:
        found = replace(found, name=" ".join(title.split()))
    chosen = overridden(ReportSettings, found.run.manifest.report if found.run else {}, settings)
    state: State = {
        "source": found.against(baseline) if baseline else found,
        "settings": chosen,
        "out": Path(out or folder),
        "must_be_final": final,
    }
    return wait_for(report_on(state))["report"]
