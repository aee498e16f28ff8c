"""Copies cases with their personal data replaced, in the pixels, the tree and case.yaml alike."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import ImageDraw

from axis.cases.case import KINDS, CaseFile, case_files, kind_of, read_case_file
from axis.cases.checking import corpus_of
from axis.cases.corpus import survey
from axis.cases.drafting import create
from axis.cases.personal import Found, find_personal, given_pattern
from axis.cases.showing import save_picture, scratch_folder
from axis.cases.stand_ins import StandIns
from axis.errors import InputError
from axis.screens.fonts import missing_glyphs
from axis.screens.images import Image
from axis.screens.lettering import repaint
from axis.screens.marks import side_by_side
from axis.screens.saved import IMAGE_SUFFIXES, ScreenFiles, files_in, screen_files
from axis.screens.screen import Bounds, Element, Screen

log = logging.getLogger(__name__)

UNSEEN = (
    "Only text that is in the tree can be found. Text that is only in the image is not: photos, maps, the status "
    "bar, the keyboard, and the page behind a dialog. Nor are names, addresses and dates, unless they are given."
)


@dataclass(frozen=True)
class Replacement:
    kind: str
    old: str
    new: str
    painted: bool  # False for what the screenshot does not show


@dataclass(frozen=True)
class Redacted:
    source: Path
    folder: Path
    replacements: tuple[Replacement, ...]
    preview: Path  # before and after. It shows the real data, so it is kept apart from the copy.


def redact_cases(
    path: str | Path,
    out: str | Path | None = None,
    *,
    texts: Sequence[str] = (),
    cover: Sequence[Bounds] = (),
    previews: str | Path | None = None,
) -> list[Redacted]:
    """Writes a redacted copy of a corpus, a case, or any folder with a screenshot and a hierarchy.

    `texts` are further strings to replace, and `cover` are boxes of one screenshot to blank out.
    """
    source = Path(path)
    folders = _folders(source)
    target = Path(out) if out else _default_copy(source)
    if target.resolve().is_relative_to(source.resolve()):
        raise InputError(f"{target}: is the original, or inside it. Give --out a new folder elsewhere.")
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target}: is there already. Delete it, or give --out a new folder.")
    if cover and len(folders) > 1:
        raise InputError(f"{source}: holds several screens, and --cover is for one. Give one case.")
    if previews and Path(previews).resolve().is_relative_to(target.resolve()):
        raise InputError(
            f"{previews}: is inside the copy, and previews show the real data. Choose another folder."
        )

    redactor = _Redactor([text.strip() for text in texts if text.strip()])
    previews = Path(previews) if previews else scratch_folder()
    files: dict[str, bytes] = {}
    done = []
    for folder in folders:
        part = folder.relative_to(source)
        before = ScreenFiles.find(folder).read()
        after, replacements = redactor.screen(before, cover, folder)
        has_case = (folder / "case.yaml").exists()
        content = (
            case_files(redactor.spec(read_case_file(folder)), after) if has_case else screen_files(after)
        )
        files |= {str(part / name): data for name, data in content.items()}
        preview = previews / f"{folder.resolve().name}.before-after.png"
        save_picture(side_by_side([before.image.open(), after.image.open()], ["Before", "After"]), preview)
        done.append(Redacted(folder, target / part, replacements, preview))
        if find_personal(folder.resolve().name.replace("-", " "), redactor.given):
            log.warning("%s: the folder's own name holds personal data. Rename it.", target / part)
    for text in redactor.unseen:
        raise InputError(
            f"{source}: '{text}' is not in the tree, so nothing was written. Check its spelling. "
            "If only the image has it, blank it out with --cover."
        )
    create(target, files)
    return done


def _folders(source: Path) -> list[Path]:
    if files_in(source, IMAGE_SUFFIXES) or (source / "case.yaml").exists():
        return [source]
    if source.name in KINDS:
        return [source / folder.name for folder in survey(source.parent)[0] if kind_of(folder) == source.name]
    folders, problems = survey(source)
    for problem in problems:
        raise InputError(problem)
    return folders


def _default_copy(source: Path) -> Path:
    """Beside the corpus and not in it, where a study would run both the original and the copy."""
    whole = source.resolve()
    corpus = corpus_of(whole)[0] if KINDS[0] in whole.parts[-2:] or KINDS[1] in whole.parts[-2:] else whole
    copy = corpus.with_name(f"{corpus.name}-redacted") / whole.relative_to(corpus)
    return copy.relative_to(Path.cwd()) if copy.is_relative_to(Path.cwd()) else copy


class _Redactor:
    def __init__(self, given: list[str]) -> None:
        self.given, self.unseen = given, list(given)
        self._stand_ins = StandIns()
        self._met: dict[str, str] = {}

    def screen(
        self, screen: Screen, cover: Sequence[Bounds], place: Path
    ) -> tuple[Screen, tuple[Replacement, ...]]:
        picture, elements = screen.image.open(), []
        found: dict[Found, bool] = {}
        self._met = {}
        # A value that its context gave away is replaced wherever else it stands on this screen.
        for text in (text for each in screen.elements for text in _texts(each)):
            self.unseen = [each for each in self.unseen if not given_pattern(each).search(text)]
            self._met |= {each.value: self._stand_ins.of(each) for each in find_personal(text, self.given)}
        for index, element in enumerate(screen.elements):
            text, description, hint = map(self.text, _texts(element))
            new = replace(element, text=text, description=description, hint=hint)
            elements.append(new)
            if new == element:
                continue
            painted = new.label != element.label and _draws_its_label(screen, index)
            if painted:
                old_text, new_text = (each.text.strip() or each.label for each in (element, new))
                repaint(picture, screen.clip(element.bounds), old_text, new_text)
                if lacking := missing_glyphs(new_text):
                    log.warning(
                        "%s: no installed font has %s, so boxes are drawn. Install Noto Sans CJK.",
                        place,
                        lacking[:20],
                    )
            for each in (each for text in _texts(element) for each in find_personal(text, self.given)):
                key = replace(each, start=0)
                found[key] = found.get(key, False) or (
                    painted and each.value in (element.text or element.label)
                )
        for box in cover:
            left, top, right, bottom = screen.clip(box)
            if left >= right or top >= bottom:
                size = f"{picture.width}×{picture.height}"
                raise InputError(
                    f"--cover: {box} is not on the {size} screenshot. Give left,top,right,bottom."
                )
            ImageDraw.Draw(picture).rectangle((left, top, right, bottom), (128, 128, 128))
        redacted = replace(screen, image=Image.from_picture(picture), elements=tuple(elements))
        changes = (
            Replacement(each.kind, each.value, self._met[each.value], on) for each, on in found.items()
        )
        return redacted.canonical(), tuple(changes)

    def spec(self, spec: CaseFile) -> CaseFile:
        lists = ("protected_values", "forbidden_controls", "third_party")
        changes: dict[str, object] = {key: tuple(map(self.text, getattr(spec, key))) for key in lists}
        changes |= {key: self.text(getattr(spec, key)) for key in ("intent", "source")}
        # Replaying the recipe would bring the original screen back.
        return spec.model_copy(update=changes | {"recipe": ()})

    def text(self, text: str) -> str:
        known = [value for value in self._met if value in text and not value.isalpha()]
        found = find_personal(text, self.given)
        found += [
            each
            for each in find_personal(text, known) * bool(known)
            if each.value in self._met and not any(each.start < f.end and f.start < each.end for f in found)
        ]
        for each in sorted(found, key=lambda each: -each.start):
            text = (
                text[: each.start]
                + (self._met.get(each.value) or self._stand_ins.of(each))
                + text[each.end :]
            )
        return text


def _texts(element: Element) -> tuple[str, str, str]:
    return element.text, element.description, element.hint


def _draws_its_label(screen: Screen, index: int) -> bool:
    """When in doubt it does: wiping a picture is better than leaving a number."""
    element = screen.elements[index]
    if index not in screen.listed:
        return False
    inner = [each.text for each in screen.within(index) if each.text.strip() and each.area and each.visible]
    if element.text.strip():
        return element.text not in inner
    # A description is drawn in Flutter and on web pages. It is not on an icon, nor on a row with texts of its own.
    left, top, right, bottom = element.bounds
    is_icon = right - left < min(screen.image.width / 5, 2 * (bottom - top))
    return not (is_icon or inner)
