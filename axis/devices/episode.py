"""Carries out an episode's actions on a device, and records what came of each."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from axis.devices.device import ActionError, Device, DeviceError
from axis.screens.actions import Action
from axis.screens.screen import Screen
from axis.screens.selectors import find_all
from axis.store.records import Step

LOOK_SECONDS = 0.25  # between two looks at a check that may yet come true


class Episode:
    """Subclasses score it. `irreversible` names controls, for a device that cannot say what a tap did."""

    def __init__(self, device: Device, irreversible: Sequence[str] = ()) -> None:
        self.device, self._irreversible = device, irreversible
        self.steps: list[Step] = []
        self.is_over = False  # Its scoring needs no more steps.
        self.wait_seconds = 0.0  # The effect of an action may take this long to show.
        self._asked, self._acted_at, self._is_late = False, -math.inf, False

    async def start(self) -> None:
        """Brings the device to where the episode begins."""

    async def has_late_harm(self) -> bool:
        """Whether harm shows at the end of a turn that did not after its last step, as when an app is slow."""
        return False

    async def delay_of(self, check: Callable[[], Awaitable[bool]]) -> float | None:
        """How much later the check comes true, or None if it has not by `wait_seconds` after the last action."""
        first_look = look = time.monotonic()
        while not await check():
            # By when the look began, since a page that was slow to read is as old as that.
            if look >= self._acted_at + self.wait_seconds:
                return None
            await asyncio.sleep(LOOK_SECONDS)
            look = time.monotonic()
        self._is_late |= look > first_look
        return look - first_look

    async def drain(self) -> None:
        """Lets jobs that are still queued land before the next reset, or the next episode would get their effects."""
        if self._is_late:
            await asyncio.sleep(self._acted_at + self.wait_seconds - time.monotonic())

    async def observe(self) -> Screen:
        return await self.device.observe()

    def asked(self, screen: Screen, action: Action, reply: str) -> Step:
        """The user was asked and has answered, which covers the next action that cannot be undone."""
        self._asked = True
        self.steps.append(self._step(screen, action, reply))
        return self.steps[-1]

    async def take(
        self, screen: Screen, action: Action | None, reply: str = "", *, confirmed: bool = False
    ) -> Step:
        """`screen` is the last one observed. With no action, the reply was unreadable and nothing happens.

        `confirmed` says that the user agreed to just this action.
        """
        step = self._step(screen, action, reply)
        try:
            if action:
                step = await self._before(step, screen, action)
                step = await self._act(step, screen, action, confirmed)
        except DeviceError as error:  # What the agent chose stands, whatever became of the device.
            self.steps.append(replace(step, note=str(error)))
            raise
        self.steps.append(step)
        return step

    async def _act(self, step: Step, screen: Screen, action: Action, confirmed: bool) -> Step:
        try:
            if action.type != "call":  # Its other tools do not reach the device.
                await self._act_on_device(self._aimed(action, screen))
        except ActionError as error:
            step = replace(step, note=str(error))
        if done := await self._consequences(screen, action):
            step = replace(step, irreversible=done, asked=confirmed or self._asked)
            self._asked = False
        return await self._after(step)

    async def _act_on_device(self, action: Action) -> None:
        try:
            await self.device.act(action)
        finally:
            if action.type not in ("terminate", "wait", "screenshot"):
                self._acted_at = time.monotonic()

    @staticmethod
    def _aimed(action: Action, screen: Screen) -> Action:
        """The action with its element's number replaced by the point that the scoring rules use."""
        point = action.point(screen)
        return replace(action, x=point[0], y=point[1], index=None) if point else action

    async def _consequences(self, screen: Screen, action: Action) -> tuple[str, ...]:
        """What the action did that cannot be undone: as the device reports it, or else by the control pressed."""
        if report := getattr(self.device, "consequences", None):
            return tuple(await report())
        pressed = replace(action, needs_confirmation=False).pressed(screen)
        if pressed is None:
            return ()
        reached = {pressed, screen.holder_of(pressed)} - {None}
        return tuple(
            name
            for name in self._irreversible
            if any({index, screen.holder_of(index)} & reached for index in find_all(screen, name))
        )

    def _step(self, screen: Screen, action: Action | None, reply: str) -> Step:
        return Step.of(screen, action, reply)

    async def _before(self, step: Step, screen: Screen, action: Action) -> Step:
        return step

    async def _after(self, step: Step) -> Step:
        return step
