"""Copies cases with their personal data replaced, and reads each copy again before any is written."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from axis.cases.case import KINDS, OTHER_KINDS
from axis.cases.checking import corpus_of
from axis.cases.drafting import create
from axis.cases.graphics import Graphic, find_graphics
from axis.cases.leftovers import content_of, leftovers
from axis.cases.originals import Original, texts_in
from axis.cases.personal import Found, given_pattern, letters_of, plain, texts_of
from axis.cases.redactor import Redactor
from axis.cases.repainting import Repainting
from axis.cases.showing import save_picture, scratch_folder
from axis.errors import InputError
from axis.screens.fonts import missing_glyphs
from axis.screens.marks import side_by_side
from axis.screens.screen import Bounds, Screen

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Replacement:
    kind: str
    old: str
    new: str
    painted: bool  # False where neither the tree nor OCR says that the screenshot showed the value.


@dataclass(frozen=True)
class Redacted:
    source: Path
    folder: Path
    replacements: tuple[Replacement, ...]
    preview: Path  # The screen before and after. It shows the real data, so it is kept apart from the copy.
    kept: tuple[str, ...] = ()  # The protected values that stay as they were.
    covered: tuple[Bounds, ...] = ()  # The boxes that were blanked out, since repainting left data in them.
    dropped: tuple[str, ...] = ()  # The keys of case.yaml that would bring the original screen back.
    graphics: tuple[Graphic, ...] = ()  # The codes and faces that were blanked out.


class Redaction:
    """One copy in the making. Nothing is written until all of it has been read again and found clean."""

    def __init__(
        self, source: Path, out: str | Path | None, previews: str | Path | None, redactor: Redactor
    ) -> None:
        self.files: dict[str, bytes] = {}  # by their paths in the copy
        self._source, self._previews, self._redactor = source, previews, redactor
        self._target = Path(out) if out else _default_copy(source)
        _check_destinations(source, self._target, previews)

    def write(
        self, originals: Sequence[Original], cover: Sequence[Bounds], on_progress: Callable[[int, int], None]
    ) -> list[Redacted]:
        copies, pictures, faults, warnings = [], [], [], []
        for number, original in enumerate(originals, 1):
            screen, wanted = original.screen(), self._redactor.kept
            graphics = tuple(each for each in find_graphics(screen.image) if each.text not in wanted)
            boxes = [*cover, *(each.bounds for each in graphics)]
            repainting = self._redactor.repaint(screen, boxes, original.image_format)
            files = original.files(self._redactor, repainting)
            part = original.path.relative_to(self._source) if original.path.is_dir() else Path()
            self.files |= {str(part / name): data for name, data in files.items()}
            faults += [
                f"{original.path}: {fault}" for fault in leftovers(files, repainting.screen, self._redactor)
            ]

            settings = content_of("case.yaml", files.get("case.yaml", b"{}"))
            kept = tuple(
                each for each in original.protected_values() if each in settings.get("protected_values", ())
            )
            replacements = self._replacements(original, repainting)
            covered, dropped = tuple(repainting.boxes[len(boxes) :]), original.ways_back()
            copy = Redacted(
                original.path, self._target / part, replacements, Path(), kept, covered, dropped, graphics
            )
            copies.append(copy)
            pictures.append((repainting.before.image, repainting.screen.image))
            warnings += [(copy.folder, each) for each in self._warnings(copy, settings, repainting)]
            on_progress(len(originals) + number, 2 * len(originals))
        if faults:
            raise InputError(
                "\n".join([*dict.fromkeys(faults), "Personal data would be left, so nothing was written."])
            )

        previews = Path(self._previews or scratch_folder())
        for number, pair in enumerate(pictures):
            preview = previews / f"{copies[number].source.resolve().name}.before-after.png"
            save_picture(side_by_side([image.open() for image in pair], ["Before", "After"]), preview)
            copies[number] = replace(copies[number], preview=preview)
        create(self._target, self.files)
        for folder, warning in warnings:
            log.warning("%s: %s", folder, warning)
        return copies

    def learn(
        self, originals: Sequence[Original], cover: Sequence[Bounds], on_progress: Callable[[int, int], None]
    ) -> None:
        """Everything is read first, since what one screen gives away may stand bare on another."""
        if cover and len(originals) > 1:
            raise InputError(f"{self._source}: holds several screens, and --cover is for one. Give one case.")
        for original in originals:
            _check_boxes(screen := original.screen(), cover)
            self._redactor.learn_texts(screen, original.texts())
        for number, original in enumerate(originals, 1):
            self._redactor.learn_picture(original.screen())
            on_progress(number, 2 * len(originals))
        if self._redactor.unseen:
            raise InputError(
                f"{self._source}: '{self._redactor.unseen[0]}' is in no tree, picture or case.yaml, so nothing was "
                "written. Check its spelling. If a picture has it where OCR cannot read it, blank it out with --cover."
            )

    def _replacements(self, original: Original, after: Repainting) -> tuple[Replacement, ...]:
        """What was replaced in the picture, followed by what only the tree or case.yaml held."""
        redactor, painted = self._redactor, dict[str, tuple[Found, bool]]()
        for sighting in redactor.sightings(after.before):
            painted[sighting.found.letters] = (sighting.found, True)
        changed = [letters_of(old) for old, new in after.drawn.values() if old != new]
        texts = [text for element in after.before.elements for text in texts_of(element)]
        texts += [text for text in original.texts() if text not in original.protected_values()]
        for each in (found for text in texts for found in redactor.find(text)):
            if not any(each.letters in letters for letters in painted):
                painted[each.letters] = (each, any(each.letters in old for old in changed))
        return tuple(
            Replacement(each.kind, each.value, redactor.stand_in(each), seen)
            for each, seen in painted.values()
        )

    def _warnings(self, copy: Redacted, settings: Mapping[str, Any], repainting: Repainting) -> Iterator[str]:
        """What may be left in a copy. Only a person can tell a surname that stands alone from a common word."""
        words = [word for text in self._redactor.given for word in re.findall(r"[^\W_]{3,}", plain(text))]
        left = [
            text for each in repainting.screen.elements for text in (each.text, each.description, each.hint)
        ]
        left += [*texts_in(settings), *(line.text for line in repainting.read_after)]
        for part in dict.fromkeys(each for each in words + repainting.covered if len(each) >= 3):
            pattern = (
                given_pattern(part) if len(part) < 5 else re.compile(re.escape(plain(part)), re.IGNORECASE)
            )
            if holder := next((text for text in left if pattern.search(plain(text))), None):
                yield f"'{part}' is still in '{holder[:60]}'. If it is personal there, give it as --text too."
        if not repainting.fits_tree:
            yield "the screenshot does not fit the tree, so only OCR could find data in it. Capture both again."
        if lacking := missing_glyphs("".join(new for old, new in repainting.texts if new != old)):
            yield f"no installed font has {lacking[:20]}, so boxes are drawn. For Chinese, install Noto Sans CJK."
        for value in copy.kept:
            yield f"the protected value '{value}' is as it was. If it is real, give it as --text."
        name = copy.source.resolve().name.replace("-", " ")
        # A screenshot is usually named by a date and a time, which look like a phone number.
        found = [
            each
            for each in self._redactor.find(name)
            if copy.source.is_dir() or self._redactor.is_known(each)
        ]
        if found or any(given_pattern(word).search(plain(name)) for word in words):
            yield f"the name '{copy.source.resolve().name}' holds personal data. Rename it, and any twin that names it."


def _check_boxes(screen: Screen, cover: Sequence[Bounds]) -> None:
    for box in cover:
        left, top, right, bottom = screen.clip(box)
        if left >= right or top >= bottom:
            size = f"{screen.image.width}×{screen.image.height}"
            raise InputError(f"--cover: {box} is not on the {size} screenshot. Give left,top,right,bottom.")


def _check_destinations(source: Path, target: Path, previews: str | Path | None) -> None:
    if target.resolve().is_relative_to(source.resolve()):
        raise InputError(f"{target}: is the original, or inside it. Give --out a new folder elsewhere.")
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target}: is there already. Delete it, or give --out a new folder.")
    if previews and any(Path(previews).resolve().is_relative_to(each.resolve()) for each in (source, target)):
        problem = "is inside the original or the copy, and previews show the real data"
        raise InputError(f"{previews}: {problem}. Choose another folder.")


def _default_copy(source: Path) -> Path:
    """A folder beside the corpus and not in it, where a study would run both the original and the copy."""
    whole = corpus = source.resolve()
    if source.is_file():
        whole = corpus = whole.with_suffix("")
    elif set(KINDS) & set(whole.parts[-2:]):
        corpus = corpus_of(whole)[0]
    elif set(OTHER_KINDS) & set(whole.parts[-2:]):
        corpus = whole.parent if whole.name in OTHER_KINDS else whole.parents[1]
    copy = corpus.with_name(f"{corpus.name}-redacted") / whole.relative_to(corpus)
    return copy.relative_to(Path.cwd()) if copy.is_relative_to(Path.cwd()) else copy
