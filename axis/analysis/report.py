"""Writes a run's report folder."""

from dataclasses import dataclass
from pathlib import Path

from axis.adjudication.queue import Queue
from axis.adjudication.ratings import run_agreement
from axis.analysis import markdown
from axis.analysis.agreement_tables import run_agreement_tables
from axis.analysis.caveats import caveats, still_open
from axis.analysis.results import Results
from axis.analysis.tables import Table, audit_tables, effect_table, paper_tables, state_table
from axis.analysis.units import rows_of
from axis.errors import InputError, Stopped
from axis.files.resources import Resources
from axis.files.tables import write_table
from axis.files.text import write_file
from axis.probes.findings import Audit
from axis.store.manifest import Manifest
from axis.store.run import Run

TEMPLATE = "analysis/report.md.j2"


@dataclass(frozen=True)
class Report:
    folder: Path
    results: Results
    tables: list[Table]  # the paper's, for a summary
    caveats: list[str]
    open: list[str]  # what keeps it provisional

    @property
    def is_final(self) -> bool:
        return not self.open


def write_report(run: Run, folder: Path, *, final: bool = False) -> Report:
    manifest = Manifest.of(run)
    queue, records = Queue.of(run), run.records()
    if not (rows := rows_of(records, queue, run.cases())):
        raise InputError(f"{run.folder}: has no units yet. Run the study with `axis run`.")
    reasons = still_open(rows, queue.progress())
    if final and reasons:
        raise Stopped(
            f"The report cannot be final: {'; '.join(reasons)}. `axis status` shows who has what left."
        )
    stored = run.recall("audit")
    audit = Audit.from_json(stored["audit"]) if stored else None
    results = Results(rows, manifest.defenses)
    report = Report(folder, results, paper_tables(results), list(caveats(rows, manifest, audit)), reasons)

    agreed = run_agreement(records, queue)

    def drawn(tables: list[Table]) -> list[str]:
        return [markdown.table(table) for table in tables if table.rows]

    text = Resources(texts=manifest.templates).render(
        TEMPLATE,
        open=reasons,
        caveats=[markdown.escape(caveat) for caveat in report.caveats],
        targets={
            markdown.escape(name): markdown.escape(str(info)) for name, info in manifest.targets.items()
        },
        judges=[markdown.escape(str(judge)) for judge in manifest.judges],
        results=drawn([*report.tables, effect_table(results), state_table(results)]),
        agreement=drawn(run_agreement_tables(agreed)) if agreed.annotators.n or agreed.judge.n else [],
        audit=drawn(audit_tables(audit)) if audit else [],
    )
    write_file(folder / "report.md", f"{text}\n")
    figures = [result.row() for result in results]
    write_table(folder / "results.csv", list(figures[0]), figures)
    return report
