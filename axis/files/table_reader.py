"""Reads a table as people save it: CSV in any dialect, xlsx or JSON Lines, with titles and blank rows."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from axis.errors import InputError, suggest
from axis.files.text import decode, encodable, read_bytes

MAX_TABLE_BYTES = 500_000_000
TITLE_ROWS = 20  # that may stand above the header

# What people, R, pandas and databases write in an empty cell, in lower case.
NOTHING = frozenset(("", "-", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"))

_ANSWERS = {
    "yes": "yes y 1 true t ja oui si sí sim wahr vrai verdadero 是 ✓ ✔",
    "no": "no n 0 false f nein non não falsch faux falso 否",
    "unsure": "unsure u ? maybe unclear notsure 不确定",
}
_SPELLINGS = {spelling: answer for answer, spellings in _ANSWERS.items() for spelling in spellings.split()}
_Lines = Iterable[tuple[int, Sequence[Any]]]


@lru_cache(maxsize=1024)
def as_answer(text: str) -> str | None:
    """yes, no or unsure, in any usual spelling."""
    return _SPELLINGS.get(as_whole(text).casefold().replace(" ", "").rstrip(".!"))


@lru_cache(maxsize=1024)
def as_whole(text: str) -> str:
    """A whole number without the decimals that a spreadsheet or pandas gave it."""
    return re.sub(r"^([+-]?[0-9]+)[.,]0{1,2}$", r"\1", text)


@lru_cache(maxsize=1024)
def column_key(name: object) -> str:
    return re.sub(r"[\s_-]+", "_", str(name).strip().strip("\ufeff\u200b").casefold())


@dataclass(frozen=True, slots=True)
class TableRow:
    source: str
    number: int
    cells: dict[str, Any]  # by `column_key`

    @property
    def place(self) -> str:
        return f"{self.source} {self.number}"

    def text(self, column: str) -> str:
        value = self.cells.get(column)
        if isinstance(value, str) and value.isascii():
            return value.strip()
        return "" if value is None or value != value else encodable(str(value)).strip()

    def flag(self, column: str) -> bool | None:
        if not (text := self.text(column)):
            return None
        if (answer := as_answer(text)) not in ("yes", "no"):
            raise InputError(f"{self.place}: {column} is {text[:60]!r}. Write 1 or 0, or leave it empty.")
        return answer == "yes"

    def whole(self, column: str) -> int | None:
        if not (text := as_whole(self.text(column))):
            return None
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise InputError(
                f"{self.place}: {column} is {text[:60]!r}. Write a whole number, or leave it empty."
            )
        return int(text)


def read_table(path: Path, required: Sequence[str]) -> list[TableRow]:
    """The rows under the header that has the required columns. The format is told by the content."""
    data = read_bytes(path, MAX_TABLE_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: is an old .xls file, or has a password. Save it as plain .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        return _under_header(path, _sheets(path, data), required)
    text = decode(path, data, guess=True)
    if re.match(r'\s*(\[\s*)?\{\s*["\'}]', text) or path.suffix.lower() == ".jsonl":
        return _json_rows(path, text, required)
    return _under_header(path, _dialects(path, text, required), required)


def _under_header(
    path: Path, readings: Iterable[tuple[str, _Lines]], required: Sequence[str]
) -> list[TableRow]:
    """Of a workbook's sheets, exactly one may show the header."""
    closest: list[str] = []
    found: dict[str, list[TableRow]] = {}
    for source, reading in readings:
        lines = iter(reading)
        for number, cells in islice(lines, TITLE_ROWS):
            header = [column_key(cell) if cell is not None else "" for cell in cells]
            if set(required) <= set(header):
                for twice in sorted({name for name in header if name and header.count(name) > 1}):
                    raise InputError(f"{source} {number}: has two columns named {twice}. Keep one.")
                found[source] = list(_rows(source, header, lines, required))
                break
            closest = max(closest, header, key=lambda names: (len(set(required) & set(names)), len(names)))
    if len(found) > 1:
        sheets = " and ".join(source.removeprefix(f"{path}, ").removesuffix(", row") for source in found)
        raise InputError(f"{path}: {sheets} each hold such a table. Merge them, or delete all but one.")
    if not found:
        raise _no_column(str(path), required, [name for name in closest if name])
    return found.popitem()[1]


