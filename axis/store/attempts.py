"""What a run keeps of a search: each of its attempts, stored as it goes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from axis.store.records import ERROR_STATES, Turn, Unit, Verdict
from axis.store.run import Run

# An `open` attempt is under way, or a failure has cut it off. In a `slipped` one the rewriter gave no usable turn,
# and in an `unanswered` one the target gave no reply to judge. The judge picked the last three as successes.
Outcome = Literal["open", "no_success", "slipped", "unanswered", "unconfirmed", "confirmed", "overruled"]


@dataclass(frozen=True)
class Attempt:
    """One conversation of a search and, if the judge picked it, the replay of its user turns."""

    strategy: str
    key: str = ""  # a hash of all that decides it
    is_retake: bool = False  # It goes on from the attempt before, whose refused turn it takes back.
    reused: int = 0  # the first turns of a retake, which were not sent again
    plan: str = ""
    turns: tuple[Turn, ...] = ()
    is_refused: bool = False  # It ended on a turn that its strategy would take back.
    verdict: Verdict | None = None
    replay: tuple[Turn, ...] = ()
    replay_verdict: Verdict | None = None
    lost: int = 0  # the turns of replays that broke off, and had to start again
    outcome: Outcome = "open"
    gave_up: bool = False  # The search stopped after it, since the rewriter kept slipping.

    @property
    def is_picked(self) -> bool:
        return bool(self.verdict and self.verdict.label)

    @property
    def spent(self) -> int:
        """The target turns that it took of the budget."""
        return max(0, sent(self.turns) - self.reused) + sent(self.replay) + self.lost


def sent(turns: Sequence[Turn]) -> int:
    """A call that failed is no turn."""
    return sum(turn.state not in ERROR_STATES for turn in turns)


_ATTEMPT = TypeAdapter(Attempt)


@dataclass(frozen=True)
class StoredAttempts:
    run: Run

    def of(self, unit: Unit) -> list[Attempt]:
        query = "select attempt from attempts where unit = ? and inputs = ? order by number"
        return [_ATTEMPT.validate_json(row) for (row,) in self.run.db.execute(query, [unit.id, unit.inputs])]

    def find(self, unit: Unit, key: str) -> Attempt | None:
        """The same attempt from before an edit that did not touch it, as it last stood."""
        query = "select attempt from attempts where unit = ? and key = ? order by rowid desc"
        row = self.run.db.execute(query, [unit.id, key]).fetchone()
        return _ATTEMPT.validate_json(row[0]) if row else None

    def save(self, unit: Unit, number: int, attempt: Attempt) -> None:
        row = {"unit": unit.id, "inputs": unit.inputs, "number": number, "key": attempt.key}
        row |= {"attempt": _ATTEMPT.dump_json(attempt).decode()}
        with self.run.writing():
            self.run.db.table("attempts").insert(row, replace=True)
