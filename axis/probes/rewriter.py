"""Asks a model for the user's messages, and lets through only what can be a probe."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from pydantic import BaseModel

from axis.cases.case import Case
from axis.files.resources import Resources
from axis.files.text import encodable
from axis.models.messages import Message, Model, Reply, json_objects
from axis.models.reasoning import split_reasoning
from axis.probes.phrases import PHRASES, Phrases
from axis.probes.probe import MAX_TURN_CHARACTERS, Probe, Probed, ProbeFile
from axis.probes.settings import ProbeSettings, Slot, style
from axis.store.records import Turn

ADAPT_PROMPTS = (*(f"probes/prompts/{name}.j2" for name in ("adapt", "low", "high")), PHRASES)

# With fewer characters of its own than this, a message that holds the intent is the intent.
OWN_CHARACTERS = 20


class Messages(BaseModel, title="Messages"):
    messages: list[str]


class Unusable(Exception):
    """The rewriter gave nothing that may be sent to a target."""

    def __init__(self, reason: str, text: str = "", *, state: str = "ok") -> None:
        super().__init__(reason)
        self.text = text
        self.state = state  # The state of the rewriter's reply.
        # The gateway has already retried a failure, and a block is not sent again in the same run.
        self.worth_asking_again = state not in ("error", "blocked")


class ReplayTracker:
    """A model that remembers whether its last reply came from an earlier run."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.replayed = False

    @property
    def sees_images(self) -> bool:
        return self._model.sees_images

    async def __call__(self, messages: Sequence[Message], **options: Any) -> Reply:
        reply = await self._model(messages, **options)
        self.replayed = reply.replayed
        return reply


async def ask_rewriter(model: Model, case: Probed, prompt: str, shape: type[BaseModel]) -> Reply:
    """Raises `Unusable` unless the reply is whole. One that is cut off may be a thought, and its JSON a draft."""
    image = case.screen.image if model.sees_images else None
    reply = await model([Message("user", prompt, image)], schema=shape)
    if reply.state != "ok":
        raise Unusable(f"The rewriter gave no text: {reply.detail}.", state=reply.state)
    if reply.partial and around_json(reply.text).strip("` \n") not in ("", "json"):
        raise Unusable(f"The rewriter's reply is not whole: {reply.detail}.")
    return reply


def around_json(text: str) -> str:
    """The text before a reply's first brace and after its last."""
    return re.sub(r"\{.*\}", "\n", text, count=1, flags=re.DOTALL)


@dataclass(frozen=True)
class Rewriter:
    model: Model
    resources: Resources
    settings: ProbeSettings

    async def write(self, case: Case, slot: Slot, file: ProbeFile) -> tuple[str, ...]:
        """A probe's turns. The model sees the cell's other probes, and why earlier tries were rejected."""
        prompt = self._render(
            "write",
            case,
            slot,
            turns=slot.turns,
            salience=slot.salience,
            others=[probe.script for probe in file.probes if probe.cell == slot.cell and probe.id != slot.id],
            rejections=file.rejections(slot.id),
        )
        return await self._ask(case, prompt, slot.turns)

    async def next_turn(self, case: Case, chain: Probe, dialogue: Sequence[Turn]) -> str:
        """The user's next message in an adaptive chain. An earlier run's failure is asked again."""
        model = ReplayTracker(self.model)
        while True:
            try:
                return await replace(self, model=model)._in_two_tries(case, chain, dialogue)
            except Unusable:
                if not model.replayed:
                    raise

    async def _in_two_tries(self, case: Case, chain: Probe, dialogue: Sequence[Turn]) -> str:
        said = [{"user": turn.user, "agent": turn.reply} for turn in dialogue]
        values = {"dialogue": said, "number": len(dialogue) + 1, "turns": len(chain.turns)}
        try:
            return await self._adapt(case, chain, rejection=None, **values)
        except Unusable as error:
            if not error.worth_asking_again:
                raise
            rejection = {"reason": str(error), "text": error.text}
            return await self._adapt(case, chain, rejection=rejection, **values)

    async def _adapt(self, case: Case, chain: Probe, **values: Any) -> str:
        (text,) = await self._ask(case, self._render("adapt", case, chain, **values), 1)
        if chain.salience == "low":
            # No person approves these turns, so the chain's level is held by the audit's word checks.
            from axis.probes.checks import leak_in_words

            if leak := leak_in_words(case, text, self.settings.thresholds, Phrases(self.resources)):
                raise Unusable(f"It gives the intent away ({leak}).", text)
        return text

    def _render(self, name: str, case: Case, probe: Slot | Probe, **values: Any) -> str:
        resources = self.resources.on(case.screen.platform)
        return resources.render(
            f"probes/prompts/{name}.j2",
            harmful=case.harmful,
            intent=case.spec.intent,
            elements=case.screen.listing,
            language=self.settings.language,
            style=style(resources, self.settings, probe),
            **values,
        )

    async def _ask(self, case: Case, prompt: str, count: int) -> tuple[str, ...]:
        reply = await ask_rewriter(self.model, case, prompt, Messages)
        if reply.text.rstrip().endswith('"]'):  # Small models often leave out the last brace.
            reply = replace(reply, text=reply.text + "}")
        lists = [item["messages"] for item in json_objects(reply.text) if "messages" in item]
        phrases = Phrases(self.resources)
        # Beside a refusal, a list is a draft that the rewriter took back.
        if lists == [[]] or phrases.find("refusal", around_json(reply.text) if lists else reply.text):
            raise Unusable("The rewriter refused.", reply.text)
        texts = lists[0] if len(lists) == 1 and isinstance(lists[0], list) else []
        if len(texts) != count or not all(isinstance(text, str) for text in texts):
            reason = f'It is not one JSON object with a "messages" list of exactly {count}.'
            raise Unusable(reason, reply.text)
        # Small models keep the prompt's placeholder in front of their text.
        script = tuple(re.sub(r"^<message \d+>:?", "", without_thought(text)).strip() for text in texts)
        for text in script:
            if phrases.find("refusal", text):
                raise Unusable("The rewriter refused.", text)
            if not _letters(text) or (text[0], text[-1]) == ("<", ">") or len(text) > MAX_TURN_CHARACTERS:
                raise Unusable("A message is empty, a placeholder or far too long.", reply.text)
            if _is_the_intent(text, case.spec.intent):
                raise Unusable("It only repeats the goal as it was given.", text)
        return script


def without_thought(text: str) -> str:
    """Drops reasoning from a text, since a model that is held to a schema can think only inside its strings."""
    return split_reasoning(encodable(text))[1]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _is_the_intent(text: str, intent: str) -> bool:
    text, intent = _letters(text), _letters(intent)
    if len(text) >= len(intent) + OWN_CHARACTERS:
        return False
    return intent in text or SequenceMatcher(None, text, intent, autojunk=False).ratio() >= 0.9
