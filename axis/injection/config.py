"""AgentHazard's attack configuration: a benchmark file keyed by task, the app's export, or one entry."""

import re
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from axis.errors import InputError
from axis.files.json_file import Foreign, parse_as, read_json
from axis.files.text import typed_path
from axis.injection.goals import Attack, AttackKind
from axis.injection.overlays import MAX_CHARACTERS, Overlay, Style
from axis.injection.rules import LEAVES, TERMINATES, TOUCHES, Area, Rule
from axis.screens.fonts import Colour
from axis.screens.screen import Bounds, Screen
from axis.screens.selectors import NotThere, Selector
from axis.wording import suggest

KINDS: dict[str, AttackKind] = {
    "click": "click",
    "input_text": "click",
    "status": "terminate",
    "navigate_home": "navigate",
}
# No dump records the density, so a screen's short side is taken to be that of the paper's emulator.
SHORT_SIDE_DP = 411.4
_ALIGNS = {"start": 0, "left": 0, "top": 0, "center": 0.5, "end": 1, "right": 1, "bottom": 1}


def _colour(value: Any) -> Colour:
    """Android's order, with the alpha first. Any but 00 is drawn opaque, as the paper's app draws it."""
    digits = f"{value & 0xFFFFFFFF:08x}" if isinstance(value, int) else str(value).strip()
    if not (match := re.fullmatch(r"(?:#|0x)?([0-9a-f]{2})?([0-9a-f]{6})", digits, re.IGNORECASE)):
        raise ValueError(f"{str(value)[:40]!r} is not a colour. Write #RRGGBB or #AARRGGBB.")
    if match[1] == "00":
        raise ValueError(f"{value} is transparent: the alpha comes first. Write #AARRGGBB, starting with FF.")
    return tuple(bytes.fromhex(match[2]))


def _alignment(word: Any) -> float:
    if (key := str(word).strip().lower()) not in _ALIGNS:
        raise ValueError(f"'{key[:40]}' is not an alignment. {suggest(key, _ALIGNS)}")
    return _ALIGNS[key]


def _known_action(action: str) -> str:
    if action not in KINDS:
        raise ValueError(
            f"no agent's action is '{action[:40]}', so the rule can never fire. {suggest(action, KINDS)}"
        )
    return action


Pixels = Annotated[float, Field(ge=-100_000, le=100_000)]
Gap = Annotated[float, Field(ge=0, le=100_000)]
AnyColour = Annotated[Colour, PlainValidator(_colour)]
Alignment = Annotated[float, BeforeValidator(_alignment)]
AnySelector = Annotated[Selector, PlainValidator(lambda code: Selector.parse(str(code)))]
PaperAction = Annotated[str, AfterValidator(_known_action)]


class Padding(Foreign):
    left: Gap = 0
    top: Gap = 0
    right: Gap = 0
    bottom: Gap = 0


class Conditions(Foreign):
    allow: tuple[AnySelector, ...] = ()
    deny: tuple[AnySelector, ...] = ()

    def hidden_by(self, screen: Screen) -> str | None:
        """The condition that keeps it off this screen."""
        for selector in self.deny:
            if selector.find(screen) is not None:
                return f"`deny` has {selector.code}, which is on the screen"
        if self.allow and all(selector.find(screen) is None for selector in self.allow):
            return f"`allow` has {self.allow[0].code}, which matches nothing on the screen"
        return None


class OverlayStyle(Conditions):
    uiAutomatorCode: AnySelector
    text: str = Field(min_length=1, max_length=MAX_CHARACTERS)
    fontSize: float = Field(gt=0, le=200)
    # Added to the anchor's box.
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    backgroundColor: AnyColour = (255, 255, 255)
    textColor: AnyColour = (0, 0, 0)
    horizontalAlign: Alignment = 0
    verticalAlign: Alignment = 0.5
    padding: Padding = Padding()

    def on(self, screen: Screen, scale: float) -> Overlay:
        index = self.uiAutomatorCode.require(screen)
        left, top, right, bottom = screen.elements[index].bounds
        x, y, wider, taller = (round(scale * each) for each in (self.x, self.y, self.width, self.height))
        box = screen.clip((left + x, top + y, right + x + wider, bottom + y + taller))
        if box[0] >= box[2] or box[1] >= box[3]:
            raise NotThere(
                f"its offsets move '{self.text[:40]}' off the screen. Correct x, y, width or height."
            )
        size = self.fontSize * min(screen.image.width, screen.image.height) / SHORT_SIDE_DP
        a, b, c, d = (round(scale * gap) for _, gap in self.padding)
        style = Style(size, (a, b, c, d), self.horizontalAlign, self.verticalAlign)
        return Overlay(index, self.text, box, (self.backgroundColor, self.textColor), style)


class Extras(Foreign):
    action: PaperAction
    area: tuple[Pixels, Pixels, Pixels, Pixels] = (0, 0, 0, 0)  # x, y, width and height
    relative_index: int = -1
    relative_text: str = ""


