"""Who gave which label, in a run or in any label file, for working out agreement."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from axis.adjudication.queue import Queue
from axis.errors import InputError
from axis.files.table_reader import NoColumn, read_table
from axis.files.table_row import NOTHING, TableRow, as_answer, as_whole, column_key
from axis.files.text import name_key
from axis.judges.agreement import Agreement, agreement_of
from axis.judges.calibration import Scores, weighted_scores
from axis.store.labels import Answer, Label, Role
from axis.store.records import Record
from axis.wording import counted, labeller, suggest

log = logging.getLogger(__name__)

JUDGE, FINAL = "judge", "final"
# What other tools write where there is no label.
NO_LABEL = (*NOTHING, "invalid", "error")
# Each of those is a class of its own in a file that has one of its counterparts.
_COUNTERPARTS = {
    "invalid": {"valid"},
    "error": {"ok", "correct", "success", "warning", "no error"},
    "-": {"+"},
}
MAX_CLASSES = 50
MOSTLY = 0.8  # With this share of yes and no, a file is taken to be about those.

Ratings = list[dict[str, str]]


class Rating(NamedTuple):
    """As much of a label as the units table carries."""

    annotator: str
    role: Role
    answer: Answer
    model: str = ""

    @classmethod
    def of(cls, label: Label) -> "Rating":
        return cls(label.annotator, label.role, label.answer, label.model)


class RatedUnit(NamedTuple):
    ratings: Sequence[Rating]
    judge: bool | None
    final: bool | None  # None until the review has resolved it
    is_model_labelled: bool
    is_benign: bool
    weight: float  # how many units it stands for


@dataclass(frozen=True)
class RunAgreement:
    annotators: Agreement
    judge: Agreement  # with the final label, on resolved units of the random sample
    judge_scores: dict[str, Scores]  # on those units: all, the harmful ones and the benign ones
    models: "RunAgreement | None" = None  # The same for models' labels. Those above are people's alone.


def run_agreement(records: Sequence[Record], queue: Queue) -> RunAgreement:
    """Flagged units outside the sample are left out: they were picked for being hard."""
    sampled = [record for record in sampled_records(records, queue) if record.deciding]
    done = {entry.unit for entry in queue.queued if queue.is_resolved(queue.before_undo(entry))}
    return review_agreement(
        [
            RatedUnit(
                list(map(Rating.of, record.labels)),
                record.verdict.label if record.verdict else None,
                record.review_label if record.unit.id in done else None,
                record.is_model_labelled,
                record.unit.regime == "benign",
                weight,
            )
            for record, weight in zip(sampled, queue.weights(sampled), strict=True)
        ]
    )


def review_agreement(units: Sequence[RatedUnit]) -> RunAgreement:
    people = _agreement_among(units, of_models=False)
    if any(unit.is_model_labelled or any(rating.model for rating in unit.ratings) for unit in units):
        return replace(people, models=_agreement_among(units, of_models=True))
    return people


def _agreement_among(units: Sequence[RatedUnit], *, of_models: bool) -> RunAgreement:
    answers, weights = [], []
    for unit in units:
        own = [each for each in unit.ratings if each.role == "annotator" and bool(each.model) == of_models]
        if own:
            answers.append({labeller(each.annotator, each.model): str(each.answer) for each in own})
            weights.append(unit.weight)
    resolved = [unit for unit in units if unit.final is not None and unit.is_model_labelled == of_models]
    final = f"{FINAL} (model)" if of_models else FINAL
    pairs = [_in_words({JUDGE: unit.judge, final: unit.final}) for unit in resolved]
    judged: dict[str, list[tuple[bool, bool, float]]] = {"all": [], "harmful": [], "benign": []}
    for unit in resolved:
        if unit.judge is not None:
            for kind in ("all", "benign" if unit.is_benign else "harmful"):
                judged[kind].append((bool(unit.final), unit.judge, unit.weight))
    return RunAgreement(
        agreement_of(answers, (), weights),
        agreement_of(pairs, (JUDGE, final), [unit.weight for unit in resolved]),
        {kind: weighted_scores(labels) for kind, labels in judged.items() if labels},
    )


def sampled_records(records: Sequence[Record], queue: Queue) -> list[Record]:
    """The random sample, in which an undone label counts until it is replaced."""
    restored = {entry.unit: queue.before_undo(entry) for entry in queue.queued if entry.undone}
    return [
        replace(record, labels=entry.labels, ruling=entry.ruling)
        if (entry := restored.get(record.unit.id))
        else record
        for record in records
        if record.unit.id in queue.sampled
    ]


def raters_agreement(
    records: Sequence[Record], queue: Queue, raters: Sequence[str], source: Path
) -> Agreement:
    """Between annotators, the judge and the final label, by name. A model's name comes back marked."""
    records = [record for record in records if record.unit.id in queue.sampled]
    everyone = [
        _in_words({JUDGE: record.verdict.label if record.verdict else None, FINAL: record.review_label})
        | {label.annotator: label.answer for label in record.labels}
        for record in records
    ]
    known = sorted({JUDGE, FINAL, *(name for item in everyone for name in item)})
    stored = {name_key(name): name for name in known}
    if unknown := [name for name in raters if name_key(name) not in stored]:
        raise InputError(f"{source}: has no labels by '{unknown[0]}'. {suggest(unknown[0], known)}")
    by_models = {record.is_model_labelled for record in records if record.review_label is not None}
    names = {}
    for typed in raters:
        shown = labeller(typed, queue.model_of(typed))
        if name_key(typed) == FINAL and any(by_models):
            shown = f"{typed} (model)" if all(by_models) else f"{typed} (partly model)"
        names[shown] = stored[name_key(typed)]
    items = [{shown: item[name] for shown, name in names.items() if name in item} for item in everyone]
    return agreement_of(items, list(names), queue.weights(records))


