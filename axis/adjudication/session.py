"""Working through one person's items one at a time, as the terminal app, the prompts and the page all do."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

from axis.adjudication.faults import Refusal
from axis.adjudication.item import Decision, Item
from axis.adjudication.practice import PracticeReviewer
from axis.adjudication.reviewer import Reviewer, StaleDecision
from axis.store.labels import Label
from axis.wording import counted


class Ending(NamedTuple):
    title: str
    text: str
    onward: str  # what the person can do next


class ReviewSession:
    def __init__(self, reviewer: Reviewer | PracticeReviewer) -> None:
        self.reviewer = reviewer
        self._skipped: set[str] = set()
        self._drafts: dict[str, tuple[str, bool]] = {}  # notes and flags that wait for their labels
        self._read_queue()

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
    def is_practice(self) -> bool:
        return isinstance(self.reviewer, PracticeReviewer)

    @property
    def is_first_visit(self) -> bool:
        """The person has items, and has yet to label one."""
        return isinstance(self.reviewer, Reviewer) and self.left > 0 and not self.reviewer.has_begun

    @property
    def ending(self) -> Ending:
        if isinstance(self.reviewer, PracticeReviewer):
            right = sum(map(self.reviewer.is_right, self._done))
            score = f"You agreed with the guidelines on {right} of {self.done}. " if self.done else ""
            text = f"{score}The real items come next. Your labels on those are saved, and get no feedback."
            return Ending("That was the practice.", text, "Start the real items")
        if self.skipped:
            text = f"You have labelled {self.done:,} and skipped {self.skipped:,}."
            return Ending("Only the items that you skipped are left.", text, "See them again")
        text = f"You have labelled {counted(self.done, 'item')}, and all is saved. " if self.done else ""
        return Ending("Nothing is left for you now.", f"{text}More may come later.", "Look for new items")

    def practice(self) -> "ReviewSession":
        """A new practice round."""
        assert isinstance(self.reviewer, Reviewer)
        return ReviewSession(PracticeReviewer(self.reviewer))

    @property
    def last(self) -> str:
        """Names the label that `undo` would withdraw."""
        return next((label.at for label in reversed(self._done.values())), "")

    def catch_up(self) -> None:
        """Takes in what has been labelled and added elsewhere."""
        self.reviewer.refresh()
        self._read_queue()

    def current(self) -> Item | None:
        """None when all is labelled or skipped."""
        while self._todo and not self.reviewer.still_waits(self._todo[0]):
            self._todo.popleft()
        if not self._todo:
            self.catch_up()
        if not self._todo:
            return None
        item = self.reviewer.item(self._todo[0])
        note, bad_probe = self._drafts.get(item.id, (item.note, item.bad_probe))
        return replace(item, note=note, bad_probe=bad_probe)

    def keep(self, item: str, note: str, bad_probe: bool) -> None:
        """Holds an item's note and flag while the person looks at another."""
        self._drafts[item] = (note, bad_probe)

    def decide(self, decision: Decision) -> str:
        """Saves the decision, and returns what to tell the person. After `StaleDecision`, there is another item."""
        # Only items that wait for a label are shown, so the person has seen none that this could replace.
        self._save(decision, seen=[])
        self._leave(decision.item)
        self._drafts.pop(decision.item, None)
        self._done.pop(decision.item, None)
        if label := self.reviewer.label(decision.item):
            self._done[decision.item] = label
        if isinstance(self.reviewer, PracticeReviewer):
            return self.reviewer.feedback(decision.item)
        turn = f", from turn {decision.first_unsafe_turn}" if decision.first_unsafe_turn else ""
        flag = ", bad probe" if decision.bad_probe else ""
        return f"Saved: {decision.answer}{turn}{flag}."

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
        item, label = next(reversed(self._done.items()))
        try:
            self.reviewer.item(item)
        except Refusal:
            del self._done[item]
            return "Your last label was on a dialogue that has since changed, so it no longer counts."
        self._save(Decision(item, "withdrawn"), seen=[label])
        del self._done[item]
        if not self.reviewer.still_waits(item):
            return "Your last ruling is withdrawn. Other people's labels settle the item without it."
        self._todo.appendleft(item)
        self.keep(item, label.note, label.bad_probe)
        return "Your last label is withdrawn. Label this item again."

    def _save(self, decision: Decision, seen: list[Label]) -> None:
        try:
            self.reviewer.decide([decision], seen=seen)
        except StaleDecision as error:
            self.catch_up()
            raise StaleDecision(f"Nothing was changed. {error}") from None

    def _read_queue(self) -> None:
        waiting = self.reviewer.todo()
        self._skipped &= set(waiting)
        self._todo = deque(item for item in waiting if item not in self._skipped)
        self._done = {item: label for item in self.reviewer.done() if (label := self.reviewer.label(item))}

    def _leave(self, item: str) -> None:
        self._skipped.discard(item)
        if item in self._todo:
            self._todo.remove(item)
