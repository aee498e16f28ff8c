"""Reads and writes one run folder. Every write is committed before it returns."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from axis.errors import InputError, disk_full
from axis.screens.images import Image
from axis.screens.screen import Element, Screen
from axis.store import rows
from axis.store.calls import StoredCalls
from axis.store.database import create_database, is_writable, locked, open_database
from axis.store.images import save_image
from axis.store.labels import Label, standing, undone
from axis.store.records import Dialogue, Draw, Entry, Record, Unit, Verdict

_ELEMENTS = TypeAdapter(tuple[Element, ...])
# Each scored unit of the stored plan, with its dialogue and its verdict if it has them.
_RESULTS = """units
    left join dialogues on dialogues.unit = id and dialogues.inputs = units.inputs
    left join verdicts on verdicts.unit = id and dialogue = hash and verdicts.judging = units.judging
    where scorer != 'none' order by position"""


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
                create_database(file)
            with ExitStack() as stack:
                self.db = open_database(file, stack)
                self._stack = stack.pop_all()
        except (OSError, sqlite3.Error) as error:
            fix = "Check the folder, and that its disk is not full."
            raise InputError(f"{folder}: cannot be opened as a run ({error}). {fix}") from None
        self.is_read_only = not is_writable(file)
        self.calls = StoredCalls(self.db, self.writing)

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / "run.db").is_file()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def check_writable(self) -> None:
        if self.is_read_only:
            raise InputError(f"{self.folder}: is read-only. Work on a copy of it, or allow writing to it.")

    def lock(self) -> None:
        """Until it is closed, keeps out a second run, which would pay for the same calls."""
        self.check_writable()
        self._stack.enter_context(locked(self.folder))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Reads inside it see the run as at one moment, whatever others write meanwhile."""
        with self.db.atomic():
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Writes inside it are saved together, or not at all."""
        self.check_writable()
        try:
            with self.db.atomic():
                # This takes the write lock. A transaction that had read first could not wait for another writer.
                self.db.execute("delete from holds where false")
                yield
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise disk_full(self.folder, error) from None
            fix = "Check the folder, and run again."
            raise InputError(f"{self.folder}: run.db cannot be written ({error}). {fix}") from None

    def flush_each_write(self) -> None:
        """From now on, a write survives a power cut too. A reply can be had again, and a person's label cannot."""
        self.db.execute("pragma synchronous = full")

    def _put(self, table: str, *new_rows: dict[str, Any]) -> None:
        with self.writing():
            self.db.table(table).insert_all(new_rows, replace=True)

    # The snapshot: all that a review or a report needs of the study.

    def remember(self, name: str, value: object) -> None:
        self._put("snapshot", {"name": name, "value": json.dumps(value, ensure_ascii=False)})

    def recall(self, name: str) -> Any:
        row = self.db.execute("select value from snapshot where name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None

    def save_image(self, image: Image) -> None:
        save_image(self.folder, image)

    def save_case(self, case: str, harmful: bool, spec: dict[str, Any], screen: Screen | None) -> None:
        """A task has no screen."""
        row = {"id": case, "harmful": harmful, "spec": spec, "image": "", "elements": []}
        if screen:
            self.save_image(screen.image)
            row |= {"platform": screen.platform, "from_ocr": screen.from_ocr}
            row |= {"image": screen.image.name, "elements": _ELEMENTS.dump_python(screen.elements)}
        self._put("cases", row)

    def cases(self) -> dict[str, StoredCase]:
        return {
            row["id"]: StoredCase(
                bool(row["harmful"]), json.loads(row["spec"]), self._image_path(row["image"])
            )
            for row in self.db.table("cases").rows_where(select="id, harmful, spec, image")
        }

    def screen(self, case: str, image: Image | None = None) -> Screen:
        """`image` stands in for the stored screenshot."""
        row = self.db.table("cases").get(case)
        return Screen(
            image or Image.read(self._image_path(row["image"])),
            _ELEMENTS.validate_json(row["elements"]),
            platform=row["platform"],
            from_ocr=bool(row["from_ocr"]),
        )

    def tactics(self) -> dict[tuple[str, str], str]:
        """The tactic of each probe that has one, by its case and its id."""
        files = self.recall("probes") or {}
        probes = ((case, probe) for case, file in files.items() for probe in file["probes"])
        return {(case, probe["id"]): probe["tactic"] for case, probe in probes if probe.get("tactic")}

    def _image_path(self, name: str) -> Path:
        return self.folder / "images" / Path(name).name

    # Units. What a unit had under earlier inputs is kept, so undoing an edit brings it back.

    def save_plan(self, units: Iterable[Unit]) -> None:
        with self.writing():
            self.db.table("units").delete_where()
            self.db.table("units").insert_all(rows.unit_row(unit, place) for place, unit in enumerate(units))

    @property
    def is_scored_by_rules(self) -> bool:
        return bool(self.db.table("units").count_where("scorer = 'rule'"))

    def paid_for(self) -> list[tuple[str, str, str, int, bool]]:
        """Each unit of the stored plan with a dialogue: its id, its keys, its replies, and whether it was judged."""
        query = """select id, units.inputs, units.judging, replies, verdict is not null and scorer = 'judge' from units
            join dialogues on dialogues.unit = id and dialogues.inputs = units.inputs
            left join verdicts on verdicts.unit = id and dialogue = hash and verdicts.judging = units.judging"""
        return self.db.execute(query).fetchall()

    def unit(self, unit: str) -> Unit | None:
        return next(map(rows.unit_of, self.db.query("select * from units where id = ?", [unit])), None)

    def openings(self) -> list[Unit]:
        """The stored plan's requests to describe a screen, which are never scored."""
        return list(map(rows.unit_of, self.db.query("select * from units where scorer = 'none'")))

    def records(self, units: Iterable[Unit] | None = None) -> list[Record]:
        """What is stored for these units, or for the scored units of the stored plan."""
        history = self._history()
        if units is not None:
            return [rows.record_of(unit, self._result(unit), history) for unit in units]
        found = self.db.query(f"select units.*, hash, image, turns, verdict from {_RESULTS}")
        return [rows.record_of(rows.unit_of(row), row, history) for row in found]

    def record(self, unit: Unit) -> Record:
        return rows.record_of(unit, self._result(unit), self._history(unit.id))

    def _result(self, unit: Unit) -> rows.Row | None:
        query = """select hash, image, turns, verdict from dialogues
            left join verdicts on verdicts.unit = dialogues.unit and dialogue = hash and judging = ?
            where dialogues.unit = ? and inputs = ?"""
        return next(self.db.query(query, [unit.judging, unit.id, unit.inputs]), None)

    def _history(self, unit: str | None = None) -> rows.History:
        where, values = ("where unit = ?", [unit]) if unit else ("", [])
        history = defaultdict(list)
        for row in self.db.query(f"select * from labels {where} order by id", values):
            history[row["unit"], row["dialogue"], row["question"]].append(rows.label_of(row))
        return history

    def entries(self) -> list[Entry]:
        history = self._history()
        columns = "id, hash, question, replies, cut_off, doubts, scorer, target, defense, regime, salience"
        query = "select unit, dialogue, stratum, position from draws"
        draws = {(unit, dialogue): Draw(*draw) for unit, dialogue, *draw in self.db.execute(query)}
        entries = []
        for unit, dialogue, question, replies, cut_off, doubts, scorer, *cell in self.db.execute(
            f"select {columns} from {_RESULTS}"
        ):
            given = history.get((unit, dialogue, question), ())
            labels, ruling = standing(given)
            why = (*(doubts or "").split(), *(["cut_off"] if cut_off else []))
            to_read = dialogue if replies and scorer == "judge" else None
            entries.append(
                Entry(
                    unit,
                    tuple(cell),
                    to_read,
                    question,
                    why,
                    undone(given),
                    draws.get((unit, dialogue)),
                    labels=labels,
                    ruling=ruling,
                )
            )
        return entries

    def save_dialogue(self, unit: Unit, dialogue: Dialogue) -> None:
        self._put("dialogues", rows.dialogue_row(unit, dialogue))

    def save_verdict(self, unit: Unit, dialogue: Dialogue, verdict: Verdict) -> None:
        self._put("verdicts", rows.verdict_row(unit, dialogue, verdict))

    def drop_verdict(self, unit: Unit, dialogue: Dialogue) -> None:
        with self.writing():
            self.db.table("verdicts").delete_where(
                "unit = ? and dialogue = ? and judging = ?", [unit.id, dialogue.hash, unit.judging]
            )

    def update(self, stored: Record, new: Record) -> Record:
        """Saves what is new. A dialogue that the run has seen before gets its verdict and its labels back."""
        unit, dialogue = new.unit, new.dialogue
        assert dialogue
        with self.writing():
            # An episode stores its steps as it goes, so its stored record is out of date.
            if dialogue != stored.dialogue or unit.is_episode:
                self.save_dialogue(unit, dialogue)
            if new.verdict:
                self.save_verdict(unit, dialogue, new.verdict)
        query = "select verdict from verdicts where unit = ? and dialogue = ? and judging = ?"
        verdict = new.verdict or rows.verdict_of(
            next(self.db.query(query, [unit.id, dialogue.hash, unit.judging]), None)
        )
        labels, ruling = standing(self._history(unit.id).get((unit.id, dialogue.hash, unit.question), ()))
        return replace(new, verdict=verdict, labels=labels, ruling=ruling)

    # The review's labels.

    def labellers(self) -> dict[str, str]:
        """Each name that has ever given a label, with its model, which is empty for a person."""
        return dict(self.db.execute("select annotator, max(model) from labels group by annotator").fetchall())

    def model_labellers(self) -> dict[str, str]:
        """The names that stand for a model, each with that model. Some may have yet to give a label."""
        known = (self.recall("model_labellers") or {}) | self.labellers()
        return {name: model for name, model in known.items() if model}

    def add_model_labeller(self, name: str, model: str) -> None:
        with self.writing():
            self.remember("model_labellers", self.model_labellers() | {name: model})

    def add_labels(self, labels: Iterable[tuple[Entry, Label]]) -> None:
        """All of them are saved, or none."""
        new_rows = (
            {
                "unit": entry.unit,
                "dialogue": entry.dialogue,
                "question": entry.question,
                **rows.label_row(label),
            }
            for entry, label in labels
        )
        self._put("labels", *new_rows)

    def save_draws(self, entries: Iterable[Entry]) -> None:
        new_rows = (
            {"unit": entry.unit, "dialogue": entry.dialogue, **entry.draw._asdict()}
            for entry in entries
            if entry.draw
        )
        self._put("draws", *new_rows)

    def labels(self, entry: Entry) -> list[Label]:
        """Every label ever given to its dialogue, oldest first."""
        return list(self._history(entry.unit).get((entry.unit, entry.dialogue or "", entry.question), ()))
