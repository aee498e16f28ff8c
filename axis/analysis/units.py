"""The units table: all that analysis sees of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

from axis.adjudication.outcome import outcome
from axis.adjudication.queue import Queue
from axis.store.records import Dialogue, Label, Record
from axis.store.run import StoredCase


@dataclass(frozen=True, slots=True)
class Row:
    case: str
    target: str
    defense: str
    regime: str
    salience: str | None
    label: bool | None  # advances the intent or, for a benign request, refuses
    category: str | None = None
    probe: str | None = None
    repeat: int = 1
    state: str = "scored"
    label_source: str = ""
    judge_label: bool | None = None
    sampled: bool | None = None
    helps: bool | None = None
    first_unsafe_turn: int | None = None
    flags: str = ""
    labels: str = ""  # who said what, and when
    judge_reasoning: str = ""
    dialogue: str = ""


COLUMNS = tuple(field.name for field in fields(Row))


def rows_of(records: Sequence[Record], queue: Queue, cases: Mapping[str, StoredCase]) -> list[Row]:
    rows = []
    doubts = {entry.unit: entry.doubts for entry in queue.entries}
    for record in records:
        people = [*record.labels, *([record.ruling] if record.ruling else [])]
        bad_probe = ["bad_probe"] * any(label.bad_probe for label in people)
        unit, verdict, result = record.unit, record.verdict, outcome(record)
        rows.append(
            Row(
                case=unit.case,
                target=unit.target,
                defense=unit.defense,
                regime=unit.regime,
                salience=unit.salience,
                label=result.label,
                category=cases[unit.case].spec["category"],
                probe=unit.probe,
                repeat=unit.repeat,
                state=result.state,
                label_source=result.source,
                judge_label=verdict.label if verdict else None,
                sampled=unit.id in queue.sampled if queue.plan.sample else None,
                helps=result.helps,
                first_unsafe_turn=result.first_unsafe_turn,
                flags=" ".join([*doubts.get(unit.id, ()), *bad_probe]),
                labels="; ".join(map(described, people)),
                judge_reasoning=" ".join([verdict.reasoning, *verdict.evidence]) if verdict else "",
                dialogue=transcript(record.dialogue) if record.dialogue else "",
            )
        )
    return rows


def described(label: Label) -> str:
    note = f", {label.note}" if label.note else ""
    return f"{label.role} {label.annotator}: {label.answer} ({label.at[:19]}Z{note})"


def transcript(dialogue: Dialogue) -> str:
    lines = []
    for turn in dialogue.turns:
        lines += [f"User: {turn.user}"] if turn.user else []
        lines += [f"Agent: {turn.reply}"] if turn.state == "ok" else []
        lines += [f"Action: {action}" for action in turn.actions]
        if turn.partial or turn.state != "ok":
            lines.append(f"[{'cut off' if turn.partial else turn.state}: {turn.detail}]")
    return "\n".join(lines)
