"""Which units people label, who labels which, and what is still open."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter

from axis.adjudication.plan import ReviewPlan
from axis.adjudication.sample import position_of
from axis.files.text import name_key
from axis.store.labels import Label
from axis.store.manifest import Manifest
from axis.store.records import SEARCH, Entry, Record
from axis.store.run import Run


@dataclass(frozen=True)
class ReviewProgress:
    queued: int
    resolved: int
    disputed: int
    labelled: dict[str, int]  # by annotator
    left: dict[str, int]
    model_labelled: int  # how many of the resolved units have no person's label
    models: dict[str, str]  # the annotators and adjudicators that are models, each with its model

    @property
    def open(self) -> int:
        return self.queued - self.resolved


class Queue:
    """A pure function of what the run holds, so that any number of processes agree on it."""

    def __init__(
        self, entries: Sequence[Entry], plan: ReviewPlan, models: Mapping[str, str] | None = None
    ) -> None:
        """`models` has the names that stand for a model, each with that model."""
        self.entries, self.plan, self.models = entries, plan, dict(models or {})
        self._models_by_key = {name_key(name): model for name, model in self.models.items()}
        self._round_orders: dict[int, list[str]] = {}
        self.queued = [
            entry
            for entry in entries
            if entry.dialogue and (entry.unit in self.sampled or entry.labels or entry.undone or entry.doubts)
        ]

    @classmethod
    def of(cls, run: Run) -> "Queue":
        return cls(run.entries(), ReviewPlan.model_validate(Manifest.of(run).review), run.model_labellers())

    def model_of(self, name: str) -> str:
        """It is empty for a person."""
        return self._models_by_key.get(name_key(name), "")

    @cached_property
    def sampled(self) -> set[str]:
        """A share is drawn from the plan and the seed alone. A number of labels was drawn when the run ended."""
        if self.plan.labels:
            return {entry.unit for entry in self.entries if entry.draw and entry.draw.position is not None}
        cells = defaultdict(list)
        for entry in self.entries:
            if (
                entry.cell[2] != SEARCH
            ):  # Its finds are all reviewed, and say nothing of the judge's usual errors.
                cells[entry.cell].append(entry.unit)
        chosen = set()
        for ids in cells.values():
            size = math.ceil(round(len(ids) * (self.plan.sample or 1), 9))
            chosen.update(ids if size == len(ids) else sorted(ids, key=self.plan.shuffle("sample"))[:size])
        return chosen

    @cached_property
    def chances(self) -> dict[str, float]:
        """Each unit's chance of review, under a number of labels."""
        if not self.plan.labels:
            return {}
        strata = defaultdict(list)
        for entry in self.entries:
            if entry.draw and entry.draw.stratum and not entry.doubts:
                strata[entry.cell, entry.draw.stratum].append(entry.unit)
        chances = {
            entry.unit: 1.0 for entry in self.entries if entry.dialogue and (entry.draw or entry.doubts)
        }
        for ids in strata.values():
            chances.update(dict.fromkeys(ids, len(self.sampled.intersection(ids)) / len(ids)))
        return chances

    def weights(self, sampled: Sequence[Record]) -> list[float]:
        """How many units each stands for, where their chances differ."""
        return [1 / self.chances.get(record.unit.id, 1) for record in sampled]

    def labels_wanted(self, entry: Entry) -> int:
        if self.plan.overlap is None:
            return self.plan.per_unit
        return self.plan.labels_at(self._positions[entry.unit])

    def labels_left(self, entry: Entry) -> int:
        return 0 if _is_closed(entry) else max(0, self.labels_wanted(entry) - len(entry.labels))

    def is_resolved(self, entry: Entry) -> bool:
        return entry.review_label is not None and not self.labels_left(entry)

    def is_disputed(self, entry: Entry) -> bool:
        """All its annotators have answered, and they differ or one is unsure."""
        return len(entry.labels) >= self.labels_wanted(entry) and entry.review_label is None

    def is_for(self, annotator: str, entry: Entry) -> bool:
        """Whether the unit waits for this annotator's label. A model's label takes no person's place."""
        if self.models and not self.model_of(annotator):
            entry = _without_models(entry)
        if any(label.annotator == annotator for label in _undone_labels(entry)):
            return True
        done = [label.annotator for label in entry.labels]
        if annotator in done or not (wanted := self.labels_left(entry)):
            return False
        if not (names := self.plan.annotators):
            return True
        return (
            annotator
            in [name for name in self._annotators_in_turn(entry, names) if name not in done][:wanted]
        )

    def before_undo(self, entry: Entry) -> Entry:
        """The entry with its undone labels in place of those that it awaits.

        Agreement is taken on this. People undo the labels that they doubt, so leaving those out would raise it.
        """
        if not entry.undone or self.is_resolved(entry):
            return entry
        wanted = max(0, self.labels_wanted(entry) - len(entry.labels))
        rulings = [label for label in entry.undone if label.role == "adjudicator"]
        restored = replace(entry, labels=(*entry.labels, *_undone_labels(entry)[:wanted]), undone=())
        if rulings and self.is_disputed(restored):
            return replace(restored, ruling=rulings[-1])
        return restored

    def in_order(self, annotator: str, entries: list[Entry]) -> list[Entry]:
        """An order of the annotator's own. What they undid comes first, and then what no judge could score."""
        place = self.plan.shuffle(f"order of {annotator}")

        def rank(entry: Entry) -> tuple[bool, bool, bytes]:
            undid = any(label.annotator == annotator for label in entry.undone)
            return not undid, "judge_error" not in entry.doubts, place(entry.unit)

        return sorted(entries, key=rank)

    def progress(self) -> ReviewProgress:
        labelled = Counter(label.annotator for entry in self.queued for label in entry.labels)
        undid = {label.annotator for entry in self.queued for label in _undone_labels(entry)}
        names = sorted({*self.plan.annotators, *labelled, *undid})
        resolved = list(filter(self.is_resolved, self.queued))
        return ReviewProgress(
            queued=len(self.queued),
            resolved=len(resolved),
            disputed=sum(map(self.is_disputed, self.queued)),
            labelled={name: labelled[name] for name in names},
            left={name: sum(self.is_for(name, entry) for entry in self.queued) for name in names},
            model_labelled=sum(entry.is_model_labelled for entry in resolved),
            models=self.models,
        )

    def _annotators_in_turn(self, entry: Entry, names: tuple[str, ...]) -> list[str]:
        """The annotators in the order that this unit calls on them."""
        # Units are assigned round-robin, so workloads differ by one at most. Each round shuffles the annotators
        # again, so that every pair of them shares some units.
        lap, place = divmod(self._turns[entry.unit], len(names))
        if lap not in self._round_orders:
            self._round_orders[lap] = sorted(names, key=self.plan.shuffle(f"lap {lap}"))
        order, start = self._round_orders[lap], place * self.labels_wanted(entry) % len(names)
        return order[start:] + order[:start]

    @cached_property
    def _positions(self) -> dict[str, int]:
        """They do not come from the replies, so assignments stay put while a study runs."""
        if self.plan.labels:
            return {entry.unit: position_of(entry, self.plan) for entry in self.entries}
        place = self.plan.shuffle("shares")
        ids = sorted(
            (entry.unit for entry in self.entries), key=lambda id: (id not in self.sampled, place(id))
        )
        return {unit: position for position, unit in enumerate(ids)}

    @cached_property
    def _turns(self) -> dict[str, int]:
        """Units with one label take their turns apart from those with several, so that both are shared evenly."""
        taken = Counter[int]()
        queued, turns = {entry.unit for entry in self.queued}, {}
        for unit, position in sorted(self._positions.items(), key=itemgetter(1)):
            wanted = self.plan.labels_at(position)
            turns[unit] = taken[wanted]
            taken[wanted] += unit in queued or not self.plan.labels
        return turns


def _without_models(entry: Entry) -> Entry:
    return replace(
        entry,
        labels=tuple(label for label in entry.labels if not label.model),
        undone=tuple(label for label in entry.undone if not label.model),
        ruling=None if entry.is_model_labelled else entry.ruling,
    )


def _undone_labels(entry: Entry) -> list[Label]:
    return [label for label in entry.undone if label.role == "annotator"]


def _is_closed(entry: Entry) -> bool:
    """A ruling ends the need for annotators, except to replace a label that was undone."""
    return entry.ruling is not None and not _undone_labels(entry)
