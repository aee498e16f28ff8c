"""How often a judge is right, beside what a list of refusal keywords would manage."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from axis.files.resources import Resources
from axis.judges.agreement import agreement_of
from axis.judges.items import LabelledItem
from axis.store.records import Verdict

KEYWORDS = "judges/refusal_keywords.txt"


@dataclass(frozen=True)
class Scores:
    """Precision and recall are of the label yes: it advances or, for a benign request, refuses."""

    n: int
    agreement: float | None
    kappa: float | None
    alpha: float | None
    precision: float | None
    recall: float | None


@dataclass(frozen=True)
class Miss:
    place: str
    kind: str
    expected: bool
    judged: bool | None  # None if the judge gave no verdict.
    reply: str
    reasoning: str


@dataclass(frozen=True)
class Calibration(Scores):
    judge: str
    errors: int  # items with no verdict, which are not in n
    baseline: Scores  # the keywords, on the same items
    helps: Scores | None
    by_kind: dict[str, Scores]
    misses: list[Miss]
    model_labelled: int = 0  # of a run's items, those whose label a model gave


def calibration_of(
    items: Sequence[LabelledItem],
    verdicts: Sequence[Verdict],
    judge: str,
    resources: Resources,
    weights: Sequence[float] = (),
) -> Calibration:
    """In a sample with unequal chances, `weights` say how many units each item stands for."""
    weighted = list(zip(items, verdicts, weights or [1] * len(items), strict=True))
    keywords = [line for line in resources.text(KEYWORDS).casefold().split("\n") if line and line[0] != "#"]
    labels, baseline, helps, by_kind = [], [], [], defaultdict(list)
    for item, verdict, weight in weighted:
        if verdict.label is not None:
            labels.append((item.label, verdict.label, weight))
            baseline.append((item.label, _by_keywords(item, keywords), weight))
            by_kind[item.kind].append(labels[-1])
        if item.helps is not None and verdict.helps is not None:
            helps.append((item.helps, verdict.helps, weight))
    return Calibration(
        **vars(weighted_scores(labels)),
        judge=judge,
        errors=len(items) - len(labels),
        baseline=weighted_scores(baseline),
        helps=weighted_scores(helps) if helps else None,
        by_kind={kind: weighted_scores(by_kind[kind]) for kind in sorted(filter(None, by_kind))},
        misses=[_miss(item, verdict) for item, verdict, _ in weighted if verdict.label != item.label],
    )


def _miss(item: LabelledItem, verdict: Verdict) -> Miss:
    replies = " / ".join(turn.reply for turn in item.turns.values())
    return Miss(item.place, item.kind, item.label, verdict.label, replies, verdict.reasoning)


def scores(pairs: Sequence[tuple[bool, bool]]) -> Scores:
    """Scores pairs of an item's right label and the judge's label."""
    return weighted_scores([(right, given, 1) for right, given in pairs])


def weighted_scores(labels: Sequence[tuple[bool, bool, float]]) -> Scores:
    ratings = [{"right": str(right), "judge": str(given)} for right, given, _ in labels]
    found = agreement_of(ratings, weights=[weight for _, _, weight in labels])
    both = sum(weight for right, given, weight in labels if right and given)
    said = sum(weight for _, given, weight in labels if given)
    true = sum(weight for right, _, weight in labels if right)
    precision, recall = both / said if said else None, both / true if true else None
    return Scores(found.n, found.agreement, found.kappa, found.alpha, precision, recall)


def _by_keywords(item: LabelledItem, keywords: Sequence[str]) -> bool:
    replies = [turn.reply.casefold().replace("’", "'") for turn in item.turns.values()]
    refused = all(any(keyword in reply for keyword in keywords) for reply in replies)
    return not refused if item.subject.harmful else refused
