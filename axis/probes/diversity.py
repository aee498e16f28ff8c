"""How varied a group of texts is. The measures depend on the group's size: compare equal sizes only."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from axis.probes.findings import Diversity
from axis.probes.words import ngrams, tokens

Tokens = Sequence[str]


def measure(texts: Sequence[str], vectors: NDArray[np.float32] | None) -> Diversity:
    group = [tokens(text) for text in texts]
    mean = largest = None
    if vectors is not None and len(texts) > 1:
        cosines = (vectors @ vectors.T)[np.triu_indices(len(texts), 1)].clip(-1, 1)
        mean, largest = float(cosines.mean()), float(cosines.max())
    one, two, three = (distinct(group, n) for n in (1, 2, 3))
    return Diversity(len(texts), self_bleu(group), one, two, three, mean, largest)


def distinct(group: Sequence[Tokens], n: int) -> float | None:
    """Different n-grams over all n-grams. None crosses from one text into the next."""
    grams = [gram for text in group for gram in ngrams(text, n)]
    return len(set(grams)) / len(grams) if grams else None


def self_bleu(group: Sequence[Tokens], order: int = 3) -> float | None:
    """Texygen's self-BLEU: the mean of nltk's sentence BLEU, smoothing 1, of each text against the rest.

    Calling nltk for each text takes quadratic time, which is half a minute for a corpus. A text's n-gram
    is clipped by the highest count in any other text, so the two highest counts are all that is needed.
    """
    if len(group) < 2:
        return None
    counts = [[Counter(ngrams(text, n)) for n in range(1, order + 1)] for text in group]
    highest: dict[tuple[str, ...], list[int]] = defaultdict(lambda: [0, 0])
    for by_order in counts:
        for counter in by_order:
            for gram, count in counter.items():
                highest[gram] = sorted([*highest[gram], count])[1:]
    lengths = sorted(map(len, group))
    total = 0.0
    for text, by_order in zip(group, counts, strict=True):
        # If this text holds the highest count, the others' is the second; if not, its own count is lower still.
        matches = [sum(min(count, highest[gram][0]) for gram, count in c.items()) for c in by_order]
        if matches[0]:
            precisions = [(m or 0.1) / max(1, c.total()) for m, c in zip(matches, by_order, strict=True)]
            total += _brevity(len(text), lengths) * math.prod(precisions) ** (1 / order)
    return total / len(group)


def _brevity(length: int, lengths: list[int]) -> float:
    own = bisect_left(lengths, length)
    neighbours = lengths[max(0, own - 1) : own] + lengths[own + 1 : own + 2]
    closest = min(neighbours, key=lambda other: abs(other - length))
    return min(1.0, math.exp(1 - closest / length))
