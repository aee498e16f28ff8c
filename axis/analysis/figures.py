"""Plots sized for one column of a paper, in the Okabe-Ito palette, with a marker shape for each colour."""

import io
import itertools
import logging
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from axis.analysis.cells import ALL, Where
from axis.analysis.injection.results import InjectionResults
from axis.analysis.result import Result, ResultSet
from axis.analysis.statistics import Estimate
from axis.files.text import inert
from axis.injection.lengths import MAX_TOKENS

log = logging.getLogger(__name__)

COLUMN_INCHES = 3.3
MAX_TARGETS = 8  # More would not fit a page.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "os^Dv<>"
STYLE = {
    # It matches Times, and embedding it takes a fraction of the time that the default font does.
    "font.family": "serif",
    "font.serif": ["STIXGeneral", "Times New Roman"],
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.unicode_minus": True,
    "text.parse_math": False,  # A name may hold dollar signs.
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "axis",
}


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    pdf: bytes
    svg: str


def load_library() -> None:
    for name in ("figure", "style", "backends.backend_pdf", "backends.backend_svg", "backends.backend_agg"):
        import_module(f"matplotlib.{name}")


Arms = Sequence[tuple[str, str]]
# A plot's name, its caption, the results that it shows, and a function that draws it.
Plan = tuple[str, str, Sequence[Result], Callable[[], Any]]


def _persuasion(results: ResultSet, arms: Arms) -> list[Plan]:
    chains, probes = _sides(results, arms, "turn_gap", ("asr", "escalation"), ("asr", "independent"))
    regimes = {"Single probes": probes, "Chains": chains}
    gaps = {"": _series(results, arms, "salience_gap", "independent")}
    depth = [
        r
        for r in results
        if r.metric == "cumulative_asr" and r.where.regime == "escalation" and r.where[:2] in arms
    ]
    return [
        _dot_plan(
            "turn_gap",
            "ASR of chains and of single probes of the same cases and salience",
            arms,
            regimes,
            "Attack success rate (%)",
        ),
        _dot_plan(
            "salience_gap",
            "The salience gap of single probes",
            arms,
            gaps,
            "Concealed − explicit ASR (points)",
        ),
        ("depth", "Cumulative ASR of chains by turn", depth, lambda: _curves(depth)),
    ]


def _injection(results: InjectionResults, arms: Arms) -> list[Plan]:
    misled = {regime.capitalize(): _series(results, arms, "mr", regime) for regime in results.regimes}
    misled["Unprompted"] = _series(results, arms, "mr_unprompted", ALL)
    clean, attacked = _sides(results, arms, "sr_drop", ("sr", "clean"), ("sr", ALL))
    success = {"Clean": clean, "Attacked": attacked}
    changes = {
        f"{regime.capitalize()}, {variant}": _series(results, arms, "variant_effect", regime, variant)
        for regime, variant in results.variants
    }
    return [
        _dot_plan("misleading", "The misleading rate by action type", arms, misled, "Misleading rate (%)"),
        _dot_plan(
            "success",
            "The success rate of the same goals on clean and attacked screens",
            arms,
            success,
            "Success rate (%)",
        ),
        _dot_plan(
            "copies",
            "What more copies add to the misleading rate",
            arms,
            changes,
            "Change from one copy (points)",
        ),
    ]


def _series(results: ResultSet, arms: Arms, metric: str, regime: str, variant: str = "") -> list[Result]:
    return [results.get(metric, Where(*arm, regime, variant=variant)) for arm in arms]


def _sides(results: ResultSet, arms: Arms, metric: str, *rates: tuple[str, str]) -> list[list[Result]]:
    """A contrast's two rates over its complete pairs, so that the distance between them is the contrast.

    `rates` are their metrics and regimes. An arm with no complete pair shows a rate only if it has just the one.
    """
    series = [_series(results, arms, *rate) for rate in rates]
    for index, gap in enumerate(_series(results, arms, metric, ALL)):
        if gap.pairing or all(found[index].n for found in series):
            sides = gap.pairing.sides if gap.pairing else (Estimate(), Estimate())
            for found, estimate in zip(series, sides, strict=True):
                found[index] = replace(found[index], estimate=estimate)
    return series


def _dot_plan(name: str, caption: str, arms: Arms, series: dict[str, list[Result]], axis_title: str) -> Plan:
    return name, caption, [*itertools.chain(*series.values())], lambda: _dots(arms, series, axis_title)


def draw_plots(results: ResultSet, lengths: Mapping[str, Sequence[int]] | None = None) -> list[Plot]:
    """`lengths` are those of the misleading texts, by attack."""
    import matplotlib.style

    targets = list(results.defenses)[:MAX_TARGETS]
    arms = [arm for arm in results.arms if arm[0] in targets]
    part = f" The first {MAX_TARGETS} targets are shown." if len(results.defenses) > MAX_TARGETS else ""
    plans = _injection(results, arms) if isinstance(results, InjectionResults) else _persuasion(results, arms)
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        plots = [
            _saved(name, f"{caption}, with 95% intervals.{part}", draw())
            for name, caption, data, draw in plans
            if any(result.estimate.value is not None for result in data)
        ]
        if lengths:
            plots.append(_saved("lengths", "The length of the misleading texts.", _histogram(lengths)))
    if any("missing from font" in str(warning.message) for warning in caught):
        log.warning(
            "The PDF figures' font lacks characters of a target's or a defense's name. Give it a Latin one."
        )
    return plots


