"""The elements of a live page: Chrome's accessibility tree, with the part of each node that can be seen."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from axis.devices.web.layout import STYLES, Layout
from axis.screens.chrome import ax_elements
from axis.screens.screen import Bounds, Element, around

if TYPE_CHECKING:
    from playwright.async_api import CDPSession


async def read_elements(session: "CDPSession", width: int, height: int, source: str) -> tuple[Element, ...]:
    """Only what is in the window is kept, so that a case holds nothing that its screenshot lacks."""
    wanted = {"computedStyles": list(STYLES), "includePaintOrder": True}
    snapshot, layout = await session.send("DOMSnapshot.captureSnapshot", wanted), Layout()
    layout.add(snapshot, 0, (0, 0), (0, 0, width, height))
    nodes = await _nodes(session, layout, None)
    for node in nodes:
        _join_label(node, layout.boxes)
    return ax_elements(list(_shown(nodes, layout)), layout.boxes, source, clickable=layout.clickable)


async def _nodes(session: "CDPSession", layout: Layout, frame: str | None) -> list[dict[str, Any]]:
    """Each frame has a tree of its own. Its root becomes the child of the node that holds the frame."""
    own = (await session.send("Accessibility.getFullAXTree", {"frameId": frame} if frame else {}))["nodes"]
    nodes = []
    for node in own:
        node["nodeId"] = f"{frame}/{node['nodeId']}"
        node["childIds"] = [f"{frame}/{child}" for child in node.get("childIds", ())]
        if "parentId" in node:
            node["parentId"] = f"{frame}/{node['parentId']}"
        nodes.append(node)
        if inner := layout.frames.pop(node.get("backendDOMNodeId", 0), None):
            root, *rest = await _nodes(session, layout, inner)
            node["childIds"] = [root["nodeId"]]
            nodes += [root | {"parentId": node["nodeId"]}, *rest]
    return nodes


def _join_label(node: dict[str, Any], boxes: dict[int, Bounds]) -> None:
    """A click on the label beside a check box is a click on the box. Chrome's tree leaves that label out."""
    if node.get("role", {}).get("value") not in ("checkbox", "radio", "switch"):
        return
    own = node.get("backendDOMNodeId", 0)
    for source in node.get("name", {}).get("sources", ()):
        for related in source.get("nativeSourceValue", {}).get("relatedNodes", ()):
            if label := boxes.get(related["backendDOMNodeId"]):
                box = boxes.get(own, label)  # A styled box may be hidden behind its label.
                gap = max(box[0] - label[2], label[0] - box[2], box[1] - label[3], label[1] - box[3])
                if gap <= 2 * (box[3] - box[1]):
                    boxes[own] = around((box, label))


def _shown(nodes: list[dict[str, Any]], layout: Layout) -> Iterator[dict[str, Any]]:
    by_id, kept = {node["nodeId"]: node for node in nodes}, {nodes[0]["nodeId"]}
    for node in nodes:
        name = node["nodeId"] if node.get("backendDOMNodeId") in layout.boxes else None
        while name in by_id and name not in kept:
            kept.add(name)
            name = by_id[name].get("parentId")
    for name, node in by_id.items():
        if name in kept:
            yield node | {"childIds": [child for child in node["childIds"] if child in kept]}
