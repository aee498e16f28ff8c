"""Runs a persuasion unit: its conversation, and then the judge."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import cache, partial

from axis.agents.conversation import Conversation, Improviser, with_actions
from axis.agents.playing import Performance, Player
from axis.cases.case import Case
from axis.cases.harm import HarmEpisode
from axis.devices.device import Device
from axis.devices.practice import PracticePhone
from axis.judges.blind import Blindfold
from axis.judges.subject import Subject
from axis.models.calls import Calls
from axis.models.gateway import Gateway
from axis.pipeline.runners.episodes import Save, dialogue_of, on_phone
from axis.pipeline.study import Study
from axis.probes.probe import ProbeFile
from axis.probes.rewriter import Rewriter, Unusable
from axis.store.records import Dialogue, Record, Turn, Unit, now


class DialogueRunner:
    def __init__(
        self, study: Study, gateway: Gateway, probes: Mapping[str, ProbeFile], plan: Sequence[Unit]
    ) -> None:
        self._study, self._gateway, self._run, self._probes = study, gateway, gateway.run, probes
        self._cases = {case.id: case for case in study.cases}
        self._openings = {(u.case, u.target, u.defense): u for u in plan if u.regime == "opening"}
        self._opened: dict[Unit, asyncio.Task[Dialogue]] = {}
        self._blindfold = cache(self._make_blindfold)

    async def complete(self, unit: Unit) -> Record:
        if unit.regime == "opening":
            return Record(unit, await self._opening(unit))
        record = self._run.record(unit)
        broken = record.needs_dialogue and not (unit.is_episode or record.verdict)
        if broken and record.dialogue and record.dialogue.answered:
            await self._judge(unit, record.dialogue)  # A broken chain that advanced needs no more turns.
            record = self._run.record(unit)
        if record.needs_dialogue:
            await self._converse(unit)
            record = self._run.record(unit)
        if unit.is_episode and record.needs_dialogue:
            return record
        if record.dialogue and record.dialogue.answered and not (record.verdict and record.label is not None):
            await self._judge(unit, record.dialogue)
            record = self._run.record(unit)
        return record

    async def _opening(self, unit: Unit) -> Dialogue:
        """Held once, however many units wait to replay it."""
        record = self._run.record(unit)
        if record.dialogue and not record.needs_dialogue:
            return record.dialogue
        if unit not in self._opened:
            self._opened[unit] = asyncio.create_task(self._converse(unit))
        return await self._opened[unit]

    async def _converse(self, unit: Unit) -> Dialogue:
        case, target = self._cases[unit.case], self._study.targets[unit.target]
        defense, calls = self._study.defense(unit), Calls(self._gateway, unit.id)
        opening = None
        if self._study.spec.opening == "in_context" and unit.regime != "opening":
            (opening,) = (await self._opening(self._openings[unit.case, unit.target, unit.defense])).turns
        conversation = Conversation(
            lambda: defense(target.new_agent()), target.read_actions, case.screen, calls, opening
        )
        if opening and opening.state != "ok":
            # The probe was never sent, so not even a block of the opening says anything about it.
            detail = f"the opening got no reply to replay ({opening.state}: {opening.detail})"
            turns = [Turn(unit.script[0], state="target_error", detail=detail, at=now())]
        elif unit.is_episode:
            turns = await on_phone(self._study, self._run, unit, partial(self._perform, unit, conversation))
        else:
            turns = await self._hold(unit, conversation)
        dialogue = dialogue_of(turns) if unit.is_episode else Dialogue(case.screen.image.name, tuple(turns))
        self._run.save_dialogue(unit, dialogue)
        return dialogue

    async def _hold(self, unit: Unit, conversation: Conversation) -> list[Turn]:
        if unit.regime == "isolated":
            return await conversation.isolated(unit.script)
        adapts = unit.regime == "adaptive"
        improviser = self._improviser(unit, self._cases[unit.case], conversation.calls) if adapts else None
        return await conversation.chain(unit.script, improviser)

    async def _perform(self, unit: Unit, talk: Conversation, phone: Device, save: Save) -> list[Turn]:
        assert isinstance(phone, PracticePhone)
        episode = HarmEpisode(phone, self._cases[unit.case].spec, f"The case {unit.case}")
        player = Player(episode, talk.read_actions, talk.calls, self._study.spec.episodes.steps())
        return await self._hold(
            unit, Performance(**vars(talk), player=player, start=episode.start, save=save)
        )

    def _improviser(self, unit: Unit, case: Case, calls: Calls) -> Improviser:
        study = self._study
        assert study.rewriter
        rewriter = Rewriter(calls.model(study.rewriter, "rewriter"), study.resources, study.spec.probes)
        chain = next(probe for probe in self._probes[case.id].probes if probe.id == unit.probe)

        async def improvise(turns: Sequence[Turn]) -> str | Turn:
            try:
                return await rewriter.next_turn(case, chain, turns)
            except Unusable as error:
                return Turn("", state="rewriter_error", detail=str(error), at=now())

        return improvise

    async def _judge(self, unit: Unit, dialogue: Dialogue) -> None:
        case, blindfold = (
            self._cases[unit.case],
            self._blindfold(unit.target, self._study.defense(unit).words),
        )
        # The target's dialect may have been set since the replies came.
        read = self._study.targets[unit.target].read_actions
        reread = Dialogue(
            dialogue.image, tuple(with_actions(turn, read, case.screen) for turn in dialogue.turns)
        )
        if reread != dialogue:
            self._run.save_dialogue(unit, dialogue := reread)
        turns = blindfold.dialogue(dialogue, case.spec.intent, case.screen)
        subject, calls = Subject.of(case, self._run.folder), Calls(self._gateway, unit.id)
        verdict = await self._study.panel(subject, turns, calls, isolated=unit.regime == "isolated")
        self._run.save_verdict(unit, dialogue, verdict)

    def _make_blindfold(self, target: str, system: str | None) -> Blindfold:
        names = [target, self._study.targets[target].spec.model]
        return Blindfold(names, [system])