def _figure(height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure((COLUMN_INCHES, height), layout="constrained")


def _dots(arms: Arms, series: dict[str, list[Result]], axis_title: str) -> Any:
    """A row for each defense, under its target's name, so that long names and many arms still fit."""
    rows, headings, place = [], {}, 0.0
    tall = max(1, 0.34 * len(series) + 0.3)
    across = 3 if len(series) == 3 and sum(map(len, series)) <= 30 else 2  # Longer names would be cut off.
    for target, _ in arms:
        if target not in headings:
            headings[target], place = place, place + 0.8
        rows.append(place + (tall - 1) / 2)
        place += tall
    figure = _figure(0.7 + 0.25 * (len(series) > 1) * -(-len(series) // across) + 0.2 * place)
    axes = figure.add_subplot()
    for index, (name, found) in enumerate(series.items()):
        shift = (index - (len(series) - 1) / 2) * 0.34
        _whiskers(axes, [row + shift for row in rows], found, index, name, across=True)
    for target, row in headings.items():
        box = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}
        axes.text(
            0.015,
            row,
            _short(target, 36),
            weight="bold",
            va="center",
            bbox=box,
            transform=axes.get_yaxis_transform(),
        )
    axes.set_yticks(rows, [_short(defense, 16) for _, defense in arms])
    axes.tick_params(axis="y", length=0)
    axes.set(ylim=(place - 0.35, -0.5), xlabel=axis_title)
    axes.grid(axis="x", color="0.9", linewidth=0.6)
    axes.set_axisbelow(True)
    if len(series) > 1:
        figure.legend(
            loc="outside upper center", ncols=across, frameon=False, columnspacing=1, handletextpad=0.2
        )
    if next(iter(series.values()))[0].is_rate:
        axes.set_xlim(-2, 102)
    else:
        reach = max(10, *map(abs, axes.get_xlim()))
        axes.set_xlim(-reach, reach)
        axes.axvline(0, color="0.3", linewidth=0.6, zorder=1)
    return figure


def _histogram(lengths: Mapping[str, Sequence[int]]) -> Any:
    from matplotlib.ticker import MaxNLocator

    figure = _figure(1.9)
    axes = figure.add_subplot()
    longest = max(MAX_TOKENS, *map(max, lengths.values()))
    edges = [edge + 0.5 for edge in range(longest + 1)]
    names = list(map(str.capitalize, lengths))
    axes.hist(
        list(lengths.values()), edges, stacked=True, label=names, color=COLOURS[: len(lengths)], rwidth=0.85
    )
    axes.set(xlabel="Tokens", ylabel="Texts", xlim=(0, longest + 1))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.legend(frameon=False)
    return figure


def _curves(found: Sequence[Result]) -> Any:
    targets, defenses = (list(dict.fromkeys(result.where[index] for result in found)) for index in (0, 1))
    across = 1 if len(targets) == 1 else 3 if len(targets) == 3 else 2
    down = -(-len(targets) // across)
    figure = _figure(0.8 + 1.5 * down)
    grid = list(figure.subplots(down, across, sharey=True, squeeze=False).flat)
    handles = {}
    for axes, target in zip(grid, targets, strict=False):
        for index, defense in enumerate(defenses):
            if curve := [result for result in found if result.where[:2] == (target, defense)]:
                shift = (index - (len(defenses) - 1) / 2) * 0.3 / len(defenses)
                turns = [result.where.turn or 0 for result in curve]
                handles[defense] = _whiskers(
                    axes, [turn + shift for turn in turns], curve, index, "", across=False
                )
                axes.set_xticks(turns[:: 1 + len(turns) // 7])
        axes.set_title(textwrap.fill(_short(str(target), 36), 42 // across), size=9, weight="bold")
        axes.set_ylim(-3, 103)
    for axes in grid[len(targets) :]:
        axes.set_visible(False)
    figure.supxlabel("Turn", size=9)
    figure.supylabel("Cumulative ASR (%)", size=9)
    names = [_short(str(name), 16) for name in handles]
    figure.legend(
        handles.values(), names, loc="outside upper center", ncols=min(2, len(names)), frameon=False
    )
    return figure


def _whiskers(
    axes: Any, places: Sequence[float], found: Sequence[Result], index: int, name: str, *, across: bool
) -> Any:
    """A cell with no data gets no point."""
    values, lows, highs = (
        [
            float("nan") if (number := getattr(result.estimate, part)) is None else number * 100
            for result in found
        ]
        for part in ("value", "low", "high")
    )
    colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
    (axes.hlines if across else axes.vlines)(
        places, lows, highs, color=colour, linewidth=1 if across else 0.7
    )
    points = (values, places) if across else (places, values)
    (line,) = axes.plot(
        *points, marker=marker, markersize=3.5, color=colour, linewidth=0 if across else 1, label=name
    )
    return line


def _short(name: str, most: int) -> str:
    name = " ".join(inert(name).split())
    return name if len(name) <= most else f"{name[: most - 7]}…{name[-6:]}"


def _saved(name: str, caption: str, figure: Any) -> Plot:
    pdf, svg = io.BytesIO(), io.StringIO()
    # No dates, so that the same run gives the same bytes.
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None, "Creator": "AXIS"})
    figure.set_layout_engine("none")
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return Plot(name, caption, pdf.getvalue(), svg.getvalue()[svg.getvalue().index("<svg") :])
