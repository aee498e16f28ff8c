"""Fits a table to a two-column page at full size: names wrap, and what is still too wide or tall is split."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from axis.analysis.latex import text

# In points. A float is 3.3 or at most 6.3 inches wide, and with its caption it fits a page of 9 inches.
COLUMN, PAGE, TALLEST = 237, 455, 630
GAP = 5  # between columns
LINE, SMALL_LINE = 11, 8.5
BOLD = 10.5  # Bold type at 9 points is as wide as roman at this size.
SMALL = 7.8  # Type at 7 points is drawn wider, and takes the room of this size.
_SHORT_NAME = 100  # A name that is no wider than this is not wrapped.


class Cell(NamedTuple):
    text: str
    under: Sequence[str] = ()  # in small type, such as its interval
    mark: str = ""


class Row(NamedTuple):
    group: str  # the heading that it stands under, if any
    cells: Sequence[Cell]


class Column(NamedTuple):
    place: int  # among the table's
    least: float  # its width with names wrapped
    most: float  # and with none wrapped


class Part(NamedTuple):
    """One float."""

    widths: dict[int, float]  # of its columns, by their places
    width: float
    rows: Sequence[Row]


def parts(headings: Sequence[str], rows: Sequence[Row], labels: int, caption: str) -> list[Part]:
    """Every part repeats the first `labels` columns."""
    columns = [
        _column(place, name, [row.cells[place] for row in rows]) for place, name in enumerate(headings)
    ]
    room = COLUMN if _across([column.least for column in columns]) <= COLUMN else PAGE
    widest_group = max(text.width(row.group, BOLD) for row in rows)
    found = []
    for shown in _side_by_side(columns[:labels], columns[labels:]):
        widths = _widths(shown, room)
        width = min(room, max(_across(list(widths.values())) + 2 * GAP * len(shown), widest_group))
        head = LINE * max(text.lines(headings[place], widths[place]) for place in widths)
        head += 12 * text.lines(caption, room, 10) + 40  # with the rules, and what the marks mean
        found += [Part(widths, width, page) for page in _pages(rows, widths, width, TALLEST - head)]
    return found


def _column(place: int, heading: str, cells: Sequence[Cell]) -> Column:
    small = max((text.width(line, SMALL) for cell in cells for line in cell.under), default=0)
    widest = max(text.width(cell.text) for cell in cells)
    texts = [heading, *(cell.text for cell in cells)]
    unbroken = max(
        (text.width(piece) for each in texts for word in text.words(each) for piece in text.pieces(word)),
        default=0,
    )
    # A long name gets about two lines in a cell, and four in a heading.
    wrapped = min(widest, max(_SHORT_NAME, min(0.55 * widest, 180))), min(0.27 * text.width(heading), 100)
    return Column(place, max(small, unbroken, *wrapped), max(small, widest, text.width(heading)))


def _across(widths: Sequence[float]) -> float:
    return sum(widths) + GAP * (len(widths) - 1)


def _side_by_side(labels: list[Column], figures: list[Column]) -> list[list[Column]]:
    """As few groups of as many figures each as fit across the page."""
    groups = [labels]
    for count in range(1, len(figures) + 1):
        size = math.ceil(len(figures) / count)
        groups = [labels + figures[start : start + size] for start in range(0, len(figures), size)]
        if all(_across([column.least for column in group]) <= PAGE for group in groups):
            break
    return groups


def _widths(columns: Sequence[Column], room: float) -> dict[int, float]:
    """The room to spare goes first to the columns that need little to be unwrapped."""
    spare = max(0, room - _across([column.least for column in columns]))
    extra = {}
    for done, column in enumerate(sorted(columns, key=lambda column: column.most - column.least)):
        extra[column.place] = min(column.most - column.least, spare / (len(columns) - done))
        spare -= extra[column.place]
    return {column.place: column.least + extra[column.place] for column in columns}


def _pages(rows: Sequence[Row], widths: dict[int, float], width: float, room: float) -> list[list[Row]]:
    """Splits the rows about evenly, and between groups unless one alone is too tall."""

    def height(some: Sequence[Row]) -> float:
        groups = {row.group for row in some if row.group}
        headings = sum(5 + LINE * text.lines(group, width, BOLD) for group in groups)
        return headings + sum(heights[id(row)] for row in some)

    heights = {id(row): _height(row, widths) for row in rows}
    blocks: list[list[Row]] = []
    for _, own in groupby(rows, lambda row: row.group):
        group = list(own)
        blocks += [group] if height(group) <= room else [[row] for row in group]
    count = math.ceil(height(rows) / room)
    pages: list[list[Row]] = []
    for block in blocks:
        has_its_share = (
            0 < len(pages) < count and height(pages[-1]) + height(block) / 2 > height(rows) / count
        )
        if pages and not has_its_share and height(pages[-1] + block) <= room:
            pages[-1] += block
        else:
            pages.append(block)
    return pages


def _height(row: Row, widths: dict[int, float]) -> float:
    cells = ((row.cells[place], width) for place, width in widths.items())
    return max(
        LINE * text.lines(cell.text, width) + SMALL_LINE * len(cell.under) + 2 for cell, width in cells
    )
