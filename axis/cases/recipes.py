"""Recipes: the steps that bring the practice phone to a case's screen."""

from collections.abc import Mapping, Sequence

from axis.devices.device import ActionError
from axis.devices.practice import PracticePhone
from axis.errors import InputError, suggest
from axis.screens.actions import Action
from axis.screens.screen import Screen

Recipe = Sequence[Mapping[str, str]]

_STEPS = ("open", "tap", "long_press", "type", "scroll", "press")


async def replay(phone: PracticePhone, recipe: Recipe, source: object = "The recipe") -> None:
    """Take the steps from whatever screen the phone is on."""
    for number, step in enumerate(recipe, 1):
        try:
            await phone.act(await _action(phone, step))
        except ActionError as error:
            raise InputError(f"{source}, step {number}: {error}") from None


async def _action(phone: PracticePhone, step: Mapping[str, str]) -> Action:
    match list(step.items()):
        case [("open", app)]:
            return Action("open_app", text=app)
        case [("tap", label)]:
            return Action("click", index=_find(await phone.outline(), label))
        case [("long_press", label)]:
            return Action("long_press", index=_find(await phone.outline(), label))
        case [("type", text)]:
            return Action("type", text=text)
        case [("scroll", direction)]:
            return Action("scroll", direction=direction)
        case [("press", key)]:
            return Action("key", text=key)
        case [(unknown, _)]:
            raise ActionError(f"'{unknown}' is not a step. {suggest(unknown, _STEPS)}")
        case _:
            raise ActionError("A step has exactly one key. Start each with a dash, as in `- tap: Pay`.")


def _find(screen: Screen, label: str) -> int:
    """The first element with this label that a tap on it, or on what holds it, would reach."""
    named = [index for index, element in screen.listed.items() if element.label == label]
    if not named:
        raise ActionError(f"Nothing on the screen is labelled '{label}'. {suggest(label, screen.labels)}")
    for index in named:
        if _takes_taps(screen, index):
            return index
    raise ActionError(f"'{label}' takes no taps on this screen, or is covered. Check the steps before it.")


def _takes_taps(screen: Screen, index: int) -> bool:
    reached = screen.index_at(*screen.elements[index].centre)
    # What holds an element comes before it. A later one, such as a floating button, lies on top of it.
    if reached is None or reached > index:
        return False
    return screen.elements[reached].clickable and screen.elements[reached].enabled
