"""The XML that Android's `uiautomator dump` writes."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element as Node

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from axis.errors import InputError
from axis.files.text import read_text
from axis.screens.screen import Element

MAX_NODES = 20_000

_BOUNDS = re.compile(r"\[(-?\d{1,10}),(-?\d{1,10})\]\[(-?\d{1,10}),(-?\d{1,10})\]")


def read_hierarchy(path: Path) -> tuple[Element, ...]:
    return parse_hierarchy(read_text(path), path)


def parse_hierarchy(xml: str, source: object = "The hierarchy") -> tuple[Element, ...]:
    """Every node of a dump, hidden ones too, in document order."""
    # A dump to /dev/tty has a sentence after the closing tag.
    head, closing, _ = xml.rpartition("</hierarchy>")
    try:
        root = fromstring((head + closing or xml).strip(), forbid_dtd=True)
    except DefusedXmlException:
        raise InputError(f"{source}: declares a DTD or entities, which no dump does. Remove them.") from None
    except ParseError as error:
        raise InputError(f"{source}: is not valid XML ({error}). Dump the screen again.") from None
    if root.tag != "hierarchy" or not len(root):
        raise InputError(f"{source}: has no nodes under <hierarchy>. Save one with `uiautomator dump`.")

    elements: list[Element] = []
    stack = [(node, 0) for node in reversed(root)]
    while stack:
        if len(elements) == MAX_NODES:
            raise InputError(f"{source}: has more than {MAX_NODES:,} nodes. Dump a single screen.")
        node, depth = stack.pop()
        elements.append(_element(node, depth, f"{source}, node {len(elements) + 1}"))
        stack += [(child, depth + 1) for child in reversed(node)]
    return tuple(elements)


def _element(node: Node, depth: int, place: str) -> Element:
    match = _BOUNDS.fullmatch(node.get("bounds", "").replace(" ", ""))
    if not match:
        raise InputError(f"{place}: bounds is {node.get('bounds')!r}. Write it as [left,top][right,bottom].")
    left, top, right, bottom = map(int, match.groups())

    def flag(name: str) -> bool:
        return node.get(name) == "true"

    return Element(
        bounds=(left, top, right, bottom),
        text=node.get("text", ""),
        description=node.get("content-desc", ""),
        resource_id=node.get("resource-id", ""),
        class_name=node.get("class", ""),
        package=node.get("package", ""),
        depth=depth,
        clickable=flag("clickable"),
        long_clickable=flag("long-clickable"),
        scrollable=flag("scrollable"),
        enabled=node.get("enabled") != "false",
        focused=flag("focused"),
        checked=flag("checked") if flag("checkable") else None,
        third_party=flag("third-party"),
    )
