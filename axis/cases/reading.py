"""What OCR says of a case's picture. It takes seconds a screen, so a picture is read as seldom as can be."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel, ValidationError

from axis.cases.graphics import find_graphics
from axis.cases.personal import find_birth_dates, find_on_screen
from axis.cases.sightings import find_in_picture, is_legible
from axis.errors import InputError
from axis.files.text import digest, write_file
from axis.screens.images import Image
from axis.screens.ocr import Line, read_image
from axis.screens.screen import Bounds, Screen
from axis.screens.settling import unlisted, unread
from axis.version import VERSION

BUNDLED_READINGS = Path(__file__).with_name("bundled_readings.json")


class PictureFindings(BaseModel):
    """These are stored outside the corpus, so they hold places and masked values, and no text of the screen."""

    personal: list[tuple[str, Bounds]]  # What the picture has and the tree lacks, such as "phone …47".
    unread: list[int]  # The elements whose text the picture does not have, if the tree is stale.
    unlisted: list[Bounds]  # The lines that the tree does not have, if it is stale.
    shown: list[bool]  # For each value that was asked about, whether the picture has it.


def is_bundled(image: Image) -> bool:
    return image.name in _bundled()


def lines_of(image: Image) -> Sequence[Line]:
    if (rows := _bundled().get(image.name)) is not None:
        return [Line(text, (left, top, right, bottom)) for text, left, top, right, bottom in rows]
    return read_image(image)


def lines_in_tree(screen: Screen) -> list[Line]:
    """The reading that a screen's elements hold, if they came from OCR."""
    return [Line(each.text, each.bounds) for each in screen.listed.values() if screen.from_ocr and each.text]


def examine(screen: Screen, values: Sequence[str] = ()) -> PictureFindings:
    """The findings are stored under a hash of all that decides them, so any edit has the picture read again."""
    if is_bundled(screen.image) and not screen.from_ocr:
        return examine_lines(screen, lines_of(screen.image), values)
    tree = [repr(element) for element in screen.elements]
    key = digest(VERSION, version("rapidocr"), screen.image.pixel_hash, tree, list(values))
    path = cache_folder() / f"{key}.json"
    with suppress(OSError, ValidationError):
        return PictureFindings.model_validate_json(path.read_bytes())
    lines = lines_in_tree(screen) if screen.from_ocr else lines_of(screen.image)
    findings = examine_lines(screen, lines, values)
    findings.personal += [(each.kind, each.bounds) for each in find_graphics(screen.image)]
    with suppress(InputError):  # Where nothing can be stored, a check is only slower.
        write_file(path, findings.model_dump_json())
    return findings


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "axis", "pictures")


def examine_lines(screen: Screen, lines: Sequence[Line], values: Sequence[str]) -> PictureFindings:
    in_tree = find_on_screen(screen)
    letters = {each.letters for each in (*in_tree, *find_birth_dates(screen.labels))}
    birth_dates = find_birth_dates([line.text for line in lines])
    personal = [
        (each.found.named, each.bounds)
        for each in find_in_picture(screen, lines, [*in_tree, *birth_dates])
        if not (each.found.is_reserved or each.found.letters in letters)
    ]
    shown = [is_legible(value, lines) for value in values]
    boxes = [line.bounds for line in unlisted(screen, lines)]
    return PictureFindings(personal=personal, unread=unread(screen, lines), unlisted=boxes, shown=shown)


@cache
def _bundled() -> dict[str, list[tuple[str, int, int, int, int]]]:
    """The lines of each bundled screenshot, by the hash of its file. `python -m tests.readings` writes them."""
    return dict(json.loads(BUNDLED_READINGS.read_bytes()))
