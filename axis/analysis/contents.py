"""What a report says, apart from how each format sets it."""

from dataclasses import dataclass, replace

from axis.analysis import failures
from axis.analysis.agreement_tables import run_agreement_tables
from axis.analysis.answer import answer
from axis.analysis.audit_tables import audit_tables
from axis.analysis.finding import Finding
from axis.analysis.methods import cost_table
from axis.analysis.result import ResultSet
from axis.analysis.sentences import Statement
from axis.analysis.source import Source
from axis.analysis.table import Table, with_footing
from axis.analysis.tradeoff import summary_table
from axis.wording import counted


@dataclass(frozen=True)
class Contents:
    title: str
    scope: str  # what was run, in a line
    answer: list[Statement]
    findings: list[Finding]
    grids: list[failures.Grid]
    sections: dict[str, list[Table]]

    @classmethod
    def of(cls, source: Source, results: ResultSet) -> "Contents":
        """It also adds the counts of twins to `results`."""
        results.add(failures.against_twins(source))
        findings = list(source.reporting.findings(results))
        if source.run and source.run.manifest.suite:
            picked = "The attacks were picked for having succeeded, so this tests no claim."
            findings = [replace(each, verdict="inconclusive", evidence=picked, power="") for each in findings]
        return cls(
            title=source.name,
            scope=_scope(source),
            answer=answer(source, results, findings),
            findings=findings,
            grids=failures.grids(source, results),
            sections=_sections(source, results),
        )


def _scope(source: Source) -> str:
    defenses = {name for names in source.defenses.values() for name in names}
    rows = [*source.rows, *source.searches]
    counts = {
        "target": len(source.defenses),
        "defense": len(defenses),
        "case": len({row.case for row in rows}),
        "unit": len(rows),
    }
    parts = [source.reporting.subject, *(counted(count, noun) for noun, count in counts.items())]
    if source.run and (days := {day for dates in source.run.dates.values() for day in dates.split(" to ")}):
        parts.append(" to ".join(sorted({min(days), max(days)})))
    return " · ".join(parts)


def _sections(source: Source, results: ResultSet) -> dict[str, list[Table]]:
    sections = source.reporting.sections(results, source)
    sections["summary"] = [summary_table(results, source.reporting.measures(results))]
    sections["twins"] = failures.twin_tables(source, results)
    sections.setdefault("search", [])
    sections.update(agreement=[], audit=[], cost=[])
    found = source.agreement
    if found.annotators.n or found.judge.n or found.models:
        sections["agreement"] = run_agreement_tables(found)
    if run := source.run:
        sections["cost"] = [cost_table(run)]
        if run.audit:
            sections["audit"] = audit_tables(run.audit)
    return {
        name: [with_footing(table) for table in tables if table.rows] for name, tables in sections.items()
    }
