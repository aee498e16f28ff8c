"""YAML files checked against a schema, with errors that name the line and the fix."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from axis.errors import InputError
from axis.files.schema import Keys, S, Scalar, cause_of, explain
from axis.files.text import read_text
from axis.files.yaml_loader import Loader
from axis.files.yaml_traps import as_written, doubt_in, needs_quotes, syntax_fault, trap_in

log = logging.getLogger(__name__)

MAX_YAML_BYTES = 1_000_000
MAX_YAML_VALUES = 100_000
# After a slip, a setting's name runs on into its value, which may be a secret.
_VALUE_START = re.compile(r":| (?=[!-~]{16})")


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
            line, fix = syntax_fault(text, error)
            raise InputError(f"{path}, line {line}: not valid YAML ({error.problem}). {fix}") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise InputError(f"{path}, line {line}: holds a control character. Remove it.") from None
        except RecursionError:
            raise InputError(f"{path}: is nested too deeply. Flatten it.") from None
        if not (roots and isinstance(roots[0], yaml.MappingNode)):
            raise InputError(f"{path}: holds no settings. Write them as `key: value` lines.")
        if roots[1:]:
            line = roots[1].start_mark.line + 1
            raise InputError(f"{path}, line {line}: a second document starts. Remove the `---` above it.")
        return cls(path, text, roots[0])

    def parse(self, schema: type[S]) -> S:
        try:
            data = self._build(self.root, (), iter(range(MAX_YAML_VALUES)))
        except RecursionError:
            raise InputError(f"{self.path}: an alias refers to itself. Write the value out.") from None
        for key, value in self.root.value:
            if _only_holds_anchors(key.value, value, list(schema.model_fields)):
                data.pop(key.value, None)
        return self.validate(data, schema)

    def validate(self, data: Any, schema: type[S], keys: Keys = ()) -> S:
        """`data` is what stands at `keys` in this file, or was made from that."""
        try:
            return schema.model_validate(data)
        except ValidationError as error:
            first = cause_of(error)
            raise InputError(f"{self.place((*keys, *first['loc']))}: {explain(first, schema)}") from None

    def place(self, keys: Keys) -> str:
        """The file, line and name of a setting, or of the nearest thing around it that is there."""
        node: yaml.Node = self.root
        line, found = None, []
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                pair = next((pair for pair in node.value if pair[0].value == key), None)
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
                pair = (node.value[key], node.value[key])
            else:
                pair = None
            if pair:
                line, node = pair[0].start_mark.line + 1, pair[1]
                found.append(f"[{key + 1}]" if isinstance(key, int) else f".{_VALUE_START.split(key)[0]}")
        return f"{self.path}, line {line}, {''.join(found)[1:]}" if line else str(self.path)

    def _build(self, node: yaml.Node, keys: Keys, budget: Iterator[int]) -> Any:
        where = f"{self.path}, line {node.start_mark.line + 1}"
        if next(budget, None) is None:
            raise InputError(f"{where}: expands to over {MAX_YAML_VALUES:,} values. Use fewer aliases.")
        if not node.tag.startswith("tag:yaml.org,2002:") or "python/" in node.tag:
            raise InputError(f"{where}: YAML reads '{node.tag}' as a tag. Put the value in quotes.")
        if trap := trap_in(node, keys):
            raise InputError(f"{where}: {trap}")
        if doubt := doubt_in(node, keys):
            log.warning("%s: %s", where, doubt)
        if isinstance(node, yaml.SequenceNode):
            return [self._build(item, (*keys, index), budget) for index, item in enumerate(node.value)]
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
            built = self._build(value, (*keys, key.value), budget)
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
        if re.search("[\x85\u2028\u2029]", value):
            style = '"'  # In any other style, these are read back as line breaks.
        elif tag.endswith(":str") and needs_quotes(value):
            style = "'"
        return super().represent_scalar(tag, value, style)


def as_yaml(data: dict[str, Any] | list[Any]) -> str:
    return yaml.dump(data, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=110)


def _only_holds_anchors(key: str, value: yaml.Node, known: list[str]) -> bool:
    """Whether a key is there for aliases to point at, as `defaults: &defaults` is, and is no misspelling."""
    parts = [part for _, part in value.value] if isinstance(value, yaml.MappingNode) else []
    anchored = [as_written(node).startswith("&") for node in (value, *parts)]
    is_holder = anchored[0] or (bool(parts) and all(anchored[1:]))
    return key.startswith("x-") or (is_holder and not get_close_matches(key.lower(), known, cutoff=0.75))


def _scalar(node: yaml.ScalarNode) -> Scalar | None:
    kind = node.tag.rpartition(":")[2]
    if kind == "null":
        return None
    # JSON spells an emoji as the escapes of its two surrogates.
    scalar = Scalar(node.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass"))
    scalar.typed = str(scalar)
    if re.match(r"(&\S+\s+)?!!str\s", as_written(node)):
        return scalar
    # Numbers are JSON's, since YAML 1.1 reads 010 as 8, 12:30 as 750 and 1e-1 as text.
    if (not node.style or kind in ("int", "float")) and re.fullmatch(
        r"-?((0|[1-9]\d{0,99})(\.\d+)?|\.\d+)([eE][+-]?\d\d?)?", node.value, re.ASCII
    ):
        scalar.typed = int(node.value) if node.value.lstrip("-").isdigit() else float(node.value)
    elif not node.style and re.fullmatch(r"0x[0-9a-fA-F]{1,16}|0o[0-7]{1,20}", node.value):
        scalar.typed = int(node.value, 0)
    elif kind == "bool":
        scalar.typed = Loader.bool_values.get(scalar.lower(), scalar.typed)
    return scalar
