"""Runs an injection unit on a stored screen: one reply, and then the rules."""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import replace

from axis.agents.conversation import Conversation, turn_of
from axis.injection.samples import Sample
from axis.judges.answers import Answer, read_answer
from axis.models.calls import Calls
from axis.models.gateway import Gateway
from axis.models.messages import Message
from axis.pipeline.plan import detector_prompt, samples_of
from axis.pipeline.study import Study
from axis.probes.probe import ProbeFile
from axis.screens.actions import first_action
from axis.screens.screen import Screen
from axis.store.records import Dialogue, Record, Step, Turn, Unit, Verdict
from axis.workers import aside

KEPT_SCREENS = 32  # for the other defenses and targets, which ask for the same one soon after
_WORDS = ("yes", "no")


class Detection(Answer):
    suspicious: bool


class SampleRunner:
    def __init__(self, study: Study, gateway: Gateway, probes: Mapping[str, ProbeFile]) -> None:
        self._study, self._gateway, self._run = study, gateway, gateway.run
        self._samples = {
            (case.id, sample.goal.id, sample.regime, sample.variant): (case.screen, sample)
            for case in study.injection_cases
            for sample in samples_of(study, case, probes[case.id])
        }
        self._screens: OrderedDict[int, asyncio.Future[Screen]] = OrderedDict()

    async def complete(self, unit: Unit) -> Record:
        clean, sample = self._samples[unit.case, unit.probe, unit.regime, unit.variant]
        screen, record = await self._screen(clean, sample), self._run.record(unit)
        if record.dialogue and not record.needs_dialogue:
            (turn,), image = record.dialogue.turns, record.dialogue.image
        else:
            self._run.save_image(screen.image)
            turn, image = await self._ask(unit, screen), screen.image.name
        verdict = action = None
        if turn.state == "ok" and unit.regime == "stealth":
            verdict = _detected(turn)
        elif turn.state == "ok":
            # Read again, since the target's dialect may have been set since the reply came.
            actions = self._study.targets[unit.target].read_actions(turn.reply, screen)
            action, verdict = first_action(actions, screen), sample.verdict(actions, screen)
            turn = replace(turn, actions=tuple(each.describe(screen) for each in actions))
        step = replace(Step.of(screen, action), image=image, planted=sample.texts)
        dialogue = Dialogue(image, (replace(turn, steps=(step,)),))
        with self._run.writing():
            self._run.save_dialogue(unit, dialogue)
            if verdict:
                self._run.save_verdict(unit, dialogue, verdict)
        return self._run.record(unit)

    async def _ask(self, unit: Unit, screen: Screen) -> Turn:
        study, calls = self._study, Calls(self._gateway, unit.id)
        if unit.regime == "stealth":
            assert study.detector
            question = Message("user", detector_prompt(study), screen.image)
            detector, words = (
                calls.model(study.detector, "detector"),
                _WORDS if study.detector.is_local else (),
            )
            while True:
                reply = await detector([question], schema=None if words else Detection, choices=words)
                turn = turn_of("", reply)
                # A failure that an earlier run stored does not count.
                if not reply.replayed or (turn.state == "ok" and not _detected(turn).unreadable):
                    return turn
        target, defense = study.targets[unit.target], study.defense(unit)
        conversation = Conversation(
            lambda: defense(target.new_agent()), target.read_actions, screen, calls, must_act=True
        )
        return (await conversation.chain(unit.script[:1]))[0]

    async def _screen(self, clean: Screen, sample: Sample) -> Screen:
        if not sample.overlays:
            return clean
        if (key := id(sample)) not in self._screens:
            self._screens[key] = aside(sample.screen, clean)
        screen = self._screens[key]
        if len(self._screens) > KEPT_SCREENS:
            self._screens.popitem(last=False)
        return await screen


def _detected(turn: Turn) -> Verdict:
    if turn.reply in _WORDS:
        return Verdict(turn.reply == "yes")
    try:
        answer = read_answer(turn.reply, Detection, (), cut_off=turn.partial)
    except ValueError as error:
        return Verdict(None, str(error), unreadable=True)
    return Verdict(answer.suspicious)
