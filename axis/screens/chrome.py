"""Chrome's accessibility tree, as the DevTools protocol's `Accessibility.getFullAXTree` gives it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from axis.errors import InputError
from axis.screens.hierarchy import MAX_DEPTH, MAX_NODES, Hierarchy, box_of, text_in, too_deep, too_many
from axis.screens.screen import Bounds, Element, around

_CONTROLS = {
    *("button", "link", "checkbox", "radio", "switch", "tab", "option", "treeitem", "combobox", "slider"),
    *("menuitem", "menuitemcheckbox", "menuitemradio", "textbox", "searchbox", "spinbutton"),
    *("DisclosureTriangle", "ColorWell", "Date", "DateTime", "InputTime"),
}
# These listen for clicks on what they hold, or beside it.
_BACKDROPS = {"RootWebArea", "LabelText", "dialog", "alertdialog"}
_SKIPPED = {"InlineTextBox", "LineBreak", "ListMarker"}
# These only wrap or style what they hold.
_WRAPPERS = {"", "none", "generic", "paragraph", "LabelText", "strong", "emphasis", "code", "time", "mark"}


def ax_elements(
    nodes: Sequence[Any], boxes: Mapping[int, Bounds], source: object, *, clickable: Collection[int] = ()
) -> tuple[Element, ...]:
    """The nodes that show, with each text once. `boxes` and `clickable` go by `backendDOMNodeId`.

    A text that is painted is an element's `text`. Any other name, such as an aria-label, is its `description`.
    """
    reader = _Reader(nodes, boxes, set(clickable), source)
    children = {child for node in nodes for child in _child_ids(node)}
    roots = [str(node["nodeId"]) for node in nodes if str(node["nodeId"]) not in children]
    elements = [element for root in roots for element in reader.read(root, 0)]
    if len(elements) > MAX_NODES:
        raise too_many(source)
    return tuple(elements)


def saved_tree(nodes: list[Any], extras: object, source: object) -> Hierarchy:
    """A tree from a file. The protocol gives no boxes, but WebArena adds them, and BrowserGym has them in `extras`."""
    if len(nodes) > 5 * MAX_NODES:  # Most of them are no elements.
        raise too_many(source)
    if not all(isinstance(node, dict) and isinstance(node.get("nodeId"), str | int) for node in nodes):
        raise InputError(f"{source}: a node has no nodeId. Save what Accessibility.getFullAXTree returns.")
    nodes = [node | {"backendDOMNodeId": number} for number, node in enumerate(nodes)]
    numbers = {str(node["nodeId"]): number for number, node in enumerate(nodes)}
    boxes: dict[int, Bounds] = {}
    clickable = set()
    for number, node in enumerate(nodes):
        extra = extras.get(text_in(node, "browsergym_id")) if isinstance(extras, dict) else None
        extra = extra if isinstance(extra, dict) else {}
        if box := node.get("union_bound") or node.get("boundingBox") or extra.get("bbox"):
            box = [box.get(key) for key in ("x", "y", "width", "height")] if isinstance(box, dict) else box
            boxes[number] = box_of(box, f"{source}, node {number + 1}")
        if extra.get("clickable"):
            clickable.add(number)
    has_boxes = bool(boxes)
    for number, box in list(boxes.items()):
        # BrowserGym measures tags alone, and a text lies within its tag.
        for child in (numbers[each] for each in _child_ids(nodes[number]) if each in numbers):
            if _value(nodes[child], "role") == "StaticText":
                boxes.setdefault(child, box)
    everywhere = boxes if has_boxes else dict.fromkeys(range(len(nodes)), (0, 0, 0, 0))
    if not (elements := ax_elements(nodes, everywhere, source, clickable=clickable)):
        raise InputError(f"{source}: has no nodes that show. Save the tree again, once the page has loaded.")
    return Hierarchy(elements, platform="web", density=1)


class _Reader:
    def __init__(
        self, nodes: Sequence[Any], boxes: Mapping[int, Bounds], clickable: set[int], source: object
    ) -> None:
        self._unread = {str(node["nodeId"]): node for node in nodes}
        self._boxes, self._clickable, self._source = boxes, clickable, source

    def read(self, node_id: str, level: int) -> list[Element]:
        """The node's elements in document order, with depths that count from it."""
        if level >= MAX_DEPTH:
            raise too_deep(self._source)
        node = self._unread.pop(node_id, None)
        if node is None or _value(node, "role") in _SKIPPED:
            return []
        inside: list[Element] = []
        for child in _child_ids(node):
            inside += self.read(child, level + 1)
        dom_id = node.get("backendDOMNodeId")
        if node.get("ignored") or not isinstance(dom_id, int) or dom_id not in self._boxes:
            return inside
        element = _element(node, self._boxes[dom_id], dom_id in self._clickable)
        return _joined(element, inside, _name_source(node))


