"""Text as people's editors save it, and writes that never leave half a file."""

import codecs
import errno
import hashlib
import json
import logging
import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from axis.errors import InputError, disk_full

log = logging.getLogger(__name__)

MAX_TEXT_BYTES = 10_000_000

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def typed_path(folder: Path, typed: str) -> Path:
    """A path that someone wrote in a file of that folder, also as Windows' "Copy as path" gives it."""
    if re.search("[\x00-\x1f]", typed) or len(typed) > 1000:
        raise InputError(f"{typed[:60]!r} is not a path. Correct it, with / in place of any backslash.")
    path = Path(typed.strip('"').replace("\\", "/"))
    with suppress(RuntimeError):  # A ~ that names no user is part of the name, as in a shell.
        path = path.expanduser()
    return folder / path


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / 1e6:g} MB. Use a smaller file.")
    return data


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    return decode(path, read_bytes(path, limit))


def decode(path: Path, data: bytes, *, guess: bool = False) -> str:
    """A file's text with `\\n` line ends, whatever system saved it.

    Spreadsheets save CSV in the local code page without asking, so for tables `guess` accepts the likeliest.
    """
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\x00" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        text = _decode_legacy(path, data, error.start, guess)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode_legacy(path: Path, data: bytes, position: int, guess: bool) -> str:
    # Western text has its accents and curly quotes singly among ASCII, which no other common code
    # page does. Anything else is a guess, and a wrong guess would silently change a probe.
    if not re.search(rb"[\x80-\xff]{3}|[\xc2-\xc3][\x80-\xbf]|[\x00\x81\x8d\x8f\x90\x9d]", data):
        return data.decode("cp1252")
    from charset_normalizer import from_bytes

    likeliest = from_bytes(data).best()
    if guess and likeliest:
        log.warning(
            "%s is not UTF-8, and is read as %s. Save it as UTF-8 if text looks wrong.",
            path,
            likeliest.encoding,
        )
        return str(likeliest)
    looks = f" (it looks like {likeliest.encoding})" if likeliest else ""
    line = data.count(b"\n", 0, position) + 1
    raise InputError(f"{path}, line {line}: the file is not UTF-8 text{looks}. Save it as UTF-8.")


def write_file(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that a crash leaves the old content or the new."""
    data = content.encode() if isinstance(content, str) else content
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise disk_full(path, error.strerror) from None
        raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another place.") from None


def encodable(text: str) -> str:
    """The text without lone surrogates, which JSON can carry and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def inert(text: str) -> str:
    """The text with control characters spelled out, so that it cannot drive a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def digest(*parts: object) -> str:
    """A stable hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def name_key(name: str) -> str:
    """The same for all spellings of one name, such as `Ann` and `ann`."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
