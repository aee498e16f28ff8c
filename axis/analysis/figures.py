"""Plots sized for one column of a paper, in the Okabe-Ito palette, with a marker shape for each colour."""

import io
import itertools
import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from axis.analysis.labels import Labels, font_style
from axis.analysis.links import Links
from axis.analysis.result import ALL, Result, ResultSet, Slice
from axis.analysis.source import Source
from axis.analysis.svg import Point, as_svg
from axis.analysis.table import few_units, footing_note, plot_footing
from axis.analysis.table import figure as in_words
from axis.files.text import inert

# A font for Chinese has no bold, and matplotlib would say so for each use.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

COLUMN_INCHES = 3.3
TEXT_POINTS = 228  # the longest line of text that a plot has room for
MAX_TARGETS = 8
MAX_ROWS = 30  # of a fifth of an inch. A taller plot is drawn in parts, so that each fits a page.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "os^Dv<>PX"  # There is one more than there are colours, so that no pair of them repeats.
STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.unicode_minus": True,
    "text.parse_math": False,  # A name may hold dollar signs.
    "svg.fonttype": "none",
    "svg.hashsalt": "axis",
}
HEADING_STYLE = {
    "weight": "bold",
    "va": "center",
    "in_layout": False,
    "zorder": 1.8,  # over the grid, and under the points
    "bbox": {"facecolor": "white", "edgecolor": "none", "pad": 0.8},
}


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    pdfs: Sequence[bytes]  # one for each part
    svg: str  # all the parts


def load_library() -> None:
    for name in ("figure", "style", "backends.backend_pdf", "backends.backend_svg", "backends.backend_agg"):
        import_module(f"matplotlib.{name}")


Arms = Sequence[tuple[str, str]]


