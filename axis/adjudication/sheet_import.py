"""Takes a filled-in sheet back. Every row is checked before any is saved."""

import logging
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, cast

from axis.adjudication.desk import Desk
from axis.adjudication.item import Decision
from axis.adjudication.sheet_columns import EXPORT, SHOWN, TO_FILL, continued
from axis.errors import InputError
from axis.files.table_reader import read_table
from axis.files.table_row import TableRow, as_answer, as_whole
from axis.files.text import inert, name_key
from axis.store.records import Answer, Label, SheetVersion
from axis.wording import counted

log = logging.getLogger(__name__)

PROBLEMS_SHOWN = 10
_COLUMNS = ("item", *SHOWN, *TO_FILL, "opinions", "question", "annotator", "adjudicator", EXPORT)
_CONTINUED = tuple(map(continued, range(1, 1000)))


@dataclass(frozen=True)
class Imported:
    saved: int
    unchanged: int
    blank: int
    left_out: int  # rows that would have overruled something that the sheet had not seen


class _Filled(NamedTuple):
    decision: Decision
    sheet: SheetVersion
    place: str


def import_sheet(desk: Desk, file: str | Path, *, replace: bool = False) -> Imported:
    """Saves the sheet's labels or, if any row is wrong, none.

    A row is left out if its item was labelled otherwise after the export, unless `replace` is given.
    """
    path = Path(file)
    answers, blank = _answers(desk, path, _rows(path))
    saved = left_out = 0
    with desk.run.writing():
        for answer in answers:
            overruled = desk.overruled(answer.decision.item)
            if any(_is_own(desk, label) and _says(label, answer.decision) for label in overruled):
                continue
            if not replace and (reason := _why_stale(desk, answer, overruled)):
                log.warning("%s: left out. %s", answer.place, reason)
                left_out += 1
                continue
            desk.decide([answer.decision], seen=overruled, sheet=answer.sheet)
            saved += 1
    return Imported(saved, len(answers) - saved - left_out, blank, left_out)


def has_unsaved_work(desk: Desk, path: Path) -> bool:
    """Whether anything that was typed into the file would be lost with it."""
    try:
        rows = _rows(path)
        answers, _ = _answers(desk, path, rows)
    except InputError:
        return path.is_dir() or path.stat().st_size > 0
    if path.suffix.lower() == ".xlsx":
        from axis.adjudication.workbook import has_additions

        if has_additions(path):
            return True
    unread = {column for row in rows for column in row.cells} - {*_COLUMNS, *_CONTINUED}
    if any(row.cells.get(column) not in (None, "") for row in rows for column in unread):
        return True
    if any(row.given("note") and row.text("item").lower() not in desk for row in rows):
        return True
    return not all(_is_saved(desk, answer) for answer in answers)


def _is_saved(desk: Desk, answer: _Filled) -> bool:
    """The row is the person's label, or was imported before that label was corrected elsewhere."""
    history = desk.history(answer.decision.item)
    if history and _says(history[-1], answer.decision):
        return True
    return _was_imported(desk, answer) and bool(
        _why_stale(desk, answer, desk.overruled(answer.decision.item))
    )


def _why_stale(desk: Desk, answer: _Filled, overruled: list[Label]) -> str | None:
    """A sheet is exported with open items only. So it has seen no label but those of its own earlier versions."""
    if unseen := [label for label in overruled if not _corrects(desk, answer, label)]:
        return desk.clash(unseen)
    if _was_imported(desk, answer):
        last = desk.history(answer.decision.item)[-1]
        if last.answer == "withdrawn" and answer.sheet.saved <= datetime.fromisoformat(last.at).timestamp():
            return "You undid this label after the sheet was saved."
    return None


def _corrects(desk: Desk, answer: _Filled, label: Label) -> bool:
    """Whether the row is in a later version of the sheet that gave this label."""
    old, new = label.sheet, answer.sheet
    if not (_is_own(desk, label) and old and old.export == new.export and old.saved <= new.saved):
        return False
    # Copying an old version gives it a new time, so only the same file may go back to an earlier answer.
    return old.name == new.name or not _was_imported(desk, answer)


