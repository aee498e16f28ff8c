"""Writes a report folder."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from axis.analysis import figures, html, latex, markdown, transcripts
from axis.analysis.caveats import caveats, standing
from axis.analysis.compare import page
from axis.analysis.contents import Contents
from axis.analysis.finding import Finding
from axis.analysis.freshness import Stamp
from axis.analysis.links import Links
from axis.analysis.methods import methods
from axis.analysis.reporting import Reporting
from axis.analysis.result import ResultSet
from axis.analysis.sentences import Statement
from axis.analysis.settings import ReportSettings
from axis.analysis.source import Source
from axis.analysis.table import Table
from axis.files.resources import Resources
from axis.files.tables import write_table
from axis.files.text import write_file
from axis.screens.fonts import font_with
from axis.screens.images import Image

# Lists what was written, so that the next report removes what it no longer has and nothing of the user's.
CONTENTS = ".contents.json"


@dataclass(frozen=True)
class Report:
    folder: Path
    title: str
    results: ResultSet
    answer: list[Statement]
    findings: list[Finding]
    tables: list[Table]  # the main ones, for a summary
    caveats: list[str]
    open: list[str]  # what keeps it provisional
    standing: str

    @property
    def is_final(self) -> bool:
        return not self.open


@contextmanager
def preparing(images: Iterable[Image]) -> Iterator[None]:
    """While the block runs, another thread does the slow parts of a report that need no results."""
    thread = ThreadPoolExecutor(1)
    # A job that fails here fails again in the report, which then says so.
    thread.submit(figures.load_library)
    thread.submit(font_with, "a")  # The first look-up reads the font's list of characters.
    for name in (markdown.PAGE, html.PAGE, html.TABLES):
        thread.submit(Resources().template, name)
    for image in images:
        thread.submit(transcripts.prepare_picture, image)
    try:
        yield
    finally:
        thread.shutdown(cancel_futures=True)


def templates(reporting: Reporting) -> tuple[str, ...]:
    """The files that a study may have its own copies of."""
    return markdown.PAGE, reporting.methods_template, html.PAGE, html.TABLES, *html.ASSETS, *page.TEMPLATES


def write_report(
    source: Source,
    folder: Path,
    settings: ReportSettings,
    still_open: list[str],
    stamp_file: Path | None = None,
) -> Report:
    """`still_open` is what keeps it provisional. With a `stamp_file`, files that are up to date are left alone."""
    results = source.results(settings)
    contents = Contents.of(source, results)
    sections = contents.sections
    report = Report(
        folder=folder,
        title=contents.title,
        results=results,
        answer=contents.answer,
        findings=contents.findings,
        tables=[
            *sections["summary"],
            *(table for table in sections["headline"] if table.name == "published"),
        ],
        caveats=list(caveats(source)),
        open=still_open,
        standing=standing(source, still_open),
    )
    stamp = Stamp(stamp_file, source, settings) if stamp_file else None
    if not (stamp and stamp.holds_for(folder)):
        names = _write_files(report, source, contents)
        if stamp:
            stamp.write(folder, names)
    return report


def _write_files(report: Report, source: Source, contents: Contents) -> list[str]:
    """Returns their names."""
    reporting, results, folder, links = source.reporting, report.results, report.folder, Links(source)
    resources = Resources(texts=source.run.manifest.templates if source.run else {})
    plots = figures.draw_plots(results, source, links)
    paragraph = methods(source, results, resources)
    texts: dict[str, Any] = {"standing": report.standing, "caveats": report.caveats, "methods": paragraph}
    texts |= {"title": contents.title, "scope": contents.scope}
    pictures = {plot.name: {"caption": plot.caption, "svg": Markup(plot.svg)} for plot in plots}
    files: dict[str, str | bytes] = {
        "report.md": markdown.page(resources, contents, **texts),
        "report.html": html.page(
            source, resources, contents, folder, links, **texts, plots=pictures, is_final=report.is_final
        ),
        **latex.files(
            results,
            _for_paper(contents.sections, reporting),
            plots,
            answer=report.answer,
            findings=report.findings,
            methods=paragraph,
            built_in_regimes=reporting.regimes,
        ),
    }
    _replace(folder, files)
    rows = [result.row() for result in results]
    write_table(folder / "results.csv", list(rows[0]), rows)
    write_table(folder / "slices.csv", [*rows[0], "by", "name"], (result.row() for result in results.sliced))
    return [*files, "results.csv", "slices.csv"]


def _for_paper(sections: dict[str, list[Table]], reporting: Reporting) -> list[Table]:
    tables = [table for name in ("summary", *reporting.paper_sections) for table in sections[name]]
    return tables + [table for table in sections["agreement"] if table.name != "confusion"]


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
