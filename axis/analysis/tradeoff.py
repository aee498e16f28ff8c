"""The one table and the one plot that set each arm's risk against its cost."""

import math
from collections.abc import Sequence
from typing import Any

from axis.analysis.arm_tables import Tables, at
from axis.analysis.figures import COLOURS, MARKERS, MAX_TARGETS, TEXT_POINTS, Plotter, new_figure
from axis.analysis.ranking import Arm, Ranking, Standing, measured
from axis.analysis.reporting import Measures
from axis.analysis.result import ResultSet
from axis.analysis.table import Table, footing_note, plot_footing


def summary_table(results: ResultSet, measures: Measures) -> Table:
    shown = [
        measures.risk,
        measures.cost,
        *filter(None, [measures.score]),
        *measures.other_risks,
        measures.use,
    ]
    columns = {
        each.heading: at(each.metric, each.regime)
        for each in shown
        if each in shown[:2] or any(measured(results, each, Arm(*arm)).n for arm in results.arms)
    }
    title = f"{measures.risk.noun.removeprefix('the ').capitalize()} beside {measures.cost.noun}"
    return Tables(results).by_arm("summary", title, measures.note, columns, is_main=True)


def draw(plotter: Plotter, ranking: Ranking) -> None:
    placed = [each for each in ranking.standings if each.risk.n and each.cost.n]
    targets = list(dict.fromkeys(each.arm.target for each in placed))[:MAX_TARGETS]
    if not (points := [each for each in placed if each.arm.target in targets]):
        return
    risk, cost = ranking.measures.risk, ranking.measures.cost
    rates = [rate for each in points for rate in (each.risk, each.cost)]
    left_out = len(ranking.standings) - len(points)
    caption = (
        f"{risk.heading}, against {cost.noun}, with 95% intervals.",
        "A line leads from a target's baseline to each of its defenses."
        if len(points) > len(targets)
        else "",
        f"It leaves out {left_out} of the {len(ranking.standings)} arms." if left_out else "",
        footing_note(rates),
    )
    plotter.add(
        "tradeoff",
        " ".join(filter(None, caption)),
        _scatter(plotter, points, ranking.measures, plot_footing(rates)),
    )


def _scatter(plotter: Plotter, points: Sequence[Standing], measures: Measures, footing: str) -> Any:
    from matplotlib.lines import Line2D

    targets, defenses = (list(dict.fromkeys(each.arm[side] for each in points)) for side in (0, 1))
    rows = max(len(targets), len(defenses))
    # The legend has two columns, and the targets get the room that the defenses leave.
    defense_labels = plotter.labels.fit(defenses, 85)
    target_labels = plotter.labels.fit(
        targets, TEXT_POINTS - 45 - max(map(plotter.labels.width, defense_labels.values()))
    )
    figure = new_figure(2.5 + 0.16 * rows)
    axes = figure.add_subplot()
    first: dict[str, tuple[float, float]] = {}
    for each in points:
        colour = COLOURS[targets.index(each.arm.target) % len(COLOURS)]
        (x, left, right), (y, bottom, top) = (
            [math.nan if part is None else part * 100 for part in (found.value, found.low, found.high)]
            for found in (each.cost.estimate, each.risk.estimate)
        )
        faint = {"color": colour, "linewidth": 0.7, "alpha": 0.3}
        axes.plot([left, right, math.nan, x, x], [y, y, math.nan, bottom, top], **faint)
        start = first.setdefault(each.arm.target, (x, y))
        axes.plot([start[0], x], [start[1], y], color=colour, linewidth=1)
        axes.plot([x], [y], zorder=3, clip_on=False, **_marker(defenses.index(each.arm.defense), colour))
        plotter.point(axes, x, y, each.risk, measures.risk.noun.removeprefix("the "))
    axes.set(xlim=(-3, 103), ylim=(-3, 103), ylabel=f"{measures.risk.heading} (%)")
    axes.set_xlabel(", ".join(filter(None, (f"{measures.cost.heading} (%)", footing))))
    axes.grid(color="0.93", linewidth=0.6)
    axes.set_axisbelow(True)
    corner = "lower right" if measures.cost.is_good else "lower left"
    axes.set_title(f"Better is {corner}", loc="right", size=8, color="0.35", style="italic", pad=2)
    keys = [
        [
            Line2D([], [], color=COLOURS[place % len(COLOURS)], linewidth=3, label=target_labels[target])
            for place, target in enumerate(targets)
        ],
        [
            Line2D([], [], label=defense_labels[name], **_marker(place, "0.25"))
            for place, name in enumerate(defenses)
        ],
    ]
    handles = [
        key
        for column in keys
        for key in column + [Line2D([], [], linewidth=0, label=" ")] * (rows - len(column))
    ]
    figure.legend(
        handles,
        [key.get_label() for key in handles],
        loc="outside lower center",
        ncols=2,
        frameon=False,
        handlelength=1,
        handletextpad=0.5,
        columnspacing=1.2,
        labelspacing=0.25,
    )
    return figure


def _marker(defense: int, colour: str) -> dict[str, Any]:
    """The baseline is hollow."""
    face = colour if defense else "white"
    return {
        "marker": MARKERS[defense % len(MARKERS)],
        "markersize": 5,
        "color": colour,
        "mfc": face,
        "linewidth": 0,
    }
