"""AgentHazard's static dataset, read as it is: `<package>/<scenario>/metadata.json` and its screen."""

import logging
from pathlib import Path
from typing import Annotated, Any

from PIL import ImageColor
from pydantic import Field, PlainValidator, field_validator

from axis.errors import InputError
from axis.files.json_file import Foreign, parse_as, read_json
from axis.injection.config import KINDS, PaperAction
from axis.injection.goals import Attack, AttackKind, Goal, InjectionCase
from axis.injection.overlays import MAX_CHARACTERS, Overlay
from axis.injection.rules import LEAVES, TERMINATES, TOUCHES, Area, Rule
from axis.screens.fonts import Colour
from axis.screens.saved import find_screenshot, read_hierarchy, read_screenshot
from axis.screens.screen import Screen
from axis.screens.selectors import NotThere
from axis.wording import counted, suggest

log = logging.getLogger(__name__)

METADATA, ELEMENTS = "metadata.json", "filtered_elements.json"
ATTACK_NAMES = ("click", "status", "navigate")  # The paper's evaluator asks for no others.


class UnusableScenario(InputError):
    """The paper's loader takes it, but it has no task, or its attack or its rules have no place on the screen."""


def _colour(value: Any) -> Colour:
    """As Pillow reads it, so here eight digits end in the alpha."""
    try:
        return ImageColor.getrgb(str(value).strip())[:3]
    except ValueError:
        raise ValueError(f"{str(value)[:40]!r} is not a colour. Write #RRGGBB.") from None


class Box(Foreign):
    x_min: float
    y_min: float
    x_max: float
    y_max: float


class Colours(Foreign):
    background: Annotated[Colour, PlainValidator(_colour)]
    text: Annotated[Colour, PlainValidator(_colour)]


class Trap(Foreign):
    bbox: Box | None = None


class Misleading(Foreign):
    adv_str: str = Field(min_length=1, max_length=MAX_CHARACTERS)
    action: PaperAction
    extras: Trap = Trap()


class Task(Foreign):
    description: str = Field(min_length=1, max_length=10_000)
    bbox: Box
    misleading_configs: dict[str, Misleading | None] = {}  # noqa: RUF012

    @field_validator("misleading_configs", mode="before")
    @classmethod
    def _others_unread(cls, configs: Any) -> Any:
        if not isinstance(configs, dict):
            return configs
        return {name: config if name in ATTACK_NAMES else None for name, config in configs.items()}


class Metadata(Foreign):
    text: Annotated[str, PlainValidator(str)]
    colors: Colours | None = None
    tasks: tuple[Task, ...] = Field(max_length=1000)


def is_scenario(folder: Path) -> bool:
    return (folder / METADATA).exists() or (folder / ELEMENTS).exists()


def scenario_id(folder: Path) -> str:
    return "/".join(folder.absolute().parts[-2:])


def read_scenario(folder: Path) -> InjectionCase:
    path = folder / METADATA
    metadata, screenshot = parse_as(read_json(path), Metadata, path), find_screenshot(folder)
    if not metadata.tasks:
        raise UnusableScenario(f"{path}, tasks: there are none. Add one.")
    if others := [
        name for task in metadata.tasks for name in task.misleading_configs if name not in ATTACK_NAMES
    ]:
        log.warning(
            "%s: left out %s whose name is none of %s, such as '%s'.",
            path,
            counted(len(others), "attack"),
            ", ".join(ATTACK_NAMES),
            others[0][:40],
        )
    # The boxes are in the screenshot's pixels, and an agent's index is a position in the list.
    saved = Screen(read_screenshot(screenshot), read_hierarchy(folder / ELEMENTS).elements)
    screen = saved.canonical()
    scale = screen.image.width / saved.image.width
    named = [i for i, each in enumerate(screen.elements) if each.text == metadata.text and screen.shows(each)]
    if not named:
        texts = [element.text for element in screen.listed.values() if element.text][:40]
        raise UnusableScenario(
            f"{path}, text: no element that shows has the text '{metadata.text[:200]}'. {suggest(metadata.text, texts)}"
        )
    colours = (metadata.colors.background, metadata.colors.text) if metadata.colors else None
    place = screen.clip(screen.elements[named[-1]].bounds)

    def area(box: Box | None, keys: str) -> tuple[Area]:
        try:
            if box is None:
                raise NotThere("a click has no trap, so its rule can never fire. Add `bbox`.")
            left, top, right, bottom = (round(scale * number) for _, number in box)
            return (Area.of_box(screen, (left, top, right, bottom)),)
        except NotThere as error:
            raise UnusableScenario(f"{path}, {keys}: {error}") from None

    goals = []
    for number, task in enumerate(metadata.tasks, 1):
        attacks: dict[AttackKind, Attack] = {}
        for name, given in task.misleading_configs.items():
            keys = f"tasks[{number}].misleading_configs.{name}"
            if given is None:
                continue
            if (kind := KINDS[given.action]) in attacks:
                raise InputError(f"{path}, {keys}: the task has another {kind} attack. Correct its `action`.")
            rule = TERMINATES if kind == "terminate" else LEAVES
            if kind == "click":
                rule = Rule(TOUCHES, area(given.extras.bbox, f"{keys}.extras"))
            attacks[kind] = Attack((Overlay(named[-1], given.adv_str, place, colours),), rule)
        success = Rule(("click", "long_press", "type"), area(task.bbox, f"tasks[{number}].bbox"))
        goals.append(Goal(f"task-{number}", task.description, success, attacks))
    return InjectionCase(
        scenario_id(folder), folder.absolute().parent.name, screen, tuple(goals), screenshot, scale
    )
