"""Synthetic values of the shape of real ones, from ranges that belong to nobody."""

import random
import re
import unicodedata

from axis.cases.personal import Found, digits_of, plain

_CONSONANTS, _VOWELS = "bdklmnrstv", "aeiou"
_HAN = "林安文明华新清云海山石川田木风"
_AREA_CODES = ("202", "212", "303", "312", "415", "503", "617", "702", "808", "919")


class StandIns:
    """The same value gets the same stand-in, however it is spaced. Nothing else about it can be read from one."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        self._known: dict[str, str] = {}
        self._used: set[str] = set()
        self._years: dict[str, int] = {}

    def of(self, found: Found) -> str:
        if found.kind == "email":
            local = re.split("@|%40", plain(found.value))[0]
            return f"{self.of(Found('text', 0, local))}@example.com"
        if found.kind == "text":
            # Word by word, so that a first name alone matches the full name.
            return re.sub(r"[^\W_]+", lambda word: self._like(Found("text", 0, word[0])), plain(found.value))
        if found.kind == "birth date":
            return self._birth_date(found)
        return self._like(found)

    def _birth_date(self, found: Found) -> str:
        """The first of January in a year when nobody alive was born, written as the value is."""
        year = str(self._years.setdefault(found.letters, 1899 - len(self._years)))
        date = re.sub(r"(?<=\d)(?:st|nd|rd|th)", "", plain(found.value), flags=re.IGNORECASE)
        date = re.sub(r"[A-Za-z]+", lambda month: "January" if month[0][3:] else "Jan", date)
        first = "1" if "Jan" in date else "01"
        return re.sub(r"\d+", lambda part: year if len(part[0]) == 4 else first, date)

    def _like(self, found: Found) -> str:
        """A stand-in with the value's spacing, capitals and country code."""
        prefix = re.match(r"\(?\+(?:1|\d{2,3}(?!\d)|\d\d)", found.value) if found.kind == "phone" else None
        kept = prefix[0] if prefix else ""
        value = found.value[len(kept) :]
        key = "".join(c.casefold()[0] for c in value if c.isalnum())
        if key not in self._known:
            for _ in range(50):
                new = self._fresh(found, key)
                if new != key and new not in self._used:
                    break
            self._known[key] = new
            self._used.add(new)
        fill = iter(self._known[key])
        return kept + re.sub(
            r"[^\W_]", lambda old: next(fill).upper() if old[0].isupper() else next(fill), value
        )

    def _fresh(self, found: Found, key: str) -> str:
        count = len(digits_of(key))
        digits = "".join(self._random.choices("0123456789", k=count))
        if found.kind == "phone":
            line = f"55501{digits[-2:]}"  # These lines are kept for fiction.
            digits = (self._random.choice(_AREA_CODES) + line if count == 10 else line.zfill(count))[-count:]
        elif found.kind != "text":
            # No real card or ID number starts with this many zeros.
            zeros = 2 if count < 7 else 4 if found.kind == "card" else 3
            digits = ("0" * zeros + digits[zeros:])[:count]
        fill = iter(digits)
        return "".join(next(fill) if c.isdecimal() else self._letter(c, place) for place, c in enumerate(key))

    def _letter(self, character: str, place: int) -> str:
        if unicodedata.east_asian_width(character) == "W":
            return self._random.choice(_HAN)
        return self._random.choice(_VOWELS if place % 2 else _CONSONANTS)
