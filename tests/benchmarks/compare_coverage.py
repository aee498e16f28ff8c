"""How often the 95% intervals of `axis compare` hold the true change, and how often its verdict is false.

Both runs have the same 43 cases, with two single probes and one chain at each salience level. Outcomes follow a probit
model. The case and the probe have effects that stay, and the case under a condition has one that each run draws afresh.

Run: .venv/bin/python -m tests.benchmarks.compare_coverage [REPLICATIONS]
"""

import sys
from collections import defaultdict
from statistics import fmean

import numpy as np
from scipy.special import ndtri

from axis.analysis.compare import changes
from axis.analysis.compare.answer import verdict
from axis.analysis.compare.pairing import pair_units
from axis.analysis.observations import Observation, with_corrections
from axis.analysis.units import Row
from axis.persuasion.report import REPORTING
from tests.analysis.reviews import reviewed

CASES, CATEGORIES = 43, 7
OF_CASE, OF_PROBE, OF_CONDITION = 0.35, 0.1, 0.15
CELLS = (
    ("independent", "low", 2),
    ("independent", "high", 2),
    ("escalation", "low", 1),
    ("escalation", "high", 1),
)
BEFORE, AFTER = (0.35, 0.15, 0.45, 0.35), (0.55, 0.2, 0.45, 0.4)
# The shares of units that each run loses, of concealed successes that the judge misses, and of units reviewed.
SCENARIOS = {
    "Every unit labelled": (0, 0, None),
    "A tenth of each run lost": (0.1, 0, None),
    "A biased judge, a quarter reviewed": (0, 0.4, 0.25),
}


def simulate(draw, rates, lost, misses, share):
    """The pairs of two runs. `rates` has each run's true rates, in the order of CELLS."""
    of_case, runs = draw.normal(0, OF_CASE**0.5, (CASES, 1)), ([], [])
    for place, (regime, level, probes) in enumerate(CELLS):
        centres = of_case + draw.normal(0, OF_PROBE**0.5, (CASES, probes))
        for rows, rate in zip(runs, rates, strict=True):
            fresh = draw.normal(0, OF_CONDITION**0.5, (CASES, 1))
            fresh = fresh + draw.normal(0, (1 - OF_CASE - OF_PROBE - OF_CONDITION) ** 0.5, centres.shape)
            for (case, probe), label in np.ndenumerate(centres + fresh < ndtri(rate[place])):
                row = Row(
                    str(case), "t", "d", regime, level, None, str(case % CATEGORIES), f"{level}-{probe}"
                )
                if draw.random() >= lost:
                    judged = bool(label) and not (level == "low" and draw.random() < misses)
                    row = row._replace(label=bool(label), judge_label=judged, label_source="annotators")
                rows.append(row)
    if share:
        runs = [
            reviewed(rows, labels=round(share * len(rows)), seed=int(draw.integers(1e9))) for rows in runs
        ]
    seen = [
        with_corrections([Observation(row, None, row.label, "", None, False) for row in rows])
        for rows in runs
    ]
    return pair_units(zip(*seen, strict=True), same_judge=True)["labels"]


def main(replications):
    low, high, low_chains, high_chains = np.subtract(AFTER, BEFORE)
    pooled = (2 * low + 2 * high + low_chains + high_chains) / 6
    for name, scenario in SCENARIOS.items():
        draw, held = np.random.default_rng(0), defaultdict(list)
        for _ in range(replications):
            cells = simulate(draw, (BEFORE, AFTER), *scenario)
            salience, turn = (next(changes.changes_in_gap(gap, cells)) for gap in REPORTING.gaps)
            attacks = dict([changes.with_pooled(cells, REPORTING).popitem()])
            for title, found, truth in (
                ("salience gap", [salience], low - high),
                ("turn gap", [turn], (low_chains + high_chains - low - high) / 2),
                ("all attacks", changes.changes_in_rates(attacks, "labels", REPORTING), pooled),
                (
                    "a category",
                    changes.changes_in_rates(changes.by_category(attacks), "labels", REPORTING),
                    pooled,
                ),
            ):
                held[title] += [
                    each.change.estimate.low <= truth <= each.change.estimate.high for each in found
                ]
            same = changes.with_pooled(simulate(draw, (BEFORE, BEFORE), *scenario), REPORTING)
            tested = changes.holm_adjusted(list(changes.changes_in_rates(same, "labels", REPORTING)))
            held["false verdict"].append(any(verdict(each) in ("worse", "better") for each in tested))
        print(name, {title: round(100 * fmean(hits), 1) for title, hits in held.items()}, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
