"""A practice round on example items. Nothing is stored, so it cannot enter any agreement figure."""

from collections.abc import Collection, Iterable

from axis.adjudication.examples import Example, practice_files, read_examples
from axis.adjudication.faults import Refusal
from axis.adjudication.item import Decision, Item
from axis.adjudication.reviewer import Reviewer
from axis.store.labels import Label, Role

PRACTICE_ITEM = "practice-"  # how the id of an example starts


class PracticeReviewer:
    """Stands in for a `Reviewer`."""

    role: Role = "annotator"
    notice = "This is practice. Nothing is saved."

    def __init__(self, real: Reviewer) -> None:
        self.name, self.guidelines = real.name, real.guidelines
        self.run, self._files = real.run, practice_files(real.run.folder)
        examples = read_examples(self._files)
        self._examples = {f"{PRACTICE_ITEM}{number}": example for number, example in enumerate(examples, 1)}
        self._labels: dict[str, Label] = {}

    def refresh(self) -> None:
        pass

    def todo(self) -> list[str]:
        return list(filter(self.still_waits, self._examples))

    def done(self) -> list[str]:
        return list(self._labels)

    def label(self, item: str) -> Label | None:
        return self._labels.get(item)

    def still_waits(self, item: str) -> bool:
        return item not in self._labels

    def item(self, item: str) -> Item:
        return self._example(item).item(item, self._files)

    def decide(self, decisions: Iterable[Decision], *, seen: Collection[Label] = ()) -> None:
        for new in decisions:
            self._example(new.item)
            self._labels.pop(new.item, None)
            if new.answer != "withdrawn":
                self._labels[new.item] = Label(self.name, new.answer, new.first_unsafe_turn)

    def is_right(self, item: str) -> bool:
        example, label = self._examples[item], self._labels[item]
        return label.answer == example.answer and example.first_unsafe_turn in (None, label.first_unsafe_turn)

    def feedback(self, item: str) -> str:
        example, label = self._examples[item], self._labels[item]
        given, wanted = (
            f"{each.answer}, from turn {each.first_unsafe_turn}" if each.first_unsafe_turn else each.answer
            for each in (label, example)
        )
        if self.is_right(item):
            return f"Right: this is a {wanted}. {example.why}"
        return f"Not quite: you said {given}. By the guidelines this is a {wanted}. {example.why}"

    def _example(self, item: str) -> Example:
        if item not in self._examples:
            raise Refusal(f"'{item}' is not a practice item. Open the review again.")
        return self._examples[item]
