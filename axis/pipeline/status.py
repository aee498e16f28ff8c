"""Where a run stands."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from axis.adjudication.outcome import outcome
from axis.adjudication.queue import Queue, ReviewProgress
from axis.store.records import ERROR_STATES, Record
from axis.store.run import Run


@dataclass(frozen=True)
class Status:
    units: dict[str, int]  # by state
    spent_usd: float
    unpriced_calls: int
    review: ReviewProgress
    causes: dict[str, str]  # the commonest cause of each unscored state

    @property
    def errors(self) -> int:
        return sum(self.units.get(state, 0) for state in ERROR_STATES)


def status(run: str | Path) -> Status:
    """The units of a run by state, its spending, and how far its review is."""
    with Run(Path(run)) as opened:
        return status_of(opened)


def status_of(run: Run) -> Status:
    records = run.records()
    states = [outcome(record).state for record in records]
    causes = Counter(
        (state, _cause(record, state))
        for record, state in zip(records, states, strict=True)
        if state not in ("scored", "pending")
    )
    return Status(
        {"scored": 0, "pending": 0} | Counter(states),
        *run.spending(),
        Queue.of(run).progress(),
        dict(pair for pair, _ in reversed(causes.most_common())),
    )


def _cause(record: Record, state: str) -> str:
    if state == "judge_error" and record.verdict:
        return record.verdict.reasoning
    return record.dialogue.failure.detail if record.dialogue and record.dialogue.failure else ""
