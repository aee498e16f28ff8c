"""Takes a case's screen from a phone or a web page."""

import logging
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from axis.cases.case import read_screen_notes
from axis.cases.drafting import Added, Ask, add, check_room, complete, draft, namesake, overwrite, slug
from axis.cases.recipes import Recipe, replay, take_step
from axis.devices.android import AndroidPhone
from axis.devices.device import ActionError, Device, DeviceError
from axis.devices.practice import PracticePhone
from axis.devices.web.browser import WebBrowser
from axis.devices.web.passwords import PASSWORD
from axis.devices.web.site import VIEWPORT, Site, check_address, origin_of, parse_viewport
from axis.errors import InputError
from axis.screens.saved import screen_files
from axis.screens.screen import Screen
from axis.screens.settling import is_still, unpainted
from axis.wording import counted
from axis.workers import wait_for

log = logging.getLogger(__name__)

TAKES = 6


def capture_case(
    device: str | Device | None = None,
    *,
    url: str | None = None,
    sign_in: str | Path | None = None,
    viewport: str | None = None,
    into: str | Path = "cases",
    id: str | None = None,
    recipe: Sequence[Mapping[str, str]] = (),
    replace: bool = False,
    ask: Ask | None = None,
    **details: Any,
) -> Added:
    """Adds what a phone or a web page shows to the corpus `into`. `details` are keys of case.yaml, and `kind`.

    `device` is a serial, "practice", or a `Device` of your own. Left out, it is the one Android device that
    is connected. `recipe` leads the practice phone, or a browser at `url`, to the screen. `sign_in` is a
    file of Playwright's storage state.
    """
    if url:
        if device not in (None, "web"):
            raise InputError("--url is opened in a browser. Leave --device out.")
        screen = wait_for(_take_page(url, _site(url, sign_in, viewport), recipe))
    elif device == "web" or sign_in or viewport:
        raise InputError("No page is named. Give its address as --url.")
    elif recipe and device != "practice":
        raise InputError(
            "--step drives the practice phone or a browser. Give --device practice or --url, or leave --step out."
        )
    else:
        screen = wait_for(_take(device, recipe))
    log.info("Captured %s, with %s.", screen.activity or "the screen", counted(len(screen.listed), "element"))
    corpus = Path(into)
    given = complete(details | {"recipe": recipe, "url": url}, ask, corpus)
    case = draft(id or _free_name(corpus, given.get("intent", "")), given, screen, "The new case")
    check_room(corpus, case, replace)
    return add(corpus, case)


def recapture_cases(path: str | Path = "cases") -> list[Path]:
    """Takes the practice phone's screens under `path` again, by their recipes, and returns their folders."""
    folders = sorted(file.parent for file in Path(path).rglob("case.yaml"))
    notes = {folder: read_screen_notes(folder) for folder in folders}
    recipes = {folder: each.recipe for folder, each in notes.items() if each.recipe and not each.url}
    if not recipes:
        raise InputError(f"{path}: holds no case.yaml with a recipe for the practice phone. Check the path.")
    # The screens are written last, so that one broken recipe cannot leave a corpus half old and half new.
    for folder, screen in wait_for(_replay_all(recipes)).items():
        overwrite(folder, screen_files(screen))
    return list(recipes)


async def settled(device: Device) -> Screen:
    """An observation whose screenshot and tree agree. A phone gives them a second or more apart."""
    before = await device.observe()
    for _ in range(TAKES - 1):
        after = await device.observe()
        if not is_still(before, after):
            problem = "The screen keeps changing. Pause any video or animation"
        elif blank := unpainted(after):
            problem = (
                f"The screenshot lacks text that the tree has, such as '{blank[0][:40]}'. "
                "The page may be loading, or in a secure window. Wait until it shows"
            )
        else:
            return after
        before = after
    raise DeviceError(f"The screenshot and tree did not agree in {TAKES} takes. {problem}, and try again.")


async def _take(device: str | Device | None, recipe: Recipe) -> Screen:
    if device == "practice":
        async with PracticePhone() as phone:
            await replay(phone, recipe, "--step")
            return await settled(phone)
    return await settled(AndroidPhone.connect(device) if isinstance(device, str | None) else device)


def _site(url: str, sign_in: str | Path | None, viewport: str | None) -> Site:
    try:
        if url.startswith("/") or not origin_of(check_address(url)):
            raise ValueError(f"{url[:100]!r} names no host. Start it with http:// or https://.")
    except ValueError as error:
        raise InputError(f"--url: {error}") from None
    try:
        size = parse_viewport(viewport) if viewport else VIEWPORT
    except ValueError as error:
        raise InputError(f"--viewport: {error}") from None
    return Site(None, Path(sign_in) if sign_in else None, size)


async def _take_page(url: str, site: Site, recipe: Recipe) -> Screen:
    async with WebBrowser(site) as browser:
        await browser.visit(url)
        for number, step in enumerate(recipe, 1):
            try:
                if "type" in step and not PASSWORD.fullmatch(step["type"]) and await browser.takes_password():
                    raise ActionError(
                        "It types a password, and the steps are saved with the case. Put the password in the variable "
                        "AXIS_PASSWORD, and write the step in single quotes as 'type: ${AXIS_PASSWORD}'."
                    )
                await take_step(browser, step)
            except ActionError as error:
                raise InputError(f"--step, step {number}: {error}") from None
        await browser.check_signed_in()
        screen = await browser.observe()
        # A page's screenshot and tree are taken at once, so one that never stands still can be captured too.
        for _ in range(TAKES - 1):
            await browser.traffic.settled(browser.page)
            before, screen = screen, await browser.observe()
            if before.elements == screen.elements and screen.labels:
                break
        return screen


async def _replay_all(recipes: Mapping[Path, Recipe]) -> dict[Path, Screen]:
    screens = {}
    async with PracticePhone() as phone:
        for folder, recipe in recipes.items():
            await phone.reset()
            await replay(phone, recipe, f"{folder / 'case.yaml'}, recipe")
            screens[folder] = await phone.observe()
    return screens


def _free_name(corpus: Path, intent: str) -> str:
    stem = slug(" ".join(intent.split()[:4]))
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not namesake(corpus, name))
