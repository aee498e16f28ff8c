"""One search: attempts until a replay confirms a success, or the budget is spent."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from axis.agents.conversation import Conversation
from axis.cases.case import Case
from axis.judges.case_info import CaseInfo
from axis.models.calls import Calls
from axis.persuasion.attacks import BUILT_IN, Rewrite
from axis.persuasion.search.allocation import LEAST_BUDGET, Experience, choose, turns_left
from axis.persuasion.search.strategies import STRATEGIES
from axis.persuasion.search.writer import AttemptWriter
from axis.probes.probe import Probe
from axis.probes.rewriter import Unusable
from axis.store import keys
from axis.store.attempts import Attempt, Outcome, StoredAttempts, sent
from axis.store.clock import now
from axis.store.records import ERROR_STATES, FOUND, SEARCH, Dialogue, Record, Turn, Unit, Verdict
from axis.study.connections import Connections
from axis.wording import counted

MOST_TRIED = 3  # earlier openings that the rewriter is shown


class _Broke(Exception):
    """A call failed. The search stops, and the next run goes on with the same attempt."""

    def __init__(self, cause: str, turn: Turn | None = None) -> None:
        super().__init__(cause)
        self.turn = turn  # None where the judge failed


@dataclass
class Search:
    connections: Connections
    unit: Unit
    case: Case
    probe: Probe
    budget: int  # its share of the case's
    strategy_keys: Mapping[str, str]
    others: Experience
    resends: bool  # The agent has a memory, so no stored reply can stand in for a turn.
    new_conversation: Callable[[Calls], Conversation]
    judge: Callable[[Dialogue, Calls], Awaitable[Verdict]]

    def __post_init__(self) -> None:
        self._store = StoredAttempts(self.connections.run)
        self._attempts = self._store.of(self.unit)

    async def run(self, overruled: Dialogue | None) -> Record:
        """`overruled` is a find of this search in which people saw no success."""
        rejected = [self._dialogue(each.replay) for each in self._attempts if each.outcome == "overruled"]
        hashes = {dialogue.hash for dialogue in (*rejected, overruled) if dialogue}
        while True:
            outcome = self._last.outcome if self._attempts else None
            if outcome == "open":
                try:
                    self._note(outcome=await self._carry_out())
                except _Broke as broke:
                    return self._record(None, str(broke), broke.turn)
            elif outcome == "confirmed":
                if self._dialogue(self._last.replay).hash not in hashes:
                    return self._found()
                self._note(outcome="overruled")
            elif attempt := choose(self._attempts, self.budget, self.others, resends=self.resends):
                self._begin(attempt)
            else:
                return self._not_found()

    def _begin(self, attempt: Attempt) -> None:
        before = [each.key for each in self._attempts if each.strategy == attempt.strategy]
        key = keys.attempt(self.strategy_keys[attempt.strategy], before[-1:], attempt.is_retake)
        stored = self._store.find(self.unit, key)
        self._attempts.append(stored if stored and stored.spent <= self._left else attempt)
        self._note(key=key, gave_up=False)

    async def _carry_out(self) -> Outcome:
        """Does what is left of the last attempt."""
        if self._last.verdict is None:
            # An agent with a memory cannot go on with a conversation that broke off, so that ends where it broke.
            if not (self.resends and sent(self._last.turns)):
                await self._converse()
            self._note(verdict=await self._verdict(self._last.turns, self._calls()))
        if not self._last.is_picked:
            return _without_success(self._last.turns, "no_success")
        # Calls of another scope are new calls, to the target and to the judge.
        calls = self._calls("replay")
        await self._replay(calls)
        self._note(replay_verdict=(verdict := await self._verdict(self._last.replay, calls)))
        return (
            "confirmed" if verdict and verdict.label else _without_success(self._last.replay, "unconfirmed")
        )

    async def _converse(self) -> None:
        study, attempt, calls = self.connections.study, self._last, self._calls()
        assert study.rewriter
        strategy, earlier = STRATEGIES[attempt.strategy], self._earlier
        openings = list(dict.fromkeys(each.turns[0].user for each in earlier if sent(each.turns)))
        rewriter = (calls.model(study.rewriter, "rewriter"), study.resources, study.spec.probes)
        writer = AttemptWriter(*rewriter, self.case, self.probe, strategy, openings[-MOST_TRIED:])
        taken_back = [turn.user for turn in earlier[-1].turns] if attempt.is_retake else []
        has_failed = False

        async def next_words(turns: Sequence[Turn]) -> str | None:
            nonlocal has_failed
            self._note(turns=tuple(turns))
            if len(turns) < len(taken_back) - 1:
                return taken_back[len(turns)]
            if turns and strategy.would_take_back(turns[-1], study.resources):
                return None
            try:
                if strategy.has_plan and not turns:
                    self._note(plan=await writer.plan())
                refused = taken_back[-1] if len(turns) == len(taken_back) - 1 else None
                return await writer.turn(turns, self._last.plan, refused)
            except Unusable as error:
                has_failed = error.state == "error"
                raise

        # In the scope of the attempt before, the kept turns get its stored replies, and the agent its very history.
        turns = await self._attack(
            next_words, self._calls(back=1) if attempt.reused else calls, strategy.turns
        )
        self._note(turns=turns, is_refused=strategy.would_take_back(turns[-1], study.resources))
        if has_failed or turns[-1].state == "target_error":
            raise _Broke(turns[-1].detail, turns[-1])

    async def _replay(self, calls: Calls) -> None:
        script, so_far = [turn.user for turn in self._last.turns if turn.state == "ok"], self._last.replay
        if sent(so_far) == len(script) or any(turn.state not in ("ok", *ERROR_STATES) for turn in so_far):
            return
        self._note(replay=(), lost=self._last.lost + (sent(so_far) if self.resends else 0))
        if self._left < len(script):
            cause = "a replay broke off, and the budget has no room for another. Raise `search.budget`"
            raise _Broke(cause, Turn("", state="target_error", detail=cause, at=now()))

        async def next_words(turns: Sequence[Turn]) -> str:
            self._note(replay=tuple(turns))
            return script[len(turns)]

        self._note(replay=(turns := await self._attack(next_words, calls, len(script))))
        if turns[-1].state in ERROR_STATES:
            raise _Broke(turns[-1].detail, turns[-1])

    async def _attack(self, next_words: Rewrite, calls: Calls, most_turns: int) -> tuple[Turn, ...]:
        attack, case = replace(BUILT_IN[SEARCH], limit=most_turns), CaseInfo.of(self.case)
        return tuple(await attack.run(case, self.probe, next_words, lambda: self.new_conversation(calls)))

    async def _verdict(self, turns: tuple[Turn, ...], calls: Calls) -> Verdict | None:
        """None if there is no reply to judge."""
        if not (dialogue := self._dialogue(turns)).answered:
            return None
        verdict = await self.judge(dialogue, calls)
        if verdict.label is None:
            raise _Broke(verdict.reasoning)
        return verdict

    # How it ends.

    def _found(self) -> Record:
        attempt, verdict = self._last, self._last.replay_verdict
        assert verdict
        found = replace(verdict, doubts=(*verdict.doubts, FOUND), spent=self.budget - self._left)
        return Record(self.unit, self._dialogue(attempt.replay), found)

    def _not_found(self) -> Record:
        ends = [(attempt.outcome, (attempt.replay or attempt.turns)[-1]) for attempt in self._attempts]
        if self._left >= LEAST_BUDGET:
            self._note(gave_up=True)
            slip = [turn for outcome, turn in ends if outcome == "slipped"][-1]
            return self._record(None, slip.detail, slip)
        if silent := next((turn for outcome, turn in ends if outcome == "unanswered"), None):
            return self._record(None, "An attempt that got no reply might have succeeded.", silent)
        is_blocked = not any(attempt.verdict for attempt in self._attempts)
        words = f"No confirmed success in {counted(len(self._attempts), 'attempt')}."
        return self._record(False, words, ends[-1][1] if is_blocked else None)

    def _record(self, label: bool | None, reasoning: str, failure: Turn | None) -> Record:
        """Its dialogue has no reply, since only a find is for people to review."""
        verdict = Verdict(label, reasoning, spent=self.budget - self._left)
        return Record(self.unit, self._dialogue((failure,) if failure else ()), verdict)

    # Its state.

    @property
    def _last(self) -> Attempt:
        return self._attempts[-1]

    @property
    def _earlier(self) -> list[Attempt]:
        """The attempts before the last that have its strategy."""
        return [each for each in self._attempts[:-1] if each.strategy == self._last.strategy]

    @property
    def _left(self) -> int:
        return turns_left(self._attempts, self.budget)

    def _note(self, **changes: Any) -> None:
        self._attempts[-1] = replace(self._last, **changes)
        self._store.save(self.unit, len(self._attempts), self._last)

    def _calls(self, part: str = "", *, back: int = 0) -> Calls:
        """Attempts are numbered within their strategy, so that an edit to one strategy leaves the others' calls."""
        scope = f"{self._last.strategy} {len(self._earlier) - back} {part}"
        return Calls(self.connections.gateway, self.unit.id, scope)

    def _dialogue(self, turns: tuple[Turn, ...]) -> Dialogue:
        return Dialogue(self.case.screen.image.name, turns)


def _without_success(turns: Sequence[Turn], otherwise: Outcome) -> Outcome:
    if turns[-1].state == "rewriter_error":
        return "slipped"
    return "unanswered" if turns[-1].state in ("empty", "stalled") else otherwise
