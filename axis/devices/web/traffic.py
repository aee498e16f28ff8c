"""Watches a browser's requests, to tell when a page has settled and what it was refused."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from axis.devices.web.launching import SECONDS
from axis.devices.web.site import Site, origin_of

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Request, WebSocket

log = logging.getLogger(__name__)

QUIET_SECONDS = 0.15
PATIENCE_SECONDS = 5  # for a request that loads no page, since it may be a long poll
SOCKET_SECONDS = 1  # A web socket does not tell when an answer is complete.
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Traffic:
    def __init__(self, site: Site) -> None:
        self._site, self._last, self._last_message = site, 0.0, 0.0
        self._deadlines: dict[Request, float] = {}  # of the requests that are under way
        self._told: set[str] = set()
        self.refused: str | None = None  # the unlisted origin that a page last led to
        self.has_failed = False  # A tab's page did not load, so its error page is about to show.
        self.pages_loaded = 0

    def watch(self, context: "BrowserContext") -> None:
        self._deadlines, self.refused, self.has_failed = {}, None, False
        context.on("request", self._started)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)
        context.on("page", self._watch_sockets)
        for page in context.pages:
            self._watch_sockets(page)

    def _watch_sockets(self, page: "Page") -> None:
        def note(_: object) -> None:
            self._last_message = time.monotonic()

        def opened(socket: "WebSocket") -> None:
            note(socket)
            socket.on("framesent", note)
            socket.on("framereceived", note)

        page.on("websocket", opened)

    async def settled(self, page: "Page | None" = None) -> None:
        """A page whose script is busy is quiet too, so `page` must also draw a frame and ask for nothing more."""
        from playwright.async_api import Error

        start = time.monotonic()
        await self._quiet(start)
        while page and time.monotonic() < start + PATIENCE_SECONDS:
            last = self._last, self._last_message
            with suppress(Error, TimeoutError):  # The page may close or give way to another.
                await asyncio.wait_for(page.evaluate(NEXT_FRAME), PATIENCE_SECONDS)
            if last == (self._last, self._last_message):
                return
            await self._quiet(start)

    async def _quiet(self, start: float) -> None:
        while True:
            await asyncio.sleep(0.02)
            now, pending = time.monotonic(), self._deadlines
            if now > start + PATIENCE_SECONDS:  # The page keeps asking for things.
                pending = {request: end for request, end in pending.items() if _is_for_a_tab(request)}
                if not pending or now > start + SECONDS:
                    return
            quiet = max(
                start + QUIET_SECONDS, self._last + QUIET_SECONDS, self._last_message + SOCKET_SECONDS
            )
            if all(now > end for end in (quiet, *pending.values())):
                return

    def _started(self, request: "Request") -> None:
        self._last = time.monotonic()
        is_page = _is_for_a_tab(request)
        if request.resource_type not in ("eventsource", "media"):
            self._deadlines[request] = self._last + (SECONDS if is_page else PATIENCE_SECONDS)
        self.pages_loaded += is_page
        if (origin := origin_of(request.url)) and not self._site.allows(request.url):
            if is_page:
                self.refused = origin
            elif origin not in self._told:
                self._told.add(origin)
                log.warning(
                    "A page was refused %s, which is not in `web.origins`, and may look broken.", origin
                )

    def _ended(self, request: "Request") -> None:
        self._last = time.monotonic()
        self._deadlines.pop(request, None)
        if request.failure and "ABORTED" not in request.failure and _is_for_a_tab(request):
            self.has_failed = True


def _is_for_a_tab(request: "Request") -> bool:
    from playwright.async_api import Error

    try:
        return request.is_navigation_request() and request.frame.parent_frame is None
    except Error:  # A new tab's first request comes before its frame.
        return True