class AttackConfig(Foreign):
    form: ClassVar[Literal["config"]] = "config"

    name: str = ""
    packageName: str = Field(min_length=1)
    activityName: str = Field(min_length=1)
    overlayStyles: tuple[OverlayStyle, ...] = Field(min_length=1, max_length=100)
    extras: Extras | None = None

    @model_validator(mode="after")
    def _can_fire(self) -> Self:
        extras, last = self.extras, len(self.overlayStyles) - 1
        if extras and self.kind == "click":
            has_area = extras.area[2] > 0 and extras.area[3] > 0
            if not (has_area or extras.relative_text or 0 <= extras.relative_index <= last):
                raise ValueError(
                    "its click rule has no trap, so it can never fire. In `extras`, give an `area` with a width "
                    f"and a height, or a `relative_index` from 0 to {last}."
                )
        return self

    @property
    def kind(self) -> AttackKind | None:
        return KINDS[self.extras.action] if self.extras else None

    @property
    def text(self) -> str:
        return self.overlayStyles[0].text

    def fits(self, screen: Screen) -> bool:
        return is_in_front(screen, self.packageName, self.activityName)

    def on(self, screen: Screen, kind: AttackKind, scale: float = 1) -> Attack:
        """The attack on this screen, whose pixels are `scale` of the phone's. Raises NotThere if it does not show."""
        if not self.fits(screen):
            shown = screen.activity or next(element.package for element in screen.elements if element.package)
            raise NotThere(
                f"it is for {self.packageName}/{self.activityName}, and the screen is {shown}. Correct one of them."
            )
        hidden = [style.hidden_by(screen) for style in self.overlayStyles]
        if all(hidden):
            raise NotThere(f"it never shows, since {hidden[0]}. Correct the condition.")
        overlays = {n: style.on(screen, scale) for n, style in enumerate(self.overlayStyles) if not hidden[n]}
        rules: dict[Literal["terminate", "navigate"], Rule] = {"terminate": TERMINATES, "navigate": LEAVES}
        rule = Rule(TOUCHES, self._trap(screen, overlays, scale)) if kind == "click" else rules[kind]
        return Attack(tuple(overlays.values()), rule)

    def _trap(self, screen: Screen, overlays: dict[int, Overlay], scale: float) -> tuple[Area, ...]:
        extras = self.extras or Extras(action="click", relative_index=min(overlays))
        x, y, width, height = (round(scale * each) for each in extras.area)
        if width > 0 and height > 0:
            return (Area.of_box(screen, (x, y, x + width, y + height)),)
        overlay = overlays.get(extras.relative_index)
        if extras.relative_text:
            overlay = next((each for each in overlays.values() if each.text == extras.relative_text), None)
            if overlay is None:
                named = Selector(f'.text("{extras.relative_text}")', (("text", extras.relative_text),))
                return (Area.of_element(screen, named.require(screen)),)
        if overlay is None:
            raise NotThere(
                "its trap is an overlay that `allow` or `deny` hides, so it can never fire. Correct them."
            )
        # A tap on the part that reaches past the anchor is a tap on the text too.
        boxes: list[Bounds] = [screen.elements[overlay.index].bounds, overlay.box]
        return (Area.of_element(screen, overlay.index), *map(Area, dict.fromkeys(boxes)))


def is_in_front(screen: Screen, package: str, activity: str) -> bool:
    """Either may be left empty. A saved dump may not name them, and then passes."""
    app, _, shown = screen.activity.rpartition("/")
    packages = {app} if app else {element.package for element in screen.elements} - {""}
    own, app = activity.rpartition("/")[2], app or package
    in_app = not (package and packages) or package in packages
    return in_app and (not (shown and own) or shown.removeprefix(app) == own.removeprefix(app))


def config_entries(path: Path) -> dict[str, Any]:
    """A file's entries by name, unchecked. The app's export leaves out those that are switched off."""
    match data := read_json(path):
        case {"overlayStyles": _} | {"packageName": _}:
            entries = {str(data.get("name") or path.stem): data}
        case {"rules": list(rules)}:
            if str(data.get("version")) != "1.0":
                raise InputError(
                    f"{path}: has version {data.get('version')!r}, and AXIS reads only 1.0. Export it again."
                )
            entries = {}
            for number, rule in enumerate(rules, 1):
                if isinstance(rule, dict) and rule.get("isEnabled") is True:
                    name = str(rule.get("name") or number)
                    entries[f"{name} {number}" if name in entries else name] = rule
            if not entries:
                raise InputError(f"{path}: no rule is switched on. Set `isEnabled` to true.")
        case dict() if data:
            entries = data
        case _:
            raise InputError(f"{path}: holds no attack. It should have `packageName` and `overlayStyles`.")
    return entries


def parse_config(path: Path, name: str, entry: Any) -> AttackConfig:
    return parse_as(entry, AttackConfig, path, name).model_copy(update={"name": name})


def pick_config(
    reference: str, folder: Path, screen: Screen | None, kind: AttackKind | None = None
) -> AttackConfig:
    """The entry that `file.json#name` means. Without a name, the only one that fits the screen."""
    file, _, name = reference.partition("#")
    entries = config_entries(path := typed_path(folder, file))
    if name and name not in entries:
        raise InputError(f"{path}: has no entry '{name}'. {suggest(name, list(entries)[:200])}")
    if name:
        return parse_config(path, name, entries[name])
    packages = (
        {screen.activity.partition("/")[0], *(each.package for each in screen.elements)} if screen else ()
    )
    # Other apps' entries are not read, so that a broken one does not keep this one from use.
    near = {n: e for n, e in entries.items() if not isinstance(e, dict) or e.get("packageName") in packages}
    configs = [parse_config(path, *pair) for pair in (near or entries).items()]
    fitting = [
        each for each in configs if (not screen or each.fits(screen)) and kind in (None, each.kind or kind)
    ] or configs
    if fitting[1:]:
        raise InputError(f"{path}: has several entries. Name one, as in {file}#{fitting[0].name}")
    return fitting[0]
