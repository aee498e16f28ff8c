"""A table, apart from how each format draws it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias

from axis.wording import listed

if TYPE_CHECKING:
    from axis.analysis.result import Result

NO_DATA = "–"
CORRECTED, MODEL_LABELLED = "judge-corrected", "model-labelled"
ENOUGH_UNITS = 0.8  # as a share of those that were planned
Content: TypeAlias = "str | Result"


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Content]]
    note: str = ""
    labels: int = 2  # the leading columns that hold words, not figures
    has_counts: bool = False  # LaTeX shows counts under the rates, as it does in the paper's own tables.


def percent(value: float, *, signed: bool = False) -> str:
    # Halves round up, as in print, not to the even digit.
    rounded = Decimal(f"{value * 100:.9f}").quantize(Decimal("0.1"), ROUND_HALF_UP) + 0
    return f"{rounded:+}" if signed and rounded else str(rounded)


def p_in_words(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def figure(result: "Result") -> tuple[str, str, str]:
    """A result's value, interval and counts. Rates are in percent, and contrasts in points."""
    estimate = result.estimate
    if estimate.value is None:
        return NO_DATA, "", ""
    if result.is_mean:
        bounds = "" if estimate.low is None else f"[{estimate.low:.1f}, {estimate.high:.1f}]"
        return f"{estimate.value:.1f}", bounds, ""
    value = f"{percent(estimate.value)}%" if result.is_rate else percent(estimate.value, signed=True)
    interval = ""
    if estimate.low is not None and estimate.high is not None:
        interval = f"[{percent(estimate.low)}, {percent(estimate.high)}]"
    if result.count is None or estimate.is_corrected:
        return value, interval, ""
    return value, interval, f"{result.count:,}/{result.n:,}"


def on_a_judge(results: Iterable["Result"]) -> str:
    """How far these figures rest on labels that no review has checked, if they do at all."""
    shown = [result for result in results if result.estimate.value is not None]
    if not any(result.estimate.unreviewed for result in shown):
        return ""
    is_whole = all(result.estimate.unreviewed >= _labelled(result) for result in shown)
    return "on a judge alone" if is_whole else "partly on a judge alone"


def by_a_model(results: Iterable["Result"]) -> str:
    """How far these figures rest on a review by models, if they do at all."""
    shown = [result for result in results if result.estimate.value is not None]
    if not any(result.estimate.model_labelled for result in shown):
        return ""
    is_whole = all(result.estimate.model_labelled >= _labelled(result) for result in shown)
    return MODEL_LABELLED if is_whole else f"partly {MODEL_LABELLED}"


def _labelled(result: "Result") -> int:
    """A provider's block needs no labeller."""
    return result.n - result.states.get("blocked", 0)


def footing(result: "Result") -> str:
    """In a few words, what a figure rests on unless that is people, rules or a device."""
    words = on_a_judge([result]) or (CORRECTED if result.estimate.is_corrected else "")
    return ", ".join(filter(None, (words, by_a_model([result]))))


def plot_footing(results: Sequence["Result"]) -> str:
    """What an axis must say, since a plot is often copied without its caption."""
    return ",\n".join(filter(None, (on_a_judge(results), by_a_model(results))))


def before_correction(result: "Result") -> str:
    if result.uncorrected is None:
        return ""
    value = f"{percent(result.uncorrected)}%" if result.is_rate else percent(result.uncorrected, signed=True)
    return f"{value} by the labels alone"


def footing_note(results: Sequence["Result"]) -> str:
    """What a caption must say of its figures."""
    return " ".join(filter(None, (_judge_note(results), _model_note(results))))


def _judge_note(results: Sequence["Result"], subject: str = "these figures rest") -> str:
    if words := on_a_judge(results):
        return f"Unreviewed: {subject} {words}."
    if any(result.estimate.is_corrected for result in results):
        return f"Judge-corrected, by {sample_in_words(results)}."
    return ""


def sample_in_words(results: Sequence["Result"]) -> str:
    return "the reviewed sample" if by_a_model(results) else "the sample that people reviewed"


def _model_note(results: Sequence["Result"]) -> str:
    if not by_a_model(results):
        return ""
    if all(each.estimate.model_labelled + each.estimate.unreviewed >= _labelled(each) for each in results):
        return "Model-labelled: the review was by models, and not by people."
    return "Partly model-labelled: some of the labels are from a review by models."


def with_footing(table: Table) -> Table:
    """Adds to the note what the figures rest on. Columns that alone rest on a judge are named."""
    columns = {
        name: [cell for row in table.rows if not isinstance(cell := row[place], str) and cell.n]
        for place, name in enumerate(table.columns)
    }
    judged = {
        name: cells for name, cells in columns.items() if any(cell.estimate.unreviewed for cell in cells)
    }
    others = [cell for name, cells in columns.items() if name not in judged for cell in cells]
    subject = (
        f"{', '.join(judged)} {'rests' if len(judged) == 1 else 'rest'}" if others else "these figures rest"
    )
    on_judge = [*chain(*judged.values())]
    notes = (table.note, _judge_note(others), _judge_note(on_judge, subject), _model_note(others + on_judge))
    return replace(table, note=" ".join(filter(None, notes)))


def on_pairs(result: "Result") -> str:
    """What a contrast subtracts, where that is not the two figures over all labelled units."""
    if result.pairing is None or result.pairing.is_plain:
        return ""
    first, second = (side.value or 0 for side in result.pairing.sides)
    if result.pairing.of_gaps:
        return f"{percent(first, signed=True)} against {percent(second, signed=True)} on complete pairs"
    return f"{percent(first)}% against {percent(second)}% on complete pairs"


def few_units(result: "Result") -> str:
    """Says so where a figure rests on a small part of the units that were planned for it."""
    if result.estimate.value is None or result.n >= ENOUGH_UNITS * result.planned:
        return ""
    return f"only {result.n:,} of {result.planned:,} units"


def unscored(result: "Result") -> str:
    """A rate's units that were not scored, and how far they could move it."""
    states = listed({state: count for state, count in result.states.items() if state != "scored"})
    if not (states or result.n):
        return ""
    if result.best is None or result.worst is None or result.best == result.worst:
        return states
    return f"{states or 'some unknown'}: {percent(result.best)}% to {percent(result.worst)}%"
