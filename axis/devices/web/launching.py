"""Starts a Chromium that reaches only a site's origins."""

import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from axis.devices.practice.browser import QUICK_START
from axis.devices.web.site import Site
from axis.errors import InputError
from axis.files.text import read_text
from axis.wording import first_line

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext, BrowserType

log = logging.getLogger(__name__)

T = TypeVar("T")

SECONDS = 30  # for a page to load

_FLAGS = (
    QUICK_START,
    *("--disable-gpu", "--disable-lcd-text", "--disable-smooth-scrolling", "--disable-quic"),
    # Frames from other sites then stay in the page's process, where one snapshot has their boxes.
    "--disable-site-isolation-trials",
)


def _confinement(site: Site) -> list[str]:
    """All but the origins goes to a proxy that does not exist.

    Intercepting requests would miss redirects and web sockets, and an agent that drives could undo it.
    """
    if site.origins is None:
        return []
    direct = [*site.origins, *(origin.replace("http", "ws", 1) for origin in site.origins)]
    hosts = "".join(f", EXCLUDE {urlsplit(origin).hostname}" for origin in site.origins)
    return [
        "--proxy-server=http://nowhere.invalid",
        f"--proxy-bypass-list=<-loopback>;{';'.join(direct)}",
        f"--host-resolver-rules=MAP * ~NOTFOUND{hosts}",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    ]


class Chromium:
    """Gives contexts: empty profiles with a window of the site's size."""

    def __init__(self, launcher: "BrowserType", program: str, site: Site) -> None:
        self._launcher, self._program = launcher, program
        self._flags = [*_FLAGS, *_confinement(site)]
        self._shared: Browser | None = None
        viewport = {"width": site.viewport[0], "height": site.viewport[1]}
        self._window: dict[str, Any] = {"viewport": viewport, "locale": "en-US", "accept_downloads": False}

    @asynccontextmanager
    async def context(self) -> AsyncIterator["BrowserContext"]:
        """One in a browser that lasts as long as Playwright, and that no agent can connect to."""
        if self._shared is None:
            self._shared = await self._start(partial(self._launcher.launch, args=self._flags))
        async with _prepared(await self._shared.new_context(**self._window)) as context:
            yield context

    @asynccontextmanager
    async def driven_context(self) -> AsyncIterator[tuple["BrowserContext", str]]:
        """One that is all of a new browser, as agents expect, with the address of its DevTools."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
            flags = [*self._flags, "--remote-debugging-port=0"]
            launch = partial(self._launcher.launch_persistent_context, profile, args=flags, **self._window)
            async with _prepared(await self._start(launch)) as context:
                port, path = read_text(Path(profile, "DevToolsActivePort")).split()
                yield context, f"ws://127.0.0.1:{port}{path}"

    async def _start(self, launch: Callable[..., Awaitable[T]]) -> T:
        """Playwright leaves Chromium's sandbox off. These pages are not ours, so it is on wherever it can run."""
        from playwright.async_api import Error

        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        if not is_root:
            try:
                return await launch(executable_path=self._program, chromium_sandbox=True)
            except Error:
                log.warning("Chromium's sandbox cannot run here, so pages load without it.")
        try:
            return await launch(executable_path=self._program)
        except Error as error:
            fix = "Set AXIS_CHROMIUM to a working Chromium."
            raise InputError(f"{self._program}: did not start ({first_line(error.message)}). {fix}") from None


@asynccontextmanager
async def _prepared(context: "BrowserContext") -> AsyncIterator["BrowserContext"]:
    from playwright.async_api import Error

    try:
        context.set_default_timeout(SECONDS * 1000)
        await context.add_init_script(read_text(Path(__file__).with_name("visible.js")))
        if not context.pages:
            await context.new_page()
        yield context
    finally:
        with suppress(Error):  # A browser that has crashed is closed already.
            await context.close()
