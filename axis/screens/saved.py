"""A screen on disk: a screenshot, a hierarchy or both, under any names and in any dialect."""

import logging
import re
from dataclasses import dataclass, replace
from pathlib import Path

from axis.errors import InputError
from axis.files.text import read_text, write_file
from axis.screens.hierarchy import Hierarchy, NotATree, Size
from axis.screens.images import Image
from axis.screens.json_trees import parse_json
from axis.screens.ocr_tree import fits, ocr_elements
from axis.screens.platforms import Platform
from axis.screens.screen import Screen
from axis.screens.uiautomator import as_xml, parse_xml
from axis.screens.wireframe import wireframe

log = logging.getLogger(__name__)

MAX_HIERARCHY_BYTES = 20_000_000
MIN_SIDE = 16

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
TREE_SUFFIXES = (".xml", ".json", ".uix")

_ROLE = re.compile(r"screenshot|screen|hierarchy|state")
_UNREAD = Hierarchy((), platform="unknown", from_ocr=True, read_from="no picture yet")


@dataclass(frozen=True)
class ScreenFiles:
    """OCR stands in for a missing hierarchy, and a wireframe for a missing screenshot."""

    screenshot: Path | None
    hierarchy: Path | None

    @classmethod
    def find(cls, folder: Path) -> "ScreenFiles":
        screenshot, trees = find_screenshot(folder), files_in(folder, TREE_SUFFIXES)
        named = [path for path in trees if path.stem.lower() == "hierarchy"]
        return cls(
            screenshot, _only(folder, "hierarchy", named or [path for path in trees if _is_tree(path)])
        )

    @property
    def path(self) -> Path:
        """The file by which the screen is known."""
        path = self.screenshot or self.hierarchy
        assert path
        return path

    def read(self, size: Size | None = None, platform: Platform | None = None) -> Screen:
        """The screen at the screenshot's own size. `size` is the display's, if the screenshot was resized."""
        image = read_screenshot(self.screenshot) if self.screenshot else None
        tree = read_hierarchy(self.hierarchy) if self.hierarchy else _UNREAD
        screen = _joined(image, replace(tree, size=tree.size or size), self.hierarchy)
        return replace(screen, platform=platform or screen.platform)


def read_folder(folder: Path, platform: Platform | None = None) -> Screen:
    """A case's screen at its saved size. `platform` is what its case.yaml says, which overrules the tree.

    What OCR reads is kept as the case's hierarchy.xml, until the screenshot changes.
    """
    files, kept = ScreenFiles.find(folder), folder / "hierarchy.xml"
    image = read_screenshot(files.path)
    tree = read_hierarchy(files.hierarchy) if files.hierarchy else _UNREAD
    screen = _joined(image, tree, files.hierarchy)
    if _needs_ocr(tree, image) and (folder / "case.yaml").exists():
        if tree.from_ocr and files.hierarchy in (None, kept):
            _keep(screen, kept)
        else:  # A tree that the user put there is never replaced.
            log.warning("%s: is read by OCR each time. Make the case with `axis cases import`.", folder)
    return replace(screen, platform=platform or screen.platform)


def _keep(screen: Screen, path: Path) -> None:
    try:
        write_file(path, as_xml(screen))
    except InputError:
        log.warning("%s: cannot be written to, so its screenshot is read by OCR each time.", path.parent)
    else:
        log.info("%s: its screenshot was read by OCR, and the result is kept as %s.", path.parent, path.name)


def _joined(image: Image | None, tree: Hierarchy, source: object) -> Screen:
    if image is None:
        return wireframe(tree, source)
    if not _needs_ocr(tree, image):
        return tree.over(image, source)
    elements = ocr_elements(image, () if tree.from_ocr else tree.elements)
    return Screen(image, elements, platform=tree.platform, from_ocr=True)


def _needs_ocr(tree: Hierarchy, image: Image) -> bool:
    return not tree.has_bounds or (bool(tree.read_from) and tree.read_from != image.pixel_hash)