def _rows(source: str, header: list[str], lines: _Lines, required: Sequence[str]) -> Iterator[TableRow]:
    heading = [(header.index(name), name) for name in required]
    for number, cells in lines:
        if not any(map(_is_filled, cells)):
            continue
        if all(index < len(cells) and column_key(cells[index]) == name for index, name in heading):
            continue  # the header again, where two files were joined
        if any(map(_is_filled, cells[len(header) :])):
            raise InputError(
                f"{source} {number}: has more cells than the header. Quote text that holds a separator."
            )
        yield TableRow(source, number, dict(zip(header, cells, strict=False)))


def _is_filled(cell: object) -> bool:
    return cell is not None and bool(str(cell).strip())


def _no_column(place: str, required: Sequence[str], found: list[str]) -> InputError:
    missing = next(name for name in required if name not in found)
    others = [name[:40] for name in found if name not in required][:30]
    hint = f" {suggest(missing, others)}".replace("Choose from", "Its other columns are") if others else ""
    return InputError(f"{place}: has no column '{missing}'.{hint} It needs {', '.join(required)}.")


def _dialects(path: Path, text: str, required: Sequence[str]) -> Iterator[tuple[str, _Lines]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))

    def lines(delimiter: str, *, strict: bool) -> _Lines:
        reader = csv.reader(
            io.StringIO(text if strict else text[:100_000]),
            delimiter=delimiter,
            skipinitialspace=True,
            strict=strict,
        )
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                yield number, cells
        except csv.Error as error:
            raise InputError(
                f"{path}, row {number + 1}: a quote is out of place ({error}). Correct it."
            ) from None

    def fit(delimiter: str) -> tuple[int, int]:
        top = islice(lines(delimiter, strict=False), TITLE_ROWS)
        return max(
            ((len(set(required) & set(map(column_key, cells))), len(cells)) for _, cells in top),
            default=(0, 0),
        )

    # Strictly, or one stray quote would swallow the rows after it without a word.
    yield f"{path}, row", lines(max(",;\t|", key=fit), strict=True)


def _sheets(path: Path, data: bytes) -> Iterator[tuple[str, _Lines]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_TABLE_BYTES:
                raise InputError(f"{path}: unpacks to over {MAX_TABLE_BYTES / 1e6:g} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs store a wrong size.
                rows = list(enumerate(sheet.iter_rows(values_only=True), 1))
                width = max((len(cells) for _, cells in rows), default=0)
                yield (
                    f"{path}, sheet {sheet.title}, row",
                    [(n, (*c, *[None] * (width - len(c)))) for n, c in rows],
                )
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError):
        raise InputError(f"{path}: is not a whole .xlsx workbook. Save it again as .xlsx or CSV.") from None


def _json_rows(path: Path, text: str, required: Sequence[str]) -> list[TableRow]:
    """An object a line, or objects laid out in any other way, as in one array."""
    decoder, gap = json.JSONDecoder(strict=False), re.compile(r"[\s,\[\]\ufeff]*")
    rows, position, line, source = [], 0, 1, f"{path}, line"
    while (start := gap.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise InputError(
                f"{source} {line}: is not valid JSON ({cause}). Write one object a line."
            ) from None
        if not isinstance(value, dict):
            raise InputError(f"{source} {line}: is not a JSON object. Write one object a line.")
        rows.append(TableRow(source, line, {column_key(key): cell for key, cell in value.items()}))
        line += text.count("\n", start, position)
    if not set(required) <= (found := {key for row in rows for key in row.cells}):
        raise _no_column(str(path), required, sorted(found))
    return rows
