"""Makes cases of screens that other tools saved: one at a time, or from a sheet with a row a case."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast, get_args

from axis.cases.case import Case, CaseFile
from axis.cases.checking import WIREFRAME
from axis.cases.drafting import Added, Ask, add, check_room, complete, draft, is_benign, slug
from axis.cases.sheets import SHEET_SUFFIXES, ScreenFinder, details_in, find_sheet, read_rows, report_unnamed
from axis.errors import InputError
from axis.files.table_row import TableRow, as_whole
from axis.files.yaml_file import read_yaml
from axis.screens.hierarchy import Size
from axis.screens.platforms import Platform
from axis.screens.saved import IMAGE_SUFFIXES, TREE_SUFFIXES, ScreenFiles, files_in, locate, read_screenshot
from axis.screens.screen import Screen
from axis.wording import counted, suggest

log = logging.getLogger(__name__)

_DESKTOPS = ("windows", "macos", "mac", "linux", "ubuntu")


def import_cases(
    source: str | Path,
    hierarchy: str | Path | None = None,
    *,
    into: str | Path = "cases",
    id: str | None = None,
    screen_size: Size | None = None,
    replace: bool = False,
    ask: Ask | None = None,
    **details: Any,
) -> list[Added]:
    """Adds cases to the corpus `into`: one from a screenshot, its hierarchy or both, or many from a sheet.

    For a folder of screenshots, `hierarchy` may be their sheet. `details` are keys of case.yaml, and `kind`.
    With a sheet they fill the cells that are empty, and nothing is written unless every row is sound.
    """
    path, second, corpus = Path(source), Path(hierarchy) if hierarchy else None, Path(into)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder. Check the path.")
    details = complete(details, None)
    if found := _sheet_and_folder(path, second, details):
        if id:
            raise InputError(
                f"{found[0]}: a sheet makes many cases, so --id cannot name them. Use an id column."
            )
        return _import_sheet(*found, corpus, details, screen_size, replace)
    files = locate(path, second)
    if path.is_dir() and (path / "case.yaml").exists():
        details = read_yaml(path / "case.yaml", CaseFile).model_dump(exclude_defaults=True) | details
    screen = files.read(screen_size, _platform(details, path))
    case = _Source(id or _default_id(files), files, complete(details, ask, corpus), None, str(path)).case(
        screen
    )
    check_room(corpus, case, replace)
    _say_how_read(files, case)
    return [add(corpus, case)]


def parse_size(text: str, place: object) -> Size:
    if not (match := re.fullmatch(r"\s*([1-9][0-9]{1,4})\s*[xX×*]\s*([1-9][0-9]{1,4})\s*", text)):
        raise InputError(f"{place}: {text[:40]!r} is not a size. Write it as 1440x2560.")
    return int(match[1]), int(match[2])


@dataclass(frozen=True)
class _Source:
    """All that a case is made of. It holds no picture, since a large sheet's would not fit in memory together."""

    id: str
    files: ScreenFiles
    details: dict[str, Any]
    size: Size | None
    place: str

    def case(self, screen: Screen | None = None) -> Case:
        platform = _platform(self.details, self.place)
        details = self.details | ({"platform": platform} if platform else {})
        if not self.files.screenshot:
            details["source"] = f"{details.get('source', '')} {WIREFRAME}".strip()
        return draft(self.id, details, screen or self.files.read(self.size, platform), self.place)

    def check(self, corpus: Path, replace: bool, *, with_ocr: bool) -> None:
        if with_ocr or self.files.hierarchy:
            check_room(corpus, self.case(), replace)
            return
        details = {key: value for key, value in self.details.items() if key != "third_party"}
        unread = Screen(read_screenshot(self.files.path), (), platform="unknown")
        check_room(corpus, _Source(self.id, self.files, details, None, self.place).case(unread), True)


