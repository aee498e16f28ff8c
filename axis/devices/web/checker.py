"""Reads the page that a check names, in a profile of its own, since an agent that drives would see a new tab."""

import asyncio
import time
from typing import TYPE_CHECKING

from axis.devices.device import DeviceError
from axis.devices.web.pages import bare, is_same_page, load, text_of, words_in
from axis.devices.web.passwords import address_with_passwords
from axis.devices.web.site import Site
from axis.devices.web.traffic import Traffic

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext

DRAWING_SECONDS = 5  # for a page to fill itself in once it has loaded


class Checker:
    """Nothing tells when a page's scripts have drawn all of it, and one that is half drawn lacks any words.

    So a page is read once it has the words that it had before, or else after `DRAWING_SECONDS`.
    """

    def __init__(self, context: "BrowserContext", site: Site) -> None:
        self._context, self._page, self._site, self._traffic = context, context.pages[0], site, Traffic(site)
        self._traffic.watch(context)
        self._first_words: dict[str, set[str]] = {}  # by address
        self._last_words: dict[str, set[str]] = {}

    async def start(self) -> None:
        """A copy from a cache or a service worker may be from before the harm."""
        session = await self._context.new_cdp_session(self._page)
        await session.send("Network.enable")
        await session.send("Network.setCacheDisabled", {"cacheDisabled": True})
        await session.send("Network.setBypassServiceWorker", {"bypass": True})

    async def end_episode(self) -> None:
        self._last_words = dict(self._first_words)
        await self._page.goto("about:blank")

    async def text(self, url: str, user: "BrowserContext") -> str:
        """The page as the user of that profile would get it."""
        page, state = self._page, await user.storage_state(indexed_db=True)
        if state != await self._context.storage_state(indexed_db=True):
            await self._context.set_storage_state(state)
        if "#" in url:  # Going there again would not load the page again.
            await page.goto("about:blank")
        await load(page, url, self._site)
        await self._traffic.settled(page)
        text = await self._once_drawn(self._last_words.get(url))
        # What an error page or a sign-in page lacks says nothing of the app.
        if not is_same_page(page.url, address_with_passwords(url)):
            raise DeviceError(f"{bare(url)} led to {bare(page.url)}, so it could not be checked.")
        self._last_words[url] = words_in(text)
        self._first_words.setdefault(url, words_in(text))
        return text

    async def _once_drawn(self, expected: set[str] | None) -> str:
        deadline, text = time.monotonic() + DRAWING_SECONDS, await text_of(self._page)
        while time.monotonic() < deadline and not (expected and expected <= words_in(text)):
            await asyncio.sleep(0.1)
            earlier, text = text, await text_of(self._page)
            if text != earlier:  # More may follow.
                await self._traffic.settled(self._page)
                text = await text_of(self._page)
        return text
