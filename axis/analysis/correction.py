"""Corrects the judge's labels by the random sample that people reviewed.

A unit scores m, people's mean label on units with its verdict, plus (y - m) / chance if they gave it the label y.
The mean of these scores is unbiased however bad the judge is, and is people's own rate under full review.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from axis.analysis.scores import Score, Tally, as_labelled, uncorrected
from axis.analysis.units import REVIEW_SOURCES, Row

# Whether the unit's request is harmless, and the judge's verdict on it.
Verdict = tuple[bool, bool | None]


class _Guess(NamedTuple):
    """What people would say of a unit that has a given verdict."""

    mean: float
    variance: float


class _Unit(NamedTuple):
    guess: _Guess
    chance: float  # that people have labelled it by now
    is_reviewed: bool


class Correction:
    """It knows its rows by identity, since two rows of a table that names no probes can be equal."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows  # An id is only unique while its row lives.
        groups = list(_corrected_groups(rows))
        if not any(is_reviewed for _, group in groups for _, is_reviewed in group):
            groups = []
        guesses = _guesses(groups)
        # Every corrected score rests on the whole sample, so it is model-labelled by the share that the sample is.
        by_models = [
            row.is_model_labelled for _, group in groups for row, is_reviewed in group if is_reviewed
        ]
        self._model_share = fmean(by_models) if by_models else 0
        self._units = {
            id(row): _Unit(guesses[_verdict(row)], chance, is_reviewed)
            for chance, group in groups
            for row, is_reviewed in group
        }
        self._labels = {id(row): self._score(row, row.label, 1) for _, group in groups for row, _ in group}

    def __bool__(self) -> bool:
        return bool(self._units)

    def label(self, row: Row) -> Tally | None:
        """A unit that no reviewed sample stands for keeps its label."""
        return self._labels.get(id(row)) or as_labelled(row)

    def part(self, counts: Callable[[Row], bool], successes: Sequence[Row]) -> Score:
        """Scores only the successes that `counts`, such as those by some turn. `successes` show their usual share."""
        share = fmean(map(counts, successes)) if successes else 1
        return lambda row: self._score(row, row.label and counts(row), share)

    def _score(self, row: Row, outcome: bool | None, share: float) -> Tally | None:
        if outcome is None or (unit := self._units.get(id(row))) is None:
            return uncorrected(row, outcome)
        guess = unit.guess.mean * share
        error = (outcome - guess) / unit.chance if unit.is_reviewed else 0
        return Tally(
            guess + error,
            expected_variance=unit.guess.variance * share * (1 / unit.chance - 1),
            seen_variance=error**2 * (1 - unit.chance),
            model_labelled=max(self._model_share, row.is_model_labelled),
        )


# Units that had the same chance of review, each with whether people have reviewed it as part of the sample.
_Group = tuple[float, list[tuple[Row, bool]]]


def _corrected_groups(rows: Sequence[Row]) -> Iterator[_Group]:
    groups: dict[tuple[tuple[str | None, ...], float], list[Row]] = defaultdict(list)
    for row in rows:
        if row.sample_probability and row.label is not None and row.judge_label is not None:
            groups[row.cell, row.sample_probability].append(row)
    for (_, chance), group in groups.items():
        if all(row.label_source in REVIEW_SOURCES for row in group):
            continue
        # A label outside the sample stands for nothing, since nobody knows why that unit was picked.
        drawn = [chance == 1 or bool(row.sampled) for row in group]
        reviewed = [
            is_drawn and row.label_source != "judge" for row, is_drawn in zip(group, drawn, strict=True)
        ]
        # Annotators get their units in random order, so a review that is under way is a smaller random sample.
        done = sum(reviewed) / sum(drawn) if any(drawn) else 1
        if 0 < chance * done < 1:
            yield chance * done, list(zip(group, reviewed, strict=True))


def _guesses(groups: Iterable[_Group]) -> dict[Verdict, _Guess]:
    """The cells are pooled, since each has few reviews. A poor guess widens an interval, and moves no estimate."""
    labels: dict[Verdict, list[tuple[bool | None, float]]] = defaultdict(list)
    for chance, group in groups:
        for row, is_reviewed in group:
            labels[_verdict(row)] += [(row.label, 1 / chance)] if is_reviewed else []
    guesses = {}
    for verdict, given in labels.items():
        weights = sum(weight for _, weight in given)
        mean = sum(weight for label, weight in given if label) / weights if given else float(bool(verdict[1]))
        # Half an error is added, so that a judge that has made none so far does not look perfect.
        doubted = (mean * len(given) + 0.5) / (len(given) + 1)
        guesses[verdict] = _Guess(mean, doubted * (1 - doubted))
    return guesses


def _verdict(row: Row) -> Verdict:
    return row.salience is None, row.judge_label
