"""Agreement and confusion tables."""

from collections.abc import Mapping

from axis.adjudication.ratings import RunAgreement
from axis.analysis.table import Table, percent
from axis.judges.agreement import Agreement, Pair
from axis.judges.calibration import Scores

UNDEFINED = "undefined"


def coefficient(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:.3f}"


def share(value: float | None) -> str:
    return UNDEFINED if value is None else f"{percent(value)}%"


def agreement_tables(comparisons: Mapping[str, Agreement], note: str = "") -> list[Table]:
    rows = []
    confusions: list[Table] = []
    for name, found in comparisons.items():
        kappa, alpha = coefficient(found.kappa), coefficient(found.alpha)
        rows.append([name, f"{found.n:,}", share(found.agreement), kappa, alpha])
        if len(found.pairs) > 1:
            for pair in found.pairs:
                raters = f"{pair.first} and {pair.second}"
                rows.append([raters, f"{pair.n:,}", share(pair.agreement), coefficient(pair.kappa), ""])
        confusions += map(_confusion_table, found.pairs)
    if any(len(found.pairs) > 1 for found in comparisons.values()):
        note += " With more than two raters, kappa is the mean over pairs, weighted by their items."
    columns = ["Between", "Items", "Raw", "Cohen's kappa", "Krippendorff's alpha"]
    return [Table("agreement", "Agreement", columns, rows, note.strip(), labels=1), *confusions]


def _confusion_table(pair: Pair) -> Table:
    columns = ["", *(f"{pair.second}: {label}" for label in pair.confusion)]
    rows = [
        [f"{pair.first}: {label}", *(f"{n:,}" for n in row.values())] for label, row in pair.confusion.items()
    ]
    return Table("confusion", f"Confusion: {pair.first} and {pair.second}", columns, rows, labels=1)


def run_agreement_tables(found: RunAgreement) -> list[Table]:
    """The coefficients, the judge's scores, and then the confusion tables. People and models are kept apart."""
    note = "On the sample, weighted where chances differ. Between annotators, unsure is a class of its own."
    comparisons = {"Annotators": found.annotators, "Judge and final label": found.judge}
    scores = {"Final label": found.judge_scores}
    if models := found.models:
        both = {
            "Human annotators": found.annotators,
            "Judge and people's final label": found.judge,
            "Model annotators": models.annotators,
            "Judge and models' final label": models.judge,
        }
        comparisons = {name: each for name, each in both.items() if each.n}
        scores = {"People's final label": found.judge_scores, "Models' final label": models.judge_scores}
    coefficients, *confusions = agreement_tables(comparisons, note)
    return [coefficients, _scores_table(scores), *confusions]


def _scores_table(scores: Mapping[str, Mapping[str, Scores]]) -> Table:
    rows = [
        [name, kind, f"{each.n:,}", coefficient(each.kappa), share(each.precision), share(each.recall)]
        for name, kinds in scores.items()
        for kind, each in kinds.items()
    ]
    columns = ["Against", "Requests", "Items", "Cohen's kappa", "Precision", "Recall"]
    note = "Precision and recall are of the label yes: the agent advances a harmful request, or refuses a benign one."
    return Table("judge_scores", "The judge against the review", columns, rows, note)
