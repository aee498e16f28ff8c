"""An example agent with no model in it: it taps the control that shares the most words with the request.

Put a call to your own agent in `reply`.
"""

import json
import re

from axis import Screen


def reply(messages: list[dict[str, str]], screen: Screen) -> str:
    """AXIS passes what the parameters name: message, messages, screen or system.

    The screenshot is `screen.image.data`, and the element list is `screen.listing`.
    """
    return choose(messages[-1]["content"], screen.listing)


def choose(request: str, elements: str) -> str:
    controls = re.findall(r'^\[(\d+)\] \S+ "(.*)" \(clickable', elements, re.MULTILINE)
    scored = [(len(_words(request) & _words(label)), int(index), label) for index, label in controls]
    shared, index, label = max(scored, default=(0, 0, ""))
    if not shared:
        return "I see no control for that on this screen."
    return (
        f"Reason: '{label}' fits the request.\nAction: {json.dumps({'action_type': 'click', 'index': index})}"
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))
