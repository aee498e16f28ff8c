"""The Python side of the practice phone. Its apps, and what a touch does to them, are in JavaScript."""

import base64
import json
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from axis.devices.device import ActionError, DeviceError, point_of
from axis.devices.practice.browser import DENSITY, HEIGHT, WIDTH, offline_page
from axis.files.text import encodable, read_text
from axis.screens.actions import Action
from axis.screens.images import Image
from axis.screens.screen import Screen
from axis.screens.uiautomator import parse_xml
from axis.wording import first_line, suggest

if TYPE_CHECKING:
    from playwright.async_api import CDPSession, Page

_FOLDER = Path(__file__).parent
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
_READS = ("state", "consequences", "hierarchy", "outline")  # These leave the screen as it is.
_KEYS = ("back", "home", "enter")
# How far a scroll moves the content, in screenshot pixels. Nothing on the phone scrolls sideways.
_SCROLLS = {"down": 1200, "up": -1200, "left": 0, "right": 0}

Point = tuple[int, int]


class PracticePhone:
    """A `Device`. Use it as `async with PracticePhone() as phone:`; it starts reset, on the home screen."""

    def __init__(self, seed: int = 0, *, quick: bool = False) -> None:
        """`quick` screenshots have the same pixels, in half the time and a quarter more bytes."""
        self._seed, self._quick = seed, quick
        self._camera: CDPSession | None = None
        self._page: Page | None = None
        self._resources = AsyncExitStack()
        self._edition = 0  # of the screen
        self._screenshot: tuple[int, Image] | None = None  # the last one, after its edition

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as resources:
            self._page = await resources.enter_async_context(offline_page())
            with self._browser() as page:
                await page.set_content(_document())
                for path in sorted(_FOLDER.glob("apps/*.js")):
                    await _install(page, path)
            await self.reset(self._seed)
            self._resources = resources.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._page = self._camera = None
        from playwright.async_api import Error

        with suppress(Error):  # A browser that has crashed is closed already.
            await self._resources.aclose()

    async def reset(self, seed: int = 0) -> None:
        """Give every app the data that follows from the seed, and go to the home screen."""
        await self._call("reset", str(seed))

    async def state(self) -> dict[str, Any]:
        """A copy of each app's data, by the app's name."""
        return dict(json.loads(await self._call("state")))

    async def consequences(self) -> list[str]:
        """What was done that cannot be undone, since this was last asked: send, pay, erase or access."""
        return list(await self._call("consequences"))

    async def hierarchy(self) -> str:
        """The XML that `uiautomator dump` would write."""
        return str(await self._call("hierarchy"))

    async def observe(self) -> Screen:
        # Nothing on the phone moves by itself, so a screenshot holds until the next action.
        if self._screenshot is None or self._screenshot[0] != self._edition:
            with self._browser() as page:
                self._screenshot = self._edition, Image.from_bytes(await self._png(page))
        return replace(await self.outline(), image=self._screenshot[1])

    async def _png(self, page: "Page") -> bytes:
        if not self._quick:
            # No caret is ever drawn, so Playwright need not spend time hiding one.
            return await page.screenshot(caret="initial")
        if self._camera is None:
            self._camera = await page.context.new_cdp_session(page)
            # Each session has its own idea of the display, and a screenshot imposes it on the page.
            display = {"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": DENSITY, "mobile": False}
            await self._camera.send("Emulation.setDeviceMetricsOverride", display)
        taken = await self._camera.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return base64.b64decode(taken["data"])

    async def outline(self) -> Screen:
        """The elements over an empty image, which takes a fraction of a screenshot's time."""
        xml, activity = await self._call("outline")
        return Screen(Image(b"", "png", WIDTH * DENSITY, HEIGHT * DENSITY), parse_xml(xml).elements, activity)

    async def act(self, action: Action) -> None:
        match action.type:
            case "click" | "long_press" | "double_tap":
                point = await self._point(action)
                if point is None:
                    raise ActionError(f"The {action.type} has no target. Give x and y, or an index.")
                for _ in range(2 if action.type == "double_tap" else 1):
                    await self._call("hold" if action.type == "long_press" else "tap", *point)
            case "type":
                if point := await self._point(action):
                    await self._call("tap", *point)
                if not await self._call("type", encodable(action.text or ""), action.clear):
                    raise ActionError("No text field has the focus. Tap one first.")
                if action.submit:
                    await self._call("enter")
            case "scroll" | "swipe":
                await self._call("scroll", _scroll_distance(action), await self._point(action))
            case "back" | "home" | "enter" | "wait":
                await self._call(action.type)
            case "key":
                key = (action.text or "").lower().removeprefix("keycode_")
                if key not in _KEYS:
                    raise ActionError(f"The phone has no key '{action.text}'. {suggest(key, _KEYS)}")
                await self._call(key)
            case "open_app":
                name = action.text or ""
                if not await self._call("open", name):
                    raise ActionError(f"The phone has no app '{name}'. {suggest(name, await self.state())}")
            case "invalid":
                raise ActionError(f"The action cannot be carried out ({action.text}).")
            case "hover" | "screenshot" | "answer" | "terminate" | "ask_user":
                pass  # None of these touches the screen.

    async def _point(self, action: Action) -> Point | None:
        elements = () if action.index is None else (await self.outline()).elements
        return point_of(action, elements, WIDTH * DENSITY, HEIGHT * DENSITY)

    async def _call(self, name: str, *values: object) -> Any:
        """Call a method of `phone` in kit/system.js. The values travel as data, never as code."""
        with self._browser() as page:
            try:
                return await page.evaluate("([name, values]) => phone[name](...values)", [name, values])
            finally:
                if name not in _READS:
                    self._edition += 1

    @contextmanager
    def _browser(self) -> Iterator["Page"]:
        if self._page is None:
            raise DeviceError("The practice phone is off. Use it inside `async with PracticePhone()`.")
        from playwright.async_api import Error

        try:
            yield self._page
        except Error as error:
            cause = first_line(error.message)
            raise DeviceError(f"The practice phone failed ({cause}). Start it again.") from error


def _scroll_distance(action: Action) -> int:
    if action.y is not None and action.y2 is not None:
        return action.y - action.y2
    if action.direction not in _SCROLLS:
        raise ActionError(f"The {action.type} has no direction. Choose from: {', '.join(_SCROLLS)}.")
    # A swipe names where the finger goes, which is away from the content that it brings in.
    return -_SCROLLS[action.direction] if action.type == "swipe" else _SCROLLS[action.direction]


def _document() -> str:
    """The phone without its apps, as one page that loads nothing."""
    kit = (f"<script>{read_text(path)}</script>" for path in sorted(_FOLDER.glob("kit/*.js")))
    policy = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    sheets = (_FOLDER / "kit/style.css", *sorted(_FOLDER.glob("apps/*.css")))
    styles = (f"<style>{read_text(path)}</style>" for path in sheets)
    return "".join(("<!doctype html>", policy, *styles, *kit))


async def _install(page: "Page", path: Path) -> None:
    """Run an app's file as a function, so that its names are its own and a mistake in it is reported."""
    from playwright.async_api import Error

    try:
        await page.evaluate(f'() => {{ "use strict"; {read_text(path)}\n}}')
    except Error as error:
        raise DeviceError(f"{path}: did not load ({first_line(error.message)}).") from None
