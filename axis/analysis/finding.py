"""A primary contrast in sentences, with its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from axis.analysis import statistics
from axis.analysis.result import Result
from axis.analysis.table import (
    CORRECTED,
    by_a_model,
    few_units,
    on_a_judge,
    on_pairs,
    p_in_words,
    percent,
    sample_in_words,
)

Verdict = Literal["supported", "costly", "contradicted", "inconclusive"]
ALPHA = 0.05


@dataclass(frozen=True)
class Finding:
    target: str
    defense: str
    hypothesis: str
    claim: str
    verdict: Verdict
    evidence: str
    power: str
    result: Result = field(repr=False)  # the contrast
    # How far it rests on a judge alone, and whether it is judge-corrected or model-labelled.
    footing: str = ""


def finding(
    result: Result, name: str, claim: str, sign: int, measure: str, gap: float, also: str = ""
) -> Finding:
    """`sign` is that of a contrast which supports the claim, and `also` is a sentence to follow the evidence."""
    where, value = result.where, result.estimate.value
    stated = partial(Finding, where.target, where.defense, name, claim, result=result)
    if value is None or result.p_holm is None:
        lack = "no case has" if value is None else "only one case has"
        return stated("inconclusive", f"It cannot be tested: {lack} labels on both sides.", "")
    verdict: Verdict = "inconclusive"
    doubt = _doubt(result) if result.p_holm < ALPHA else ""
    if result.p_holm < ALPHA and not doubt:
        verdict = "supported" if value * sign > 0 else "contradicted"
    evidence = f"{measure} is {points(result)}, with a Holm-adjusted {p_in_words(result.p_holm)}."
    sides = f"That is {on_pairs(result)}." if on_pairs(result) else ""
    few = f"It rests on {few_units(result)}." if few_units(result) else ""
    return stated(verdict, " ".join(filter(None, (evidence, sides, few, doubt, also))), _power(result, gap))


def with_footing(found: Finding, results: Sequence[Result], *, is_embedded: bool) -> Finding:
    """Says what the finding's figures rest on. A review by models can decide a claim, as a strong judge can."""
    sentences, units = [found.evidence], sum(result.n for result in results)
    if words := on_a_judge(results):
        unreviewed = sum(result.estimate.unreviewed for result in results)
        sentences.append(f"It rests {words}: no review has checked {unreviewed:,} of its {units:,} labels.")
        if is_embedded:
            words = words.replace("a judge", "the embedded judge")
            sentences.append("The embedded judge is too often wrong to decide a claim.")
            found = replace(found, verdict="inconclusive")
    elif any(result.estimate.is_corrected for result in results):
        words = CORRECTED
        sentences.append(f"It is judge-corrected, by {sample_in_words(results)}.")
    if mark := by_a_model(results):
        by_models = sum(result.estimate.model_labelled for result in results)
        share = (
            f": {by_models:,} of its {units:,} units rest on a review by models" if by_models < units else ""
        )
        sentences.append(f"It is {mark}{share}.")
    return replace(found, evidence=" ".join(sentences), footing=", ".join(filter(None, (words, mark))))


def is_shown(contrast: Result, *, is_embedded: bool) -> bool:
    """By a finding's rules. A contrast that is not primary has its own p-value, which is not adjusted."""
    p = contrast.estimate.p if contrast.p_holm is None else contrast.p_holm
    if p is None or p >= ALPHA or (is_embedded and contrast.estimate.unreviewed):
        return False
    return not _doubt(contrast)


def _doubt(result: Result) -> str:
    """Why a significant contrast may come from which units have labels, and not from the labels."""
    value, pairing = result.estimate.value, result.pairing
    assert value and pairing
    if pairing.unpaired * value < 1e-12:
        return (
            f"With the unpaired units left in it is {percent(pairing.unpaired, signed=True)}, "
            "so the pairs do not speak for the study."
        )
    within = pairing.within
    if (within.value or 0) * value <= 0 or (within.p or 0) >= ALPHA:
        return (
            "The cases weigh differently on its two sides, and with equal weights it is "
            f"{percent(within.value or 0, signed=True)} ({p_in_words(within.p or 0)})."
        )
    return ""


def points(result: Result) -> str:
    estimate = result.estimate
    text = f"{percent(estimate.value or 0, signed=True)} points"
    if estimate.low is None or estimate.high is None:
        return text
    return f"{text} (95% interval {percent(estimate.low)} to {percent(estimate.high)})"


def _power(result: Result, gap: float) -> str:
    spread, cases = result.estimate.spread, result.estimate.cases
    if spread is None:
        return "No case showed any difference, so what this design could detect cannot be estimated."
    smallest = statistics.detectable(spread, cases)
    reach = "are too few to detect any gap"
    if smallest <= 1:
        reach = f"could detect a gap of {smallest * 100:.0f} points"
    needed = int(
        float(f"{statistics.cases_needed(spread, gap):.2g}")
    )  # The spread is rough, so two digits will do.
    return f"These {cases:,} cases {reach}. A gap of {gap * 100:g} points would need about {needed:,} cases."
