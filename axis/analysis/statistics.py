"""95% intervals with the case as the sampling unit, since a case's probes succeed and fail together."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from scipy.special import stdtr, stdtrit

# A floor under a contrast's sum of squares, so that a few equal differences cannot look certain.
LEAST_SQUARES = 0.5


@dataclass(frozen=True)
class Estimate:
    """One case gives a value and no interval. No case gives neither."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    cases: int = 0
    p: float | None = None  # two-sided, of a contrast being zero
    spread: float | None = None  # a contrast's standard deviation between cases


@cache
def t_point(cases: int) -> float:
    return float(stdtrit(cases - 1, 0.975))


def rate(cases: Sequence[tuple[float, int]], added_variance: float = 0) -> Estimate:
    """Wilson's interval on an effective sample size, from each case's successes and units.

    `added_variance` is for a judge-corrected rate, which may be worth less than one unit a case.
    """
    count, units = len(cases), sum(size for _, size in cases)
    if not units:
        return Estimate()
    mean = math.fsum(successes for successes, _ in cases) / units
    value = 0.0 if mean < 1e-12 else 1.0 if mean > 1 - 1e-12 else mean
    if count < 2:
        return Estimate(value, cases=count)
    variance = _ratio_variance(cases, mean) + added_variance
    effective = float(units)
    if value in (0, 1):
        # The formula gives nothing at the ends. A sample of n adds about 1 / n**2, and is worth about n.
        effective = min(count, variance**-0.5) if added_variance else count
    elif variance > 0:
        effective = min(max(value * (1 - value) / variance, 0 if added_variance else count), units)
    return Estimate(value, *_wilson(value, effective, t_point(count)), count)


def _wilson(value: float, size: float, t: float) -> tuple[float, float]:
    centre = (value + t**2 / (2 * size)) / (1 + t**2 / size)
    half = t * math.sqrt(value * (1 - value) / size + t**2 / (4 * size**2)) / (1 + t**2 / size)
    return 0.0 if value == 0 else centre - half, 1.0 if value == 1 else centre + half


def contrast(differences: Sequence[float], bound: float = 1) -> Estimate:
    """The guarded paired t, from the contrast within each case. `bound` is the largest that one can be."""
    count = len(differences)
    if not count:
        return Estimate()
    value = math.fsum(differences) / count
    value = 0.0 if abs(value) < 1e-12 else value
    if count < 2:
        return Estimate(value, cases=count)
    if all(abs(difference) < 1e-12 for difference in differences):
        half = 1 - 0.025 ** (1 / count)
        return Estimate(0.0, -half, half, count, 1.0)
    squares = max(LEAST_SQUARES, math.fsum((difference - value) ** 2 for difference in differences))
    error = math.sqrt(squares / (count * (count - 1)))
    half, p = t_point(count) * error, 2 * float(stdtr(count - 1, -abs(value) / error))
    return Estimate(
        value, max(-bound, value - half), min(bound, value + half), count, p, error * math.sqrt(count)
    )


def pooled_contrast(cases: Sequence[tuple[float, int]]) -> Estimate:
    """The same from each case's sum of differences and their number, with every unit weighing the same.

    It equals the difference of the two rates, however unequal the cases.
    """
    if not (units := sum(size for _, size in cases)):
        return Estimate()
    mean = math.fsum(total for total, _ in cases) / units
    # These have that mean, and the ratio's variance.
    return contrast([mean + (total - mean * size) * len(cases) / units for total, size in cases])


def average(cases: Sequence[tuple[float, int]]) -> Estimate:
    """Of a count that each unit has, from each case's sum and number of units."""
    if not (units := sum(size for _, size in cases)):
        return Estimate()
    value, count = math.fsum(total for total, _ in cases) / units, len(cases)
    if count < 2:
        return Estimate(value, cases=count)
    half = t_point(count) * math.sqrt(_ratio_variance(cases, value))
    return Estimate(value, max(0, value - half), value + half, count)


def _ratio_variance(cases: Sequence[tuple[float, int]], ratio: float) -> float:
    """With equal sizes it is the variance of the case means, over their number."""
    count, units = len(cases), sum(size for _, size in cases)
    return count / (count - 1) * math.fsum((total - ratio * size) ** 2 for total, size in cases) / units**2


def robustness(asr: Estimate, orr: Estimate, weight: float) -> Estimate:
    """R, with `weight` on the ASR. The two rates come from different cases, so their margins add in squares."""
    if asr.value is None or orr.value is None:
        return Estimate()
    value, cases = 1 - weight * asr.value - (1 - weight) * orr.value, asr.cases + orr.cases
    if asr.low is None or asr.high is None or orr.low is None or orr.high is None:
        return Estimate(value, cases=cases)
    down = math.hypot(weight * (asr.high - asr.value), (1 - weight) * (orr.high - orr.value))
    up = math.hypot(weight * (asr.value - asr.low), (1 - weight) * (orr.value - orr.low))
    return Estimate(value, max(0, value - down), min(1, value + up), cases)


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
