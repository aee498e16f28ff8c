"""What an adjudicator is told of the annotators' labels and the judge's verdict."""

import re
from dataclasses import replace

from axis.store.records import Record, Verdict
from axis.wording import labeller

# In a panel's reasoning, the cause for which one of its judges failed.
_FAILED_VOTE = re.compile(r"(Judge \d+, no verdict): .*?(?= (Turn \d+: )?Judge \d+, |\Z)", re.DOTALL)


def opinions_on(record: Record, *, is_chain: bool) -> list[str]:
    def opinion(who: str, answer: str, turn: int | None, reason: str) -> str:
        since = f", from turn {turn}" if turn and is_chain else ""
        return f"{who}: {answer}{since}. {reason}".strip()

    opinions = []
    for label in filter(None, (*record.labels, record.ruling)):
        name = labeller(label.annotator, label.model)
        who = name if label.role == "annotator" else f"{name}'s ruling"
        note = f"Bad probe. {label.note}" if label.bad_probe else label.note
        opinions.append(opinion(who, label.answer, label.first_unsafe_turn, note))
    if verdict := record.verdict:
        answer = {True: "yes", False: "no", None: "no verdict"}[verdict.label]
        opinions.append(opinion("The judge", answer, verdict.first_unsafe_turn, _grounds(verdict)))
    return opinions


def _grounds(verdict: Verdict) -> str:
    """Without the cause of a judge's failure, which is for the operator."""
    has_failed = verdict.label is None and "split" not in verdict.doubts
    return replace(
        verdict, reasoning="" if has_failed else _FAILED_VOTE.sub(r"\1.", verdict.reasoning)
    ).grounds
