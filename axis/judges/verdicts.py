"""The shapes of a judge's answer, and a strict reading of them."""

import json
from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from axis.models.messages import json_objects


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
