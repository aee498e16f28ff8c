"""All pairing. A contrast is the difference of two rates over complete pairs, in which every unit weighs the same."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

from axis.analysis import statistics
from axis.analysis.result import Pairing, Result, Slice, rate_from
from axis.analysis.scores import Group, Score, Tallies, Tally, added_up, as_labelled, tally
from axis.analysis.units import Row

# What a unit shares with its twins on the other side: its cluster, its level, and anything finer.
# Only units of one level are compared. A unit of the second side may stand in several levels.
Pair = tuple[str, str, Hashable]
Key = Callable[[Row], Pair]
Sums = dict[Pair, Tally]

_LEVEL = itemgetter(1)


@dataclass(frozen=True)
class Side:
    """One side of a contrast."""

    sums: Sums
    scores: Sequence[tuple[Row, Pair, Tally | float | None]]  # what the sums were made from
    planned: Sequence[Row]

    def group(self, pairs: Sums) -> Group:
        """Its units in those pairs. One that stands in several levels is in it once, and counts if it does in any."""
        used: dict[int, Tally | float] = {}
        for row, pair, score in self.scores:
            if score is not None and pair in pairs and not used.get(id(row)):
                used[id(row)] = score.total if isinstance(score, Tally) else score
        return Group.of((row, used.get(id(row))) for row in self.planned)


@dataclass(frozen=True)
class Change:
    before: Result
    after: Result
    change: Result


def by_case(row: Row) -> Pair:
    return row.cluster, "", None


def by_salience(row: Row) -> Pair:
    return row.cluster, row.salience or "", row.salience


def by_probe(rows: Sequence[Row], others: Sequence[Row], *, same_regime: bool = False) -> Key:
    """The finest key that both sides have.

    Another harness's table may name no probes, or repeat one side more often than the other.
    """
    probes = {(row.case, row.probe) for row in rows if row.probe}
    if not any((row.case, row.probe) in probes for row in others):
        return lambda row: (row.cluster, "", (row.salience, row.regime if same_regime else None))
    same_repeats = {row.repeat for row in rows} == {row.repeat for row in others}

    def key(row: Row) -> Pair:
        repeat, regime = row.repeat if same_repeats else None, row.regime if same_regime else None
        return row.cluster, "", (row.case, row.salience, row.probe, repeat, regime)

    return key


def on_probes_of(rows: Iterable[Row], others: Iterable[Row]) -> list[Row]:
    """Those of the rows whose target met the same probe among the others."""
    probes = {(row.target, row.case, row.probe) for row in others}
    return [row for row in rows if (row.target, row.case, row.probe) in probes]


def side(rows: Iterable[Row], key: Key, score: Score = as_labelled) -> Side:
    scores = [(row, key(row), score(row)) for row in rows]
    return Side(tally([each[1:] for each in scores]), scores, [each[0] for each in scores])


def paired(
    metric: str,
    where: Slice,
    rows: Sequence[Row],
    others: Sequence[Row],
    score: Score = as_labelled,
    *,
    same_regime: bool = False,
) -> Result:
    """The contrast of two sets of units that met the same probes."""
    key = by_probe(rows, others, same_regime=same_regime)
    return contrast(metric, where, side(rows, key, score), side(others, key, score))


def sides_by_level(levels: Mapping[str, tuple[Sequence[Row], Sequence[Row], Score]]) -> list[Side]:
    """Pairs the two sets of units of each level by target and probe, so that one control can be in every level."""
    sides: list[list[tuple[Row, Pair, Tally | float | None]]] = [[], []]
    for level, (first, second, score) in levels.items():
        key = by_probe(first, second)
        for scores, rows in zip(sides, (first, second), strict=True):
            scores += [(row, (row.cluster, level, (row.target, key(row))), score(row)) for row in rows]
    return [
        Side(
            tally([each[1:] for each in scores]), scores, list({id(row): row for row, *_ in scores}.values())
        )
        for scores in sides
    ]


def with_twins(rows: Sequence[Row], others: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The labelled units of each side whose probe also has a label on the other."""
    key = by_probe(rows, others)
    first, second = ([(key(row), row) for row in each if row.label is not None] for each in (rows, others))
    both = {pair for pair, _ in first} & {pair for pair, _ in second}
    return [row for pair, row in first if pair in both], [row for pair, row in second if pair in both]


