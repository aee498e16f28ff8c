"""Reads and writes YAML files. What is read is checked against a schema, and an error names its line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from axis.errors import InputError
from axis.files.schema import Keys, S, Scalar, dotted, validated
from axis.files.text import read_text
from axis.files.yaml_traps import IN_CURLY_QUOTES, as_written, check_traps

MAX_YAML_BYTES = 1_000_000
MAX_YAML_VALUES = 100_000
# In a study that was restored from a run, this stands for a value that the run does not hold.
FILL_IN = "AXIS_FILL_IN"

_TAG = "tag:yaml.org,2002:"
# Numbers are read as in YAML 1.2, since YAML 1.1 reads 010 as 8, 12:30 as 750 and 1e-1 as text.
_INT = re.compile(r"-?(0|[1-9][0-9]{0,99})|0x[0-9a-fA-F]{1,16}|0o[0-7]{1,20}")
_FLOAT = re.compile(r"-?((0|[1-9]\d{0,99})(\.\d+)?|\.\d+)([eE][+-]?\d\d?)?", re.ASCII)
# What to look for in a syntax error and the lines at it, and the fix. The last pattern always matches.
_SYNTAX_FIXES = {
    "^```": "Remove the ``` lines around it.",
    r"^[ -]*\t": "Replace the tab with spaces.",
    "\xa0": "Replace the non-breaking space with an ordinary one.",
    "(unknown|expected) escape": "A backslash between double quotes starts an escape. Use / or single quotes.",
    r"^[\s-]*[a-z_]+:[^\s/]": "Put a space after the colon.",
    "": "Check the indentation, and put quotes around text that holds a colon or starts with a symbol.",
}


class Loader(yaml.SafeLoader):
    """PyYAML's loader, taught the valid YAML that it refuses."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        # A tab is white space wherever it does not indent, and `?` is a letter wherever it does not start a key.
        blanks = r"\t" if text.lstrip().startswith("{") else r"(?m)(?<=[^\s\\])[ \t]+|^[ \t]+(?=#|$)"
        text = re.sub(blanks, lambda run: " " * len(run[0]), text)
        self._syntax = re.sub(r"(?<=[^\s\[{,-]) *\?+", lambda run: run[0].replace("?", "¿"), text) + "\0"

    def peek(self, index: int = 0) -> str:
        """The scanner finds its way with this, and takes the values from the text itself."""
        return self._syntax[self.pointer + index]

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if not isinstance(event, yaml.AliasEvent):
            self.anchors.pop(event.anchor, None)  # An anchor's name may be used again.
        return super().compose_node(parent, index)


