"""Pictures of a screen for people to check it by."""

from collections.abc import Sequence

import PIL.Image
from PIL import ImageDraw

from axis.screens.fonts import Font
from axis.screens.screen import Screen

CLICKABLE, OTHER, THIRD_PARTY = (0, 114, 178), (0, 140, 100), (213, 94, 0)


def draw_elements(screen: Screen) -> PIL.Image.Image:
    """The screenshot with each listed element boxed and numbered."""
    picture = screen.image.open()
    canvas = ImageDraw.Draw(picture)
    font = Font(max(11, min(picture.size) / 42), "Medium")
    tags = []
    for index, element in screen.listed.items():
        left, top, right, bottom = screen.clip(element.bounds)
        colour = THIRD_PARTY if element.third_party else CLICKABLE if element.clickable else OTHER
        canvas.rectangle((left, top, right - 1, bottom - 1), outline=colour, width=round(font.size / 9))
        width, height = font.width(str(index)) + font.size / 3, font.size * 1.1
        # A control's number is inside its right edge, and a text's is before it, where neither hides words.
        x = right - width if element.clickable else left - width
        tags.append((min(max(x, 0), picture.width - width), top, width, height, str(index), colour))
    for x, y, width, height, number, colour in tags:
        canvas.rectangle((x, y, x + width, y + height), colour)
        font.draw(canvas, x + font.size / 6, y + font.size * 0.9, number, (255, 255, 255))
    return picture


def side_by_side(pictures: Sequence[PIL.Image.Image], captions: Sequence[str]) -> PIL.Image.Image:
    width, height = max(each.width for each in pictures), max(each.height for each in pictures)
    gap = max(16, width // 20)
    sheet = PIL.Image.new("RGB", ((width + gap) * len(pictures) + gap, height + 3 * gap), (60, 64, 72))
    for number, (picture, caption) in enumerate(zip(pictures, captions, strict=True)):
        left = gap + number * (width + gap)
        sheet.paste(picture, (left, 2 * gap))
        Font(gap, "Medium").draw(ImageDraw.Draw(sheet), left, 1.4 * gap, caption, (255, 255, 255))
    return sheet
