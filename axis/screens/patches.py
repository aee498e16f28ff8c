"""A screenshot that AXIS drew on, as what differs from the one before. It takes about a tenth of the room."""

import io
import json
import zlib
from typing import NamedTuple

import PIL.Image
from PIL import ImageChops, PngImagePlugin

MOST_CHANGED = 0.2  # of the pixels. Beyond that, the whole picture is as small.
_KEYWORD = "axis-patch"


class Patch(NamedTuple):
    base: str  # the name of the image that it goes on
    png: bytes  # clear where nothing changed. It holds the base's name and its own place too.


class Placed(NamedTuple):
    base: str
    box: tuple[int, int, int, int]
    size: tuple[int, int]  # of the base
    picture: PIL.Image.Image


def patch_between(base: str, before: PIL.Image.Image, after: PIL.Image.Image) -> Patch | None:
    if (before.size, before.mode) != (after.size, after.mode):
        return None
    import numpy as np  # Here, since the process that makes hosted calls has images and no use for it.

    box = ImageChops.difference(before, after).getbbox() or (0, 0, 1, 1)
    size = (box[2] - box[0], box[3] - box[1])
    # With a fourth byte, a pixel is one number.
    old, new = (np.frombuffer(each.crop(box).tobytes("raw", "RGBX"), np.uint32) for each in (before, after))
    changed = np.flatnonzero(old != new)
    if len(changed) > MOST_CHANGED * before.width * before.height:
        return None
    pixels = np.zeros(len(new), np.uint32)
    pixels[changed] = new[changed] | np.frombuffer(bytes([0, 0, 0, 255]), np.uint32)  # opaque
    picture, notes = PIL.Image.frombuffer("RGBA", size, pixels, "raw", "RGBA", 0, 1), PngImagePlugin.PngInfo()
    notes.add_text(_KEYWORD, json.dumps({"base": base, "at": box[:2], "size": before.size}))
    picture.save(buffer := io.BytesIO(), "png", pnginfo=notes, compress_type=zlib.Z_RLE)
    return Patch(base, buffer.getvalue())


def placed(png: bytes) -> Placed:
    """Raises OSError, SyntaxError, ValueError, LookupError or TypeError if it is no patch."""
    picture = PIL.Image.open(io.BytesIO(png), formats=("PNG",))
    notes = json.loads(picture.info[_KEYWORD])
    (left, top), (width, height) = map(int, notes["at"]), map(int, notes["size"])
    box = (left, top, left + picture.width, top + picture.height)
    return Placed(str(notes["base"]), box, (width, height), picture)