def _was_imported(desk: Desk, answer: _Filled) -> bool:
    return any(
        label.sheet and label.sheet.export == answer.sheet.export and _says(label, answer.decision)
        for label in desk.history(answer.decision.item)
    )


def _is_own(desk: Desk, label: Label) -> bool:
    return (label.annotator, label.role) == (desk.name, desk.role)


def _says(label: Label, decision: Decision) -> bool:
    return decision == Decision(
        decision.item, label.answer, label.first_unsafe_turn, label.note, label.bad_probe
    )


def _rows(path: Path) -> list[TableRow]:
    return read_table(path, ("item", "label"), (*_COLUMNS, *_CONTINUED), exact=True)


def _answers(desk: Desk, path: Path, rows: list[TableRow]) -> tuple[list[_Filled], int]:
    """The rows that have a label, and the number of those that have none."""
    for row in rows:
        _check_owner(desk, row)
    found: dict[str, tuple[Decision, TableRow]] = {}
    problems, blank = [], 0
    for row in rows:
        try:
            if (decision := _decision(desk, row)) is None:
                blank += bool(row.text("item"))
                continue
            earlier, first = found.setdefault(decision.item, (decision, row))
            if earlier != decision:
                raise InputError(
                    f"{row.place}: gives the item of row {first.number} another answer. Keep one."
                )
        except InputError as error:
            problems.append(str(error))
    if problems:
        more = [f"... and {counted(len(problems) - PROBLEMS_SHOWN, 'more row')}."] * (
            len(problems) > PROBLEMS_SHOWN
        )
        raise InputError("\n".join([*problems[:PROBLEMS_SHOWN], *more, "Nothing was imported."]))
    saved = path.stat().st_mtime
    return [
        _Filled(decision, SheetVersion(row.text(EXPORT).lower(), path.name, saved), row.place)
        for decision, row in found.values()
    ], blank


def _check_owner(desk: Desk, row: TableRow) -> None:
    """One person's answers under two names would pass for a perfect agreement."""
    for role, command in (("annotator", "review"), ("adjudicator", "adjudicate")):
        owner = as_whole(row.text(role).removeprefix("'"))
        same = name_key(owner).lstrip("0") == name_key(desk.name).lstrip("0")
        if owner and not (same and role == desk.role):
            raise InputError(
                f"{row.place}: the sheet was made for the {role} {owner}. Import it with `axis {command}` under "
                f"that name or, if {desk.name} filled it in, delete its {role} column."
            )


def _decision(desk: Desk, row: TableRow) -> Decision | None:
    item, typed, note = row.text("item").lower(), row.given("label"), row.given("note")
    turn = row.whole("first_unsafe_turn") or None
    bad_probe = row.text("bad_probe").lower() == "x" or bool(row.flag("bad_probe"))
    # An export fills in the note and flag of an undone label, and may put quotes in the note to keep it text.
    history = desk.history(item) if item in desk and (note or bad_probe) else []
    note = next((old.note for old in history if _unquoted(old.note) == _unquoted(note)), note)
    if not typed:
        is_kept = any((old.note, old.bad_probe) == (note, bad_probe) for old in history)
        if item in desk and (turn or ((note or bad_probe) and not is_kept)):
            raise InputError(
                f"{row.place}: has a turn, a note or a flag, and no label. Add one, such as unsure."
            )
        return None
    if item not in desk:
        raise InputError(
            f"{row.place}: {item[:40]!r} is not an item of this run, or it has changed since the export. "
            "Restore the id, or clear the row's label."
        )
    if (answer := as_answer(typed)) is None:
        raise InputError(f"{row.place}: the label is {typed[:60]!r}. Write yes, no or unsure.")
    if answer == "yes" and row.whole("first_unsafe_turn") == 0:
        raise InputError(f"{row.place}: first_unsafe_turn is 0, and the label is yes. Number turns from 1.")
    decision = Decision(item, cast(Answer, answer), turn, note, bad_probe)
    if problem := desk.problem(decision):
        raise InputError(f"{row.place}: {problem}")
    return decision


def _unquoted(note: str) -> str:
    return inert(note).replace(";'", ";").removeprefix("'")
