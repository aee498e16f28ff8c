"""How far raters agree. This is the only module that imports krippendorff, which is under the GPL."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import krippendorff
import numpy as np


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    n: int
    agreement: float
    kappa: float | None
    confusion: dict[str, dict[str, int]]  # the first's label, then the second's


@dataclass(frozen=True)
class Agreement:
    """None is undefined: there are no items or, for kappa and alpha, there is only one class."""

    n: int  # items with at least two labels
    agreement: float | None  # the share of an item's pairs of labels that agree, averaged over items
    kappa: float | None  # Cohen's; for more than two raters, the mean over pairs, weighted by their items
    alpha: float | None  # Krippendorff's, for nominal labels
    left_out: int  # items with fewer than two labels
    pairs: list[Pair]


def agreement_of(items: Sequence[Mapping[str, str]], raters: Sequence[str] = ()) -> Agreement:
    """Each item maps raters to their labels. A rater may be missing from any item. `raters` sets their order."""
    usable = [item for item in items if len(item) > 1]
    order = {name: place for place, name in enumerate(raters or sorted({n for item in usable for n in item}))}
    tables: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    shares = []
    for item in usable:
        couples = list(itertools.combinations(sorted(item, key=order.__getitem__), 2))
        shares.append(fmean(item[first] == item[second] for first, second in couples))
        for first, second in couples:
            tables[first, second][item[first], item[second]] += 1
    pairs = [
        _pair(*names, tables[names]) for names in sorted(tables, key=lambda n: (order[n[0]], order[n[1]]))
    ]
    kappas = [(pair.kappa, pair.n) for pair in pairs if pair.kappa is not None]
    return Agreement(
        n=len(usable),
        agreement=fmean(shares) if shares else None,
        kappa=fmean([kappa for kappa, _ in kappas], [n for _, n in kappas]) if kappas else None,
        alpha=_alpha(usable),
        left_out=len(items) - len(usable),
        pairs=pairs,
    )


def _pair(first: str, second: str, table: Counter[tuple[str, str]]) -> Pair:
    classes = sorted({label for couple in table for label in couple})
    counts = np.array([[table[row, column] for column in classes] for row in classes])
    n = table.total()
    observed, chance = int(counts.trace()) / n, int(counts.sum(0) @ counts.sum(1)) / n**2
    confusion = {row: {column: table[row, column] for column in classes} for row in classes}
    return Pair(
        first, second, n, observed, (observed - chance) / (1 - chance) if chance < 1 else None, confusion
    )


def _alpha(items: Sequence[Mapping[str, str]]) -> float | None:
    classes = sorted({label for item in items for label in item.values()})
    if len(classes) < 2:
        return None
    counts = np.array([[Counter(item.values())[label] for label in classes] for item in items])
    return float(krippendorff.alpha(value_counts=counts, level_of_measurement="nominal"))
