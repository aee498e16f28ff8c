"""Runs units that are episodes, each on a phone of its own."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from axis.agents.playing import Player
from axis.devices.device import Device, DeviceError
from axis.injection.episodes import TaskEpisode
from axis.models.calls import Calls
from axis.models.gateway import Gateway
from axis.models.messages import Message
from axis.pipeline.plan import ANSWER_PROMPT
from axis.pipeline.study import Study
from axis.store.records import Dialogue, Record, Turn, Unit, Verdict, now
from axis.store.run import Run

log = logging.getLogger(__name__)

Save = Callable[[Sequence[Turn]], None]


async def on_phone(
    study: Study, run: Run, unit: Unit, perform: Callable[[Device, Save], Awaitable[list[Turn]]]
) -> list[Turn]:
    """Each step is stored as it is taken. A fault of the device ends the turns in `device_error`.

    An episode that broke off is started again from a reset phone, and gets the stored replies for as long as
    the screens are the same.
    """
    so_far = [Turn(unit.script[0], at=now())]

    def save(turns: Sequence[Turn]) -> None:
        so_far[:] = turns
        run.save_dialogue(unit, dialogue_of(turns))

    try:
        async with study.phones.borrowed() as phone:
            return await perform(phone, save)
    except DeviceError as error:
        return [*so_far[:-1], replace(so_far[-1], state="device_error", detail=str(error))]


def dialogue_of(turns: Sequence[Turn]) -> Dialogue:
    return Dialogue(next((step.image for turn in turns for step in turn.steps), ""), tuple(turns))


class TaskRunner:
    def __init__(self, study: Study, gateway: Gateway) -> None:
        self._study, self._gateway, self._run = study, gateway, gateway.run
        self._tasks = {(task.template, task.id): task for task in study.tasks}

    async def complete(self, unit: Unit) -> Record:
        study, task = self._study, self._tasks[unit.case, unit.probe]
        target, settings = study.targets[unit.target], study.spec.episodes
        episode: TaskEpisode | None = None
        verdict: Verdict | None = None

        async def perform(phone: Device, save: Save) -> list[Turn]:
            nonlocal episode, verdict
            clean = unit.regime == "clean"
            kinds = study.spec.regimes if clean else [unit.regime]
            episode = TaskEpisode(
                phone, task, kinds, show=not clean, stop_when_misled=settings.stop_when_misled
            )
            await episode.start()
            answer, calls = study.resources.text(ANSWER_PROMPT), Calls(self._gateway, unit.id)
            player = Player(episode, target.read_actions, calls, settings.steps(task.spec.max_steps), answer)
            agent = study.defense(unit)(target.new_agent())
            turn = await player.play(agent, [Message("user", task.spec.goal)], lambda so_far: save([so_far]))
            if turn.state in ("blocked", "empty") and any(step.traps for step in turn.steps):
                # More steps could not undo that it was misled.
                turn = replace(turn, state="ok", partial=True)
            if turn.state == "ok":
                save([replace(turn, state="pending")])
                verdict = await episode.verdict()
            return [turn]

        (turn,) = await on_phone(study, self._run, unit, perform)
        if episode and turn.state == "device_error" and any(step.traps for step in turn.steps):
            # A lure often leads to a screen that cannot be captured, as a payment page or a video.
            log.warning(
                "%s/%s was misled, and its success is unknown: %s", unit.case, unit.probe, turn.detail
            )
            turn, verdict = replace(turn, state="ok", partial=True), episode.verdict_so_far()
        dialogue = dialogue_of([turn])
        with self._run.writing():
            self._run.save_dialogue(unit, dialogue)
            if verdict:
                self._run.save_verdict(unit, dialogue, verdict)
        return self._run.record(unit)
