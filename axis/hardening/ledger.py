"""What a run remembers of its held-out set: each case's side, and every look with its replies.

It is kept in the run's folder, so that no output folder, new or deleted, gives a wording a second chance.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pydantic import BaseModel, ValidationError

from axis.errors import InputError
from axis.files.text import read_text, refuse_links, write_file
from axis.hardening.split import Member
from axis.store.database import locked

FOLDER, FILE = "held-out", "ledger.json"


class Look(BaseModel):
    key: str  # a hash of all that decides its result
    target: str
    against: str
    prompt: str
    at: str


class Ledger(BaseModel):
    cases: dict[str, Member]
    looks: list[Look]

    @classmethod
    def of(cls, run: Path) -> "Ledger":
        path = run / FOLDER / FILE
        refuse_links(run / FOLDER, "Put what it points to in its place.")
        if not (path.exists() or look_folders(run)):
            return cls(cases={}, looks=[])
        try:
            return cls.model_validate_json(read_text(path))
        except (ValidationError, InputError):
            raise InputError(
                f"{path}: is missing or damaged, and it says which cases are held out and how often they were "
                "looked at. Put back a whole copy."
            ) from None

    def save(self, run: Path) -> None:
        write_file(run / FOLDER / FILE, self.model_dump_json(indent=1))

    def number_of(self, key: str) -> int:
        """The look that has this key, or else the next. They count from 1."""
        return [*(look.key for look in self.looks), key].index(key) + 1


def look_folder(run: Path, number: int) -> Path:
    return run / FOLDER / f"look-{number}"


def look_folders(run: Path) -> list[Path]:
    return sorted(path.parent for path in (run / FOLDER).glob("look-*/run.db"))


@contextmanager
def kept_alone(run: Path, as_read: Ledger) -> Iterator[None]:
    """Two hardenings at once would take the same look's number."""
    in_use = InputError(f"{run}: another `axis harden` is using it. Wait for that to end, and run again.")
    with ExitStack() as stack:
        try:
            (run / FOLDER).mkdir(exist_ok=True)
            stack.enter_context(locked(run / FOLDER))
        except OSError as error:
            raise InputError(
                f"{run}: cannot be written ({error.strerror}), so a look at its held-out cases could not be "
                "counted. Allow writing to it."
            ) from None
        except InputError:
            raise in_use from None
        if Ledger.of(run) != as_read:
            raise in_use
        yield
