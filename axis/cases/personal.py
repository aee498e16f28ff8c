"""Finds personal data in text by its shape. Names and addresses have none, and must be given."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from axis.screens.screen import Element, Screen

Kind = Literal["text", "email", "card", "ID", "phone", "birth date"]

# The patterns are matched against `plain` text.
_START, _END = r"(?<![\dA-Za-z])", r"(?![\dA-Za-z])"
_CARD_GAP = r"[\s-]{0,4}"
_LOCAL = r"A-Za-z0-9\xc0-\u052f._%+*•'-"
_DOMAIN = r"(?:[A-Za-z0-9\xc0-\u052f-]{1,63}\.){1,8}[A-Za-z]{2,24}"
_CUT_DOMAIN = r"[A-Za-z0-9.-]{0,63}\.\.\."
_EMAIL = rf"(?<![{_LOCAL}])'?(?P<value>[{_LOCAL}]{{1,64}}(?:@|%40)(?:{_DOMAIN}|{_CUT_DOMAIN}))"
_ID_WORDS = (
    r"\b(?:id|passport|licen[cs]e|ssn|account|acct|routing|sort code|policy|member(?:ship)?|patient|tax)\b"
    r"|证件?号?|护照号?|账号"
)
_PHONE_WORDS = r"\b(?:tel|phone|mobile|call|fax)\b|电话|手机号?"
_LEAD = r"(?i: ?(?:number|no\.?|#))?(?i: is)?[\s:#]{0,3}"
_MASK = r"[•*●·∙xX]{2}[ )-]{0,2}|(?<!\w)(?:[x*]|\.\.\.)|(?i:ending(?: in| with)?|尾号) ?"
_DATE = r"(?:19|20)\d\d[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d"
# A short group of digits that touches a letter, a comma, a colon or a slash is part of a code, a sum or a time.
_PHONE = (
    r"(?:(?<![\dA-Za-z$€£¥])(?<!\d[.,:/])|(?<=\d{4}[,/])|(?<![\d$€£¥])(?<!\d\.)(?=\d{9}))"
    r"(?:\(?\+|\(|0\d{2,4} ?/ ?)?\d+(?:[ .()-]{1,3}\d+){0,20}"
    r"(?:(?![\dA-Za-z]|[,:/]\d)|(?<=\d{4})(?!\d))"
)

# In order of precedence. Where a pattern has a group named `value`, the rest of it is context.
_PATTERNS: tuple[tuple[Kind, str], ...] = (
    ("email", _EMAIL),
    ("ID", rf"(?<!\d)\d{{6}}(?:19|20)\d\d[01]\d[0-3]\d\d{{3}}[\dXx]{_END}"),  # China's resident card
    ("ID", rf"{_START}[A-Z]{{2}}\d\d(?: ?[A-Z\d]{{4}}){{3,7}}(?: ?[A-Z\d]{{1,3}})?{_END}"),  # IBAN
    ("card", rf"(?<![+\d])\d{{4}}(?:{_CARD_GAP}\d{{4}}){{3}}(?:[ -]?\d{{3}})?{_END}"),
    ("card", rf"(?<![+\d])\d{{4}}{_CARD_GAP}\d{{6}}{_CARD_GAP}\d{{4,5}}{_END}"),
    ("phone", rf"(?<![\d*])(?P<value>\d{{3}} ?\*{{4}} ?\d{{4}}){_END}"),
    ("card", rf"(?:{_MASK})(?P<value>\d{{4}}){_END}"),
    ("ID", rf"{_START}\d{{3}}[ -]\d\d[ -]\d{{4}}{_END}"),  # US Social Security
    ("ID", rf"{_START}[A-Z]{{2}}(?: \d\d){{3}} [A-D]{_END}"),  # UK National Insurance
    (
        "ID",
        rf"(?i:{_ID_WORDS}){_LEAD}(?!(?:{_DATE}|20\d\d-20\d\d){_END})(?=(?:[A-Z-]{{0,7}}\d ?){{5}})"
        rf"(?P<value>[A-Z]{{0,6}}-?\d[A-Z\d]{{0,30}}(?:(?:-[A-Z\d]|[ .]\d)[A-Z\d]{{0,30}}){{0,20}}){_END}",
    ),
    ("phone", rf"(?i:{_PHONE_WORDS}){_LEAD}\.? ?(?P<value>\d{{3,4}}\.?\d{{4}})(?![ .-]?\d){_END}"),
    # A date is matched and then dropped, so that it cannot run into a number after it.
    ("phone", rf"{_START}(?:{_DATE})(?![-.]?\d)|{_PHONE}"),
    # The shapes of most passports and national cards.
    ("ID", rf"{_START}(?:[A-Z]{{1,2}} ?\d{{6,9}}[A-Z]?|\d{{8}}[A-Z]){_END}"),
)
_COMPILED = [(kind, re.compile(pattern)) for kind, pattern in _PATTERNS]
# Dates, ranges of years, decimals, versions, network addresses, and thousands set off by a space or a point.
_NOT_PHONE = re.compile(
    rf"{_DATE.replace('[-./]', '[-./ ]')}|(?:19|20)\d\d\D+(?:19|20)\d\d|\d+\.\d+|\d{{1,3}}(?:\.\d+){{3}}"
    r"|[1-9]\d?(?:[ .]\d{3}){1,2}(?:\.\d\d)?"
)
COUNTRY_CODE = re.compile(r"^\(?\+(?:1|\d{2,3}\b)")
_CAPTION = re.compile(f"{_ID_WORDS}|{_PHONE_WORDS}", re.IGNORECASE)
_BIRTH = re.compile(r"\b(?:born|birth ?(?:day|date)?|d\.?o\.?b)\b|出生|生日", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:19|20)\d\d"
_WHOLE_DATE = re.compile(
    rf"(?<!\d)(?:{_DATE}|{_MONTH} ?{_DAY}(?:, ?| ){_YEAR}|{_DAY}[ -]?{_MONTH}[ ,-]{{0,2}}{_YEAR}"
    rf"|{_YEAR} ?年 ?\d\d? ?月 ?\d\d? ?日|\d\d?/\d\d?/\d\d)(?!\d)",
    re.IGNORECASE,
)
_RESERVED_DOMAIN = re.compile(r"[@.](example\.(com|net|org)|example|test|invalid)$", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    kind: Kind
    start: int
    value: str

    @property
    def end(self) -> int:
        return self.start + len(self.value)

    @cached_property
    def letters(self) -> str:
        return letters_of(self.value)

    @property
    def masked(self) -> str:
        """Just enough of the value to find it by, for a message that may end up in a log."""
        return f"{self.value[:2]}…" if self.kind in ("email", "text") else f"…{self.value[-2:]}"

    @property
    def named(self) -> str:
        return f"{self.kind} {self.masked}"

    @property
    def is_reserved(self) -> bool:
        """Whether it is of a form that belongs to nobody."""
        if self.kind == "email":
            return bool(_RESERVED_DOMAIN.search(self.value))
        digits = digits_of(self.value)
        # `redact` writes 01/01/01 for a short date. Its other dates are before 1900, which no pattern here finds.
        if self.kind == "birth date":
            return digits == "010101"
        if re.search(r"55501\d\d$", digits) or (self.kind == "phone" and re.match(r"\d{1,3}0000", digits)):
            return True
        return digits.startswith("00" if len(digits) < 7 else "000")


def digits_of(text: str) -> str:
    return "".join(str(int(character)) for character in text if character.isdecimal())


def plain(text: str) -> str:
    """The text without accents and unseen marks, and with one kind of space, dash, apostrophe and letter width."""
    return text if text.isascii() else "".join(map(_plain_character, text))


@lru_cache(maxsize=10_000)
def _plain_character(character: str) -> str:
    if (category := unicodedata.category(character)) == "Cf":
        return ""
    if category == "Pd" or character == "\u2212":
        return "-"
    if character in "\u2018\u2019\u02bc":
        return "'"
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", character))
    return unicodedata.normalize("NFC", bare)


def letters_of(text: str) -> str:
    return re.sub(r"[\W_]", "", plain(text).casefold())


def texts_of(element: Element) -> tuple[str, str, str, str]:
    """An element's texts. Its resource id counts, since web pages and Compose build one from the content."""
    return element.text, element.description, element.hint, element.resource_id


