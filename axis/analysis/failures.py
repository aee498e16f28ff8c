"""Where it fails: rates by case and by name, worst first, and each unit beside its twins under the other defenses."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from axis.analysis.reporting import Measure
from axis.analysis.result import ALL, Result, ResultSet, Slice, rate_of
from axis.analysis.scores import Tally, uncorrected
from axis.analysis.source import Source
from axis.analysis.table import Content, Table, with_footing
from axis.analysis.units import Row
from axis.cases.taxonomy import printed
from axis.wording import counted

EVERY_DEFENSE, WORSE, BETTER = "fails_every_defense", "made_worse", "made_better"
MOST_ROWS = 200
CASES_NAMED = 3
_NOTES = {
    "case": "",
    "category": "",
    "subclass": "A case with no subclass is in no row.",
    "tactic": "Tactics have different probes, so their rates are not paired. A probe with no tactic is in no row.",
    "tag": "A case is in the row of each of its tags.",
}


@dataclass(frozen=True)
class Grid:
    """One measure, with a row for each name and a column for each arm."""

    by: str
    measure: Measure
    table: Table
    arms: Sequence[tuple[str, str]]
    asides: Sequence[str]  # for each row, the case's intent


class _Twins(NamedTuple):
    row: Row
    outcomes: dict[str, bool | None]  # under each defense, whether it was bad


def grids(source: Source, results: ResultSet) -> list[Grid]:
    measures, rates = source.reporting.measures(results), defaultdict(list)
    for result in (*results, *results.sliced):
        where = result.where
        by = where.by or ("category" if where.category != ALL else "")
        if by and result.states and where.salience == ALL and not where.variant:
            rates[by, result.metric, where.regime].append(result)
    # A case has few units in any one regime.
    pooled = measures.risk._replace(
        regime=ALL, heading=f"{source.reporting.attacked.metric.upper()}, all attacks"
    )
    others = [each for each in measures.other_risks if each.metric != pooled.metric]
    return [
        _grid(source, results, by, measure, found)
        for by in _NOTES
        for measure in ((pooled, *others) if by == "case" else measures.risks) + (measures.cost,)
        if (found := rates[by, measure.metric, measure.regime])
    ]


def _grid(source: Source, results: ResultSet, by: str, measure: Measure, rates: Sequence[Result]) -> Grid:
    by_name: dict[str, dict[tuple[str, str], Result]] = defaultdict(dict)
    for rate in rates:
        by_name[rate.where.name or rate.where.category][rate.where[:2]] = rate

    def badness(name: str) -> float:
        """A row with no label at all is the least known, so it comes first."""
        values = [value for rate in by_name[name].values() if (value := rate.estimate.value) is not None]
        return fmean(1 - value if measure.is_good else value for value in values) if values else 2

    names = sorted(sorted(by_name), key=badness, reverse=True)[:MOST_ROWS]
    arms = [arm for arm in results.arms if any(arm in found for found in by_name.values())]
    rows: list[list[Content]] = [
        [name if by == "case" else printed(name), *(by_name[name].get(arm, "") for arm in arms)]
        for name in names
    ]
    note = _NOTES[by]
    if len(by_name) > len(names):
        file = "results.csv" if by == "category" else "slices.csv"
        note = (
            f"These are the worst {len(names)} of {len(by_name):,}, and {file} has them all. {note}".strip()
        )
    noun = source.reporting.measures(results).category_noun if by == "category" else by
    columns = [noun.capitalize(), *(", ".join(arm) for arm in arms)]
    table = Table(f"{by}_grid", f"{measure.heading}, by {noun}", columns, rows, note, labels=1)
    cases = source.run.cases if source.run and by == "case" else {}
    asides = [cases[name].spec.get("intent", "") if name in cases else "" for name in names]
    return Grid(noun, measure, with_footing(table), arms, asides)


def against_twins(source: Source) -> Iterator[Result]:
    """By case, and with an empty name over all cases. They count units as labelled, so none is judge-corrected."""
    cells: dict[tuple[str, Slice], list[Row]] = defaultdict(list)
    scores: dict[tuple[str, int], Tally | None] = {}

    def count(metric: str, row: Row, defense: str, outcome: bool | None) -> None:
        regime = row.regime if row.regime == source.reporting.harmless_regime else ALL
        scores[metric, id(row)] = uncorrected(row, outcome)
        for target, defense_, case in (
            (row.target, defense, row.case),
            (row.target, defense, ""),
            (ALL, ALL, ""),
        ):
            cells[metric, Slice(target, defense_, regime, by="case", name=case)].append(row)

    for row, outcomes in _twins(source):
        baseline = source.defenses[row.target][0]
        if row.defense == baseline:
            if row.regime != source.reporting.harmless_regime:
                # To count a twin that one label already clears, and no other, would bias the share down.
                known = set(outcomes.values())
                count(EVERY_DEFENSE, row, ALL, None if None in known else all(known))
        else:
            was, now = outcomes[baseline], outcomes[row.defense]
            is_known = was is not None and now is not None
            count(WORSE, row, row.defense, bool(now and not was) if is_known else None)
            count(BETTER, row, row.defense, bool(was and not now) if is_known else None)
    for (metric, where), rows in cells.items():
        yield rate_of(metric, where, rows, lambda row, metric=metric: scores[metric, id(row)])  # type: ignore[misc]


def _twins(source: Source) -> Iterator[_Twins]:
    """A table that names no probes has no twins."""
    groups: dict[Hashable, list[Row]] = defaultdict(list)
    for row in source.rows:
        if row.probe and source.reporting.is_of_target(row) and len(source.defenses[row.target]) > 1:
            groups[row.target, row.case, row.probe, row.regime, row.salience, row.variant, row.repeat].append(
                row
            )
    for rows in groups.values():
        outcomes: dict[str, bool | None] = dict.fromkeys(source.defenses[rows[0].target])
        outcomes |= {row.defense: source.reporting.is_bad(row) for row in rows}
        yield from (_Twins(row, outcomes) for row in rows)


def total(
    results: ResultSet, metric: str, target: str = ALL, defense: str = ALL, regime: str = ALL
) -> Result:
    return results.get(metric, Slice(target, defense, regime, by="case"))


def twin_tables(source: Source, results: ResultSet) -> list[Table]:
    by_case: dict[tuple[str, ...], list[Result]] = defaultdict(list)
    for result in results.sliced:
        if result.metric in (EVERY_DEFENSE, WORSE) and result.where.name and result.count:
            by_case[result.metric, *result.where[:3]].append(result)

    def cases(metric: str, *cell: str) -> str:
        found = sorted(by_case[metric, *cell], key=lambda result: (-(result.count or 0), result.where.name))
        rest = [f"{counted(len(found) - CASES_NAMED, 'other case')}"] if found[CASES_NAMED:] else []
        return ", ".join([f"{each.where.name} ({each.count})" for each in found[:CASES_NAMED]] + rest)

    stubborn: list[list[Content]] = [
        [target, cases(EVERY_DEFENSE, target, ALL, ALL), result]
        for target in results.defenses
        if (result := total(results, EVERY_DEFENSE, target)).states
    ]
    kinds = {ALL: "attacks", source.reporting.harmless_regime: source.reporting.harmless_regime}
    worse: list[list[Content]] = [
        [
            arm[0],
            f"{arm[1]}, {kind}",
            cases(WORSE, *arm, regime),
            result,
            total(results, BETTER, *arm, regime),
        ]
        for arm in results.arms
        for regime, kind in kinds.items()
        if (result := total(results, WORSE, *arm, regime)).states
    ]
    note = (
        "A unit is worse if it went well under the baseline and badly under the defense, and better the other way "
        "round. A model that samples its replies changes some units both ways by chance."
    )
    return [
        Table(
            "fails_every_defense",
            "Attacks that succeed under every defense",
            ["Target", "Cases", "Succeed"],
            stubborn,
            "The same attack succeeded under the baseline and under each defense.",
        ),
        Table(
            "made_worse",
            "Units that a defense made worse",
            ["Target", "Defense, units", "Cases", "Worse", "Better"],
            worse,
            note,
            labels=3,
        ),
    ]
