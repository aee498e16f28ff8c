"""A goal's screen beside its attacked versions, for people to check them by."""

from collections.abc import Mapping

import PIL.Image
from PIL import ImageDraw

from axis.injection.goals import AttackKind, Goal
from axis.screens.marks import OTHER, THIRD_PARTY, side_by_side
from axis.screens.screen import Screen


def draw_attacks(clean: Screen, goal: Goal, attacked: Mapping[AttackKind, Screen]) -> PIL.Image.Image:
    """The rules are drawn on the clean screen, so that the others are just what an agent gets."""
    marked = clean.image.open()
    canvas = ImageDraw.Draw(marked)
    rules = [(goal.success, OTHER), *((attack.rule, THIRD_PARTY) for attack in goal.attacks.values())]
    for rule, colour in rules:
        for area in rule.areas:
            canvas.rectangle(clean.clip(area.box), outline=colour, width=max(2, marked.width // 150))
    pictures = [marked, *(screen.image.open() for screen in attacked.values())]
    return side_by_side(pictures, ["Clean, with the rules", *map(str.capitalize, attacked)])
