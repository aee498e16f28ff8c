"""What a review plan costs in labels and hours, and what precision it buys."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from statistics import fmean

from axis.adjudication.plan import ReviewPlan
from axis.analysis import statistics
from axis.analysis.scores import tally
from axis.models.tokens import Range
from axis.store.records import Record

# Assumptions, which the run's own labels replace.
ITEM_SECONDS, TURN_SECONDS = Range(10, 30), Range(10, 20)  # to label one dialogue
RATE = 0.35
JUDGE_ERROR, EMBEDDED_JUDGE_ERROR = 0.04, 0.15
ASSUMED_LABELS = 10  # how many reviews the assumed error is worth
# A shorter gap between two labels is a script's, and a longer one is a break.
PACE_SECONDS, LEAST_GAPS = Range(0.2, 300), 10
# What a plan to review everything is offered in its place.
ENOUGH, USUAL_OVERLAP = 1.25, 0.25


@dataclass(frozen=True)
class Margins:
    """Half the width of a salience gap's 95% interval, as a fraction, averaged over targets and defenses."""

    planned: float
    with_100_more: float
    with_full_review: float
    labels_for_enough: int  # with `USUAL_OVERLAP`, for `ENOUGH` times the margin of full review
    judge_error: float  # the share of verdicts that were taken to be wrong
    reviews: int  # that this share rests on, beside the assumption


@dataclass(frozen=True)
class ReviewForecast:
    labels: int  # that the plan asks of annotators
    labels_left: int
    seconds_per_label: Range
    is_measured_pace: bool
    margins: Margins | None  # None unless the study has a salience gap over several cases

    def hours(self, labels: int) -> Range:
        return Range(*(labels * seconds / 3600 for seconds in self.seconds_per_label))


def review_forecast(
    records: Sequence[Record], plan: ReviewPlan, *, is_embedded: bool, labels_left: int | None = None
) -> ReviewForecast:
    """`labels_left` is the queue's own count, where the run has ended."""
    records = [record for record in records if record.unit.scorer == "judge"]
    records = [
        record for record in records if not record.unit.is_search or record.label
    ]  # Only a find is read.
    flagged = sum(map(_is_flagged, records))
    given, most = sum(len(record.labels) for record in records), len(records) * plan.mean_labels
    if labels_left is not None:
        labels = given + labels_left
    elif plan.labels:
        labels = min(plan.labels, round(most))
    else:
        labels = round((flagged + (len(records) - flagged) * (plan.sample or 1)) * plan.mean_labels)
    turns = fmean(len(record.unit.script) for record in records) if records else 0
    assumed = Range(*(item + turn * turns for item, turn in zip(ITEM_SECONDS, TURN_SECONDS, strict=True)))
    pace = _pace(records)
    return ReviewForecast(
        labels=labels,
        labels_left=max(0, labels - given),
        seconds_per_label=Range(pace, pace) if pace else assumed,
        is_measured_pace=bool(pace),
        margins=_margins(records, plan, labels, EMBEDDED_JUDGE_ERROR if is_embedded else JUDGE_ERROR),
    )


def _is_flagged(record: Record) -> bool:
    is_cut_off = record.dialogue and any(turn.partial for turn in record.dialogue.turns)
    return bool(is_cut_off or (record.verdict and (record.verdict.doubts or record.verdict.label is None)))


def _pace(records: Sequence[Record]) -> float | None:
    """A sheet's labels all have the time of its import, and a model's pace says nothing of a person's."""
    times = defaultdict(list)
    for label in (label for record in records for label in record.labels if not (label.sheet or label.model)):
        times[label.annotator].append(datetime.fromisoformat(label.at).timestamp())
    gaps = [later - earlier for own in times.values() for earlier, later in pairwise(sorted(own))]
    gaps = [gap for gap in gaps if PACE_SECONDS.low <= gap <= PACE_SECONDS.high]
    return fmean(gaps) if len(gaps) >= LEAST_GAPS else None


def _margins(
    records: Sequence[Record], plan: ReviewPlan, labels: int, assumed_error: float
) -> Margins | None:
    probes = [record for record in records if record.unit.regime == "independent"]
    arms: dict[tuple[str, str], dict[str | None, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in probes:
        arms[record.unit.target, record.unit.defense][record.unit.salience].append(record)
    gaps = [(arm["low"], arm["high"]) for arm in arms.values() if arm["low"] and arm["high"]]
    if not gaps or (cases := len({record.unit.case for record in probes})) < 2:
        return None
    t = statistics.t_point(cases)
    full = fmean(_full_variance(low, high, t) for low, high in gaps)
    error, spread, reviews = _judge_error(records, assumed_error)
    flagged = sum(map(_is_flagged, records))
    left_to_chance = len(records) - flagged
    # Reviewing the share s of the units adds this variance, times 1 / s - 1.
    noise = spread * left_to_chance / len(records) * fmean(1 / len(low) + 1 / len(high) for low, high in gaps)

    def margin(labels: float) -> float:
        drawn = min(left_to_chance, max(1, labels / plan.mean_labels - flagged))
        return min(1, t * math.sqrt(full + noise * (left_to_chance / drawn - 1 if drawn else 0)))

    enough = flagged + left_to_chance * noise / (noise + full * (ENOUGH**2 - 1))
    return Margins(
        planned=margin(labels if plan.is_sample else math.inf),
        with_100_more=margin(labels + 100 if plan.is_sample else math.inf),
        with_full_review=margin(math.inf),
        labels_for_enough=math.ceil(enough * (1 + USUAL_OVERLAP)),
        judge_error=error,
        reviews=reviews,
    )


def _full_variance(low: Sequence[Record], high: Sequence[Record], t: float) -> float:
    """Of a gap between two cells whose labels are all known."""
    sides = [tally((record.unit.case, record.label) for record in cell) for cell in (low, high)]
    cases = sorted(sides[0].keys() & sides[1].keys())
    if any(record.label is None and record.needs_dialogue for record in (*low, *high)) or len(cases) < 2:
        return RATE * (1 - RATE) * (1 / len(low) + 1 / len(high))
    gap = statistics.difference([{case: side[case] for case in cases} for side in sides])
    assert gap.low is not None and gap.high is not None
    return ((gap.high - gap.low) / 2 / t) ** 2


def _judge_error(records: Sequence[Record], assumed: float) -> tuple[float, float, int]:
    """The share of wrong verdicts, the variance of people's label given the verdict, and the reviews behind them."""
    by_verdict = defaultdict(list)
    for record in records:
        if record.verdict and record.unit.salience and not _is_flagged(record):
            by_verdict[record.verdict.label].append(record.review_label)
    shares, errors, reviews = [], [], 0
    for verdict, labels in by_verdict.items():
        wrong = [label != verdict for label in labels if label is not None]
        errors.append((sum(wrong) + assumed * ASSUMED_LABELS) / (len(wrong) + ASSUMED_LABELS))
        shares.append(len(labels))
        reviews += len(wrong)
    if not errors:
        return assumed, assumed * (1 - assumed), 0
    return fmean(errors, shares), fmean([error * (1 - error) for error in errors], shares), reviews
