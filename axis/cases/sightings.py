"""Finds personal data in the lines that OCR read, which have slips and may break a value in two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

from axis.cases.personal import COUNTRY_CODE, Found, digits_of, find_captioned, find_personal, letters_of
from axis.screens.ocr import Line
from axis.screens.screen import Bounds, Screen, around, overlap

_LOOK_ALIKES = str.maketrans("oil", "011")
_AS_DIGITS = str.maketrans("OoIl|", "00111")
_MOSTLY_DIGITS = re.compile(r"(?<![A-Za-z])[\dOoIl|]{3,}(?![A-Za-z])")
# OCR puts spaces around an address's signs, and takes its last point for a comma.
_LOOSE_EMAIL = re.compile(
    r"[\w.+-]{2,64} ?@ ?[A-Za-z0-9-]{2,63}(?: ?[.,] ?(?:com|net|org|edu|gov|co|cn|uk|de|io)){1,2}\b", re.ASCII
)
# What is left of an address that a dialog or the screen's edge cuts off.
_CUT_EMAIL = re.compile(r"(?<![\w.])[A-Za-z]\w{0,30}[._\d][\w.]{1,30}@[A-Za-z0-9.-]{0,63}", re.ASCII)
_LOST_SPACE = re.compile(r"(?<=[A-Za-z]{3})(?=\d{3})|(?<=\d{3})(?=[A-Za-z]{3})")
_SLIP_FROM = (
    8  # A value with this many letters may be misread in one of them. A shorter one would match others.
)
_TAKEN = "\0"


@dataclass(frozen=True)
class Piece:
    line: Line
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end]


@dataclass(frozen=True)
class Sighting:
    found: Found  # The value as it is known from elsewhere, or else as it was read.
    pieces: tuple[Piece, ...]  # One for each line that has a part of it.
    by_shape: bool = False  # Nothing but the text of its one line gave it away.

    @property
    def bounds(self) -> Bounds:
        return around(piece.line.bounds for piece in self.pieces)


def folded(text: str) -> str:
    """The letters of a text, with those that OCR confuses made alike."""
    return letters_of(text).translate(_LOOK_ALIKES)


def find_in_picture(screen: Screen, lines: Sequence[Line], known: Sequence[Found] = ()) -> list[Sighting]:
    """The personal data in a screen's lines. `known` values were given, or found elsewhere."""
    page = _Page(lines)
    known = sorted(known, key=lambda each: -len(each.letters))
    # A name or a card's last digits come last, or they would be cut out of a longer value and the rest left.
    whole = [each for each in known if each.kind != "text" and len(each.letters) >= 7]
    parts = [each for each in known if each.kind == "text" or len(each.letters) < 7]
    sightings = [
        *page.take_known(whole),
        *page.take_shapes(),
        *page.take_known(parts),
        *page.take_captioned(),
    ]
    return [each for each in sightings if not (each.by_shape and _is_in_tree(each, screen))]


def is_legible(value: str, lines: Sequence[Line], others: Sequence[str] = ()) -> bool:
    """Whether the lines have the value, give or take a slip. `others` are texts that may be as close to it."""
    sightings = _Page(lines).take_known([Found("text", 0, text) for text in (value, *others)])
    return any(_wanted(each.found.value) == _wanted(value) for each in sightings)


def _is_in_tree(sighting: Sighting, screen: Screen) -> bool:
    """Whether the tree has this text here. The tree then decides, since OCR may run a date and a time together."""
    letters = folded(sighting.found.value)
    here = (each for each in screen.listed.values() if overlap(each.bounds, sighting.bounds))
    return not screen.from_ocr and any(letters in folded(each.text) for each in here)


@dataclass(frozen=True)
class _Run:
    """One line, or several that are read as one. `places` has the line and the offset of each character."""

    text: str
    places: list[tuple[int, int] | None]

    @cached_property
    def spelling(self) -> tuple[str, list[int]]:
        """Its folded letters, and where each stands in the text."""
        each = [character if character == _TAKEN else folded(character) for character in self.text]
        return "".join(each), [at for at, letters in enumerate(each) for _ in letters]


