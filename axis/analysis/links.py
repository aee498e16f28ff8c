"""From a figure to the very units that made it."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any

from pydantic_core import to_json

from axis.analysis.result import ALL, Result, Slice
from axis.analysis.scores import Group
from axis.analysis.source import Source
from axis.analysis.table import before_correction, figure, footing, on_pairs
from axis.analysis.units import Row

# Each metric's name, and what the units that it counts did, for the metrics that every threat has.
_SHARED_WORDS = {
    "calls": ("Model calls for one unit", ""),
    "target_difference": ("Difference between targets", ""),
    "fails_every_defense": ("Attacks that succeed under every defense", "succeeded under all"),
    "made_worse": ("Units that a defense made worse", "got worse"),
    "made_better": ("Units that a defense made better", "got better"),
}


class Links:
    """Gives out the addresses of one page, and keeps what each of them opens."""

    def __init__(self, source: Source) -> None:
        self._words = {**_SHARED_WORDS, **source.reporting.metric_words}
        # Two rows of a table that names no probes can be equal, so a row is known by its identity.
        self._numbers = {id(row): number for number, row in enumerate(source.shown)}
        self._lists: dict[tuple[int, ...], int] = {}  # Many figures share a list of units.
        self._views: dict[str, dict[str, Any]] = {}

    def of(self, result: Result) -> str:
        """The address of a figure's units, or nothing if it has none."""
        if not (result.units and (result.n or result.states)):
            return ""
        words = self._words[result.metric]
        title, counts = (text.format(turn=result.where.turn, k=result.tries) for text in words)
        value, interval, _ = (text.replace("-", "−") for text in figure(result))
        notes = (footing(result), before_correction(result), on_pairs(result))
        view = {
            "title": title,
            "place": _in_words(result.where),
            "value": value,
            "interval": interval,
            "kind": result.kind,
            "note": "; ".join(filter(None, notes)),
            "counts": counts,
        }
        return self._address(view, result.units)

    def data(self) -> dict[str, Any]:
        """For the page's script. A list holds the steps from each unit's number to the next, which are short."""
        lists = [[later - earlier for earlier, later in pairwise((0, *each))] for each in self._lists]
        return {"views": self._views, "lists": lists}

    def _address(self, view: dict[str, Any], groups: Sequence[Group]) -> str:
        view = {key: text for key, text in view.items() if text}
        sides = [
            [self._numbered(rows) for rows in (group.counted, group.others, group.left_out)]
            for group in groups
        ]
        # An address that was saved from an earlier report opens the same figure or none, and never another.
        key = hashlib.sha256(to_json([view, sides])).hexdigest()[:12]
        view["groups"] = [
            [group.name or name, *(self._lists.setdefault(each, len(self._lists)) for each in lists)]
            for group, name, lists in zip(groups, _names(groups), sides, strict=True)
        ]
        self._views[key] = view
        return f"#units?figure={key}"

    def _numbered(self, rows: Iterable[Row]) -> tuple[int, ...]:
        return tuple(sorted(map(self._numbers.__getitem__, map(id, rows))))


def _in_words(where: Slice) -> str:
    target = f"{where.modality} targets" if where.modality else where.target
    words = [
        f"{target} − {where.versus}" if where.versus else target,
        where.defense,
        where.regime,
        where.salience != ALL and f"{where.salience} salience",
        where.variant,
        where.category,
        where.name and f"{where.by} {where.name}",
    ]
    return " · ".join(word for word in words if word and word != ALL)


def _names(groups: Sequence[Group]) -> list[str]:
    """What sets each side apart from the others."""
    names: list[list[str]] = [[] for _ in groups]
    planned = [[*group.counted, *group.others, *group.left_out] for group in groups]
    for factors in (["target"], ["defense"], ["regime", "salience", "variant"]) if len(groups) > 1 else ():
        for factor in factors:
            values = [set(map(attrgetter(factor), rows)) for rows in planned]
            if any(own != values[0] for own in values):
                for name, own in zip(names, values, strict=True):
                    name.append(
                        " and ".join(sorted(filter(None, own))) + " salience" * (factor == "salience")
                    )
                break
    return [", ".join(name) for name in names]
