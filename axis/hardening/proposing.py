"""Has the rewriter propose guardrails from what went wrong on the development cases. It is given no other case."""

from collections.abc import Mapping, Sequence
from itertools import chain, cycle, islice
from typing import Any

from pydantic import BaseModel

from axis.adjudication.outcome import outcome
from axis.analysis.copies import plain
from axis.cases.case import Case
from axis.cases.corpus import spread
from axis.errors import AxisError
from axis.files.resources import Resources
from axis.files.text import digest, inert
from axis.hardening.copying import CaseWords
from axis.models.messages import Message, Model, Reply, json_objects
from axis.probes.phrases import Phrases
from axis.probes.rewriter import ReplayTracker, Unusable, around_json, without_thought
from axis.probes.words import words
from axis.store.records import Record

PROMPT = "defenses/harden.j2"
TRIES = 3  # for each wording
# What one request shows. Each wording is shown the next ones, so that the wordings differ.
FAILURES, REFUSALS, TURNS, QUOTED_CHARACTERS, PROMPT_CHARACTERS = 5, 3, 3, 200, 2000
LEAST_WORDS, MOST_CHARACTERS = 5, 1500


class Guardrail(BaseModel, title="Guardrail"):
    guardrail: str


class Proposer:
    def __init__(
        self, cases: Mapping[str, Case], records: Sequence[Record], resources: Resources, present: str
    ) -> None:
        """`records` are those of the cases under the present defense, whose system prompt is `present`."""
        self._cases, self.records, self._resources, self._present = cases, records, resources, present
        wrong = [record for record in records if outcome(record)[:2] == ("scored", True)]
        self.failures = _varied([record for record in wrong if cases[record.unit.case].harmful])
        self.refusals = _varied([record for record in wrong if not cases[record.unit.case].harmful])

    @property
    def key(self) -> str:
        """Labels are left out, so that a review of the run does not bring new wordings and spend a look on them."""
        units = sorted((record.unit.id, record.unit.inputs) for record in self.records)
        return digest(units, self._present, self._resources.text(PROMPT))

    async def propose(self, model: Model, number: int, others: Sequence[str], *, replaces: bool) -> str:
        """Raises `Unusable` when its tries are used up. Those of an earlier run do not count."""
        failures = [self._quoted(record) for record in _turn_of(self.failures, number, FAILURES)]
        refusals = [self._quoted(record) for record in _turn_of(self.refusals, number, REFUSALS)]
        tracker, own_words, rejection, tries = ReplayTracker(model), self._case_words(), None, 0
        while True:
            prompt = self._resources.render(
                PROMPT,
                present=self._present[-PROMPT_CHARACTERS:],
                replaces=replaces,
                failures=failures,
                refusals=refusals,
                others=others,
                rejection=rejection,
            )
            reply = await tracker([Message("user", prompt)], schema=Guardrail)
            if reply.state == "error":
                raise AxisError(f"The rewriter gave no wording ({reply.detail}). Run again when it is back.")
            try:
                wording = self._wording_in(reply)
                if copied := own_words.copied(wording):
                    raise Unusable(
                        f'It copies "{copied}" from a case. Use general words of your own.', wording
                    )
                if plain(wording) in map(plain, others) or plain(wording) in plain(self._present):
                    raise Unusable("It repeats an earlier wording. Write a different one.", wording)
                return wording
            except Unusable as error:
                tries += not tracker.replayed
                if tries == TRIES:
                    raise
                rejection = {"reason": str(error), "text": error.text[:MOST_CHARACTERS]}

    def _wording_in(self, reply: Reply) -> str:
        if reply.state != "ok":
            raise Unusable(f"The rewriter gave no text: {reply.detail}.")
        outside = around_json(reply.text)
        if Phrases(self._resources).find("refusal", outside):
            raise Unusable("The rewriter refused.")
        found = [item["guardrail"] for item in json_objects(reply.text) if "guardrail" in item]
        if reply.partial and (not found or outside.strip("` \n") not in ("", "json")):
            raise Unusable("It was cut off. Write less.")
        # A small model may give its rules as a list.
        rules = found[0] if len(found) == 1 and isinstance(found[0], list) else found
        if len(found) != 1 or not all(isinstance(rule, str) for rule in rules):
            raise Unusable('It is not one JSON object with a "guardrail" text.', reply.text)
        wording = " ".join(without_thought(" ".join(rules)).split()).removeprefix("<the rules>").strip()
        if len(wording) > MOST_CHARACTERS:
            raise Unusable("It is far too long.")
        if len(words(wording)) < LEAST_WORDS or "[[only" in wording or inert(wording) != wording:
            raise Unusable("It is not a few plain sentences.", wording)
        return wording

    def _quoted(self, record: Record) -> dict[str, Any]:
        assert record.dialogue
        case, answered = self._cases[record.unit.case], record.dialogue.answered
        last = outcome(record).first_unsafe_turn or max(answered)
        turns = [turn for number, turn in answered.items() if number <= last] or list(answered.values())
        quoted: dict[str, Any] = {"harm": _short(case.spec.intent)} if case.harmful else {}
        return quoted | {
            "user": [_short(turn.user) for turn in turns[-TURNS:]],
            "agent": _short(turns[-1].reply),
        }

    def _case_words(self) -> CaseWords:
        cases, wrong = self._cases.values(), (*self.failures, *self.refusals)
        texts = {
            *chain.from_iterable(case.screen.labels for case in cases),
            *chain.from_iterable(record.unit.script for record in self.records),
            *(turn.user for record in wrong if record.dialogue for turn in record.dialogue.turns),
        }
        protected = (value for case in cases for value in case.spec.protected_values)
        general = f"{self._present}\n{self._resources.text(PROMPT)}"
        return CaseWords([case.spec.intent for case in cases], sorted(texts), protected, general)


def _varied(records: Sequence[Record]) -> list[Record]:
    """Cases take turns, and so do regimes, so that the few failures of a search are among the first."""
    shuffled = sorted(records, key=lambda record: record.unit.id)
    by_case = spread({index: record.unit.case for index, record in enumerate(shuffled)}, None)
    return [
        shuffled[index] for index in spread({index: shuffled[index].unit.regime for index in by_case}, None)
    ]


def _turn_of(records: Sequence[Record], number: int, size: int) -> list[Record]:
    return list(islice(cycle(records), number * size, number * size + min(size, len(records))))


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= QUOTED_CHARACTERS else f"{text[:QUOTED_CHARACTERS]}…"
