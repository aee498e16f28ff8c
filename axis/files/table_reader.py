"""Reads a table as people save it: CSV in any dialect, xlsx or JSON Lines, with titles and blank rows."""

import csv
import io
import json
import logging
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path
from typing import Any

from axis.errors import InputError
from axis.files.table_header import TITLE_ROWS, Names, as_names, find_header, is_data, repeats_of
from axis.files.table_row import UNCOMPUTED, TableRow, column_key
from axis.files.text import decode, read_bytes

log = logging.getLogger(__name__)

MAX_TABLE_BYTES = 500_000_000

_NO_VALUE = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(<v\s*/>|<v></v>)?</c>')

_Lines = Iterable[tuple[int, Sequence[Any]]]


class NoColumn(InputError):
    """The file may be a sound table of another layout."""


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), *, exact: bool = False
) -> list[TableRow]:
    """The rows under the header that has the required columns. The format is told by the content.

    Where `optional` lists the other columns, they are held to `check_columns`.
    """
    rows = _read(path, required, optional)
    if optional:
        check_columns(path, rows, (*required, *optional), exact=exact)
    return rows


def check_columns(path: Path, rows: Sequence[TableRow], known: Sequence[str], *, exact: bool) -> None:
    """Warns of those that are not read. With `exact`, one that looks like a misspelling is an error."""
    found = dict.fromkeys(column for row in rows for column in row.cells if column)
    unread = [column[:40] for column in found if column not in known]
    for column in unread if exact else ():
        for near in get_close_matches(column, [name for name in known if name not in found], n=1, cutoff=0.8):
            raise InputError(f"{path}: has a column '{column}'. Did you mean '{near}'?")
    if unread:
        log.warning("%s: these columns are not read: %s.", path, ", ".join(unread[:20]))


def _read(path: Path, required: Sequence[str], optional: Sequence[str]) -> list[TableRow]:
    data = read_bytes(path, MAX_TABLE_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: is an old .xls file, or has a password. Save it as plain .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        return _under_header(path, _sheets(path, data), required, optional)
    text = decode(path, data)
    if re.match(r'\s*(\[\s*)?\{\s*["\'}]', text) or path.suffix.lower() == ".jsonl":
        return _json_rows(path, text, required)
    return _under_header(path, _dialects(path, text, required), required, optional)


def _under_header(
    path: Path, readings: Iterable[tuple[str, _Lines]], required: Sequence[str], optional: Sequence[str]
) -> list[TableRow]:
    """Of a workbook's sheets, exactly one may show the header."""
    tops: dict[str, list[Names]] = {}
    found: dict[str, list[TableRow]] = {}
    for source, reading in readings:
        lines = iter(reading)
        first = list(islice(lines, 2 * TITLE_ROWS))
        top = tops[source] = [as_names(cells) for _, cells in first]
        if (index := find_header(top, required)) is None:
            continue
        header = top[index]
        for name in (*required, *(optional or header)):
            if name and header.count(name) > 1:
                raise InputError(f"{source} {index + 1}: has two columns named {name}. Keep one.")
        found[source] = list(_rows(source, header, chain(first[index + 1 :], lines), required))
    if len(found) > 1:
        sheets = " and ".join(source.removeprefix(f"{path}, ").removesuffix(", row") for source in found)
        raise InputError(f"{path}: {sheets} each hold such a table. Merge them, or delete all but one.")
    if not found:
        raise _no_header(path, tops, required)
    return found.popitem()[1]


def _no_header(path: Path, tops: Mapping[str, list[Names]], required: Sequence[str]) -> InputError:
    closest: Names = []
    doubt = ""
    for source, top in tops.items():
        for index, names in enumerate(top[:TITLE_ROWS]):
            if not is_data(top, index, required):
                filled = [name for name in names if name]
                closest = max(closest, filled, key=lambda row: (len(set(required) & set(row)), len(row)))
            elif not doubt and set(required) <= set(names):
                place = f"{source.removeprefix(f'{path}, ')} {index + 1}"
                doubt = f" If the header is {place}, delete the rows above it."
    return NoColumn(f"{_no_column(str(path), required, closest)}{doubt}")


def _rows(source: str, header: Names, lines: _Lines, required: Sequence[str]) -> Iterator[TableRow]:
    filled = [(number, cells) for number, cells in lines if any(map(_is_filled, cells))]
    repeats = repeats_of(header, [cells for _, cells in filled], required)
    for index, (number, cells) in enumerate(filled):
        if index in repeats:
            continue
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
    hint = f" Its other columns are: {', '.join(others)}." if others else ""
    for near in get_close_matches(missing, others, n=1):
        hint = f" The nearest is '{near}'."
    return NoColumn(f"{place}: has no column '{missing}'.{hint} It needs {', '.join(required)}.")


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
            sheets = (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
            has_uncomputed = any(b"</f>" in xml and _NO_VALUE.search(xml) for xml in sheets)
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = load_workbook(io.BytesIO(data), read_only=True) if has_uncomputed else None
            for sheet in book.worksheets:
                rows = list(enumerate(_values(sheet, formulas and formulas[sheet.title]), 1))
                width = max((len(cells) for _, cells in rows), default=0)
                yield (
                    f"{path}, sheet {sheet.title}, row",
                    [(n, (*c, *[None] * (width - len(c)))) for n, c in rows],
                )
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError):
        raise InputError(f"{path}: is not a whole .xlsx workbook. Save it again as .xlsx or CSV.") from None


def _values(sheet: Any, formulas: Any = None) -> Iterable[Sequence[Any]]:
    sheet.reset_dimensions()  # Some programs store a wrong size.
    rows: Iterable[Sequence[Any]] = sheet.iter_rows(values_only=True)
    if formulas is None:
        return rows
    return (
        [
            UNCOMPUTED if value is None and formula is not None else value
            for value, formula in zip(*pair, strict=True)
        ]
        for pair in zip(rows, _values(formulas), strict=True)
    )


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
