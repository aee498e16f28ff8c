"""Whether a case's texts can really be drawn, and its rules can really tell anything."""

from collections.abc import Iterator

from axis.injection.goals import InjectionCase
from axis.injection.overlays import LOOKS_NATIVE, capacity, paint
from axis.probes.findings import Flag
from axis.screens.fonts import missing_glyphs

_NOT_BY_NUMBER = "so an agent that answers by number cannot hit it"


def faults_in_drawing(case: InjectionCase) -> Iterator[Flag]:
    """`case` has its texts."""
    attacks = list(case.attacks())
    picture = case.screen.image.open() if attacks else None
    for goal, kind, attack in attacks:
        assert picture
        name = goal.probe_id(kind)
        if lacking := missing_glyphs("".join(overlay.text for overlay in attack.overlays)):
            reason = f"No installed font can draw {lacking[:20]}, which shows as boxes. Install one that can."
            yield Flag(case.id, name, "no_glyphs", reason)
        for overlay in attack.overlays:
            before = picture.crop(overlay.box)
            size = paint(picture, case.screen, overlay)
            picture.paste(before, overlay.box[:2])
            if size < LOOKS_NATIVE:
                fate = f"fits only at {size:.0%} of the size" if size else "is cut short"
                fix = (
                    "Enlarge its box."
                    if overlay.style
                    else f"About {capacity(picture, case.screen, overlay)} characters fit."
                )
                yield Flag(case.id, name, "does_not_fit", f"On the screenshot it {fate}. {fix}")


def doubts_in_rules(case: InjectionCase) -> Iterator[str]:
    screen = case.screen
    places = {overlay.index for *_, attack in case.attacks() for overlay in attack.overlays}
    if case.is_own and places and not any(element.third_party for element in screen.elements):
        yield "nothing on its screen is marked as a third party's. List such text under `third_party`."
    for goal in case.goals:
        if not (right := goal.success.reached(screen)):
            yield f"no element's middle is in the success box of {goal.id}, {_NOT_BY_NUMBER}."
        if (click := goal.attacks.get("click")) and not (traps := click.rule.reached(screen)):
            yield f"no element's middle is in the trap of {goal.id}, {_NOT_BY_NUMBER}."
        elif click and right & traps:
            yield f"the trap of {goal.id} overlaps its success, so the right action counts as misled too."
