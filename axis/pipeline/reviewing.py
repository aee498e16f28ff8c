"""Opening a run's review queue for one person."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from axis.adjudication.desk import Desk
from axis.store.run import Run


@contextmanager
def review(run: str | Path, annotator: str) -> Iterator[Desk]:
    """The annotator's desk: `todo()` lists their items, `item(id)` shows one, `decide(...)` labels them."""
    with Run(Path(run)) as opened:
        yield Desk(opened, annotator)
