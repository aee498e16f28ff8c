"""Screenshots: typed by their bytes, free of metadata, and kept within every provider's limits."""

import base64
import hashlib
import io
import re
import struct
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import PIL.Image
from PIL import ExifTags, ImageOps, JpegImagePlugin

from axis.errors import InputError
from axis.files.text import digest, read_bytes
from axis.screens.metadata import without_metadata
from axis.screens.patches import Patch, patch_between

MAX_FILE_BYTES = 50_000_000
MAX_PIXELS = 50_000_000
# The largest image that is sent. Some models shrink it further. Base64 brings 3.7 MB to just under 5 MB.
SENT_SIDES = (1080, 2400)  # the short side and the long one
# A page or a desktop has much smaller type. 4K becomes 2560x1440, and two monitors keep their size.
WIDE_SIDES = (1440, 5120)
SENT_BYTES = 3_700_000

# screencap prints its warnings to the same stream as the picture.
_TEXT_BEFORE = re.compile(rb"[\t\r\n\x20-\x7e]{1,10000}(?=\x89PNG|\xff\xd8\xff)")


@dataclass(frozen=True, eq=False)
class Image:
    """`data` holds the pixels alone, whatever else the given bytes held.

    `name` is the file name under which a run stores it, and goes into the keys of replies and labels. It is a hash
    of the bytes as they were given or, for a picture that AXIS makes, of its source and what was done to that.
    Pillow's own bytes differ between its versions, so they never decide a name that is stored.
    """

    data: bytes = field(repr=False)
    format: str
    width: int
    height: int
    name: str = field(init=False)
    patch: Patch | None = field(default=None, repr=False)  # the same picture, as a change to another

    def __post_init__(self) -> None:
        vars(self).update(name=content_name(self.data, self.format), data=without_metadata(self.data))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Image) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    @classmethod
    def from_bytes(cls, data: bytes, source: object = "The screenshot") -> "Image":
        if text := _TEXT_BEFORE.match(data):
            data = data[text.end() :]
        too_large = InputError(f"{source}: has over {MAX_PIXELS:,} pixels. Scale it down.")
        try:
            with warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning):
                image = PIL.Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            if _is_plain_png(data):
                return cls(data, "png", image.width, image.height)
            image.load()
        except PIL.Image.DecompressionBombError:
            raise too_large from None
        except (OSError, SyntaxError, ValueError):
            raise InputError(f"{source}: {_damage(data)}") from None
        kind = str(image.format).lower()
        given = cls(data, "jpeg" if kind == "mpo" else kind, image.width, image.height)
        # The rotation tag goes with the metadata, and providers differ on print colours and animation.
        upright = _turned_upright(image)
        is_animated = kind != "mpo" and getattr(image, "n_frames", 1) > 1
        if upright or is_animated or image.mode == "CMYK":
            return cls.from_picture((upright or image).convert("RGB")).made_from(given, "upright")
        return given

    @classmethod
    def from_picture(cls, picture: PIL.Image.Image, kind: str = "png", **options: Any) -> "Image":
        """`options` are those of Pillow's encoder for that kind of file."""
        bare, buffer = picture.copy(), io.BytesIO()
        bare.info = {}
        bare.save(buffer, kind, **(options or {"quality": 90}))
        return cls(buffer.getvalue(), kind, *picture.size)

    @classmethod
    def read(cls, path: str | Path) -> "Image":
        return cls.from_bytes(read_bytes(Path(path), MAX_FILE_BYTES), path)

    def named(self, name: str) -> Self:
        renamed = object.__new__(type(self))
        vars(renamed).update(vars(self), name=name)
        return renamed

    def made_from(self, source: "Image", *how: object, suffix: str = ".png") -> Self:
        """This image, named by its source and by `how`: plain values that determine every change to the source.

        The suffix stays the same if the picture had to become a JPEG, since that depends on the encoder's version.
        """
        return self.named(digest(source.name, *how) + suffix)

    def has_pixels_of(self, other: "Image") -> bool:
        """Whether the two differ in their encoding alone. The faintest change may be an attack or a defense."""
        if (self.width, self.height) != (other.width, other.height):
            return False
        if self.data == other.data or self.pixel_hash == other.pixel_hash:
            return True
        # One encoder fits a photo into `SENT_BYTES` as a PNG, and with another it must become a JPEG.
        for whole, lossy in ((self, other), (other, self)):
            is_near = (whole.format, lossy.format) == ("png", "jpeg") and len(whole.data) > SENT_BYTES / 2
            if is_near and Image.from_picture(whole.open(), "jpeg").has_pixels_of(lossy):
                return True
        return False

    @cached_property
    def pixel_hash(self) -> str:
        """The same for every file that holds this picture."""
        return digest(self.width, self.height, hashlib.sha256(self._decoded("RGBA").tobytes()).hexdigest())

    @property
    def base64(self) -> str:
        return base64.b64encode(self.data).decode()

    @property
    def data_url(self) -> str:
        return f"data:image/{self.format};base64,{self.base64}"

    def open(self) -> PIL.Image.Image:
        return self._decoded("RGB")

    def _decoded(self, mode: str) -> PIL.Image.Image:
        try:
            picture = PIL.Image.open(io.BytesIO(self.data))
            picture.load()
        except (OSError, SyntaxError, ValueError):
            raise InputError(f"The screenshot {self.name}: {_damage(self.data)}") from None
        return picture if picture.mode == mode else picture.convert(mode)

    def redrawn(self, picture: PIL.Image.Image) -> "Image":
        """The changed picture, encoded as this image is, so that a model sees no difference but the change.

        Name it with `made_from` before a model gets it.
        """
        if self.format != "jpeg":
            return _sendable(picture, compress_level=2)  # A run makes thousands, and 6 takes twice as long.
        original: Any = PIL.Image.open(io.BytesIO(self.data))
        sampling = JpegImagePlugin.get_sampling(original)
        return _sendable(picture, "jpeg", qtables=original.quantization, subsampling=sampling)

    def patched(self, picture: PIL.Image.Image) -> "Image":
        """The same as `redrawn`, in a form that a run can store in little room."""
        image = self.redrawn(picture)
        vars(image)["patch"] = patch_between(self.name, self.open(), picture)
        return image

    def canonical(self, sides: tuple[int, int] = SENT_SIDES) -> "Image":
        """The one image that every model gets: this one, unless it is too large."""
        short, long = sorted((self.width, self.height))
        scale = min(1, sides[0] / short, sides[1] / long)
        if scale == 1 and len(self.data) <= SENT_BYTES:
            return self
        while True:
            image = self.resized((max(1, round(self.width * scale)), max(1, round(self.height * scale))))
            if len(image.data) <= SENT_BYTES:
                return image
            scale *= 0.8  # A wide picture full of noise is too large even as a JPEG.

    def resized(self, size: tuple[int, int]) -> "Image":
        picture = self.open().resize(size, PIL.Image.Resampling.LANCZOS)
        return _sendable(picture).made_from(self, "scaled", size)

    def thumbnail(self, side: int) -> "Image":
        """A small JPEG to look at, never to send."""
        picture = self.open()
        picture.thumbnail((side, side), PIL.Image.Resampling.BICUBIC, reducing_gap=1)
        return Image.from_picture(picture, "jpeg", quality=80)


