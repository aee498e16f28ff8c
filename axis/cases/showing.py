"""Shows a saved screen as AXIS reads it."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import PIL.Image

from axis.cases.case import mark_third_party, named_case, read_case_file
from axis.errors import InputError
from axis.files.text import write_file
from axis.screens.images import Image
from axis.screens.marks import draw_elements
from axis.screens.saved import locate, read_folder
from axis.screens.screen import Screen


@dataclass(frozen=True)
class Shown:
    name: str
    screen: Screen  # Its bounds are in the pixels of the screenshot as it is saved.
    has_screenshot: bool = True

    def as_json(self) -> dict[str, Any]:
        screen = self.screen
        elements = [
            vars(element) | {"index": index, "name": screen.name_of(index), "listed": index in screen.listed}
            for index, element in enumerate(screen.elements)
        ]
        size = {"width": screen.image.width, "height": screen.image.height}
        return size | {
            "activity": screen.activity,
            "platform": screen.platform,
            "from_ocr": screen.from_ocr,
            "elements": elements,
        }

    def draw(self, out: str | Path | None = None) -> Path:
        """Saves the picture, by default to a temporary folder."""
        path = Path(out) if out else scratch_folder() / f"{self.name}.png"
        if path.suffix.lower() != ".png":
            raise InputError(f"{path}: the picture is a PNG. End its name in .png.")
        if path.exists() and Image.read(path) == self.screen.image:
            raise InputError(f"{path}: is the screenshot itself. Choose another name.")
        save_picture(self.picture(), path)
        return path

    def picture(self) -> PIL.Image.Image:
        return draw_elements(self.screen)


def show_screen(path: str | Path, hierarchy: str | Path | None = None) -> Shown:
    """Reads a case, any folder with a screenshot, a screenshot and its hierarchy, or either alone."""
    source = named_case(path)
    files = locate(source, Path(hierarchy) if hierarchy else None)
    if source.is_dir() and (source / "case.yaml").exists():
        spec = read_case_file(source)
        screen = files.read(platform=spec.platform) if hierarchy else read_folder(source, spec.platform)
        screen = mark_third_party(screen, spec, source / "case.yaml")
    else:
        screen = files.read()
    return Shown(source.resolve().stem, screen, has_screenshot=bool(files.screenshot))


def scratch_folder() -> Path:
    """A folder that only this user can read, and that no corpus or repository holds."""
    return Path(tempfile.mkdtemp(prefix="axis-"))


def save_picture(picture: PIL.Image.Image, path: Path) -> None:
    write_file(path, Image.from_picture(picture).data)
