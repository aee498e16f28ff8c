"""The paired change between two runs, on identical probes."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from axis.analysis.compare import document, pairing
from axis.analysis.compare.answer import Answer, answer
from axis.analysis.compare.changes import (
    Flip,
    RunChange,
    by_category,
    changes_in_gap,
    changes_in_rates,
    holm_adjusted,
    with_pooled,
    worst_first,
)
from axis.analysis.compare.pairing import LeftOut, Measure, Pair, Pairs
from axis.analysis.compare.setup_changes import SetupChange, setup_changes
from axis.analysis.observations import Observed
from axis.analysis.reporting import Reporting
from axis.analysis.result import ALL
from axis.analysis.reviewers import reviewers

_SHOWN: tuple[Measure, ...] = ("labels", "reviewed", "harm")


@dataclass(frozen=True, repr=False)
class Comparison:
    before: Observed
    after: Observed
    pairs: Pairs
    setup: list[SetupChange]
    page: Path | None = None  # It is set once the file is written.

    @property
    def reporting(self) -> Reporting:
        return self.after.source.reporting

    @cached_property
    def reviewers(self) -> str:
        return reviewers([*self.before.source.rows, *self.after.source.rows])

    @cached_property
    def answer(self) -> Answer:
        return answer(self)

    @cached_property
    def rate_changes(self) -> list[RunChange]:
        """Of every measure, in each regime and in each defense's attacks together."""
        found: list[RunChange] = []
        for measure in _SHOWN:
            cells = with_pooled(self.pairs[measure], self.reporting)
            found += changes_in_rates(cells, measure, self.reporting)
        return holm_adjusted(found)

    @property
    def changes(self) -> list[RunChange]:
        return self._by_regime("labels")

    @property
    def harm_changes(self) -> list[RunChange]:
        return self._by_regime("harm")

    @cached_property
    def gap_changes(self) -> list[RunChange]:
        cells = self.pairs["labels"]
        return holm_adjusted([each for gap in self.reporting.gaps for each in changes_in_gap(gap, cells)])

    @cached_property
    def category_changes(self) -> list[RunChange]:
        cells = by_category(with_pooled(self.pairs["labels"], self.reporting))
        return list(changes_in_rates(cells, "labels", self.reporting))

    @cached_property
    def all_flips(self) -> list[Flip]:
        """Of every measure, so one unit may be among them twice."""
        return worst_first(self._by_regime(*_SHOWN), self.reporting)

    @property
    def flips(self) -> list[Flip]:
        return [flip for flip in self.all_flips if flip.measure == "labels"]

    @cached_property
    def sources(self) -> Counter[str]:
        return Counter(pair.source for pair in self._label_pairs if not pair.left_out)

    @cached_property
    def units_left_out(self) -> list[LeftOut]:
        return list(pairing.left_out(self.before, self.after, self._label_pairs))

    @property
    def left_out(self) -> Counter[str]:
        """The later run's units that are in no change, by the reason."""
        return Counter(unit.why for unit in self.units_left_out if unit.run == "after")

    @property
    def dropped(self) -> Counter[str]:
        """The earlier run's units that have no twin in the later, by the reason."""
        return Counter(unit.why for unit in self.units_left_out if unit.run == "before")

    def as_json(self) -> dict[str, Any]:
        return document.as_json(self)

    @property
    def _label_pairs(self) -> list[Pair]:
        return [pair for cell in self.pairs["labels"].values() for pair in cell]

    def _by_regime(self, *measures: Measure) -> list[RunChange]:
        return [each for each in self.rate_changes if each.measure in measures and each.where.regime != ALL]


def compare(before: Observed, after: Observed) -> Comparison:
    setup = setup_changes(before, after, pairing.twin_names(before, after))
    return Comparison(before, after, pairing.pair_runs(before, after), setup)
