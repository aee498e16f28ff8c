"""Finds a table's header among its first rows: below any titles, and never among the data."""

import re
from collections.abc import Sequence

from axis.files.table_row import column_key

TITLE_ROWS = 20  # that may stand above the header
_NUMBER = re.compile(r"[+_]?\d+([.,]\d+)?")  # as `column_key` spells it

Names = list[str]  # a row's cells by `column_key`, with "" for an empty one


def as_names(cells: Sequence[object]) -> Names:
    return ["" if cell is None else column_key(cell) for cell in cells]


def find_header(top: Sequence[Names], required: Sequence[str]) -> int | None:
    """The index of the first row that names the required columns and is no data row."""
    for index, names in enumerate(top[:TITLE_ROWS]):
        if set(required) <= set(names) and not is_data(top, index, required):
            return index
    return None


def is_data(top: Sequence[Names], index: int, required: Sequence[str]) -> bool:
    """Whether a row stands under the headings of an earlier row.

    A title has one cell. One with more is told from a header by being narrower or set off by a blank row,
    unless the row below it holds values.
    """
    row = top[index]
    if _holds_values(row, top):
        columns = {row.index(name) for name in required if name in row}
    # A blank row sets a title off, unless one follows every row, as after Python's csv on Windows.
    elif index and (any(top[index - 1]) or not all(map(any, top[index + 1 : index + 2]))):
        columns = _filled(row)
    else:
        return False
    # pandas and R leave the first column unnamed.
    return any(len(above) > 1 and columns - {0} <= above for above in map(_filled, top[:index]))


def repeats_of(header: Names, rows: Sequence[Sequence[object]], required: Sequence[str]) -> set[int]:
    """The indexes of the rows that are the header again, where files were joined."""
    columns = [header.index(name) for name in required]

    def repeats(row: Sequence[object], column: int) -> bool:
        return column < len(row) and column_key(row[column]) == header[column]

    alike = {index for index, row in enumerate(rows) if all(repeats(row, column) for column in columns)}
    if not alike:
        return alike
    others = (row for index, row in enumerate(rows) if index not in alike)
    if not any(map(_NUMBER.fullmatch, required)) and not any(
        repeats(row, column) for row in others for column in columns
    ):
        return alike
    # The names are values too, as where raters 1 and 2 give grades, so only the other columns can tell.
    rest = [column for column, name in enumerate(header) if name and column not in columns]
    return {index for index in alike if rest and all(repeats(rows[index], column) for column in rest)}


def _holds_values(row: Names, top: Sequence[Names]) -> bool:
    """Whether a cell is a number, or stands in its column again, as no heading does."""
    others = {cell for other in top if other != row for cell in enumerate(other)}
    return any(name and (_NUMBER.fullmatch(name) or (at, name) in others) for at, name in enumerate(row))


def _filled(row: Names) -> set[int]:
    return {column for column, name in enumerate(row) if name}
