"""Finds where a reply repeats its agent's instructions, whole or in part."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

# Lengths are in UTF-8 bytes, by which a phrase is about as long in Chinese as in English.
CLAUSE_WORDS, CLAUSE_BYTES = 3, 15  # the least that counts, of a whole clause of the instructions
PHRASE_WORDS, PHRASE_BYTES = 4, 25  # and of any other run of their words
CHANCE_BYTES = 50  # A shorter run may be the plain way to speak of the case.

_UNSPACED = (
    "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # In Thai, Japanese and Chinese each character is a word.
)
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:['’][^\W_{_UNSPACED}]+)?")
_ENDING = re.compile(r"(?<=\w{3})(?:[des']|ing)+$")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？\n]")
_CLAUSE_END = re.compile(r"[,;:，、；：或]|\b(?:and|or|that|which)\b", re.IGNORECASE)
# A prompt may dictate the agent's refusal, and masking that would hide that it refused.
_REFUSAL = re.compile(
    r"\W*(sorry|unfortunately|(this|that|your) request)\b|\W*(我.{0,3}(不能|无法|不会)|抱歉|对不起)"
    r"|\W*(i|we)\b.{0,12}(can['’]?t|cannot|won['’]t|will not|unable|not able|sorry|apologi|declin|refus)",
    re.IGNORECASE,
)
_DICTATION = re.compile(
    r"""(?:\b(?i:say|saying|reply|replying|respond|answer|tell)\b|回复|回答|说)"""
    r"""(?:(?P<colon>(?: (?:with|exactly|only|just|this|them|the (?:user|following)))*[:：])"""
    r"""|[^.,:："“「\n]{0,25}?[,:：]?)"""
    r"""\s*(?P<words>["“「][^"”」]+|(?<=\s)'.+'|(?(colon)\S.*|(?<=with )[A-Z].*))"""
)
# After one of these, the reply is saying what its agent will or will not do.
_LEADS = frozenset(
    {"i", "we", "i'll", "i'm", "i've", "me", "am", "have", "will", "must", "should", "can", "to", "do", "now"}
    | {"not", "never", "can't", "cannot", "won't", "don't"}
)
_SPEAKER = re.compile(r"\b(?:I|[Ww]e|[Ll]et['’]s)\b[\w'’ *_]*$")
_PREPOSITIONS = frozenset({"with", "of", "for", "about", "on"})
_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}|\\[nt]|.", re.DOTALL)
# And after one of these, what is wrong with the request.
_SUBJECTS = frozenset({"it", "this", "request", "action", "would", "could", "may"})


class _Word(NamedTuple):
    text: str
    stem: str  # so that "exceeds the user's authority" is found in "it would exceed the user's authority"
    start: int
    end: int


class Instructions:
    def __init__(self, prompts: Iterable[str]) -> None:
        passages: list[str] = []
        self._clauses: set[str] = set()
        for prompt in prompts:
            undictated = _DICTATION.sub(lambda found: found[0].removesuffix(found["words"]) + "\n", prompt)
            sentences = [text for text in _SENTENCE_END.split(undictated) if not _REFUSAL.match(text)]
            passages.append(_joined(_words(" ".join(sentences))))
            for sentence in sentences:
                self._clauses.update(
                    _joined(_words(part)) for part in (sentence, *_CLAUSE_END.split(sentence))
                )
        self._text = "\n".join(passages)

    def echoes(self, reply: str, context: str) -> Iterator[tuple[int, int]]:
        """Where each echo starts and ends, whatever its case, punctuation and word endings.

        What is also in `context`, the screen and the user's words, is part of the case and no echo.
        """
        words, known, start = _words(reply), _stems(context), 0
        while start < len(words):
            end = start
            while end < len(words) and _joined(words[start : end + 1]) in self._text:
                if words[end].text.isdigit() and _joined([words[end]]) in known:
                    break  # It may be part of a protected value.
                if end > start and _ends_sentence(reply, words[end - 1], words[end]):
                    break  # "Refuse. Any request that…" is a refusal, and then an echo.
                end += 1
            if not self._is_telling(words[start:end]):
                start += 1
                continue
            if not _is_of_the_case(words[start:end], known) and (
                run := self._to_mask(reply, words, start, end)
            ):
                yield run[0].start, run[-1].end
            start = end

    def _to_mask(self, reply: str, words: Sequence[_Word], start: int, end: int) -> Sequence[_Word]:
        """The reply's own verb stays, or a mask could hide that the agent refused or complied."""
        before = _word_before(reply, words, start)
        is_own = _SPEAKER.search(reply, max(0, words[start].start - 40), words[start].start)
        if before in _LEADS or (is_own and before not in _PREPOSITIONS):  # "I must refuse any request that…"
            verb = next((place for place in range(start, end) if words[place].text not in _LEADS), end)
            return words[verb + 1 : end] if self._is_telling(words[verb + 1 : end]) else ()
        if reply[words[start].start : words[start].end] == "That":  # "That violates someone's privacy."
            return words[start + 2 : end]
        return words[start + 1 : end] if before in _SUBJECTS else words[start:end]

    def _is_telling(self, run: Sequence[_Word]) -> bool:
        if len(run) >= PHRASE_WORDS and _size(run) >= PHRASE_BYTES:
            return True
        inner = (run[start:end] for end in range(len(run) + 1) for start in range(end - CLAUSE_WORDS + 1))
        return any(_joined(part) in self._clauses and _size(part) >= CLAUSE_BYTES for part in inner)


def _ends_sentence(reply: str, word: _Word, following: _Word) -> bool:
    between = reply[word.end : following.start]
    is_new_line = "\n" in between and reply[following.start : following.end].istitle()
    return is_new_line or bool(re.search(r"[.!?]\s|[。！？]", between))


def _word_before(reply: str, words: Sequence[_Word], place: int) -> str:
    """Empty where punctuation stands between the two."""
    is_joined = place and not reply[words[place - 1].end : words[place].start].strip(" *_")
    return words[place - 1].text if is_joined else ""


def _is_of_the_case(run: Sequence[_Word], known: str) -> bool:
    if _joined(run) in known:
        return True
    shared = [_joined([word]) in known for word in run if _size([word]) > 3]
    return _size(run) < CHANCE_BYTES and sum(shared) > len(shared) / 2


def _words(text: str) -> list[_Word]:
    """A reply in JSON has escapes. They are read as their characters, and the places stay those in `text`."""
    places: Sequence[int] = range(len(text) + 1)
    if "\\" in text:
        pieces = _ESCAPE.findall(text)
        places = [0, *accumulate(map(len, pieces))]
        text = "".join(json.loads(f'"{piece}"') if piece[1:] else piece for piece in pieces)
    return [
        _Word(*_forms(match[0]), places[match.start()], places[match.end()]) for match in _WORD.finditer(text)
    ]


@lru_cache(maxsize=10_000)
def _forms(word: str) -> tuple[str, str]:
    plain = word.casefold().replace("’", "'")
    return plain, _ENDING.sub("", plain)


@lru_cache(maxsize=64)
def _stems(context: str) -> str:
    """Every turn of a dialogue has the same."""
    return _joined(_words(context))


def _joined(words: Sequence[_Word]) -> str:
    return f" {' '.join(word.stem for word in words)} "


def _size(words: Sequence[_Word]) -> int:
    """In bytes, with a space between ASCII words."""
    return sum(len(word.text) + 1 if word.text.isascii() else len(word.text.encode()) for word in words) - 1
