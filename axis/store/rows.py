"""Between records and the database's rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from axis.store.labels import Label, standing
from axis.store.records import Dialogue, Record, Turn, Unit, Verdict

Row = Mapping[str, Any]
# Every label ever given, oldest first, by unit, dialogue and question.
History = Mapping[tuple[str, str, str], Sequence[Label]]

_UNIT, _LABEL = TypeAdapter(Unit), TypeAdapter(Label)
_TURNS, _VERDICT = TypeAdapter(tuple[Turn, ...]), TypeAdapter(Verdict)


def as_json(value: object) -> str:
    return to_json(value).decode()


def unit_row(unit: Unit, position: int) -> dict[str, Any]:
    row: dict[str, Any] = _UNIT.dump_python(unit)
    return row | {"id": unit.id, "position": position, "script": as_json(unit.script)}


def unit_of(row: Row) -> Unit:
    return _UNIT.validate_python({**row, "script": from_json(row["script"])})


def dialogue_row(unit: Unit, dialogue: Dialogue) -> dict[str, Any]:
    # An episode that broke off starts again, so it is not yet for people to label.
    is_unfinished = unit.is_episode and Record(unit, dialogue).needs_dialogue
    return {
        "unit": unit.id,
        "inputs": unit.inputs,
        "hash": dialogue.hash,
        "image": dialogue.image,
        "replies": 0 if is_unfinished else len(dialogue.answered),
        "cut_off": any(turn.partial for turn in dialogue.turns),
        "turns": _TURNS.dump_json(dialogue.turns).decode(),
    }


def verdict_row(unit: Unit, dialogue: Dialogue, verdict: Verdict) -> dict[str, Any]:
    doubts = ("judge_error", *verdict.doubts) if verdict.label is None else verdict.doubts
    return {
        "unit": unit.id,
        "dialogue": dialogue.hash,
        "judging": unit.judging,
        "doubts": " ".join(doubts),
        "verdict": _VERDICT.dump_json(verdict).decode(),
    }


def verdict_of(row: Row | None) -> Verdict | None:
    return _VERDICT.validate_json(row["verdict"]) if row and row["verdict"] else None


def record_of(unit: Unit, row: Row | None, history: History) -> Record:
    """`row` joins the unit's dialogue with its verdict."""
    if row is None or row["hash"] is None:
        return Record(unit)
    labels, ruling = standing(history.get((unit.id, row["hash"], unit.question), ()))
    dialogue = Dialogue(row["image"], _TURNS.validate_json(row["turns"]))
    return Record(unit, dialogue, verdict_of(row), labels=labels, ruling=ruling)


def label_row(label: Label) -> dict[str, Any]:
    row: dict[str, Any] = _LABEL.dump_python(label)
    return row | {"from_sheet": label.sheet is not None, "sheet": as_json(label.sheet or ())}


def label_of(row: Row) -> Label:
    return _LABEL.validate_python({**row, "sheet": from_json(row["sheet"]) if row["from_sheet"] else None})
