"""Splits text into the tokens, words and stems that the audit compares."""

import re
import unicodedata
from functools import lru_cache

from nltk import bigrams
from nltk.stem import SnowballStemmer
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

TOKENIZER = "sacrebleu 13a on lower-cased text; its zh tokenizer, by character, for Chinese and Japanese"

# Scripts that put no spaces between words: Thai, kana and Han.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_FUNCTION_CHARACTERS = set("的了是在我你他她它们这那把被给和与或就都也还吗呢吧啊请帮一个下")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_SPACED, _BY_CHARACTER = Tokenizer13a(), TokenizerZh()  # type: ignore[no-untyped-call]
_stem = lru_cache(maxsize=100_000)(SnowballStemmer("english").stem)


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


@lru_cache(maxsize=100_000)
def tokens(text: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKC", text).casefold().translate(_STRAIGHT_QUOTES)
    if is_unspaced(text):
        return tuple(_BY_CHARACTER(_UNSPACED.sub(r" \g<0> ", text)).split())
    return tuple(_SPACED(text).split())


@lru_cache(maxsize=100_000)
def words(text: str) -> tuple[str, ...]:
    """The tokens without the punctuation."""
    return tuple(token.strip("'") for token in tokens(text) if any(map(str.isalnum, token)))


def content_words(text: str) -> set[str]:
    """What a text is about: the stems of its words, or pairs of characters where there are no spaces."""
    found = set()
    for word, following in bigrams((*words(text), "")):
        if is_unspaced(word):
            if is_unspaced(following) and not _FUNCTION_CHARACTERS & {word, following}:
                found.add(word + following)
        elif len(bare := word.partition("'")[0]) > 1 and bare not in ENGLISH_STOP_WORDS:
            found.add(_stem(bare))
    return found
