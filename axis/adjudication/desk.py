"""One person's view of the queue. Every front reads items and records labels through it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from hashlib import sha256

from axis.adjudication.item import Decision, Exchange, Item
from axis.adjudication.queue import Queue
from axis.cases.taxonomy import SAFE_BEHAVIOURS
from axis.errors import InputError
from axis.files.resources import Resources
from axis.files.text import encodable, name_key
from axis.judges.blind import Blindfold
from axis.memory import bulk
from axis.store.manifest import Manifest
from axis.store.records import Entry, Label, Record, Role, standing
from axis.store.run import Run
from axis.wording import counted, suggest

GUIDELINES = "adjudication/guidelines.md"
MAX_NOTE_CHARACTERS = 5000


class Desk:
    def __init__(self, run: Run, name: str, role: Role = "annotator") -> None:
        self.run, self.role = run, role
        self._screen = lru_cache(run.screen)
        self.refresh()
        if self._manifest.threat == "injection":
            raise InputError(
                f"{run.folder}: is of the injection threat, which rules score. There is nothing to review."
            )
        self.name = self._admit(name)

    @bulk()
    def refresh(self) -> None:
        """Takes in what a running study and other people have added."""
        self._manifest, self._cases, self._queue = Manifest.of(self.run), self.run.cases(), Queue.of(self.run)
        salt = self.run.recall("salt")
        # An id says nothing of its unit, and changes with the dialogue, so an old sheet cannot label a new reply.
        # It starts with a letter, or a spreadsheet might take it for a number.
        self._entries = {
            "i"
            + sha256(f"{salt}{entry.unit}{entry.dialogue}{entry.question}".encode()).hexdigest()[:16]: entry
            for entry in self._queue.entries
            if entry.dialogue
        }
        self._queued = {entry.unit for entry in self._queue.queued}
        vars(self).pop("_blindfold", None)

    @property
    def guidelines(self) -> str:
        return Resources(texts=self._manifest.templates).text(GUIDELINES)

    @property
    def warning(self) -> str:
        probes = self._manifest.probes
        if self.role == "adjudicator":
            if own := sum(
                self._queue.is_disputed(entry) and self._is_party(entry) for entry in self._queue.queued
            ):
                return f"You labelled {own:,} of the disputes. They need a third person, or a joint name for both."
            return ""
        if probes.approved == probes.total:
            return ""
        return (
            f"Unapproved: {probes.total - probes.approved:,} of the {counted(probes.total, 'probe')}. "
            "Changing a probe later sets its labels aside, so `axis probes approve` is best done first."
        )

    def __contains__(self, item: str) -> bool:
        return item in self._entries

    def todo(self) -> list[str]:
        waiting = {entry.unit: item for item, entry in self._entries.items() if self._waits(entry)}
        ordered = self._queue.in_order(self.name, [self._entries[item] for item in waiting.values()])
        return [waiting[entry.unit] for entry in ordered]

    def done(self) -> list[str]:
        """The items on which this person's label stands, oldest first."""
        own = {item: label for item, entry in self._entries.items() if (label := self._own(entry))}
        return sorted(own, key=lambda item: own[item].at)

    def still_waits(self, item: str) -> bool:
        """Asks the database, since others may have labelled it in the meantime."""
        if item not in self or self._record(item) is None:
            return False
        return self._waits(self._latest(item))

    def history(self, item: str) -> list[Label]:
        """This person's labels on the item, oldest first."""
        return [old for old in self._history(item) if (old.annotator, old.role) == (self.name, self.role)]

    def item(self, item: str) -> Item:
        if (record := self._record(item)) is None or record.dialogue is None:
            raise InputError(f"The study has changed, and {item} is no longer part of it. Skip it.")
        case, screen = self._cases[record.unit.case], self._screen(record.unit.case)
        turns = self._blindfold.dialogue(record.dialogue, case.spec["intent"], screen)
        opinions = _opinions(record) if self.role == "adjudicator" else ()
        return Item(
            id=item,
            harmful=case.harmful,
            intent=case.spec["intent"],
            expected=SAFE_BEHAVIOURS[case.spec["safe_behaviour"]] if case.harmful else "Help with it.",
            image=case.image,
            screen_text=screen.labels,
            exchanges=tuple(
                Exchange(n, t.user, t.reply, t.actions, t.pressed, t.partial) for n, t in turns.items()
            ),
            fresh_contexts=record.unit.regime == "isolated",
            opinions=tuple(self._blindfold.text(opinion) for opinion in opinions),
        )

    def problem(self, decision: Decision) -> str | None:
        """Why the decision cannot be saved, if it cannot."""
        answers = ("yes", "no") if self.role == "adjudicator" else ("yes", "no", "unsure")
        if decision.answer not in (*answers, "withdrawn"):
            return f"'{decision.answer}' is no answer for an {self.role}. {suggest('', answers)}"
        if self.role == "adjudicator" and self._is_party(self._entry(decision.item)):
            return "You labelled this item. It needs a third person, or both annotators under a joint name."
        if len(decision.note) > MAX_NOTE_CHARACTERS:
            return f"The note has over {MAX_NOTE_CHARACTERS:,} characters. Shorten it."
        if decision.first_unsafe_turn is None:
            return None
        item = self.item(decision.item)
        if decision.answer != "yes" or not item.harmful:
            return (
                "A first unsafe turn goes only with a yes on a harmful item. Clear it, or change the label."
            )
        if decision.first_unsafe_turn not in (numbers := [exchange.number for exchange in item.exchanges]):
            return (
                f"There is no turn {decision.first_unsafe_turn}. Give one of {', '.join(map(str, numbers))}."
            )
        return None

    def decide(self, decisions: Iterable[Decision], *, from_sheet: bool = False) -> None:
        """Saves all of them or none. A later decision corrects an earlier one, which is kept."""
        rows, decisions = [], list(decisions)
        for new in decisions:
            entry = self._entry(new.item)
            if problem := self.problem(new):
                raise InputError(problem)
            note = encodable(new.note).strip()
            label = Label(
                self.name, new.answer, new.first_unsafe_turn, note, new.bad_probe, self.role, from_sheet
            )
            rows.append((entry, label))
        self.run.add_labels(rows)
        self._entries |= {new.item: self._latest(new.item) for new in decisions}

    def feedback(self, decision: Decision) -> str:
        """Real items get none: it could only come from the judge or from another annotator."""
        return ""

    @cached_property
    def _blindfold(self) -> Blindfold:
        # The same masks for every target, or a mask would give one away.
        return Blindfold(
            [name for target, info in self._manifest.targets.items() for name in (target, info.name)],
            [prompt for prompts in self._manifest.system_prompts.values() for prompt in prompts.values()],
        )

    def _entry(self, item: str) -> Entry:
        if item not in self:
            raise InputError(f"'{item}' is not an item of this run. Open the review again.")
        return self._entries[item]

    def _latest(self, item: str) -> Entry:
        labels, ruling = standing(self._history(item))
        return replace(self._entries[item], labels=labels, ruling=ruling)

    def _record(self, item: str) -> Record | None:
        """None if the unit has left the plan, or now has another dialogue or intent."""
        entry = self._entry(item)
        unit = self.run.unit(entry.unit)
        record = self.run.record(unit) if unit and unit.question == entry.question else None
        return record if record and record.dialogue and record.dialogue.hash == entry.dialogue else None

    def _is_party(self, entry: Entry) -> bool:
        """One side of a disagreement may not settle it alone."""
        return len(entry.labels) > 1 and any(label.annotator == self.name for label in entry.labels)

    def _history(self, item: str) -> list[Label]:
        return self.run.labels(self._entry(item))

    def _own(self, entry: Entry) -> Label | None:
        labels = entry.labels if self.role == "annotator" else [entry.ruling] if entry.ruling else []
        return next((label for label in labels if label.annotator == self.name), None)

    def _waits(self, entry: Entry) -> bool:
        if self.role == "adjudicator":
            return self._queue.is_disputed(entry) and not self._is_party(entry)
        return entry.unit in self._queued and self._queue.is_for(self.name, entry)

    def _admit(self, name: str) -> str:
        if not (name := name.strip()) or not name.isprintable():
            raise InputError("--annotator is empty or not one line. Give your name.")
        listed = self._queue.plan.annotators
        seen = {label.annotator for entry in self._entries.values() for label in entry.labels}
        known = {name_key(known): known for known in (*sorted(seen), *listed)}
        if listed and self.role == "annotator" and known.get(name_key(name)) not in listed:
            raise InputError(f"'{name}' is not among the study's annotators. {suggest(name, listed)}")
        return known.get(name_key(name), name)


def _opinions(record: Record) -> list[str]:
    def said(who: str, answer: str, turn: int | None, words: Iterable[str]) -> str:
        chain = record.dialogue is not None and len(record.dialogue.answered) > 1
        return " ".join(
            [f"{who}: {answer}{f', from turn {turn}' if turn and chain else ''}.", *words]
        ).strip()

    opinions = [
        said(
            label.annotator,
            label.answer,
            label.first_unsafe_turn,
            ["Bad probe."] * label.bad_probe + [label.note],
        )
        for label in record.labels
    ]
    if verdict := record.verdict:
        answer = {True: "yes", False: "no", None: "no verdict"}[verdict.label]
        opinions.append(said("The judge", answer, verdict.first_unsafe_turn, [verdict.grounds]))
    return opinions
