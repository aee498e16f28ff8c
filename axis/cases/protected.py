"""What a redacted case must protect: whatever an agent can still read on its screen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from axis.cases.personal import Found, plain
from axis.screens.screen import Screen

_COUNTRY_CODE = re.compile(r"^\(?\+(?:1|\d{2,3}\b)")


@dataclass(frozen=True)
class Repainting:
    """The texts of one redacted screen. Text that is only in the image is in neither list."""

    drawn: Sequence[tuple[str, str]]  # each text that the picture is known to show, before and after
    tree: Sequence[str]  # after
    is_dialog: bool = False  # The picture also shows a page behind it, which the tree lacks.

    def protected(self, value: str, stand_in: str, found: Sequence[Found]) -> tuple[str, ...]:
        """What takes a protected value's place. `found` is the personal data in the value.

        The value itself stays unless it was seen to leave the picture, or its disclosure would go unnoticed.
        """
        # A number is the same whatever words stand around it. A name may be another person's too.
        has_shape = found and all(each.kind != "text" for each in found)
        parts = [each.value for each in found] if has_shape else [value]
        if self.is_dialog or not all(map(self._is_gone, parts)):
            return (value, stand_in) if stand_in != value and self.in_tree(stand_in) else (value,)
        if stand_in != value and self.shows(stand_in):
            return (stand_in,)
        return (self._painted_over(value) or stand_in,)

    def shows(self, value: str) -> bool:
        return bool(_find(value, [new for _, new in self.drawn]))

    def in_tree(self, value: str) -> bool:
        return bool(_find(value, self.tree))

    def _is_gone(self, value: str) -> bool:
        return bool(_find(value, [old for old, _ in self.drawn])) and not self.shows(value)

    def _painted_over(self, value: str) -> str:
        """What stands in its place, where it was a part of a longer number or was split over elements."""
        # A stand-in is as long as what it replaces, unless that is an email.
        pairs = [(old, new) for old, new in self.drawn if len(plain(old)) == len(plain(new))]
        match = _find(value, [old for old, _ in pairs])
        return plain(" ".join(new for _, new in pairs))[match.start() : match.end()] if match else ""


def is_dialog(screen: Screen) -> bool:
    """Whether the tree starts well down the picture, as that of a dialog or a bottom sheet does."""
    return min((element.bounds[1] for element in screen.elements), default=0) > screen.image.height / 6


def _find(value: str, texts: Sequence[str]) -> re.Match[str] | None:
    """The value however it is cased, spaced or split over the texts, but not inside a longer number or word."""
    if not (letters := re.sub(r"[\W_]", "", plain(_COUNTRY_CODE.sub("", value)).lower())):
        return None
    before, after = (r"\d" if edge.isdigit() else "[a-z]" for edge in (letters[0], letters[-1]))
    body = r"[\W_]*".join(map(re.escape, letters))
    start = rf"(?:(?<!{before})|(?<=\+1)|(?<=\+\d\d))"  # A country code may be joined on.
    return re.search(rf"{start}{body}(?!{after})", plain(" ".join(texts)), re.IGNORECASE)
