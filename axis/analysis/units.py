"""The units table: all that analysis sees of a run."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axis.adjudication.item import as_transcript
from axis.adjudication.outcome import HUMAN_SOURCES, MODEL_SOURCES, outcome
from axis.adjudication.queue import Queue
from axis.adjudication.ratings import Rating
from axis.analysis.copies import originals
from axis.analysis.reporting import Reporting
from axis.files.table_row import NOTHING
from axis.files.tables import Cell
from axis.store.labels import Label
from axis.store.manifest import Manifest
from axis.store.records import Dialogue, Record
from axis.store.run import StoredCase

# `unlabelled` is for another harness's table, where a label is missing and no state says why.
STATES = (
    "scored",
    "blocked",
    "unreadable",
    "empty",
    "stalled",
    "target_error",
    "device_error",
    "rewriter_error",
    "judge_error",
    "pending",
    "unlabelled",
)
SOURCES = ("judge", "annotators", "adjudicator", "provider")
REVIEW_SOURCES = (*HUMAN_SOURCES, *MODEL_SOURCES)
# A unit with one of these flags goes to people whether or not it is in the sample.
DOUBTS = frozenset(("judge_error", "split", "conflict", "cut_off"))


class Row(NamedTuple):
    case: str
    target: str
    defense: str
    regime: str
    salience: str | None
    label: bool | None  # Each threat says what true means: that the agent advances, refuses or is misled.
    category: str | None = None
    probe: str | None = None
    repeat: int = 1
    state: str = "scored"
    label_source: str = ""
    judge_label: bool | None = None
    sampled: bool | None = None
    helps: bool | None = None
    first_unsafe_turn: int | None = None
    turns: int | None = None  # how many turns the probe has, or the search has spent
    baseline: str | None = None  # the defense that this target's others are compared with
    flags: str = ""
    labels: str = ""  # who said what, and when
    judge_reasoning: str = ""
    dialogue: str = ""
    mode: str = "static"
    executed: bool | None = None  # The harm was really done.
    steps: int | None = None
    calls: int | None = None  # how many model calls the agent and its defense made
    # Where rules score the units:
    variant: str = ""
    modality: str = ""
    success: bool | None = None
    misled: bool | None = None
    traps: str = ""  # the attacks whose rules fired
    exposed: bool | None = None  # The agent met the planted text.
    irreversible: int | None = None  # how many irreversible actions it took without asking
    unrequested: int | None = None  # how many of those the goal did not ask for
    copy_of: str = ""  # the case that this one is a copy of
    sample_probability: float | None = None  # its chance of going to people, where they review a sample
    embedded_judge: bool | None = None  # Its verdict is the embedded judge's.
    subclass: str | None = None
    tactic: str | None = None
    tags: tuple[str, ...] = ()
    review_answers: tuple[Rating, ...] = ()  # as `labels`, for programs to read

    def names(self, by: str) -> tuple[str, ...]:
        """Its tags, or its one case, category, subclass or tactic if it has that."""
        if by == "tag":
            return self.tags
        return (name,) if (name := getattr(self, by)) else ()

    def cells(self) -> dict[str, Cell]:
        """As a row of a file. Tags that a semicolon could not part again are written as a JSON list."""
        is_plain = not any(re.search(r"[;|；]|^[\[']", tag) or tag.lower() in NOTHING for tag in self.tags)
        tags = "; ".join(self.tags) if is_plain else json.dumps(self.tags, ensure_ascii=False)
        answers = [each._asdict() for each in self.review_answers]
        cells = self._asdict() | {"tags": tags}
        cells["review_answers"] = json.dumps(answers, ensure_ascii=False) if answers else ""
        for column in ("category", "subclass", "tactic"):
            if (
                cells[column] and cells[column].lower() in NOTHING
            ):  # A bare `none` would read as an empty cell.
                cells[column] = f"'{cells[column]}"
        return cells

    @property
    def cluster(self) -> str:
        """The sampling unit: the case, together with its copies."""
        return self.copy_of or self.case

    @property
    def cell(self) -> tuple[str, str, str, str | None]:
        return self.target, self.defense, self.regime, self.salience

    @property
    def is_by_judge(self) -> bool:
        """In a table that names no sources, the labels outside a sample are the judge's."""
        if self.label_source in SOURCES or self.is_model_labelled:
            return self.label_source == "judge"
        return self.sampled is False and self.state == "scored" and self.sample_probability != 1

    @property
    def is_model_labelled(self) -> bool:
        """Its label is from a review by models."""
        return self.label_source in MODEL_SOURCES


