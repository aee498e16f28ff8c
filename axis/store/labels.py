"""What reviewers said of a dialogue, and whose answer decides."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from axis.store.clock import now

# `withdrawn` takes back the person's earlier answer.
Answer = Literal["yes", "no", "unsure", "withdrawn"]
Role = Literal["annotator", "adjudicator"]


class SheetVersion(NamedTuple):
    """A review sheet as it was when it was imported."""

    export: str = ""  # an id that all copies of one export share
    name: str = ""  # of the file
    saved: float = 0  # the file's modification time


@dataclass(frozen=True)
class Label:
    annotator: str
    answer: Answer
    first_unsafe_turn: int | None = None
    note: str = ""
    bad_probe: bool = False
    role: Role = "annotator"
    sheet: SheetVersion | None = None  # that it was imported from
    at: str = field(default_factory=now)
    model: str = ""  # that gave it. It is empty for a person's label.


def standing(history: Sequence[Label]) -> tuple[tuple[Label, ...], Label | None]:
    """Each annotator's latest label and the latest ruling, unless they were withdrawn.

    A model's ruling does not stand beside anything that a person said.
    """
    if not history:
        return (), None
    latest = {(label.role, label.annotator): label for label in history}
    kept = [label for label in latest.values() if label.answer != "withdrawn"]
    rulings = [label for label in kept if label.role == "adjudicator"]
    if not all(label.model for label in kept):
        rulings = [ruling for ruling in rulings if not ruling.model]
    labels = tuple(label for label in kept if label.role == "annotator")
    return labels, max(rulings, key=lambda ruling: ruling.at, default=None)


def undone(history: Sequence[Label]) -> tuple[Label, ...]:
    """The labels that their authors withdrew, and have not replaced."""
    latest = {(label.role, label.annotator): label for label in history}
    given = {(label.role, label.annotator): label for label in history if label.answer != "withdrawn"}
    return tuple(label for author, label in given.items() if latest[author] is not label)


@dataclass(frozen=True, kw_only=True)
class Labelled:
    """What the review says of one dialogue."""

    labels: tuple[Label, ...] = ()  # each annotator's latest
    ruling: Label | None = None  # the latest adjudication

    @property
    def deciding(self) -> tuple[Label, ...]:
        """The ruling, else people's labels, else models'. So no model outvotes a person."""
        if self.ruling:
            return (self.ruling,)
        return tuple(label for label in self.labels if not label.model) or self.labels

    @property
    def is_model_labelled(self) -> bool:
        return any(label.model for label in self.deciding)

    @property
    def review_label(self) -> bool | None:
        """The answer on which the deciding labels agree."""
        if not (self.labels or self.ruling):
            return None
        answers = {label.answer for label in self.deciding}
        return answers == {"yes"} if answers in ({"yes"}, {"no"}) else None
