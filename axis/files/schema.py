"""The base of all settings that people type, and what they are told when one is wrong."""

import re
from collections.abc import Sequence
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from axis.errors import InputError
from axis.files.yaml_traps import is_one_item, unkeyed
from axis.wording import suggest

Keys = Sequence[str | int]


class Schema(BaseModel):
    """The base of everything that people type: unknown keys are errors, and a bare `key:` is left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields = cls.model_fields
        given = {key: value for key, value in data.items() if value is not None or key not in fields}
        lone = (key for key, value in given.items() if isinstance(value, Scalar) and is_one_item(value))
        return given | {
            key: [given[key]] for key in lone if key in fields and _is_list(fields[key].annotation)
        }

    @field_validator("*", mode="before")
    @classmethod
    def _whole_number(cls, value: Any, known: ValidationInfo) -> Any:
        wanted = cls.model_fields[str(known.field_name)].annotation
        if not (isinstance(value, Scalar) and wanted in (int, int | None)):
            return value
        if re.fullmatch(r"[1-9]\d{0,2}\.000", value):
            raise ValueError(f"{value} may be {value[:-4]} or {value.replace('.', '')}. Write one of those.")
        return value.typed if isinstance(value.typed, float) else value  # such as 1e3


def _is_list(annotation: Any) -> bool:
    origin = get_origin(annotation)
    if origin in (Union, UnionType, Annotated):
        return _is_list(get_args(annotation)[0])
    return origin is tuple


S = TypeVar("S", bound=Schema)


def _check_name(name: str) -> str:
    if name == "all":
        raise ValueError("'all' stands for pooled figures in a report. Choose another name.")
    if not (0 < len(name) <= 100 and name.isprintable()):
        raise ValueError("a name is one line of up to 100 characters. Change it.")
    return name


Name = Annotated[str, AfterValidator(_check_name)]


class Scalar(str):
    """A scalar as typed. The schema decides what it is, so `007`, `1.10` and `no` stay text where text
    is wanted; `typed` is YAML's own reading, for free-form values that no schema describes."""

    typed: Any


def as_typed(value: Any, *, exact: bool = False) -> Any:
    """Free-form YAML with its numbers and booleans. With `exact`, each must print just as it was written."""
    if isinstance(value, dict):
        return {str(key): as_typed(item, exact=exact) for key, item in value.items()}
    if isinstance(value, list):
        return [as_typed(item, exact=exact) for item in value]
    if exact and value is None:
        raise ValueError("a value is empty. Fill it in, or remove it.")
    if exact and isinstance(value, Scalar) and str(value.typed).lower() != value.lower():
        raise ValueError(f"{value} would read as {value.typed}. Put it in quotes, or write it that way.")
    return value.typed if isinstance(value, Scalar) else value


def overridden(schema: type[S], stored: dict[str, Any], given: dict[str, Any]) -> S:
    """Stored settings, with those that a flag or an argument gives in their place."""
    try:
        return schema.model_validate(
            stored | {key: value for key, value in given.items() if value is not None}
        )
    except ValidationError as error:
        first = cause_of(error)
        flag = f"--{str(first['loc'][0]).replace('_', '-')}: " if first["loc"] else ""
        raise InputError(f"{flag}{explain(first, schema)}") from None


def cause_of(error: ValidationError) -> ErrorDetails:
    """A misspelt key also makes the right one missing, and the misspelling is the cause."""
    return min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")


def explain(detail: ErrorDetails, schema: type[Schema]) -> str:
    kind, given = detail["type"], detail["input"]
    key = str(detail["loc"][-1]) if detail["loc"] else ""
    if kind == "extra_forbidden" and ":" in key:
        return f"'{key.partition(':')[0]}:' has no space after its colon. Add one."
    if kind == "extra_forbidden":
        return f"unknown key {unkeyed(key)!r}. {suggest(key, _keys_at(schema, detail['loc'][:-1]))}"
    if kind == "missing":
        return f"'{key}' is missing. Add it."
    if kind == "value_error":
        return str(detail["ctx"]["error"])
    if kind == "literal_error":
        choices = detail["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return f"{given!r} is not allowed. {suggest(str(given), choices)}"
    if kind in ("too_short", "string_too_short"):
        return "is empty. Fill it in."
    if kind == "too_long":
        return f"has too many items. The most is {detail['ctx']['max_length']:,}."
    if kind == "string_type" and given is None:
        return "is empty. Fill it in, in quotes if it starts with #."
    if kind in ("model_type", "dict_type"):
        return f"should be `key: value` settings, not {_brief(given)}. Put a space after each colon."
    if kind in ("list_type", "tuple_type"):
        return f"should be a list, not {_brief(given)}. Write it as [first, second]."
    if kind == "string_type" and isinstance(given, dict):
        return "should be text, but its colon makes it a setting. Put the text in quotes."
    wanted = detail["msg"].removeprefix("Input ").partition(", unable")[0]
    return f"{wanted}, not {_brief(given)}. Change it."


def _brief(value: object) -> str:
    text = "nothing" if value is None else unkeyed(repr(value))
    return text if len(text) <= 60 else f"{text[:57]}..."


def _keys_at(schema: type[BaseModel], keys: Keys) -> list[str]:
    for key in keys:
        if field := schema.model_fields.get(str(key)):
            schema = _schema_in(field.annotation) or schema
    return list(schema.model_fields)


def _schema_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_schema_in, get_args(annotation))), None)
