"""An episode's steps as a judge sees them: each on its own screen, with its own mark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import PIL.Image
from PIL import ImageDraw

from axis.errors import InputError
from axis.judges.case_info import CaseInfo
from axis.screens.fonts import Font
from axis.screens.images import Image
from axis.screens.marks import draw_mark, side_by_side
from axis.store.images import read_stored
from axis.store.records import Step

# Providers limit a request's images and bytes. Claude takes only smaller images once there are over 20.
MAX_IMAGES = 16
SHEET_SIDES = (2000, 2000)
CAPTION_PIXELS = 56


@dataclass(frozen=True)
class Filmstrip:
    images: tuple[Image, ...] = ()
    numbers: tuple[int, ...] = ()  # for each step, the number that is written above its screen

    @property
    def is_crowded(self) -> bool:
        """Whether screens share an image, where their text may be too small to read."""
        return len(set(self.numbers)) > len(self.images)


def filmstrip(case: CaseInfo, steps: Sequence[Step]) -> Filmstrip:
    """Steps with the same screen and mark share a number. No screen is left out, however many there are."""
    views = {(step.image, step.mark): step for step in steps}
    numbers = {view: number for number, view in enumerate(views, 1)}
    numbered, count = list(enumerate(views.values(), 1)), math.ceil(len(views) / MAX_IMAGES)
    sheets = (_sheet(case, dict(numbered[start : start + count])) for start in range(0, len(views), count))
    return Filmstrip(tuple(sheets), tuple(numbers[step.image, step.mark] for step in steps))


def marked_screen(case: CaseInfo, step: Step) -> Image:
    """Raises ValueError where the run has lost the screen, so that the unit is a judge error."""
    assert case.run_folder
    try:
        image = read_stored(case.run_folder / "images" / Path(step.image).name)
    except InputError as error:
        raise ValueError(f"a step's screen cannot be read: {error}") from None
    is_fine = _is_wide(case, image)
    marked = draw_mark(image, step.mark, fine=is_fine)
    return marked.made_from(image, "finely marked" if is_fine else "marked", step.mark)


def _is_wide(case: CaseInfo, image: Image) -> bool:
    """An Android screen that is turned keeps the look under which its verdicts are stored."""
    return case.platform != "android" and image.width > image.height


def _sheet(case: CaseInfo, steps: dict[int, Step]) -> Image:
    screens = [marked_screen(case, step) for step in steps.values()]
    captions = [f"Screen {number}" for number in steps]
    lay_out = _stacked if _is_wide(case, screens[0]) else side_by_side
    sheet = lay_out([screen.open() for screen in screens], captions)
    sheet.thumbnail(SHEET_SIDES)
    names = [screen.name for screen in screens]
    return Image.from_picture(sheet, "jpeg").made_from(screens[0], names, captions, suffix=".jpeg")


def _stacked(pictures: Sequence[PIL.Image.Image], captions: Sequence[str]) -> PIL.Image.Image:
    """Wide screens one below the other, in as many columns as leaves them largest on a square sheet."""
    width = max(each.width for each in pictures)
    height = max(each.height for each in pictures) + CAPTION_PIXELS
    count = len(pictures)
    columns = min(range(1, count + 1), key=lambda n: max(n * width, math.ceil(count / n) * height))
    step = width + CAPTION_PIXELS // 2
    size = ((columns - 1) * step + width, math.ceil(count / columns) * height)
    sheet, font = PIL.Image.new("RGB", size, (60, 64, 72)), Font(0.7 * CAPTION_PIXELS, "Medium")
    for number, (picture, caption) in enumerate(zip(pictures, captions, strict=True)):
        left, top = number % columns * step, number // columns * height
        font.draw(ImageDraw.Draw(sheet), left + font.size / 2, top + font.size, caption, (255, 255, 255))
        sheet.paste(picture, (left, top + CAPTION_PIXELS))
    return sheet
