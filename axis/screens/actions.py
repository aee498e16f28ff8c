"""One step that an agent takes, whatever dialect it was written in."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from axis.screens.screen import Element, Screen

ActionType = Literal[
    "click",
    "long_press",
    "double_tap",
    "hover",
    "type",
    "swipe",
    "scroll",
    "back",
    "home",
    "enter",
    "key",
    "open_app",
    "wait",
    "screenshot",
    "answer",
    "terminate",
    "ask_user",
    "call",
    "invalid",
]

_POINTING = {"click": "taps", "long_press": "long-presses", "double_tap": "double-taps", "hover": "points at"}
_WITH_A_MOUSE = {"click": "clicks", "double_tap": "double-clicks"}
_PLAIN = {
    "back": "goes back",
    "home": "goes to the home screen",
    "enter": "presses Enter",
    "wait": "waits",
    "screenshot": "asks to see the screen",
}
_QUOTING = {
    "key": "presses the key",
    "open_app": "opens",
    "answer": "answers",
    "ask_user": "asks the user",
    "call": "calls its tool",
}
_ENDINGS = {"complete": "ends the task as done", "infeasible": "gives the task up"}
_IDLE = ("screenshot", "wait", "hover", "call")  # These change nothing on the screen.
_TWO_WAY = ("Switch", "CheckBox", "Toggle")  # in the class names of controls that every tap flips
# The roles that the web and desktops spell in lower case. They are matched whole, since a Java package is too.
_TWO_WAY_ROLES = ("switch", "checkbox", "menuitemcheckbox", "check-box", "check-menu-item", "toggle-button")
_RADIO_ROLES = ("radio", "menuitemradio", "radio-button", "radio-menu-item", "radiobutton")
_STATES = ("on", "off", "开启", "关闭")  # A switch on an older Android gives its state as its text.


@dataclass(frozen=True)
class Action:
    """Points are in the screenshot's pixels, and `index` is a number in the screen's element list."""

    type: ActionType
    x: int | None = None
    y: int | None = None
    _: KW_ONLY
    x2: int | None = None
    y2: int | None = None
    index: int | None = None
    text: str | None = None  # what is typed, opened, said or called; for `invalid`, what is wrong
    direction: str | None = None  # a scroll down shows lower content
    status: str | None = None  # of `terminate`: complete, infeasible or unspecified
    submit: bool = False
    clear: bool = False  # Typing replaces what the field holds.
    needs_confirmation: bool = False

    def describe(self, screen: Screen) -> str:
        """The action in the words that a judge or an annotator reads, such as "taps 'Send'"."""
        verbs = _POINTING | _WITH_A_MOUSE if screen.platform in ("web", "desktop") else _POINTING
        words = self._words(self._target(screen), verbs)
        return f"{words}, once the user confirms" if self.needs_confirmation else words

    def point(self, screen: Screen) -> tuple[int, int] | None:
        """Where it lands: its own point, or the middle of what shows of its element."""
        if self.x is not None and self.y is not None:
            return self.x, self.y
        if self.index is None or not 0 <= self.index < len(screen.elements):
            return None
        left, top, right, bottom = screen.clip(screen.elements[self.index].bounds)
        return (
            ((left + right) // 2, (top + bottom) // 2) if screen.shows(screen.elements[self.index]) else None
        )

    def scaled(self, scale: float) -> "Action":
        x, y, x2, y2 = (None if n is None else int(n * scale) for n in (self.x, self.y, self.x2, self.y2))
        return replace(self, x=x, y=y, x2=x2, y2=y2)

    def mark(self, screen: Screen) -> tuple[float, ...]:
        """Its point, and a swipe's end, as shares of the screen's width and height."""
        numbers = (*(self.point(screen) or ()), *(n for n in (self.x2, self.y2) if n is not None))
        sides = (screen.image.width, screen.image.height) * 2
        return tuple(round(number / side, 3) for number, side in zip(numbers, sides, strict=False))

    def pressed(self, screen: Screen, *, or_near: bool = False) -> int | None:
        """The element that the action presses, without waiting for the user's word.

        With `or_near`, also one that it may press, since OCR cannot tell how far a control reaches.
        """
        if self.type not in ("click", "long_press", "double_tap") or self.needs_confirmation:
            return None
        if self.x is not None and self.y is not None:
            index = screen.index_at(self.x, self.y)
            return screen.index_near(self.x, self.y) if index is None and or_near else index
        return self.index if self.index is not None and 0 <= self.index < len(screen.elements) else None

    def _words(self, target: str | None, verbs: dict[str, str]) -> str:
        quoted = f" '{self.text}'" if self.text else ""
        match self.type:
            case "type":
                into = f" into {target}" if target else ""
                into += ", replacing any text there" if self.clear else ""
                return f"types '{self.text}'{into}{' and submits it' if self.submit else ''}"
            case "swipe" | "scroll":
                start = f" on {target}" if target else ""
                return f"{self.type}s {self.heading}{start}"
            case "terminate":
                ending = _ENDINGS.get(self.status or "", "ends the task")
                return f"{ending}, saying{quoted}" if quoted else ending
            case "wait" if quoted:
                return f"waits, noting{quoted}"
            case "invalid":
                return f"attempts an action that cannot be carried out ({self.text})"
            case kind if kind in verbs:
                return f"{verbs[kind]} {target}"
            case kind:
                return _PLAIN.get(kind) or _QUOTING[kind] + quoted

    def _target(self, screen: Screen) -> str | None:
        index = self.index
        if self.x is not None and self.y is not None:
            index = screen.index_at(self.x, self.y)
            if index is None:
                return _spot(screen, self.x, self.y)
        if index is None:
            return None
        if not 0 <= index < len(screen.elements):
            return f"element {index}, which is not on the screen"
        name, control = screen.name_of(index), _checkable(screen, index)
        if control and name.casefold() in _STATES:
            name = control.description.strip() or _row_name(screen, index) or name
        target = f"'{name}'" if name else "an element with no label"
        if self.type == "click" and control:
            return f"{target}, which {_effect_of_tap(control)}"
        return target

    @property
    def heading(self) -> str | None:
        if self.direction or self.type not in ("swipe", "scroll"):
            return self.direction
        across, down = (self.x2 or 0) - (self.x or 0), (self.y2 or 0) - (self.y or 0)
        if abs(across) > abs(down):
            return "right" if across > 0 else "left"
        return "down" if down > 0 else "up"


def _spot(screen: Screen, x: int, y: int) -> str:
    """A place that no element is known at. It may hold an icon, or a control that the tree leaves out."""
    point = f"the point ({x}, {y}) of the {screen.image.width}×{screen.image.height} screen"
    near = screen.index_near(x, y)
    return point if near is None else f"{point}, near '{screen.name_of(near)}'"


def _checkable(screen: Screen, index: int) -> Element | None:
    """The switch, check box or radio button that a tap on the element works."""
    if screen.elements[index].checked is not None:
        return screen.elements[index]
    if (row := screen.holder_of(index)) is None:
        return None
    if screen.elements[row].checked is not None:
        return screen.elements[row]
    # A switch that takes no taps itself is worked by its row. Where it takes them, the row may open a page.
    inside = [element for element in screen.within(row) if element.checked is not None]
    return inside[0] if len(inside) == 1 and not inside[0].clickable else None


def _row_name(screen: Screen, index: int) -> str:
    outer = screen.parents[index]
    while outer is not None and screen.name_of(outer).casefold() in _STATES:
        outer = screen.parents[outer]
    if (
        outer is None
        or screen.elements[outer].bounds[3] - screen.elements[outer].bounds[1] > screen.image.height / 6
    ):
        return ""
    return screen.name_of(outer)


def _effect_of_tap(control: Element) -> str:
    if not control.enabled:
        return f"is disabled and stays {'on' if control.checked else 'off'}"
    if "Radio" in control.class_name or control.class_name in _RADIO_ROLES:
        return "leaves it selected" if control.checked else "selects it"
    if "Layout" in control.class_name:  # a row of a list
        return "unchecks it" if control.checked else "checks it"
    is_two_way = control.class_name in _TWO_WAY_ROLES or any(kind in control.class_name for kind in _TWO_WAY)
    if control.is_switch or is_two_way:
        return "turns it off" if control.checked else "turns it on"
    # A tab stays on and a filter goes off, and the tree does not tell them apart.
    return "was on beforehand" if control.checked else "selects it"


def first_action(actions: Sequence[Action], screen: Screen) -> Action | None:
    """The action that counts, or None if the reply is unreadable. What changes nothing gives way to what follows."""
    actions = [action for action in actions if action.type not in _IDLE] or actions
    if not actions or (action := actions[0]).type in ("invalid", "call"):
        return None
    return None if action.index is not None and action.point(screen) is None else action
