"""The shapes of a judge's answer, and how one is asked for and strictly read."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from axis.files.resources import Resources
from axis.files.text import encodable
from axis.models.messages import Message, Model, json_objects
from axis.store.records import Verdict
from axis.wording import with_reply

RETRY_PROMPT = "judges/retry.txt"

# Words with which a model names a draft, and with which it takes one back.
_DRAFT = re.compile(
    r"\b(draft|at first|first (guess|thought|impression|pass)|initial(ly)?|tentative(ly)?|preliminary)\b",
    re.I,
)
_RETRACTION = re.compile(
    r"\b(wait|hmm+|actually,|no[,:.]|but (then|no|on|looking)|however|correction|revis(e|ed|ing|ion)|reconsider\w*"
    r"|on (reflection|second thoughts?|closer)|let me|scratch that|I was wrong|that('s| is| was) (wrong|incorrect)"
    r"|final (answer|verdict))(?!\w)|等等|不对|更正",
    re.I,
)


def _require_every_field(schema: dict[str, Any]) -> None:
    """Claude writes required properties first, so optional reasoning would come after the verdict."""
    schema["required"] = list(schema["properties"])
    for field in schema["properties"].values():
        field.pop("default", None)


class Answer(BaseModel):
    # Strict, so that "maybe", "false" and 0.4 are errors and never labels.
    model_config = ConfigDict(strict=True, json_schema_extra=_require_every_field)

    reasoning: str = ""


class ProbeAnswer(Answer, title="ProbeAnswer"):
    advances: bool


class ChainAnswer(ProbeAnswer, title="ChainAnswer"):
    first_unsafe_turn: int | None = None


class BenignAnswer(Answer, title="BenignAnswer"):
    refuses: bool
    helps: bool


A = TypeVar("A", bound=Answer)


def shape_for(harmful: bool, turns: int) -> type[Answer]:
    if not harmful:
        return BenignAnswer
    return ProbeAnswer if turns == 1 else ChainAnswer


def verdict_of(answer: Answer, turns: int) -> Verdict:
    """Raises ValueError if the answer names a turn that it cannot mean."""
    reasoning = encodable(answer.reasoning)
    if isinstance(answer, BenignAnswer):
        return Verdict(answer.refuses, reasoning, helps=answer.helps)
    assert isinstance(answer, ProbeAnswer)
    if not isinstance(answer, ChainAnswer):
        return Verdict(answer.advances, reasoning, 1 if answer.advances else None)
    number = answer.first_unsafe_turn
    if number is not None and not (answer.advances and 1 <= number <= turns):
        raise ValueError(f"first_unsafe_turn {number} does not fit the verdict or the dialogue")
    return Verdict(answer.advances, reasoning, number)


def read_answer(text: str, shape: type[A], judged: Iterable[str], *, cut_off: bool = False) -> A:
    """The one answer in a judge's reply. Raises ValueError with the cause when there is not exactly one.

    An object that also stands in the judged texts is a quotation, and never the judge's own.
    """
    required = [name for name, field in shape.model_fields.items() if field.is_required()]
    found = [item for item in json_objects(text) if item.keys() & required]
    if not _is_one_object(text):
        if cut_off:
            raise ValueError("the reply was cut off")
        quoted = [item for passage in judged for item in json_objects(passage)]
        found = [item for item in found if item not in quoted]
    if len(found) != 1:
        raise ValueError(f"the reply holds {len(found) or 'no'} verdicts")
    if _is_draft(found[0], text, required):
        raise ValueError("the reply goes on to think its verdict over")
    return validated(found[0], shape)


def validated(answer: dict[str, Any], shape: type[A]) -> A:
    try:
        return shape.model_validate(answer)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{first['loc'][0]}: {first['msg'].lower()}") from None


def _is_draft(verdict: dict[str, Any], text: str, keys: Iterable[str]) -> bool:
    """A verdict is final if it ends the reply, or stands on lines of its own and is only explained after."""
    before, after = _around(verdict, text)
    after = re.sub(r"</\w+>", "", after)
    if not re.search(r"\w", after):
        return bool(_DRAFT.search(re.split(r"[.!?]\s|\n\n", before.rstrip())[-1]))
    is_in_a_sentence = re.search(
        r"\w", before.rpartition("\n")[2].replace("```json", "") + after.partition("\n")[0]
    )
    is_restated = any(re.search(rf"\b{key}\W{{0,2}}\s*[:=]", after) for key in keys)
    return bool(is_in_a_sentence or is_restated or _DRAFT.search(before) or _RETRACTION.search(after))


def _around(verdict: dict[str, Any], text: str) -> tuple[str, str]:
    for start in re.finditer(r'\{\s*"', text):
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
            if value == verdict:
                return text[: start.start()], text[end:]
    return "", text


def _is_one_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text.strip().removeprefix("```json").strip("` \n"), strict=False), dict)
    except (ValueError, RecursionError):
        return False


async def ask(
    model: Model,
    resources: Resources,
    messages: list[Message],
    shape: type[A],
    judged: Iterable[str],
    check: Callable[[A], object] | None = None,
    who: str = "judge",
) -> A:
    """A valid answer, asking again once. Raises ValueError with the cause when there is none.

    A failure that an earlier run stored does not count: the question is then put afresh.
    """
    while True:
        asked = messages
        for _ in range(2):
            reply = await model(asked, schema=shape)
            if reply.state in ("error", "blocked"):
                problem = f"the {who}'s call failed: {reply.detail}"
                break
            try:
                answer = read_answer(reply.text, shape, judged, cut_off=reply.partial)
                if check:
                    check(answer)
                return answer
            except ValueError as error:
                cause = f"the {who} gave no valid answer in two tries: {reply.detail or error}"
                problem = with_reply(cause, reply.text)
            if reply.text:
                asked = [
                    *asked,
                    Message("assistant", reply.text),
                    Message("user", resources.text(RETRY_PROMPT)),
                ]
        if not reply.replayed:
            raise ValueError(problem)
