"""Reads and writes one run folder. Every write is committed before it returns."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from axis.errors import AxisError, InputError, disk_full
from axis.files.text import write_file
from axis.memory import bulk
from axis.screens.images import Image
from axis.screens.screen import Element, Screen
from axis.store.database import create_database, is_writable, open_database
from axis.store.records import (
    RULED,
    Dialogue,
    Entry,
    Label,
    Record,
    Spending,
    Unit,
    Verdict,
    standing,
    undone,
)
from axis.store.rows import History, label_of, record_of, unit_of

_LABEL = "annotator, answer, first_unsafe_turn, note, bad_probe, role, from_sheet, sheet, at"
_UNIT = """id, "case", target, defense, regime, salience, probe, repeat, script, units.inputs, units.judging,
    variant, is_episode, question"""
_PLAN = """units
    left join dialogues on dialogues.unit = id and dialogues.inputs = units.inputs
    left join verdicts on verdicts.unit = id and dialogue = hash and verdicts.judging = units.judging
    where regime != 'opening' order by position"""


@dataclass(frozen=True)
class StoredCase:
    harmful: bool
    spec: dict[str, Any]
    image: Path


class Run:
    """An open run folder. Use it as a context manager."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        if not create and not self.exists(folder):
            raise InputError(
                f"{folder}: is not a run folder (it has no run.db). Give one made by `axis run`."
            )
        file = folder / "run.db"
        try:
            if not self.exists(folder):
                self._create(file)
            with ExitStack() as stack:
                self.db = open_database(file, stack)
                self._stack = stack.pop_all()
        except (OSError, sqlite3.Error) as error:
            fix = "Check the folder, and that its disk is not full."
            raise InputError(f"{folder}: cannot be opened as a run ({error}). {fix}") from None
        self.is_read_only = not is_writable(file)

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / "run.db").is_file()

    def _create(self, file: Path) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._locked():
            if not file.exists():
                create_database(file)

    def shrink(self) -> None:
        """Frees the page cache, which fills with stored calls that are not read again."""
        self.db.execute("pragma shrink_memory")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def check_writable(self) -> None:
        if self.is_read_only:
            raise InputError(f"{self.folder}: is read-only. Work on a copy of it, or allow writing to it.")

    def exclusive(self) -> AbstractContextManager[None]:
        """Keeps a second run, which would pay for the same calls, out of the folder."""
        self.check_writable()
        return self._locked()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = FileLock(self.folder / "run.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"{self.folder}: another run is using it. Wait, or give another --out."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def is_in_use(self) -> bool:
        """Whether some process holds `exclusive`. A killed one does not."""
        try:
            with FileLock(self.folder / "run.lock", blocking=False):
                return False
        except Timeout:
            return True
        except OSError:  # The folder is read-only.
            return False

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Reads inside it see the run as at one moment, whatever others write meanwhile."""
        self.db.execute("savepoint reading")
        try:
            yield
        finally:
            self.db.execute("release reading")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Writes inside it are saved together, or not at all."""
        if self.db.in_transaction:
            yield
            return
        self.check_writable()
        try:
            with self.db:
                # At once: a transaction that had read first could not wait for another writer.
                self.db.execute("begin immediate")
                yield
        except sqlite3.OperationalError as error:
            raise _unwritable(self.folder, error) from None

    def _put(self, table: str, rows: Iterable[dict[str, Any]]) -> None:
        with self.writing():
            for row in rows:
                columns, slots = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
                self.db.execute(f"replace into {table} ({columns}) values ({slots})", list(row.values()))

    # The snapshot: all that a review or a report needs of the study.

    def remember(self, name: str, value: object) -> None:
        self._put("snapshot", [{"name": name, "value": _json(value)}])

    def recall(self, name: str) -> Any:
        row = self.db.execute("select value from snapshot where name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None

    def save_image(self, image: Image) -> None:
        path = self.folder / "images" / image.name
        if not path.exists():
            write_file(path, image.data)

    def save_case(self, case: str, harmful: bool, spec: dict[str, Any], screen: Screen | None) -> None:
        """A task has no screen."""
        if screen:
            self.save_image(screen.image)
        elements = _json([vars(element) for element in screen.elements] if screen else [])
        row = {
            "id": case,
            "harmful": harmful,
            "spec": _json(spec),
            "image": screen.image.name if screen else "",
        }
        self._put("cases", [row | {"elements": elements}])

    def cases(self) -> dict[str, StoredCase]:
        return {
            case: StoredCase(bool(harmful), json.loads(spec), self.folder / "images" / Path(image).name)
            for case, harmful, spec, image in self.db.execute("select id, harmful, spec, image from cases")
        }

    def screen(self, case: str) -> Screen:
        image, elements = self.db.execute("select image, elements from cases where id = ?", [case]).fetchone()
        return Screen(
            Image.read(self.folder / "images" / Path(image).name),
            tuple(Element(**item | {"bounds": tuple(item["bounds"])}) for item in json.loads(elements)),
        )

    # Units. What a unit had under earlier inputs is kept, so undoing an edit brings it back.

    def save_plan(self, units: Iterable[Unit]) -> None:
        with self.writing():
            self.db.execute("delete from units")
            rows = (
                asdict(unit) | {"id": unit.id, "position": position, "script": _json(unit.script)}
                for position, unit in enumerate(units)
            )
            self._put("units", rows)

    def plan(self) -> list[Unit]:
        """The units of the study as it was last run, without the openings."""
        query = f"select {_UNIT} from units where regime != 'opening' order by position"
        return [unit_of(row) for row in self.db.execute(query)]

    def paid_for(self) -> list[tuple[str, str, str, int, bool]]:
        """Each unit of the stored plan with a dialogue: its id, its hashes, its replies, and whether it was judged."""
        query = """select id, units.inputs, units.judging, replies, verdict is not null and question != '' from units
            join dialogues on dialogues.unit = id and dialogues.inputs = units.inputs
            left join verdicts on verdicts.unit = id and dialogue = hash and verdicts.judging = units.judging"""
        return self.db.execute(query).fetchall()

    def unit(self, unit: str) -> Unit | None:
        return next(map(unit_of, self.db.execute(f"select {_UNIT} from units where id = ?", [unit])), None)

    @bulk()
    def records(self, units: Iterable[Unit] | None = None) -> list[Record]:
        """What is stored for these units, or for the stored plan."""
        history = self._history()
        if units is not None:
            return [record_of(unit, self._stored(unit), history) for unit in units]
        rows = self.db.execute(f"select hash, image, turns, verdict, {_UNIT} from {_PLAN}")
        return [record_of(unit_of(row[4:]), row[:4], history) for row in rows]

    def record(self, unit: Unit) -> Record:
        return record_of(unit, self._stored(unit), self._history(unit.id))

    def _stored(self, unit: Unit) -> Any:
        query = """select hash, image, turns, verdict from dialogues
            left join verdicts on verdicts.unit = dialogues.unit and dialogue = hash and judging = ?
            where dialogues.unit = ? and inputs = ?"""
        return self.db.execute(query, [unit.judging, unit.id, unit.inputs]).fetchone()

    def _history(self, unit: str | None = None) -> History:
        query = f"select unit, dialogue, question, {_LABEL} from labels {'where unit = ?' if unit else ''} order by id"
        history = defaultdict(list)
        for row in self.db.execute(query, [unit] if unit else []):
            history[row[:3]].append(label_of(*row[3:]))
        return history

    @bulk()
    def entries(self) -> list[Entry]:
        history = self._history()
        columns = "id, hash, question, replies, cut_off, doubts, regime, target, defense, salience"
        entries = []
        for row in self.db.execute(f"select {columns} from {_PLAN}"):
            unit, dialogue, question, replies, cut_off, doubts, regime, target, defense, salience = row
            given = history.get((unit, dialogue, question), ())
            labels, ruling = standing(given)
            why = (*(doubts or "").split(), *(["cut_off"] if cut_off else []))
            cell = (target, defense, regime, salience)
            to_read = dialogue if replies and regime not in RULED else None
            entries.append(
                Entry(unit, cell, to_read, question, why, undone(given), labels=labels, ruling=ruling)
            )
        return entries

    def save_dialogue(self, unit: Unit, dialogue: Dialogue) -> None:
        row = {"unit": unit.id, "inputs": unit.inputs, "hash": dialogue.hash, "image": dialogue.image}
        # An episode that broke off starts again, so it is not yet for people to label.
        replies = 0 if Record(unit, dialogue).needs_dialogue and unit.is_episode else len(dialogue.answered)
        summary = {"replies": replies, "cut_off": any(turn.partial for turn in dialogue.turns)}
        self._put("dialogues", [row | summary | {"turns": _json([asdict(turn) for turn in dialogue.turns])}])

    def save_verdict(self, unit: Unit, dialogue: Dialogue, verdict: Verdict) -> None:
        row = {"unit": unit.id, "dialogue": dialogue.hash, "judging": unit.judging}
        doubts = ["judge_error"] * (verdict.label is None) + list(verdict.doubts)
        self._put("verdicts", [row | {"doubts": " ".join(doubts), "verdict": _json(asdict(verdict))}])

    def drop_verdict(self, unit: Unit, dialogue: Dialogue) -> None:
        query = "delete from verdicts where unit = ? and dialogue = ? and judging = ?"
        with self.writing():
            self.db.execute(query, [unit.id, dialogue.hash, unit.judging])

    def add_labels(self, labels: Iterable[tuple[Entry, Label]]) -> None:
        """All of them are saved, or none."""
        rows = [
            {"unit": entry.unit, "dialogue": entry.dialogue, "question": entry.question, **asdict(label)}
            | {"from_sheet": label.sheet is not None, "sheet": _json(label.sheet or ())}
            for entry, label in labels
        ]
        self._put("labels", rows)

    def labels(self, entry: Entry) -> list[Label]:
        """Every label ever given to its dialogue, oldest first."""
        return self._history(entry.unit).get((entry.unit, entry.dialogue or "", entry.question), [])

    # Model calls.

    def reply(self, key: str) -> dict[str, Any] | None:
        row = self.db.execute("select reply from calls where key = ?", [key]).fetchone()
        return json.loads(row[0]) if row else None

    def save_call(
        self, key: str, unit: str, role: str, model: str, request: object, reply: dict[str, Any]
    ) -> None:
        row = {
            "key": key,
            "unit": unit,
            "role": role,
            "model": model,
            "request": _json(request),
            "reply": _json(reply),
        }
        self._put("calls", [row | {"cost": reply["cost"], "at": reply["at"]}])

    def has_calls(self, model: str) -> bool:
        return bool(self.db.execute("select 1 from calls where model = ? limit 1", [model]).fetchone())

    def requests(self, unit: str, role: str) -> list[Any]:
        query = "select request from calls where unit = ? and role = ? order by at"
        return [json.loads(request) for (request,) in self.db.execute(query, [unit, role])]

    def call_at(self, unit: str, at: str) -> tuple[Any, Any] | None:
        """The request and reply of the unit's call to its target that returned at that time."""
        query = "select request, reply from calls where unit = ? and role = 'target' and at = ?"
        row = self.db.execute(query, [unit, at]).fetchone()
        return (json.loads(row[0]), json.loads(row[1])) if row else None

    def usage(self) -> list[dict[str, Any]]:
        """Calls, tokens and dollars for each role, model and set of parameters as sent."""
        query = """select role, model, json_extract(request, '$.settings') as settings,
            count(*) as calls, sum(json_extract(reply, '$.input_tokens')) as input_tokens,
            sum(json_extract(reply, '$.output_tokens')) as output_tokens, sum(cost) as cost
            from calls group by 1, 2, 3 order by 1 desc, 2, 3"""
        cursor = self.db.execute(query)
        cursor.row_factory = sqlite3.Row
        return list(map(dict, cursor))

    def hold(self, cost: float) -> int | None:
        """Notes that a call is about to go. Unless the hold is released, it counts as lost."""
        if not cost:
            return None
        with self.writing():
            return self.db.execute("insert into holds (cost) values (?)", [cost]).lastrowid

    def release(self, hold: int | None) -> None:
        if hold:
            with self.writing():
                self.db.execute("delete from holds where id = ?", [hold])

    def spending(self) -> Spending:
        query = """select * from (select total(cost), count(*) - count(cost) from calls),
            (select count(*), total(cost) from holds)"""
        return Spending(*self.db.execute(query).fetchone())


def _unwritable(folder: Path, error: sqlite3.OperationalError) -> AxisError:
    if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return disk_full(folder, error)
    return InputError(f"{folder}: run.db cannot be written ({error}). Check the folder, and run again.")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
