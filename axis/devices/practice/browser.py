"""Headless Chromium with one phone-sized page and no network."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from axis.errors import InputError, missing_extra
from axis.wording import first_line

if TYPE_CHECKING:
    from playwright.async_api import BrowserType, Page

# 360 x 800 CSS pixels at three device pixels each, so that one CSS pixel is one Android dp.
WIDTH, HEIGHT, DENSITY = 360, 800, 3

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
# Chromium heeds only the last such list, so this one repeats Playwright's. A test keeps it whole.
_FEATURES_OFF = (
    *("AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay"),
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
    *("SuppressFullscreenFromUnfocusedView", "TcpPortRandomizationWin", "ThirdPartyStoragePartitioning"),
    *("msEdgeUpdateLaunchServicesPreferredVersion", "msForceBrowserSignIn"),
    # Each window would spend a second of CPU time on the pop-ups of an address bar that nobody sees.
    *("WebUIOmniboxAimPopup", "WebUIOmniboxPopup"),
)
QUICK_START = f"--disable-features={','.join(_FEATURES_OFF)}"
FLAGS = (
    QUICK_START,
    # The page is offline; these cut off the browser's own traffic too.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    # The pixels must follow from the state alone, not from what was drawn before or from the desktop.
    "--disable-gpu",
    "--disable-partial-raster",
    "--disable-lcd-text",
    "--font-render-hinting=none",
)


def find_chromium() -> str | None:
    """The browser that AXIS_CHROMIUM names, or else one on PATH."""
    if chosen := os.environ.get("AXIS_CHROMIUM"):
        if found := shutil.which(chosen):
            return found
        raise InputError(f"AXIS_CHROMIUM: '{chosen}' is not a program. Set it to the path of Chromium.")
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


@asynccontextmanager
async def chromium() -> AsyncIterator[tuple["BrowserType", str]]:
    """Playwright's launcher, and the program for it to start."""
    try:
        from playwright.async_api import async_playwright
    except ImportError:
        raise missing_extra("A device in a browser", "device") from None
    program = find_chromium()
    if program is None:
        raise InputError(
            "The practice phone and web pages need Chromium. Install it, or set AXIS_CHROMIUM to its path."
        )
    async with async_playwright() as playwright:
        yield playwright.chromium, program


@asynccontextmanager
async def offline_page() -> AsyncIterator["Page"]:
    async with chromium() as (launcher, program):
        from playwright.async_api import Error

        try:
            browser = await launcher.launch(executable_path=program, args=FLAGS)
        except Error as error:
            fix = "Set AXIS_CHROMIUM to a working Chromium."
            raise InputError(f"{program}: did not start ({first_line(error.message)}). {fix}") from None
        async with browser:
            yield await browser.new_page(
                viewport={"width": WIDTH, "height": HEIGHT},
                device_scale_factor=DENSITY,
                locale="en-US",
                offline=True,
            )
