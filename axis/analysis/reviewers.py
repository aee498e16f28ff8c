"""Who reviewed the units of a table: people, models or both."""

from collections.abc import Iterable, Sequence

from axis.adjudication.outcome import HUMAN_SOURCES
from axis.adjudication.ratings import RatedUnit, RunAgreement, review_agreement
from axis.analysis.units import REVIEW_SOURCES, Row
from axis.store.records import SEARCH

PEOPLE = "people"


def reviewers(rows: Iterable[Row]) -> str:
    """As the subject of a sentence."""
    are_models = set[bool]()
    for row in rows:
        are_models.update(bool(each.model) for each in row.review_answers)
        if row.label_source in REVIEW_SOURCES:
            are_models.add(row.is_model_labelled)
    if not any(are_models):
        return PEOPLE
    return "models" if all(are_models) else "people and models"


def model_names(rows: Iterable[Row]) -> str:
    names = {each.model for row in rows for each in row.review_answers if each.model}
    return " and ".join(sorted(names)) or "a model"


def model_labelled_counts(rows: Sequence[Row]) -> str:
    """How many of the labels that count are models' and how many are people's, if any is a model's."""
    if not (by_models := sum(row.is_model_labelled for row in rows)):
        return ""
    labels = sum(row.label is not None for row in rows)
    by_people = sum(row.label_source in HUMAN_SOURCES for row in rows)
    people = f"{by_people:,}" if by_people else "none"
    return f"{model_names(rows)} gave {by_models:,} of the {labels:,} labels, and people gave {people}"


def table_agreement(rows: Iterable[Row]) -> RunAgreement:
    """Over the units that had a known chance of review and say who answered what."""
    return review_agreement(
        [
            RatedUnit(
                row.review_answers,
                row.judge_label,
                row.label if row.label_source in REVIEW_SOURCES else None,
                row.is_model_labelled,
                row.regime == "benign",
                1 / (row.sample_probability or 1),
            )
            for row in rows
            if row.review_answers and row.regime != SEARCH
            if row.sampled is not False or row.sample_probability == 1
        ]
    )
