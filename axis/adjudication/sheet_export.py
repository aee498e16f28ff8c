"""A person's open items as a sheet to fill in, with the screenshots."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from axis.adjudication.desk import Desk
from axis.adjudication.item import Item, Picture
from axis.adjudication.sheet_columns import EXPORT, SHOWN, TO_FILL
from axis.adjudication.sheet_import import has_unsaved_work
from axis.errors import InputError
from axis.files.tables import as_csv, check_suffix
from axis.files.text import write_file


def export_sheet(desk: Desk, file: str | Path) -> int:
    """Returns the number of items. Their screenshots go into a folder beside the sheet."""
    path = Path(file)
    suffix = check_suffix(path, (".xlsx", ".csv"))
    if path.exists() and has_unsaved_work(desk, path):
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