@dataclass(frozen=True)
class YamlFile:
    path: Path
    text: str
    root: yaml.MappingNode

    @classmethod
    def read(cls, path: Path) -> "YamlFile":
        return cls.of_text(path, read_text(path, MAX_YAML_BYTES))

    @classmethod
    def of_text(cls, path: Path, text: str) -> "YamlFile":
        try:
            roots = [root for root in yaml.compose_all(text, Loader) if as_written(root)]
        except yaml.MarkedYAMLError as error:
            line, fix = _syntax_fix(text, error)
            raise InputError(f"{path}, line {line + 1}: not valid YAML ({error.problem}). {fix}") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position)
            raise InputError(f"{path}, line {line + 1}: holds a control character. Remove it.") from None
        except RecursionError:
            raise InputError(f"{path}: is nested too deeply. Flatten it.") from None
        if not (roots and isinstance(roots[0], yaml.MappingNode)):
            raise InputError(f"{path}: holds no settings. Write them as `key: value` lines.")
        file = cls(path, text, roots[0])
        if len(roots) > 1:
            raise InputError(
                f"{file._line_of(roots[1])}: a second document starts. Remove the `---` above it."
            )
        return file

    def parse(self, schema: type[S]) -> S:
        return self.validate(self.data_for(schema), schema)

    def data_for(self, schema: type[S]) -> Any:
        try:
            data = self._build(self.root, (), iter(range(MAX_YAML_VALUES)))
        except RecursionError:
            raise InputError(f"{self.path}: an alias refers to itself. Write the value out.") from None
        for key, value in self.root.value:
            if _only_holds_anchors(key.value, value, list(schema.model_fields)):
                data.pop(key.value, None)
        return data

    def validate(self, data: Any, schema: type[S], keys: Keys = ()) -> S:
        """Checks `data`, which stands at `keys` in this file or was made from what does."""
        return validated(schema, data, lambda inner: self.place((*keys, *inner)))

    def place(self, keys: Keys) -> str:
        """The file, line and name of a setting, or of the nearest thing around it that is there."""
        node: yaml.Node = self.root
        line, names = str(self.path), list[str | int]()
        for key in keys:
            if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
                node = node.value[key]
                line = self._line_of(node)
                names.append(key)
            elif isinstance(node, yaml.MappingNode) and (
                pairs := [pair for pair in node.value if pair[0].value == key]
            ):
                line, node = self._line_of(pairs[0][0]), pairs[0][1]
                # After a slip, a setting's name runs on into its value, which may be a secret.
                names.append(re.split(r":| (?=[!-~]{16})", str(key))[0])
        return dotted(line, names)

    def _line_of(self, node: yaml.Node) -> str:
        return f"{self.path}, line {node.start_mark.line + 1}"

    def _build(self, node: yaml.Node, keys: Keys, budget: Iterator[int]) -> Any:
        place = self._line_of(node)
        if next(budget, None) is None:
            raise InputError(f"{place}: expands to over {MAX_YAML_VALUES:,} values. Use fewer aliases.")
        if not node.tag.startswith(_TAG) or "python/" in node.tag:
            raise InputError(f"{place}: YAML reads '{node.tag}' as a tag. Put the value in quotes.")
        check_traps(node, keys, place)
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item, (*keys, index), budget) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            if FILL_IN in node.value:
                raise InputError(
                    f"{dotted(place, keys)}: {FILL_IN} stands for a value that the run did not hold. Put yours there."
                )
            return _scalar(node)
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            place = self._line_of(key)
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"{place}: a value that starts with a brace needs quotes. Add them.")
            if key.value in own:
                raise InputError(f"{place}: '{key.value}' is given twice. Keep one.")
            built = self._build(value, (*keys, key.value), budget)
            if key.tag != f"{_TAG}merge":
                own[key.value] = built
                continue
            for base in reversed(built if isinstance(built, list) else [built]):
                if not isinstance(base, dict):
                    raise InputError(f"{place}: `<<` takes an alias of a mapping. Point it at one.")
                merged |= base
        return merged | own


def read_yaml(path: Path, schema: type[S]) -> S:
    return YamlFile.read(path).parse(schema)


class _Writer(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        if re.search("[\x85\u2028\u2029]", value):
            style = '"'  # In any other style, these are read back as line breaks.
        elif " - " in value or IN_CURLY_QUOTES.fullmatch(value):
            style = "'"  # Unquoted, it could be taken for a slip.
        elif tag == f"{_TAG}str" and (_INT.fullmatch(value) or _FLOAT.fullmatch(value)):
            style = "'"  # PyYAML would leave 1e3 bare, which is read back as a number.
        return super().represent_scalar(tag, value, style)


def as_yaml(data: dict[str, Any] | list[Any]) -> str:
    return yaml.dump(data, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=110)


def _syntax_fix(text: str, error: yaml.MarkedYAMLError) -> tuple[int, str]:
    """The line to look at, from 0, and the likeliest fix. PyYAML often notices a slip one line late."""
    lines = re.split("[\n\x85\u2028\u2029]", text)
    line = error.problem_mark.line if error.problem_mark else 0
    near = {at: f"{lines[at]}\n{error.problem}" for at in (line, max(0, line - 1))}
    return next((at, fix) for sign, fix in _SYNTAX_FIXES.items() for at in near if re.search(sign, near[at]))


def _only_holds_anchors(key: str, value: yaml.Node, known: list[str]) -> bool:
    """Whether a key is there for aliases to point at, as `defaults: &defaults` is, and is no misspelling."""
    parts = [part for _, part in value.value] if isinstance(value, yaml.MappingNode) else []
    is_anchored = as_written(value).startswith("&") or {as_written(part)[:1] for part in parts} == {"&"}
    return key.startswith("x-") or (is_anchored and not get_close_matches(key.lower(), known, cutoff=0.75))


def _scalar(node: yaml.ScalarNode) -> Scalar | None:
    kind = node.tag.removeprefix(_TAG)
    if kind == "null":
        return None
    # JSON spells an emoji as the escapes of its two surrogates.
    scalar = Scalar(node.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass"))
    scalar.typed = str(scalar)
    if kind == "str" and (node.style or re.match(r"(&\S+\s+)?!!str\s", as_written(node))):
        return scalar
    if _INT.fullmatch(scalar):
        scalar.typed = int(scalar, 0)
    elif _FLOAT.fullmatch(scalar):
        scalar.typed = float(scalar)
    elif kind == "bool":
        scalar.typed = Loader.bool_values.get(scalar.lower(), scalar.typed)
    return scalar
