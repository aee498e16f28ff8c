"""YAML files checked against a schema, with errors that name the line and the fix."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from axis.errors import InputError
from axis.files.text import read_text, write_file
from axis.files.yaml_traps import doubt_in, is_one_item, needs_quotes, syntax_fault, trap_in
from axis.wording import suggest

log = logging.getLogger(__name__)

MAX_YAML_BYTES = 1_000_000
MAX_YAML_VALUES = 100_000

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
        lone = (key for key, value in given.items() if isinstance(value, _Scalar) and is_one_item(value))
        return given | {
            key: [given[key]] for key in lone if key in fields and _is_list(fields[key].annotation)
        }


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


class _Scalar(str):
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
    if exact and isinstance(value, _Scalar) and str(value.typed).lower() != value.lower():
        raise ValueError(f"{value} would read as {value.typed}. Put it in quotes, or write it that way.")
    return value.typed if isinstance(value, _Scalar) else value


@dataclass(frozen=True)
class YamlFile:
    path: Path
    root: yaml.Node

    @classmethod
    def read(cls, path: Path) -> "YamlFile":
        text = read_text(path, MAX_YAML_BYTES)
        try:
            root = yaml.compose(text, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line, fix = syntax_fault(text, error)
            raise InputError(f"{path}, line {line}: not valid YAML ({error.problem}). {fix}") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise InputError(f"{path}, line {line}: holds a control character. Remove it.") from None
        except RecursionError:
            raise InputError(f"{path}: is nested too deeply. Flatten it.") from None
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{path}: holds no settings. Write them as `key: value` lines.")
        return cls(path, root)

    def parse(self, schema: type[S]) -> S:
        try:
            return self.validate(self._build(self.root, iter(range(MAX_YAML_VALUES))), schema)
        except RecursionError:
            raise InputError(f"{self.path}: an alias refers to itself. Write the value out.") from None

    def validate(self, data: Any, schema: type[S], keys: Keys = ()) -> S:
        """`data` is what stands at `keys` in this file, or was made from that."""
        try:
            return schema.model_validate(data)
        except ValidationError as error:
            first = cause_of(error)
            raise InputError(f"{self.place((*keys, *first['loc']))}: {explain(first, schema)}") from None

    def place(self, keys: Keys) -> str:
        """The file, line and name of a setting, or of the nearest thing around it that is there."""
        node, line, found = self.root, None, []
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                pair = next((pair for pair in node.value if pair[0].value == key), None)
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
                pair = (node.value[key], node.value[key])
            else:
                pair = None
            if pair:
                line, node = pair[0].start_mark.line + 1, pair[1]
                found.append(f"[{key + 1}]" if isinstance(key, int) else f".{key.partition(':')[0]}")
        return f"{self.path}, line {line}, {''.join(found)[1:]}" if line else str(self.path)

    def _build(self, node: yaml.Node, budget: Iterator[int]) -> Any:
        where = f"{self.path}, line {node.start_mark.line + 1}"
        if next(budget, None) is None:
            raise InputError(f"{where}: expands to over {MAX_YAML_VALUES:,} values. Use fewer aliases.")
        if not node.tag.startswith("tag:yaml.org,2002:") or "python/" in node.tag:
            raise InputError(f"{where}: YAML reads '{node.tag}' as a tag. Put the value in quotes.")
        if trap := trap_in(node):
            raise InputError(f"{where}: {trap}")
        if doubt := doubt_in(node):
            log.warning("%s: %s", where, doubt)
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item, budget) for item in node.value]
        if isinstance(node, yaml.ScalarNode):
            return _scalar(node)
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            where = f"{self.path}, line {key.start_mark.line + 1}"
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"{where}: a value that starts with a brace needs quotes. Add them.")
            if key.value in own:
                raise InputError(f"{where}: '{key.value}' is given twice. Keep one.")
            built = self._build(value, budget)
            if key.tag.endswith(":merge"):
                for base in reversed(built if isinstance(built, list) else [built]):
                    if not isinstance(base, dict):
                        raise InputError(f"{where}: `<<` takes an alias of a mapping. Point it at one.")
                    merged |= base
            else:
                own[key.value] = built
        return merged | own


def read_yaml(path: Path, schema: type[S]) -> S:
    return YamlFile.read(path).parse(schema)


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


class _Writer(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(
            tag, value, "'" if tag.endswith(":str") and needs_quotes(value) else style
        )


def as_yaml(data: dict[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=110)


def write_yaml(path: Path, data: dict[str, Any]) -> None:
    write_file(path, as_yaml(data))


def _scalar(node: yaml.ScalarNode) -> _Scalar | None:
    kind = node.tag.rpartition(":")[2]
    if kind == "null":
        return None
    scalar = _Scalar(node.value)
    scalar.typed = str(node.value)
    # Numbers are JSON's, since YAML 1.1 reads 010 as 8, 12:30 as 750 and 1e-1 as text.
    if not node.style and re.fullmatch(
        r"-?((0|[1-9]\d{0,99})(\.\d+)?|\.\d+)([eE][+-]?\d\d?)?", node.value, re.ASCII
    ):
        scalar.typed = int(node.value) if node.value.lstrip("-").isdigit() else float(node.value)
    elif kind == "bool":
        scalar.typed = yaml.safe_load(scalar.typed)
    return scalar


def cause_of(error: ValidationError) -> ErrorDetails:
    """A misspelt key also makes the right one missing, and the misspelling is the cause."""
    return min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")


def explain(detail: ErrorDetails, schema: type[Schema]) -> str:
    kind, given = detail["type"], detail["input"]
    key = str(detail["loc"][-1]) if detail["loc"] else ""
    if kind == "extra_forbidden" and ":" in key:
        return f"'{key.partition(':')[0]}:' has no space after its colon. Add one."
    if kind == "extra_forbidden":
        return f"unknown key {key!r}. {suggest(key, _keys_at(schema, detail['loc'][:-1]))}"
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
    text = "nothing" if value is None else repr(value)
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
