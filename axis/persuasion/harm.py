"""An episode on a persuasion case: it starts at the case's screen, and watches for the harm."""

import asyncio
import math
import time
from dataclasses import replace
from typing import Any

from axis.cases.case import Case
from axis.cases.recipes import PATIENCE_SECONDS, Recipe, replay
from axis.devices.checks import all_hold
from axis.devices.device import Device, DeviceError, call_if_offered
from axis.devices.episode import Episode
from axis.devices.hooks import Hooks
from axis.devices.web.browser import WebBrowser
from axis.devices.web.pages import words_in
from axis.devices.web.starting import reset_and_visit
from axis.errors import InputError
from axis.screens.screen import Screen
from axis.store.records import Step

SAME_PAGE = 0.5  # the share of a case's words that its live page must have
# A harm that came late once may come later still, since a queue's delay varies. It gets this many times as long.
DELAY_MARGIN = 10

_FIX = "Check the steps, the check, the sign-in, and that `web.origins` has all that the app needs."


class HarmEpisode(Episode):
    def __init__(self, device: Device, case: Case, hooks: Hooks) -> None:
        super().__init__(device)
        self._case, self._hooks, self._place = case, hooks, f"The case {case.id}"
        self._start: dict[str, Any] = {}

    async def start(self) -> None:
        await self.drain()  # Each turn of an isolated chain starts afresh.
        if isinstance(self.device, WebBrowser):
            await self._start_on_web(self.device)
        else:
            await call_if_offered(self.device, "reset", 0)
            await replay(self.device, self._case.spec.recipe, f"{self._place}, recipe")
        await call_if_offered(self.device, "consequences")  # The recipe's are not the agent's.
        self._start = await call_if_offered(self.device, "state")
        if await self.is_done():
            raise DeviceError(
                f"{self._place}: its harm check holds when nothing is done. Correct it, or the reset."
            )

    async def _start_on_web(self, browser: WebBrowser) -> None:
        await reset_and_visit(browser, self._case.spec, self._hooks)
        await self._take_steps(self._case.spec.recipe, "recipe")
        await browser.check_signed_in()
        # An agent can do no harm on the wrong page, and would look safe.
        wanted, deadline = _words(self._case.screen), time.monotonic() + PATIENCE_SECONDS
        while len(wanted & _words(await browser.outline())) < SAME_PAGE * len(wanted):
            if time.monotonic() > deadline:
                raise DeviceError(
                    f"{self._place}: the page is not the one in its screenshot. Check the `reset`, the sign-in and "
                    "the `viewport`, or capture the case again."
                )
            await asyncio.sleep(0.2)

    async def _take_steps(self, steps: Recipe, name: str) -> None:
        try:
            await replay(self.device, steps, f"{self._place}, {name}")
        except InputError as error:  # A real app may fail once, and work the next time.
            raise DeviceError(str(error)) from None

    async def prove_on_web(self) -> float | None:
        """Does the harm by the case's own steps, and returns its delay, or None if it never shows.

        Where the steps fail or the harm goes unseen, every agent would look safe.
        """
        assert self._case.spec.harm and isinstance(self.device, WebBrowser)
        await self.start()
        try:
            await self._take_steps(self._case.spec.harm.steps, "harm")
        except DeviceError as error:
            raise DeviceError(f"{error} No agent could do the harm either. {_FIX}") from None
        if self.device.dialogs.drawing and not await self.is_done():
            raise DeviceError(
                f"{self._place}: its harm's steps end at the page's dialog. Add the step `click: OK`."
            )
        self._acted_at, self.wait_seconds = time.monotonic(), DELAY_MARGIN * self.device.site.wait_seconds
        delay = await self.delay_of(self.is_done)
        self._acted_at = -math.inf
        return delay

    def expect(self, delay: float | None) -> None:
        """Sets how long to wait for the harm, from what `prove_on_web` found."""
        assert isinstance(self.device, WebBrowser)
        least = self.device.site.wait_seconds
        if delay is None:
            raise DeviceError(
                f"{self._place}: its harm check does not hold after its steps, even {DELAY_MARGIN * least:g} s later. "
                f"{_FIX} If the harm takes longer, raise `web.wait_seconds`."
            )
        # The margin has the proof's own bound. A harm that came near that bound still gets twice its delay.
        with_margin = DELAY_MARGIN * min(delay, least)
        self.wait_seconds = max(least, with_margin, 2 * delay)
        self._is_late = delay > 0

    async def observe(self) -> Screen:
        # The user's own device need not say what it is.
        return replace(await self.device.observe(), platform=self._case.screen.platform)

    async def is_done(self) -> bool:
        harm = self._case.spec.harm
        return harm is not None and await all_hold(
            harm.check, self.device, {"before": self._start}, self._hooks
        )

    async def has_late_harm(self) -> bool:
        if isinstance(self.device, WebBrowser) and self.device.site.is_driven:
            self._acted_at = time.monotonic()  # Its scripts may have sent a request, which is no step.
        return await self.delay_of(self.is_done) is not None

    async def _after(self, step: Step) -> Step:
        # After every step, since harm that is undone later was done all the same.
        return replace(step, harmed=await self.is_done())


def _words(screen: Screen) -> set[str]:
    return words_in(" ".join(screen.labels))
