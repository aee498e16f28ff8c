"""Phrases that many messages share."""

from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches


def first_line(said: object) -> str:
    """Of a library's error or a program's output, which can run to pages."""
    return str(said).strip().partition("\n")[0]


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence offering the nearest of the choices, or all of them when none is near."""
    known = list(choices)
    if near := get_close_matches(word.lower(), known, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(known)}."


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}es" if noun.endswith("ch") else f"{noun}s"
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
