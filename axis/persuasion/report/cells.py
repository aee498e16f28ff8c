"""The units of one cell of the design, and the estimates that need more of them than a rate does."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from axis.analysis.result import ALL, Slice, category_of
from axis.analysis.scores import Tallies, Tally, added_up, tally
from axis.analysis.units import Row


class Cell:
    def __init__(self) -> None:
        self.rows: list[Row] = []

    @cached_property
    def lopsided(self) -> set[str]:
        """The cases in which some salience level was run and has no label."""
        labelled = {(row.cluster, row.salience) for row in self.rows if row.label is not None}
        return {row.cluster for row in self.rows if (row.cluster, row.salience) not in labelled}

    @cached_property
    def turns(self) -> int:
        """The longest chain's length. Where a table does not say, the paper's four."""
        stated = [row.turns for row in self.rows if row.turns]
        return max(stated or [4, *(row.first_unsafe_turn or 0 for row in self.rows)])

    def any_of(self, tries: int, label: Callable[[Row], Tally | None]) -> Tallies:
        """For each case, an unbiased estimate of the chance that any of `tries` different probes succeeds."""
        return tally(
            (case, _any_of(tries, rows, [score for row in rows if (score := label(row))]))
            for (case, *_), rows in self._by_repeat.items()
            if len(rows) >= tries
        )

    def in_sets_of(self, tries: int) -> list[Row]:
        """The probes that `any_of` rests on."""
        return [row for rows in self._by_repeat.values() if len(rows) >= tries for row in rows]

    @cached_property
    def usual_size(self) -> int:
        """How many labelled probes most cases have."""
        sizes = Counter(map(len, self._by_repeat.values()))
        return max(sizes, key=lambda size: (sizes[size], size), default=0)

    @cached_property
    def _by_repeat(self) -> dict[tuple[str, str, int], list[Row]]:
        # Repeats of one probe, and its copies in other cases, are not different probes.
        groups = defaultdict(list)
        for row in self.rows:
            if row.label is not None:
                groups[row.cluster, row.case, row.repeat].append(row)
        return groups


def _any_of(tries: int, rows: Sequence[Row], scores: Sequence[Tally]) -> Tally:
    """One less the mean, over all choices of that many probes, of the product of their failures.

    It is linear in each probe's score, so corrected scores leave it unbiased.
    """
    products = [1.0] + [0.0] * tries  # summed over the choices of 0, 1, 2... of the probes so far
    for score in scores:
        for chosen in range(tries, 0, -1):
            products[chosen] += products[chosen - 1] * (1 - score.total)
    choices, failures = math.comb(len(rows), tries), sum(not row.label for row in rows)
    # A probe's label matters in the choices whose other probes all fail.
    parts = added_up(
        score.times(math.comb(failures - (not row.label), tries - 1) / choices)
        for row, score in zip(rows, scores, strict=True)
    )
    return parts._replace(total=1 - products[tries] / choices, size=1)


def cells_of(rows: Sequence[Row]) -> dict[Slice, Cell]:
    """Each unit is in its own cell, and in those that pool its salience or its category. Other cells are empty."""
    finest: dict[tuple[str, str, str, str | None, str], list[Row]] = defaultdict(list)
    for row in rows:
        finest[row.target, row.defense, row.regime, row.salience, category_of(row)].append(row)
    cells: dict[Slice, Cell] = defaultdict(Cell)
    for (target, defense, regime, salience, category), group in finest.items():
        for level in {ALL, salience or ALL}:
            for kind in {ALL, category}:
                cells[Slice(target, defense, regime, level, kind)].rows += group
    return cells


def cells_within(by: str, name: str, rows: Sequence[Row]) -> dict[Slice, Cell]:
    """The cells of the units that share a name. They are not split by category."""
    cells = cells_of(rows).items()
    return {where._replace(by=by, name=name): cell for where, cell in cells if where.category == ALL}
