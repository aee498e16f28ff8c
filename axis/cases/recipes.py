"""Recipes: the steps that bring the practice phone or a browser to a case's screen."""

import asyncio
import time
from collections.abc import Mapping, Sequence

from axis.devices.device import ActionError, Device, outline_of
from axis.devices.web.passwords import address_with_passwords, secret_fault, with_passwords
from axis.errors import InputError
from axis.screens.actions import Action
from axis.screens.screen import Screen
from axis.screens.selectors import is_selector, locate
from axis.wording import suggest

Recipe = Sequence[Mapping[str, str]]

_STEPS = ("open", "tap", "click", "long_press", "type", "scroll", "press", "wait")
PATIENCE_SECONDS = 10  # for a web page to show what a step names


async def replay(phone: Device, recipe: Recipe, source: object = "The recipe") -> None:
    """Take the steps from whatever screen the phone is on."""
    for number, step in enumerate(recipe, 1):
        try:
            await take_step(phone, step)
        except ActionError as error:
            raise InputError(f"{source}, step {number}: {error}") from None


async def take_step(device: Device, step: Mapping[str, str]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        screen = await outline_of(device)
        try:
            action = action_for(step, screen)
            break
        except ActionError:
            if screen.platform != "web" or check_step(step) or "type" in step or time.monotonic() > deadline:
                raise
        await asyncio.sleep(0.2)
    await device.act(action)


def check_step(step: Mapping[str, str]) -> str | None:
    """What is wrong with the step's form, if anything."""
    if len(step) != 1:
        return "A step has exactly one key. Start each with a dash, as in `- tap: Pay`."
    if fault := secret_fault(step.get("open", "")):
        return fault
    return next((f"'{key}' is not a step. {suggest(key, _STEPS)}" for key in step if key not in _STEPS), None)


def action_for(step: Mapping[str, str], screen: Screen) -> Action:
    if fault := check_step(step):
        raise ActionError(fault)
    ((verb, value),) = step.items()
    if verb in ("tap", "click", "long_press"):
        return Action("long_press" if verb == "long_press" else "click", index=_find(screen, value))
    if verb == "wait":
        if not any(value in label for label in screen.labels):
            raise ActionError(f"Nothing on the screen says '{value}'. {suggest(value, screen.labels)}")
        return Action("screenshot")
    if verb == "type":
        return Action("type", text=with_passwords(value))
    if verb == "open":
        return Action("open_app", text=address_with_passwords(value))
    return Action("scroll", direction=value) if verb == "scroll" else Action("key", text=value)


def _find(screen: Screen, label: str) -> int:
    """The first element with this label that a tap on it, or on what holds it, would reach."""
    named = [index for index, element in screen.listed.items() if element.label == label]
    # A field that is filled in has its value for a label.
    named += [index for index, element in screen.listed.items() if element.description == label]
    if not named and is_selector(label):
        try:
            named = [locate(screen, label)]
        except ValueError as error:
            raise ActionError(str(error)) from None
    if not named:
        raise ActionError(f"Nothing on the screen is labelled '{label}'. {suggest(label, screen.labels)}")
    if screen.platform == "web":  # A dialog listens for clicks, and its title often repeats its button.
        named.sort(key=lambda index: not screen.elements[index].clickable)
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
