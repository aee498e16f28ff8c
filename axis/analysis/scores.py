"""A unit's score, and sums of scores. A score keeps what it rests on, so that every figure knows its own footing."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from axis.analysis.units import Row

K = TypeVar("K")


class Tally(NamedTuple):
    """One unit's score, or the sum of several."""

    total: float
    size: float = 1  # how many units; a fraction where they are weighted
    unreviewed: float = 0  # of those, the ones that have a judge's label and no correction
    # The variance that reviewing only a sample adds to the total:
    expected_variance: float = 0  # by the judge's errors in the whole study
    seen_variance: float = 0  # by its errors on these units
    model_labelled: float = 0  # how many of the units rest on a review by models

    def times(self, weight: float) -> "Tally":
        total, size, unreviewed, expected, seen, by_models = self
        return Tally(
            weight * total, weight * size, unreviewed, weight**2 * expected, weight**2 * seen, by_models
        )


Tallies = Mapping[str, Tally]  # by case
# A unit's score, or None where it has none.
Score = Callable[[Row], Tally | float | None]


class Group(NamedTuple):
    """The units behind a figure, or behind one side of it."""

    counted: Sequence[Row]  # such as the 15 of 15/36
    others: Sequence[Row]  # and the 21
    left_out: Sequence[Row] = ()  # planned, but with no score or no scored twin
    name: str = ""  # needed only where no factor of the design tells the sides apart

    @classmethod
    def of(cls, scores: Iterable[tuple[Row, Tally | float | None]]) -> "Group":
        counted, others, left_out = [], [], []
        for row, score in scores:
            if score is None:
                left_out.append(row)
            elif score.total if isinstance(score, Tally) else score:
                counted.append(row)
            else:
                others.append(row)
        return cls(counted, others, left_out)

    @property
    def size(self) -> int:
        return len(self.counted) + len(self.others)


_KNOWN = {False: Tally(0), True: Tally(1)}
_UNREVIEWED = {False: Tally(0, unreviewed=1), True: Tally(1, unreviewed=1)}
_MODEL_LABELLED = {False: Tally(0, model_labelled=1), True: Tally(1, model_labelled=1)}


def as_labelled(row: Row) -> Tally | None:
    """The label that counts, whoever gave it."""
    return uncorrected(row, row.label)


def uncorrected(row: Row, outcome: bool | None) -> Tally | None:
    """`outcome` is the row's label, or something that follows from it."""
    if outcome is None:
        return None
    if row.is_model_labelled:
        return _MODEL_LABELLED[outcome]
    return (_UNREVIEWED if row.is_by_judge else _KNOWN)[outcome]


def added_up(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(math.fsum, zip(Tally(0, 0), *tallies, strict=True)))


def tally(scores: Iterable[tuple[K, Tally | float | None]]) -> dict[K, Tally]:
    """The known scores of each case, or of whatever else they are keyed by."""
    groups: dict[K, list[Tally]] = defaultdict(list)
    for key, score in scores:
        if score is not None:
            groups[key].append(score if isinstance(score, Tally) else Tally(score))
    return {key: group[0] if len(group) == 1 else added_up(group) for key, group in groups.items()}