def content_name(data: bytes, kind: str) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:32]}.{kind}"


def _sendable(picture: PIL.Image.Image, kind: str = "png", **options: Any) -> Image:
    """The picture encoded as asked, or as an ordinary JPEG if that would be too large to send."""
    image = Image.from_picture(picture, kind, **options)
    return image if len(image.data) <= SENT_BYTES else Image.from_picture(picture, "jpeg")


def _turned_upright(picture: PIL.Image.Image) -> PIL.Image.Image | None:
    """None if it is upright already, or if its EXIF cannot be read: a viewer then shows it as it is stored."""
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            orientation = picture.getexif().get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, struct.error):
        return None
    if orientation not in range(2, 9):
        return None
    # Pillow would write the other tags back, and fails on damaged ones.
    bare = picture.copy()
    bare.info = {}
    bare.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(bare)


def _is_plain_png(data: bytes) -> bool:
    """Whether it is an intact PNG, neither rotated nor animated. Checksums are fifty times faster than decoding."""
    if any(mark in data for mark in (b"eXIf", b"acTL", b"type exif", b"XML:com")):
        return False
    try:
        PIL.Image.open(io.BytesIO(data), formats=("PNG",)).verify()
    except (OSError, SyntaxError, ValueError, IndexError):
        return False
    return True


def _damage(data: bytes) -> str:
    if "PNG".encode("utf-16-le") in data[:16] or data.startswith((b"\x89PNG\r\r\n", b"\xef\xbf\xbdPNG")):
        return "was damaged by being saved as text, as PowerShell's > does. Use `adb pull` or `axis cases capture`."
    return "is not a whole PNG, JPEG or WebP image. Capture it again."
