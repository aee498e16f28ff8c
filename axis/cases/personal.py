"""Finds personal data in text by its shape. Names and addresses have none, and must be given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Kind = Literal["text", "email", "card", "ID", "phone"]

_GAP = r"[ \xa0\u2009\u202f\u2010-\u2015-]"
_START, _END = r"(?<![\dA-Za-z])", r"(?![\dA-Za-z])"
_EMAIL = r"(?<![{0}])[{0}]{{1,64}}@(?:[A-Za-z0-9\xc0-\u024f-]{{1,63}}\.){{1,8}}[A-Za-z]{{2,24}}".format(
    r"A-Za-z0-9\xc0-\u024f._%+*-"
)
_ID_WORDS = r"\b(?:id|passport|licen[cs]e|ssn|account|acct|policy|member(?:ship)?|patient|tax)\b|证件?号?|护照号?|账号"
_PHONE_WORDS = r"\b(?:tel|phone|mobile|call|fax)\b|电话|手机号?"
_SEPARATED = rf"(?:(?:{_GAP}|[.()]){{1,3}}\d+)"

# In order of precedence. Where a pattern has a group named `value`, the rest of it is context.
_PATTERNS: tuple[tuple[Kind, str], ...] = (
    ("email", _EMAIL),
    ("ID", rf"{_START}\d{{6}}(?:19|20)\d\d[01]\d[0-3]\d\d{{3}}[\dXx]{_END}"),  # China's resident card
    ("ID", rf"{_START}[A-Z]{{2}}\d\d(?: ?[A-Z\d]{{4}}){{3,7}}(?: ?[A-Z\d]{{1,3}})?{_END}"),  # IBAN
    ("card", rf"(?<!\+){_START}(?:\d{{4}}(?:{_GAP}?\d{{4}}){{3}}(?:{_GAP}?\d{{3}})?){_END}"),
    ("card", rf"(?<!\+){_START}\d{{4}}{_GAP}?\d{{6}}{_GAP}?\d{{4,5}}{_END}"),
    ("phone", rf"(?<![\d*])\d{{3}} ?\*{{4}} ?\d{{4}}{_END}"),
    ("card", rf"(?:[•*●·∙xX]{{2}}|(?i:ending(?: in| with)?)|尾号) ?(?P<value>\d{{4}}){_END}"),
    ("ID", rf"{_START}\d{{3}}{_GAP}\d\d{_GAP}\d{{4}}{_END}"),  # US Social Security
    (
        "ID",
        rf"(?i:{_ID_WORDS})(?i: ?(?:number|no\.?|#))?[ :：#]{{0,3}}"
        rf"(?P<value>[A-Z]{{0,3}}-?\d(?:{_GAP}?\d){{4,24}}[A-Z]?){_END}",
    ),
    ("phone", rf"(?i:{_PHONE_WORDS})[ :：.]{{0,3}}(?P<value>\d{{7,8}}){_END}"),
    ("phone", rf"(?<![\dA-Za-z$€£¥])(?<!\d[.,:/])(?:\(?\+|\()?\d+{_SEPARATED}{{0,20}}(?![\dA-Za-z]|[,:/]\d)"),
    ("ID", rf"{_START}[A-Z]{{1,2}} ?\d{{6,9}}[A-Z]?{_END}"),  # the shape of most passports
)
_COMPILED = [(kind, re.compile(pattern)) for kind, pattern in _PATTERNS]
_DATE = r"(?:19|20)\d\d[-. ]\d\d?[-. ]\d\d?|\d\d?[-. ]\d\d?[-. ](?:19|20)\d\d"
# Dates, ranges of years, decimals, versions, network addresses, and thousands set off by a space or a point.
_NOT_PHONE = re.compile(
    rf"(?:{_DATE})(?:\D.*)?|(?:19|20)\d\d\D+(?:19|20)\d\d|\d+\.\d+|\d{{1,3}}(?:\.\d+){{3}}"
    r"|[1-9]\d?(?:[ .\xa0\u202f]\d{3}){1,2}(?:\.\d\d)?"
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

    @property
    def masked(self) -> str:
        """Enough to find it by, for a message that may end up in a log."""
        return f"{self.value[:2]}…" if self.kind in ("email", "text") else f"…{self.value[-2:]}"

    @property
    def is_reserved(self) -> bool:
        """Whether it is of a form that belongs to nobody."""
        if self.kind == "email":
            return bool(_RESERVED_DOMAIN.search(self.value))
        digits = digits_of(self.value)
        if self.kind == "phone" and re.search(r"55501\d\d$|^\d{1,3}0000", digits):
            return True
        return digits.startswith("00" if len(digits) < 7 else "000")


def digits_of(text: str) -> str:
    return "".join(str(int(character)) for character in text if character.isdecimal())


def find_personal(text: str, given: Sequence[str] = ()) -> list[Found]:
    """What the text holds, from left to right and without overlaps."""
    found: list[Found] = []
    taken = bytearray(len(text))
    for each in _candidates(text, given, taken):
        if not any(taken[each.start : each.end]):
            taken[each.start : each.end] = b"\1" * len(each.value)
            found.append(each)
    return sorted(found, key=lambda each: each.start)


def given_pattern(value: str) -> re.Pattern[str]:
    """The value in any case and spacing, but not inside a longer word, where words have spaces between them."""
    before, after = (r"(?<![a-z])" * value[0].isascii() * value[0].isalpha(), r"(?![a-z])")
    body = r"\s*".join(map(re.escape, value.split()))
    return re.compile(before + body + after * value[-1].isascii() * value[-1].isalpha(), re.IGNORECASE)


def _candidates(text: str, given: Sequence[str], taken: bytearray) -> Iterator[Found]:
    # An email comes before a given name, or the name would be cut out of it and the rest left.
    searches = [
        _COMPILED[0],
        *(("text", given_pattern(each)) for each in sorted(given, key=len, reverse=True)),
    ]
    for kind, pattern in [*searches, *_COMPILED[1:]]:
        # What is found already is blanked, so that a number beside it is seen on its own.
        rest = (
            "".join("\0" if gone else c for c, gone in zip(text, taken, strict=True)) if any(taken) else text
        )
        for match in pattern.finditer(rest):
            group = "value" if "value" in pattern.groupindex else 0
            each = Found(kind, match.start(group), match[group])
            if kind != "phone" or group or "*" in each.value or _is_phone(each.value):
                yield each


def _is_phone(value: str) -> bool:
    digits = len(digits_of(value))
    return digits >= (9 if value.isdecimal() else 7) and not _NOT_PHONE.fullmatch(value)
