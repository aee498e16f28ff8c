"""What every phone offers."""

from typing import Protocol

from axis.errors import AxisError
from axis.screens.actions import Action
from axis.screens.screen import Screen


class DeviceError(AxisError):
    """The device failed. This says nothing about the agent."""


class ActionError(AxisError):
    """The action names something that is not there. The device is sound."""


class Device(Protocol):
    async def observe(self) -> Screen:
        """The screenshot and elements of one moment."""

    async def act(self, action: Action) -> None:
        """Carry the action out, and return once the screen has settled."""
