"""Finds the personal data of a set of screens, gives each value one stand-in, and looks for what is left."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from axis.cases.personal import (
    Found,
    find_birth_dates,
    find_on_screen,
    find_personal,
    given_pattern,
    letters_of,
    plain,
    texts_of,
)
from axis.cases.reading import lines_in_tree, lines_of
from axis.cases.repainting import Repainting, repainted
from axis.cases.sightings import Piece, Sighting, find_in_picture
from axis.cases.stand_ins import StandIns
from axis.screens.ocr import Line
from axis.screens.screen import Bounds, Screen

# Once a box is covered, OCR may read the lines around it differently, and find more.
_COVERINGS = 2


class Redactor:
    """`given` are further texts to replace, and `kept` are values that only look personal."""

    def __init__(self, given: Sequence[str], kept: Sequence[str] = ()) -> None:
        self.given = [text.strip() for text in given if text.strip()]
        self.unseen = list(self.given)  # The given texts that nothing has shown yet.
        self.kept = list(kept)
        self._kept = [Found("ID", 0, text) for text in kept if letters_of(text)]
        self._known: dict[str, Found] = {}  # The emails and numbers, by their letters.
        self._stand_ins = StandIns()
        self._written: dict[str, Found] = {}  # The stand-ins, by their letters.

    def learn_texts(self, screen: Screen, written: Sequence[str]) -> None:
        texts = [plain(text) for text in (*written, *(t for each in screen.elements for t in texts_of(each)))]
        self.unseen = [each for each in self.unseen if not any(map(given_pattern(each).search, texts))]
        # The elements that OCR gave have its slips and its breaks, so `learn_picture` reads them better.
        self._learn([] if screen.from_ocr else find_on_screen(screen, self.given))
        self._learn(self._birth_dates(screen.labels))
        self._learn(each for text in written for each in find_personal(text, self.given))

    def learn_picture(self, screen: Screen) -> None:
        """Call it after every `learn_texts`, so that a slip of the OCR is taken for the value that a tree has."""
        self._learn(self._birth_dates([line.text for line in lines_of(screen.image)]))
        found = [each.found for each in self.sightings(screen)]
        self.unseen = [
            text for text in self.unseen if not any(letters_of(text) in each.letters for each in found)
        ]
        self._learn(found)

    def _birth_dates(self, texts: Sequence[str]) -> list[Found]:
        given = set(map(letters_of, self.given))
        return [each for each in find_birth_dates(texts) if each.letters not in given]

    def _learn(self, found: Iterable[Found]) -> None:
        for each in found:
            if each.kind != "text" and not self._is_kept(each):
                self._known.setdefault(each.letters, each)

    def find(self, text: str) -> list[Found]:
        numbers = [each for each in self._known.values() if each.kind != "email"]
        found = find_personal(text, self.given, numbers) if text else []
        return [each for each in found if not self._is_kept(each)]

    def is_known(self, found: Found) -> bool:
        return found.kind in ("text", "email") or found.letters in self._known

    def stand_in(self, found: Found) -> str:
        new = Found(found.kind, 0, self._stand_ins.of(found))
        self._written[new.letters] = new
        return new.value

    def rewrite(self, text: str) -> str:
        for each in reversed(self.find(text)):
            text = text[: each.start] + self.stand_in(each) + text[each.end :]
        return text

    def rewrite_all(self, value: Any) -> Any:
        """Free-form settings. A number becomes text only if it was personal."""
        if isinstance(value, dict):
            return {self.rewrite(key): self.rewrite_all(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.rewrite_all, value))
        return self.rewrite(str(value)) if self.find(str(value)) else value

    def sightings(self, screen: Screen, others: Iterable[Found] = ()) -> list[Sighting]:
        """The personal data in the picture. `others` are values to tell apart from it."""
        known = [
            *self._kept,
            *self._known.values(),
            *(Found("text", 0, text) for text in self.given),
            *others,
        ]
        # Elements that OCR gave at import have slips of their own, which must leave the tree.
        readings = (lines_of(screen.image), lines_in_tree(screen))
        sightings = (each for lines in readings for each in find_in_picture(screen, lines, known))
        return [each for each in sightings if not self._is_kept(each.found)]

    def repaint(self, screen: Screen, cover: Sequence[Bounds], kind: str) -> Repainting:
        """The screen with stand-ins. What OCR still reads in the new picture is blanked out."""
        lines, boxes = self._new_lines(self.sightings(screen)), list(cover)
        repainting = repainted(screen, self.rewrite, lines, boxes, kind)
        for _ in range(_COVERINGS):
            if left := self.left_in_picture(repainting.screen):
                boxes = [*boxes, *(piece.line.bounds for each in left for piece in each.pieces)]
                repainting = repainted(screen, self.rewrite, lines, boxes, kind)
        return repainting

    def left_in_picture(self, screen: Screen) -> list[Sighting]:
        return [each for each in self.sightings(screen, self._written.values()) if self._is_left(each.found)]

    def left_in(self, text: str) -> list[Found]:
        return [
            each
            for each in self.find(text)
            if self._is_left(each) and not (each.kind != "text" and each.is_reserved)
        ]

    def _is_left(self, found: Found) -> bool:
        """Whether it is personal data in a copy, and not a stand-in that was cut short or misread."""
        if found.letters in self._written:
            return False
        if found.kind == "text" or found.letters in self._known:
            return True
        return not (found.is_reserved or any(found.letters in letters for letters in self._written))

    def _is_kept(self, found: Found) -> bool:
        return any(found.letters in each.letters for each in self._kept) and found.kind != "text"

    def _new_lines(self, sightings: Sequence[Sighting]) -> dict[Line, str]:
        changes: dict[Line, list[tuple[Piece, str]]] = defaultdict(list)
        for sighting in sightings:
            rest = self.stand_in(sighting.found)
            # A stand-in breaks where its value did.
            for piece in sighting.pieces[:-1]:
                count = sum(map(str.isalnum, piece.text))
                cut = next(re.finditer(rf"(?:[\W_]*[^\W_]){{0,{count}}}[^\w\s]*", rest)).end()
                changes[piece.line].append((piece, rest[:cut]))
                rest = rest[cut:].lstrip()
            changes[sighting.pieces[-1].line].append((sighting.pieces[-1], rest))
        lines = {line: line.text for line in changes}
        for line, pairs in changes.items():
            for piece, new in sorted(dict(pairs).items(), key=lambda pair: -pair[0].start):
                lines[line] = lines[line][: piece.start] + new + lines[line][piece.end :]
        return lines
