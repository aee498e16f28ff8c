"""Draws a plain picture of a tree that came without a screenshot, so that no agent is shown a blank."""

import logging
import math
from dataclasses import replace

import PIL.Image
from PIL import ImageDraw

from axis.errors import InputError
from axis.screens.fonts import Font, missing_glyphs
from axis.screens.hierarchy import Hierarchy, Size
from axis.screens.images import MAX_PIXELS, Image
from axis.screens.screen import Bounds, Element, Screen

log = logging.getLogger(__name__)

INK, LINE = (20, 20, 20), (150, 150, 150)
# A tree with no bounds is laid out as a list, in columns.
_CELL, _ROWS, _COLUMNS = (840, 36), 40, 4
_MARGIN = 4


def wireframe(tree: Hierarchy, source: object) -> Screen:
    """The tree over a picture of its texts, and of a box around each control."""
    if not tree.has_bounds:
        tree = _as_list(tree, source)
    picture = PIL.Image.new("RGB", _size(tree, source), "white")
    screen = tree.over(Image.from_picture(picture), source)
    canvas = ImageDraw.Draw(picture)
    largest = 44 if picture.height > picture.width >= 1000 else 20
    for index, element in screen.listed.items():
        left, top, right, bottom = box = screen.clip(element.bounds)
        if element.clickable:
            canvas.rectangle((left, top, right - 1, bottom - 1), outline=LINE, width=2)
        inner = [each for each in screen.within(index) if each.label and screen.shows(each)]
        is_written_inside = any(not each.clickable or each.label == element.label for each in inner)
        words = "" if is_written_inside else element.label
        if element.checked is not None:
            # A switch has the label of its row, which is written there already.
            is_alone = not words or sum(each.label == words for each in screen.listed.values()) == 1
            words = f"[{'on' if element.checked else 'off'}] {words if is_alone else ''}"
        _write(canvas, words, box, largest)
    if missing := missing_glyphs("".join(screen.labels)):
        log.warning(
            "%s: no font here has %s, so the wireframe lacks it. Install Noto Sans CJK.", source, missing[:10]
        )
    return replace(screen, image=Image.from_picture(picture))


def _size(tree: Hierarchy, source: object) -> Size:
    left, _, right, bottom = tree.extent
    if tree.platform == "android" and tree.size:  # The bounds are fractions.
        return 1080, 2400
    margin = max(left, 0) if tree.platform == "android" else 0  # A dialog is centred.
    width, height = tree.size or (max(right + margin, 16), max(bottom, 16))
    scale = max(1, 1080 / min(width, height)) if tree.platform == "ios" else 1
    if width * height * scale**2 > MAX_PIXELS:
        raise InputError(f"{source}: its bounds cover over {MAX_PIXELS:,} pixels. Dump a single screen.")
    return round(width * scale), round(height * scale)


def _as_list(tree: Hierarchy, source: object) -> Hierarchy:
    items = [each for each in tree.elements if each.label or each.clickable]
    if len(items) > _ROWS * _COLUMNS:
        log.warning(
            "%s: only the first %d of its %d elements fit on the wireframe.",
            source,
            _ROWS * _COLUMNS,
            len(items),
        )
    width, height = _CELL
    elements: list[Element] = []
    for number, item in enumerate(items):
        left, top = number // _ROWS * width, number % _ROWS * height
        box = (left + _MARGIN, top + _MARGIN, left + width - _MARGIN, top + height)
        elements.append(replace(item, bounds=box, depth=0))
    columns = min(max(math.ceil(len(items) / _ROWS), 1), _COLUMNS)
    size = (columns * width, min(max(len(items), 12), _ROWS) * height + _MARGIN)
    return replace(tree, elements=tuple(elements), size=size)


def _write(canvas: ImageDraw.ImageDraw, words: str, box: Bounds, largest: int) -> None:
    """Writes them in the largest type that fits the box, and cuts them short if none does."""
    left, top, right, bottom = box
    room, size = right - left - 2 * _MARGIN, min(largest, max((bottom - top) * 0.75, 8))
    words = words[:1000]
    while len(lines := _wrapped(words, Font(size), room)) * size * 1.15 > bottom - top and size > largest / 2:
        size *= 0.9
    lines = lines[: max(1, int((bottom - top) / (size * 1.15)))]
    start = (top + bottom - len(lines) * size * 1.15) / 2
    for number, line in enumerate(lines):
        Font(size).draw(canvas, left + _MARGIN, start + (number * 1.15 + 0.9) * size, line, INK)


def _wrapped(words: str, font: Font, room: int) -> list[str]:
    lines: list[str] = []
    while words:
        fitting = max(1, int(len(words) * min(1, room / max(font.width(words), 1))))
        if fitting < len(words) and (space := words.rfind(" ", 0, fitting + 1)) > 0:
            fitting = space
        lines.append(words[:fitting])
        words = words[fitting:].lstrip()
    return lines
