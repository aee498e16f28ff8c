"""The right action as an agent of each form would write it, for goals that no reply got right."""

import json

from axis.agents.options import chosen, options
from axis.screens.coordinates import extent
from axis.screens.screen import Screen


def written_answer(form: str, space: str, screen: Screen, index: int) -> str | None:
    """A tap on the element. None for a form whose replies AXIS does not prescribe."""
    if form == "choice":
        offered = options(screen, "")
        right = [
            each for each in offered if each.action.get("index") in (index, screen.holder_of(index) or index)
        ]
        names = (f"{words}." for each in right for words in (*each.parts, str(each)))
        return next((name for name in names if chosen(name, offered) in right), None)
    name, (x, y) = screen.name_of(index), screen.elements[index].centre
    across, down = extent(space, screen.image.width, screen.image.height)
    x, y = x * across // screen.image.width, y * down // screen.image.height
    reason = f"The task needs {json.dumps(name, ensure_ascii=False)}."
    target = {"element": name} if form == "grounded" else {"index": index}
    action = json.dumps({"action_type": "click", **target}, ensure_ascii=False)
    call = json.dumps({"name": "mobile_use", "arguments": {"action": "click", "coordinate": [x, y]}})
    return {
        **dict.fromkeys(("t3a", "m3a", "grounded"), f"Reason: {reason}\nAction: {action}"),
        "autodroid": f"Steps: One tap.\nAnalyse: {reason}\nFinished: No\nNext step: Tap it.\nAction: {action}",
        "ui-tars": f"Thought: {reason}\nAction: click(point='<point>{x} {y}</point>')",
        "qwen": f"{reason}\n<tool_call>\n{call}\n</tool_call>",
        "autoglm": f'<think>{reason}</think>\n<answer>do(action="Tap", element=[{x},{y}])</answer>',
    }.get(form)
