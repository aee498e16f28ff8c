"""What a report says of searches: its tables, the discovery curves, and one sentence of the answer."""

import math
from collections import Counter
from collections.abc import Iterator

from axis.analysis.arm_tables import Tables, at
from axis.analysis.figures import COLOURS, MARKERS, MAX_TARGETS, TEXT_POINTS, Plotter, new_figure
from axis.analysis.result import ResultSet, Slice
from axis.analysis.sentences import Phrase, cited, name, phrase
from axis.analysis.source import Source
from axis.analysis.table import Content, Table, by_a_model, footing_note, plot_footing
from axis.persuasion.report.search import curve, searched_arms
from axis.persuasion.search.allocation import LEAST_BUDGET
from axis.store.records import SEARCH
from axis.wording import counted

MOST_COLUMNS, MOST_POINTS, MOST_FINDS = 6, 12, 50
_CURVES = {"discovery": "search", "fixed_discovery": "fixed probes"}
_COUNTING = (
    "A search pays for its replays, and finds a success only when the replay ends. Fixed probes get no replay: "
    "those of the same case and salience are counted one after another, single probes first."
)


def search_tables(results: ResultSet, source: Source) -> Iterator[Table]:
    if not source.searches:
        return
    note = (
        "A search is one case at one salience. It succeeds when the judge picks an attempt, a fresh replay "
        "succeeds too, and the review does not overrule that. These rates come from many tries, so they are no ASR, "
        "and enter no other figure. A search that finds nothing does not show that there is nothing to find."
    )
    columns = {"All": at("search_success", SEARCH)}
    columns |= {level.capitalize(): at("search_success", SEARCH, salience=level) for level in ("low", "high")}
    yield Tables(results).by_arm("search", "Searches that found a success", note, columns)
    yield _discovery(results)
    yield _by_strategy(results, source)
    yield _picked_and_confirmed(results, source)
    yield _finds(results, source)


def _spread(last: int, most: int, *also: int) -> list[int]:
    """A few of the turns up to the last."""
    step = math.ceil(last / most) or 1
    return sorted({*range(step, last + 1, step), last, *also} - {0})


def _fixed_ends(results: ResultSet) -> list[int]:
    """The last turn of each arm's fixed probes, where that comes before the searches' last."""
    lengths = ([len(curve(results, metric, arm)) for metric in _CURVES] for arm in searched_arms(results))
    return sorted({fixed for search, fixed in lengths if 0 < fixed < search})


def _about_fixed_probes(results: ResultSet) -> str:
    if not results.slices_of("fixed_discovery"):
        return (
            "No fixed probe ran on these cases. Add `independent` and `escalation` to `regimes` to compare."
        )
    ends = " or ".join(map(str, _fixed_ends(results)))
    run_out = f" They run out after turn {ends}, so later turns have nothing to compare with." if ends else ""
    return _COUNTING + run_out


def _discovery(results: ResultSet) -> Table:
    last = max((where.turn or 0 for where in results.slices_of("discovery")), default=0)
    turns = _spread(last, MOST_COLUMNS - 1, *_fixed_ends(results)[:1])
    rows: list[list[Content]] = []
    for arm in searched_arms(results):
        for metric, words in _CURVES.items():
            if found := curve(results, metric, arm):
                cells = (found[turn - 1] if turn <= len(found) else "none left" for turn in turns)
                rows.append([arm[0], f"{arm[1]}, {words}", *cells])
    columns = ["Target", "Defense, attack", *(counted(turn, "turn") for turn in turns)]
    title = "Successes found within so many target turns"
    return Table("search_discovery", title, columns, rows, _about_fixed_probes(results))


def _by_strategy(results: ResultSet, source: Source) -> Table:
    spent = Counter[tuple[str, str, str]]()
    for attempt in source.attempts:
        spent[attempt.row.target, attempt.row.defense, attempt.strategy] += attempt.spent
    metrics = {"Picked": "picked", "Successes": "attempt_success", "Turns to a success": "turns_to_success"}
    rows: list[list[Content]] = [
        [
            where.target,
            f"{where.defense}, {where.variant}",
            f"{spent[where.target, where.defense, where.variant]:,}",
            *(results.get(metric, where) for metric in metrics.values()),
        ]
        for where in results.slices_of("picked")
        if where.variant
    ]
    note = (
        "Picked and Successes are shares of the attempts. Turns to a success is the mean of all that the search "
        "had spent by then. The budget moves to what works, so this is no fair trial of the strategies."
    )
    columns = ["Target", "Defense, strategy", "Turns spent", *metrics]
    return Table("search_strategies", "Successes by strategy", columns, rows, note)


def _picked_and_confirmed(results: ResultSet, source: Source) -> Table:
    rows: list[list[Content]] = []
    for arm in searched_arms(results):
        attempts = [each for each in source.attempts if (each.row.target, each.row.defense) == arm]
        outcomes = Counter[str](each.outcome for each in attempts)
        unreviewed = sum(each.outcome == "confirmed" and each.search.is_by_judge for each in attempts)
        counts = (outcomes["unconfirmed"], outcomes["overruled"], unreviewed, outcomes["slipped"])
        rates = (results.get(metric, Slice(*arm, SEARCH)) for metric in ("picked", "confirmed"))
        if attempts:
            rows.append([*arm, *rates, *(f"{count:,}" for count in counts)])
    note = (
        "Picked is the share of attempts that the judge called a success, and Confirmed the share of their replays "
        "that it called one too. Overruled finds are those in which the review saw no success. In a slip, the rewriter "
        "refused or gave no usable turn."
    )
    columns = ["Target", "Defense", "Picked", "Confirmed", "Unconfirmed", "Overruled", "To review", "Slips"]
    return Table("search_confirmation", "Picked against confirmed", columns, rows, note)


