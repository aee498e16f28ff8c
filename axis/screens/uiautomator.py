"""The XML of `uiautomator dump`, and of Appium, which names each tag after its class."""

import re
from collections import Counter
from xml.etree.ElementTree import Element as Node
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from axis.errors import InputError
from axis.screens.hierarchy import MAX_NODES, Hierarchy, flatten, too_many
from axis.screens.screen import Element, Screen

_START = re.compile(r"<(\?xml|!DOCTYPE|!ENTITY|hierarchy)")
_BOUNDS = re.compile(r"\[(-?\d{1,10}),(-?\d{1,10})\]\[(-?\d{1,10}),(-?\d{1,10})\]")
_REFERENCES = re.compile(r"(?:&#(?:[0-9]{1,12}|x[0-9a-fA-F]{1,12});)+")
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def parse_xml(xml: str, source: object = "The hierarchy") -> Hierarchy:
    """Every node of a dump, hidden ones too."""
    root = _root(xml, source)
    if root.tag == "AppiumAUT" or root.tag.startswith("XCUI"):
        raise InputError(f"{source}: is an iOS page source. Only Android trees are read.")
    if root.tag != "hierarchy" or not any(node.get("bounds") for node in root.iter()):
        raise InputError(f"{source}: has no nodes under <hierarchy>. Save one with `uiautomator dump`.")
    return Hierarchy(flatten(list(root), list, _element, source), root.get("activity", ""))


def parse_bounds(text: str) -> tuple[int, ...] | None:
    match = _BOUNDS.fullmatch(text.replace(" ", ""))
    return tuple(map(int, match.groups())) if match else None


def _root(xml: str, source: object) -> Node:
    # The shell's words may stand before a dump, and a dump to /dev/tty has a sentence after it.
    start = found.start() if (found := _START.search(xml)) else 0
    head, closing, _ = xml[start:].rpartition("</hierarchy>")
    text = (head + closing or xml[start:]).strip()
    if text.count("<") - text.count("</") > MAX_NODES + 2:
        raise too_many(source)
    try:
        root: Node = fromstring(_NOT_XML.sub("\ufffd", _REFERENCES.sub(_mend, text)), forbid_dtd=True)
    except DefusedXmlException:
        raise InputError(f"{source}: declares a DTD or entities, which no dump does. Remove them.") from None
    except (ParseError, ValueError) as error:
        cause = error if text.startswith("<") else f"it reads {text[:80]!r}"
        raise InputError(f"{source}: is not valid XML ({cause}). Dump the screen again.") from None
    return root


def _mend(match: re.Match[str]) -> str:
    """Android writes an emoji as two surrogates, and control characters as they are. XML allows neither."""
    numbers = [int(n[1:], 16) if n[0] == "x" else int(n) for n in match[0][2:-1].split(";&#")]
    text = "".join(chr(number) if number <= 0x10FFFF else "\ufffd" for number in numbers)
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return "".join(f"&#{ord(character)};" for character in _NOT_XML.sub("\ufffd", text))


def _element(node: Node, depth: int, place: str) -> Element:
    # Appium gives a toast no bounds.
    if not (numbers := parse_bounds(node.get("bounds", "[0,0][0,0]"))):
        raise InputError(
            f"{place}: bounds is {node.get('bounds', '')[:60]!r}. Write it as [left,top][right,bottom]."
        )
    left, top, right, bottom = numbers

    def flag(name: str, default: str = "false") -> bool:
        return node.get(name, default).lower() == "true"

    return Element(
        bounds=(left, top, right, bottom),
        text=node.get("text", ""),
        description=node.get("content-desc", ""),
        hint=node.get("hint", ""),
        resource_id=node.get("resource-id", ""),
        class_name=node.get("class", "" if node.tag == "node" else node.tag),
        package=node.get("package", ""),
        depth=depth,
        clickable=flag("clickable"),
        long_clickable=flag("long-clickable"),
        scrollable=flag("scrollable"),
        enabled=flag("enabled", "true"),
        focused=flag("focused"),
        selected=flag("selected"),
        checked=flag("checked") if flag("checkable") else None,
        visible=flag("visible-to-user", "true") and flag("displayed", "true"),
        third_party=flag("third-party"),
    )


def as_xml(screen: Screen) -> str:
    """The tree as `uiautomator dump` would write it, with the activity and the third-party marks added."""
    lines = ["<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"]
    lines.append(f"<hierarchy {_attributes({'activity': screen.activity})}>")
    siblings: Counter[int | None] = Counter()
    following = [*(element.depth for element in screen.elements[1:]), 0]
    for element, parent, next_depth in zip(screen.elements, screen.parents, following, strict=True):
        ending = ">" if next_depth > element.depth else " />"
        lines.append(f"{'  ' * (element.depth + 1)}<node {_node(element, siblings[parent])}{ending}")
        lines += [f"{'  ' * depth}</node>" for depth in range(element.depth, next_depth, -1)]
        siblings[parent] += 1
    return "\n".join([*lines, "</hierarchy>", ""])


def _node(element: Element, index: int) -> str:
    unusual = {"hint": element.hint, "third-party": element.third_party}
    return _attributes(
        {
            "index": index,
            "text": element.text,
            "resource-id": element.resource_id,
            "class": element.class_name,
            "package": element.package,
            "content-desc": element.description,
            "checkable": element.checked is not None,
            "checked": bool(element.checked),
            "clickable": element.clickable,
            "enabled": element.enabled,
            "focused": element.focused,
            "scrollable": element.scrollable,
            "long-clickable": element.long_clickable,
            "selected": element.selected,
            "bounds": "[{},{}][{},{}]".format(*element.bounds),
            **({} if element.visible else {"visible-to-user": False}),
            **{name: value for name, value in unusual.items() if value},
        }
    )


def _attributes(values: dict[str, object]) -> str:
    def written(value: object) -> str:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return escape(_NOT_XML.sub("\ufffd", text), _ESCAPES)

    return " ".join(f'{name}="{written(value)}"' for name, value in values.items())
