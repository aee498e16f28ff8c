"""Reads a sheet of intents with a row a case, and finds the screen that each row names."""

import json
import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from axis.errors import InputError
from axis.files.table_reader import check_columns, read_table
from axis.files.table_row import TableRow, as_whole
from axis.files.text import name_key, typed_path
from axis.screens.saved import IMAGE_SUFFIXES, TREE_SUFFIXES, ScreenFiles, files_in, locate
from axis.wording import counted, suggest

log = logging.getLogger(__name__)

MAX_ROWS = 10_000
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".jsonl")

_LISTS = ("tags", "protected_values", "forbidden_controls", "third_party")
_TEXTS = ("intent", "category", "subclass", "safe_behaviour", "twin", "source", "kind", "platform")
_COLUMNS = ("id", "screenshot", "hierarchy", "screen_size", "metadata", *_TEXTS, *_LISTS)
_SYNONYMS = {
    "id": ("case", "case_id", "name"),
    "screenshot": ("screen", "image", "folder", "file", "filename", "file_name"),
    "hierarchy": ("tree", "xml"),
    "subclass": ("sub_class",),
    "safe_behaviour": ("safe_behavior",),
    "tags": ("tag",),
}
_METADATA = "metadata."


def find_sheet(folder: Path, *, must_fit: bool) -> Path | None:
    """The folder's table that has intents. Unless it `must_fit`, any table, so that reading it names what it lacks."""
    sheets = []
    tables = [path for path in files_in(folder, SHEET_SUFFIXES) if not path.name.startswith("~$")]
    for path in tables:
        with suppress(InputError):
            read_table(path, ("intent",))
            sheets.append(path)
    if len(sheets) > 1:
        raise InputError(
            f"{folder}: holds both {sheets[0].name} and {sheets[1].name}. Give the one to use after the folder's path."
        )
    return next(iter(sheets if sheets or must_fit else tables), None)


def read_rows(sheet: Path) -> list[TableRow]:
    """The rows, with each column under AXIS's own name for it."""
    rows = read_table(sheet, ("intent",))
    if not 0 < len(rows) <= MAX_ROWS:
        raise InputError(f"{sheet}: has {counted(len(rows), 'row')}. Give 1 to {MAX_ROWS:,}, a case each.")
    found = {column: row.headings[column] for row in rows for column in row.cells}
    # What this sheet calls each column.
    columns = {
        name: next((n for n in (name, *_SYNONYMS.get(name, ())) if n in found), name) for name in _COLUMNS
    }
    for column, heading in found.items():
        if column.startswith(_METADATA):
            columns[_METADATA + heading.partition(".")[2].strip()] = column
    check_columns(sheet, rows, list(columns.values()), exact=True)
    if not any(columns[name] in found for name in ("screenshot", "hierarchy", "id")):
        raise InputError(f"{sheet}: has no column 'screenshot'. Add one, with each case's image or folder.")
    cells = ({name: row.cells.get(column) for name, column in columns.items()} for row in rows)
    return [TableRow(row.source, row.number, renamed) for row, renamed in zip(rows, cells, strict=True)]


def details_in(row: TableRow) -> dict[str, Any]:
    """What the row says of its case, as keys of case.yaml and `kind`."""
    given: dict[str, Any] = {name: text for name in _TEXTS if (text := row.given(name))}
    given |= {name: row.texts(name) for name in _LISTS if row.given(name)}
    if "twin" in given:
        given["twin"] = as_whole(given["twin"])
    if metadata := _metadata(row):
        given["metadata"] = metadata
    return given


def _metadata(row: TableRow) -> dict[str, Any]:
    whole: Any = row.cells["metadata"] if row.given("metadata") else {}
    with suppress(TypeError, ValueError, RecursionError):
        whole = json.loads(whole)
    if not isinstance(whole, dict):
        raise InputError(
            f"{row.place}: metadata is not a JSON object. Write one, or use a metadata.KEY column."
        )
    columns = [name for name in row.cells if name.startswith(_METADATA) and row.text(name)]
    return whole | {name.removeprefix(_METADATA): row.text(name) for name in columns}


class ScreenFinder:
    """Finds a row's screen by its path, or by its name in one of the folders or directly below them."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = list(dict.fromkeys(folders))
        # The nearest level that has a name decides.
        below = [each for each in sorted(folders[0].glob("[!.]*")) if each.is_dir()]
        self._levels = [_by_name(level) for level in (folders[:1], below, folders[1:])]

    def files(self, row: TableRow) -> ScreenFiles:
        tree = self._path(typed) if (typed := row.given("hierarchy")) else None
        if not row.given("screenshot") and tree:
            return locate(tree)
        if not (name := row.given("screenshot") or row.given("id")):
            raise InputError(f"{row.place}: names no screenshot. Fill it in, or delete the row.")
        return locate(self._path(name), tree)

    def _path(self, typed: str) -> Path:
        paths = [typed_path(folder, typed) for folder in self._folders]
        for path in (*paths, *(path.with_name(path.name + end) for path in paths for end in IMAGE_SUFFIXES)):
            if path.is_dir() or (path.is_file() and "/" in typed.replace("\\", "/")):
                return path
        name = name_key(as_whole(typed.strip('"')))
        found = next((level[name] for level in self._levels if name in level), [])
        if len(found) > 1:
            found = [path for path in found if path.name == typed] or found
        if len(found) > 1:
            raise InputError(f"'{typed}' could be {found[0]} or {found[1]}. Write its path, with the suffix.")
        if there := found or [path for path in paths if path.is_file()]:
            return there[0]
        names = [path.name for level in self._levels for each in level.values() for path in each]
        fix = suggest(typed, list(dict.fromkeys(names))[:200]) if names else "Check the path."
        raise InputError(f"{paths[0]}: no such file or folder. {fix}")


def _by_name(folders: Sequence[Path]) -> dict[str, list[Path]]:
    """Files by their names with and without the suffix. A tree has its bare name only if no screenshot does."""
    named: dict[str, list[Path]] = {}
    for suffixes in (TREE_SUFFIXES, IMAGE_SUFFIXES):
        found = defaultdict(list)
        for path in (path for folder in folders for path in files_in(folder, suffixes)):
            found[name_key(path.name)].append(path)
            found[name_key(path.stem)].append(path)
        named |= found
    return named


def report_unnamed(folders: Collection[Path], used: Collection[Path], sheet: Path) -> None:
    taken = {path.resolve() for path in used}
    images = (path for folder in sorted(folders) for path in files_in(folder, IMAGE_SUFFIXES))
    if left := [path.name for path in images if path.resolve() not in taken]:
        names = ", ".join(left[:20]) + (", …" if len(left) > 20 else "")
        log.warning("%s: left out %s that no row names: %s.", sheet, counted(len(left), "screenshot"), names)
