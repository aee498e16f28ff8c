"""Small screens whose pixels and tree agree, drawn for a test."""

import PIL.Image
from PIL import ImageDraw

from axis.screens.fonts import Font
from axis.screens.images import Image
from axis.screens.saved import screen_files
from axis.screens.screen import Element, Screen

PAPER, INK = (240, 244, 250), (20, 40, 90)


def drawn(*texts, size=(540, 1200), kind="png", more=()):
    """A line of text a row, each of which takes taps."""
    picture = PIL.Image.new("RGB", size, PAPER)
    elements = [Element((0, 0, *size), class_name="android.widget.FrameLayout")]
    for row, text in enumerate(texts):
        top = 150 + 80 * row
        Font(24).draw(ImageDraw.Draw(picture), 30, top + 40, text, INK)
        box = (20, top, size[0] - 20, top + 60)
        elements.append(Element(box, text, resource_id=f"app:id/row{row}", depth=1, clickable=True))
    return Screen(Image.from_picture(picture, kind), (*elements, *more))


def save(folder, screen):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in screen_files(screen).items():
        (folder / name).write_bytes(data)
    return folder
