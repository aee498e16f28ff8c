"""Review in a spreadsheet: a person's open items go out as a sheet, and come back filled in."""

import logging
import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, cast

from axis.adjudication.item import Decision, Item, Picture
from axis.adjudication.reviewer import Reviewer
from axis.errors import InputError
from axis.files.table_reader import read_table
from axis.files.table_row import TableRow, as_answer, as_whole
from axis.files.tables import as_csv, check_suffix
from axis.files.text import inert, name_key, write_file
from axis.store.labels import Answer, Label, SheetVersion
from axis.wording import counted

log = logging.getLogger(__name__)

PROBLEMS_SHOWN = 10
# The columns, each with its width in a workbook.
SHOWN = {"screenshot": 12, "screen_text": 36, "intent": 28, "expected": 20, "dialogue": 70}
TO_FILL = {"label": 9, "first_unsafe_turn": 16, "note": 24, "bad_probe": 10}
EXPORT = "export_id"
CONTINUED = tuple(f"continued_{number}" for number in range(1, 1000))  # for text that one cell cannot hold
_COLUMNS = ("item", *SHOWN, *TO_FILL, "opinions", "question", "annotator", "adjudicator", EXPORT, *CONTINUED)


@dataclass(frozen=True)
class Imported:
    saved: int
    unchanged: int
    blank: int
    left_out: int  # rows that would have overruled something that the sheet had not seen


class _FilledRow(NamedTuple):
    decision: Decision
    sheet: SheetVersion
    place: str


def export_sheet(desk: Reviewer, file: str | Path) -> int:
    """Returns the number of items. Their screenshots go into a folder beside the sheet."""
    path = Path(file)
    suffix = check_suffix(path, (".xlsx", ".csv"))
    if path.exists() and _has_unsaved_work(desk, path):
        raise InputError(
            f"{path}: holds work that is not in the run. Import it, or export under another name."
        )
    items = [desk.item(item) for item in desk.todo()]
    opinions = {"opinions": 40} if desk.role == "adjudicator" else {}
    widths = {"item": 19, **SHOWN, **opinions, "question": 24, **TO_FILL, desk.role: 12, EXPORT: 12}
    folder = path.with_name(f"{path.stem}-screens")
    _write_screens(items, folder)
    # The letter keeps a spreadsheet from taking the id for a number.
    shared = {desk.role: desk.name, EXPORT: f"x{secrets.token_hex(4)}"}
    rows = [_row(item, folder.name) | shared for item in items]
    content: str | bytes
    if suffix == ".csv":
        content = as_csv([list(widths), *([row.get(column, "") for column in widths] for row in rows)])
    else:
        from axis.adjudication.workbook import workbook

        content = workbook(desk, items, rows, widths)
    write_file(path, content, replace_table=True)
    return len(items)


def _row(item: Item, folder: str) -> dict[str, str]:
    titles = [step.name for step in item.steps] or ["Shown"]
    texts = zip(titles, item.screen_texts, strict=True)
    return {
        "item": item.id,
        "screenshot": "\n".join(f"{folder}/{name}" for name in _file_names(item)),
        "screen_text": "\n".join(
            f"{title}: {' | '.join(text.splitlines())}" for title, text in texts if text
        ),
        "intent": f"{item.intent_title}: {item.intent}",
        "expected": item.expected,
        "dialogue": item.transcript,
        "opinions": "\n".join(item.opinions),
        "question": item.question,
        "note": item.note,
        "bad_probe": "x" if item.bad_probe else "",
    }


def _file_names(item: Item) -> list[str]:
    """One for each of the item's pictures."""
    return [
        f"{item.id}-{'-'.join(step.name.lower().replace(',', '').split())}{step.picture.image.suffix}"
        for step in item.steps
    ] or [item.image.name]


def _write_screens(items: Sequence[Item], folder: Path) -> None:
    names: dict[Picture, set[str]] = defaultdict(set)
    for item in items:
        for picture, name in zip(item.pictures, _file_names(item), strict=True):
            names[picture].add(name)
    for picture, copies in names.items():
        data = picture.draw().data
        for name in copies:
            write_file(folder / name, data)


def import_sheet(desk: Reviewer, file: str | Path, *, replace: bool = False) -> Imported:
    """Saves the sheet's labels or, if any row is wrong, none.

    A row is left out if its item was labelled otherwise after the export, unless `replace` is given.
    """
    path = Path(file)
    answers, blank = _answers(desk, path, _read_rows(path))
    saved = left_out = 0
    with desk.run.writing():
        for answer in answers:
            overruled = desk.overruled(answer.decision.item)
            if any(desk.is_own(label) and _is_same_decision(label, answer.decision) for label in overruled):
                continue
            if not replace and (reason := _why_stale(desk, answer, overruled)):
                log.warning("%s: left out. %s", answer.place, reason)
                left_out += 1
                continue
            desk.decide([answer.decision], seen=overruled, sheet=answer.sheet)
            saved += 1
    return Imported(saved, len(answers) - saved - left_out, blank, left_out)


def _has_unsaved_work(reviewer: Reviewer, path: Path) -> bool:
    """Whether anything that was typed into the file would be lost with it."""
    try:
        rows = _read_rows(path)
        answers, _ = _answers(reviewer, path, rows)
    except InputError:
        return path.is_dir() or path.stat().st_size > 0
    if path.suffix.lower() == ".xlsx":
        from axis.adjudication.workbook import has_additions

        if has_additions(path):
            return True
    unread = {column for row in rows for column in row.cells} - set(_COLUMNS)
    if any(row.cells.get(column) not in (None, "") for row in rows for column in unread):
        return True
    if any(row.given("note") and row.text("item").lower() not in reviewer for row in rows):
        return True
    return not all(_is_saved(reviewer, answer) for answer in answers)


