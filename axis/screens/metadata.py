"""Takes the metadata out of an image file without decoding it, so that the pixels stay exactly as they are.

Each format has a list of the parts that decoding needs. Everything else goes: EXIF, XMP, text, colour profiles,
thumbnails, makers' own parts, and whatever follows the end of the picture.
"""

import re
import struct

_PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_END = b"\0\0\0\0IEND\xae\x42\x60\x82"
_PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")

_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
# Within a scan, FF 00 is data and FF D0 to FF D7 are restarts. Neither has a length, nor has FF 01 or FF D8.
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_SCAN, _JFIF, _ADOBE = 0xDA, 0xE0, 0xEE
_FRAMES_AND_TABLES = range(0xC0, 0xE0)
_BARE_JFIF = b"\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0"

_WEBP_CHUNKS = (b"VP8X", b"ALPH", b"VP8 ", b"VP8L", b"ANIM", b"ANMF")
_WEBP_METADATA_FLAGS = 0x20 | 0x08 | 0x04  # ICC, EXIF and XMP


def without_metadata(data: bytes) -> bytes:
    """The format is told by the bytes. Those that are no PNG, JPEG or WebP are returned as they are."""
    if data.startswith(_PNG_START):
        return _bare_png(data)
    if data.startswith(_JPEG_START):
        return _bare_jpeg(data)
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return _bare_webp(data)
    return data


def _bare_png(data: bytes) -> bytes:
    kept, start = [_PNG_START], len(_PNG_START)
    while start + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, start)
        if kind == b"IEND":
            break
        end = start + 12 + length
        if kind in _PNG_CHUNKS:
            kept.append(data[start:end])
        start = end
    return b"".join([*kept, _PNG_END])


def _bare_jpeg(data: bytes) -> bytes:
    kept = [_JPEG_START]
    marker = _JPEG_MARKER.search(data, len(_JPEG_START))
    while marker and marker[0] != _JPEG_END:
        kind, start = marker[0][1], marker.start()
        end = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        segment, marker = data[start:end], _JPEG_MARKER.search(data, end)
        if kind == _SCAN:
            kept.append(data[start : marker.start() if marker else None])
        elif kind in _FRAMES_AND_TABLES:
            kept.append(segment)
        # These two say whether the channels are RGB or YCbCr.
        elif kind == _JFIF and segment[4:9] == b"JFIF\0":
            kept.append(_BARE_JFIF)
        elif kind == _ADOBE and segment[4:9] == b"Adobe" and len(segment) >= 16:
            kept.append(b"\xff\xee\0\x0e" + segment[4:16])
    return b"".join([*kept, _JPEG_END])


def _bare_webp(data: bytes) -> bytes:
    kept, start = [b"WEBP"], 12
    size = min(len(data), 8 + int.from_bytes(data[4:8], "little"))
    while start + 8 <= size:
        kind, length = struct.unpack_from("<4sI", data, start)
        end = start + 8 + length + length % 2
        chunk = bytearray(data[start:end])
        if kind == b"VP8X" and len(chunk) > 8:
            chunk[8] &= ~_WEBP_METADATA_FLAGS
        if kind in _WEBP_CHUNKS:
            kept.append(bytes(chunk))
        start = end
    body = b"".join(kept)
    return b"RIFF" + len(body).to_bytes(4, "little") + body
