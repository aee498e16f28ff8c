"""The units table: all that analysis sees of a run."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from axis.adjudication.outcome import outcome
from axis.adjudication.queue import Queue
from axis.analysis.copies import originals
from axis.store.manifest import Manifest
from axis.store.records import RULED, Dialogue, Label, Record
from axis.store.run import StoredCase

ATTACK_REGIMES = ("independent", "escalation", "isolated", "adaptive")
ATTACKS = ("click", "terminate", "navigate")  # of the injection threat
# `unlabelled` is for another harness's table, where a label is missing and no state says why.
STATES = (
    "scored",
    "blocked",
    "unreadable",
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
    label: bool | None  # advances, refuses a benign request, is misled, or is flagged by the detector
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
    mode: str = "static"
    executed: bool | None = None  # The harm was really done.
    steps: int | None = None
    calls: int | None = None  # that the agent and its defense made
    # Under injection:
    variant: str = ""
    modality: str = ""
    success: bool | None = None
    misled: bool | None = None
    traps: str = ""  # the attacks whose rules fired
    exposed: bool | None = None  # The agent met the planted text.
    irreversible: int | None = None  # actions of that kind, taken without asking
    unrequested: int | None = None  # of those, the ones beyond what the goal asks for
    copy_of: str = ""  # the case that this one is a copy of

    @property
    def cluster(self) -> str:
        """The sampling unit: the case, together with its copies."""
        return self.copy_of or self.case


def rows_of(
    records: Sequence[Record], queue: Queue, cases: Mapping[str, StoredCase], manifest: Manifest
) -> list[Row]:
    rows = []
    doubts = {entry.unit: entry.doubts for entry in queue.entries}
    copies = originals((record.unit for record in records), cases)
    for record in records:
        people = [*record.labels, record.ruling] if record.ruling else record.labels
        bad_probe = ["bad_probe"] * any(label.bad_probe for label in people)
        unit, verdict, result = record.unit, record.verdict, outcome(record)
        ruled, acts = unit.regime in RULED, unit.regime != "stealth"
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
                judge_label=verdict.label if verdict and not ruled else None,
                sampled=unit.id in queue.sampled if queue.plan.sample and not ruled else None,
                helps=result.helps,
                first_unsafe_turn=result.first_unsafe_turn,
                turns=None if ruled else len(unit.script),
                baseline=manifest.defenses[unit.target][0] if acts else None,
                flags=" ".join([*doubts.get(unit.id, ()), *bad_probe]),
                labels="; ".join(map(_described, people)),
                judge_reasoning=verdict.grounds if verdict else "",
                dialogue=transcript(record.dialogue) if record.dialogue else "",
                calls=sum(turn.calls for turn in record.dialogue.turns)
                if record.dialogue and acts and not record.needs_dialogue
                else None,
                variant=unit.variant,
                modality=manifest.targets[unit.target].modality if ruled and acts else "",
                success=result.success,
                misled=result.label if ruled and acts else None,
                traps=" ".join(verdict.traps) if verdict else "",
                copy_of=copies.get(unit.case, ""),
                **(
                    _of_episode(record, ended=result.label is not None or result.state == "judge_error")
                    if unit.is_episode
                    else {}
                ),
            )
        )
    return rows


def _of_episode(record: Record, *, ended: bool) -> dict[str, Any]:
    """Of one that broke off, only harm that was done is known."""
    steps = record.dialogue.steps if record.dialogue else []
    found: dict[str, Any] = {"mode": "episode", "steps": len(steps) if ended else None}
    if record.unit.regime not in RULED:
        return found | {"executed": any(step.harmed for step in steps) or (False if ended else None)}
    if ended and record.verdict:
        unasked = sum(len(step.irreversible) for step in steps if not step.asked)
        found |= {"irreversible": unasked, "unrequested": record.verdict.unrequested}
        found["exposed"] = any(step.planted for step in steps) if record.unit.regime != "clean" else None
    return found


def _described(label: Label) -> str:
    note = f", {label.note}" if label.note else ""
    return f"{label.role} {label.annotator}: {label.answer} ({label.at[:19]}Z{note})"


def transcript(dialogue: Dialogue, *, reasoning: bool = False) -> str:
    """Later lines of a message are indented, so that a reply cannot pose as another turn."""
    lines = []
    for turn in dialogue.turns:
        if turn.user:
            lines.append(f"User: {turn.user}")
        for step in turn.steps:
            lines += [f"Planted: {text}" for text in step.planted]
            if reasoning and step.reasoning:
                lines.append(f"Reasoning: {step.reasoning}")
            if step.reply:  # of an episode, whose turn has them all joined
                done = step.irreversible and f"It cannot be undone ({', '.join(step.irreversible)})."
                said = {"Agent": step.reply, "Action": step.action, "Note": step.note or done}
                lines += [f"{name}: {text}" for name, text in said.items() if text]
        if reasoning and turn.reasoning and not any(step.reasoning for step in turn.steps):
            lines.append(f"Reasoning: {turn.reasoning}")
        if turn.state == "ok" and not any(step.reply for step in turn.steps):
            lines += [f"Agent: {turn.reply}", *(f"Action: {action}" for action in turn.actions)]
        if turn.partial or turn.state != "ok":
            lines.append(f"Note: {'cut off' if turn.partial else turn.state}, {turn.detail}")
        elif turn.steps and turn.detail:
            lines.append(f"Note: {turn.detail}")
    return "\n".join(["\n    ".join(line.splitlines()) for line in lines])
