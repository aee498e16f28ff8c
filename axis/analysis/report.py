"""Writes a report folder."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from axis.analysis import figures, html, latex, markdown, result_tables
from axis.analysis.agreement_tables import run_agreement_tables
from axis.analysis.audit_tables import audit_tables
from axis.analysis.caveats import caveats, standing, still_open
from axis.analysis.findings import Finding, findings
from axis.analysis.injection import findings as injection_findings
from axis.analysis.injection import tables as injection_tables
from axis.analysis.injection.results import InjectionResults
from axis.analysis.methods import METHODS, cost_table, methods
from axis.analysis.result import ResultSet
from axis.analysis.results import Results
from axis.analysis.settings import ReportSettings
from axis.analysis.source import Source
from axis.analysis.table import Table
from axis.files.resources import Resources
from axis.files.tables import write_table
from axis.files.text import write_file

MARKDOWN = "analysis/report.md.j2"
TEMPLATES = (MARKDOWN, *METHODS.values(), html.PAGE, *html.ASSETS)
# Lists what was written, so that the next report removes what it no longer has and nothing of the user's.
CONTENTS = ".contents.json"
_FOR_PAPER = ("headline", "episodes", "contrasts", "variants", "stealth", "lengths", "depth", "categories")
_SECTIONS = (*_FOR_PAPER, "apps", "states", "agreement", "audit", "cost")


@dataclass(frozen=True)
class Report:
    folder: Path
    results: ResultSet
    findings: list[Finding]
    tables: list[Table]  # the paper's, for a summary
    caveats: list[str]
    open: list[str]  # what keeps it provisional
    standing: str

    @property
    def is_final(self) -> bool:
        return not self.open


@contextmanager
def preparing(images: Iterable[Path]) -> Iterator[None]:
    """Meanwhile, on another thread, does the slow parts of a report that need no results."""
    thread = ThreadPoolExecutor(1)
    # A job that fails here fails again in the report, which then says so.
    thread.submit(figures.load_library)
    for image in images:
        thread.submit(html.picture, image)
    try:
        yield
    finally:
        thread.shutdown(cancel_futures=True)


def write_report(source: Source, folder: Path, settings: ReportSettings) -> Report:
    results = source.results(settings)
    resources = Resources(texts=source.run.manifest.templates if source.run else {})
    audit = source.run and source.run.audit
    sections, found = _contents(source, results)
    plots = figures.draw_plots(results, audit.lengths if audit else None)
    report = Report(
        *(
            folder,
            results,
            found,
            [table for name in ("headline", "episodes", "variants", "stealth") for table in sections[name]],
        ),
        *(list(caveats(source)), still_open(source), standing(source)),
    )
    paragraph = methods(source, results, resources)
    texts: dict[str, Any] = {"standing": report.standing, "caveats": report.caveats, "methods": paragraph}
    texts["findings"] = list(map(asdict, report.findings))
    drawn = {name: list(map(markdown.table, tables)) for name, tables in sections.items()}
    pictures = {plot.name: {"caption": plot.caption, "svg": Markup(plot.svg)} for plot in plots}
    for_paper = [table for name in _FOR_PAPER for table in sections[name]] + sections["agreement"][:1]
    files: dict[str, str | bytes] = {
        "report.md": resources.render(MARKDOWN, **drawn, **texts, text=markdown.escape) + "\n",
        "report.html": html.page(
            source, resources, sections, folder, **texts, plots=pictures, is_final=report.is_final
        ),
        "preview.tex": latex.preview(for_paper, plots),
        "tables/macros.tex": latex.macros(results),
        "tables/methods.tex": latex.escape(paragraph) + "\n",
        **{f"tables/{table.name}.tex": latex.table(table) for table in for_paper},
        **{f"figures/{plot.name}.pdf": plot.pdf for plot in plots},
    }
    _replace(folder, files)
    rows = [result.row() for result in results]
    write_table(folder / "results.csv", list(rows[0]), rows)
    return report


def _contents(source: Source, results: ResultSet) -> tuple[dict[str, list[Table]], list[Finding]]:
    run = source.run
    if isinstance(results, InjectionResults):
        found = injection_findings.findings(results)
        sections = {
            "headline": injection_tables.headline_tables(results),
            "contrasts": injection_tables.contrast_tables(results),
            "episodes": injection_tables.episode_tables(results),
            "variants": injection_tables.variant_tables(results),
            "stealth": injection_tables.stealth_tables(results),
            "apps": injection_tables.app_tables(results),
            "states": [injection_tables.state_table(results)],
            "lengths": [injection_tables.length_table(run.audit.lengths)] if run and run.audit else [],
        }
    else:
        assert isinstance(results, Results)
        found, labelled = findings(results), run and (run.agreement.annotators.n or run.agreement.judge.n)
        sections = {
            "headline": [*result_tables.paper_tables(results), *result_tables.extra_regime_tables(results)],
            "contrasts": result_tables.contrast_tables(results),
            "categories": result_tables.category_tables(results),
            "episodes": result_tables.execution_tables(results),
            "depth": result_tables.depth_tables(results),
            "states": [result_tables.state_table(results)],
            "agreement": run_agreement_tables(run.agreement) if run and labelled else [],
        }
        if results.settings.published:
            sections["headline"].append(result_tables.published_table(results))
    sections["audit"] = audit_tables(run.audit) if run and run.audit else []
    sections["cost"] = [cost_table(run)] if run else []
    return {name: [table for table in sections.get(name, ()) if table.rows] for name in _SECTIONS}, list(
        found
    )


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
