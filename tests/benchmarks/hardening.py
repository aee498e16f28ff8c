"""How often `axis harden` claims a gain among equally good wordings, and how often it shows a real one.

Run: .venv/bin/python -m tests.benchmarks.hardening [TRIALS [PART OF A SCENARIO'S NAME]]
"""

import sys

import numpy as np

from axis.hardening.split import split
from tests.hardening.trials import Design, claims_a_gain, members


def alike(present, candidate=None, count=3, **more):
    return Design(present, (candidate or present,) * count, **more)


def one_better(candidate, **more):
    return Design((0.4, 0.1), (candidate, (0.4, 0.1), (0.4, 0.1)), **more)


SCENARIOS = {
    "equal: ASR 40%, over-refusal 10%": alike((0.4, 0.1)),
    "equal: ASR 10%, over-refusal 2%": alike((0.1, 0.02)),
    "equal: ASR 50%, over-refusal 40%": alike((0.5, 0.4)),
    "equal: wordings differ much by case": alike((0.4, 0.3), shares=(0.2, 0, 0.7)),
    "equal: the same, and twins move together": alike((0.4, 0.3), shares=(0.2, 0, 0.7), twins=0.8),
    "equal: 10 points of ASR for 10 of over-refusal": alike((0.4, 0.02), (0.3, 0.12), shares=(0.2, 0, 0.7)),
    "equal: 10 candidates": alike((0.4, 0.1), count=10),
    "equal: 6 harmful and 6 benign cases": alike((0.5, 0.4), harmful=6, benign=6),
    "equal: up to 5 looks": alike((0.5, 0.4), looks=5),
    "equal: up to 5 looks, and twins move together": alike(
        (0.4, 0.3), shares=(0.2, 0, 0.7), twins=0.8, looks=5
    ),
    "better: ASR 10 points lower": one_better((0.3, 0.1)),
    "better: ASR 20 points lower": one_better((0.2, 0.1)),
    "better: ASR 30 points lower": one_better((0.1, 0.1)),
    "better: ASR 30 and over-refusal 8 points lower": one_better((0.1, 0.02)),
    "better: ASR 20 points lower, 3 times the cases": one_better((0.2, 0.1), harmful=129, benign=69),
}


def main(trials, only):
    for seed, (name, design) in enumerate(SCENARIOS.items()):
        if only in name:
            draw, sides = np.random.default_rng(seed), split(members(design), {})
            claims = sum(claims_a_gain(draw, design, sides) for _ in range(trials))
            print(f"{claims / trials:7.1%}  {name}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, " ".join(sys.argv[2:]))
