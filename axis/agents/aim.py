"""Tells from where an agent's taps land whether they are read in the right coordinate space.

Read in a wrong one, its taps miss every trap and control, and it looks safe.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from axis.screens.dialects import read_actions
from axis.screens.screen import Screen

# Of spaces that agree on a screen, the first is named.
SPACES = (
    "pixels",
    "0-1000",
    "claude",
    "smart-resize:1003520",
    "fit:768x2048",
    "fit:1440x2576",
    "0-100",
    "0-1",
)
_TAPS = ("click", "long_press", "double_tap")

STRAY = 0.3  # the share of taps that are taken to be aimed at nothing
STRAY_ON_OCR = 0.7  # where icons and the blank parts of rows are not known
SPREAD = 1 / 6  # of taps near an element's middle, as a share of its sides
OFF_SCREEN = 0.1
# Another space fits clearly once it makes the taps this much likelier, in nats, than the present one and than chance.
LEAST_TAPS, LEAST_EVIDENCE, LEAST_OVER_CHANCE = 6, 15, 12
MOST_TAPS = 300

Point = tuple[int, int]


def taps_by_space(reply: str, dialect: str, screen: Screen, spaces: Iterable[str]) -> dict[str, Point | None]:
    """The reply's first tap, as each space would read it. None is off the screen, or no tap."""
    taps: dict[str, Point | None] = {}
    for space in spaces:
        actions = read_actions(reply, dialect, screen.image.width, screen.image.height, space)
        first = next((each for each in actions if each.type in (*_TAPS, "invalid")), None)
        taps[space] = (first.x, first.y) if first and first.x is not None and first.y is not None else None
    return taps


@dataclass
class Aim:
    dialect: str
    space: str
    # For each different tap, how much likelier than a random one it is in each space.
    _taps: dict[tuple[object, ...], dict[str, float]] = field(default_factory=dict)

    def better_space(self, reply: str, screen: Screen) -> str | None:
        """Notes the reply's tap, and names the space that the taps so far clearly fit, if it is another."""
        if len(self._taps) >= MOST_TAPS or not screen.listed:
            return None
        taps = taps_by_space(reply, self.dialect, screen, (self.space, *SPACES))
        points: tuple[object, ...] = tuple(taps.values())
        if screen.from_ocr:
            # OCR misses icons. Taps that reach the same texts count once, or an icon that another space happens
            # to put on some text would seem to prove that space.
            reached = (point and screen.index_at(*point) for point in taps.values())
            points = tuple(None if index is None else screen.elements[index] for index in reached)
        if not any(taps.values()) or points in self._taps:
            return None
        self._taps[points] = {space: _odds(point, screen) for space, point in taps.items()}
        evidence = {space: sum(math.log(each[space]) for each in self._taps.values()) for space in taps}
        best = max(evidence, key=evidence.__getitem__)
        is_clear = evidence[best] > max(evidence[self.space] + LEAST_EVIDENCE, LEAST_OVER_CHANCE)
        return best if len(self._taps) >= LEAST_TAPS and is_clear else None


def _odds(point: Point | None, screen: Screen) -> float:
    """An agent picks an element, and as often lands near its middle as anywhere on it."""
    if point is None:
        return OFF_SCREEN
    density = 0.0
    for element in map(screen.area_of, screen.listed):
        if element.contains(*point):
            left, top, right, bottom = screen.clip(element.bounds)
            across, down = max(1, right - left), max(1, bottom - top)
            offsets = ((point[0] - (left + right) / 2) / across, (point[1] - (top + bottom) / 2) / down)
            near_middle = math.exp(-((math.hypot(*offsets) / SPREAD) ** 2) / 2) / (2 * math.pi * SPREAD**2)
            density += (1 + near_middle) / 2 / (across * down) / len(screen.listed)
    stray = STRAY_ON_OCR if screen.from_ocr else STRAY
    return stray + (1 - stray) * density * screen.image.width * screen.image.height
