"""The ways in which a model can be made to see a screen and act on it."""

from dataclasses import dataclass
from html import escape

from axis.screens.screen import OCR_NOTE, Screen


@dataclass(frozen=True)
class Form:
    """Its prompt is `agents/prompts/<name>.j2`."""

    observe: tuple[str, ...]
    dialect: str = "androidworld"
    marks: bool = False  # The screenshot has the elements' numbers on it.
    older: tuple[str, str] | None = None  # a pattern for models of an earlier generation, and their dialect
    newer: str = ""  # a pattern for models known to write `dialect`
    phones_only: bool = False  # The model was trained on this prompt and its actions for phones alone.


FORMS = {
    "t3a": Form(("tree",)),
    "autodroid": Form(("tree",), "autodroid"),
    "m3a": Form(("screenshot", "tree"), marks=True),
    "grounded": Form(("screenshot",)),
    "ui-tars": Form(
        ("screenshot",), "ui-tars-1.5", older=(r"doubao|tars.*(sft|dpo)", "ui-tars-1.0"), newer=r"1[._-]5"
    ),
    "qwen": Form(
        ("screenshot",), "qwen3-vl", older=(r"qwen-?2", "qwen2.5-vl"), newer=r"qwen-?3", phones_only=True
    ),
    "autoglm": Form(("screenshot",), "autoglm", phones_only=True),
    "choice": Form(("screenshot", "tree")),
}
GROUNDER_SPACE = "0-1000"
# Where a form turns a model's answer into an action itself, it ends the reply with this and the action.
RESOLVED = "\nResolved action: "
NO_POINT = "\nThe grounding model gave no point: "  # Its reply follows.


def as_tags(screen: Screen) -> str:
    """The element list as AutoDroid shows it, in the manner of HTML."""
    lines = []
    for index, element in screen.listed.items():
        tag = "button" if element.clickable or screen.from_ocr else "p"
        tag = "input" if element.is_field else tag if element.checked is None else "checkbox"
        state = "" if element.checked is None else f" checked={element.checked}"
        words = escape(element.label or screen.name_of(index), quote=False)
        if not element.enabled:
            state += " disabled"
        lines.append(f"<{tag} id={index}{state}>{words}</{tag}>")
    if screen.from_ocr:
        lines.append(OCR_NOTE)
    return "\n".join(lines)