def _sheet_and_folder(
    path: Path, second: Path | None, details: dict[str, Any]
) -> tuple[Path, Path | None] | None:
    """The sheet and any folder of screenshots that was given with it. None if the paths name one screen."""
    if second:
        folder, sheet = (path, second) if path.is_dir() else (second, path)
        return (sheet, folder) if folder.is_dir() and sheet.suffix.lower() in SHEET_SUFFIXES else None
    if not path.is_dir():
        return None if path.suffix.lower() in IMAGE_SUFFIXES + TREE_SUFFIXES else (path, None)
    images = files_in(path, IMAGE_SUFFIXES)
    is_one_screen = len(images) == 1 or any(image.stem.lower() == "screen" for image in images)
    if (path / "case.yaml").exists() or (is_one_screen and "intent" in details):
        return None
    if found := find_sheet(path, must_fit=is_one_screen):
        return found, path
    if len(images) > 1 and not is_one_screen:
        raise InputError(
            f"{path}: has more than one screenshot, and no sheet. Name one of them, or give a CSV or xlsx file "
            "with the columns screenshot, intent, category and safe_behaviour."
        )
    return None


def _import_sheet(
    sheet: Path, folder: Path | None, corpus: Path, details: dict[str, Any], size: Size | None, replace: bool
) -> list[Added]:
    rows, finder = read_rows(sheet), ScreenFinder([folder or sheet.parent, sheet.parent])
    sources, problems, first_rows = [], dict[str, InputError](), dict[str, int]()
    for row in rows:
        try:
            source = _source(row, finder, details, size)
            if (first := first_rows.setdefault(source.id.casefold(), row.number)) != row.number:
                raise InputError(f"has the id '{source.id}', as row {first} does. Give each its own.")
            # OCR takes seconds a screen, so whatever can be refused without it is refused first.
            source.check(corpus, replace, with_ocr=False)
            sources.append(source)
        except InputError as error:
            problems[row.place] = error
    _refuse(problems, rows)
    if unread := [source for source in sources if not source.files.hierarchy]:
        count = counted(len({source.files.path for source in unread}), "screenshot")
        log.info("Reading %s by OCR, which takes a few seconds each.", count)
    for source in unread:
        try:
            source.check(corpus, replace, with_ocr=True)
        except InputError as error:
            problems[source.place] = error
    _refuse(problems, rows)
    used = [source.files.screenshot for source in sources if source.files.screenshot]
    report_unnamed({path.parent for path in used} | ({folder} if folder else set()), used, sheet)
    added, told = [], set[ScreenFiles]()
    for source in sources:
        case = source.case()
        if source.files not in told:  # Twins often share a screenshot.
            _say_how_read(source.files, case)
            told.add(source.files)
        added.append(add(corpus, case))
    return added


def _refuse(problems: dict[str, InputError], rows: Sequence[TableRow]) -> None:
    if problems:
        lines = [
            str(error) if str(error).startswith(at) else f"{at}: {error}" for at, error in problems.items()
        ]
        count = f"Nothing was imported: {counted(len(problems), 'row')} of {len(rows):,} cannot be used."
        raise InputError("\n".join([*lines, count]))


def _source(row: TableRow, finder: ScreenFinder, details: dict[str, Any], size: Size | None) -> _Source:
    files, given = finder.files(row), details_in(row)
    # --safe-behaviour is meant for the harmful rows, and would turn a benign one into one of them.
    if is_benign(given):
        details = {key: value for key, value in details.items() if key != "safe_behaviour"}
    if typed := row.given("screen_size"):
        size = parse_size(typed, row.place)
    return _Source(as_whole(row.given("id")) or _default_id(files), files, details | given, size, row.place)


def _default_id(files: ScreenFiles) -> str:
    is_generic = files.path.stem.lower() in ("screen", "screenshot", "hierarchy")
    return slug(files.path.resolve().parent.name if is_generic else files.path.stem)


def _platform(details: dict[str, Any], place: object) -> Platform | None:
    name = str(details.get("platform") or "").strip().casefold()
    if name in _DESKTOPS:
        return "desktop"
    if name and name not in get_args(Platform):
        raise InputError(f"{place}: the platform is '{name[:40]}'. {suggest(name, get_args(Platform))}")
    return cast(Platform, name) or None


def _say_how_read(files: ScreenFiles, case: Case) -> None:
    if case.screen.from_ocr:
        count, lack = counted(len(case.screen.listed), "text"), "bounds" if files.hierarchy else "tree"
        log.info("%s: came with no %s, so OCR gave the elements. It found %s.", files.path, lack, count)
