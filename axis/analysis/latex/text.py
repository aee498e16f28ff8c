"""Any text as LaTeX, and the room that it takes."""

import re
import unicodedata
from functools import lru_cache

from axis.files.text import inert

# Only what pdflatex can set with no package. Libraries of escapes also give commands that need other font encodings.
_SPECIAL = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': "''"},
    **{"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "*": "{*}", "`": "{`}"},
    **{"−": "$-$", "×": r"$\times$", "±": r"$\pm$", "·": r"$\cdot$", "≤": r"$\leq$", "≥": r"$\geq$"},
    **{"→": r"$\rightarrow$", "–": "--", "—": "---", "…": r"\dots{}"},
    **{"’": "'", "‘": "`", "“": "``", "”": "''"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "ł": r"\l{}", "Ł": r"\L{}"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
# A file that has a letter beyond those defines this, so that it needs no other file. pdflatex would stop at the letter.
UNICODE = r"\AxisChar"
_DEFINITION = r"\providecommand{\AxisChar}[2]{\ifdefined\Umathcode#2\else{\tiny[#1]}\fi}%"
# A long name may break after a separator, around a wide letter, and within a long run of letters.
_LONG_WORD = 20
_PIECE = re.compile(r"[^_/\-\u2e80-\uffff]{1,14}[_/\-]?|.")
# In ems of Computer Modern at 9 points. Other letters count 0.8, and wide ones 1.
_EMS = {
    **dict.fromkeys(".,:;!'[]il", 0.29),
    **dict.fromkeys(" -fj", 0.343),
    **dict.fromkeys("()Irst", 0.41),
    **dict.fromkeys("0123456789/acegoz", 0.515),
    **dict.fromkeys("bdhknpquvxy", 0.572),
    **dict.fromkeys("mMW%—…→", 1.06),
}


def escape(text: str) -> str:
    return " ".join(r"\allowbreak{}".join(map(_piece, pieces(word))) for word in words(text))


def prose(text: str) -> str:
    """Sentences, in which a negative number has a minus sign and a p-value stays on one line."""
    escaped = escape(re.sub(r"(?<=[ (\[])-(?=\d)", "−", text))
    return re.sub(r"\bp (=|\$<\$) (\d\.\d+)", lambda p: f"$p {p[1].strip('$')} {p[2]}$", escaped)


def number(text: str) -> str:
    return escape(text.replace("-", "−"))


def standalone(latex: str) -> str:
    return f"{_DEFINITION}\n{latex}" if UNICODE in latex else latex


def words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", inert(text)).split()


def pieces(word: str) -> list[str]:
    """The parts of a word between which a line may break."""
    return _PIECE.findall(word) if len(word) > _LONG_WORD or UNICODE in _piece(word) else [word]


def width(text: str, size: float = 9) -> float:
    """In points, and rather too much than too little."""
    return size * sum(_EMS.get(letter, 0.8 if letter < "\u2e80" else 1) for letter in " ".join(words(text)))


@lru_cache(maxsize=4096)
def lines(text: str, room: float, size: float = 9) -> int:
    """How many lines the text takes at most, even where pdflatex sets a letter's code in its place."""
    count, used = 1, 0.0
    for word in words(text):
        for piece in pieces(word):
            needed = width(piece, size) + 1.3 * size * _piece(piece).count(UNICODE)
            if used and used + needed > room + 0.01:
                count, used = count + 1, 0
            used += needed
        used += _EMS[" "] * size
    return count


@lru_cache(maxsize=4096)
def _piece(text: str) -> str:
    # Two hyphens would become a dash.
    return r"\/".join("".join(map(_character, part)) for part in re.split(r"(?<=-)(?=-)", text))


def _character(character: str) -> str:
    if character.isascii() or character in _SPECIAL:
        return _SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{UNICODE}{{{ord(character):04X}}}{{{character}}}"
