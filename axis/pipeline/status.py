"""Where a run stands."""

import time
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from axis.adjudication.outcome import outcome
from axis.adjudication.queue import Queue, ReviewProgress
from axis.agents.forms import NO_POINT, RESOLVED
from axis.pipeline.review_forecast import ReviewForecast, review_forecast
from axis.store.database import is_locked
from axis.store.manifest import Manifest
from axis.store.records import ERROR_STATES, Record, Spending
from axis.store.run import Run
from axis.wording import with_reply, without_reply

BEAT_SECONDS = 2  # how often a run that is going on says so


@dataclass(frozen=True)
class Status:
    units: dict[str, int]  # by state
    spent_usd: float
    unpriced_calls: int
    lost_calls: int  # sent, with no reply stored. While it runs, those in flight are among them.
    lost_usd: float  # the most that those could have cost
    review: ReviewProgress
    review_forecast: ReviewForecast
    causes: dict[str, str]  # the commonest cause of each unscored state, with a reply that could not be read
    failed_descriptions: int  # of screens, under `opening: separate`. They are no units, and in no rate.
    description_cause: str  # the commonest
    running: bool
    retrying: dict[str, str]  # why, for each model that is failing now
    units_per_minute: float | None  # now, or when it last ran
    seconds_left: float | None  # for the pending units

    @property
    def spending(self) -> Spending:
        return Spending(self.spent_usd, self.unpriced_calls, self.lost_calls, self.lost_usd)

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
    causes = defaultdict(list)
    for record, state in zip(records, states, strict=True):
        if state not in ("scored", "pending"):
            causes[state].append(_cause(record, state))
    undescribed = _failed_descriptions(run)
    pace = run.recall("pace") or {"at": 0, "rate": None}
    # The beat first: trying the lock could turn a run away that starts in that instant.
    running, rate = time.time() - pace["at"] < 5 * BEAT_SECONDS and is_locked(run.folder), pace["rate"]
    queue, is_embedded = Queue.of(run), any(judge.for_triage for judge in Manifest.of(run).judges)
    labels_left = None if "pending" in states else sum(map(queue.labels_left, queue.queued))
    return Status(
        units={"scored": 0, "pending": 0} | Counter(states),
        **asdict(run.calls.spending()),
        review=queue.progress(),
        review_forecast=review_forecast(
            records, queue.plan, is_embedded=is_embedded, labels_left=labels_left
        ),
        causes={state: _commonest(each) for state, each in causes.items()},
        failed_descriptions=len(undescribed),
        description_cause=_commonest(undescribed) if undescribed else "",
        running=running,
        retrying=pace["retrying"] if running else {},
        units_per_minute=rate,
        seconds_left=seconds_for(states.count("pending"), rate),
    )


def seconds_for(units: int, units_per_minute: float | None) -> float | None:
    return 60 * units / units_per_minute if units_per_minute else None


def _cause(record: Record, state: str) -> str:
    dialogue, verdict = record.dialogue, record.verdict
    if state == "unreadable" and dialogue and verdict:
        reply = next((step.reply for step in dialogue.steps if step.reply), dialogue.turns[-1].reply)
        said, by_grounder, point = reply.partition(RESOLVED)[0].partition(NO_POINT)
        if by_grounder:
            return with_reply("The grounding model gave no point.", point.strip('"'))
        return with_reply(verdict.reasoning, said)
    if state == "judge_error" and verdict:
        return verdict.reasoning
    return dialogue.failure.detail if dialogue and dialogue.failure else ""


def _commonest(causes: list[str]) -> str:
    """Causes are counted without the replies that they quote, which all differ."""
    ((commonest, _),) = Counter(map(without_reply, causes)).most_common(1)
    return next(cause for cause in causes if without_reply(cause) == commonest)


def _failed_descriptions(run: Run) -> list[str]:
    """The cause of each. Under `in_context`, the units that needed a description fail with it."""
    if Manifest.of(run).opening != "separate":
        return []
    failures = (record.dialogue.failure for record in run.records(run.openings()) if record.dialogue)
    return [failure.detail for failure in failures if failure and failure.state in ERROR_STATES]
