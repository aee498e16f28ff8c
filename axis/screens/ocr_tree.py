"""Makes elements of the text that OCR finds, for a screenshot that has no tree, or a tree that has no bounds.

Each phrase is an element, inside an unlabelled one that is the area where a tap counts as a tap on it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from axis.screens.images import Image
from axis.screens.ocr import Line, read_image, word_spans
from axis.screens.screen import Bounds, Element, around, overlap

# In heights of the line of text:
_GAP = 0.7  # between two words that are not one phrase
_PADDING = 0.5  # that any control has around its text
_REACH = (12, 1.5)  # from a text to its button's edge, across and down

_CONTRAST = 8
_HAN = re.compile("[\u3400-\u9fff]")


def ocr_elements(image: Image, unplaced: Sequence[Element] = ()) -> tuple[Element, ...]:
    """The screenshot's phrases. One that has the text of an `unplaced` element takes its role and state.

    The others of `unplaced` follow with empty bounds, so they are kept and do not show.
    """
    pixels = np.asarray(image.open())
    # A sentence may hold a button's name. It is parted there only if the tree has no such sentence.
    texts = {_painted(each) for each in unplaced}
    controls = {_painted(each) for each in unplaced if each.clickable} - {""}
    phrases: list[Line] = []
    for line in read_image(image):
        letters = _letters(line.text)
        phrases += _phrases(line, pixels, () if any(letters in text for text in texts) else controls)
    phrases = _without_icons(phrases)
    matches = _matches(phrases, unplaced)
    elements = []
    for number, phrase in enumerate(phrases):
        others = [other.bounds for other in phrases if other is not phrase]
        area = _outline(pixels, phrase.bounds, others) or _padded(phrase.bounds, others)
        known = (
            unplaced[matches[number]] if number in matches else Element(area, phrase.text, class_name="Text")
        )
        elements += [Element(area), replace(known, bounds=phrase.bounds, depth=1)]
    placed = set(matches.values())
    rest = (each for number, each in enumerate(unplaced) if number not in placed and _is_telling(each))
    return (*elements, *(replace(each, depth=0) for each in rest))


def fits(elements: Sequence[Element], image: Image) -> bool:
    """Whether a tree may be this picture's: OCR finds a third of its texts there."""
    read = "".join(_letters(line.text) for line in read_image(image))
    texts = {_letters(each.text) for each in elements if each.visible} - {""}
    return 3 * sum(text[:20] in read for text in texts) >= len(texts)


def _phrases(line: Line, pixels: Any, controls: Collection[str]) -> Iterator[Line]:
    """OCR joins the labels of neighbouring buttons into one line. This parts them again."""
    left, top, right, bottom = line.bounds
    start, spans, cuts = 0, word_spans(line), _around_controls(line, controls)
    for number, (before, after) in enumerate(pairwise(line.words), 1):
        if number in cuts or _are_apart(before.bounds, after.bounds, pixels[top:bottom]):
            middle, margin = (before.bounds[2] + after.bounds[0]) // 2, (bottom - top) // 5
            end = spans[number][0]
            yield Line(
                line.text[start:end].strip(), (left, top, min(before.bounds[2] + margin, middle), bottom)
            )
            left, start = max(after.bounds[0] - margin, middle), end
    yield Line(line.text[start:].strip(), (left, top, right, bottom))


