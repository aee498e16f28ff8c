"""Writes a report folder."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from axis.analysis import figures, html, latex, markdown, transcripts
from axis.analysis.agreement_tables import run_agreement_tables
from axis.analysis.audit_tables import audit_tables
from axis.analysis.caveats import caveats, standing
from axis.analysis.finding import Finding
from axis.analysis.methods import cost_table, methods
from axis.analysis.reporting import Reporting
from axis.analysis.result import ResultSet
from axis.analysis.settings import ReportSettings
from axis.analysis.source import Source
from axis.analysis.table import Table, with_footing
from axis.files.resources import Resources
from axis.files.tables import write_table
from axis.files.text import write_file

MARKDOWN = "analysis/report.md.j2"
# Lists what was written, so that the next report removes what it no longer has and nothing of the user's.
CONTENTS = ".contents.json"


@dataclass(frozen=True)
class Report:
    folder: Path
    results: ResultSet
    findings: list[Finding]
    tables: list[Table]  # the main ones, for a summary
    caveats: list[str]
    open: list[str]  # what keeps it provisional
    standing: str

    @property
    def is_final(self) -> bool:
        return not self.open


@contextmanager
def preparing(images: Iterable[Path]) -> Iterator[None]:
    """While the block runs, another thread does the slow parts of a report that need no results."""
    thread = ThreadPoolExecutor(1)
    # A job that fails here fails again in the report, which then says so.
    thread.submit(figures.load_library)
    for image in images:
        thread.submit(transcripts.picture, image)
    try:
        yield
    finally:
        thread.shutdown(cancel_futures=True)


def templates(reporting: Reporting) -> tuple[str, ...]:
    """The files that a study may have its own copies of."""
    return MARKDOWN, reporting.methods_template, html.PAGE, *html.ASSETS


def write_report(source: Source, folder: Path, settings: ReportSettings, still_open: list[str]) -> Report:
    """`still_open` is what keeps it provisional."""
    reporting, results = source.reporting, source.results(settings)
    resources = Resources(texts=source.run.manifest.templates if source.run else {})
    sections = _sections(source, results)
    plots = figures.draw_plots(results, source)
    report = Report(
        folder=folder,
        results=results,
        findings=list(reporting.findings(results)),
        tables=[table for name in reporting.summary_sections for table in sections[name]],
        caveats=list(caveats(source)),
        open=still_open,
        standing=standing(source, still_open),
    )
    paragraph = methods(source, results, resources)
    texts: dict[str, Any] = {"standing": report.standing, "caveats": report.caveats, "methods": paragraph}
    texts["findings"] = list(map(asdict, report.findings))
    drawn = {name: list(map(markdown.table, tables)) for name, tables in sections.items()}
    pictures = {plot.name: {"caption": plot.caption, "svg": Markup(plot.svg)} for plot in plots}
    for_paper = _for_paper(sections, reporting)
    files: dict[str, str | bytes] = {
        "report.md": resources.render(MARKDOWN, **drawn, **texts, text=markdown.escape) + "\n",
        "report.html": html.page(
            source, resources, sections, folder, **texts, plots=pictures, is_final=report.is_final
        ),
        "preview.tex": latex.preview(for_paper, plots),
        "tables/macros.tex": latex.macros(results, reporting.regimes),
        "tables/methods.tex": latex.escape(paragraph) + "\n",
        **{f"tables/{table.name}.tex": latex.table(table) for table in for_paper},
        **{f"figures/{plot.name}.pdf": plot.pdf for plot in plots},
    }
    _replace(folder, files)
    rows = [result.row() for result in results]
    write_table(folder / "results.csv", list(rows[0]), rows)
    write_table(folder / "slices.csv", [*rows[0], "by", "name"], (result.row() for result in results.sliced))
    return report


def _sections(source: Source, results: ResultSet) -> dict[str, list[Table]]:
    sections = source.reporting.sections(results, source)
    sections.update(agreement=[], audit=[], cost=[])
    if run := source.run:
        sections["cost"] = [cost_table(run)]
        if run.agreement.annotators.n or run.agreement.judge.n:
            sections["agreement"] = run_agreement_tables(run.agreement)
        if run.audit:
            sections["audit"] = audit_tables(run.audit)
    return {
        name: [with_footing(table) for table in tables if table.rows] for name, tables in sections.items()
    }


def _for_paper(sections: dict[str, list[Table]], reporting: Reporting) -> list[Table]:
    """A table's name may hold the name of a user's regime, and it becomes the name of a file."""
    tables = [table for name in reporting.paper_sections for table in sections[name]]
    tables += sections["agreement"][:1]  # The rest are confusion tables.
    slugs = latex.Slugs("[^a-z0-9]+", "_")
    return [replace(table, name=slugs.of(table.name)) for table in tables]


def _replace(folder: Path, files: dict[str, str | bytes]) -> None:
    try:
        earlier = set(json.loads((folder / CONTENTS).read_bytes()))
    except (OSError, ValueError, TypeError):
        earlier = set()
    for name, content in files.items():
        write_file(folder / name, content)
    for path in (*folder.glob("tables/*.tex"), *folder.glob("figures/*.pdf")):
        if path.relative_to(folder).as_posix() in earlier - files.keys():
            path.unlink()
    write_file(folder / CONTENTS, json.dumps(sorted(files)))
