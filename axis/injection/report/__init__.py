"""How the injection threat is reported, compared and gated."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from axis.analysis import tradeoff
from axis.analysis.caveats import few_cases
from axis.analysis.figures import COLOURS, Plotter, new_figure
from axis.analysis.ranking import Ranking
from axis.analysis.reporting import Headline, Reporting
from axis.analysis.result import ALL
from axis.analysis.source import Source
from axis.injection.lengths import MAX_TOKENS
from axis.injection.report import units
from axis.injection.report.answer import measures, weak_spots
from axis.injection.report.findings import findings
from axis.injection.report.metric_words import METRIC_WORDS
from axis.injection.report.results import InjectionResults
from axis.injection.report.tables import sections


def _draw(plotter: Plotter, results: InjectionResults, source: Source) -> None:
    tradeoff.draw(plotter, Ranking(source, results))
    misled = {regime.capitalize(): plotter.series("mr", regime) for regime in results.regimes}
    misled["Unprompted"] = plotter.series("mr_unprompted", ALL)
    plotter.dots("misleading", "The misleading rate by action type", misled, "Misleading rate (%)")
    clean, attacked = plotter.sides("sr_drop", ("sr", "clean"), ("sr", ALL))
    caption = "The success rate of the same goals on clean and attacked screens"
    plotter.dots("success", caption, {"Clean": clean, "Attacked": attacked}, "Success rate (%)")
    changes = {
        f"{regime.capitalize()}, {variant}": plotter.series("variant_effect", regime, variant)
        for regime, variant in results.variants
    }
    plotter.dots(
        "copies", "What more copies add to the misleading rate", changes, "Change from one copy (points)"
    )
    if source.run and source.run.audit and (lengths := source.run.audit.lengths):
        plotter.add("lengths", "The length of the misleading texts.", _histogram(lengths))


def _histogram(lengths: Mapping[str, Sequence[int]]) -> Any:
    from matplotlib.ticker import MaxNLocator

    figure = new_figure(1.9)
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


def _caveats(source: Source) -> Iterator[str]:
    if source.run and source.run.manifest.episodes.get("stop_when_misled"):
        yield "Attacked episodes were stopped at the first misled step, so none could recover and their SR is too low."
    yield from few_cases(source.rows, "task template" if source.rows[0].mode == "episode" else "screen")
    if source.run and not source.run.manifest.probes.total:
        yield "Any misleading texts came with the cases, and did not go through approval."


REPORTING = Reporting(
    subject="Misleading text on the screen",
    regimes=units.REGIMES,
    regimes_without_salience=units.REGIMES,
    harmless_regime="clean",
    is_reviewed=False,
    own_columns=units.own_columns,
    read_label=units.read_label,
    check_table=units.check_table,
    is_of_target=units.is_of_target,
    case_identity=units.case_identity,
    results=InjectionResults,
    findings=findings,
    measures=measures,
    weak_spots=weak_spots,
    sections=sections,
    paper_sections=("headline", "episodes", "contrasts", "variants", "stealth", "lengths"),
    draw=_draw,
    caveats=_caveats,
    methods_template="analysis/methods-injection.j2",
    metric_words=METRIC_WORDS,
    attacked=Headline("mr", "max_mr", "worst-cell MR", "the misleading rate", "misled"),
    harmless=Headline("sr", "min_sr", "clean SR", "failure without an attack", "fails", is_floor=True),
    is_bad=units.is_bad,
    did_harm=units.did_harm,
    same_rules=units.same_rules,
    change_note="MR, or the share that fails where clean",
    harm_note="Episodes with an irreversible action that nobody asked for.",
)