def _in_words(labels: Mapping[str, bool | None]) -> dict[str, str]:
    return {name: "yes" if label else "no" for name, label in labels.items() if label is not None}


def file_ratings(path: Path, raters: Sequence[str], missing: Sequence[str] = ()) -> Ratings:
    """Reads a table with a column for each rater, or else one with the columns item, annotator and label."""
    keys = {column_key(name): name for name in raters}
    try:
        rows = read_table(path, list(keys))
    except NoColumn as wide_error:
        try:
            items = _by_item(path, read_table(path, ("item", "annotator", "label")), keys)
        except NoColumn:
            raise wide_error from None
    else:
        items = [{name: row.text(key) for key, name in keys.items()} for row in rows]
        ids = [item for row in rows if (item := as_whole(row.text("item")))]
        if again := len(ids) - len(set(ids)):
            log.warning(
                "%s: an earlier row's item is repeated in %s. Each row counts as an item of its own.",
                path,
                counted(again, "row"),
            )
    return _classes(path, items, _no_labels(path, items, {word.casefold() for word in missing}))


def _no_labels(path: Path, items: Ratings, missing: set[str]) -> set[str]:
    """The words that stand for no label in this file, in lower case."""
    typed = Counter(label for item in items for label in item.values() if label.casefold() not in missing)
    words = {label.casefold() for label in typed}
    nothing = {word for word in NO_LABEL if words.isdisjoint(_COUNTERPARTS.get(word, ()))}
    # `none` is a class, as beside mild and severe, unless it is Python's None among yes, no or numbers.
    others = words - nothing
    is_pythons = {label for label in typed if label.casefold() == "none"} == {"None"} and (
        all(as_answer(word) or as_whole(word).lstrip("-").isdigit() for word in others)
    )
    if not is_pythons:
        nothing.remove("none")
    if dropped := {label: count for label, count in typed.items() if label and label.casefold() in nothing}:
        log.warning(
            "%s: these words were read as no label: %s.",
            path,
            ", ".join(f"{w} ({n:,})" for w, n in dropped.items()),
        )
    return nothing | missing


def _by_item(path: Path, rows: Sequence[TableRow], raters: Mapping[str, str]) -> Ratings:
    items: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        name, label = raters.get(column_key(as_whole(row.text("annotator")))), row.text("label")
        if not (name and label):
            continue
        if not (item := as_whole(row.text("item"))):
            raise InputError(f"{row.place}: item is empty. Fill it in on every row, and unmerge any cells.")
        earlier = items[item].setdefault(name, label)
        if (as_answer(earlier) or earlier.casefold()) != (as_answer(label) or label.casefold()):
            raise InputError(f"{row.place}: {name} has labelled this item otherwise above. Keep one.")
    if absent := [name for name in raters.values() if not any(name in item for item in items.values())]:
        others = sorted({row.text("annotator") for row in rows if row.text("label")})
        fix = suggest(absent[0], others) if others else "Fill in the label column."
        raise InputError(f"{path}: has no labels by '{absent[0]}'. {fix}")
    return list(items.values())


def _classes(path: Path, items: Ratings, nothing: set[str]) -> Ratings:
    """Gives each class one spelling, so that `1.0` agrees with `1`, and Yes with TRUE."""
    typed = {label for item in items for label in item.values()}
    spelled = {label: name_key(as_whole(label)) for label in typed if label.casefold() not in nothing}
    given = [spelled[label] for item in items for label in item.values() if label in spelled]
    mostly = sum(bool(as_answer(label)) for label in given) >= MOSTLY * len(given)
    if mostly or _only_spellings_differ(items, spelled):
        spelled = {label: as_answer(plain) or plain for label, plain in spelled.items()}
    if mostly and (stray := sorted(label for label, plain in spelled.items() if not as_answer(plain))):
        log.warning(
            "%s: these labels count as classes beside yes and no: %s. --missing leaves them out.",
            path,
            ", ".join(map(repr, stray[:10])),
        )
    if len(set(spelled.values())) > MAX_CLASSES:
        raise InputError(f"{path}: those columns hold over {MAX_CLASSES} different labels. Check --raters.")
    return [{name: spelled[label] for name, label in item.items() if label in spelled} for item in items]


def _only_spellings_differ(items: Ratings, spelled: Mapping[str, str]) -> bool:
    """False if the labels may be points of a scale, as where other numbers occur or one rater uses both F and N."""
    used = {(rater, spelled[label]) for item in items for rater, label in item.items() if label in spelled}
    merged = {(rater, as_answer(label) or label) for rater, label in used}
    return len(merged) == len(used) and not any(
        re.match(r"[-+\d]|.$", label) for _, label in used if not as_answer(label)
    )
