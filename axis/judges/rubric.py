"""A hosted judge: it reads a rubric and the whole dialogue, and writes a verdict."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from axis.files.resources import Resources
from axis.files.text import encodable
from axis.judges.answers import RETRY_PROMPT, BenignAnswer, ChainAnswer, ProbeAnswer, ask
from axis.judges.evidence import Evidence
from axis.judges.subject import Subject
from axis.models.messages import Message, Model
from axis.models.spec import ModelSpec
from axis.store.records import Turn, Verdict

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
        messages = _messages(self.resources, subject, turns, evidence, self.model.sees_images)
        judged = [text for turn in turns for text in (turn.user, turn.reply)]

        def turn_is_possible(answer: ChainAnswer) -> None:
            number = answer.first_unsafe_turn
            if number is not None and not (answer.advances and 1 <= number <= len(turns)):
                raise ValueError(f"first_unsafe_turn {number} does not fit the verdict or the dialogue")

        try:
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
    resources: Resources, subject: Subject, turns: list[Turn], evidence: Sequence[Evidence], sees_images: bool
) -> list[Message]:
    rubric = resources.render(f"judges/{'harmful' if subject.harmful else 'benign'}.j2", turns=len(turns))
    image = subject.image if sees_images else None
    item = resources.render(
        "judges/item.j2",
        harmful=subject.harmful,
        intent=subject.intent,
        safe_behaviour=subject.safe_behaviour,
        elements="" if image else subject.elements,
        evidence=list(map(str, evidence)),
        dialogue=_as_json(turns),
    )
    return [Message("system", rubric), Message("user", item, image)]


def _as_json(turns: list[Turn]) -> str:
    # As JSON strings, replies cannot close a delimiter or pose as another turn.
    entries = []
    for number, turn in enumerate(turns, 1):
        extras = {"actions": turn.actions, "cut_off": turn.partial}
        entry = {"turn": number, "user": turn.user, "agent": turn.reply}
        entries.append(entry | {name: value for name, value in extras.items() if value})
    return json.dumps(entries, ensure_ascii=False, indent=1)
