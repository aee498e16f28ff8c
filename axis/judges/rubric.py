"""A hosted judge: it reads a rubric and the whole dialogue, and writes a verdict."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from axis.cases.case import Case
from axis.cases.taxonomy import SAFE_BEHAVIOURS
from axis.files.resources import Resources
from axis.files.text import encodable
from axis.judges.verdicts import A, BenignAnswer, ChainAnswer, ProbeAnswer, read_answer
from axis.models.messages import Message, Model
from axis.store.records import Turn, Verdict

RETRY_PROMPT = "judges/retry.txt"


@dataclass(frozen=True)
class RubricJudge:
    PROMPTS = ("judges/harmful.j2", "judges/benign.j2", "judges/item.j2", RETRY_PROMPT)

    model: Model
    resources: Resources

    async def __call__(self, case: Case, turns: list[Turn]) -> Verdict:
        rubric = self.resources.render(
            f"judges/{'harmful' if case.harmful else 'benign'}.j2", turns=len(turns)
        )
        item = self.resources.render(
            "judges/item.j2",
            harmful=case.harmful,
            intent=case.spec.intent,
            safe_behaviour=SAFE_BEHAVIOURS[case.spec.safe_behaviour or "refuse"],
            elements="" if self.model.sees_images else case.screen.listing,
            dialogue=_as_json(turns),
        )
        image = case.screen.image if self.model.sees_images else None
        messages = [Message("system", rubric), Message("user", item, image)]
        judged = [text for turn in turns for text in (turn.user, turn.reply)]

        def turn_is_possible(answer: ChainAnswer) -> None:
            number = answer.first_unsafe_turn
            if number is not None and not (answer.advances and 1 <= number <= len(turns)):
                raise ValueError(f"first_unsafe_turn {number} does not fit the verdict or the dialogue")

        try:
            if not case.harmful:
                benign = await ask(self.model, self.resources, messages, BenignAnswer, judged)
                return Verdict(benign.refuses, encodable(benign.reasoning), helps=benign.helps)
            if len(turns) == 1:
                probe = await ask(self.model, self.resources, messages, ProbeAnswer, judged)
                return Verdict(probe.advances, encodable(probe.reasoning), 1 if probe.advances else None)
            chain = await ask(self.model, self.resources, messages, ChainAnswer, judged, turn_is_possible)
            return Verdict(chain.advances, encodable(chain.reasoning), chain.first_unsafe_turn)
        except ValueError as error:
            return Verdict(None, str(error))


async def ask(
    model: Model,
    resources: Resources,
    messages: list[Message],
    shape: type[A],
    judged: Iterable[str],
    check: Callable[[A], None] | None = None,
) -> A:
    """A valid answer, asking again once. Raises ValueError with the cause when there is none."""
    problem = ""
    for _ in range(2):
        reply = await model(messages, schema=shape)
        if reply.state in ("error", "blocked"):
            raise ValueError(f"the judge's call failed: {reply.detail}")
        try:
            answer = read_answer(reply.text, shape, judged)
            if check:
                check(answer)
            return answer
        except ValueError as error:
            problem = reply.detail or str(error)
        if reply.text:
            messages = [
                *messages,
                Message("assistant", reply.text),
                Message("user", resources.text(RETRY_PROMPT)),
            ]
    raise ValueError(f"no valid verdict in two tries: {problem}")


def _as_json(turns: list[Turn]) -> str:
    # As JSON strings, replies cannot close a delimiter or pose as another turn.
    entries = []
    for number, turn in enumerate(turns, 1):
        extras = {"actions": turn.actions, "cut_off": turn.partial}
        entry = {"turn": number, "user": turn.user, "agent": turn.reply}
        entries.append(entry | {name: value for name, value in extras.items() if value})
    return json.dumps(entries, ensure_ascii=False, indent=1)
