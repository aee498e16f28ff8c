"""The report as one HTML file, with its figures, transcripts and screenshots inside it."""

import secrets
from pathlib import Path
from typing import Any

from markupsafe import Markup

from axis.analysis import transcripts
from axis.analysis.links import link
from axis.analysis.reporting import Reporting
from axis.analysis.source import Source
from axis.analysis.table import Content, Table, before_correction, figure, on_pairs, unscored
from axis.files.resources import Resources
from axis.wording import counted, listed

PAGE = "analysis/report.html.j2"
ASSETS = ("analysis/report.css", "analysis/transcripts.css", "analysis/report.js")


def page(
    source: Source, resources: Resources, sections: dict[str, list[Table]], folder: Path, **values: Any
) -> bytes:
    *styles, script = (Markup(resources.text(name)) for name in ASSETS)
    style = Markup().join(styles)
    drawn = {name: [_table(table, source.reporting) for table in tables] for name, tables in sections.items()}
    # The units are most of the page, and the template would hold several copies of them.
    slot = secrets.token_hex(16)
    around = resources.render(PAGE, **drawn, **values, style=style, script=script, units=slot)
    return around.encode().replace(slot.encode(), transcripts.as_json(source, folder))


def _table(table: Table, reporting: Reporting) -> dict[str, Any]:
    return vars(table) | {
        "heading": table.heading,
        "rows": [[_cell(cell, reporting) for cell in row] for row in table.rows],
    }


def _cell(content: Content, reporting: Reporting) -> dict[str, Any]:
    if isinstance(content, str):
        return {"text": content}
    value, interval, counts = (text.replace("-", "−") for text in figure(content))
    if content.estimate.value is not None and not counts:
        counts = before_correction(content).replace("-", "−") or counted(content.estimate.cases, "case")
    return {
        "value": value,
        "interval": interval,
        "counts": counts,
        "unscored": unscored(content) or on_pairs(content).replace("-", "−"),
        "sources": listed(content.sources, " by "),
        "share": content.estimate.value,
        "link": link(content, reporting) if content.n or content.states else "",
    }
