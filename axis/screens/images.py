"""Screenshots: typed by their bytes and kept within every provider's limits."""

import base64
import hashlib
import io
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import PIL.Image
from PIL import ExifTags, ImageOps, JpegImagePlugin

from axis.errors import InputError
from axis.files.text import read_bytes

MAX_FILE_BYTES = 50_000_000
MAX_PIXELS = 50_000_000
# The largest image that the providers all take unscaled. Base64 brings 3.7 MB to just under 5 MB.
SENT_SIDES = (1080, 2400)
SENT_BYTES = 3_700_000


@dataclass(frozen=True, eq=False)
class Image:
    data: bytes = field(repr=False)
    format: str
    width: int
    height: int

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
        # Providers differ on rotation tags, print colours and animation, so these become plain pictures.
        turned = image.getexif().get(ExifTags.Base.Orientation, 1) != 1
        if turned or image.mode == "CMYK" or (image.format != "MPO" and getattr(image, "n_frames", 1) > 1):
            return cls.from_picture(ImageOps.exif_transpose(image).convert("RGB"))
        kind = str(image.format).lower()
        return cls(data, "jpeg" if kind == "mpo" else kind, image.width, image.height)

    @classmethod
    def from_picture(cls, picture: PIL.Image.Image, kind: str = "png") -> "Image":
        """The pixels alone, with none of the metadata that they were read with."""
        bare, buffer = picture.copy(), io.BytesIO()
        bare.info = {}
        bare.save(buffer, kind, quality=90)
        return cls(buffer.getvalue(), kind, *picture.size)

    @classmethod
    def read(cls, path: Path) -> "Image":
        return cls.from_bytes(read_bytes(path, MAX_FILE_BYTES), path)

    @cached_property
    def name(self) -> str:
        """A file name that follows from the content."""
        return f"{hashlib.sha256(self.data).hexdigest()[:32]}.{self.format}"

    @property
    def base64(self) -> str:
        return base64.b64encode(self.data).decode()

    @property
    def data_url(self) -> str:
        return f"data:image/{self.format};base64,{self.base64}"

    def open(self) -> PIL.Image.Image:
        try:
            picture = PIL.Image.open(io.BytesIO(self.data))
            picture.load()
        except (OSError, SyntaxError, ValueError):
            raise InputError(f"The screenshot {self.name}: {_damage(self.data)}") from None
        return picture if picture.mode == "RGB" else picture.convert("RGB")

    def redrawn(self, picture: PIL.Image.Image) -> "Image":
        """A changed copy, packed as this one is, so that the change is all that a model can tell them apart by."""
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
        lossless = Image.from_picture(picture)
        return lossless if len(lossless.data) <= SENT_BYTES else Image.from_picture(picture, "jpeg")

    def thumbnail(self, side: int) -> "Image":
        """A small JPEG to look at, never to send."""
        image, buffer = self.open(), io.BytesIO()
        image.thumbnail((side, side), PIL.Image.Resampling.BICUBIC, reducing_gap=1)
        image.save(buffer, "jpeg", quality=80)
        return Image(buffer.getvalue(), "jpeg", *image.size)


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
