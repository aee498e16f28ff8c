"""Screenshots: typed by their bytes, free of metadata, and kept within every provider's limits."""

import base64
import hashlib
import io
import struct
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import PIL.Image
from PIL import ExifTags, JpegImagePlugin

from axis.errors import InputError
from axis.files.text import digest, read_bytes
from axis.screens.metadata import without_metadata

MAX_FILE_BYTES = 50_000_000
MAX_PIXELS = 50_000_000
# The largest image that the providers all take unscaled. Base64 brings 3.7 MB to just under 5 MB.
SENT_SIDES = (1080, 2400)
SENT_BYTES = 3_700_000

# What turns a picture upright, by its EXIF orientation.
_TURNS = {
    2: PIL.Image.Transpose.FLIP_LEFT_RIGHT,
    3: PIL.Image.Transpose.ROTATE_180,
    4: PIL.Image.Transpose.FLIP_TOP_BOTTOM,
    5: PIL.Image.Transpose.TRANSPOSE,
    6: PIL.Image.Transpose.ROTATE_270,
    7: PIL.Image.Transpose.TRANSVERSE,
    8: PIL.Image.Transpose.ROTATE_90,
}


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

    def __post_init__(self) -> None:
        vars(self).update(name=content_name(self.data, self.format), data=without_metadata(self.data))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Image) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    @classmethod
    def from_bytes(cls, data: bytes, source: object = "The screenshot") -> "Image":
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
        turn = _turn_of(image)
        if turn is not None or image.mode == "CMYK" or (kind != "mpo" and getattr(image, "n_frames", 1) > 1):
            upright = image if turn is None else image.transpose(turn)
            return cls.from_picture(upright.convert("RGB")).made_from(given, "upright")
        return given

    @classmethod
    def from_picture(cls, picture: PIL.Image.Image, kind: str = "png") -> "Image":
        bare, buffer = picture.copy(), io.BytesIO()
        bare.info = {}
        bare.save(buffer, kind, quality=90)
        return cls(buffer.getvalue(), kind, *picture.size)

    @classmethod
    def read(cls, path: Path) -> "Image":
        return cls.from_bytes(read_bytes(path, MAX_FILE_BYTES), path)

    def named(self, name: str) -> Self:
        renamed = object.__new__(type(self))
        vars(renamed).update(vars(self), name=name)
        return renamed

    def made_from(self, source: "Image", *how: object, suffix: str = ".png") -> Self:
        """This image, named by its source and by plain values that decide all that was done to that.

        The suffix stays where the picture was too large as a PNG, since the encoder decides that.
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
        """A changed copy, packed as this one is, so that the change is all that a model can tell them apart by.

        Name it with `made_from` before a model gets it.
        """
        buffer = io.BytesIO()
        picture.info = {}
        if self.format == "jpeg":
            original: Any = PIL.Image.open(io.BytesIO(self.data))
            sampling = JpegImagePlugin.get_sampling(original)
            picture.save(buffer, "jpeg", qtables=original.quantization, subsampling=sampling)
        else:
            picture.save(buffer, "png", compress_level=2)  # A run makes thousands, and 6 takes twice as long.
        image = Image(buffer.getvalue(), "jpeg" if self.format == "jpeg" else "png", *picture.size)
        return image if len(image.data) <= SENT_BYTES else Image.from_picture(picture, "jpeg")

    def canonical(self) -> "Image":
        """The one image that every model gets: this one, unless a provider would scale or refuse it."""
        short, long = sorted((self.width, self.height))
        scale = min(1, SENT_SIDES[0] / short, SENT_SIDES[1] / long)
        if scale == 1 and len(self.data) <= SENT_BYTES:
            return self
        size = (max(1, round(self.width * scale)), max(1, round(self.height * scale)))
        picture = self.open().resize(size, PIL.Image.Resampling.LANCZOS)
        image = Image.from_picture(picture)
        if len(image.data) > SENT_BYTES:
            image = Image.from_picture(picture, "jpeg")
        return image.made_from(self, "scaled", size)

    def thumbnail(self, side: int) -> "Image":
        """A small JPEG to look at, never to send."""
        image, buffer = self.open(), io.BytesIO()
        image.thumbnail((side, side), PIL.Image.Resampling.BICUBIC, reducing_gap=1)
        image.save(buffer, "jpeg", quality=80)
        return Image(buffer.getvalue(), "jpeg", *image.size)


def content_name(data: bytes, kind: str) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:32]}.{kind}"


def _turn_of(picture: PIL.Image.Image) -> PIL.Image.Transpose | None:
    """None also where the EXIF cannot be read: a viewer then shows the picture as it is stored."""
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return _TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, struct.error):
        return None


def _is_plain_png(data: bytes) -> bool:
    """Whether it is whole by its checksums, and neither rotated nor animated. Decoding takes fifty times as long."""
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
