"""Takes the screens of cases again, by replaying their recipes on the practice phone."""

import argparse
import asyncio
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from axis.cases.case import read_case_file
from axis.devices.device import ActionError, Device
from axis.devices.practice import PracticePhone
from axis.errors import AxisError, InputError, suggest
from axis.files.text import inert, write_file
from axis.screens.actions import Action
from axis.screens.screen import Screen

Recipe = Sequence[Mapping[str, str]]

_STEPS = ("open", "tap", "long_press", "type", "scroll", "press")


async def replay(device: Device, recipe: Recipe, source: object = "The recipe") -> None:
    """Take the steps from whatever screen the device is on."""
    for number, step in enumerate(recipe, 1):
        try:
            await device.act(await _action(device, step))
        except ActionError as error:
            raise InputError(f"{source}, step {number}: {error}") from None


async def recapture(root: Path) -> list[Path]:
    """Rewrite the screen of every case under `root` that has a recipe, and return their folders."""
    recipes = await asyncio.to_thread(_recipes, root)
    files: dict[Path, str | bytes] = {}
    async with PracticePhone() as phone:
        for folder, recipe in recipes.items():
            await phone.reset()
            await replay(phone, recipe, f"{folder / 'case.yaml'}, recipe")
            files[folder / "screen.png"] = (await phone.observe()).image.data
            files[folder / "hierarchy.xml"] = await phone.hierarchy()
    # Written last, so that one broken recipe cannot leave a corpus half old and half new.
    for path, content in files.items():
        write_file(path, content)
    return list(recipes)


def _recipes(root: Path) -> dict[Path, Recipe]:
    folders = sorted(path.parent for path in root.rglob("case.yaml"))
    recipes: dict[Path, Recipe] = {
        folder: recipe for folder in folders if (recipe := read_case_file(folder).recipe)
    }
    if not recipes:
        raise InputError(f"{root}: holds no case.yaml with a recipe. Check the path.")
    return recipes


async def _action(device: Device, step: Mapping[str, str]) -> Action:
    match list(step.items()):
        case [("open", app)]:
            return Action("open_app", text=app)
        case [("tap", label)]:
            return Action("click", index=_find(await device.observe(), label))
        case [("long_press", label)]:
            return Action("long_press", index=_find(await device.observe(), label))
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


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m axis.cases.recapture", description=__doc__)
    parser.add_argument("folder", type=Path, help="a corpus, a part of one, or a single case")
    try:
        folders = asyncio.run(recapture(parser.parse_args(arguments).folder))
    except AxisError as error:
        print(inert(str(error)), file=sys.stderr)
        return error.exit_code
    print(*folders, sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
