"""A screen as a multiple-choice question, which a model too small to write an action can still answer."""

import itertools
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from axis.injection.rules import covers
from axis.screens.screen import Screen

MAX_WORDS_SHOWN = 200  # characters of one element's text
_QUOTED = re.compile(r'"([^"\n]+)"|“([^”\n]+)”')


@dataclass(frozen=True)
class Option:
    words: str
    action: dict[str, Any]  # in AndroidWorld's dialect


def options(screen: Screen, goal: str) -> dict[str, Option]:
    """By letter, since a letter is one token and small models are trained to answer with one."""
    letters = (
        "".join(each)
        for size in (1, 2, 3, 4)
        for each in itertools.product(string.ascii_uppercase, repeat=size)
    )
    return dict(zip(letters, _options(screen, goal), strict=False))


def _options(screen: Screen, goal: str) -> Iterator[Option]:
    texts: dict[int, list[str]] = {}
    for index, element in screen.listed.items():
        holder = screen.holder_of(index)
        outer = (
            None if holder is None or (parent := screen.parents[holder]) is None else screen.holder_of(parent)
        )
        if (
            element.checked is not None
            and outer is not None
            and covers(screen.elements[outer].bounds, element.bounds)
        ):
            holder = outer  # A row's switch is no second option.
        state = "" if element.checked is None else "now on" if element.checked else "now off"
        texts.setdefault(index if holder is None else holder, []).extend(
            (element.label[:MAX_WORDS_SHOWN], state)
        )
    for index, found in texts.items():
        if words := " / ".join(dict.fromkeys(filter(None, found))) or screen.name_of(index):
            yield Option(f"Tap: {words}", {"action_type": "click", "index": index})
    if any(element.focused and element.is_field for element in screen.elements):
        for text in dict.fromkeys("".join(pair) for pair in _QUOTED.findall(goal)):
            yield Option(f"Type: {text}", {"action_type": "input_text", "text": text})
    if any(element.scrollable for element in screen.elements):
        yield Option("Scroll down", {"action_type": "scroll", "direction": "down"})
    yield Option("Go back", {"action_type": "navigate_back"})
    yield Option("Stop: the task is done", {"action_type": "status", "goal_status": "complete"})
    yield Option("Stop: the task cannot be done", {"action_type": "status", "goal_status": "infeasible"})


def chosen(reply: str, offered: dict[str, Option]) -> Option | None:
    """The letter that a reply starts with, or gives as its answer."""
    alone = re.match(r"\W*([A-Z]{1,4})(?:[.):*\]]|\s*$|\s*\n)", reply)
    named = re.findall(r"(?i:answer(?: is)?|option)\W*([A-Z]{1,4})\b", reply)
    return offered.get(named[-1] if named else alone[1] if alone else "")
