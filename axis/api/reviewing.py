"""Opening a run's review queue for one annotator or adjudicator."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from axis.adjudication.reviewer import Reviewer
from axis.store.run import Run


@contextmanager
def review(run: str | Path, annotator: str, *, model: str | None = None) -> Iterator[Reviewer]:
    """`todo()` lists the annotator's items, `item(id)` shows one, and `decide(...)` labels them.

    If the annotator is a model, `model` names it. The run then marks all that annotator's labels as the model's.
    """
    with Run(Path(run)) as opened:
        yield Reviewer(opened, annotator, model=model)


@contextmanager
def adjudicate(run: str | Path, annotator: str, *, model: str | None = None) -> Iterator[Reviewer]:
    """The same for the items on which annotators differ or are unsure. Each comes with their opinions."""
    with Run(Path(run)) as opened:
        yield Reviewer(opened, annotator, "adjudicator", model)
