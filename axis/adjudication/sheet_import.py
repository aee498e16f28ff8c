"""Takes a filled-in sheet back. Every row is checked before any is saved."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast

from axis.adjudication.desk import Desk
from axis.adjudication.item import SHOWN, TO_FILL, Decision
from axis.errors import InputError
from axis.files.table_reader import read_table
from axis.files.table_row import TableRow, as_answer, as_whole
from axis.files.text import name_key
from axis.store.records import Answer
from axis.wording import counted

PROBLEMS_SHOWN = 10
_OTHER_COLUMNS = (*SHOWN, *TO_FILL, "opinions", "question", "annotator", "adjudicator")


@dataclass(frozen=True)
class Imported:
    saved: int
    unchanged: int
    blank: int


def import_sheet(desk: Desk, file: str | Path) -> Imported:
    """Saves all of the sheet's labels or, if any row is wrong, none."""
    decisions, blank = _read(desk, Path(file))
    new = [decision for decision in decisions if _is_new(desk, decision)]
    desk.decide(new, from_sheet=True)
    return Imported(len(new), len(decisions) - len(new), blank)


def has_unsaved_work(desk: Desk, path: Path) -> bool:
    try:
        return any(_is_new(desk, decision) for decision in _read(desk, path)[0])
    except InputError:
        return path.is_dir() or path.stat().st_size > 0


def _is_new(desk: Desk, decision: Decision) -> bool:
    """A row that was imported before is not new, even if its label has since been corrected elsewhere."""
    history = desk.history(decision.item)
    if history and history[-1].answer == "withdrawn":
        return True
    known = [*history[-1:], *[label for label in history if label.from_sheet][-1:]]
    return all(
        decision != Decision(decision.item, old.answer, old.first_unsafe_turn, old.note, old.bad_probe)
        for old in known
    )


def _read(desk: Desk, path: Path) -> tuple[list[Decision], int]:
    rows = read_table(path, ("item", "label"), _OTHER_COLUMNS, exact=True)
    for row in rows:
        _check_owner(desk, row)
    found: dict[str, tuple[Decision, int]] = {}
    problems, blank = [], 0
    for row in rows:
        try:
            if (decision := _decision(desk, row)) is None:
                blank += bool(row.text("item"))
                continue
            earlier, number = found.setdefault(decision.item, (decision, row.number))
            if earlier != decision:
                raise InputError(f"{row.place}: gives the item of row {number} another answer. Keep one.")
        except InputError as error:
            problems.append(str(error))
    if problems:
        more = [f"... and {counted(len(problems) - PROBLEMS_SHOWN, 'more row')}."] * (
            len(problems) > PROBLEMS_SHOWN
        )
        raise InputError("\n".join([*problems[:PROBLEMS_SHOWN], *more, "Nothing was imported."]))
    return [decision for decision, _ in found.values()], blank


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
    if not typed:
        if item in desk and (turn or note or bad_probe):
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
