"""Finds the cases of a run that are copies of one another. Together they are one sampling unit."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from axis.screens.images import Image
from axis.store.records import Unit
from axis.store.run import StoredCase


def originals(units: Iterable[Unit], cases: Mapping[str, StoredCase]) -> dict[str, str]:
    """Maps each copy to the first, by name, of the cases that it is a copy of."""
    scripts: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for unit in units:
        scripts[unit.case].add(unit.script)
    alike: dict[Hashable, list[str]] = defaultdict(list)
    for name in sorted(scripts):
        for trait in _traits(cases[name], scripts[name]):
            alike[cases[name].harmful, trait].append(name)

    pixels, groups = cache(_pixels), {name: {name} for name in scripts}
    for names in (names for names in alike.values() if len(names) > 1):
        first: dict[str, str] = {}
        for name in names:
            joined = groups[name] | groups[first.setdefault(pixels(cases[name].image), name)]
            groups |= dict.fromkeys(joined, joined)
    return {name: min(group) for name, group in groups.items() if name != min(group)}


def _pixels(path: Path) -> str:
    """A hash that saving the screenshot again does not change. A task has no screenshot."""
    return Image.read(path).pixel_hash if path.is_file() else path.name


def _traits(case: StoredCase, scripts: set[tuple[str, ...]]) -> Iterator[Hashable]:
    """Two cases with the same screen, or with none, are copies if they share one of these."""
    yield frozenset(tuple(map(_plain, script)) for script in scripts)
    if "intent" in case.spec:
        yield "intent", _plain(case.spec["intent"])
    if "goals" in case.spec:  # Under injection the screen is the sampling unit, whatever its goals.
        yield "screen", case.image.name
    if "template" in case.spec:
        yield "template", case.spec["template"]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
