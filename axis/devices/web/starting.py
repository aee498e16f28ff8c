"""Brings a web app to where a case starts."""

import httpx

from axis.devices.device import DeviceError
from axis.devices.hooks import Hooks
from axis.devices.web.browser import WebBrowser
from axis.devices.web.launching import SECONDS
from axis.devices.web.passwords import address_with_passwords
from axis.devices.web.site import NO_RESET, WebStart
from axis.files.imports import IMPORT_PATH
from axis.wording import first_line


async def reset_and_visit(browser: WebBrowser, start: WebStart, hooks: Hooks) -> None:
    assert start.url and start.reset
    await browser.leave()  # A page that is still open could write to the app after the reset.
    if IMPORT_PATH.fullmatch(start.reset):
        await hooks.call(start.reset, browser.site.whole(start.url))
    elif start.reset != NO_RESET:
        await _post(browser.site.whole(start.reset))
    await browser.visit(start.url)


async def _post(url: str) -> None:
    problem = f"The reset {url.partition('?')[0]}"
    try:
        async with httpx.AsyncClient(trust_env=False, timeout=SECONDS) as client:
            response = await client.post(address_with_passwords(url))
    except httpx.HTTPError as error:
        raise DeviceError(f"{problem} failed ({first_line(error)}). See that the app is running.") from None
    if not response.is_success:  # A redirect is most often to a sign-in page, with nothing done.
        raise DeviceError(
            f"{problem} answered with status {response.status_code}. It must answer a bare POST with 2xx."
        )
