"""A table as booktabs floats."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from axis.analysis.latex import layout
from axis.analysis.latex.layout import Cell, Part, Row
from axis.analysis.latex.text import escape, lines
from axis.analysis.table import Content, Table, few_units, figure, footing_note, on_pairs, percent, unscored

_MARKS = {
    r"$^\dagger$": "Not every unit was scored.",
    r"$^\ddagger$": "The difference of the two figures below it, which are over complete pairs.",
}
_STACK = r"\providecommand{\AxisStack}[1]{\begin{tabular}[t]{@{}c@{}}#1\\\noalign{\vskip2pt}\end{tabular}}"


def floats(table: Table) -> str:
    # Of several columns of words, the first becomes headings over its rows, which keeps the table narrow.
    first = 1 if table.labels > 1 else 0
    rows = [
        Row(str(row[0]) if first else "", [_cell(content, table.has_counts) for content in row[first:]])
        for row in table.rows
    ]
    headings, labels = table.columns[first:], table.labels - first
    results = [cell for row in table.rows for cell in row if not isinstance(cell, str)]
    brackets = "Brackets hold 95% intervals." if results else ""
    if any(result.kind == "difference" and result.estimate.value is not None for result in results):
        brackets = "Brackets hold 95% intervals; gaps are in points."
    parts = layout.parts(headings, rows, labels, f"{table.title}. {table.note} {brackets}")
    written = [_STACK]
    for number, part in enumerate(parts, 1):
        title = f"{table.title} ({number} of {len(parts)})" if parts[1:] else table.title
        # A part may be copied alone, so each says what its figures rest on.
        caption = escape(f"{title}. {table.note if number == 1 else footing_note(results)} {brackets}")
        marks = {row.cells[place].mark for row in part.rows for place in part.widths}
        caption += "".join(f" {mark}{meaning}" for mark, meaning in _MARKS.items() if mark in marks)
        label = table.name.replace("_", "-") + (f":{number}" if number > 1 else "")
        written += _float(part, headings, labels, caption, label)
    return "\n".join([*written, ""])


def _cell(content: Content, has_counts: bool) -> Cell:
    if isinstance(content, str):
        return Cell(content)
    value, interval, counts = (text.replace("-", "−") for text in figure(content))
    sides = content.pairing.sides if content.pairing and on_pairs(content) else ()
    subtracted = " vs ".join(percent(side.value or 0) for side in sides).replace("-", "−")
    few = few_units(content).removesuffix(" units")
    under = [line for line in (interval, counts if has_counts else "", subtracted, few) if line]
    dagger, double_dagger = _MARKS
    return Cell(value, under, dagger if unscored(content) else double_dagger if sides else "")


def _float(part: Part, headings: Sequence[str], labels: int, caption: str, label: str) -> Iterator[str]:
    kind = "table" if part.width <= layout.COLUMN else "table*"
    columns = "".join("l" if place < labels else "c" for place in part.widths)

    def line(cells: Sequence[Cell], side: str) -> str:
        shown = (_set(cells[place], room, side, place < labels) for place, room in part.widths.items())
        return " & ".join(shown) + r" \\"

    yield rf"\begin{{{kind}}}[tbp]"
    yield rf"\centering\small\setlength{{\tabcolsep}}{{{layout.GAP / 2:g}pt}}\setlength{{\belowcaptionskip}}{{4pt}}"
    yield rf"\caption{{{caption}}}"
    yield rf"\label{{tab:axis-{label}}}"
    yield rf"\begin{{tabular*}}{{{part.width + 0.5:.0f}pt}}{{@{{\extracolsep{{\fill}}}}{columns}@{{}}}}"
    yield r"\toprule"
    yield line([Cell(heading) for heading in headings], "b")
    yield r"\midrule"
    for number, (group, rows) in enumerate(groupby(part.rows, lambda row: row.group)):
        if number:
            yield r"\addlinespace"
        if group:
            name = _paragraph(rf"\textbf{{{escape(group)}}}", part.width, "t", r"\raggedright")
            yield rf"\rlap{{{name}}} \\"
        yield from (line(row.cells, "t") for row in rows)
    yield r"\bottomrule"
    yield r"\end{tabular*}"
    yield rf"\end{{{kind}}}"


def _set(cell: Cell, room: float, side: str, is_label: bool) -> str:
    """`side` is the line of a wrapped cell that is level with its row: `t` for the top one, `b` for the bottom."""
    text = escape(cell.text) + (rf"\rlap{{{cell.mark}}}" if cell.mark else "")
    if cell.under:
        small = (rf"\\[-2.5pt]{{\scriptsize{{}}{escape(line)}}}" for line in cell.under)
        return rf"\AxisStack{{{text}{''.join(small)}}}"
    if lines(cell.text, room) > 1:
        return _paragraph(text, room, side, r"\raggedright" if is_label else r"\centering")
    return text


def _paragraph(latex: str, room: float, side: str, alignment: str) -> str:
    return rf"\parbox[{side}]{{{room:.1f}pt}}{{{alignment}\strut{{}}{latex}\strut}}"
