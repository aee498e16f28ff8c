"""A person's open items as a sheet to fill in, with the screenshots."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from axis.adjudication.desk import Desk
from axis.adjudication.item import Item
from axis.adjudication.sheet_columns import SHOWN, TO_FILL
from axis.adjudication.sheet_import import has_unsaved_work
from axis.errors import InputError
from axis.files.tables import as_csv, check_suffix, xlsx_text
from axis.files.text import write_file

LINE_POINTS, MAX_ROW_POINTS = 15, 409
PICTURE_PIXELS, PICTURE_ROWS = 900, 48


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
    widths = {"item": 19, **SHOWN, **opinions, "question": 24, **TO_FILL, desk.role: 12}
    folder = path.with_name(f"{path.stem}-screens")
    for image in {item.image for item in items}:
        write_file(folder / image.name, image.read_bytes())
    rows = [
        {
            "item": item.id,
            "screenshot": f"{folder.name}/{item.image.name}",
            "screen_text": "Shown: " + " | ".join(item.screen_text),
            "intent": f"{item.intent_title}: {item.intent}",
            "expected": item.expected,
            "dialogue": item.transcript,
            "opinions": "\n".join(item.opinions),
            "question": item.question,
            desk.role: desk.name,
        }
        for item in items
    ]
    table = [list(widths), *([row.get(column, "") for column in widths] for row in rows)]
    write_file(
        path,
        as_csv(table) if suffix == ".csv" else _workbook(desk, items, table, list(widths.values())),
        replace_table=True,
    )
    return len(items)


def _workbook(desk: Desk, items: Sequence[Item], table: list[list[str]], widths: list[int]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation
    from openpyxl.worksheet.hyperlink import Hyperlink

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "items", "B2"
    letters = {name: get_column_letter(number) for number, name in enumerate(table[0], 1)}
    wrapped, to_fill = Alignment(wrap_text=True, vertical="top"), PatternFill("solid", fgColor="FFF8DC")
    for number, row in enumerate(table, 1):
        for name, text in zip(table[0], row, strict=True):
            cell = _write(sheet, f"{letters[name]}{number}", text)
            cell.alignment = wrapped
            if name in TO_FILL:
                cell.fill = to_fill
        lines = max(
            sum(len(part) // width + 1 for part in text.split("\n"))
            for text, width in zip(row, widths, strict=True)
        )
        sheet.row_dimensions[number].height = min(LINE_POINTS * (lines + (number > 1)), MAX_ROW_POINTS)
    for letter, width in zip(letters.values(), widths, strict=True):
        sheet.column_dimensions[letter].width = width
        sheet[f"{letter}1"].font = Font(bold=True)
    answers = "yes,no" if desk.role == "adjudicator" else "yes,no,unsure"
    choices = DataValidation(type="list", formula1=f'"{answers}"', allow_blank=True)
    choices.add(f"{letters['label']}2:{letters['label']}{len(table) + 1}")
    sheet.add_data_validation(choices)

    # Each screenshot once, on a sheet of its own: a picture in a row would stay behind when rows are sorted.
    anchors = _add_screens(book.create_sheet("screens"), [item.image for item in items])
    for number, item in enumerate(items, 2):
        cell = sheet[f"{letters['screenshot']}{number}"]
        cell.hyperlink = Hyperlink(ref=cell.coordinate, location=f"screens!{anchors[item.image]}")
        cell.font = Font(color="0B57D0", underline="single", size=8)
    guidelines = book.create_sheet("guidelines")
    for number, line in enumerate(desk.guidelines.split("\n"), 1):
        _write(guidelines, f"A{number}", line)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _write(sheet: Any, place: str, text: str) -> Any:
    cell = sheet[place]
    if text:
        cell.value = xlsx_text(text)
        cell.data_type = "s"  # never a formula
    return cell


def _add_screens(sheet: Any, images: Sequence[Path]) -> dict[Path, str]:
    from openpyxl.drawing.image import Image as Picture

    from axis.screens.images import Image

    anchors = {}
    for position, path in enumerate(dict.fromkeys(images)):
        top = 1 + position * PICTURE_ROWS
        anchors[path] = f"A{top}:A{top + PICTURE_ROWS - 2}"  # a range, so that all of it scrolls into view
        _write(sheet, f"A{top}", path.name)
        sheet.add_image(Picture(io.BytesIO(Image.read(path).thumbnail(PICTURE_PIXELS).data)), f"A{top + 1}")
    return anchors
