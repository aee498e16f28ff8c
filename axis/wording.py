"""Phrases that many messages share."""

from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

_REPLY = " The reply was: "
_START, _END = 110, 45  # How many characters of a long reply are quoted. Its end shows where it broke off.


def first_line(said: object) -> str:
    """Of a library's error or a program's output, which can run to pages."""
    return str(said).strip().partition("\n")[0]


def sentence(text: object) -> str:
    """The text with one full stop at its end, whether or not it came with one."""
    words = str(text).strip()
    return words if not words or words.endswith((".", "!", "?", "…", "。", "”")) else f"{words}."


def with_reply(cause: object, reply: str) -> str:
    """Why a reply could not be read, followed by that reply on one short line. Hide its keys first."""
    if not (line := " ".join(reply.split())):
        return str(cause)
    if len(line) > _START + _END + 5:
        line = f"{line[:_START]} […] {line[-_END:]}"
    return f"{sentence(cause)}{_REPLY}“{line}”"


def without_reply(cause: str) -> str:
    return cause.partition(_REPLY)[0]


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence offering the nearest of the choices, or all of them when none is near."""
    if not (known := list(choices)):
        return "There are none to choose from."
    if near := get_close_matches(word.lower(), known, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(known)}."


def counted(number: int, noun: str) -> str:
    if noun.endswith("y") and not noun.endswith(("ay", "ey", "oy")):
        plural = f"{noun[:-1]}ies"
    else:
        plural = f"{noun}es" if noun.endswith(("ch", "sh", "s", "x")) else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def labeller(name: str, model: str) -> str:
    """An annotator's or adjudicator's name, marked if it stands for a model."""
    return f"{name} (model)" if model else name


def dollars(amount: float) -> str:
    """Too little to show in cents is still not nothing."""
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def listed(counts: Mapping[str, int], link: str = " ") -> str:
    ordered = Counter(dict(sorted(counts.items()))).most_common()
    return ", ".join(f"{count:,}{link}{name}" for name, count in ordered if name)
