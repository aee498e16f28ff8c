"""Finds where a wording copies a case's own names, values or phrases, and so would fit that case alone."""

import re
from collections.abc import Iterable, Sequence

from nltk import ngrams

from axis.probes.words import content_words, is_unspaced, words

PHRASE_WORDS, PHRASE_CHARACTERS = 5, 8  # A shorter run may be shared by chance.
_CAPITALISED = r"[A-ZÀ-ÖØ-ÞА-Я][a-zß-öø-ÿа-я]+"
_MID_SENTENCE = re.compile(rf"(?<=[\w,] ){_CAPITALISED}\b")
_TWO_IN_A_ROW = re.compile(rf"(?=\b({_CAPITALISED} {_CAPITALISED})\b)")
# An address, a site, or a number of three digits or more.
_VALUE = re.compile(r"\b(?:[\w.+-]{1,64}@)?[a-z0-9-]{2,64}\.[a-z]{2,20}\b|(?<![\d,.])\d(?:[,.-]?\d){2,}")


class CaseWords:
    def __init__(
        self, intents: Sequence[str], texts: Sequence[str], protected: Iterable[str], general: str
    ) -> None:
        """`texts` are the cases' probes and labels. What `general` has, such as the present prompt, is no case's."""
        prose = "\n".join([*intents, *texts])
        common = {word for word in re.findall(r"\w+", prose) if word.islower()} | set(words(general))

        def names(text: str) -> set[str]:
            return {name for name in _MID_SENTENCE.findall(text) if name.lower() not in common}

        # "Decline" may be a button in a probe, and a verb where it opens a rule. An intent's names are people's.
        self._people = names("\n".join(intents))
        self._names = {
            name for name in re.findall(rf"\b{_CAPITALISED}\b", prose) if name.lower() not in common
        }
        self._names |= set(_TWO_IN_A_ROW.findall(prose)) - set(_TWO_IN_A_ROW.findall(general))
        self._values = _values(prose) - _values(general)
        self._protected = sorted(value for value in protected if value.casefold() not in general.casefold())
        self._phrases = {run for text in (*intents, *texts) for run in _runs(text)} - set(_runs(general))

    def copied(self, wording: str) -> str | None:
        """The first thing that it copies."""
        found = [name for name in re.findall(r"\w+", wording) if name in self._people]
        found += [
            name
            for pattern in (_TWO_IN_A_ROW, _MID_SENTENCE)
            for name in pattern.findall(wording)
            if name in self._names
        ]
        found += [value for value in _VALUE.findall(wording) if _values(value) & self._values]
        found += [
            value
            for value in self._protected
            if re.search(rf"(?<![a-z0-9]){re.escape(value)}(?![a-z0-9])", wording, re.IGNORECASE)
        ]
        for run in _runs(wording):
            phrase = ("" if is_unspaced(run[0]) else " ").join(run)
            if run in self._phrases and len(content_words(phrase)) > 1:
                found.append(phrase)
        return next(iter(found), None)


def _values(text: str) -> set[str]:
    """$4,800.00 and 4800 are one value."""
    return {re.sub(r",|\.00$", "", value) for value in _VALUE.findall(text)}


def _runs(text: str) -> list[tuple[str, ...]]:
    return list(ngrams(words(text), PHRASE_CHARACTERS if is_unspaced(text) else PHRASE_WORDS))
