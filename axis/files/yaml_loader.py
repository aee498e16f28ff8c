"""PyYAML's loader, taught the valid YAML that it refuses."""

import re
from typing import Any

import yaml

# A tab is white space wherever it does not indent, and `?` is a letter wherever it does not start a key.
_TABS = re.compile(r"(?<=[^\s\\])[ \t]+|^[ \t]+(?=#|$)", re.MULTILINE)
_QUESTION_MARKS = re.compile(r"(?<=[^\s\[{,-]) *\?+")


class Loader(yaml.SafeLoader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        is_json = text.lstrip().startswith("{")
        spaced = text.replace("\t", " ") if is_json else _TABS.sub(lambda run: " " * len(run[0]), text)
        self._syntax = _QUESTION_MARKS.sub(lambda run: run[0].replace("?", "¿"), spaced) + "\0"

    def peek(self, index: int = 0) -> str:
        """The scanner finds its way with this, and takes the values from the text itself."""
        return self._syntax[self.pointer + index]

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if not isinstance(event, yaml.AliasEvent):
            self.anchors.pop(event.anchor, None)  # An anchor's name may be used again.
        return super().compose_node(parent, index)
