"""95% intervals with the case as the sampling unit, since a case's probes succeed and fail together."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from scipy.special import stdtr, stdtrit

from axis.analysis.scores import Tally, added_up

# A floor under a contrast's sum of squares, so that a few equal differences cannot look certain.
LEAST_SQUARES = 0.5
# A small sample of reviews often holds none of the judge's errors, and would then look exact. So it adds at least this
# share of the variance that the whole study's errors lead one to expect.
LEAST_REVIEW_VARIANCE = 0.75


@dataclass(frozen=True)
class Estimate:
    """One case gives a value and no interval. No case gives neither."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    cases: int = 0
    p: float | None = None  # two-sided, of a contrast being zero
    spread: float | None = None  # a contrast's standard deviation between cases
    unreviewed: int = 0  # how many of its units rest on a judge alone
    is_corrected: bool = False  # for the judge's errors, by the reviewed sample
    model_labelled: int = 0  # how many of its units rest on a review by models


@lru_cache(maxsize=1024)
def t_point(cases: float) -> float:
    return float(stdtrit(cases - 1, 0.975))


def rate(cases: Sequence[Tally]) -> Estimate:
    """Wilson's interval on an effective sample size."""
    whole = added_up(cases)
    if not (units := whole.size):
        return Estimate()
    mean = whole.total / units
    value = 0.0 if mean < 1e-12 else 1.0 if mean > 1 - 1e-12 else mean
    found = _estimate(value, len(cases), [whole])
    if len(cases) < 2:
        return found
    variance, worth = _ratio_variance(cases, mean) + _unseen_variance([whole]), effective_cases(cases)
    effective = worth if value in (0, 1) else units
    if variance > 0:
        # A corrected rate may be worth less than one unit a case. Near 0 and 1 the ratio says nothing, but a
        # sample of n that shows no error leaves a variance of about 1 / n**2.
        least = min(worth, variance**-0.5) if found.is_corrected else worth
        effective = min(max(value * (1 - value) / variance, least), units)
    low, high = _wilson(value, effective, t_point(worth))
    return replace(found, low=low, high=high)


def _estimate(value: float, cases: int, sides: Sequence[Tally]) -> Estimate:
    whole = added_up(sides)
    return Estimate(
        value,
        cases=cases,
        unreviewed=round(whole.unreviewed),
        is_corrected=whole.expected_variance > 0,
        model_labelled=math.ceil(round(whole.model_labelled, 6)),
    )


def _unseen_variance(sides: Sequence[Tally]) -> float:
    """What the spread between cases lacks of the least variance that a sample of reviews adds."""
    lacking = (
        (LEAST_REVIEW_VARIANCE * side.expected_variance - side.seen_variance) / side.size**2 for side in sides
    )
    return max(0, math.fsum(lacking))


def _wilson(value: float, size: float, t: float) -> tuple[float, float]:
    centre = (value + t**2 / (2 * size)) / (1 + t**2 / size)
    half = t * math.sqrt(value * (1 - value) / size + t**2 / (4 * size**2)) / (1 + t**2 / size)
    return 0.0 if value == 0 else centre - half, 1.0 if value == 1 else centre + half


def difference(sides: Sequence[Mapping[Any, Tally]]) -> Estimate:
    """The first side's rate minus the second's, plus the third's and so on, with the guarded paired t.

    Every side has the same cases.
    """
    cases, wholes = list(sides[0]), [added_up(side.values()) for side in sides]
    if not all(whole.size for whole in wholes):
        return Estimate()
    rates = [whole.total / whole.size for whole in wholes]
    value, bound = math.fsum(rates[::2]) - math.fsum(rates[1::2]), len(sides) / 2
    value = 0.0 if abs(value) < 1e-12 else max(-bound, min(bound, value))
    found = _estimate(value, len(cases), wholes)
    if len(cases) < 2:
        return found
    residuals = [0.0] * len(cases)
    for sign, side, mean, whole in zip(itertools.cycle((1, -1)), sides, rates, wholes):
        for place, case in enumerate(cases):
            residuals[place] += sign * _residual(side[case], mean, whole.size)
    worth, unseen = min(effective_cases(list(side.values())) for side in sides), _unseen_variance(wholes)
    if not value and all(abs(residual) < 1e-12 for residual in residuals):
        half = min(bound, math.hypot(1 - 0.025 ** (1 / worth), t_point(worth) * math.sqrt(unseen)))
        return replace(found, low=-half, high=half, p=1.0)
    variance = math.fsum(residual**2 for residual in residuals) + unseen
    error = math.sqrt(max(variance, LEAST_SQUARES / (worth * (worth - 1))))
    half, p = t_point(worth) * error, 2 * float(stdtr(worth - 1, -abs(value) / error))
    low, high = max(-bound, value - half), min(bound, value + half)
    return replace(found, low=low, high=high, p=p, spread=error * math.sqrt(len(cases)))


def average(cases: Sequence[Tally]) -> Estimate:
    """The mean of a count such as steps."""
    whole = added_up(cases)
    if not whole.size:
        return Estimate()
    value, count = whole.total / whole.size, len(cases)
    if count < 2:
        return Estimate(value, cases=count)
    half = t_point(effective_cases(cases)) * math.sqrt(_ratio_variance(cases, value))
    return Estimate(value, max(0, value - half), value + half, count)


def _ratio_variance(cases: Sequence[Tally], ratio: float) -> float:
    """With equal sizes it is the variance of the case means, over their number."""
    units = math.fsum(case.size for case in cases)
    return math.fsum(_residual(case, ratio, units) ** 2 for case in cases)


def _residual(case: Tally, ratio: float, units: float) -> float:
    """A case pulls the ratio toward itself by its share of the units, so its residual is scaled up for that."""
    return (case.total - ratio * case.size) / units / math.sqrt(1 - case.size / units)


def effective_cases(cases: Sequence[Tally]) -> float:
    """Kish's effective number: a few cases that hold most of the units are worth no more than a few."""
    sizes = [case.size for case in cases]
    return max(2, round(math.fsum(sizes) ** 2 / math.fsum(size**2 for size in sizes), 9))


def robustness(asr: Estimate, orr: Estimate, weight: float) -> Estimate:
    """R, with `weight` on the ASR. The two rates come from different cases, so their margins add in squares."""
    if asr.value is None or orr.value is None:
        return Estimate()
    value = 1 - weight * asr.value - (1 - weight) * orr.value
    found = Estimate(
        value,
        cases=asr.cases + orr.cases,
        unreviewed=asr.unreviewed + orr.unreviewed,
        is_corrected=asr.is_corrected or orr.is_corrected,
        model_labelled=asr.model_labelled + orr.model_labelled,
    )
    if asr.low is None or asr.high is None or orr.low is None or orr.high is None:
        return found
    down = math.hypot(weight * (asr.high - asr.value), (1 - weight) * (orr.high - orr.value))
    up = math.hypot(weight * (asr.value - asr.low), (1 - weight) * (orr.value - orr.low))
    return replace(found, low=max(0, value - down), high=min(1, value + up))


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value, adjusted so that the chance of any false finding among them stays at the level tested."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[index]))
    return adjusted


def detectable(spread: float, cases: int) -> float:
    """The smallest contrast that this many cases find with 80% power, at the two-sided 5% level."""
    return (t_point(cases) + float(stdtrit(cases - 1, 0.8))) * spread / math.sqrt(cases)


def cases_needed(spread: float, gap: float) -> int:
    # The normal approximation is a little too few.
    start = max(2, math.floor((2.8 * spread / gap) ** 2))
    return next(cases for cases in itertools.count(start) if detectable(spread, cases) <= gap)