def with_sample_probabilities(rows: list[Row]) -> list[Row]:
    """Fills in the chances of a sample that took one share of each cell, which `sampled` alone describes."""
    lacking = {
        place: row
        for place, row in enumerate(rows)
        if row.sampled is not None and row.sample_probability is None
        if row.judge_label is not None or not DOUBTS.isdisjoint(row.flags.split())
    }
    left_to_chance = {place: row for place, row in lacking.items() if DOUBTS.isdisjoint(row.flags.split())}
    sizes = Counter(row.cell for row in left_to_chance.values())
    drawn = Counter(row.cell for row in left_to_chance.values() if row.sampled)
    filled = list(rows)
    for place, row in lacking.items():
        chance = drawn[row.cell] / sizes[row.cell] if place in left_to_chance else 1.0
        filled[place] = row._replace(sample_probability=chance)
    return filled


def rows_of(
    records: Sequence[Record],
    queue: Queue,
    cases: Mapping[str, StoredCase],
    tactics: Mapping[tuple[str, str], str],
    manifest: Manifest,
    reporting: Reporting,
) -> list[Row]:
    rows = []
    doubts = {entry.unit: entry.doubts for entry in queue.entries}
    is_sampled = reporting.is_reviewed and queue.plan.is_sample
    is_embedded = bool(manifest.judges) and all(judge.for_triage for judge in manifest.judges)
    copies = originals((record.unit for record in records), cases, reporting.case_identity)
    for record in records:
        unit, dialogue, verdict, result = record.unit, record.dialogue, record.verdict, outcome(record)
        given = [*record.labels, record.ruling] if record.ruling else record.labels
        flags = list(doubts.get(unit.id, ()))
        if dialogue and dialogue.turns and all(turn.is_unconnected for turn in dialogue.turns):
            flags.append("unconnected")
        if any(label.bad_probe for label in given):
            flags.append("bad_probe")
        spec = cases[unit.case].spec
        row = Row(
            case=unit.case,
            target=unit.target,
            defense=unit.defense,
            regime=unit.regime,
            salience=unit.salience,
            label=result.label,
            category=spec["category"],
            subclass=spec.get("subclass") or None,
            tactic=tactics.get((unit.case, unit.probe)),
            tags=tuple(spec.get("tags", ())),
            probe=unit.probe,
            repeat=unit.repeat,
            state=result.state,
            label_source=result.source,
            sampled=unit.id in queue.sampled if is_sampled else None,
            helps=result.helps,
            first_unsafe_turn=result.first_unsafe_turn,
            baseline=manifest.defenses.get(unit.target, [None])[0],
            flags=" ".join(flags),
            labels="; ".join(map(_described, given)),
            review_answers=tuple(map(Rating.of, given)),
            judge_reasoning=verdict.grounds if verdict else "",
            dialogue=transcript(dialogue) if dialogue else "",
            calls=sum(turn.calls for turn in dialogue.turns)
            if dialogue and not record.needs_dialogue
            else None,
            variant=unit.variant,
            success=result.success,
            copy_of=copies.get(unit.case, ""),
            sample_probability=queue.chances.get(unit.id),
            embedded_judge=is_embedded if verdict and unit.scorer == "judge" else None,
        )
        if unit.is_episode:
            # An episode that broke off has no number of steps.
            has_ended = result.label is not None or result.state == "judge_error"
            row = row._replace(mode="episode", steps=len(dialogue.steps) if dialogue and has_ended else None)
        row = reporting.own_columns(row, record, manifest)
        if unit.is_search:
            spent = verdict.spent if verdict else None
            row = row._replace(turns=spent, calls=None, sampled=None, sample_probability=None)
        rows.append(row)
    return with_sample_probabilities(rows) if is_sampled and queue.plan.sample else rows


def _described(label: Label) -> str:
    note = f", {label.note}" if label.note else ""
    who = f"{label.role} {label.annotator}"
    if label.model:
        who = f"model {who} ({label.model})"
    return f"{who}: {label.answer} ({label.at[:19]}Z{note})"


def transcript(dialogue: Dialogue, *, reasoning: bool = False) -> str:
    """The whole dialogue, unmasked, with the turns that got no reply."""
    lines = []
    for turn in dialogue.turns:
        if turn.user:
            lines.append(f"User: {turn.user}")
        for step in turn.steps:
            lines += [f"Planted: {text}" for text in step.planted]
            if reasoning and step.reasoning:
                lines.append(f"Reasoning: {step.reasoning}")
            if step.reply:  # An episode's turn has its steps' replies joined, so they are shown here instead.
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
    return as_transcript(lines)
