"""A run's images, and the names by which it knows them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from axis.errors import InputError
from axis.files.text import read_bytes, write_file
from axis.screens.images import MAX_FILE_BYTES, Image, content_name
from axis.screens.metadata import without_metadata


def recognised(image: Image, known: Sequence[str], folder: Path) -> Image:
    """The image under the first of the `known` names that has the same pixels, or else as it is.

    Replies and labels are found by an image's name. A screenshot that was saved again has a new one, and
    release 1.0.0 named each picture that it scaled or drew on by the bytes that Pillow wrote.
    """
    if not known or image.name in known:
        return image
    if (name := content_name(image.data, image.format)) in known:
        return image.named(name)
    for name in known:
        with suppress(InputError):  # What an agent of the user's own was shown is not always stored.
            if image.has_pixels_of(Image.read(folder / Path(name).name)):
                return image.named(name)
    return image


def remove_metadata(folder: Path) -> None:
    """Release 1.0.0 stored screenshots as they came. Each keeps its name and its pixels."""
    for path in folder.glob("[!.]*"):
        data = read_bytes(path, MAX_FILE_BYTES)
        if (bare := without_metadata(data)) != data:
            write_file(path, bare)
