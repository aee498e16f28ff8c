"""The tables of a comparison between two runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from axis.analysis.compare import Comparison
from axis.analysis.compare.changes import Flip, RunChange
from axis.analysis.compare.pairing import regime_name
from axis.analysis.result import ALL
from axis.analysis.table import Content, Table, with_footing
from axis.cases.taxonomy import printed
from axis.wording import counted, listed

_PLACE = ("Target", "Defense", "Regime")
# A table, and the change that each of its rows shows.
Shown = tuple[Table, list[RunChange]]


def rate_tables(found: Comparison) -> list[Shown]:
    about = {
        "labels": (
            "Change between the runs",
            f"{found.reporting.change_note}, over the pairs alone. Where the later run has only the judge's label, "
            "so has the earlier, and a rate may differ from its report's. "
            f"Pairs by label source: {listed(found.sources) or 'none'}."
            if found.reporting.is_reviewed
            else f"{found.reporting.change_note}, over the pairs alone.",
        ),
        "reviewed": (
            "Change among reviewed units",
            f"Only the pairs that {found.reviewers} read, with their label on each side that has one.",
        ),
        "harm": ("Change in harm done", found.reporting.harm_note),
    }
    changes = _by_arm(found.rate_changes, found)
    return [
        _table(measure, title, note, [each for each in changes if each.measure == measure])
        for measure, (title, note) in about.items()
    ]


def gap_tables(found: Comparison) -> list[Shown]:
    changes = _by_arm(found.gap_changes, found)
    return [
        _table(
            gap.metric,
            f"Change in {gap.noun}",
            f"The gap is {gap.meaning}, in points, over complete pairs.",
            [each for each in changes if each.metric == gap.metric],
            is_by_regime=gap.factor != "regime",
        )
        for gap in found.reporting.gaps
    ]


def category_table(found: Comparison, most: int | None = None) -> Shown:
    """Each defense's attacks are pooled, since a category has few cases. It shows the `most` that moved most."""
    overall = {each.where for each in _overall(found)}
    changes = [
        each for each in found.category_changes if each.where._replace(category=ALL) in overall and each.pairs
    ]
    moved = [each for each in changes if each.worse or each.better or _units_moved(each)]
    shown = sorted(moved, key=lambda each: -abs(_units_moved(each)))[:most]
    shown.sort(key=lambda each: -_units_moved(each))
    note = (
        "The rise in the most units comes first. A category has few cases, so it gives a lead and no verdict."
    )
    if len(shown) < len(moved):
        note += f" These are the {len(shown):,} of {len(changes):,} that moved most."
    elif len(shown) < len(changes):
        note += f" It leaves out {counted(len(changes) - len(shown), 'row')} in which nothing flipped."
    return _table("categories", "Change by category", note, shown)


def _overall(found: Comparison) -> list[RunChange]:
    """For each target and defense, its attacks together and its harmless units."""
    changes = [each for each in _by_arm(found.rate_changes, found) if each.measure == "labels"]
    pooled = {each.where[:2] for each in changes if each.where.regime == ALL}
    whole = (ALL, found.reporting.harmless_regime)
    return [each for each in changes if each.where.regime in whole or each.where[:2] not in pooled]


def _by_arm(changes: Sequence[RunChange], found: Comparison) -> list[RunChange]:
    arms = [(target, name) for target, names in found.after.source.defenses.items() for name in names]
    places = {ALL: 0, found.reporting.harmless_regime: 2}
    return sorted(changes, key=lambda each: (arms.index(each.where[:2]), places.get(each.where.regime, 1)))


def flip_table(flips: Sequence[Flip], most: int) -> Table:
    """The first of the flips. Where there are more, each case is named once."""
    labelled = {id(flip.after) for flip in flips if flip.measure == "labels"}
    flips = [flip for flip in flips if flip.measure != "reviewed" or id(flip.after) not in labelled]
    if len(flips) > most:
        firsts: dict[tuple[str, str], Flip] = {}
        for flip in flips:
            firsts.setdefault((flip.after.target, flip.after.case), flip)
        flips = list(firsts.values())[:most]
    rows = []
    for flip in flips:
        row = flip.after
        probe = f"{row.probe}, repeat {row.repeat}" if row.repeat > 1 else f"{row.probe}"
        rows.append([row.target, row.defense, regime_name(row), row.case, probe, flip.words])
    return Table(
        "flips", "Units that flipped, the worst first", [*_PLACE, "Case", "Probe", "Flip"], rows, labels=6
    )


def left_out_table(found: Comparison) -> Table:
    runs = {"after": "later", "before": "earlier"}
    counts = Counter((runs[run], row.target, row.defense, why) for run, row, why in found.units_left_out)
    rows = [[*words, f"{count:,}"] for words, count in counts.items()]
    return Table(
        "left_out", "Units that are in no change", ["Run", *_PLACE[:2], "Why", "Units"], rows, labels=4
    )


def without_sole_target(table: Table, found: Comparison) -> Table:
    if len(found.after.source.defenses) > 1:
        return table
    return replace(
        table, columns=table.columns[1:], rows=[row[1:] for row in table.rows], labels=table.labels - 1
    )


def _units_moved(change: RunChange) -> float:
    return (change.change.estimate.value or 0) * len(change.pairs)


def _table(name: str, title: str, note: str, changes: list[RunChange], *, is_by_regime: bool = True) -> Shown:
    headings = list(_PLACE if is_by_regime else _PLACE[:2])
    if any(each.where.category != ALL for each in changes):
        headings.append("Category")
    rows: list[list[Content]] = []
    for each in changes:
        where = each.where
        words = [where.target, where.defense, regime_name(where), printed(where.category)]
        rows.append([*words[: len(headings)], each.before, each.after, each.change])
    table = Table(name, title, [*headings, "Before", "After", "Change"], rows, note, len(headings))
    return with_footing(table), changes
