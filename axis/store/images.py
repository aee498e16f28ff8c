"""A run's images, and the names by which it knows them.

Replies and labels are found by an image's name. A screenshot that was saved again has a new name, and format 1
named each scaled or redrawn picture by the bytes that Pillow wrote. The stored pixels tell which name it had.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from PIL.Image import DecompressionBombError
from sqlite_utils import Database

from axis.errors import InputError
from axis.files.text import read_bytes, write_file
from axis.screens.images import MAX_FILE_BYTES, Image, content_name
from axis.screens.metadata import without_metadata
from axis.screens.patches import Placed, placed

MAX_PATCHES = 8  # on one another, as an attack, a defense's marks and an agent's numbers may be


def save_image(run_folder: Path, image: Image) -> None:
    """A picture that AXIS drew on a stored one is stored as a patch."""
    path = run_folder / "images" / image.name
    if is_stored(path):
        return
    if image.patch and is_stored(path.with_name(image.patch.base)):
        write_file(patch_file(path), image.patch.png)
    else:
        write_file(path, image.data)


def is_stored(path: Path) -> bool:
    return path.is_file() or patch_file(path).is_file()


def patch_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.patch.png")


def read_patch(path: Path) -> Placed:
    """Of the image that would be at this path."""
    content = read_bytes(patch_file(path), MAX_FILE_BYTES)
    try:
        patch = placed(content)
        if not re.fullmatch(r"\w+\.\w+", patch.base) or min(patch.size) < 1:
            raise ValueError
    except (OSError, SyntaxError, ValueError, LookupError, TypeError, DecompressionBombError):
        raise _damaged(path) from None
    return patch


def read_stored(path: Path, depth: int = 0) -> Image:
    """A run's image under its name there, put together again if it is stored as a patch."""
    if path.is_file() or not patch_file(path).is_file():
        return Image.read(path).named(path.name)
    if depth >= MAX_PATCHES:
        raise _damaged(path)
    patch = read_patch(path)
    base = read_stored(path.with_name(patch.base), depth + 1)
    picture = base.open()
    try:
        picture.paste(patch.picture, patch.box[:2], patch.picture)
    except (OSError, SyntaxError, ValueError):
        raise _damaged(path) from None
    return base.redrawn(picture).named(path.name)


def _damaged(path: Path) -> InputError:
    return InputError(f"{patch_file(path)}: is damaged. Put back a whole copy of the run's `images`.")


class KnownImages:
    """Some of a run's images. Their files are read only for an image whose name is not among them."""

    def __init__(self, run_folder: Path, names: Iterable[str]) -> None:
        self._folder, self._names = run_folder / "images", list(dict.fromkeys(names))

    def recognise(self, image: Image) -> Image:
        """The image under the first known name that has the same pixels, or else as it is."""
        if not self._names or image.name in self._names:
            return image
        # What an agent of the user's own was shown is not always stored, so the bytes are tried first.
        if (name := content_name(image.data, image.format)) in self._names:
            return image.named(name)
        return next((image.named(name) for name, old in self._stored if image.has_pixels_of(old)), image)

    @cached_property
    def _stored(self) -> list[tuple[str, Image]]:
        stored = []
        for name in self._names:
            with suppress(InputError):
                stored.append((name, read_stored(self._folder / Path(name).name)))
        return stored


def names_by_case(db: Database) -> dict[str, list[str]]:
    """Each case's screenshot as it was last run, and then the earlier ones that have dialogues."""
    earlier = """select distinct "case", image from dialogues join units on id = unit
        where scorer = 'judge' and not is_episode order by 1, 2"""
    names = defaultdict(list)
    for case, name in [*db.execute("select id, image from cases"), *db.execute(earlier)]:
        if name:
            names[case].append(name)
    return names


def remove_metadata(run_folder: Path) -> None:
    """Format 1 stored screenshots as they came, and a report links to them. Each keeps its name and pixels."""
    for path in (run_folder / "images").glob("[!.]*"):
        # The run must open even so. An image that is sent or exported loses its metadata on the way.
        with suppress(InputError):
            data = read_bytes(path, MAX_FILE_BYTES)
            if (bare := without_metadata(data)) != data:
                write_file(path, bare)