def _are_apart(before: Bounds, after: Bounds, strip: Any) -> bool:
    """Whether a wide gap or an upright edge lies between two words. Their boxes are rough, so the pixels decide."""
    height = len(strip)
    between = strip[:, max(before[2] - height // 3, 0) : after[0] + height // 3]
    if not between.size:
        return False
    ground = np.median(between.reshape(-1, 3), axis=0)
    # An edge has one colour all the way down, which no letter and no photograph has.
    is_even = np.ptp(between[1:-1] if height > 2 else between, axis=0).max(axis=1) <= 2 * _CONTRAST
    is_edge = is_even & (_differs(between, ground).mean(axis=0) > 0.9)
    # A border or an underline runs through the gaps too.
    is_blank = ~_differs(between[height // 4 : height - height // 4], ground).any(axis=0)
    widest = max((len(list(run)) for blank, run in groupby(is_blank) if blank), default=0)
    return bool(is_edge.any()) or max(widest, after[0] - before[2]) > _GAP * height


def _around_controls(line: Line, controls: Collection[str]) -> set[int]:
    """The numbers of the words at which the label of a known control starts or has ended."""
    words, cuts, start = [_letters(word.text) for word in line.words], set(), 0
    while controls and start < len(words):
        ends = (end for end in range(len(words), start, -1) if "".join(words[start:end]) in controls)
        if end := next(ends, None):
            cuts |= {start, end}
        start = end or start + 1
    return cuts


def _differs(pixels: Any, ground: Any) -> Any:
    return np.abs(pixels - ground).max(axis=2) > _CONTRAST


def _without_icons(phrases: list[Line]) -> list[Line]:
    """OCR reads a magnifier as Q and a menu as 三. A lone digit stays, and so does a lone character among Chinese."""
    written = "".join(_letters(phrase.text) for phrase in phrases)
    is_chinese = len(_HAN.findall(written)) > len(written) / 8
    return [
        phrase
        for phrase in phrases
        if len(letters := _letters(phrase.text)) > 1
        or letters.isdigit()
        or (is_chinese and _HAN.match(letters))
    ]


def _outline(pixels: Any, box: Bounds, others: Sequence[Bounds]) -> Bounds | None:
    """The button or field around a text, if the picture shows four straight edges with no other text between them."""
    left, top, right, bottom = box
    if not (inside := pixels[top:bottom, left:right]).size:
        return None
    ground = np.median(inside.reshape(-1, 3), axis=0)
    across, down = (round(reach * (bottom - top)) for reach in _REACH)

    def edge(band: Any) -> int | None:
        """How many rows of the band, counted from the text, come before one that has another colour all along."""
        differs = _differs(band, ground).mean(axis=1) > 0.9
        return int(differs.argmax()) if differs.any() else None

    above = edge(pixels[max(top - down, 0) : top, left:right][::-1])
    below = edge(pixels[bottom : bottom + down, left:right])
    if above is None or below is None:
        return None
    before = edge(pixels[top:bottom, max(left - across, 0) : left].swapaxes(0, 1)[::-1])
    after = edge(pixels[top:bottom, right : right + across].swapaxes(0, 1))
    if before is None or after is None:
        return None
    outline = (left - before, top - above, right + after, bottom + below)
    return None if any(overlap(outline, other) for other in others) else outline


def _padded(box: Bounds, others: Sequence[Bounds]) -> Bounds:
    """The box with a margin that goes at most a third of the way to the next text."""
    left, top, right, bottom = box
    most = round(_PADDING * (bottom - top))
    beside = [other for other in others if other[1] < bottom and top < other[3]]
    in_column = [other for other in others if other[0] < right + most and left - most < other[2]]
    gaps = (
        [left - other[2] for other in beside if other[0] < left],
        [top - other[3] for other in in_column if other[1] < top],
        [other[0] - right for other in beside if other[2] > right],
        [other[1] - bottom for other in in_column if other[3] > bottom],
    )
    before, above, after, below = (min([most, *(gap // 3 for gap in side)]) for side in gaps)
    return around([box, (left - before, top - above, right + after, bottom + below)])


def _matches(phrases: Sequence[Line], unplaced: Sequence[Element]) -> dict[int, int]:
    """For a phrase's number, that of the element with its text. Repeats pair up in order, if they are as many."""
    seen, named = defaultdict(list), defaultdict(list)
    for number, phrase in enumerate(phrases):
        seen[_letters(phrase.text)].append(number)
    for number, element in enumerate(unplaced):
        named[_painted(element)].append(number)
    pairs = (
        zip(numbers, named[text], strict=True)
        for text, numbers in seen.items()
        if len(numbers) == len(named[text])
    )
    return dict(pair for each in pairs for pair in each)


def _painted(element: Element) -> str:
    """The letters that the picture should show for it. A check box's name is written beside it."""
    return _letters(
        element.text or element.hint or (element.description if element.checked is not None else "")
    )


def _is_telling(element: Element) -> bool:
    return bool(element.label or element.clickable)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
