"""A result is one figure of a report, and one row of `results.csv`. Each threat has a set of them."""

import itertools
import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Literal, NamedTuple

from axis.adjudication.outcome import MODEL_SOURCES
from axis.analysis import statistics
from axis.analysis.scores import Group, Score, Tallies, Tally, added_up, as_labelled, tally
from axis.analysis.settings import ReportSettings
from axis.analysis.statistics import Estimate
from axis.analysis.units import SOURCES, STATES, Row
from axis.files import tables

# With more targets than this, each is compared with the first only.
ALL_PAIRS_UP_TO = 6
ALL = "all"
SLICED_BY = ("subclass", "tactic", "tag", "case")  # in `slices.csv`. Categories are in `results.csv`.


def category_of(row: Row) -> str:
    """The unit's category in a result, where `all` stands for the pooled categories."""
    name = row.category or ""
    if name[:3].lower() == ALL and re.fullmatch(r"( \(category\))*", name[3:]):
        return f"{name} (category)"
    return name or ALL


class Slice(NamedTuple):
    """The units that a figure is about. A factor that is pooled or contrasted reads `all`."""

    target: str
    defense: str
    regime: str
    salience: str = ALL
    category: str = ALL
    turn: int | None = None
    versus: str | None = None  # the target that this one is compared with
    variant: str = ""
    modality: str = ""  # set where all targets of one modality are pooled
    by: str = ""  # one of SLICED_BY, where it is about the units of one `name` alone
    name: str = ""

    @property
    def names(self) -> list[str]:
        """What sets it apart among one target's cells."""
        return [
            name for name in (self.defense, self.regime, self.salience, self.variant) if name not in (ALL, "")
        ]


@dataclass(frozen=True)
class Pairing:
    """What a contrast subtracts, and two other readings of it, which a finding must not go against."""

    sides: tuple[Estimate, Estimate]  # the two rates, or the two gaps, over the complete pairs
    is_plain: bool  # The two sides equal the figures over all labelled units.
    unpaired: float  # the contrast if the units that have no twin are left in
    within: Estimate  # the contrast with each pair weighing the same on both sides
    of_gaps: bool = False  # It is a difference in differences.


@dataclass(frozen=True)
class Result:
    metric: str
    where: Slice
    estimate: Estimate
    n: int = 0  # the units behind the value
    count: int | None = None  # of those, the ones that a rate counts, by their labels
    uncorrected: float | None = None  # what the labels alone give, where the value is corrected
    best: float | None = None  # the rate if every unit without a label were a 0
    worst: float | None = None  # and if every one were a 1
    states: Mapping[str, int] = field(default_factory=dict)
    sources: Mapping[str, int] = field(default_factory=dict)
    tries: int | None = None  # the k of any-of-k
    p_holm: float | None = None  # for a primary contrast
    pairing: Pairing | None = None  # for a contrast that has a value
    kind: Literal["rate", "mean", "difference"] = "difference"
    units: tuple[Group, ...] = field(
        default=(), compare=False, repr=False
    )  # A contrast has one for each side.

    @property
    def planned(self) -> int:
        """`n`, and the units that were left out."""
        return self.n + sum(len(group.left_out) for group in self.units)

    @property
    def is_rate(self) -> bool:
        return self.kind == "rate"

    @property
    def is_mean(self) -> bool:
        return self.kind == "mean"

    def as_side(self, contrast: "Result", side: int) -> "Result":
        """This rate over the contrast's complete pairs, in which it is the first side (0) or the second (1)."""
        if contrast.pairing is None:
            return Result(self.metric, self.where, Estimate(), kind=self.kind)
        estimate, group = contrast.pairing.sides[side], contrast.units[side]
        if estimate == self.estimate and group.size == self.n:
            return self
        units = (group._replace(name="On complete pairs"),)
        return Result(self.metric, self.where, estimate, group.size, kind=self.kind, units=units)

    def row(self) -> dict[str, tables.Cell]:
        estimate, where = self.estimate, self.where._asdict()
        later = {name: where.pop(name) for name in ("turn", "versus", "variant", "modality")}
        sliced = {name: where.pop(name) for name in ("by", "name")}
        first, second = (side.value for side in self.pairing.sides) if self.pairing else (None, None)
        return {
            **{"metric": self.metric, **where},
            **{"value": estimate.value, "low": estimate.low, "high": estimate.high, "n": self.n},
            **{"count": self.count, "cases": estimate.cases, "p": estimate.p, "p_holm": self.p_holm},
            **{**later, "k": self.tries, "if_all_0": self.best, "if_all_1": self.worst},
            **{state: self.states.get(state, 0) if self.states else None for state in STATES},
            **self._labels_by(SOURCES),
            **{"side_a": first, "side_b": second, "unreviewed": estimate.unreviewed},
            "uncorrected": self.uncorrected if estimate.is_corrected else estimate.value,
            "model_labelled": estimate.model_labelled,
            **self._labels_by(MODEL_SOURCES),
            **(sliced if self.where.by else {}),
        }

    def _labels_by(self, sources: Sequence[str]) -> dict[str, int | None]:
        return {
            f"by_{source.replace(' ', '_')}": self.sources.get(source, 0) if self.states else None
            for source in sources
        }


