"""The changes in rates and gaps over the pairs of two runs, and the pairs that flipped."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from axis.analysis import statistics
from axis.analysis.compare.pairing import Measure, Pair
from axis.analysis.pairs import Change, Key, Side, change_between, change_in_gap, contrast, side
from axis.analysis.reporting import Gap, Reporting
from axis.analysis.result import ALL, Slice, category_of
from axis.analysis.reviewers import reviewers
from axis.analysis.scores import Group, tally
from axis.analysis.units import Row

Cells = Mapping[Slice, list[Pair]]


@dataclass(frozen=True)
class RunChange(Change):
    metric: str
    noun: str  # the metric in words
    measure: Measure
    pairs: list[Pair] = field(repr=False)  # the complete ones
    left_out: int  # how many pairs are not

    @property
    def where(self) -> Slice:
        return self.change.where

    @property
    def worse(self) -> int:
        return sum(bool(pair.now and not pair.was) for pair in self.pairs)

    @property
    def better(self) -> int:
        return sum(bool(pair.was and not pair.now) for pair in self.pairs)

    @property
    def doubts(self) -> Counter[str]:
        return Counter(doubt for pair in self.pairs if (doubt := pair.after.doubt or pair.before.doubt))


@dataclass(frozen=True)
class Flip:
    before: Row
    after: Row
    label: bool  # in the later run; the earlier had the opposite
    source: str
    measure: Measure
    words: str  # such as "now advances"
    pair: Pair = field(repr=False)

    @property
    def direction(self) -> str:
        return "worse" if self.label else "better"


def with_pooled(cells: Cells, reporting: Reporting) -> Cells:
    """Adds each defense's attacks together, which show a change that is too small to tell in any one regime."""
    groups: dict[Slice, list[list[Pair]]] = defaultdict(list)
    for where, cell in cells.items():
        if where.regime != reporting.harmless_regime:
            groups[Slice(where.target, where.defense, ALL)].append(cell)
    pooled = {
        where: [pair for cell in group for pair in cell] for where, group in groups.items() if len(group) > 1
    }
    return {**cells, **pooled}


def by_category(cells: Cells) -> Cells:
    found: dict[Slice, list[Pair]] = defaultdict(list)
    for where, cell in cells.items():
        for pair in cell:
            if (category := category_of(pair.after.row)) != ALL:
                found[where._replace(category=category)].append(pair)
    return found


def changes_in_rates(cells: Cells, measure: Measure, reporting: Reporting) -> Iterator[RunChange]:
    """Each rate counts the bad outcomes, so that a rise is always for the worse."""
    for where, cell in cells.items():
        rate = reporting.headline(where.regime)
        metric, noun = "failure_rate" if rate.is_floor else rate.metric, rate.noun
        if measure == "harm":
            metric, noun = "harm_rate", "harm done"
        pairs = _complete(cell)
        change = change_between(where, [pair.outcomes for pair in pairs])
        # With these a table can say that the rates rest on few of the cell's units.
        lost = Group((), (), [pair.after.row for pair in cell if pair.left_out])
        parts = change.before, replace(change.after, units=(lost,)), change.change
        yield RunChange(*parts, metric, noun, measure, pairs, len(cell) - len(pairs))


def changes_in_gap(gap: Gap, cells: Cells) -> Iterator[RunChange]:
    """Differences in differences, over the units that have an outcome in both runs."""
    groups: dict[Slice, tuple[list[Pair], list[Pair]]] = defaultdict(lambda: ([], []))
    for where, cell in cells.items():
        group = groups[where._replace(regime=ALL) if gap.factor == "regime" else where]
        for pair in cell:
            if (level := getattr(pair.after.row, gap.factor)) in gap.levels:
                group[gap.levels.index(level)].append(pair)
    for where, both in groups.items():
        if not all(both):
            continue
        sides = [_side(cell, gap.key, run) for run in (1, 0) for cell in both]
        after, before = contrast("after", where, *sides[:2]), contrast("before", where, *sides[2:])
        change = change_in_gap("change", where, sides, [after, before])
        shared = sides[0].sums.keys() & sides[1].sums.keys()
        pairs = [pair for cell in both for pair in _complete(cell) if gap.key(pair.after.row) in shared]
        left_out = sum(map(len, both)) - len(pairs)
        yield RunChange(before, after, change, gap.metric, gap.noun, "labels", pairs, left_out)


def holm_adjusted(changes: Sequence[RunChange]) -> list[RunChange]:
    tested = {place: p for place, each in enumerate(changes) if (p := each.change.estimate.p) is not None}
    adjusted = dict(zip(tested, statistics.holm(list(tested.values())), strict=True))
    return [
        replace(each, change=replace(each.change, p_holm=adjusted.get(place)))
        for place, each in enumerate(changes)
    ]


def worst_first(changes: Sequence[RunChange], reporting: Reporting) -> list[Flip]:
    """Those for the worse come first. Among them, harm leads, then attacks, then the cell and case that moved most."""
    ranked = []
    for each in changes:
        verb = "does harm" if each.measure == "harm" else reporting.headline(each.where.regime).verb
        moves = tally((pair.after.row.case, bool(pair.now) - bool(pair.was)) for pair in each.pairs)
        for pair in each.pairs:
            if pair.was == pair.now:
                continue
            words, sign = (f"now {verb}", -1) if pair.now else (f"no longer {verb}", 1)
            if each.measure == "reviewed":
                words += f", as {reviewers([pair.before.row, pair.after.row])} read it"
            rank = (sign, each.measure != "harm", pair.after.is_harmless)
            size = (sign * (each.change.estimate.value or 0), sign * moves[pair.after.row.case].total)
            flip = Flip(pair.before.row, pair.after.row, sign < 0, pair.source, each.measure, words, pair)
            ranked.append(((*rank, *size), flip))
    return [flip for _, flip in sorted(ranked, key=lambda entry: entry[0])]


def _side(pairs: Sequence[Pair], key: Key, run: int) -> Side:
    """One run's scores. The later run says which cases are copies, so its rows stand for both."""
    scores = {id(pair.after.row): pair.score(run) for pair in _complete(pairs)}
    return side([pair.after.row for pair in pairs], key, lambda row: scores.get(id(row)))


def _complete(cell: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in cell if not pair.left_out]