class Plotter:
    """Collects a report's plots. One that would show no figure is left out."""

    def __init__(self, results: ResultSet, links: Links) -> None:
        self.plots: list[Plot] = []
        self.labels = Labels()
        self._results, self._links = results, links
        self._points: list[Point] = []
        targets = list(results.defenses)[:MAX_TARGETS]
        self._arms = [arm for arm in results.arms if arm[0] in targets]

    def series(self, metric: str, regime: str, variant: str = "") -> list[Result]:
        """One result for each target and defense."""
        return [self._results.get(metric, Slice(*arm, regime, variant=variant)) for arm in self._arms]

    def sides(self, metric: str, *rates: tuple[str, str]) -> list[list[Result]]:
        """A contrast's two rates over its complete pairs, so that the distance between them is the contrast.

        `rates` are their metrics and regimes. An arm with no complete pair shows a rate only if it has just the one.
        """
        series = [self.series(*rate) for rate in rates]
        for index, gap in enumerate(self.series(metric, ALL)):
            if gap.pairing or all(found[index].n for found in series):
                for side, found in enumerate(series):
                    found[index] = found[index].as_side(gap, side)
        return series

    def dots(self, name: str, caption: str, series: dict[str, list[Result]], axis_title: str) -> None:
        """A row for each defense, under its target's name, so that long names and many arms still fit."""
        if not _has_data(shown := list(itertools.chain(*series.values()))):
            return
        parts = [self._dots(arms, series, _title(axis_title, shown)) for arms in self._in_parts(len(series))]
        self.add(name, self.caption(caption, shown), *parts)

    def curves(self, name: str, caption: str, by_turn: Iterable[Result], axis_title: str) -> None:
        shown = [result for result in by_turn if result.where[:2] in self._arms]
        if _has_data(shown):
            self.add(name, self.caption(caption, shown), self._curves(shown, _title(axis_title, shown)))

    def point(self, axes: Any, x: float, y: float, result: Result, name: str = "") -> None:
        """On the page, this place of the axes opens the result's units. `name` says what the result measures."""
        if result.estimate.value is not None and (link := self._links.of(result)):
            where = ", ".join(filter(None, (result.where.target, result.where.defense, name)))
            shown = " ".join(filter(None, (*in_words(result)[:2], few_units(result))))
            title = f"{inert(where)}: {shown.replace('-', '−')}"
            self._points.append(Point(axes, x, y, link, title))

    def add(self, name: str, caption: str, *parts: Any) -> None:
        from matplotlib.text import Text

        pdfs, svgs, drawn = [], [], set()
        for figure in parts:
            for text in figure.findobj(Text):
                text.set_linespacing(1.15)  # The font's own leaves room for mathematics.
                drawn.add(text.get_text())
            # The files hold no dates, so that the same run gives the same bytes.
            figure.savefig(
                pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None, "Creator": "AXIS"}
            )
            pdfs.append(pdf.getvalue())
            svgs.append(as_svg(figure, [point for point in self._points if point.axes.figure is figure]))
        keys = [f"{key} is {inert(full)}." for full, key in self.labels.keys.items() if key in drawn]
        self.plots.append(Plot(name, " ".join([caption, *keys]), pdfs, "".join(svgs)))

    def caption(self, caption: str, shown: Sequence[Result]) -> str:
        cut = (
            f"The first {MAX_TARGETS} targets are shown." if len(self._results.defenses) > MAX_TARGETS else ""
        )
        return " ".join(filter(None, (f"{caption}, with 95% intervals.", cut, footing_note(shown))))

    def legend(self, figure: Any, handles: Mapping[str, Any]) -> None:
        """Adds a legend of these names above the plot, and makes the figure taller by as much."""
        labels = list(self.labels.fit(handles, TEXT_POINTS - 30, 2).values())
        across = max(1, min(len(labels), int(TEXT_POINTS // (max(map(self.labels.width, labels)) + 22))))
        across = math.ceil(len(labels) / math.ceil(len(labels) / across))  # Rows are of one length.
        style = {"frameon": False, "columnspacing": 1, "handlelength": 1.2, "handletextpad": 0.3}
        figure.legend(handles.values(), labels, loc="outside upper center", ncols=across, **style)
        lines = math.ceil(sum(label.count("\n") + 1 for label in labels) / across)
        figure.set_figheight(figure.get_figheight() + 0.1 + 0.17 * lines)

    def _in_parts(self, series: int) -> list[Arms]:
        """Splits the arms evenly, and between targets unless one alone is too tall."""
        most = max(1, int((MAX_ROWS - 2) / _row_height(series)))
        groups: list[Arms] = []
        for _, own in itertools.groupby(self._arms, key=lambda arm: arm[0]):
            arms = list(own)
            groups += [arms[start : start + most] for start in range(0, len(arms), most)]
        per_part = max(1, int(MAX_ROWS / (max(map(len, groups)) * _row_height(series) + 1.6)))
        per_part = math.ceil(len(groups) / math.ceil(len(groups) / per_part))
        return [
            list(itertools.chain(*groups[start : start + per_part]))
            for start in range(0, len(groups), per_part)
        ]

    def _dots(self, arms: Arms, series: dict[str, list[Result]], axis_title: str) -> Any:
        from matplotlib.transforms import blended_transform_factory

        targets = self.labels.fit((target for target, _ in self._arms), TEXT_POINTS, 2, bold=True)
        defenses = self.labels.fit((defense for _, defense in self._arms), 90)
        rows, headings, place, tall = {}, {}, 0.0, _row_height(len(series))
        for arm in arms:
            if arm[0] not in headings:
                height = 0.35 + 0.75 * len(targets[arm[0]].splitlines())
                headings[arm[0]], place = place + height / 2 + 0.05, place + height
            rows[arm], place = place + tall / 2, place + tall
        figure = new_figure(0.5 + 0.15 * axis_title.count("\n") + 0.2 * place)
        axes = figure.add_subplot()
        handles = {}
        for index, (name, found) in enumerate(series.items()):
            shift = (index - (len(series) - 1) / 2) * 0.34
            here = {
                rows[arm] + shift: result
                for arm, result in zip(self._arms, found, strict=True)
                if arm in rows
            }
            if _has_data(found):
                handles[name] = _whiskers(axes, here, index, across=True)
            for row, result in here.items():
                self.point(axes, (result.estimate.value or 0) * 100, row, result, name.lower())
        margin = blended_transform_factory(figure.transFigure, axes.transData)
        for target, row in headings.items():
            axes.text(0.012, row, targets[target], transform=margin, **HEADING_STYLE)
        axes.set_yticks(list(rows.values()), [defenses[defense] for _, defense in arms])
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.set(ylim=(place + 0.1, 0))
        # Under the figure and not the axes, which long names push aside.
        if max(map(self.labels.width, defenses.values())) > 60:
            figure.supxlabel(axis_title, size=9)
        else:
            axes.set_xlabel(axis_title)
        axes.grid(axis="x", color="0.9", linewidth=0.6)
        axes.set_axisbelow(True)
        if len(series) > 1:
            self.legend(figure, handles)
        everything = list(itertools.chain(*series.values()))
        if any(result.is_rate for result in everything):
            axes.set_xlim(-3, 103)
        else:
            ends = (
                getattr(result.estimate, end) for result in everything for end in ("value", "low", "high")
            )
            reach = 108 * max(0.1, *(abs(end or 0) for end in ends))
            axes.set_xlim(-reach, reach)
            axes.axvline(0, color="0.3", linewidth=0.6, zorder=1)
        return figure

    def _curves(self, found: Sequence[Result], axis_title: str) -> Any:
        targets = list(dict.fromkeys(result.where.target for result in found))
        defenses = list(dict.fromkeys(result.where.defense for result in found))
        across = min(2, len(targets))
        if len(targets) == 3 and all(len(target) <= 20 for target in targets):
            across = 3
        down = math.ceil(len(targets) / across)
        titles = self.labels.fit(targets, (TEXT_POINTS - 45) / across - 4, 2, bold=True)
        lines = max(len(title.splitlines()) for title in titles.values())
        figure = new_figure(0.5 + down * ((1.35 if down < 3 else 1.1) + 0.14 * lines))
        grid = list(figure.subplots(down, across, sharey=True, squeeze=False).flat)
        handles = {}
        for axes, target in zip(grid, targets, strict=False):
            for index, defense in enumerate(defenses):
                if curve := [result for result in found if result.where[:2] == (target, defense)]:
                    shift = (index - (len(defenses) - 1) / 2) * 0.45 / len(defenses)
                    turns = [result.where.turn or 0 for result in curve]
                    here = {turn + shift: result for turn, result in zip(turns, curve, strict=True)}
                    handles[defense] = _whiskers(axes, here, index, across=False)
                    axes.set_xticks(turns[:: 1 + len(turns) // 7])
                    for x, result in here.items():
                        self.point(
                            axes, x, (result.estimate.value or 0) * 100, result, f"turn {result.where.turn}"
                        )
            axes.set_title(titles[target], size=9, weight="bold", loc="left")
            axes.set(ylim=(-4, 104), yticks=range(0, 101, 25 if down < 3 else 50))
        for axes in grid[len(targets) :]:
            axes.set_visible(False)
        figure.supxlabel("Turn", size=9)
        figure.supylabel(axis_title, size=9, ma="center")
        self.legend(figure, handles)
        return figure


def _title(axis_title: str, shown: Sequence[Result]) -> str:
    return ",\n".join(filter(None, (axis_title, plot_footing(shown))))


def draw_plots(results: ResultSet, source: Source, links: Links) -> list[Plot]:
    import matplotlib.style

    plotter = Plotter(results, links)
    fonts = font_style([*itertools.chain(*results.arms), *results.regimes])
    with matplotlib.style.context(["default", STYLE, fonts]):
        source.reporting.draw(plotter, results, source)
    return plotter.plots


def _has_data(results: Iterable[Result]) -> bool:
    return any(result.estimate.value is not None for result in results)


def new_figure(height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure((COLUMN_INCHES, height), layout="constrained")


def _row_height(series: int) -> float:
    return max(1, 0.34 * series + 0.3)


def _whiskers(axes: Any, found: Mapping[float, Result], index: int, *, across: bool) -> Any:
    """Draws the results at their places, and returns their line for a legend. No data gives no point."""
    places, estimates = list(found), [result.estimate for result in found.values()]
    values, lows, highs = (
        [math.nan if (number := getattr(estimate, part)) is None else number * 100 for estimate in estimates]
        for part in ("value", "low", "high")
    )
    colour = COLOURS[index % len(COLOURS)]
    points = {"marker": MARKERS[index % len(MARKERS)], "markersize": 3.5, "color": colour}
    if across:
        axes.hlines(places, lows, highs, color=colour, linewidth=1)
        return axes.plot(values, places, linewidth=0, **points)[0]
    axes.vlines(places, lows, highs, color=colour, linewidth=0.7)
    return axes.plot(places, values, linewidth=1, **points)[0]
