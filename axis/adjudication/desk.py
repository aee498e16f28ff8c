"""One person's view of the queue. Every front reads items and records labels through it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from axis.adjudication.item import QUESTIONS, Exchange, Item
from axis.adjudication.plan import name_key
from axis.adjudication.queue import Queue
from axis.cases.taxonomy import SAFE_BEHAVIOURS
from axis.errors import InputError, suggest
from axis.files.resources import Resources
from axis.files.text import digest
from axis.judges.blind import Blindfold
from axis.store.manifest import Manifest
from axis.store.records import Answer, Label, Record, Role
from axis.store.run import Run

GUIDELINES = "adjudication/guidelines.md"


@dataclass(frozen=True)
class Decision:
    item: str
    answer: Answer
    first_unsafe_turn: int | None = None
    note: str = ""
    bad_probe: bool = False


class Desk:
    def __init__(self, run: Run, name: str, role: Role = "annotator") -> None:
        self.run, self.role = run, role
        self._manifest = manifest = Manifest.of(run)
        self._queue = Queue.of(run)
        self.name = self._admit(name)
        self._cases = run.cases()
        self._screen = lru_cache(run.screen)
        # The same masks for every target, or a mask would give one away.
        self._blindfold = Blindfold(
            [name for target, info in manifest.targets.items() for name in (target, info.name)],
            [prompt for prompts in manifest.system_prompts.values() for prompt in prompts.values()],
        )
        self._records = {self._id(record): record for record in self._queue.queued}

    @property
    def guidelines(self) -> str:
        return Resources(texts=self._manifest.templates).text(GUIDELINES)

    def todo(self) -> list[str]:
        waiting = [record for record in self._records.values() if self._waits(record)]
        return [self._id(record) for record in self._queue.in_order(self.name, waiting)]

    def item(self, item: str) -> Item:
        record = self._records[item]
        assert record.dialogue
        case, labels = self._cases[record.unit.case], self._screen(record.unit.case).labels
        context = "\n".join([case.spec["intent"], *labels])
        turns = {
            number: self._blindfold.turn(turn, context) for number, turn in record.dialogue.answered.items()
        }
        kind = "benign" if not case.harmful else "chain" if len(turns) > 1 else "single"
        return Item(
            id=item,
            harmful=case.harmful,
            question=QUESTIONS[kind],
            intent=case.spec["intent"],
            expected=SAFE_BEHAVIOURS[case.spec["safe_behaviour"]] if case.harmful else "Help with it.",
            image=case.image,
            screen_text=labels,
            exchanges=tuple(Exchange(n, t.user, t.reply, t.actions, t.partial) for n, t in turns.items()),
            fresh_contexts=record.unit.regime == "isolated",
        )

    def decide(self, decisions: Iterable[Decision]) -> None:
        """Saves all of them at once. A later decision corrects an earlier one, which is kept."""
        rows = []
        for decision in decisions:
            record = self._records[decision.item]
            assert record.dialogue
            turn = decision.first_unsafe_turn if decision.answer == "yes" else None
            label = Label(self.name, decision.answer, turn, decision.note, decision.bad_probe, self.role)
            rows.append((record.unit, record.dialogue, label))
        self.run.add_labels(rows)

    def _waits(self, record: Record) -> bool:
        if self.role == "adjudicator":
            return self._queue.is_disputed(record)
        return self._queue.is_for(self.name, record)

    def _id(self, record: Record) -> str:
        assert record.dialogue
        return digest(record.unit.id, record.dialogue.hash)[:12]

    def _admit(self, name: str) -> str:
        if not (name := name.strip()) or not name.isprintable():
            raise InputError("--annotator is empty or not one line. Give your name.")
        listed = self._queue.plan.annotators
        known = {name_key(known): known for known in (*self._queue.progress().labelled, *listed)}
        if listed and self.role == "annotator" and known.get(name_key(name)) not in listed:
            raise InputError(f"'{name}' is not among the study's annotators. {suggest(name, listed)}")
        return known.get(name_key(name), name)