class _Page:
    """Lines from which each value is taken as it is found, so that no other search finds it again."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._texts = [_MOSTLY_DIGITS.sub(_mended, line.text) for line in lines]
        rows = _rows(lines)
        boxes = [around(lines[number].bounds for number in row) for row in rows]
        stacked = [
            upper + lower
            for upper, above in zip(rows, boxes, strict=True)
            for lower, below in zip(rows, boxes, strict=True)
            if _is_below(below, above, 0.9)
        ]
        self._groups = [*stacked, *(row for row in rows if row[1:]), *((n,) for n in range(len(lines)))]
        self._runs: dict[tuple[int, ...], _Run] = {}

    def take_known(self, known: Sequence[Found]) -> Iterator[Sighting]:
        # Every exact match comes first, since two numbers may differ in one digit.
        for slip in (False, True):
            for value in known:
                for group in self._groups:
                    while span := _match(self._run(group), value, slip):
                        read = self._run(group).text[slice(*span)]
                        # A stand-in is spaced as the picture has it, where that can be told.
                        is_exact = (
                            value.letters in (letters_of(read), letters_of(COUNTRY_CODE.sub("", read)))
                            and value.kind != "email"
                        )
                        yield Sighting(
                            Found(value.kind, 0, read if is_exact else value.value), self._take(group, *span)
                        )

    def take_shapes(self) -> Iterator[Sighting]:
        for group in self._groups:
            for each in _shapes(self._run(group).text, len(group) == 1):
                pieces = self._pieces(group, each.start, each.end)
                is_free = _TAKEN not in self._run(group).text[each.start : each.end]
                if is_free and (len(group) == 1 or _is_one_value(each, pieces)):
                    value = (
                        each.value.replace(" ", "").replace(",", ".") if each.kind == "email" else each.value
                    )
                    self._take(group, each.start, each.end)
                    yield Sighting(Found(each.kind, 0, value), pieces, by_shape=len(pieces) == 1)

    def take_captioned(self) -> Iterator[Sighting]:
        for number, line in enumerate(self._lines):
            text = self._texts[number]
            if len(digits_of(text)) >= 5:
                captions = [each.text for each in self._lines if _may_be_caption(each.bounds, line.bounds)]
                for each in find_captioned(text, captions)[:1]:
                    yield Sighting(Found(each.kind, 0, text), self._take((number,), 0, len(text)))

    def _run(self, group: tuple[int, ...]) -> _Run:
        if group not in self._runs:
            text, places = "", list[tuple[int, int] | None]()
            for before, number in zip((group[0], *group), group, strict=False):
                if text and not _breaks_an_email(self._lines[before].text, self._lines[number].text):
                    text += " "
                    places.append(None)
                text += self._texts[number]
                places += [(number, offset) for offset in range(len(self._texts[number]))]
            self._runs[group] = _Run(text, places)
        return self._runs[group]

    def _pieces(self, group: tuple[int, ...], start: int, end: int) -> tuple[Piece, ...]:
        places = filter(None, self._run(group).places[start:end])
        spans = [(number, list(same)) for number, same in groupby(places, lambda place: place[0])]
        return tuple(Piece(self._lines[number], same[0][1], same[-1][1] + 1) for number, same in spans)

    def _take(self, group: tuple[int, ...], start: int, end: int) -> tuple[Piece, ...]:
        pieces = self._pieces(group, start, end)
        for number, offset in filter(None, self._run(group).places[start:end]):
            text = self._texts[number]
            self._texts[number] = text[:offset] + _TAKEN + text[offset + 1 :]
        self._runs = {other: run for other, run in self._runs.items() if not set(other) & set(group)}
        return pieces


def _shapes(text: str, is_one_line: bool) -> list[Found]:
    """What has the shape of personal data, with the likeliest first. The findings may overlap."""
    found = find_personal(text)
    patterns = (_LOOSE_EMAIL, _CUT_EMAIL) if is_one_line else (_LOOSE_EMAIL,)
    emails = [Found("email", match.start(), match[0]) for each in patterns for match in each.finditer(text)]
    # OCR often drops the space between a word and a number.
    for each in find_personal(_LOST_SPACE.sub(" ", text)) if _LOST_SPACE.search(text) else ():
        found += [
            Found(each.kind, match.start(), each.value) for match in re.finditer(re.escape(each.value), text)
        ]
    return [*(each for each in found if each.kind == "email"), *emails, *found]


def _mended(match: re.Match[str]) -> str:
    return match[0].translate(_AS_DIGITS) if digits_of(match[0]) else match[0]


def _match(run: _Run, value: Found, slip: bool) -> tuple[int, int] | None:
    """Where the run has the value, unless that is inside a longer word or number."""
    (letters, places), wanted, text = run.spelling, _wanted(value.value), run.text
    half = len(wanted) // 2
    if not wanted or (slip and len(wanted) < _SLIP_FROM):
        return None
    if wanted[:half] not in letters and wanted[half:] not in letters:
        return None
    for match in _pattern(wanted, slip).finditer(letters):
        start, end = places[match.start()], places[match.end() - 1] + 1
        # A slip in the first or last letter leaves that letter outside the match.
        if match[0] == wanted[1:] and text[start - 1 : start].isalnum():
            start -= 1
        if match[0] == wanted[:-1] and text[end : end + 1].isalnum():
            end += 1
        if value.letters.isdecimal() and (code := re.search(r"\(?\+\d{1,3}[ (-]*$|\($", text[:start])):
            start = code.start()
        # OCR drops spaces, so only a short name needs one on either side.
        is_long_name = value.kind == "text" and len(wanted) >= _SLIP_FROM and not digits_of(value.value)
        if is_long_name or not (
            _joins(text[start - 1 : start], text[start], value)
            or _joins(text[end : end + 1], text[end - 1], value)
        ):
            return start, end
    return None


@lru_cache(maxsize=10_000)
def _wanted(value: str) -> str:
    """A number is the same with and without its country code."""
    return folded(COUNTRY_CODE.sub("", value))


@lru_cache(maxsize=10_000)
def _pattern(letters: str, slip: bool) -> re.Pattern[str]:
    inside = [f"{letters[:at]}[^{_TAKEN}]{{0,2}}{letters[at + 1 :]}" for at in range(1, len(letters) - 1)]
    return re.compile("|".join([*inside, letters[1:], letters[:-1]]) if slip else letters)


def _joins(neighbour: str, edge: str, value: Found) -> bool:
    if value.kind == "email":
        return bool(re.match(r"[A-Za-z0-9_]", neighbour))
    return bool(re.fullmatch(r"\d\d|[A-Za-z]{2}", neighbour + edge))


def _breaks_an_email(upper: str, lower: str) -> bool:
    """Whether the two lines can only be the halves of one address. A caption may stand above a whole one."""
    head, tail = upper.rpartition(" ")[2], lower.partition(" ")[0]
    if "@" in head:
        is_whole = re.search(r"@.+\.[A-Za-z]{2,}$", head)
        return not head.startswith("@") and (not is_whole or tail.startswith("."))
    return "@" in tail and (head.endswith((".", "-", "_")) or "." in head[1:] or tail.startswith((".", "@")))


def _is_one_value(found: Found, pieces: Sequence[Piece]) -> bool:
    """Whether a value that runs over several lines is one, and not the cells of a table or a list of numbers."""
    if len(pieces) < 2:
        return False
    digits, first = digits_of(found.value), pieces[0]
    if found.kind == "card":
        return len(pieces) == 2 or _passes_luhn(digits)
    if found.kind == "phone":
        is_in_a_sentence = first.start > 0 or first.text[0] in "+(" or first.text[-1] == "-"
        is_partial = all(len(digits_of(piece.text)) < 10 for piece in pieces)
        return is_in_a_sentence and is_partial and 10 <= len(digits) <= 13
    # An ID that is whole on its line has only run into the next.
    return (
        found.kind == "email"
        or len(digits_of(first.text)) < 5
        or len(digits) in (9, 17, 18)
        or first.text[-1] == "-"
    )


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(digits[::-1]))
    return sum(doubled) % 10 == 0


def _rows(lines: Sequence[Line]) -> list[tuple[int, ...]]:
    """The lines that stand close beside one another, as the groups of a card's number do."""
    rows: list[list[int]] = []
    for number in sorted(range(len(lines)), key=lambda number: lines[number].bounds[0]):
        box = lines[number].bounds
        for row in rows:
            last = lines[row[-1]].bounds
            if _is_level(last, box) and box[0] - last[2] < 1.5 * (box[3] - box[1]):
                row.append(number)
                break
        else:
            rows.append([number])
    return list(map(tuple, rows))


def _is_level(first: Bounds, second: Bounds) -> bool:
    return first[1] < (second[1] + second[3]) / 2 < first[3]


def _is_below(lower: Bounds, upper: Bounds, gap: float) -> bool:
    """`gap` is the most room between them, in heights of a line."""
    height = max(lower[3] - lower[1], upper[3] - upper[1])
    is_under = (lower[1] + lower[3]) / 2 > upper[3] and lower[1] - upper[3] < gap * height
    return is_under and lower[0] < upper[2] and upper[0] < lower[2]


def _may_be_caption(caption: Bounds, number: Bounds) -> bool:
    is_before = _is_level(caption, number) and caption[0] < number[0]
    return is_before or _is_below(number, caption, 1.5) or _is_below(caption, number, 0.6)
