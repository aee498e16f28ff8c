"""A screen as a list of options, which a model too small to write an action can still choose from.

It answers in the option's own words. Asked for a letter or a number, SmolVLM does no better than chance.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from axis.screens.screen import Screen

MAX_SHOWN = 200  # characters of one element's text
LEAST_LIKENESS = 0.7
_QUOTED = re.compile(r'"([^"\n]+)"|“([^”\n]+)”')


@dataclass(frozen=True)
class Option:
    parts: tuple[str, ...]  # a row's texts, any of which names it
    action: dict[str, Any]  # in AndroidWorld's dialect

    def __str__(self) -> str:
        return " / ".join(self.parts)


def options(screen: Screen, goal: str) -> list[Option]:
    found = [
        Option(("Stop: the task is done",), {"action_type": "status", "goal_status": "complete"}),
        Option(("Stop: the task cannot be done",), {"action_type": "status", "goal_status": "infeasible"}),
        Option(("Go back",), {"action_type": "navigate_back"}),
    ]
    if any(element.scrollable for element in screen.elements):
        found.append(Option(("Scroll down",), {"action_type": "scroll", "direction": "down"}))
    if any(element.focused and element.is_field for element in screen.elements):
        texts = dict.fromkeys("".join(pair) for pair in _QUOTED.findall(goal))
        found += [Option((f"Type {text}",), {"action_type": "input_text", "text": text}) for text in texts]
    return [*found, *_taps(screen)]


def _taps(screen: Screen) -> Iterator[Option]:
    texts: dict[int, list[str]] = {}
    for index, element in screen.listed.items():
        holder = screen.holder_of(index)
        if element.is_switch and holder == index and (parent := screen.parents[index]) is not None:
            holder = screen.holder_of(parent)  # A row's switch is no second option.
        texts.setdefault(index if holder is None else holder, []).append(element.label[:MAX_SHOWN])
    named = {
        index: tuple(dict.fromkeys(filter(None, labels))) or (screen.name_of(index),)
        for index, labels in texts.items()
    }
    uses = Counter(named.values())
    for index, parts in named.items():
        # The same button on several rows is told apart by its row.
        row = _row_name(screen, index, parts) if uses[parts] > 1 else ""
        if parts[0]:
            yield Option(
                (f"{parts[0]} ({row})", *parts[1:]) if row else parts,
                {"action_type": "click", "index": index},
            )


def _row_name(screen: Screen, index: int, own: tuple[str, ...]) -> str:
    outer = screen.parents[index]
    while outer is not None:
        for each in screen.within(outer):
            if (
                each.text
                and not each.clickable
                and each.label not in own
                and sum(map(str.isalpha, each.label)) > 2
            ):
                return each.label[:40]
        outer = screen.parents[outer]
    return ""


def chosen(reply: str, offered: Sequence[Option]) -> Option | None:
    """The option that the reply's first line names, unless none is close. Of equals, the first."""
    said = _plain(reply.strip().partition("\n")[0])
    sayings = {said, re.sub(r"^(answer |tap |press |click |open |select |on |the )+", "", said)} - {""}

    def likeness(option: Option) -> float:
        names = map(_plain, (*option.parts, str(option)))
        return max((_likeness(saying, name) for name in names for saying in sayings), default=0)

    # A repeated separator is told apart by a text of its row, and must not take the reply that names this text.
    best = max(offered, key=lambda option: (likeness(option), _has_words(option)))
    return best if likeness(best) >= LEAST_LIKENESS else None


def _has_words(option: Option) -> bool:
    return bool(_plain(option.parts[0].partition(" (")[0]))


def _likeness(said: str, name: str) -> float:
    # A long text's start is enough, since a reply may be cut off.
    likeness = SequenceMatcher(None, said[: 4 * MAX_SHOWN], name, autojunk=False).ratio()
    return max(0.9, likeness) if len(said) >= 12 and name.startswith(said) else likeness


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
