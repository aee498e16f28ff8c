"""YAML files checked against a schema, with errors that name the line and the fix."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from axis.errors import InputError
from axis.files.schema import Keys, S, Scalar, cause_of, explain
from axis.files.text import read_text, write_file
from axis.files.yaml_traps import doubt_in, needs_quotes, syntax_fault, trap_in

log = logging.getLogger(__name__)

MAX_YAML_BYTES = 1_000_000
MAX_YAML_VALUES = 100_000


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


class _Writer(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(
            tag, value, "'" if tag.endswith(":str") and needs_quotes(value) else style
        )


def as_yaml(data: dict[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=110)


def write_yaml(path: Path, data: dict[str, Any]) -> None:
    write_file(path, as_yaml(data))


def _scalar(node: yaml.ScalarNode) -> Scalar | None:
    kind = node.tag.rpartition(":")[2]
    if kind == "null":
        return None
    scalar = Scalar(node.value)
    scalar.typed = str(node.value)
    # Numbers are JSON's, since YAML 1.1 reads 010 as 8, 12:30 as 750 and 1e-1 as text.
    if not node.style and re.fullmatch(
        r"-?((0|[1-9]\d{0,99})(\.\d+)?|\.\d+)([eE][+-]?\d\d?)?", node.value, re.ASCII
    ):
        scalar.typed = int(node.value) if node.value.lstrip("-").isdigit() else float(node.value)
    elif kind == "bool":
        scalar.typed = yaml.safe_load(scalar.typed)
    return scalar
