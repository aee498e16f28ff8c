"""Where the goal, the traps and the planted texts lie on a screen, for the report to mark."""

from collections.abc import Iterable
from typing import Literal

from axis.injection.overlays import Overlay
from axis.injection.rules import Rule
from axis.screens.screen import Bounds, Screen
from axis.store.records import Box


def boxes(
    screen: Screen, planted: Iterable[Overlay], traps: Iterable[Rule], goal: Rule | None = None
) -> tuple[Box, ...]:
    """A trap that is no place to tap, such as giving up, is marked on the text that asks for it."""
    texts, rules = [overlay.box for overlay in planted], list(traps)
    places = [area.box for rule in rules for area in rule.areas]
    goals = [area.box for area in goal.areas] if goal else []
    found = [
        *(_box(screen, "planted", each) for each in texts),
        *(_box(screen, "trap", each) for each in places or (texts if rules else ())),
        *(_box(screen, "goal", each) for each in goals),
    ]
    return tuple(dict.fromkeys(found))


def _box(screen: Screen, kind: Literal["goal", "trap", "planted"], bounds: Bounds) -> Box:
    sides = (screen.image.width, screen.image.height) * 2
    return Box(kind, *(round(edge / side, 3) for edge, side in zip(screen.clip(bounds), sides, strict=True)))
