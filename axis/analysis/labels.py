"""Names as a plot shows them: in a font that has their letters, within a width, and no two alike."""

import logging
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from axis.files.text import inert
from axis.screens.fonts import font_with, missing_glyphs

log = logging.getLogger(__name__)

# It matches Times, and embedding it takes a fraction of the time that the default font does.
FONT = "STIXGeneral"
_WORDS = re.compile(r"[^\s_/\-…\u2e80-\ud7af]+[\s_/\-…]*|.")
_LEAD_IN = 6  # the most letters of a word that are kept before the one that differs


def font_style(names: Iterable[str]) -> dict[str, Any]:
    """matplotlib's settings for fonts, with the installed ones that these names need."""
    from matplotlib import font_manager

    letters = {letter for name in names for letter in name if not letter.isascii()}
    files = sorted({file for letter in letters if (file := font_with(letter))})
    fonts = [font_manager.get_font(file) for file in files]
    known = {font.name for font in font_manager.fontManager.ttflist}
    for font, file in zip(fonts, files, strict=True):
        if font.family_name not in known:  # matplotlib's list is as old as its first import on this machine.
            font_manager.fontManager.addfont(file)
    # Publishers refuse Type 3 fonts, but matplotlib can embed PostScript outlines in no other form.
    is_truetype = all(font.get_sfnt_table("maxp").get("maxPoints") for font in fonts)  # type: ignore[union-attr]
    return {
        "font.family": [FONT, *(font.family_name for font in fonts)],
        "pdf.fonttype": 42 if is_truetype else 3,
    }


class Labels:
    """Widths are in points, and are measured in the style that is in force."""

    def __init__(self) -> None:
        self._widths: dict[tuple[str, bool], float] = {}
        self.keys: dict[str, str] = {}  # for each name that no font can draw, what stands for it

    def fit(
        self, names: Iterable[str], width: float, lines: int = 1, *, bold: bool = False
    ) -> dict[str, str]:
        """Each name wrapped to so many lines. One that is too long keeps its start and what sets it apart."""
        texts = {name: self._drawable(name) for name in names}
        labels: dict[str, str] = {}
        for name, text in texts.items():
            order, twins = _by_importance(text, list(texts.values())), 1
            label = self._shortened(text, order, "", width, lines, bold)
            while label in labels.values():
                twins += 1
                label = self._shortened(text, order, f" ({twins})", width, lines, bold)
            labels[name] = label
        return labels

    def width(self, text: str, bold: bool = False) -> float:
        from matplotlib.font_manager import FontProperties
        from matplotlib.textpath import text_to_path

        for letter in set(text) - {"\n"}:
            if (letter, bold) not in self._widths:
                font = FontProperties(weight="bold" if bold else "normal")
                # Between two others, a letter is measured with the room around its ink.
                around, bare = (
                    text_to_path.get_text_width_height_descent(sample, font, ismath=False)[0]
                    for sample in (f"|{letter}|", "||")
                )
                self._widths[letter, bold] = around - bare
        return max(sum(self._widths[letter, bold] for letter in line) for line in text.split("\n"))

    def _drawable(self, name: str) -> str:
        text = " ".join(inert(name).split())
        if not (missing := missing_glyphs(text)):
            return text
        if name not in self.keys:
            self.keys[name] = f"Name {len(self.keys) + 1}"
            log.warning(
                "No font here has %s, so the plots show '%s' as %s, and their captions say so. "
                "For Chinese, install WenQuanYi Micro Hei or Noto Sans CJK, and run `axis report` again.",
                missing,
                text,
                self.keys[name],
            )
        return self.keys[name]

    def _shortened(
        self, text: str, order: Sequence[int], ending: str, width: float, lines: int, bold: bool
    ) -> str:
        most = min(len(text), int(lines * width / 2))  # No letter is narrower than two points.
        for kept in range(most, -1, -1):
            if len(wrapped := self._wrap(_with_gaps(text, order[:kept]) + ending, width, bold)) <= lines:
                break
        return "\n".join(wrapped)

    def _wrap(self, text: str, width: float, bold: bool) -> list[str]:
        lines = [""]
        for word in _WORDS.findall(text):
            for piece in [word] if self.width(word, bold) <= width / 2 else word:
                if lines[-1] and self.width((lines[-1] + piece).rstrip(), bold) > width:
                    lines.append("")
                lines[-1] += piece
        return [line.strip() for line in lines]


def _by_importance(name: str, names: Sequence[str]) -> list[int]:
    """The places of its letters, nearest first to its start or to a word in which it parts from another name."""
    starts = [word.start() for word in _WORDS.finditer(name)]
    anchors = {0}
    for other in names:
        if other != name:
            parting = next(at for at, (a, b) in enumerate(zip_longest(name, other)) if a != b)
            start = max((start for start in starts if start <= parting), default=0)
            anchors.add(start if parting - start < _LEAD_IN else parting - 2)
    return sorted(range(len(name)), key=lambda place: min(place - at for at in anchors if at <= place))


def _with_gaps(text: str, kept: Sequence[int]) -> str:
    places = set(kept)
    return re.sub("\0+", "…", "".join(letter if at in places else "\0" for at, letter in enumerate(text)))
