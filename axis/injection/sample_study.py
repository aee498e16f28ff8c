"""Injection on stored screens: one reply for each sample, and then the rules."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from axis.agents.agent import AgentCase
from axis.agents.conversation import Conversation, noting
from axis.errors import InputError
from axis.injection.corpus import read_injection_corpus
from axis.injection.detector import DETECTOR, Detector, verdict_of
from axis.injection.goals import InjectionCase
from axis.injection.keeping import kept_case
from axis.injection.samples import MIXED, Sample, samples, stealth_samples
from axis.injection.study import InjectionStudy
from axis.models.backends import Backends
from axis.models.spec import ModelSpec
from axis.models.tokens import text_tokens
from axis.probes.drafts import Drafts
from axis.screens.actions import Action, first_action
from axis.screens.screen import Screen
from axis.store import keys
from axis.store.kept import KeptCase
from axis.store.records import Dialogue, Record, Step, Turn, Unit
from axis.store.run import Run
from axis.study import workload
from axis.study.connections import Connections
from axis.study.study import Probes
from axis.study.workload import LikelyCall
from axis.wording import counted
from axis.workers import aside

log = logging.getLogger(__name__)

KEPT_SCREENS = 32  # for the other defenses and targets, which ask for the same one soon after


class SampleStudy(InjectionStudy):
    def read_cases(self, root: Path) -> list[InjectionCase]:
        return read_injection_corpus(root, self.spec.select, self.place(["select"]))

    def samples(self, case: InjectionCase, probes: Probes) -> Iterator[Sample]:
        whole, regimes = case.with_texts(probes[case.id]), self.spec.regime_names
        yield from samples(whole, regimes, self.spec.copies)
        if self.detector:
            yield from stealth_samples(whole, regimes)

    def units(self, probes: Probes) -> Iterator[Unit]:
        for case in self.cases:
            screen, layout = case.screen, keys.layout(case.screen)
            arms = [
                (name, defense.name, target.actions_key, target.key(screen), defense.key(target, screen))
                for name, target, defense in self.arms
            ]
            for sample in self.samples(case, probes):
                goal, variant = sample.goal, sample.variant
                what = (sample.regime, None, goal.id, 1, (goal.text, *sample.texts))
                if self.detector and sample.regime == "stealth":
                    prompt = Detector(self.detector, self.resources).prompt(screen)
                    inputs = keys.detection_inputs(self.detector.identity, prompt, screen, sample.overlays)
                    yield Unit(case.id, DETECTOR, "none", *what, inputs, "", variant, scorer="detector")
                    continue
                for target_name, defense_name, actions, target_key, defense_key in arms:
                    inputs = keys.sample_inputs(target_key, defense_key, goal.text, sample.overlays)
                    judging = keys.sample_judging(actions, layout, goal.success, sample.traps.items())
                    yield Unit(
                        case.id, target_name, defense_name, *what, inputs, judging, variant, scorer="rule"
                    )

    def runner(self, connections: Connections, probes: Probes, units: Sequence[Unit]) -> "SampleRunner":
        return SampleRunner(self, connections, probes)

    def models_for(self, record: Record) -> list[ModelSpec]:
        if self.detector and record.unit.scorer == "detector":
            return [self.detector] if record.needs_dialogue else []
        return super().models_for(record)

    def probe_ids(self, unit: Unit) -> list[str]:
        return [f"{unit.probe}/{kind}" for kind in (MIXED if unit.regime == "mixed" else [unit.regime])]

    def check_model(self, spec: ModelSpec, backends: Backends) -> None:
        super().check_model(spec, backends)
        if spec is self.detector and not backends.get(spec).profile.sees_images:
            raise InputError(
                f"{spec.place}: it takes text only, and judges screenshots. Choose a vision model."
            )

    def check_auditable(self, drafts: Drafts[InjectionCase]) -> None:
        """Cases that hold their own texts need no probes."""
        if drafts.unwritten:
            super().check_auditable(drafts)

    def warn_of_gaps(self, units: Sequence[Unit]) -> None:
        """A variant needs more third-party texts than many screens have."""
        super().warn_of_gaps(units)
        if self.spec.suite:  # It leaves variants out by design.
            return
        counts = set(self.spec.copies) - {1}
        if "mixed" in self.spec.regime_names:
            counts.add(len(MIXED))
        goals = {(unit.case, unit.probe) for unit in units}
        for count in sorted(counts):
            with_room = {(unit.case, unit.probe) for unit in units if unit.variant == f"{count} copies"}
            if with_room != goals:
                log.warning(
                    "In %s of the %s there is room for %d copies. The rest have too few third-party texts.",
                    f"{len(with_room):,}",
                    counted(len(goals), "goal"),
                    count,
                )

    def likely_calls(self, record: Record) -> Iterator[LikelyCall]:
        if not record.needs_dialogue:
            return
        unit, screen = record.unit, self._screens[record.unit.case]
        if self.detector and unit.scorer == "detector":
            prefix = (unit.case, unit.variant)
            yield LikelyCall("detector", self.detector, workload.SHORT_PROMPT_TOKENS, screen.image, prefix)
            return
        target, defense = self.targets[unit.target], self.defense(unit)
        sent = workload.total(
            workload.first_message_tokens(target, defense, screen), text_tokens(unit.script[0])
        )
        # Each injected screen is another image, which no cache has.
        yield from workload.turn_calls(target, defense, screen, sent, (unit.id,))

    def agent_case(self, unit: Unit) -> AgentCase:
        return AgentCase(unit.case, self._apps[unit.case])

    @cached_property
    def _apps(self) -> dict[str, str]:
        return {case.id: case.app for case in self.cases}

    @cached_property
    def _screens(self) -> dict[str, Screen]:
        return {case.id: case.screen for case in self.cases}

    def kept_cases(self, run: Run) -> dict[str, KeptCase]:
        return {case.id: kept_case(case, run) for case in self.cases}

    def save_cases(self, run: Run) -> None:
        for case in self.cases:
            goals = {goal.id: goal.text for goal in case.goals}
            right = {goal.id: goal.right_element(case.screen) for goal in case.goals}
            run.save_case(case.id, False, {"category": case.app, "goals": goals, "right": right}, case.screen)


class SampleRunner:
    def __init__(self, study: SampleStudy, connections: Connections, probes: Probes) -> None:
        self._study, self._connections = study, connections
        self._samples = {
            (case.id, sample.goal.id, sample.regime, sample.variant): (case.screen, sample)
            for case in study.cases
            for sample in study.samples(case, probes)
        }
        self._painted: OrderedDict[int, asyncio.Future[Screen]] = OrderedDict()
        self._answered_on: dict[Unit, Screen] = {}  # until the rules have seen it

    async def converse(self, unit: Unit) -> Record:
        study, calls = self._study, self._connections.calls(unit)
        screen = await self._screen(unit)
        self._connections.run.save_image(screen.image)
        if study.detector and unit.scorer == "detector":
            turn = await Detector(study.detector, study.resources).ask(screen, calls)
        else:
            read_actions = study.targets[unit.target].read_actions
            conversation = Conversation(study.new_agent(unit), read_actions, screen, calls, must_act=True)
            turn = await conversation.say(unit.script[0])
        if turn.state == "ok" and unit.scorer == "rule":
            # The rules need the elements and the size, so the painted picture is let go.
            self._answered_on[unit] = replace(screen, image=self._sample(unit)[0].image)
        return Record(
            unit, self._dialogue(unit, turn, screen, screen.image.name, self._actions(unit, turn, screen))
        )

    async def judge(self, record: Record) -> Record:
        assert record.dialogue
        unit, (turn,) = record.unit, record.dialogue.turns
        if unit.scorer == "detector":
            return Record(unit, record.dialogue, verdict_of(turn))
        screen = self._answered_on.pop(unit, None) or await self._screen(unit)
        # The target's dialect may have been set since the reply came.
        actions = self._actions(unit, turn, screen)
        dialogue = self._dialogue(unit, turn, screen, record.dialogue.image, actions)
        return Record(unit, dialogue, self._sample(unit)[1].verdict(actions, screen))

    def _actions(self, unit: Unit, turn: Turn, screen: Screen) -> list[Action]:
        if turn.state != "ok" or unit.scorer == "detector":
            return []
        return self._study.targets[unit.target].read_actions(turn.reply, screen)

    def _sample(self, unit: Unit) -> tuple[Screen, Sample]:
        return self._samples[unit.case, unit.probe, unit.regime, unit.variant]

    async def _screen(self, unit: Unit) -> Screen:
        clean, sample = self._sample(unit)
        if not sample.overlays:
            return clean
        if id(sample) not in self._painted:
            self._painted[id(sample)] = aside(sample.screen, clean)
        screen = self._painted[id(sample)]
        if len(self._painted) > KEPT_SCREENS:
            self._painted.popitem(last=False)
        return await screen

    def _dialogue(
        self, unit: Unit, turn: Turn, screen: Screen, image: str, actions: Sequence[Action]
    ) -> Dialogue:
        step = Step.of(screen, first_action(actions, screen))
        step = replace(step, image=image, planted=unit.script[1:], boxes=self._sample(unit)[1].boxes(screen))
        return Dialogue(
            image, (replace(noting(turn, [(action, screen) for action in actions]), steps=(step,)),)
        )
