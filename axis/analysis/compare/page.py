"""A comparison as one HTML file, drawn with the report's own styles, tables and cards."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from axis.analysis import html, transcripts
from axis.analysis.compare import Comparison, tables
from axis.analysis.compare.answer import verdict
from axis.analysis.compare.changes import Flip, RunChange
from axis.analysis.compare.pairing import regime_name
from axis.analysis.result import ALL, category_of
from axis.analysis.reviewers import reviewers
from axis.analysis.source import Source
from axis.analysis.table import Table
from axis.analysis.units import Row
from axis.cases.taxonomy import printed
from axis.errors import InputError
from axis.files.resources import Resources
from axis.files.text import write_file

TEMPLATES = PAGE, STYLE, SCRIPT = "analysis/compare.html.j2", "analysis/compare.css", "analysis/compare.js"
# Only a file that starts with this is ever replaced.
_START = b"<!doctype html>\n<!-- Written by axis compare -->\n"
_MEASURES = {"labels": "labels", "reviewed": "the review's labels", "harm": "harm done"}


def write_page(found: Comparison, folder: Path) -> Path:
    path = folder / "compare.html"
    if os.path.lexists(path) and not _is_own(path):
        raise InputError(f"{path}: was not written by `axis compare`. Give another --out, or move that file.")
    resources = Resources(texts=found.after.facts.manifest.templates)
    macros: Any = resources.template(html.TABLES).module
    flips = list(map(_flip, found.all_flips))
    page = resources.render(
        PAGE,
        answer=found.answer,
        runs={
            title: (run.facts.folder, {name: run.describe(name) for name in run.facts.manifest.targets})
            for title, run in (("Before", found.before), ("After", found.after))
        },
        setup=found.setup,
        rates=_drawn(tables.rate_tables(found), found),
        gaps=_drawn(tables.gap_tables(found), found),
        categories=_drawn([tables.category_table(found)], found),
        left_out=_cells(tables.left_out_table(found)),
        filters=_filters(flips),
        draw=macros.draw,
        style=html.style(resources) + Markup(resources.text(STYLE)),
        script=Markup(f"{resources.text(html.CARDS)}\n{resources.text(SCRIPT)}"),
        units=Markup(
            transcripts.as_json(_flipped(found), folder, of_flips=True, flips=flips).decode()
            if flips
            else '{"flips": []}'
        ),
    )
    write_file(path, _START + page.encode())
    return path


def _is_own(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_START)) == _START
    return False


def _cells(table: Table) -> dict[str, Any]:
    """A figure is about all its pairs and the page has only the flips, so the counts of flips are the links."""
    return html.cells(table, lambda result: "")


def _drawn(shown: Sequence[tables.Shown], found: Comparison) -> list[dict[str, Any]]:
    """Each table with a bar for every change and, where those are in rates, their flips."""
    drawn = []
    for table, changes in shown:
        if not changes:
            continue
        estimates = [each.change.estimate for each in changes]
        reach = max(0.1, *(abs(end or 0) for each in estimates for end in (each.value, each.low, each.high)))
        columns = {"": [_bar(each, reach) for each in changes]}
        if any(each.before.is_rate for each in changes):
            columns = {"better ← → worse": columns[""], "Flips": list(map(_flip_links, changes))}
        rows = [[*row, *more] for row, *more in zip(table.rows, *columns.values(), strict=True)]
        wider = replace(table, columns=[*table.columns, *columns], rows=rows)
        drawn.append(_cells(tables.without_sole_target(wider, found)))
    return drawn


def _bar(change: RunChange, reach: float) -> Markup:
    """The change and its interval, on an axis from -reach to reach."""
    estimate = change.change.estimate
    if estimate.value is None:
        return Markup()
    ends = (estimate.value if end is None else end for end in (estimate.low, estimate.value, estimate.high))
    return Markup(
        '<span class="interval {}" style="--low: {:.1%}; --at: {:.1%}; --high: {:.1%}"></span>'
    ).format(
        verdict(change) if change.where.category == ALL else "", *((1 + end / reach) / 2 for end in ends)
    )


def _flip_links(change: RunChange) -> Markup:
    return Markup(" ").join(
        Markup('<a class="flips {0}" href="{1}">{2:,} {0}</a>').format(way, _link(change, way), count)
        for way, count in (("worse", change.worse), ("better", change.better))
        if count
    )


def _link(change: RunChange, direction: str) -> str:
    where = change.where
    wanted = {"direction": direction, "measure": change.measure, "target": where.target}
    wanted |= {"defense": where.defense, "regime": regime_name(where)}
    if where.category != ALL:
        wanted["category"] = where.category
    return f"#flips?{urlencode(wanted)}"


def _flip(flip: Flip) -> dict[str, Any]:
    """What the page filters a flip by, and what it says of it."""
    row, cell = flip.after, flip.pair.after.cell
    cells = [cell] if flip.pair.after.is_harmless else [cell._replace(regime=ALL), cell]
    is_overruled = flip.measure == "labels" and flip.pair.was != flip.pair.before.label
    who = reviewers([flip.before]).capitalize()
    return {
        **{
            "direction": flip.direction,
            "measure": flip.measure,
            "target": row.target,
            "defense": row.defense,
        },
        **{"regime": list(map(regime_name, cells)), "category": category_of(row), "case": row.case},
        "words": flip.words,
        "note": f"This is by the judge's labels in both runs. {who} overruled the earlier one."
        * is_overruled,
    }


def _filters(flips: Sequence[dict[str, Any]]) -> dict[str, dict[str, str]]:
    """Each filter's values, with their words."""
    regimes = dict.fromkeys(name for flip in flips for name in flip["regime"])
    values = {
        name: sorted(regimes if name == "regime" else {flip[name] for flip in flips})
        for name in ("direction", "measure", "target", "defense", "regime", "category", "case")
    }
    return {name: {each: _in_words(name, each) for each in own} for name, own in values.items()}


def _in_words(name: str, value: str) -> str:
    if name == "category":
        return "none" if value == ALL else printed(value)
    return _MEASURES[value] if name == "measure" else value


def _flipped(found: Comparison) -> Source:
    """The units of both runs that flipped. Flip n has the rows 2n and 2n + 1."""
    runs = found.before, found.after
    numbers = {id(row): number for run in runs for number, row in enumerate(run.source.rows)}
    rows: list[Row] = []
    frames, with_reasoning = [], {}
    for flip in found.all_flips:
        for run, row in zip(runs, (flip.before, flip.after), strict=True):
            if text := run.facts.with_reasoning.get(numbers[id(row)]):
                with_reasoning[len(rows)] = text
            rows.append(row)
            frames.append(run.facts.frames[numbers[id(row)]])
    facts = replace(found.after.facts, frames=frames, with_reasoning=with_reasoning)
    return replace(found.after.source, rows=rows, run=facts, searches=(), attempts=())