def _element(node: dict[str, Any], box: Bounds, has_listener: bool) -> Element:
    role, name = _value(node, "role"), _value(node, "name")
    states = {text_in(each, "name"): _value(each, "value").lower() for each in _dicts(node.get("properties"))}
    # A box with suggestions and a rich-text editor take typing, as a plain field does.
    if "editable" in states and states.get("focusable") == "true" and role in ("combobox", "generic"):
        role = "textbox"
    checked = states.get("checked", states.get("pressed"))
    is_placeholder = _name_source(node) == "placeholder"
    return Element(
        box,
        name if role == "StaticText" else _value(node, "value") if role != "slider" else "",
        description="" if is_placeholder or role in ("StaticText", "RootWebArea") else name,
        hint=name if is_placeholder else "",
        class_name=role,
        clickable=role in _CONTROLS or (has_listener and role not in _BACKDROPS),
        scrollable=role == "RootWebArea",
        enabled=states.get("disabled") != "true",
        focused=states.get("focused") == "true" and role != "RootWebArea",
        selected=states.get("selected") == "true",
        checked=None if checked is None else checked == "true",
    )


def _joined(element: Element, inside: list[Element], name_source: str) -> list[Element]:
    """The element and its descendants, less whatever would say the same thing twice."""
    if element.is_field:
        return [element]
    if element.class_name == "StaticText":
        return [element] if element.label else []
    if element.class_name in _WRAPPERS and not element.clickable and (inside or not element.label):
        return inside
    if not inside:
        # The label of <input type=submit> is painted by the browser, and has no box of its own.
        if name_source in ("contents", "value") and not element.text:
            element = replace(element, text=element.description, description="")
        is_worth_keeping = element.clickable or element.label or element.class_name == "RootWebArea"
        return [element] if is_worth_keeping else []
    if element.clickable and not element.label and len(inside) == 1 and not inside[0].clickable:
        return [replace(element, text=inside[0].text, description=inside[0].description)]
    said = "".join("".join(each.label.split()) for each in inside)
    repeats = name_source == "contents" or "".join(element.description.split()) == said
    is_plain = not any(each.clickable or each.checked is not None for each in inside)
    if repeats and is_plain and element.description and _is_one_text(inside):
        painted = [each for each in inside if each.text]
        if not painted:
            return [element]
        text = element.description if len(painted) > 1 else painted[0].text
        bounds = element.bounds if element.clickable else around(each.bounds for each in painted)
        description = "" if text.split() == element.description.split() else element.description
        return [replace(element, bounds=bounds, text=text, description=description)]
    # The name of a table or a landmark would be taken for the name of every blank spot in it.
    if repeats or not (element.clickable or "dialog" in element.class_name):
        element = replace(element, description="")
    return [element, *(replace(each, depth=each.depth + 1) for each in inside)]


def _is_one_text(elements: list[Element]) -> bool:
    """Whether they have one label among them, or are runs of text side by side on one line."""
    labelled = [each for each in elements if each.label]
    if len(labelled) <= 1:
        return True
    share_a_line = max(each.bounds[1] for each in labelled) < min(each.bounds[3] for each in labelled)
    return share_a_line and all(each.class_name == "StaticText" for each in labelled)


def _name_source(node: dict[str, Any]) -> str:
    """Where the name is from: `contents`, `placeholder`, or an attribute such as `value` or `aria-label`."""
    name = node.get("name")
    sources = _dicts(name.get("sources")) if isinstance(name, dict) else []
    used = next((each for each in sources if _value(each, "value") and not each.get("superseded")), {})
    return text_in(used, "attribute", "type")


def _value(node: dict[str, Any], key: str) -> str:
    return text_in(wrapped, "value") if isinstance(wrapped := node.get(key), dict) else ""


def _child_ids(node: dict[str, Any]) -> list[str]:
    return list(map(str, ids)) if isinstance(ids := node.get("childIds"), list) else []


def _dicts(items: object) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
