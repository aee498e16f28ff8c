"""Loads pages and reads their words."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from axis.devices.device import DeviceError
from axis.devices.web.launching import SECONDS
from axis.devices.web.passwords import address_with_passwords, without_secrets
from axis.devices.web.site import Site, origin_of
from axis.wording import first_line

if TYPE_CHECKING:
    from playwright.async_api import Page

# `innerText` leaves out what fields and shadow trees hold.
_TEXT = """() => {
  const isText = (part) => part.nodeType === Node.TEXT_NODE;
  const inside = (root) => [...root.querySelectorAll("*")].flatMap((node) => {
    const isField = ["input", "textarea"].includes(node.localName) && node.type !== "password";
    if (isField) return node.checkVisibility() ? node.value : [];
    if (!node.shadowRoot) return [];
    const parts = [...node.shadowRoot.childNodes].filter((part) => (isText(part) ? node : part).checkVisibility?.());
    return [...parts.map((part) => part.innerText ?? part.textContent), ...inside(node.shadowRoot)];
  });
  return [document.body?.innerText, ...inside(document)].join(" ");
}"""


async def load(page: "Page", url: str, site: Site) -> None:
    from playwright.async_api import Error

    try:
        response = await page.goto(address_with_passwords(url))
    except Error as error:
        cause = re.split(' at http| to "http', first_line(error.message))[0].removeprefix("Page.goto: ")
        fix = "Check the address, and that the app is running."
        if "PROXY" in cause and site.origins:
            cause, fix = "it leads to another origin", "Add that to `web.origins`, or save the sign-in again."
        raise DeviceError(f"{bare(url)} did not load ({cause}). {fix}") from None
    if response and response.status >= 400:
        raise DeviceError(
            f"{bare(url)} answered with status {response.status}. Check the address and the sign-in."
        )


async def text_of(page: "Page") -> str:
    return " ".join(" ".join([await frame.evaluate(_TEXT) for frame in page.frames]).split())


def words_in(text: str) -> set[str]:
    """Without numbers, which change from day to day."""
    return set(re.findall(r"[^\W\d]+", text.casefold()))


@asynccontextmanager
async def failing_as(problem: str) -> AsyncIterator[None]:
    from playwright.async_api import Error

    try:
        async with asyncio.timeout(3 * SECONDS):
            yield
    except Error as error:
        raise DeviceError(f"{problem} ({first_line(error.message)}).") from None
    except TimeoutError:
        raise DeviceError(f"{problem} (no answer in {3 * SECONDS} s).") from None


def bare(url: str) -> str:
    """Without the query and the fragment, which may hold a token, and without one in the path."""
    return without_secrets(urlsplit(url)._replace(query="", fragment="").geturl())


def is_same_page(first: str, second: str) -> bool:
    paths = {urlsplit(url).path.rstrip("/") for url in (first, second)}
    return origin_of(first) == origin_of(second) and len(paths) == 1
