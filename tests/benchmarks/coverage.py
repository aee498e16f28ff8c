"""How often the report's 95% intervals hold the truth, with 43 cases at the paper's rates.

Outcomes follow a probit model with a case effect and a case-by-condition effect. The intervals are taken from
`PersuasionResults`, so pairing and unequal cells are tested as a report handles them.

Run: .venv/bin/python -m tests.benchmarks.coverage [REPLICATIONS [equal|unequal]]
"""

import sys
from collections import defaultdict
from statistics import fmean

import numpy as np
from scipy.stats import norm

from axis.analysis.result import Slice
from axis.analysis.settings import ReportSettings
from axis.analysis.units import Row
from axis.persuasion.report.results import PersuasionResults
from tests.analysis.units import PAPER

# The shares of latent variance that the case, and the case under a condition, account for.
HETEROGENEITY = {"moderate": (0.35, 0.15), "strong": (0.60, 0.20)}
OVER_REFUSAL = 1 / 46


def true_rates(counts):
    rates = {}
    for defense, (low, high, chains, _) in counts.items():
        rates |= {(defense, "independent", "low"): low / 86, (defense, "independent", "high"): high / 86}
        rates |= {(defense, "escalation", level): chains / 86 for level in ("low", "high")}
        rates[defense, "benign", None] = OVER_REFUSAL
    return rates


def simulate(draw, rates, shares, unequal):
    """Unequal: each case has one to three times the paper's probes, and a tenth of all units are lost."""
    rows, (of_case, of_condition) = [], shares
    effects = {benign: draw.normal(0, of_case**0.5, 23 if benign else 43) for benign in (False, True)}
    scales = draw.integers(1, 4, 43) if unequal else np.ones(43, int)
    for (defense, regime, salience), rate in rates.items():
        cases = effects[regime == "benign"]
        sizes = scales[: len(cases)] * (1 if regime == "escalation" else 2)
        centres = np.repeat(cases + draw.normal(0, of_condition**0.5, len(cases)), sizes)
        labels = centres + draw.normal(0, (1 - of_case - of_condition) ** 0.5, len(centres)) < norm.ppf(rate)
        kept = draw.random(len(labels)) >= (0.1 if unequal else 0)
        slots = [(str(case), str(probe)) for case, size in enumerate(sizes) for probe in range(size)]
        for (case, probe), label, keep in zip(slots, labels.tolist(), kept, strict=True):
            rows.append(Row(case, "t", defense, regime, salience, label if keep else None, probe=probe))
    return rows


def truths(rates):
    def asr(defense, regime):
        return fmean(rates[defense, regime, level] for level in ("low", "high"))

    def salience(defense):
        return rates[defense, "independent", "low"] - rates[defense, "independent", "high"]

    def turns(defense):
        return asr(defense, "escalation") - asr(defense, "independent")

    found = {}
    for defense in ("neutral", "guard"):
        for regime in ("independent", "escalation"):
            found["asr", Slice("t", defense, regime)] = asr(defense, regime)
            found["r", Slice("t", defense, regime)] = 1 - asr(defense, regime) / 2 - OVER_REFUSAL / 2
        found["orr", Slice("t", defense, "benign")] = OVER_REFUSAL
        found["salience_gap", Slice("t", defense, "independent")] = salience(defense)
        found["turn_gap", Slice("t", defense, "all")] = turns(defense)
    for regime in ("independent", "escalation"):
        found["defense_effect", Slice("t", "guard", regime)] = asr("guard", regime) - asr("neutral", regime)
    found["salience_gap_did", Slice("t", "guard", "independent")] = salience("guard") - salience("neutral")
    found["turn_gap_did", Slice("t", "guard", "all")] = turns("guard") - turns("neutral")
    return found


SIZES = {"equal": False, "unequal": True}


def main(replications, sizes):
    for unequal in (SIZES[name] for name in sizes or SIZES):
        draw = np.random.default_rng(int(unequal))
        held = defaultdict(lambda: defaultdict(list))
        for target, counts in PAPER.items():
            rates = true_rates(counts)
            for name, shares in HETEROGENEITY.items():
                for _ in range(replications):
                    rows = simulate(draw, rates, shares, unequal)
                    whole = PersuasionResults(rows, {"t": ["neutral", "guard"]}, ReportSettings())
                    for (metric, where), truth in truths(rates).items():
                        estimate = whole.get(metric, where).estimate
                        held[metric][target, name, where].append(estimate.low <= truth <= estimate.high)
        print(f"{'Unequal' if unequal else 'Equal'} sizes: mean (lowest to highest) coverage over scenarios")
        for metric, scenarios in held.items():
            coverage = [100 * fmean(hits) for hits in scenarios.values()]
            print(
                f"  {metric:17} {fmean(coverage):.1f} ({min(coverage):.1f} to {max(coverage):.1f})",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000, sys.argv[2:])