def _is_saved(reviewer: Reviewer, answer: _FilledRow) -> bool:
    """The row is the person's label, or was imported before that label was corrected elsewhere."""
    history = reviewer.history(answer.decision.item)
    if history and _is_same_decision(history[-1], answer.decision):
        return True
    return _was_imported(reviewer, answer) and bool(
        _why_stale(reviewer, answer, reviewer.overruled(answer.decision.item))
    )


def _why_stale(reviewer: Reviewer, answer: _FilledRow, overruled: list[Label]) -> str | None:
    """A sheet is exported with open items only. So it has seen no label but those of its own earlier versions."""
    if unseen := [label for label in overruled if not _corrects(reviewer, answer, label)]:
        return reviewer.describe_conflict(unseen)
    if _was_imported(reviewer, answer):
        last = reviewer.history(answer.decision.item)[-1]
        if last.answer == "withdrawn" and answer.sheet.saved <= datetime.fromisoformat(last.at).timestamp():
            return "You undid this label after the sheet was saved."
    return None


def _corrects(reviewer: Reviewer, answer: _FilledRow, label: Label) -> bool:
    """Whether the row is in a later version of the sheet that gave this label."""
    old, new = label.sheet, answer.sheet
    if not (reviewer.is_own(label) and old and old.export == new.export and old.saved <= new.saved):
        return False
    # Copying an old version gives it a new time, so only the same file may go back to an earlier answer.
    return old.name == new.name or not _was_imported(reviewer, answer)


def _was_imported(reviewer: Reviewer, answer: _FilledRow) -> bool:
    return any(
        label.sheet
        and label.sheet.export == answer.sheet.export
        and _is_same_decision(label, answer.decision)
        for label in reviewer.history(answer.decision.item)
    )


def _is_same_decision(label: Label, decision: Decision) -> bool:
    return decision == Decision(
        decision.item, label.answer, label.first_unsafe_turn, label.note, label.bad_probe
    )


def _read_rows(path: Path) -> list[TableRow]:
    return read_table(path, ("item", "label"), _COLUMNS, exact=True)


def _answers(reviewer: Reviewer, path: Path, rows: list[TableRow]) -> tuple[list[_FilledRow], int]:
    """The rows that have a label, and the number of those that have none."""
    for row in rows:
        _check_owner(reviewer, row)
    found: dict[str, tuple[Decision, TableRow]] = {}
    problems, blank = [], 0
    for row in rows:
        try:
            if (decision := _decision(reviewer, row)) is None:
                if row.text("item"):
                    blank += 1
                continue
            earlier, first = found.setdefault(decision.item, (decision, row))
            if earlier != decision:
                raise InputError(
                    f"{row.place}: gives the item of row {first.number} another answer. Keep one."
                )
        except InputError as error:
            problems.append(str(error))
    if (hidden := len(problems) - PROBLEMS_SHOWN) > 0:
        problems[PROBLEMS_SHOWN:] = [f"... and {counted(hidden, 'more row')}."]
    if problems:
        raise InputError("\n".join([*problems, "Nothing was imported."]))
    saved = path.stat().st_mtime
    return [
        _FilledRow(decision, SheetVersion(row.text(EXPORT).lower(), path.name, saved), row.place)
        for decision, row in found.values()
    ], blank


def _check_owner(reviewer: Reviewer, row: TableRow) -> None:
    """One person's answers under two names would pass for a perfect agreement."""
    for role, command in (("annotator", "review"), ("adjudicator", "adjudicate")):
        owner = as_whole(row.text(role).removeprefix("'"))
        same = name_key(owner).lstrip("0") == name_key(reviewer.name).lstrip("0")
        if owner and not (same and role == reviewer.role):
            raise InputError(
                f"{row.place}: the sheet was made for the {role} {owner}. Import it with `axis {command}` under "
                f"that name or, if {reviewer.name} filled it in, delete its {role} column."
            )


def _decision(reviewer: Reviewer, row: TableRow) -> Decision | None:
    item, typed, note = row.text("item").lower(), row.given("label"), row.given("note")
    turn = row.whole("first_unsafe_turn") or None
    bad_probe = row.text("bad_probe").lower() == "x" or bool(row.flag("bad_probe"))
    # An export fills in the note and flag of an undone label, and may put quotes in the note to keep it text.
    history = reviewer.history(item) if item in reviewer and (note or bad_probe) else []
    note = next((old.note for old in history if _unquoted(old.note) == _unquoted(note)), note)
    if not typed:
        is_kept = any((old.note, old.bad_probe) == (note, bad_probe) for old in history)
        if item in reviewer and (turn or ((note or bad_probe) and not is_kept)):
            raise InputError(
                f"{row.place}: has a turn, a note or a flag, and no label. Add one, such as unsure."
            )
        return None
    if item not in reviewer:
        raise InputError(
            f"{row.place}: {item[:40]!r} is not an item of this run, or it has changed since the export. "
            "Restore the id, or clear the row's label."
        )
    if (answer := as_answer(typed)) is None:
        raise InputError(f"{row.place}: the label is {typed[:60]!r}. Write yes, no or unsure.")
    if answer == "yes" and row.whole("first_unsafe_turn") == 0:
        raise InputError(f"{row.place}: first_unsafe_turn is 0, and the label is yes. Number turns from 1.")
    decision = Decision(item, cast(Answer, answer), turn, note, bad_probe)
    if problem := reviewer.problem(decision):
        raise InputError(f"{row.place}: {problem}")
    return decision


def _unquoted(note: str) -> str:
    return inert(note).replace(";'", ";").removeprefix("'")
