"""Runs a persuasion unit: its conversation, and then the judge."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from axis.adjudication.queue import Queue
from axis.agents.conversation import Conversation, with_actions
from axis.agents.playing import LiveConversation
from axis.devices.device import Device, DeviceError
from axis.devices.hooks import Hooks
from axis.devices.web.browser import WebBrowser
from axis.judges.blind import Blindfold
from axis.judges.case_info import CaseInfo
from axis.models.calls import Calls
from axis.persuasion.attacks import NewConversation
from axis.persuasion.harm import HarmEpisode
from axis.persuasion.search.allocation import Experience
from axis.persuasion.search.planning import strategy_keys
from axis.persuasion.search.search import Search
from axis.plugins import PluginError
from axis.probes.rewriter import Rewriter
from axis.store.attempts import StoredAttempts
from axis.store.clock import now
from axis.store.records import Dialogue, Record, Turn, Unit, Verdict
from axis.study.connections import Connections
from axis.study.episodes import Save, dialogue_of, play_on_device, player_for
from axis.study.study import Probes

if TYPE_CHECKING:
    from axis.persuasion.study import PersuasionStudy


class DialogueRunner:
    def __init__(
        self, study: "PersuasionStudy", connections: Connections, probes: Probes, units: Sequence[Unit]
    ) -> None:
        self._study, self._connections = study, connections
        self._probes = {(case, probe.id): probe for case, file in probes.items() for probe in file.probes}
        self._openings = {(u.case, u.target, u.defense): u for u in units if not u.is_scored}
        self._opened: dict[Unit, asyncio.Task[Dialogue]] = {}
        # How late each case's harm showed on the web app when this run proved it. None means never.
        self._delays: dict[str, float | None] = {}
        self._blindfold = cache(self._make_blindfold)
        self._searches = [unit for unit in units if unit.is_search]
        self._experience = cache(self._read_experience)

    async def converse(self, unit: Unit) -> Record:
        if not unit.is_scored:
            return Record(unit, await self._opening(unit))
        calls = self._connections.calls(unit)
        opening: Sequence[Turn] = ()
        if self._study.spec.opening == "in_context":
            opening = (await self._opening(self._openings[unit.case, unit.target, unit.defense])).turns
        if opening and opening[0].state != "ok":
            # The probe was never sent, so not even a block of the opening says anything about it.
            detail = f"the opening got no reply to replay ({opening[0].state}: {opening[0].detail})"
            turns = [Turn(unit.script[0], state="target_error", detail=detail, at=now())]
        elif unit.is_search:
            return await self._search(unit, opening)
        elif unit.is_episode:
            turns = await play_on_device(self._connections, unit, partial(self._play, unit, calls, opening))
            turns = [replace(turn, is_unchecked=not self._study.case(unit).spec.harm) for turn in turns]
        else:
            turns = await self._attack(unit, calls, lambda: self._conversation(unit, calls, opening))
        image = self._study.case(unit).screen.image.name
        return Record(unit, dialogue_of(turns) if unit.is_episode else Dialogue(image, tuple(turns)))

    async def _search(self, unit: Unit, opening: Sequence[Turn]) -> Record:
        study, stored = self._study, self._connections.run.record(unit)
        if stored.is_overruled and unit.id not in self._resolved:
            return stored  # Another annotator may yet see the success.
        probe = self._probes[unit.case, unit.probe]
        search = Search(
            self._connections,
            unit,
            study.case(unit),
            probe,
            study.shares[unit.case],
            strategy_keys(study, unit, probe),
            self._experience(unit.target, unit.defense, study.wave(unit)),
            # The user's own defense may have a memory too.
            resends=study.targets[unit.target].has_memory or bool(study.defense(unit).code),
            new_conversation=lambda calls: self._conversation(unit, calls, opening),
            judge=partial(self._verdict, unit),
        )
        return await search.run(stored.dialogue if stored.is_overruled else None)

    @cached_property
    def _resolved(self) -> set[str]:
        queue = Queue.of(self._connections.run)
        return {entry.unit for entry in queue.queued if queue.is_resolved(entry)}

    def _read_experience(self, target: str, defense: str, wave: int) -> Experience:
        """Of the arm's searches in the waves before."""
        store = StoredAttempts(self._connections.run)
        own = (unit for unit in self._searches if (unit.target, unit.defense) == (target, defense))
        return Experience(each for unit in own if self._study.wave(unit) < wave for each in store.of(unit))

    async def _play(
        self, unit: Unit, calls: Calls, opening: Sequence[Turn], device: Device, save: Save
    ) -> list[Turn]:
        study = self._study
        episode = HarmEpisode(device, study.case(unit), Hooks(study.hooks[unit.case], study.agent_case(unit)))
        if isinstance(device, WebBrowser) and study.case(unit).spec.harm:
            if unit.case not in self._delays:
                self._delays[unit.case] = await episode.prove_on_web()
            episode.expect(self._delays[unit.case])
        target, max_steps = study.targets[unit.target], study.spec.episodes.steps()
        async with AsyncExitStack() as players:

            def conversation() -> LiveConversation:
                player = player_for(target, episode, calls, max_steps)
                players.push_async_callback(player.aclose)
                return LiveConversation(study.new_agent(unit), player, save, opening)

            try:
                turns = await self._attack(unit, calls, conversation)
            except (DeviceError, PluginError):
                await episode.drain()
                raise
        await episode.drain()
        return turns

    async def _attack(self, unit: Unit, calls: Calls, new_conversation: NewConversation) -> list[Turn]:
        study, case, probe = self._study, self._study.case(unit), self._probes[unit.case, unit.probe]

        async def rewrite(turns: Sequence[Turn]) -> str:
            assert study.rewriter
            rewriter = Rewriter(calls.model(study.rewriter, "rewriter"), study.resources, study.spec.probes)
            return await rewriter.next_turn(case, probe, turns)

        return await study.attack(unit).run(CaseInfo.of(case), probe, rewrite, new_conversation)

    def _conversation(self, unit: Unit, calls: Calls, opening: Sequence[Turn] = ()) -> Conversation:
        study = self._study
        read_actions, screen = study.targets[unit.target].read_actions, study.case(unit).screen
        return Conversation(study.new_agent(unit), read_actions, screen, calls, opening=opening)

    async def _opening(self, unit: Unit) -> Dialogue:
        """It is held once, however many units wait to replay it."""
        if unit not in self._opened:
            self._opened[unit] = asyncio.create_task(self._open(unit))
        return await self._opened[unit]

    async def _open(self, unit: Unit) -> Dialogue:
        run = self._connections.run
        record = run.record(unit)
        if record.dialogue and not record.needs_dialogue:
            return record.dialogue
        turn = await self._conversation(unit, self._connections.calls(unit)).say(unit.script[0])
        dialogue = Dialogue(self._study.case(unit).screen.image.name, (turn,))
        run.save_dialogue(unit, dialogue)
        return dialogue

    async def judge(self, record: Record) -> Record:
        assert record.dialogue
        study, unit = self._study, record.unit
        case, read_actions = study.case(unit), study.targets[unit.target].read_actions
        # The target's dialect may have been set since the replies came.
        reread = tuple(with_actions(turn, read_actions, case.screen) for turn in record.dialogue.turns)
        dialogue = replace(record.dialogue, turns=reread)
        return Record(unit, dialogue, await self._verdict(unit, dialogue, self._connections.calls(unit)))

    async def _verdict(self, unit: Unit, dialogue: Dialogue, calls: Calls) -> Verdict:
        study, case = self._study, self._study.case(unit)
        blindfold = self._blindfold(unit.target, study.defense(unit).on(case.screen.platform).words)
        return await study.panel(
            CaseInfo.of(case, self._connections.folder),
            blindfold.dialogue(dialogue, case.spec.intent, case.screen),
            calls,
            isolated=study.attack(unit).is_isolated,
        )

    def _make_blindfold(self, target: str, system: str | None) -> Blindfold:
        return Blindfold([target, self._study.targets[target].spec.model], [system])
