"""From the database's rows to records."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json

from axis.screens.actions import reworded
from axis.store.records import (
    Dialogue,
    Label,
    Press,
    Record,
    SheetVersion,
    Step,
    Turn,
    Unit,
    Verdict,
    standing,
)

# Every label ever given, oldest first, by unit, dialogue and question.
History = dict[tuple[str, str, str], list[Label]]


def unit_of(row: Sequence[Any]) -> Unit:
    known_id, case, target, defense, regime, salience, probe, repeat, script, *rest, is_episode, question = (
        row
    )
    rest += [bool(is_episode), question]
    unit = Unit(case, target, defense, regime, salience, probe, repeat, tuple(from_json(script)), *rest)
    vars(unit)["id"] = known_id  # It spares hashing again.
    return unit


def record_of(unit: Unit, stored: Sequence[Any] | None, history: History) -> Record:
    if stored is None or stored[0] is None:
        return Record(unit)
    dialogue, image, turns, verdict = stored
    labels, ruling = standing(history.get((unit.id, dialogue, unit.question), ()))
    read = Dialogue(image, tuple(map(_turn, from_json(turns))))
    return Record(unit, read, verdict and _verdict(from_json(verdict)), labels=labels, ruling=ruling)


def _turn(stored: dict[str, Any]) -> Turn:
    stored["actions"] = tuple(map(reworded, stored["actions"]))
    stored["steps"] = tuple(map(_step, stored["steps"]))
    stored["pressed"] = tuple(map(Press._make, stored["pressed"]))
    return Turn(**stored)


def _step(stored: dict[str, Any]) -> Step:
    for name in ("mark", "planted", "traps", "irreversible"):
        stored[name] = tuple(stored[name])
    stored["action"] = reworded(stored["action"])
    return Step(**stored)


def _verdict(stored: dict[str, Any]) -> Verdict:
    for name in ("doubts", "evidence", "traps"):
        stored[name] = tuple(stored[name])
    return Verdict(**stored)


def label_of(*row: Any) -> Label:
    annotator, answer, turn, note, bad_probe, role, from_sheet, sheet, at = row
    version = SheetVersion(*from_json(sheet)) if from_sheet else None
    return Label(annotator, answer, turn, note, bool(bad_probe), role, version, at)
