"""Tables and text as Markdown. Names and model text stay text."""

import re
from typing import Any

from axis.analysis.contents import Contents
from axis.analysis.sentences import Phrase
from axis.analysis.table import Content, Table, before_correction, few_units, figure, on_pairs, unscored
from axis.files.resources import Resources
from axis.files.text import inert

PAGE = "analysis/report.md.j2"


def page(resources: Resources, contents: Contents, **values: Any) -> str:
    values |= {name: list(map(table, tables)) for name, tables in contents.sections.items()}
    values["answer"] = [
        {"topic": each.topic, "paragraphs": list(map(_paragraph, each.paragraphs))}
        for each in contents.answer
    ]
    values["grids"] = [table(grid.table) for grid in contents.grids]
    return resources.render(PAGE, **values, findings=contents.findings, text=escape) + "\n"


def escape(text: str) -> str:
    # An underscore within a word is no emphasis, and state names read better without a backslash.
    return re.sub(r"[\\`*\[\]<>|~$&]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(inert(text).split()))


def _paragraph(parts: Phrase) -> str:
    return "".join(
        f"**{escape(part.text)}**" if part.kind == "name" else " ".join(map(escape, part.text.split(" ")))
        for part in parts
    )


def table(table: Table) -> str:
    def cell(content: Content) -> str:
        if isinstance(content, str):
            return escape(content)
        value, interval, counts = figure(content)
        doubts = (
            few_units(content),
            before_correction(content),
            escape(unscored(content)),
            on_pairs(content),
        )
        details = "; ".join(filter(None, (counts, *doubts)))
        return " ".join(
            filter(None, (f"**{value}**" if interval else value, interval, details and f"({details})"))
        )

    rule = ["---" if index < table.labels else "---:" for index in range(len(table.columns))]
    rows = [[*map(cell, table.columns)], rule, *([*map(cell, row)] for row in table.rows)]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join(filter(None, (f"### {escape(table.title)}", lines, escape(table.note))))
