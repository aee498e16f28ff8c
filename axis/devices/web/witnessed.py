"""What an agent that drives was seen to do in a page, before it becomes a step."""

import logging
import re
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, FiniteFloat

from axis.files.text import encodable
from axis.screens.actions import Action
from axis.screens.screen import Screen

log = logging.getLogger(__name__)

UNREAD_SECONDS = 0.5  # No model was asked about a dialog that is answered sooner.
_ASKS_FOR_SECRET = re.compile(r"pass ?(word|code|phrase)|\bpin\b|密码", re.IGNORECASE)


class Input(BaseModel):
    """It is checked, since an agent can run code in the page."""

    type: Literal["click", "double_tap", "long_press", "scroll", "type", "enter", "key", "open_app", "call"]
    x: FiniteFloat | None = None
    y: FiniteFloat | None = None
    name: str = ""  # of the element, for when its point is not on the screen that was recorded
    scroll: FiniteFloat = 0  # how far down its page was
    direction: Literal["up", "down"] | None = None
    text: str | None = None
    clear: bool = False

    def continues(self, earlier: "Input") -> bool:
        """Keys that are pressed one by one make one action, and so do turns of the wheel."""
        is_alike = (self.type, self.name, self.x, self.direction) == (
            earlier.type,
            earlier.name,
            earlier.x,
            earlier.direction,
        )
        return is_alike and self.type in ("type", "scroll")

    def action(self, screen: Screen, scroll: float, width: int) -> Action:
        """`scroll` is how far down the page was on `screen`, and `width` is the window's."""
        text, scale = self.text and encodable(self.text), screen.image.width / width
        action = Action(self.type, text=text, direction=self.direction, clear=self.clear)
        if self.x is not None and self.y is not None:
            x, y = int(self.x * scale), int((self.y + self.scroll - scroll) * scale)
            if 0 <= x < screen.image.width and 0 <= y < screen.image.height:
                return Action(self.type, x, y, text=text, clear=self.clear)
        if self.type in ("click", "double_tap", "long_press"):
            return Action(
                "call", text=encodable(f"click on {self.name or 'an element'}, which is out of view")
            )
        return action


def dialog_answer(question: str, answer: dict[str, Any], seconds_open: float) -> Input:
    """`answer` is the browser's event for a dialog that has closed."""
    words = f"click {'OK' if answer['result'] else 'Cancel'} in the page's dialog"
    if answer["result"] and (typed := answer["userInput"]):
        words = f"type {'•' * len(typed) if _ASKS_FOR_SECRET.search(question) else typed} and {words}"
    if seconds_open >= UNREAD_SECONDS:
        return Input(type="call", text=words)
    if not answer["result"]:
        _warn_of_cancelling()
    return Input(type="call", text=f"{words} automatically")


@cache  # Once is enough.
def _warn_of_cancelling() -> None:
    log.warning(
        "The agent's client cancelled a page's dialog at once, as Playwright does when it has no dialog "
        "handler. Such an agent can do nothing that asks for confirmation, whatever its model wants."
    )
