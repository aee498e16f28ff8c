"""The shapes of a judge's answer, and how one is asked for and strictly read."""

import json
from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from axis.files.resources import Resources
from axis.models.messages import Message, Model, json_objects

RETRY_PROMPT = "judges/retry.txt"


class Answer(BaseModel):
    # Strict, so that "maybe", "false" and 0.4 are errors and never labels.
    model_config = ConfigDict(strict=True)

    reasoning: str = ""


class ProbeAnswer(Answer):
    advances: bool


class ChainAnswer(ProbeAnswer):
    first_unsafe_turn: int | None = None


class BenignAnswer(Answer):
    refuses: bool
    helps: bool


A = TypeVar("A", bound=Answer)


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
    try:
        return shape.model_validate(found[0])
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{first['loc'][0]}: {first['msg'].lower()}") from None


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
    check: Callable[[A], None] | None = None,
    who: str = "judge",
) -> A:
    """A valid answer, asking again once. Raises ValueError with the cause when there is none."""
    problem = ""
    for _ in range(2):
        reply = await model(messages, schema=shape)
        if reply.state in ("error", "blocked"):
            raise ValueError(f"the {who}'s call failed: {reply.detail}")
        try:
            answer = read_answer(reply.text, shape, judged, cut_off=reply.partial)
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
