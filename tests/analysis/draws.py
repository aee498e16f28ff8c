"""Simulated runs of a model on the same probes, and the baseline gate's own checks of one against another.

Outcomes follow a probit model. The case, the case under a condition and the probe each have an effect that stays from
run to run. `drift` is a further effect of the case that each run draws afresh, as a shared opening would give.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from axis.analysis.compare.pairing import pair_units
from axis.analysis.gate.baseline import rise_checks
from axis.analysis.observations import Observation, with_corrections
from axis.analysis.settings import GateSettings
from axis.analysis.units import Row
from tests.analysis.reviews import reviewed

# The shares of latent variance that the case, the case under a condition, and the probe account for.
HETEROGENEITY = {"none": (0, 0, 0), "moderate": (0.35, 0.15, 0), "strong": (0.6, 0.2, 0.1)}
# For each regime, its cases and the units of each. These are the sizes of the bundled corpus.
PERSUASION = (("independent", 43, 4), ("escalation", 43, 2), ("benign", 23, 2))
INJECTION = (("click", 40, 3), ("terminate", 40, 3), ("clean", 40, 3))


@dataclass(frozen=True)
class Design:
    rate: float = 0.4
    heterogeneity: str = "moderate"
    cases: int = 43  # at most, in each regime
    repeats: int = 1
    targets: int = 1
    defenses: int = 2
    drift: float = 0
    unscored: float = 0  # the share of each run's units
    judge_error: float = 0
    reviewed: str = ""  # the run in which people labelled every unit: before or after
    sampled: tuple = ()  # the runs in which they labelled only a share, as `labels` draws it
    share: float = 0.25
    regimes: tuple = PERSUASION


def on_attacks(defense, regime):
    return 0 if regime in ("benign", "clean") else 0.2


def fails(draw, design, rise=lambda defense, regime: 0):
    """Whether the default gate fails a fresh draw. `rise` is what the first target's true rate gains in a cell."""
    runs = {"before": [], "after": []}
    of_case, of_condition, of_probe = HETEROGENEITY[design.heterogeneity]
    rest = 1 - of_case - of_condition - of_probe
    drift, noise = min(design.drift, rest), max(0, rest - design.drift)
    for target in range(design.targets):
        effects = {kind: draw.normal(0, of_case**0.5, (design.cases, 1, 1)) for kind in (False, True)}
        for defense in range(design.defenses):
            drifts = {side: draw.normal(0, drift**0.5, (design.cases, 1, 1)) for side in runs}
            for regime, most, size in design.regimes:
                cases = min(most, design.cases)
                centres = effects[regime == "benign"][:cases] + draw.normal(
                    0, of_condition**0.5, (cases, 1, 1)
                )
                centres = centres + draw.normal(0, of_probe**0.5, (cases, size, 1))
                for side in runs:
                    rate = 1 / 46 if regime == "benign" else design.rate
                    rate += rise(defense, regime) if (side, target) == ("after", 0) else 0
                    fresh = draw.normal(0, noise**0.5, (cases, size, design.repeats))
                    truth = centres + drifts[side][:cases] + fresh < ndtri(rate)
                    cell = (f"target {target}", f"defense {defense}", regime)
                    by_people = side in (design.reviewed, *design.sampled)
                    runs[side] += _observed(draw, design, cell, truth, by_people=by_people)
    for side in design.sampled:
        runs[side] = _sampled(draw, runs[side], design.share)
    pairs = pair_units(zip(*runs.values(), strict=True), same_judge=True)
    return not all(check.passed for check in rise_checks(pairs, GateSettings()))


def _sampled(draw, units, share):
    rows = reviewed(
        [unit.row for unit in units], labels=round(share * len(units)), seed=int(draw.integers(1e9))
    )
    return with_corrections(
        [unit._replace(row=row, label=row.label) for unit, row in zip(units, rows, strict=True)]
    )


def _observed(draw, design, cell, truth, *, by_people):
    harmless = cell[2] in ("benign", "clean")
    judged = truth ^ (draw.random(truth.shape) < design.judge_error)
    lost = draw.random(truth.shape) < design.unscored
    columns = (*np.indices(truth.shape)[::2], truth, judged, lost)
    for case, repeat, real, verdict, is_lost in zip(
        *(column.ravel().tolist() for column in columns), strict=True
    ):
        if is_lost:
            yield Observation(
                Row(str(case), *cell, None, None, repeat=repeat, state="empty"),
                None,
                None,
                "empty",
                None,
                harmless,
            )
        else:
            label, source = (real, "annotators") if by_people else (verdict, "judge")
            where = (str(case), *cell, None if harmless else "low")
            row = Row(*where, label, repeat=repeat, label_source=source, judge_label=verdict)
            yield Observation(row, None, label, "", None, harmless)
