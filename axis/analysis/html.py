"""The report as one HTML file, with its figures, transcripts and screenshots inside it."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from axis.analysis import transcripts
from axis.analysis.contents import Contents
from axis.analysis.failures import Grid
from axis.analysis.links import Links
from axis.analysis.result import Result
from axis.analysis.sentences import Statement
from axis.analysis.source import Source
from axis.analysis.table import Content, Table, before_correction, few_units, figure, on_pairs, unscored
from axis.files import replies
from axis.files.resources import Resources
from axis.wording import counted, listed

PAGE, TABLES = "analysis/report.html.j2", "analysis/table.html.j2"
STYLES = ("analysis/report.css", "analysis/transcripts.css")
CARDS = "analysis/cards.js"
SCRIPTS = (CARDS, "analysis/search.js", "analysis/transcripts.js")
ASSETS = (*STYLES, *SCRIPTS)

Link = Callable[[Result], str]


def page(
    source: Source, resources: Resources, contents: Contents, folder: Path, links: Links, **values: Any
) -> bytes:
    # The page's own script has a scope of its own, so that a study's copy of it may use any name.
    script = Markup("{}\n{}\n{{\n{}\n}}").format(*(Markup(resources.text(name)) for name in SCRIPTS))
    link = links.of
    values |= {name: [cells(table, link) for table in tables] for name, tables in contents.sections.items()}
    values["findings"] = [vars(each) | {"link": link(each.result)} for each in contents.findings]
    hypotheses, grids = defaultdict(list), defaultdict(list)
    for finding in values["findings"]:
        hypotheses[finding["hypothesis"]].append(finding)
    for grid in contents.grids:
        grids[grid.by].append(_grid(grid, link))
    macros: Any = resources.template(TABLES).module
    # The units are most of the page, and the template would hold several copies of them.
    slot = secrets.token_hex(16)
    around = resources.render(
        PAGE,
        **values,
        answer=statements(contents.answer, link),
        hypotheses=hypotheses,
        grids=grids,
        draw=macros.draw,
        heat=macros.heat,
        style=style(resources),
        script=script,
        units=slot,
    )
    return around.encode().replace(slot.encode(), transcripts.as_json(source, folder, **links.data()))


def style(resources: Resources) -> Markup:
    return Markup("\n".join([*map(resources.text, STYLES), replies.STYLE.read_text(encoding="utf-8")]))


def statements(answer: Sequence[Statement], link: Link) -> list[dict[str, Any]]:
    return [
        {
            "topic": statement.topic,
            "paragraphs": [
                [part._asdict() | {"link": part.result and link(part.result)} for part in paragraph]
                for paragraph in statement.paragraphs
            ],
        }
        for statement in answer
    ]


def cells(table: Table, link: Link) -> dict[str, Any]:
    """The table as the macros of `TABLES` take it."""
    return vars(table) | {
        "heading": table.title,
        "rows": [[_cell(cell, link) for cell in row] for row in table.rows],
    }


def _grid(grid: Grid, link: Link) -> dict[str, Any]:
    return vars(grid) | {
        "table": cells(grid.table, link),
        "measure": grid.measure.heading,
        "is_good": grid.measure.is_good,
        "targets": list(Counter(target for target, _ in grid.arms).items()),
    }


def _cell(content: Content, link: Link) -> dict[str, Any]:
    if isinstance(content, str):
        return {"text": content}
    value, interval, counts = (text.replace("-", "−") for text in figure(content))
    if content.estimate.value is not None and not counts:
        counts = before_correction(content).replace("-", "−") or counted(content.estimate.cases, "case")
    left_out = content.planned - content.n if content.is_rate else 0
    doubts = (few_units(content), unscored(content), on_pairs(content).replace("-", "−"))
    return {
        "value": value,
        "interval": interval,
        "counts": counts,
        "unscored": "; ".join(filter(None, doubts)),
        "missing": few_units(content) or (f"{left_out:,} left out" if left_out else ""),
        "sources": listed(content.sources, " by "),
        "share": content.estimate.value,
        "link": link(content),
    }
