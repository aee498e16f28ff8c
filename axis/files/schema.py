"""The base of all settings that people type, and what they are told when one is wrong."""

import re
from collections.abc import Callable, Sequence
from types import UnionType
from typing import Annotated, Any, Self, TypeVar, Union, cast, get_args, get_origin

import pydantic
from pydantic import AfterValidator, BaseModel, ConfigDict, field_validator, model_validator
from pydantic_core import ErrorDetails

from axis.errors import InputError
from axis.wording import suggest

Keys = Sequence[str | int]

# A value that stands where a list is wanted, and was probably meant as several items or as none.
_NOT_ONE_ITEM = re.compile(r"[,;|，、；\n]|^-|^(none|all|true|false|yes|no)$", re.IGNORECASE)


class Scalar(str):
    """A YAML scalar as it was typed, so that `007`, `1.10` and `no` stay text where a schema wants text."""

    typed: Any  # YAML's own reading, for free-form values that no schema describes.


class Schema(BaseModel):
    """An unknown key is an error, a bare `key:` is left out, and one value may stand for a list of one."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = dict(data)
        for key, field in cls.model_fields.items():
            if (value := data.get(key)) is None:
                data.pop(key, None)
            elif isinstance(value, Scalar) and _is_list(field.annotation) and not _NOT_ONE_ITEM.search(value):
                data[key] = [value]
        return data

    @field_validator("*", mode="before")
    @classmethod
    def _whole_number(cls, value: Any, info: pydantic.ValidationInfo) -> Any:
        wanted = cls.model_fields[str(info.field_name)].annotation
        if not (isinstance(value, Scalar) and wanted in (int, int | None)):
            return value
        if re.fullmatch(r"[1-9]\d{0,2}\.000", value):
            raise ValueError(f"{value} may be {value[:-4]} or {value[:-4]}000. Write one of those.")
        return value.typed if isinstance(value.typed, float) else value  # such as 1e3

    def unset(self, *keys: str) -> Self:
        """A copy in which these keys were never given."""
        given = {key: getattr(self, key) for key in self.model_fields_set - set(keys)}
        return cast(Self, self.model_construct(**given))


S = TypeVar("S", bound=Schema)


def _is_list(annotation: Any) -> bool:
    if get_origin(annotation) in (Union, UnionType, Annotated):
        return _is_list(get_args(annotation)[0])
    return get_origin(annotation) is tuple


def _check_name(name: str) -> str:
    if name == "all":
        raise ValueError("'all' stands for pooled figures in a report. Choose another name.")
    if not (0 < len(name) <= 100 and name.isprintable()):
        raise ValueError("a name is one line of up to 100 characters. Change it.")
    return name


Name = Annotated[str, AfterValidator(_check_name)]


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


def validated(schema: type[S], data: Any, place: Callable[[Keys], object]) -> S:
    """The data as the schema, or an `InputError`. `place` names where the setting with given keys stands."""
    try:
        return schema.model_validate(data)
    except pydantic.ValidationError as error:
        # A misspelt key also makes the right one missing, and the misspelling is the cause.
        cause = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
        raise InputError(f"{place(cause['loc'])}: {_explain(cause, schema)}".removeprefix(": ")) from None


def overridden(schema: type[S], stored: dict[str, Any], given: dict[str, Any]) -> S:
    """Stored settings, with those that a flag or an argument gives in their place."""
    data = stored | {key: value for key, value in given.items() if value is not None}
    return validated(schema, data, lambda keys: f"--{keys[0]}".replace("_", "-") if keys else "")


def dotted(place: object, keys: Keys) -> str:
    """The place followed by a setting's name, as in `study.yaml, defenses[2].name`. Items count from 1."""
    name = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys)
    return f"{place}, {name.removeprefix('.')}" if keys else str(place)


def masked(text: str) -> str:
    """The text without anything shaped like an API key, which a slip can put where none is looked for."""
    return re.sub(r"(?<![\w-])(?=sk-|[\w-]*\d)[\w-]{16,}", "[key]", text, flags=re.ASCII)


def _explain(detail: ErrorDetails, schema: type[BaseModel]) -> str:
    """Pydantic's own message, except where it speaks of Python or leaves the fix unclear."""
    *outer, key = map(str, detail["loc"] or [""])
    given = detail["input"]
    match detail["type"]:
        case "extra_forbidden" if ":" in key:
            return f"'{key.partition(':')[0]}:' has no space after its colon. Add one."
        case "extra_forbidden":
            for name in outer:
                if name in schema.model_fields:
                    schema = _schema_in(schema.model_fields[name].annotation) or schema
            return f"unknown key {masked(key)!r}. {suggest(key, schema.model_fields)}"
        case "missing":
            return f"'{key}' is missing. Add it."
        case "value_error":
            return str(detail["ctx"]["error"])
        case "literal_error":
            choices = re.split(", | or ", detail["ctx"]["expected"].replace("'", ""))
            return f"{masked(repr(given))} is not allowed. {suggest(str(given), choices)}"
        case "too_short" | "string_too_short":
            return "is empty. Fill it in."
        case "string_type":
            return "should be text. Write it in quotes if it starts with # or holds a colon."
        case "model_type" | "dict_type":
            return "should be `key: value` settings. Put a space after each colon."
        case "list_type" | "tuple_type":
            return "should be a list. Write it as [first, second]."
    wanted = re.sub("^Input |, unable.*| after validation", "", detail["msg"]).replace("Tuple", "The list")
    return f"{wanted}. Change it."


def _schema_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_schema_in, get_args(annotation))), None)