def find_on_screen(screen: Screen, given: Sequence[str] = ()) -> list[Found]:
    """The personal data in the elements, with the numbers that only a caption beside them gives away."""
    texts = [text for element in screen.elements for text in texts_of(element)]
    found = [each for text in texts for each in find_personal(text, given)]
    labelled = [element for element in screen.elements if element.label]
    for place, element in enumerate(labelled):
        captions = [element.hint, element.description, element.short_id.replace("_", " ")]
        captions += [each.label for each in labelled[max(place - 1, 0) : place + 2]]
        found += find_captioned(element.label, captions)
    return found


def find_captioned(text: str, captions: Sequence[str]) -> list[Found]:
    """The text as a finding, if it is a bare number that one of the captions calls personal."""
    words = (word for each in captions if len(each) <= 30 for word in _CAPTION.findall(each))
    return [each for word in words for each in find_personal(f"{word} {text}") if each.value == text]


def find_birth_dates(texts: Sequence[str]) -> list[Found]:
    """Every whole date of a screen that speaks of birth, since the caption may head a column or stand far off."""
    if not any(map(_BIRTH.search, texts)):
        return []
    return [Found("birth date", 0, date) for text in texts for date in _WHOLE_DATE.findall(plain(text))]


def find_personal(text: str, given: Sequence[str] = (), known: Sequence[Found] = ()) -> list[Found]:
    """The personal data in a text, in order and without overlaps. `known` numbers were found elsewhere."""
    # An email comes before a given name, or the name would be cut out of it and the rest left.
    searches = [_COMPILED[0]]
    searches += [("text", given_pattern(each)) for each in sorted(given, key=len, reverse=True)]
    searches += _COMPILED[1:]
    letters = letters_of(text) if known else ""
    for number in sorted(known, key=lambda each: -len(each.value)):
        if number.letters in letters:
            whole = rf"(?<!\d)(?P<value>{given_pattern(number.value).pattern})(?!\d)"
            searches.append((number.kind, re.compile(whole, re.IGNORECASE)))
    rest = plain(text)
    # For each character of the plain text, where it stands in the original.
    places = [*(place for place, character in enumerate(text) for _ in plain(character)), len(text)]
    found: list[Found] = []
    for kind, pattern in searches:
        group = "value" if "value" in pattern.groupindex else 0
        for match in pattern.finditer(rest):
            if kind == "phone" and not group and not _is_phone(match[0]):
                continue
            start, end = match.span(group)
            # One character can stand for several, as a fraction does. It is taken whole.
            start, end = bisect_left(places, places[start]), bisect_right(places, places[end - 1])
            value = text[places[start] : places[end]]
            while unicodedata.category(value[-1]) == "Cf":
                value = value[:-1]
            if "\0" not in rest[start:end]:
                found.append(Found(kind, places[start], value))
                # What is found is blanked, so that a number beside it is seen on its own.
                rest = rest[:start] + "\0" * (end - start) + rest[end:]
    return sorted(found, key=lambda each: each.start)


@lru_cache(maxsize=10_000)
def given_pattern(value: str) -> re.Pattern[str]:
    """Matches the value in `plain` text, however it is cased, spaced or joined, but not inside a longer word."""
    words = re.findall(r"[^\s._'()-]+", plain(value)) or [value]
    body = r"(?:[\s._'()+-]|%20)*".join(re.sub(r"(?<=\d)(?=\d)", "[ -]?", re.escape(word)) for word in words)
    # Word boundaries apply to Latin letters only, since Chinese puts no spaces between words.
    before = "(?<![a-z])" if re.match("[A-Za-z]", words[0][0]) else ""
    after = "(?![a-z])" if re.match("[A-Za-z]", words[-1][-1]) else ""
    return re.compile(before + body + after, re.IGNORECASE)


def _is_phone(value: str) -> bool:
    digits = len(digits_of(value))
    return digits >= (9 if value.isdecimal() else 7) and not _NOT_PHONE.fullmatch(value)
