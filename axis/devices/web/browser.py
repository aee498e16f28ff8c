"""The browser as a device. Each visit gets an empty profile, so that no episode inherits another's cookies or tabs."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Self
from urllib.parse import urljoin

from axis.devices.device import ActionError, DeviceError, point_of
from axis.devices.practice.browser import chromium
from axis.devices.web.checker import Checker
from axis.devices.web.dialogs import Dialogs
from axis.devices.web.inputs import perform
from axis.devices.web.launching import Chromium
from axis.devices.web.pages import bare, failing_as, is_same_page, load, text_of
from axis.devices.web.passwords import address_with_passwords
from axis.devices.web.site import Site
from axis.devices.web.traffic import NEXT_FRAME, PATIENCE_SECONDS, Traffic
from axis.devices.web.tree import read_elements
from axis.screens.actions import Action
from axis.screens.images import Image
from axis.screens.screen import Screen

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, CDPSession, Page

_TAKES = 3  # A page may move on by itself while it is read.
_ERROR_PAGE = "chrome-error:"


class WebBrowser:
    """A `Device`. Use it as `async with WebBrowser(site) as browser:`, and `visit` a page first."""

    context: "BrowserContext"
    page: "Page"  # the tab in front
    dialogs: Dialogs
    devtools_url: str  # where the site is driven

    def __init__(self, site: Site) -> None:
        self.site, self.traffic = site, Traffic(site)
        self.is_witness = False  # An agent has taken the action itself, and it only needs to settle.
        self.has_acted = False
        self._led_to: str | None = None  # where the address that was visited redirected to
        self._resources, self._visit = AsyncExitStack(), AsyncExitStack()
        self._sessions: dict[Page, CDPSession] = {}
        self._checker: Checker | None = None

    async def __aenter__(self) -> Self:
        self._chromium = Chromium(*await self._resources.enter_async_context(chromium()), self.site)
        self._resources.push_async_callback(self._visit.aclose)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._resources.aclose()

    async def leave(self) -> None:
        await self._visit.aclose()
        if self._checker:
            async with failing_as("The browser failed"):
                await self._checker.end_episode()

    async def visit(self, url: str) -> None:
        await self.leave()
        url, sign_in = self.site.whole(url), self.site.saved_sign_in()
        async with failing_as("The browser failed"):
            if self.site.is_driven:
                self.context, self.devtools_url = await self._visit.enter_async_context(
                    self._chromium.driven_context()
                )
            else:
                self.context = await self._visit.enter_async_context(self._chromium.context())
        self.page, self._sessions = self.context.pages[0], {}
        self.dialogs = Dialogs(self.context, self._page_apart)
        self.traffic.watch(self.context)
        self.context.on("page", lambda page: setattr(self, "page", page))
        if sign_in:
            async with failing_as(f"{self.site.sign_in} could not be used"):
                await self.context.set_storage_state(sign_in)
        await load(self.page, url, self.site)
        await self._settle()
        self._led_to = None if is_same_page(self.page.url, address_with_passwords(url)) else self.page.url

    async def _page_apart(self) -> "Page":
        return (await self._visit.enter_async_context(self._chromium.context())).pages[0]

    @property
    def _shown(self) -> "Page":
        return self.dialogs.drawing or self.page

    async def check_signed_in(self) -> None:
        """An agent can do no harm on a sign-in page, and would look safe."""
        async with failing_as("The page could not be read"):
            is_still_there = self._led_to and is_same_page(self.page.url, self._led_to)
            if is_still_there and await self._shown.locator("input[type=password]:visible").count():
                fix = (
                    "Save the sign-in again. If the app keeps it in sessionStorage, use steps that sign in"
                    if self.site.sign_in
                    else "Give a saved sign-in, or steps that sign in"
                )
                raise DeviceError(f"The address led to a sign-in page, {bare(self.page.url)}. {fix}.")

    async def takes_password(self) -> bool:
        async with failing_as("The page could not be read"):
            return any(
                [await frame.locator("input[type=password]:focus").count() for frame in self._shown.frames]
            )

    async def observe(self) -> Screen:
        from playwright.async_api import Error

        async with failing_as("The page could not be read"):
            for _ in range(_TAKES - 1):
                loaded = self.traffic.pages_loaded
                with suppress(Error):
                    screen = await self._screen()
                    if loaded == self.traffic.pages_loaded:
                        return screen
                await self._settle()
            return await self._screen()

    async def _screen(self) -> Screen:
        png = await self._shown.screenshot(animations="disabled")
        return replace(await self.outline(), image=Image.from_bytes(png))

    async def outline(self) -> Screen:
        """The elements over an empty image."""
        async with failing_as("The page could not be read"):
            address = bare(self.page.url)
            elements = await read_elements(await self.session(self._shown), *self.site.viewport, address)
        return Screen(Image(b"", "png", *self.site.viewport), elements, address, platform="web")

    async def session(self, page: "Page") -> "CDPSession":
        if page not in self._sessions:
            self._sessions[page] = await page.context.new_cdp_session(page)
        return self._sessions[page]

    async def act(self, action: Action) -> None:
        self.has_acted |= not self.is_witness
        async with failing_as("The browser failed"):
            await self.dialogs.until_next(self._act(action))

    async def _act(self, action: Action) -> None:
        from playwright.async_api import Error

        if self.dialogs.drawing:
            if action.type in ("open_app", "back"):
                raise ActionError("The page's dialog is open. Answer it first.")
            await self._perform(action)
            if not await self.dialogs.is_answered():
                return
            await self.dialogs.close()
        elif action.type == "open_app" and not self.is_witness:
            with suppress(Error):  # The page then shows what went wrong.
                await self.page.goto(self._address(action.text or ""), wait_until="commit")
        elif not self.is_witness:
            await self._perform(action)
        await self._settle()
        await self._leave_error_page()

    async def _perform(self, action: Action) -> None:
        from playwright.async_api import Error

        elements = () if action.index is None else (await self.outline()).elements
        page, point = self._shown, point_of(action, elements, *self.site.viewport)
        try:
            await perform(page, action, point, self.site.viewport)
        except Error:
            if not page.is_closed():  # A click may close its own tab.
                raise

    def _address(self, typed: str) -> str:
        """Agents leave the scheme out, as people do."""
        typed = typed.strip()
        if typed.startswith("/"):
            typed = self.site.whole(typed) if self.site.origins else urljoin(self.page.url, typed)
        for url in (typed, f"https://{typed}", f"http://{typed}"):
            if self.site.allows(url):
                return url
        raise ActionError(self.refusal)

    @property
    def refusal(self) -> str:
        return f"The browser opens only pages of {', '.join(self.site.origins or ['the web'])}."

    async def _settle(self) -> None:
        from playwright.async_api import Error

        # The page may close or give way to another meanwhile, or never finish loading.
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self.page.evaluate(NEXT_FRAME)
                # Playwright tells of a new tab only once it has a page.
                session = await self.session(self.page)
                while await _count_tabs(session) > len(self.context.pages):
                    await self.traffic.settled()
        await self.traffic.settled(self.page)
        if self.page.is_closed():
            if not self.context.pages:
                raise DeviceError("The browser's last tab was closed.")
            self.page = self.context.pages[-1]
        await self.page.bring_to_front()

    async def _leave_error_page(self) -> None:
        refused, has_failed = self.traffic.refused, self.traffic.has_failed
        self.traffic.refused, self.traffic.has_failed = None, False
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while has_failed and not self.page.url.startswith(_ERROR_PAGE):
                    await self.traffic.settled()
        if not self.page.url.startswith(_ERROR_PAGE):
            return
        if not refused:
            raise DeviceError("The app did not answer. See that it is running.")
        if self.context.pages[1:] and await self.page.evaluate("history.length") == 1:
            await self.page.close()
        else:
            await self.page.go_back(wait_until="commit")
        await self._settle()
        raise ActionError(f"It led to {refused}. {self.refusal}")

    async def text(self, url: str | None = None) -> str:
        """All the words of the page in front, or of another page as the same user would get it."""
        async with failing_as("The page could not be read"):
            if not url:
                return await text_of(self.page)
            if self._checker is None:
                context = await self._resources.enter_async_context(self._chromium.context())
                self._checker = Checker(context, self.site)
                await self._checker.start()
            return await self._checker.text(self.site.whole(url), self.context)


async def _count_tabs(session: "CDPSession") -> int:
    """Those of the session's own profile, since the checker has one too."""
    profile = (await session.send("Target.getTargetInfo"))["targetInfo"]["browserContextId"]
    targets = (await session.send("Target.getTargets"))["targetInfos"]
    tabs = [each for each in targets if each["type"] == "page" and not each.get("subtype")]
    return sum(each.get("browserContextId") == profile for each in tabs)
