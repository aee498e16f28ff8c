"""Text as people's editors save it, and writes that never leave half a file."""

import errno
import hashlib
import json
import os
import re
import unicodedata
from contextlib import suppress
from itertools import chain
from pathlib import Path

from axis.errors import InputError, disk_full

MAX_TEXT_BYTES = 10_000_000

_LINE_END = re.compile(r"\r\n?|\n")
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


def decode(path: Path, data: bytes) -> str:
    """A Unicode file's text, with `\\n` line ends. A code page is refused, since a file does not say which."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        line = len(_LINE_END.findall(before)) + 1
        raise InputError(
            f"{path}, line {line}: the file is not UTF-8 text. Save it as UTF-8 (in Excel, as CSV UTF-8 or .xlsx)."
        ) from None
    return _LINE_END.sub("\n", text)


def has_content(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and path.stat().st_size > 0
    return False


def write_file(path: Path, content: str | bytes, *, replace_table: bool = False) -> None:
    """Replace the file in one step, so that a crash leaves the old content or the new.

    People fill tables in, so a table is replaced only by a caller that has checked what it holds.
    """
    is_table = path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods")
    if is_table and has_content(path) and not replace_table:
        raise InputError(f"{path}: is a table that may hold someone's work. Give another name, or delete it.")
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


def refuse_links(folder: Path, fix: str) -> None:
    """For a folder in a run, which may be someone else's: a link there could turn a write onto any file."""
    for path in chain([folder], folder.rglob("*")):
        if path.is_symlink():
            raise InputError(
                f"{path}: is a symbolic link, and AXIS does not write through one in a run. {fix}"
            )


def encodable(text: str) -> str:
    """The text without lone surrogates, which JSON can carry and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def inert(text: str) -> str:
    """The text with control characters spelled out, so that it cannot drive a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def digest(*parts: object) -> str:
    """A stable hash of JSON values. Anything else is refused, since its text could change with the code."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def name_key(name: str) -> str:
    """A key that all spellings of one name share, such as `Ann` and `ann`."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
