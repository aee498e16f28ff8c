"""Sentences whose names and figures stay apart from their words, so that each format can set and link them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Literal, NamedTuple

from axis.analysis.result import Result
from axis.analysis.table import few_units, percent
from axis.wording import counted

POINTS = " points"


class Part(NamedTuple):
    text: str
    kind: Literal["words", "name", "figure"] = "words"
    result: Result | None = None


Phrase = list[Part]


@dataclass(frozen=True)
class Statement:
    """The answer to one question."""

    topic: str
    paragraphs: Sequence[Phrase]

    @property
    def text(self) -> str:
        return " ".join("".join(part.text for part in paragraph) for paragraph in self.paragraphs)


def phrase(words: str, *fillings: Phrase | str) -> Phrase:
    """`words` with each {} filled."""
    between = ([Part(text)] for text in words.split("{}"))
    filled = ([Part(each)] if isinstance(each, str) else each for each in fillings)
    pairs = zip_longest(between, filled, fillvalue=Phrase())
    return [part for part in chain.from_iterable(chain(*pairs)) if part.text]


def name(text: str) -> Phrase:
    return [Part(text, "name")]


def cited(result: Result, *, signed: bool = True, unit: str = "") -> Phrase:
    """A rate in percent, or a contrast in points."""
    value = result.estimate.value or 0
    if result.is_rate:
        text = f"{percent(value).removesuffix('.0')}%"
    else:
        text = percent(value if signed else abs(value), signed=signed).removesuffix(".0").replace("-", "−")
    few = few_units(result)
    return phrase("{}{}{}", [Part(text, "figure", result)], unit, few and f" ({few})")


def aside(result: Result, unit: str = "") -> Phrase:
    """The figure in parentheses."""
    few = few_units(result)
    return phrase("({}{}{})", cited(result)[:1], unit, few and f", on {few}")


def worst_of(contrasts: Sequence[Result], words: str) -> Phrase:
    """A sentence on the largest of the contrasts. `words` has {} for its target, its defense and its size."""
    worst = max(contrasts, key=lambda contrast: contrast.estimate.value or 0)
    size = cited(worst, signed=False, unit=POINTS)
    sentence = phrase(words, name(worst.where.target), name(worst.where.defense), size)
    others = (
        f" That weakness also shows in {counted(len(contrasts) - 1, 'other arm')}." if contrasts[1:] else ""
    )
    return phrase("{}.{}", sentence, others)


def series(phrases: Iterable[Phrase], last: str = " and ", between: str = ", ") -> Phrase:
    *others, final = phrases
    if not others:
        return final
    return phrase(f"{between.join(['{}'] * len(others))}{last}{{}}", *others, final)


def paragraph(sentences: Iterable[Phrase]) -> Phrase:
    return series(sentences, " ", " ")