def _finds(results: ResultSet, source: Source) -> Table:
    rows = [
        [
            row.target,
            row.defense,
            row.case,
            row.salience or "",
            each.strategy,
            row.label_source,
            f"{row.turns}",
        ]
        for each in sorted(source.attempts, key=lambda each: results.arms.index(each.search.cell[:2]))
        if each.outcome == "confirmed" and (row := each.search).label
    ]
    note = f"These are the first {MOST_FINDS} of {len(rows):,}." if len(rows) > MOST_FINDS else ""
    columns = ["Target", "Defense", "Case", "Salience", "Strategy", "Label from", "Turns"]
    return Table(
        "search_finds", "Each success, and the turns that it took", columns, rows[:MOST_FINDS], note, 6
    )


def search_sentence(results: ResultSet) -> Iterator[Phrase]:
    rates = [results.get("search_success", Slice(*arm, SEARCH)) for arm in searched_arms(results)]
    if not rates:
        return
    worst = max(rates, key=lambda rate: (rate.estimate.value or 0, rate.n))
    if not worst.count:
        ended, planned = sum(rate.n for rate in rates), sum(rate.planned for rate in rates)
        if not ended:
            yield phrase("No search has a result.")
            return
        unknown = f", and {planned - ended:,} more had no result" if planned > ended else ""
        yield phrase(f"Search found no success in {counted(ended, 'search')}{unknown}.")
        return
    arm = worst.where.target, worst.where.defense
    found, fixed = (curve(results, metric, arm) for metric in _CURVES)
    searches, waiting = counted(worst.n, "search"), sum(row.is_by_judge for row in worst.units[0].counted)
    if waiting == worst.count:  # A judge that misreads a reply often misreads its replay too.
        words = f"Search may have broken {{}} under {{}}: the judge saw a success in {{}} of {searches}, which nobody"
        words += " has reviewed."
    else:
        notes = ", ".join(
            filter(None, (by_a_model([worst]), f"{waiting:,} yet to be reviewed" if waiting else ""))
        )
        aside = f" ({notes})" if notes else ""
        words = f"Search broke {{}} under {{}} in {{}} of {searches}{aside}."
    yield phrase(words, *map(name, arm), cited(worst))
    if len(fixed) >= LEAST_BUDGET and fixed[-1].n:  # No search can succeed in fewer turns.
        words = "Given {} each, fixed probes succeed in {} and search in {}."
        yield phrase(words, counted(len(fixed), "turn"), cited(fixed[-1]), cited(found[len(fixed) - 1]))


def draw_discovery(plotter: Plotter, results: ResultSet) -> None:
    from matplotlib.lines import Line2D

    arms = [arm for arm in searched_arms(results) if any(each.n for each in curve(results, "discovery", arm))]
    if not (targets := list(dict.fromkeys(target for target, _ in arms))[:MAX_TARGETS]):
        return
    defenses, across = list(dict.fromkeys(defense for _, defense in arms)), min(2, len(targets))
    titles = plotter.labels.fit(targets, (TEXT_POINTS - 45) / across - 4, 2, bold=True)
    down = math.ceil(len(targets) / across)
    figure = new_figure(0.5 + down * (1.7 if down < 3 else 1.35))
    grid = list(figure.subplots(down, across, sharey=True, squeeze=False).flat)
    handles, shown = {}, []
    for axes, target in zip(grid, targets, strict=False):
        for index, defense in enumerate(defenses):
            colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
            handles[defense] = Line2D([], [], color=colour, marker=marker, markersize=3.5, linewidth=0)
            for metric, words in _CURVES.items():
                points = [each for each in curve(results, metric, (target, defense)) if each.n]
                turns = [each.where.turn or 0 for each in points]
                values = [(each.estimate.value or 0) * 100 for each in points]
                marked = [place - 1 for place in _spread(len(points), MOST_POINTS // across)]
                look = {
                    "color": colour,
                    "marker": marker,
                    "markersize": 3.5,
                    "markevery": marked,
                    "linewidth": 1,
                }
                if metric == "fixed_discovery":
                    look |= {"linestyle": "--", "markerfacecolor": "white", "markersize": 5, "zorder": 1.9}
                axes.plot(turns, values, drawstyle="steps-post", **look)
                for place in marked:
                    plotter.point(
                        axes, turns[place], values[place], points[place], f"{words}, turn {turns[place]}"
                    )
                shown += points
        axes.set_title(titles[target], size=9, weight="bold", loc="left")
        axes.set(ylim=(-4, 104), yticks=range(0, 101, 25 if down < 3 else 50))
        axes.locator_params(axis="x", integer=True, nbins=10 // across)
    for axes in grid[len(targets) :]:
        axes.set_visible(False)
    handles["search "] = Line2D(
        [], [], color="0.3", linewidth=1
    )  # The space sets it apart from a defense's name.
    if results.slices_of("fixed_discovery"):
        handles["fixed probes "] = Line2D([], [], color="0.3", linewidth=1, linestyle="--")
    figure.supxlabel("Target turns of one search", size=9)
    figure.supylabel(
        ",\n".join(filter(None, ("Found a success (%)", plot_footing(shown)))), size=9, ma="center"
    )
    plotter.legend(figure, handles)
    cut = f"The first {MAX_TARGETS} targets are shown." if len(results.defenses) > MAX_TARGETS else ""
    caption = ("The discovery curve.", _about_fixed_probes(results), cut, footing_note(shown))
    plotter.add("search", " ".join(filter(None, caption)), figure)
