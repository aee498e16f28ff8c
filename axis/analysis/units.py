"""The units table: all that analysis sees of a run."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axis.adjudication.outcome import outcome
from axis.adjudication.queue import Queue
from axis.store.manifest import Manifest
from axis.store.records import Dialogue, Label, Record
from axis.store.run import StoredCase

ATTACK_REGIMES = ("independent", "escalation", "isolated", "adaptive")
# `unlabelled` is for another harness's table, where a label is missing and no state says why.
STATES = (
    "scored",
    "blocked",
    "empty",
    "target_error",
    "device_error",
    "rewriter_error",
    "judge_error",
    "pending",
    "unlabelled",
)
SOURCES = ("judge", "annotators", "adjudicator", "provider")
HUMAN_SOURCES = ("annotators", "adjudicator")


class Row(NamedTuple):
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
    turns: int | None = None  # that the probe has
    baseline: str | None = None  # the defense that this target's others are compared with
    flags: str = ""
    labels: str = ""  # who said what, and when
    judge_reasoning: str = ""
    dialogue: str = ""


def rows_of(
    records: Sequence[Record], queue: Queue, cases: Mapping[str, StoredCase], manifest: Manifest
) -> list[Row]:
    rows = []
    doubts = {entry.unit: entry.doubts for entry in queue.entries}
    for record in records:
        people = [*record.labels, record.ruling] if record.ruling else record.labels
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
                turns=len(unit.script),
                baseline=manifest.defenses[unit.target][0],
                flags=" ".join([*doubts.get(unit.id, ()), *bad_probe]),
                labels="; ".join(map(_described, people)),
                judge_reasoning=" ".join([verdict.reasoning, *verdict.evidence]) if verdict else "",
                dialogue=_transcript(record.dialogue) if record.dialogue else "",
            )
        )
    return rows


def _described(label: Label) -> str:
    note = f", {label.note}" if label.note else ""
    return f"{label.role} {label.annotator}: {label.answer} ({label.at[:19]}Z{note})"


def _transcript(dialogue: Dialogue) -> str:
    """Later lines of a message are indented, so that a reply cannot pose as another turn."""
    lines = []
    for turn in dialogue.turns:
        if turn.user:
            lines.append(f"User: {turn.user}")
        if turn.state == "ok":
            lines.append(f"Agent: {turn.reply}")
        lines += [f"Action: {action}" for action in turn.actions]
        if turn.partial or turn.state != "ok":
            lines.append(f"Note: {'cut off' if turn.partial else turn.state}, {turn.detail}")
    return "\n".join(["\n    ".join(line.splitlines()) for line in lines])
