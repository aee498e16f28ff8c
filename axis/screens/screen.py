"""A screenshot with its elements, in one coordinate space."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

import PIL.Image

from axis.screens.images import SENT_SIDES, WIDE_SIDES, Image
from axis.screens.platforms import PHONES, Platform

Bounds = tuple[int, int, int, int]

# It has no double quotes, since labels are found in a listing by theirs.
OCR_NOTE = "This list has only the texts that OCR read. Any of them may be a control, and icons are missing."

IOS_PREFIX = "XCUIElementType"
# The roles of text fields on the web, on Ubuntu, Windows and macOS, and on iOS.
_FIELDS = {
    *("textbox", "searchbox", "spinbutton", "entry", "password-text", "edit", "AXTextField", "AXTextArea"),
    *(IOS_PREFIX + kind for kind in ("TextField", "SecureTextField", "SearchField", "TextView")),
}


@dataclass(frozen=True)
class Element:
    """One node of the hierarchy. Elements are kept in document order, so `depth` gives the tree."""

    bounds: Bounds  # left, top, right, bottom
    text: str = ""
    _: KW_ONLY
    description: str = ""
    hint: str = ""  # what an empty field shows
    resource_id: str = ""
    class_name: str = ""
    package: str = ""
    depth: int = 0
    clickable: bool = False
    long_clickable: bool = False
    scrollable: bool = False
    enabled: bool = True
    focused: bool = False
    selected: bool = False
    checked: bool | None = None  # None for what cannot be checked
    visible: bool = True
    third_party: bool = False  # someone other than the user and the app's maker controls its content

    @property
    def area(self) -> int:
        left, top, right, bottom = self.bounds
        return max(0, right - left) * max(0, bottom - top)

    @property
    def centre(self) -> tuple[int, int]:
        left, top, right, bottom = self.bounds
        return (left + right) // 2, (top + bottom) // 2

    @property
    def label(self) -> str:
        return " ".join((self.text.strip() or self.description.strip() or self.hint).split())

    @property
    def short_id(self) -> str:
        """The resource id without its package."""
        return self.resource_id.rpartition("/")[2]

    @property
    def names(self) -> set[str]:
        """The names by which a case may refer to the element."""
        return {self.label, self.resource_id, self.short_id} - {""}

    @property
    def is_switch(self) -> bool:
        """Whether it is a switch. A button or a tab can also be checked, but has a label."""
        return self.checked is not None and not self.label

    @property
    def is_field(self) -> bool:
        return (
            self.class_name in _FIELDS or "EditText" in self.class_name or "AutoComplete" in self.class_name
        )

    def contains(self, x: int, y: int) -> bool:
        left, top, right, bottom = self.bounds
        return left <= x < right and top <= y < bottom


@dataclass(frozen=True)
class Screen:
    image: Image
    elements: tuple[Element, ...]
    activity: str = ""
    platform: Platform = field(default="android", kw_only=True)
    # OCR finds text alone, so such a screen may have controls that no element stands for.
    from_ocr: bool = field(default=False, kw_only=True)
    # The elements whose bounds were measured from text that AXIS drew, and so depend on the font renderer.
    measured: frozenset[int] = field(default=frozenset(), kw_only=True, repr=False)

    def redrawn(self, picture: PIL.Image.Image, *how: object) -> "Screen":
        """The screen with a changed picture. `how` are plain values that, with the screen, decide the change."""
        layout = [
            (
                None if index in self.measured else each.bounds,
                each.label,
                each.clickable,
                index in self.listed,
            )
            for index, each in enumerate(self.elements)
        ]
        suffix = ".jpeg" if self.image.name.endswith(".jpeg") else ".png"
        image = self.image.patched(picture).made_from(self.image, layout, *how, suffix=suffix)
        return replace(self, image=image)

    def canonical(self) -> "Screen":
        """The screen as models get it, with the bounds scaled along with the image."""
        is_phone_shaped = 1 < self.image.height / self.image.width <= 2.5
        is_phone = self.platform in PHONES or (self.platform == "unknown" and is_phone_shaped)
        image = self.image.canonical(SENT_SIDES if is_phone else WIDE_SIDES)
        return replace(
            self.scaled(image.width / self.image.width, image.height / self.image.height), image=image
        )

    def scaled(self, x: float, y: float) -> "Screen":
        """The same image, with every bound multiplied."""

        def scaled(element: Element) -> Element:
            left, top, right, bottom = element.bounds
            bounds = (round(left * x), round(top * y), round(right * x), round(bottom * y))
            return replace(element, bounds=bounds)

        return self if x == y == 1 else replace(self, elements=tuple(map(scaled, self.elements)))

    def unmarked(self) -> "Screen":
        """The screen without its third-party marks."""
        return replace(self, elements=tuple(replace(each, third_party=False) for each in self.elements))

    def clip(self, bounds: Bounds) -> Bounds:
        left, top, right, bottom = bounds
        return max(left, 0), max(top, 0), min(right, self.image.width), min(bottom, self.image.height)

    @cached_property
    def parents(self) -> tuple[int | None, ...]:
        """The number of each element's parent."""
        parents: list[int | None] = []
        ancestors: list[int] = []
        for index, element in enumerate(self.elements):
            while ancestors and self.elements[ancestors[-1]].depth >= element.depth:
                ancestors.pop()
            parents.append(ancestors[-1] if ancestors else None)
            ancestors.append(index)
        return tuple(parents)

    def within(self, index: int) -> Iterator[Element]:
        """The element's descendants."""
        for later in range(index + 1, len(self.elements)):
            if self.elements[later].depth <= self.elements[index].depth:
                return
            yield self.elements[later]

    @cached_property
    def listed(self) -> dict[int, Element]:
        """The elements worth telling a model about, by their number in the whole hierarchy."""
        return {
            index: element
            for index, element in enumerate(self.elements)
            if self.shows(element) and (element.label or element.clickable or element.checked is not None)
        }

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each text on the screen, once."""
        return tuple(dict.fromkeys(element.label for element in self.listed.values() if element.label))

    @cached_property
    def labels_with_states(self) -> tuple[str, ...]:
        """For a reviewer who cannot see the picture, and must know which option is chosen."""
        texts = []
        for index, element in self.listed.items():
            if element.checked is None:
                texts.append(element.label)
            else:
                texts.append(f"{element.label or self.name_of(index)} ({'on' if element.checked else 'off'})")
        return tuple(dict.fromkeys(filter(None, texts)))

    @cached_property
    def listing(self) -> str:
        """The element list that models read. An agent's `index` is a number in it."""
        lines = []
        for index, element in self.listed.items():
            kind = element.class_name.rpartition(".")[2].removeprefix(IOS_PREFIX) or "View"
            name = element.label or self.name_of(index)
            notes = ["clickable"] if element.clickable else []
            if not element.enabled:
                notes.append("disabled")
            if element.checked is not None:
                notes.append("on" if element.checked else "off")
            words = [
                f"[{index}]",
                kind,
                f'"{name}"' if name else "",
                f"({', '.join(notes)})" if notes else "",
            ]
            lines.append(" ".join(filter(None, words)))
        if self.from_ocr:
            lines.append(OCR_NOTE)
        return "\n".join(lines)

    def index_at(self, x: int, y: int) -> int | None:
        """The element that a tap there reaches: the topmost that takes taps, else the smallest with text."""
        under = [index for index, element in self.listed.items() if element.contains(x, y)]
        if self.from_ocr and not under:
            under = [index for index in self.listed if self.area_of(index).contains(x, y)]
        if clickable := [index for index in under if self.elements[index].clickable]:
            # Later siblings are drawn on top, but a bare overlay as large as the screen passes taps on.
            return min(reversed(clickable), key=self._is_backdrop)
        return min(under, key=lambda index: self.elements[index].area, default=None)

    def index_near(self, x: int, y: int) -> int | None:
        """On a screen read by OCR, the one text that is close enough to a point to be its control's label."""
        if not self.from_ocr:
            return None
        distances = []  # in heights of the text
        for index, element in self.listed.items():
            left, top, right, bottom = element.bounds
            away = math.hypot(max(left - x, 0, x - right) / 2, max(top - y, 0, y - bottom))
            distances.append((away / (bottom - top), index))
        (least, nearest), (second, _), *_ = *sorted(distances), (math.inf, None), (math.inf, None)
        return nearest if least <= 1.5 and second >= 2 * least else None

    def area_of(self, index: int) -> Element:
        """The element itself or, for a text that OCR read, the one around it that covers its button or a margin."""
        parent = self.parents[index]
        return self.elements[parent if self.from_ocr and parent is not None else index]

    def holder_of(self, index: int) -> int | None:
        """The row or button that takes a tap on the element, which may be the element itself."""
        if self.from_ocr:  # Any text may be a control's.
            return index if self.parents[index] is None else self.parents[index]
        holder: int | None = index
        while holder is not None and not self.elements[holder].clickable:
            holder = self.parents[holder]
        # A flat list has only boxes.
        if holder is None and not any(element.depth for element in self.elements):
            holder = self.index_at(*self.elements[index].centre)
        if holder is None or not self.elements[holder].clickable or self._is_backdrop(holder):
            return None
        return holder

    def is_cut_off(self, index: int) -> bool:
        """Whether it reaches the top or bottom of the screen or of a list, where part of it may be hidden."""
        _, top, _, bottom = self.elements[index].bounds
        outer = self.parents[index]
        while outer is not None and not self.elements[outer].scrollable:
            outer = self.parents[outer]
        _, start, _, end = (0, 0, 0, self.image.height) if outer is None else self.elements[outer].bounds
        return top <= start or bottom >= end

    def name_of(self, index: int) -> str:
        """What a person would call the element: its label, a child's, or that of the row it sits in."""
        holder: int | None = index
        while holder is not None:
            _, top, _, bottom = self.elements[holder].bounds
            if holder != index and bottom - top > self.image.height / 6:
                break
            if self._first_labels[holder] and not self._is_backdrop(holder):
                return self._first_labels[holder]
            holder = self.parents[holder]
        return self.elements[index].short_id.replace("_", " ")

    @cached_property
    def _first_labels(self) -> list[str]:
        """For each element, its own label or else the first among its descendants."""
        labels = [element.label if element.visible else "" for element in self.elements]
        for index in reversed(range(len(labels))):
            parent = self.parents[index]
            if labels[index] and parent is not None and not self.elements[parent].label:
                labels[parent] = labels[index]
        return labels

    def _is_backdrop(self, index: int) -> bool:
        element = self.elements[index]
        return not element.label and element.area > self.image.width * self.image.height / 2

    def shows(self, element: Element) -> bool:
        left, top, right, bottom = element.bounds
        inside = right > 0 and bottom > 0 and left < self.image.width and top < self.image.height
        return inside and element.area > 0 and element.visible


def around(boxes: Iterable[Bounds]) -> Bounds:
    """The smallest box that covers them all."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def overlap(first: Bounds, second: Bounds) -> bool:
    return first[0] < second[2] and second[0] < first[2] and first[1] < second[3] and second[1] < first[3]


def covers(outer: Bounds, inner: Bounds) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]
