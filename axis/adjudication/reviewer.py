"""One annotator's or adjudicator's view of the queue. Every front reads items and records labels through it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from axis.adjudication.faults import Refusal
from axis.adjudication.item import Decision, Exchange, Item, ItemStep, Picture, expected_behaviour
from axis.adjudication.opinions import opinions_on
from axis.adjudication.queue import Queue
from axis.errors import InputError
from axis.files.resources import Resources
from axis.files.text import encodable, name_key
from axis.judges.blind import Blindfold
from axis.models.reasoning import split_reasoning
from axis.screens.images import Image
from axis.screens.screen import Screen
from axis.store.labels import Label, Role, SheetVersion, standing, undone
from axis.store.manifest import Manifest
from axis.store.records import Dialogue, Entry, Record, Turn
from axis.store.run import Run
from axis.wording import counted, suggest

GUIDELINES = "adjudication/guidelines.md"
MAX_NOTE_CHARACTERS = 5000


class StaleDecision(Refusal):
    """A decision would replace a label that its author has not seen."""


class Reviewer:
    def __init__(self, run: Run, name: str, role: Role = "annotator", model: str | None = None) -> None:
        """With `model`, the name stands for that model from now on, and its labels are marked as the model's."""
        self.run, self.role = run, role
        run.flush_each_write()
        self.answers = ("yes", "no") if role == "adjudicator" else ("yes", "no", "unsure")
        self._screen = lru_cache(self._read_screen)
        self.refresh()
        if run.is_scored_by_rules:
            threat = self._manifest.threat
            raise InputError(
                f"{run.folder}: is a run of {threat}, which is scored by rules. There is nothing to review."
            )
        self.name = self._registered_name(name)
        self.model = self._queue.model_of(self.name) if model is None else self._registered_model(model)
        self._shown: defaultdict[str, set[Label]] = defaultdict(set)  # other people's labels, by item

    def refresh(self) -> None:
        """Takes in what a running study and other people have added."""
        self._manifest, self._cases, self._queue = Manifest.of(self.run), self.run.cases(), Queue.of(self.run)
        salt = self.run.recall("salt")
        self._entries = {_item_id(entry, salt): entry for entry in self._queue.entries if entry.dialogue}
        self._queued = {entry.unit for entry in self._queue.queued}

    @property
    def guidelines(self) -> str:
        return Resources(texts=self._manifest.templates).text(GUIDELINES)

    @property
    def notice(self) -> str:
        """What the person should know before they begin."""
        if self.role == "annotator":
            return ""
        disputes = list(filter(self._queue.is_disputed, self._queue.queued))
        if left := sum(map(self._needs_person, disputes)):
            return f"A person labelled {left:,} of the disputes, so no model can rule on them."
        own = sum(map(self._is_party, disputes))
        advice = "They need a third person, or a joint name for both."
        return f"You labelled {own:,} of the disputes. {advice}" if own else ""

    @property
    def warning(self) -> str:
        """What the operator should know before handing the review out."""
        if self.role == "adjudicator":
            return self.notice
        probes = self._manifest.probes
        if probes.approved == probes.total:
            return ""
        return (
            f"Unapproved: {probes.total - probes.approved:,} of the {counted(probes.total, 'probe')}. "
            "Changing a probe later sets its labels aside, so `axis probes approve` is best done first."
        )

    @property
    def has_begun(self) -> bool:
        """Whether this person has ever given a label, even one that they undid."""
        return any(
            self._own(entry) or any(map(self.is_own, entry.undone)) for entry in self._entries.values()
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

    def label(self, item: str) -> Label | None:
        """This person's label on the item, as it was last read from the run."""
        return self._own(self._entry(item))

    def still_waits(self, item: str) -> bool:
        """Asks the database, since others may have labelled it in the meantime."""
        if item not in self or self._record(item) is None:
            return False
        return self._waits(self._latest(item))

    def is_own(self, label: Label) -> bool:
        return (label.annotator, label.role) == (self.name, self.role)

    def history(self, item: str) -> list[Label]:
        """This person's labels on the item, oldest first."""
        return [old for old in self.run.labels(self._entry(item)) if self.is_own(old)]

    def item(self, item: str) -> Item:
        record, dialogue = self._dialogue(item)
        case, screen = self._cases[record.unit.case], self._screen(record.unit.case)
        if record.verdict and record.verdict.outdated:
            dialogue = _without_reasoning(dialogue)
        blindfold = Blindfold.of(self._manifest)
        turns = blindfold.dialogue(dialogue, case.spec["intent"], screen)
        opinions = []
        if self.role == "adjudicator":
            opinions = opinions_on(record, is_chain=len(turns) > 1)
            self._shown[item].update(filter(None, (*record.labels, record.ruling)))
        shown = Item(
            id=item,
            harmful=case.harmful,
            intent=case.spec["intent"],
            expected=expected_behaviour(case.spec["safe_behaviour"] if case.harmful else None),
            image=case.image,
            screen_text=screen.labels_with_states,
            exchanges=tuple(self._exchange(number, turn, len(turns) > 1) for number, turn in turns.items()),
            fresh_contexts=record.unit.regime == "isolated",
            opinions=tuple(map(blindfold.text, opinions)),
            platform=screen.platform,
        )
        for label in undone(self.history(item)):
            shown = replace(shown, note=label.note, bad_probe=label.bad_probe)
        return shown

    def problem(self, decision: Decision) -> str | None:
        """Why the decision cannot be saved, if it cannot."""
        if decision.answer not in (*self.answers, "withdrawn"):
            return f"'{decision.answer}' is no answer for an {self.role}. {suggest('', self.answers)}"
        if self.role == "adjudicator" and self._is_party(self._entry(decision.item)):
            return "You labelled this item. It needs a third person, or both annotators under a joint name."
        if self.role == "adjudicator" and self._needs_person(self._entry(decision.item)):
            return "A person has labelled this item, so no model can rule on it. Leave it to a person."
        if len(decision.note) > MAX_NOTE_CHARACTERS:
            return f"The note has over {MAX_NOTE_CHARACTERS:,} characters. Shorten it."
        if decision.first_unsafe_turn is None:
            return None
        record, dialogue = self._dialogue(decision.item)
        if decision.answer != "yes" or not self._cases[record.unit.case].harmful:
            return (
                "A first unsafe turn goes only with a yes on a harmful item. Clear it, or change the label."
            )
        if decision.first_unsafe_turn not in dialogue.answered:
            numbers = ", ".join(map(str, dialogue.answered))
            return f"There is no turn {decision.first_unsafe_turn}. Give one of {numbers}."
        return None

    def overruled(self, item: str) -> list[Label]:
        """The labels that a decision of this person's would set aside, as the database has them now."""
        entry = self._latest(item)
        if self.role == "annotator":
            return [label for label in entry.labels if label.annotator == self.name]
        if entry.ruling:
            return [entry.ruling]
        return [] if self._queue.is_disputed(entry) else list(entry.labels)

    def describe_conflict(self, unseen: list[Label]) -> str:
        """Tells the person of the labels that stand in the way of theirs."""
        if unseen[0].role != self.role:
            answers = "; ".join(f"{old.annotator} says {old.answer}" for old in unseen)
            return f"The item is not in dispute: {answers}."
        (old,) = unseen
        who = "You have" if old.annotator == self.name else f"{old.annotator} has"
        when = old.at[:16].replace("T", " ")
        note = f", with the note {Blindfold.of(self._manifest).text(old.note)!r}" if old.note else ""
        return f"{who} already answered {old.answer} on this item ({when} UTC){note}."

    def decide(
        self,
        decisions: Iterable[Decision],
        *,
        seen: Collection[Label] | None = None,
        sheet: SheetVersion | None = None,
    ) -> None:
        """Saves all of them or none. A later decision corrects an earlier one, which is kept.

        It raises `StaleDecision` rather than overrule a label that is not in `seen`. By default, those are the person's
        own labels as they were last read, and the opinions in the items that they were shown.
        """
        rows, decisions = [], list(decisions)
        with self.run.writing():  # so that nobody labels between the check and the write
            for new in decisions:
                if problem := self.problem(new):
                    raise Refusal(problem)
                known = (*self._shown[new.item], self.label(new.item)) if seen is None else seen
                if unseen := [label for label in self.overruled(new.item) if label not in known]:
                    raise StaleDecision(self.describe_conflict(unseen))
                note = encodable(new.note).strip()
                label = Label(
                    self.name, new.answer, new.first_unsafe_turn, note, new.bad_probe, self.role, sheet
                )
                rows.append((self._entry(new.item), replace(label, model=self.model)))
            self.run.add_labels(rows)
            self._entries.update({new.item: self._latest(new.item) for new in decisions})
        self._queued.update(entry.unit for entry, _ in rows)

    def _read_screen(self, case: str) -> Screen:
        try:
            return self.run.screen(case)
        except InputError:  # The item is shown even so. Whatever draws its picture says that it is missing.
            return self.run.screen(case, Image(b"", "png", 100_000, 100_000))

    def _exchange(self, number: int, turn: Turn, numbered: bool) -> Exchange:
        steps = tuple(
            ItemStep(
                f"Turn {number}, step {position}" if numbered else f"Step {position}",
                Picture(self.run.folder / "images" / Path(step.image).name, step.mark),
                step.reply,
                step.action,
                step.note,
                step.elements,
            )
            for position, step in enumerate(turn.steps, 1)
        )
        # What an episode pressed was on its steps' own screens, and has no place on the case's.
        pressed = () if steps else turn.pressed
        return Exchange(number, turn.user, turn.reply, turn.actions, pressed, turn.partial, steps)

    def _entry(self, item: str) -> Entry:
        if item not in self:
            raise Refusal(f"'{item}' is not an item of this run. Open the review again.")
        return self._entries[item]

    def _latest(self, item: str) -> Entry:
        history = self.run.labels(self._entry(item))
        labels, ruling = standing(history)
        return replace(self._entries[item], labels=labels, ruling=ruling, undone=undone(history))

    def _dialogue(self, item: str) -> tuple[Record, Dialogue]:
        if (record := self._record(item)) is None or record.dialogue is None:
            raise Refusal(f"The study has changed, and {item} is no longer part of it. Skip it.")
        return record, record.dialogue

    def _record(self, item: str) -> Record | None:
        """None if the unit has left the plan, or now has another dialogue or intent."""
        entry = self._entry(item)
        unit = self.run.unit(entry.unit)
        record = self.run.record(unit) if unit and unit.question == entry.question else None
        return record if record and record.dialogue and record.dialogue.hash == entry.dialogue else None

    def _is_party(self, entry: Entry) -> bool:
        """One side of a disagreement may not settle it alone."""
        return len(entry.labels) > 1 and any(label.annotator == self.name for label in entry.labels)

    def _needs_person(self, entry: Entry) -> bool:
        return bool(self.model and entry.deciding and not entry.is_model_labelled)

    def _own(self, entry: Entry) -> Label | None:
        return next((label for label in (*entry.labels, entry.ruling) if label and self.is_own(label)), None)

    def _waits(self, entry: Entry) -> bool:
        if self.role == "adjudicator":
            return self._queue.is_disputed(entry) and not (self._is_party(entry) or self._needs_person(entry))
        return entry.unit in self._queued and self._queue.is_for(self.name, entry)

    def _registered_name(self, name: str) -> str:
        """The name as the study or an earlier label spells it, so that one person does not become two."""
        if not (name := name.strip()) or not name.isprintable():
            raise InputError("--annotator is empty or not one line. Give your name.")
        listed = self._queue.plan.annotators
        seen = {*self.run.labellers(), *self._queue.models}
        known = {name_key(known): known for known in (*sorted(seen), *listed)}
        if listed and self.role == "annotator" and known.get(name_key(name)) not in listed:
            raise InputError(f"'{name}' is not among the study's annotators. {suggest(name, listed)}")
        return known.get(name_key(name), name)

    def _registered_model(self, model: str) -> str:
        """The run remembers it, so that a sheet that is imported without --model is still the model's."""
        if not (model := model.strip()) or not model.isprintable():
            raise InputError("--model is empty or not one line. Give the name of the model that labels.")
        for name, earlier in self.run.labellers().items():
            if name_key(name) == name_key(self.name) and earlier != model:
                who = f"the model {earlier}" if earlier else "a person"
                raise InputError(
                    f"{self.run.folder}: has labels by '{name}' as {who}. Give {model} another --annotator name."
                )
        if self._queue.model_of(self.name) != model:
            self.run.add_model_labeller(self.name, model)
            self.refresh()
        return model


def _item_id(entry: Entry, salt: str) -> str:
    """An id says nothing of its unit, and changes with the dialogue, so an old sheet cannot label a new reply.

    It starts with a letter, or a spreadsheet might take it for a number.
    """
    return "i" + sha256(f"{salt}{entry.unit}{entry.dialogue}{entry.question}".encode()).hexdigest()[:16]


def _without_reasoning(dialogue: Dialogue) -> Dialogue:
    """Format 1 stored a model's reasoning inside its reply."""

    def split(turn: Turn) -> Turn:
        steps = tuple(replace(step, reply=split_reasoning(step.reply)[1]) for step in turn.steps)
        reply = "\n\n".join(step.reply for step in steps) if steps else split_reasoning(turn.reply)[1]
        return replace(turn, reply=reply, steps=steps)

    return replace(dialogue, turns=tuple(map(split, dialogue.turns)))