def contrast(metric: str, where: Slice, first: Side, second: Side, *, reverse: bool = False) -> Result:
    """`first` minus `second`, or the reverse. Levels are weighted as they are in `first`."""
    own, twins = _complete([first.sums, second.sums])
    if not own:
        return Result(metric, where, statistics.Estimate())
    order = slice(None, None, -1 if reverse else 1)
    tallies = with_unpaired = _matched(own, twins, _LEVEL)[order]
    estimate = within = statistics.difference(tallies)
    # The other two readings are slow to work out, and usually the same as this one.
    if len(first.sums) > len(own) or len(second.sums) > len(own):
        with_unpaired = _matched(first.sums, second.sums, _LEVEL)[order]
    if any(sums.size != twins[pair].size for pair, sums in own.items()):
        within = statistics.difference(_matched(own, twins, _itself)[order])
    rates = [statistics.rate(list(each.values())) for each in tallies]
    plain = [_mean(first.sums.values()), _mean(second.sums.values())][order]
    pairing = Pairing(
        sides=(rates[0], rates[1]),
        is_plain=all(_close(_mean(each.values()), value) for each, value in zip(tallies, plain, strict=True)),
        unpaired=_mean(with_unpaired[0].values()) - _mean(with_unpaired[1].values()),
        within=within,
    )
    units = tuple(each.group(own) for each in [first, second][order])
    return Result(metric, where, estimate, sum(group.size for group in units), pairing=pairing, units=units)


def change_between(where: Slice, outcomes: Sequence[tuple[str, Tally, Tally]]) -> Change:
    """The change between two runs, from each pair's case, its earlier score and its later one."""
    before = tally((case, was) for case, was, _ in outcomes)
    after = tally((case, now) for case, _, now in outcomes)
    change = Result("change", where, statistics.difference([after, before]), 2 * len(outcomes))
    return Change(rate_from("before", where, before), rate_from("after", where, after), change)


def change_in_gap(metric: str, where: Slice, sides: Sequence[Side], gaps: Sequence[Result]) -> Result:
    """A difference in differences. `sides` are those of a defense's gap and then of the baseline's.

    `gaps` are the two as the tables show them, each on its own pairs.
    """
    sums = _complete([each.sums for each in sides])
    if not sums[0]:
        return Result(metric, where, statistics.Estimate())

    def change(group: Callable[[Pair], Hashable]) -> statistics.Estimate:
        after, before = _matched(sums[0], sums[1], group), _matched(sums[2], sums[3], group)
        return statistics.difference([*after, *reversed(before)])

    after, before = (statistics.difference(_matched(sums[n], sums[n + 1], _LEVEL)) for n in (0, 2))
    shown = [gap.estimate.value or 0 for gap in gaps]
    pairing = Pairing(
        sides=(after, before),
        is_plain=_close(after.value, shown[0]) and _close(before.value, shown[1]),
        unpaired=shown[0] - shown[1],
        within=change(_itself),
        of_gaps=True,
    )
    units = tuple(each.group(sums[0]) for each in sides)
    return Result(
        metric, where, change(_LEVEL), sum(each.size for each in units), pairing=pairing, units=units
    )


def _complete(sides: Sequence[Sums]) -> list[Sums]:
    if all(each.keys() == sides[0].keys() for each in sides[1:]):
        return list(sides)
    shared = set(sides[0]).intersection(*sides[1:])
    return [{pair: value for pair, value in each.items() if pair in shared} for each in sides]


def _matched(first: Sums, second: Sums, group: Callable[[Pair], Hashable]) -> list[Tallies]:
    """Both sides by cluster, in the groups that both have. `second` is weighted to the group sizes of `first`."""
    sizes: list[dict[Hashable, float]] = [defaultdict(float), defaultdict(float)]
    for scores, counts in zip((first, second), sizes, strict=True):
        for pair, sums in scores.items():
            counts[group(pair)] += sums.size
    shared = sizes[0].keys() & sizes[1].keys()
    scale = sum(sizes[1][name] for name in shared) / sum(sizes[0][name] for name in shared)
    weights = {name: scale * sizes[0][name] / sizes[1][name] for name in shared}
    return [_tallies(first, group, dict.fromkeys(shared, 1)), _tallies(second, group, weights)]


def _tallies(scores: Sums, group: Callable[[Pair], Hashable], weights: dict[Hashable, float]) -> Tallies:
    return tally(
        (pair[0], sums if weight == 1 else sums.times(weight))
        for pair, sums in scores.items()
        if (weight := weights.get(group(pair)))
    )


def _itself(pair: Pair) -> Pair:
    return pair


def _mean(scores: Iterable[Tally]) -> float:
    whole = added_up(scores)
    return whole.total / whole.size


def _close(value: float | None, other: float) -> bool:
    return value is not None and abs(value - other) < 1e-9
