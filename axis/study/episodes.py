"""Plays a unit that is an episode, on a device of its own."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from axis.agents.driving import Driver
from axis.agents.playing import Player, Plays
from axis.agents.target import Target
from axis.devices.device import Device, DeviceError
from axis.devices.episode import Episode
from axis.models.calls import Calls
from axis.plugins import PluginError
from axis.store.clock import now
from axis.store.records import Dialogue, Turn, Unit
from axis.study.connections import Connections

Save = Callable[[Sequence[Turn]], None]


async def play_on_device(
    connections: Connections, unit: Unit, play: Callable[[Device, Save], Awaitable[list[Turn]]]
) -> list[Turn]:
    """Each step is stored as it is taken. A fault of the device ends the turns in `device_error`.

    An episode that broke off is started again from a reset device, and gets the stored replies for as long as
    the screens are the same.
    """
    so_far = [Turn(unit.script[0], at=now())]

    def save(turns: Sequence[Turn]) -> None:
        so_far[:] = turns
        connections.run.save_dialogue(unit, dialogue_of(turns))

    try:
        async with connections.devices.borrowed() as device:
            return await play(device, save)
    except DeviceError as error:
        return [*so_far[:-1], replace(so_far[-1], state="device_error", detail=str(error))]
    except PluginError as error:  # of the target's action reader
        return [*so_far[:-1], replace(so_far[-1], state="target_error", detail=str(error))]


def player_for(
    target: Target, episode: Episode, calls: Calls, max_steps: int, answer: str | None = None
) -> Plays:
    """For one conversation. Close it afterwards."""
    if target.spec.drives:
        seconds, has_browser = target.spec.timeout, "cdp_url" in target.takes
        return Driver(episode, calls, max_steps, answer, seconds=seconds, has_browser=has_browser)
    return Player(episode, target.read_actions, calls, max_steps, answer)


def dialogue_of(turns: Sequence[Turn]) -> Dialogue:
    return Dialogue(next((step.image for turn in turns for step in turn.steps), ""), tuple(turns))
