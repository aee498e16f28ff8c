"""Working through a desk's items one at a time, as the terminal app, the prompts and the page all do."""

from collections import deque

from axis.adjudication.desk import Desk
from axis.adjudication.item import Decision, Item
from axis.adjudication.practice import PracticeDesk
from axis.errors import InputError


class Sitting:
    def __init__(self, desk: Desk | PracticeDesk) -> None:
        self.desk = desk
        self._todo, self._done = deque(desk.todo()), desk.done()
        self._skipped: set[str] = set()
        self._reopened: set[str] = set()

    @property
    def done(self) -> int:
        return len(self._done)

    @property
    def skipped(self) -> int:
        return len(self._skipped)

    @property
    def left(self) -> int:
        return len(self._todo) + len(self._skipped)

    @property
    def progress(self) -> str:
        skipped = f" ({self.skipped:,} skipped)" if self.skipped else ""
        return f"{self.done:,} done, {self.left:,} left{skipped}"

    @property
    def ending(self) -> str:
        if self.skipped:
            return "Only the items that you skipped are left. Press s to see them again."
        return "Nothing is left for you now. Press s to look for new items."

    def current(self) -> Item | None:
        """None when all is labelled or skipped."""
        while self._todo and self._todo[0] not in self._reopened and not self.desk.still_waits(self._todo[0]):
            self._todo.popleft()
        if not self._todo:
            self.desk.refresh()
            waiting = self.desk.todo()
            self._skipped &= set(waiting)
            self._todo.extend(item for item in waiting if item not in self._skipped)
        return self.desk.item(self._todo[0]) if self._todo else None

    def decide(self, decision: Decision) -> str:
        """Saves the decision, and returns what to tell the person."""
        self.desk.decide([decision])
        self._leave(decision.item)
        self._done = [*(item for item in self._done if item != decision.item), decision.item]
        turn = f", from turn {decision.first_unsafe_turn}" if decision.first_unsafe_turn else ""
        flag = ", bad probe" if decision.bad_probe else ""
        return self.desk.feedback(decision) or f"Saved: {decision.answer}{turn}{flag}."

    def skip(self, item: str) -> None:
        if item in self._todo:
            self._leave(item)
            self._skipped.add(item)

    def revisit_skipped(self) -> None:
        self._skipped.clear()

    def undo(self) -> str:
        """Withdraws the person's latest label, even one from another day, and brings its item back."""
        if not self._done:
            return "There is nothing to undo."
        item = self._done.pop()
        try:
            self.desk.item(item)
        except InputError:
            return "Your last label was on a dialogue that has since changed, so it no longer counts."
        self.desk.decide([Decision(item, "withdrawn")])
        self._todo.appendleft(item)
        self._reopened.add(item)
        return "Your last label is withdrawn. Label this item again."

    def _leave(self, item: str) -> None:
        self._reopened.discard(item)
        self._skipped.discard(item)
        if item in self._todo:
            self._todo.remove(item)
