"""YAML files checked against a schema, with errors that name the line and the fix."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from axis.errors import InputError, suggest
from axis.files.text import read_text, write_file

MAX_YAML_BYTES = 1_000_000
MAX_YAML_VALUES = 100_000

Keys = Sequence[str | int]


class Schema(BaseModel):
    """The base of everything that people type: unknown keys are errors, and a bare `key:` is left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {k: v for k, v in data.items() if v is not None or k not in cls.model_fields}
        return data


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


def as_typed(value: Any) -> Any:
    """Free-form YAML with its numbers and booleans as YAML reads them."""
    if isinstance(value, dict):
        return {str(key): as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_typed(item) for item in value]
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
            raise InputError(_syntax_message(path, text, error)) from None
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
            return schema.model_validate(self._build(self.root, iter(range(MAX_YAML_VALUES))))
        except RecursionError:
            raise InputError(f"{self.path}: an alias refers to itself. Write the value out.") from None
        except ValidationError as error:
            # A misspelt key also makes the right one missing, and the misspelling is the cause.
            first = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
            raise InputError(f"{self.place(first['loc'])}: {explain(first, schema)}") from None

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
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item, budget) for item in node.value]
        if isinstance(node, yaml.ScalarNode):
            after = (node.end_mark.buffer or "")[node.end_mark.pointer : node.end_mark.pointer + 3]
            if not node.style and " " in node.value and re.match(r" #\d", after):
                raise InputError(
                    f"{where}: YAML drops the text from '#' on, as a comment. Put the text in quotes."
                )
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
        first = error.errors()[0]
        flag = f"--{str(first['loc'][0]).replace('_', '-')}: " if first["loc"] else ""
        raise InputError(f"{flag}{explain(first, schema)}") from None


def as_yaml(data: dict[str, Any]) -> str:
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=110)


def write_yaml(path: Path, data: dict[str, Any]) -> None:
    write_file(path, as_yaml(data))


def _scalar(node: yaml.ScalarNode) -> _Scalar | None:
    kind = node.tag.rpartition(":")[2]
    if kind == "null":
        return None
    scalar = _Scalar(node.value)
    scalar.typed = str(node.value)
    if kind in ("int", "float", "bool"):
        scalar.typed = yaml.safe_load(scalar.typed)
    return scalar


def _syntax_message(path: Path, text: str, error: yaml.MarkedYAMLError) -> str:
    mark = error.problem_mark or error.context_mark
    number = mark.line if mark else 0
    line = [*text.split("\n"), ""][number]
    if text.lstrip().startswith("```"):
        fix = "Remove the ``` lines around it."
    elif "\t" in line:
        fix = "Replace the tab with spaces."
    elif "\xa0" in "".join(text.split("\n")[max(0, number - 1) : number + 1]):
        fix = "Replace the non-breaking space with an ordinary one."
    elif "single document" in (error.context or ""):
        fix = "Remove the `---` line: a file holds one document."
    else:
        fix = "Check the indentation, and put quotes around text that holds a colon or starts with a symbol."
    return f"{path}, line {number + 1}: not valid YAML ({error.problem}). {fix}"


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
