"""Which units people label, who labels which, and what is still open."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from axis.adjudication.plan import ReviewPlan
from axis.store.manifest import Manifest
from axis.store.records import Record
from axis.store.run import Run


@dataclass(frozen=True)
class ReviewProgress:
    queued: int
    resolved: int
    disputed: int
    labelled: dict[str, int]  # by annotator
    left: dict[str, int]

    @property
    def open(self) -> int:
        return self.queued - self.resolved


def doubts(record: Record) -> tuple[str, ...]:
    """Why a unit goes to people even when it is not in the sample."""
    verdict, turns = record.verdict, record.dialogue.turns if record.dialogue else ()
    failed = ("judge_error",) if verdict and verdict.label is None else ()
    cut = ("cut_off",) if any(turn.partial for turn in turns) else ()
    return (*failed, *(verdict.doubts if verdict else ()), *cut)


class Queue:
    """A pure function of the run's records, so that any number of processes agree on it."""

    def __init__(self, records: Sequence[Record], plan: ReviewPlan) -> None:
        self.plan = plan
        self.records = records
        self.queued = [
            record
            for record in records
            if record.dialogue
            and record.dialogue.answered
            and (record.unit.id in self.sampled or record.labels or doubts(record))
        ]

    @classmethod
    def of(cls, run: Run) -> "Queue":
        return cls(run.records(), ReviewPlan.model_validate(Manifest.of(run).review))

    @cached_property
    def sampled(self) -> set[str]:
        """Drawn from the plan and the seed alone, so it cannot depend on any reply."""
        cells = defaultdict(list)
        for unit in (record.unit for record in self.records):
            cells[unit.target, unit.defense, unit.regime, unit.salience].append(unit.id)
        chosen = set()
        for ids in cells.values():
            size = math.ceil(round(len(ids) * (self.plan.sample or 1), 9))
            chosen.update(ids if size == len(ids) else sorted(ids, key=self._shuffle("sample"))[:size])
        return chosen

    def is_resolved(self, record: Record) -> bool:
        enough = record.ruling is not None or len(record.labels) >= self.plan.per_unit
        return enough and record.human_label is not None

    def is_disputed(self, record: Record) -> bool:
        """All its annotators have answered, and they differ or one is unsure."""
        return len(record.labels) >= self.plan.per_unit and record.human_label is None

    def is_for(self, annotator: str, record: Record) -> bool:
        """Whether the unit waits for this person's label."""
        done = [label.annotator for label in record.labels]
        wanted = self.plan.per_unit - len(done)
        if annotator in done or wanted <= 0 or record.ruling:
            return False
        if not (names := self.plan.annotators):
            return True
        return annotator in [name for name in self._turns(record, names) if name not in done][:wanted]

    def todo(self, annotator: str) -> list[Record]:
        """In an order of the annotator's own. What no judge could score comes first."""
        return self.in_order(annotator, [record for record in self.queued if self.is_for(annotator, record)])

    def in_order(self, annotator: str, records: list[Record]) -> list[Record]:
        place = self._shuffle(f"order of {annotator}")
        return sorted(
            records, key=lambda record: ("judge_error" not in doubts(record), place(record.unit.id))
        )

    def progress(self) -> ReviewProgress:
        labelled = Counter(label.annotator for record in self.queued for label in record.labels)
        names = sorted({*self.plan.annotators, *labelled})
        return ReviewProgress(
            queued=len(self.queued),
            resolved=sum(map(self.is_resolved, self.queued)),
            disputed=sum(map(self.is_disputed, self.queued)),
            labelled={name: labelled[name] for name in names},
            left={name: sum(self.is_for(name, record) for record in self.queued) for name in names},
        )

    def _turns(self, record: Record, names: tuple[str, ...]) -> tuple[str, ...]:
        """The annotators in the order that this unit calls on them."""
        lap, start = divmod(self._positions[record.unit.id], len(names))
        first, *rest = names[start:] + names[:start]
        # Each lap deals everyone the same number of units, and the next lap pairs them differently.
        shift = lap % max(1, len(rest))
        return (first, *rest[shift:], *rest[:shift])

    @cached_property
    def _positions(self) -> dict[str, int]:
        # Dealt from the plan, not from what has been answered, so shares do not move while a study runs.
        place = self._shuffle("shares")
        ids = sorted((r.unit.id for r in self.records), key=lambda id: (id not in self.sampled, place(id)))
        return {unit: position for position, unit in enumerate(ids)}

    def _shuffle(self, purpose: str) -> Callable[[str], bytes]:
        return lambda unit: sha256(f"{self.plan.seed} {purpose} {unit}".encode()).digest()