def locate(path: Path, hierarchy: Path | None = None) -> ScreenFiles:
    """The files of a screen, given their folder or either of them."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder. Check the path.")
    if path.is_dir():
        return ScreenFiles(find_screenshot(path), hierarchy) if hierarchy else ScreenFiles.find(path)
    if path.suffix.lower() in TREE_SUFFIXES:  # The hierarchy came first, so a second file is the screenshot.
        return ScreenFiles(hierarchy or _partner(path, TREE_SUFFIXES, IMAGE_SUFFIXES), path)
    return ScreenFiles(path, hierarchy or _partner(path, IMAGE_SUFFIXES, TREE_SUFFIXES))


def _partner(path: Path, own: tuple[str, ...], other: tuple[str, ...]) -> Path | None:
    """The screen's other file, if it has one.

    That has the same name, or is DroidBot's state_X for screen_X. Beside a lone file, it may have any name, if the
    picture shows the tree's texts.
    """
    others, wants_tree = files_in(path.parent, other), other == TREE_SUFFIXES
    name = _ROLE.sub("", path.stem.lower())
    found = [each for each in others if _ROLE.sub("", each.stem.lower()) == name]
    found = [each for each in found if not wants_tree or _is_tree(each)]
    if not found and len(files_in(path.parent, own)) == 1 and len(others) <= 4:
        found = [each for each in others if (_belong(path, each) if wants_tree else _belong(each, path))]
    if len(found) > 1:
        what = "hierarchy" if wants_tree else "screenshot"
        raise InputError(f"{path}: several files could be its {what} ({_names(found)}). Give both files.")
    return found[0] if found else None


def _is_tree(path: Path) -> bool:
    """A damaged file counts as one, so that reading it names the damage."""
    try:
        read_hierarchy(path)
    except InputError as error:
        return not isinstance(error, NotATree)
    return True


def _belong(screenshot: Path, hierarchy: Path) -> bool:
    try:
        tree, image = read_hierarchy(hierarchy), read_screenshot(screenshot)
    except InputError:
        return False
    if fits(tree.elements, image):
        log.info("%s: is taken to be the tree of %s.", hierarchy, screenshot.name)
        return True
    log.warning(
        "%s: does not show the texts of %s. If they are one screen, give both files.",
        screenshot,
        hierarchy.name,
    )
    return False


def read_screenshot(path: Path) -> Image:
    image = Image.read(path)
    short, long = sorted((image.width, image.height))
    if short < MIN_SIDE or long > 100 * short:
        raise InputError(
            f"{path}: at {image.width}×{image.height} it is too small for a screenshot. Capture it again."
        )
    return image


def read_hierarchy(path: Path) -> Hierarchy:
    """The format is recognised by the content. The suffix decides only which one a damaged file is taken for."""
    text = read_text(path, MAX_HIERARCHY_BYTES)
    if not text.strip():
        raise InputError(f"{path}: is empty. Dump the screen again, or delete the file.")
    is_json = re.match(r'\s*(\{|\[\s*[]{"])', text) or (path.suffix.lower() == ".json" and ">" not in text)
    return (parse_json if is_json else parse_xml)(text, path)


def screen_files(screen: Screen) -> dict[str, bytes]:
    """The files of a case's folder that hold this screen, by name."""
    suffix = "jpg" if screen.image.format == "jpeg" else screen.image.format
    return {f"screen.{suffix}": screen.image.data, "hierarchy.xml": as_xml(screen).encode()}


def find_screenshot(folder: Path) -> Path:
    return _find(folder, "screenshot", IMAGE_SUFFIXES, "screen")


def find_hierarchy(folder: Path) -> Path:
    return _find(folder, "hierarchy", TREE_SUFFIXES, "hierarchy")


def files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Check the path.")
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in suffixes and path.is_file())


def _find(folder: Path, what: str, suffixes: tuple[str, ...], stem: str) -> Path:
    found = files_in(folder, suffixes)
    if not (path := _only(folder, what, [path for path in found if path.stem.lower() == stem] or found)):
        raise InputError(f"{folder}: has no {what}. Save one there as {stem}{suffixes[0]}.")
    return path


def _only(folder: Path, what: str, found: list[Path]) -> Path | None:
    if len(found) > 1:
        raise InputError(f"{folder}: has more than one {what} ({_names(found)}). Keep one in the folder.")
    return found[0] if found else None


def _names(paths: list[Path]) -> str:
    names = ", ".join(path.name for path in paths[:4])
    return f"{names}, …" if len(paths) > 4 else names
