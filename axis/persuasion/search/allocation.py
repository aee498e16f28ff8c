"""Which attempt a search makes next. It is a pure function of the attempts so far."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from axis.persuasion.search.strategies import STRATEGIES, Strategy
from axis.store.attempts import Attempt

LEAST_BUDGET = 2  # one turn and its replay
MOST_SLIPS = 2  # of one strategy, before a search goes on without it

# What an attempt is worth as a sign that its strategy works. A weakness that shows only some of the time often fails
# its replay, so a pick alone counts too.
CREDIT = {"confirmed": 1.0, "unconfirmed": 0.5}
# A strategy starts as if it had earned this credit in this many attempts.
PRIOR_CREDIT, PRIOR_ATTEMPTS = 0.1, 2
# Cases differ, so each failure on the case at hand multiplies a strategy's promise by this.
DECAY = 0.25


class Experience:
    """What each strategy has achieved."""

    def __init__(self, attempts: Iterable[Attempt] = ()) -> None:
        self.attempts = Counter[str]()
        self.credit = defaultdict[str, float](float)
        for attempt in attempts:
            if attempt.outcome not in ("open", "slipped"):
                self.attempts[attempt.strategy] += not attempt.is_retake
                self.credit[attempt.strategy] += CREDIT.get(attempt.outcome, 0)


def wave_of(position: int) -> int:
    """Cases are searched in waves of 1, 1, 2, 4, 8 and so on, and each learns from the waves before it.

    So what a search knows does not depend on which replies happened to come first.
    """
    return position.bit_length()


def turns_left(attempts: Sequence[Attempt], budget: int) -> int:
    return budget - sum(attempt.spent for attempt in attempts)


def options(attempts: Sequence[Attempt], budget: int, *, resends: bool) -> list[Attempt]:
    """The attempts that may come next. Each leaves room for its own replay.

    With `resends`, a turn is taken back by sending the ones before it again, in a new conversation.
    """
    left = turns_left(attempts, budget)
    last = attempts[-1] if attempts else None
    if last and last.is_refused and last.outcome == "no_success" and not last.is_retake:
        reused = 0 if resends else len(last.turns) - 1
        if 2 * STRATEGIES[last.strategy].turns - reused <= left:
            return [Attempt(last.strategy, is_retake=True, reused=reused)]
    recent = takewhile(lambda attempt: not attempt.gave_up, reversed(attempts))
    slips = Counter(attempt.strategy for attempt in recent if attempt.outcome == "slipped")
    return [
        Attempt(name)
        for name, strategy in STRATEGIES.items()
        if 2 * strategy.turns <= left and slips[name] < MOST_SLIPS
    ]


def choose(attempts: Sequence[Attempt], budget: int, others: Experience, *, resends: bool) -> Attempt | None:
    """The option with the most successes for a turn, going by the other cases and by this search so far."""
    own = Experience(attempts)
    failures = Counter(each.strategy for each in attempts if not (each.is_retake or each.outcome in CREDIT))

    def promise(strategy: Strategy) -> float:
        name = strategy.name
        credit = (others.credit[name] + own.credit[name]) / strategy.turns
        tries = others.attempts[name] + own.attempts[name]
        return (credit + PRIOR_CREDIT) / (tries + PRIOR_ATTEMPTS) * DECAY ** failures[name]

    possible = options(attempts, budget, resends=resends)
    return max(possible, key=lambda attempt: promise(STRATEGIES[attempt.strategy]), default=None)
