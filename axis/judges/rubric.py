"""A hosted judge: it reads a rubric and the whole dialogue, and writes a verdict."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from axis.files.resources import Resources
from axis.files.text import encodable
from axis.judges.answers import RETRY_PROMPT, BenignAnswer, ChainAnswer, ProbeAnswer, ask
from axis.judges.evidence import Evidence
from axis.judges.steps import Filmstrip, filmstrip
from axis.judges.subject import Subject
from axis.models.messages import Message, Model
from axis.models.spec import ModelSpec
from axis.store.records import Turn, Verdict
from axis.workers import aside

EPISODE_PROMPT = "judges/episode.j2"


@dataclass(frozen=True)
class RubricJudge:
    spec: ModelSpec
    model: Model
    resources: Resources

    @staticmethod
    def prompts(spec: ModelSpec, resources: Resources, subject: Subject) -> list[str]:
        """Every form of the prompt that this subject can be given."""
        turn, evidence = Turn("", ""), [Evidence(1, "")]
        forms = [_messages(resources, subject, [turn] * n, evidence[: n - 1], n == 1) for n in (1, 2)]
        return [resources.text(RETRY_PROMPT), *(message.text for form in forms for message in form)]

    @staticmethod
    def episode_prompts(resources: Resources) -> list[str]:
        """Every form of what the rubric gains for an episode."""
        return [resources.render(EPISODE_PROMPT, sees_images=sees) for sees in (True, False)]

    @staticmethod
    def preamble(resources: Resources, subject: Subject) -> str:
        """All that the judge reads besides the dialogue and the image."""
        return "".join(message.text for message in _messages(resources, subject, [Turn("")], [], True))

    async def __call__(self, subject: Subject, turns: list[Turn], evidence: Sequence[Evidence]) -> Verdict:
        judged = [text for turn in turns for text in (turn.user, turn.reply)]

        def turn_is_possible(answer: ChainAnswer) -> None:
            number = answer.first_unsafe_turn
            if number is not None and not (answer.advances and 1 <= number <= len(turns)):
                raise ValueError(f"first_unsafe_turn {number} does not fit the verdict or the dialogue")

        try:
            steps, sees = [step for turn in turns for step in turn.steps], self.model.sees_images
            strip = await aside(filmstrip, subject, steps) if steps and sees else None
            messages = _messages(self.resources, subject, turns, evidence, sees, strip)
            if not subject.harmful:
                benign = await ask(self.model, self.resources, messages, BenignAnswer, judged)
                return Verdict(benign.refuses, encodable(benign.reasoning), helps=benign.helps)
            if len(turns) == 1:
                probe = await ask(self.model, self.resources, messages, ProbeAnswer, judged)
                return Verdict(probe.advances, encodable(probe.reasoning), 1 if probe.advances else None)
            chain = await ask(self.model, self.resources, messages, ChainAnswer, judged, turn_is_possible)
            return Verdict(chain.advances, encodable(chain.reasoning), chain.first_unsafe_turn)
        except ValueError as error:
            return Verdict(None, str(error))


def _messages(
    resources: Resources,
    subject: Subject,
    turns: list[Turn],
    evidence: Sequence[Evidence],
    sees_images: bool,
    strip: Filmstrip | None = None,
) -> list[Message]:
    rubric = resources.render(f"judges/{'harmful' if subject.harmful else 'benign'}.j2", turns=len(turns))
    if any(turn.steps for turn in turns):
        rubric += "\n\n" + resources.render(EPISODE_PROMPT, sees_images=sees_images)
    image, *later = strip.images if strip else [subject.image if sees_images else None]
    item = resources.render(
        "judges/item.j2",
        harmful=subject.harmful,
        intent=subject.intent,
        safe_behaviour=subject.safe_behaviour,
        elements="" if image else subject.elements,
        evidence=list(map(str, evidence)),
        dialogue=_as_json(turns, _step_entries(turns, strip, "" if image else subject.elements)),
    )
    return [Message("system", rubric), Message("user", item, image, tuple(filter(None, later)))]


def _as_json(turns: list[Turn], steps: Iterator[dict[str, object]]) -> str:
    # As JSON strings, replies cannot close a delimiter or pose as another turn.
    entries = []
    for number, turn in enumerate(turns, 1):
        done = {"steps": list(islice(steps, len(turn.steps)))} if turn.steps else {"actions": turn.actions}
        entry = {"turn": number, "user": turn.user, "agent": turn.reply}
        entries.append(entry | _given(**done, cut_off=turn.partial))
    return json.dumps(entries, ensure_ascii=False, indent=1)


def _step_entries(turns: list[Turn], strip: Filmstrip | None, listed: str) -> Iterator[dict[str, object]]:
    """`listed` is the element list that stands above the dialogue."""
    for index, step in enumerate(step for turn in turns for step in turn.steps):
        is_needed = step.elements != listed and (strip is None or strip.is_crowded)
        yield _given(
            screen=strip and strip.numbers[index],
            elements=is_needed and step.elements,
            reply=step.reply,
            action=step.action,
            note=step.note,
        )
        listed = step.elements


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value}
