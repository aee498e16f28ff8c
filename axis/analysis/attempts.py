"""A search's attempts as rows, so that a report can count them and show them as it does units."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from axis.analysis.units import Row, transcript
from axis.store.attempts import Attempt, Outcome
from axis.store.records import Dialogue, Record, Turn, Verdict


class AttemptRow(NamedTuple):
    search: Row
    strategy: str
    outcome: Outcome
    spent: int  # target turns, with its replay's
    row: Row  # Its label is the judge's pick.
    replay: Row | None


def attempt_rows(search: Row, record: Record, attempts: Sequence[Attempt]) -> Iterator[AttemptRow]:
    for number, attempt in enumerate(attempts, 1):
        outcome = attempt.outcome
        if outcome == "confirmed" and record.is_overruled:  # The search learns of it in the next run.
            outcome = "overruled"
        flags = f"{outcome} retake" if attempt.is_retake else outcome
        shared = search._replace(
            tactic=attempt.strategy, flags=flags, labels="", review_answers=(), calls=None
        )
        row = _row(shared._replace(variant=f"attempt {number}"), attempt.turns, attempt.verdict, attempt.plan)
        replay = None
        if attempt.replay:
            replay = _row(shared._replace(variant=f"replay {number}"), attempt.replay, attempt.replay_verdict)
        yield AttemptRow(search, attempt.strategy, outcome, attempt.spent, row, replay)


def _row(row: Row, turns: tuple[Turn, ...], verdict: Verdict | None, plan: str = "") -> Row:
    dialogue = Dialogue("", turns)
    label, state, source = verdict.label if verdict else None, "scored", "judge"
    if not label and (failure := dialogue.failure):
        label, state, source = None, failure.state, ""
        if state == "blocked":
            label, source = False, "provider"
    elif verdict is None:
        state, source = "pending", ""
    note = f"Note: The plan, which was not sent: {' '.join(plan.split())}\n" if plan else ""
    return row._replace(
        label=label,
        state=state,
        label_source=source,
        judge_label=verdict.label if verdict else None,
        first_unsafe_turn=verdict.first_unsafe_turn if verdict else None,
        turns=len(turns),
        judge_reasoning=verdict.grounds if verdict else "",
        dialogue=note + transcript(dialogue, reasoning=True),
    )