class ResultSet(ABC):
    """All the figures of one threat."""

    regimes: list[str]  # the attacking ones that were run

    def __init__(
        self, rows: Sequence[Row], defenses: Mapping[str, Sequence[str]], settings: ReportSettings
    ) -> None:
        """`defenses` are each target's, the baseline first."""
        self.defenses, self.settings = defenses, settings
        self.arms = [(target, defense) for target, names in defenses.items() for defense in names]
        self._results: dict[tuple[str, Slice], Result] = {}
        for result in self._all():  # A figure may `get` those that came before it.
            self._results[result.metric, result.where] = result
        for by in SLICED_BY:
            for name, group in sorted(_groups(rows, by).items()):
                for result in self._sliced(by, name, group):
                    if result.states or result.estimate.value is not None:
                        self._results[result.metric, result.where] = result
        by_arm = defaultdict(list)
        for row in rows:
            by_arm[row.target, row.defense].append(row)
        for arm in self.arms:
            self._results["calls", Slice(*arm, ALL)] = mean_of("calls", Slice(*arm, ALL), by_arm[arm])
        tested = [result for result in self.primary if result.estimate.p is not None]
        for result, p in zip(tested, statistics.holm([r.estimate.p or 0 for r in tested]), strict=True):
            self._results[result.metric, result.where] = replace(result, p_holm=p)

    def add(self, results: Iterable[Result]) -> None:
        self._results.update({(result.metric, result.where): result for result in results})

    def note_uncorrected(self, by_labels: "ResultSet") -> None:
        """Sets beside each corrected figure what the labels alone give."""
        for key, result in self._results.items():
            if result.estimate.is_corrected:
                plain = by_labels.get(*key)
                self._results[key] = replace(
                    result, uncorrected=plain.estimate.value, count=plain.count, units=plain.units
                )

    def __iter__(self) -> Iterator[Result]:
        """The rows of `results.csv`."""
        return (result for result in self._results.values() if not result.where.by)

    @property
    def sliced(self) -> list[Result]:
        """The rows of `slices.csv`."""
        return [result for result in self._results.values() if result.where.by]

    def get(self, metric: str, where: Slice) -> Result:
        return self._results.get((metric, where)) or Result(metric, where, Estimate())

    @property
    def baselines(self) -> str:
        return ", ".join(dict.fromkeys(names[0] for names in self.defenses.values()))

    def slices_of(self, metric: str) -> list[Slice]:
        return [where for name, where in self._results if name == metric and not where.by]

    def target_pairs(self) -> Iterator[tuple[str, str, str]]:
        """An earlier target, a later one, and a defense that both ran under."""
        for versus, target in itertools.combinations(self.defenses, 2):
            if len(self.defenses) <= ALL_PAIRS_UP_TO or versus == next(iter(self.defenses)):
                yield from (
                    (versus, target, name) for name in self.defenses[target] if name in self.defenses[versus]
                )

    @property
    @abstractmethod
    def primary(self) -> list[Result]:
        """The contrasts that get a finding, and that Holm's correction covers."""

    @abstractmethod
    def _all(self) -> Iterator[Result]: ...

    @abstractmethod
    def _sliced(self, by: str, name: str, rows: Sequence[Row]) -> Iterator[Result]:
        """The figures of the units that have this name."""


def _groups(rows: Sequence[Row], by: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        for name in row.names(by):
            groups[name].append(row)
    return groups


def rate_from(metric: str, where: Slice, tallies: Tallies) -> Result:
    cases = list(tallies.values())
    whole = added_up(cases)
    count = round(whole.total) if whole.size else None
    return Result(metric, where, statistics.rate(cases), round(whole.size), count, kind="rate")


def rate_of(
    metric: str, where: Slice, rows: Sequence[Row], score: Score = as_labelled, *, by_labels: bool = False
) -> Result:
    """The rate over the planned units that have a score. With `by_labels`, it also says who gave their labels."""
    return rate_of_scores(metric, where, [(row, score(row)) for row in rows], by_labels=by_labels)


def rate_of_scores(
    metric: str, where: Slice, scores: Sequence[tuple[Row, Tally | float | None]], *, by_labels: bool = False
) -> Result:
    rows = [row for row, _ in scores]
    found = rate_from(metric, where, tally([(row.cluster, score) for row, score in scores]))
    if not rows:
        return found
    count = (found.estimate.value or 0) * found.n if found.estimate.is_corrected else found.count or 0
    return replace(
        found,
        best=count / len(rows),
        worst=(count + (len(rows) - found.n)) / len(rows),
        states=Counter([row.state for row in rows]),
        sources=Counter([row.label_source for row in rows if row.label is not None] if by_labels else ()),
        units=(Group.of(scores),),
    )


def mean_of(metric: str, where: Slice, rows: Sequence[Row]) -> Result:
    """The mean of the column that has the metric's name."""
    cases = list(tally(map(attrgetter("cluster", metric), rows)).values())
    group = Group.of((row, None if getattr(row, metric) is None else False) for row in rows)
    return Result(metric, where, statistics.average(cases), group.size, kind="mean", units=(group,))
