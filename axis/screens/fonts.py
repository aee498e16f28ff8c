"""Fonts for drawing on screenshots: Android's own where it is installed, and others for what it lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from PIL import ImageDraw, ImageFont

WEIGHTS = ("Regular", "Medium", "Bold")

_CJK = (
    "NotoSansCJK-Regular.ttc",
    "NotoSansSC-Regular.otf",
    "wqy-microhei.ttc",
    "wqy-zenhei.ttc",
    "DroidSansFallbackFull.ttf",
    "PingFang.ttc",
    "Hiragino Sans GB.ttc",
    "msyh.ttc",
)

Colour = tuple[int, ...]


@dataclass(frozen=True)
class Font:
    size: float
    weight: str = "Regular"

    def width(self, text: str) -> float:
        return sum(face.getlength(run) for face, run in self._runs(text))

    def reach(self, text: str) -> tuple[float, float]:
        """How far the ink goes above the baseline, and below it."""
        boxes = [face.getbbox(run, anchor="ls") for face, run in self._runs(text)]
        return -min((box[1] for box in boxes), default=0), max((box[3] for box in boxes), default=0)

    def draw(self, canvas: ImageDraw.ImageDraw, x: float, baseline: float, text: str, colour: Colour) -> None:
        for face, run in self._runs(text):
            canvas.text((x, baseline), run, colour, face, anchor="ls")
            x += face.getlength(run)

    def _runs(self, text: str) -> Iterator[tuple[ImageFont.FreeTypeFont, str]]:
        """Splits the text where the font that draws it changes."""
        for path, run in groupby(text, lambda character: font_with(character, self.weight)):
            yield _face(path or _paths(self.weight)[0], max(self.size, 1)), "".join(run)


def missing_glyphs(text: str) -> str:
    """The characters that no installed font can draw."""
    return "".join(dict.fromkeys(c for c in text if c.isprintable() and not font_with(c)))


@lru_cache(maxsize=10_000)
def font_with(character: str, weight: str = "Regular") -> str | None:
    """The file of the first installed font that has the character."""
    return next((path for path in _paths(weight) if ord(character) in _characters(path)), None)


@cache
def _paths(weight: str) -> tuple[str, ...]:
    """The font files in order of preference. matplotlib's DejaVu is always there, and is found without an import."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    name = "DejaVuSans-Bold.ttf" if weight == "Bold" else "DejaVuSans.ttf"
    always = Path(matplotlib.origin).parent / "mpl-data/fonts/ttf" / name
    found = (_installed(f"Roboto-{weight}.ttf"), str(always), next(filter(None, map(_installed, _CJK)), None))
    return tuple(filter(None, found))


@cache
def _installed(name: str) -> str | None:
    try:
        return str(ImageFont.truetype(name).path)  # Pillow looks through the system's font folders.
    except OSError:
        return None


@cache
def _characters(path: str) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(path, fontNumber=0, lazy=True) as font:
        return frozenset(font.getBestCmap() or ())


@lru_cache(maxsize=16)
def _face(path: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)
