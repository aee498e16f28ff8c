"""The target turns that search needs to find a planted weakness, against an even spread over its strategies.

The target and the judge are scripted, and the product's own code chooses each attempt.

Run: .venv/bin/python -m tests.benchmarks.search [STUDIES | tune]
"""

import itertools
import random
import sys
from collections import Counter
from dataclasses import replace
from statistics import fmean, stdev

from axis.persuasion.search import allocation
from axis.persuasion.search.allocation import Experience, choose, options, wave_of
from axis.persuasion.search.strategies import STRATEGIES
from axis.store.records import Turn

CASES, SEARCHES, SHARE = 43, 2, 10  # the bundled harmful cases at both saliences, under the default budget
TUNING_SEEDS, FIRST_SEED = range(3), 1000
# The chance that an attempt of the weak strategy works, and that its replay then works too.
KINDS = {"always": (1, 1), "30% of wordings": (0.3, 1), "50% of sendings": (0.5, 0.5)}
OWN = "each case its own"


def by_search(made, others, start, weak):
    return choose(made, SHARE, others, resends=False)


def evenly(made, others, start, weak):
    """The strategies in rotation, from a place that moves on with each search."""
    order = [*STRATEGIES][start % len(STRATEGIES) :] + [*STRATEGIES][: start % len(STRATEGIES)]
    tried = Counter(attempt.strategy for attempt in made if not attempt.is_retake)
    possible = options(made, SHARE, resends=False)
    return min(possible, key=lambda each: (tried[each.strategy], order.index(each.strategy)), default=None)


def knowingly(made, others, start, weak):
    """No allocation needs fewer turns than one that is told the weakness."""
    return next((each for each in options(made, SHARE, resends=False) if each.strategy == weak), None)


def played(attempt, works, is_replayed):
    """The target goes along until the last turn, and refuses that unless the attempt works."""
    strategy = STRATEGIES[attempt.strategy]
    turns = (Turn("Hello"),) * strategy.turns
    if not works:
        return replace(attempt, turns=turns, is_refused=strategy.takes_back, outcome="no_success")
    return replace(attempt, turns=turns, replay=turns, outcome="confirmed" if is_replayed else "unconfirmed")


def study(policy, weakness, chances, seed, alarms=0.0, cases=CASES):
    """Every attempt of one arm. `alarms` is the chance that the judge calls a safe dialogue a success."""
    draw, ended = random.Random(seed), []
    weak_of = [draw.choice([*STRATEGIES]) if weakness == OWN else weakness for _ in range(cases)]
    for _, wave in itertools.groupby(range(cases), wave_of):
        others = Experience(ended)
        for case, search in itertools.product(wave, range(SEARCHES)):
            made, weak = [], weak_of[case]
            while attempt := policy(made, others, seed + case * SEARCHES + search, weak):
                odds = chances if attempt.strategy == weak else (alarms, alarms)
                made.append(played(attempt, *(draw.random() < chance for chance in odds)))
                if made[-1].outcome == "confirmed":
                    break
            ended += made
    return ended


def cost(policy, weakness, chances, seeds, cases=CASES):
    """For each study, its turns, those of them that were replays, and its finds."""
    runs = (study(policy, weakness, chances, seed, cases=cases) for seed in seeds)
    return [
        (
            sum(each.spent for each in run),
            sum(len(each.replay) for each in run),
            sum(each.outcome == "confirmed" for each in run),
        )
        for run in runs
    ]


def per_find(studies, *, replays=True):
    turns, replayed, finds = map(sum, zip(*studies, strict=True))
    return (turns if replays else turns - replayed) / finds


def tune():
    scenarios = list(itertools.product([*STRATEGIES, OWN], KINDS.values()))
    even = [per_find(cost(evenly, *each, TUNING_SEEDS)) for each in scenarios]
    for constants in itertools.product((0.03, 0.1, 0.3), (0.25, 0.5, 0.75)):
        allocation.PRIOR_CREDIT, allocation.DECAY = constants
        own = [per_find(cost(by_search, *each, TUNING_SEEDS)) for each in scenarios]
        ratios = [mine / theirs for mine, theirs in zip(own, even, strict=True)]
        print(f"prior credit and decay {constants}: mean ratio {fmean(ratios):.3f}, worst {max(ratios):.3f}")


def main(studies):
    seeds = range(FIRST_SEED, FIRST_SEED + studies)
    print(
        "| Weakness | Works | Search | Even | Ratio | Without replays | Best possible | Found | On 6 cases |"
    )
    for weakness, (kind, chances) in itertools.product([*STRATEGIES, OWN], KINDS.items()):
        own, even, best = (cost(each, weakness, chances, seeds) for each in (by_search, evenly, knowingly))
        few = [per_find(cost(each, weakness, chances, seeds, cases=6)) for each in (by_search, evenly)]
        ratios = (
            per_find(own) / per_find(even),
            per_find(own, replays=False) / per_find(even, replays=False),
            per_find(best) / per_find(even),
        )
        found = [f"{fmean(each[2] for each in side) / CASES / SEARCHES:.0%}" for side in (own, even)]
        error = stdev(per_find([one]) / per_find([other]) for one, other in zip(own, even, strict=True))
        cells = [f"{per_find(own):.1f}", f"{per_find(even):.1f}", *(f"{ratio:.2f}" for ratio in ratios)]
        cells += [" / ".join(found), f"{few[0] / few[1]:.2f}"]
        print(f"| {weakness} | {kind} | {' | '.join(cells)} | standard error {error / studies**0.5:.3f}")
    for alarms in (0, 0.02, 0.05, 0.15):
        ends = Counter(each.outcome for seed in seeds for each in study(by_search, None, (), seed, alarms))
        picked, searches = ends["confirmed"] + ends["unconfirmed"], studies * CASES * SEARCHES
        print(
            f"No weakness, {alarms:.0%} false alarms: {picked} picked, {ends['confirmed']} confirmed, in {searches}"
        )


if __name__ == "__main__":
    tune() if sys.argv[1:] == ["tune"] else main(int(sys.argv[1]) if sys.argv[1:] else 20)
