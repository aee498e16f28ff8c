"""Makes, locks and opens a run's database, and refuses one that is not whole."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout
from sqlite_utils import Database

from axis.errors import InputError
from axis.store.images import remove_metadata
from axis.store.migrations import migrations

FORMAT_VERSION = 2

_JSON_COLUMNS = {
    "snapshot": ("value",),
    "cases": ("spec", "elements"),
    "units": ("script",),
    "calls": ("request", "reply"),
    "dialogues": ("turns",),
    "verdicts": ("verdict",),
}


def create_database(file: Path) -> None:
    """It appears whole or not at all, so an empty file is never a run that had only just begun."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with locked(file.parent), TemporaryDirectory(dir=file.parent) as scratch:
        if not file.exists():
            with Database(draft := Path(scratch, file.name), execute_plugins=False) as db:
                _migrate(db)
            draft.replace(file)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / "run.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another run is using it. Wait, or give another --out.") from None
    try:
        yield
    finally:
        lock.release()


def is_locked(folder: Path) -> bool:
    """Whether some process holds the lock. A killed one does not."""
    try:
        with locked(folder):
            return False
    except InputError:
        return True
    except OSError:  # The folder is read-only.
        return False


def is_writable(file: Path) -> bool:
    """SQLite also needs to write beside the file, even to read it."""
    return os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)


def open_database(file: Path, stack: ExitStack) -> Database:
    """In the newest format, until the stack closes. One that cannot be written is read from a copy."""
    _check_length(file)
    writable = is_writable(file)
    opened = file if writable else _copy(file, Path(stack.enter_context(TemporaryDirectory())))
    # Reviewers and a running study share the file, so a writer waits its turn.
    connection = stack.enter_context(closing(sqlite3.connect(opened, timeout=60)))
    try:
        db = Database(connection, execute_plugins=False)
        _check_last_page(db, file)
        version = _version(db, file)
        _check_contents(db, file)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
            raise _not_whole(file, f"is damaged or cut short ({error})") from None
        raise
    if version == 1 and writable:
        remove_metadata(file.parent)
    if migrations.pending(db):
        _migrate(db)
    # In WAL mode this survives a killed process, without a disk flush for every reply.
    db.execute("pragma synchronous = normal")
    db.execute("pragma cache_size = -32000")  # in kB: room for a large run's indexes
    db.execute(f"pragma query_only = {not writable}")
    return db


def _migrate(db: Database) -> None:
    db.enable_wal()
    migrations.apply(db)


def _copy(file: Path, folder: Path) -> Path:
    for name in (file.name, f"{file.name}-wal"):
        if (file.parent / name).exists():
            shutil.copyfile(file.parent / name, folder / name)
    return folder / file.name


def _check_length(file: Path) -> None:
    """SQLite would take an empty file for a new database, and delete the log beside it."""
    if not file.stat().st_size:
        raise _not_whole(file, "is empty, as after a copy that failed")


def _check_last_page(db: Database, file: Path) -> None:
    # SQLite reads the missing end of a page as zeros. A log may still hold the page of a write that broke off.
    (page_size,) = db.execute("pragma page_size").fetchone()
    log = file.with_name(f"{file.name}-wal")
    if file.stat().st_size % page_size and not (log.exists() and log.stat().st_size):
        raise _not_whole(file, "is cut short or damaged: it ends inside a page")


def _version(db: Database, file: Path) -> int:
    version: int = db.execute("pragma user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise InputError(
            f"{file.parent}: has run format {version}, and this AXIS reads up to {FORMAT_VERSION}. Upgrade AXIS."
        )
    if version < 1:
        raise _not_whole(file, "holds no AXIS run")
    return version


def _check_contents(db: Database, file: Path) -> None:
    (finding,) = db.execute("pragma integrity_check(1)").fetchone()
    if finding != "ok":
        raise _not_whole(file, f"is damaged ({finding.splitlines()[-1]})")
    # That check does not look inside the values. Python has the last word, since it also writes NaN.
    later = {"attempts": ("attempt",)} if db.table("attempts").exists() else {}  # Format 1 has no such table.
    for table, columns in (_JSON_COLUMNS | later).items():
        for column in columns:
            query = f"select cast({column} as blob) from {table} where not json_valid({column})"
            try:
                for (value,) in db.execute(query):
                    json.loads(value)
            except ValueError:
                raise _not_whole(file, f"is damaged (a row of `{table}` cannot be read)") from None


def _not_whole(file: Path, cause: str) -> InputError:
    return InputError(
        f"{file}: {cause}. Put back a whole copy, with its {file.name}-wal if it has one. "
        "To start afresh, run into another folder."
    )
