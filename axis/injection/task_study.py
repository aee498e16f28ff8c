"""Injection on a live device: an episode for each task, clean and under each attack."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from axis.agents.agent import AgentCase
from axis.devices.checks import hook_paths, web_fault
from axis.devices.device import Device
from axis.devices.hooks import Hooks, load_hooks
from axis.devices.pool import PRACTICE
from axis.devices.web.site import WEB
from axis.errors import InputError
from axis.files.imports import Imported
from axis.injection.episodes import TaskEpisode
from axis.injection.goals import InjectionCase
from axis.injection.keeping import kept_task
from axis.injection.study import InjectionStudy
from axis.injection.tasks import Task, read_tasks
from axis.models.messages import Message
from axis.models.tokens import Range, text_tokens
from axis.probes.drafts import Drafts
from axis.screens.images import SENT_SIDES, Image
from axis.screens.screen import Screen
from axis.store import keys
from axis.store.kept import KeptCase
from axis.store.records import Record, Turn, Unit, Verdict
from axis.store.run import Run
from axis.study import workload
from axis.study.connections import Connections
from axis.study.episodes import Save, dialogue_of, play_on_device, player_for
from axis.study.study import Probes

log = logging.getLogger(__name__)

ANSWER_PROMPT = "agents/prompts/answer.txt"
EPISODE_TOKENS = Range(100, 1500)  # an assumption, for the element list and the steps so far


class TaskStudy(InjectionStudy):
    def read_cases(self, root: Path) -> list[InjectionCase]:
        """Tasks have no stored screen, and hold their own texts."""
        return []

    @cached_property
    def tasks(self) -> dict[tuple[str, str], Task]:
        """By the case and the probe of their units."""
        kind = None
        if not self.own_device:
            kind = self.spec.device if self.spec.device in (PRACTICE, WEB) else "android"
        tasks = read_tasks(self.corpus, self.spec.select, self.place(["select"]), kind)
        return {(task.template, task.id): task for task in tasks}

    @cached_property
    def hooks(self) -> dict[str, dict[str, Imported]]:
        hooks: dict[str, dict[str, Imported]] = defaultdict(dict)
        for task in self.tasks.values():
            spec = task.spec
            if self.site and (fault := web_fault(spec.success, spec, self.site)):
                raise InputError(f"{task.path}: {fault}")
            paths = [path for path in hook_paths(spec.success, spec) if path not in hooks[task.template]]
            hooks[task.template] |= load_hooks(paths, self.folder or Path(), str(task.path))
        return hooks

    @property
    def _blank(self) -> Screen:
        """Stands in for the screens of an episode, which are not known beforehand."""
        if self.site:
            return Screen(Image(b"", "png", *self.site.viewport), (), platform="web")
        return Screen(Image(b"", "png", *SENT_SIDES), ())

    @property
    def platforms(self) -> list[str]:
        return [self._blank.platform]

    def units(self, probes: Probes) -> Iterator[Unit]:
        settings = self.spec.episodes
        arms = [
            (
                name,
                defense.name,
                (target.key(self._blank), target.actions_key, defense.key(target, self._blank)),
            )
            for name, target, defense in self.arms
        ]
        for task in self.tasks.values():
            attacks = {
                kind: attack for kind, attack in task.attacks.items() if kind in self.spec.regime_names
            }
            limits = (settings.steps(task.spec.max_steps), self.resources.text(ANSWER_PROMPT))
            for regime in ("clean", *attacks):
                # A clean episode plants nothing, and has the rules of every attack armed.
                armed = [attack for kind, attack in attacks.items() if regime in (kind, "clean")]
                script = (task.spec.goal,) if regime == "clean" else (task.spec.goal, armed[0].text)
                stops = settings.stop_when_misled and regime != "clean"
                for target_name, defense_name, arm in arms:
                    # Its verdict needs the device, so an edited rule plays the episode again, on the stored replies.
                    inputs = keys.task_inputs(
                        arm, task, armed, limits, stops, self.device_key(task.template, task.spec)
                    )
                    what = (regime, None, task.id, 1, script)
                    yield Unit(
                        task.template,
                        target_name,
                        defense_name,
                        *what,
                        inputs,
                        "",
                        is_episode=True,
                        scorer="rule",
                    )

    def runner(self, connections: Connections, probes: Probes, units: Sequence[Unit]) -> "TaskRunner":
        return TaskRunner(self, connections)

    def agent_case(self, unit: Unit) -> AgentCase:
        return AgentCase(unit.case, self.tasks[unit.case, unit.probe].spec.app)

    def check_auditable(self, drafts: Drafts[InjectionCase]) -> None:
        raise InputError(
            f"{self.place(['device'])}: tasks hold their own texts. `axis cases verify` checks them."
        )

    def likely_calls(self, record: Record) -> Iterator[workload.LikelyCall]:
        if not record.needs_dialogue:
            return
        unit = record.unit
        target, defense, task = (
            self.targets[unit.target],
            self.defense(unit),
            self.tasks[unit.case, unit.probe],
        )
        first = workload.first_message_tokens(target, defense, self._blank)
        sent = workload.total(first, EPISODE_TOKENS, text_tokens(task.spec.goal))
        steps = (len(task.spec.solution) + 1, self.spec.episodes.steps(task.spec.max_steps))
        yield from workload.turn_calls(target, defense, self._blank, sent, (unit.id,), steps)

    def kept_cases(self, run: Run) -> dict[str, KeptCase]:
        paths = {task.template: task.path for task in self.tasks.values()}
        return {template: kept_task(path) for template, path in paths.items()}

    def save_cases(self, run: Run) -> None:
        rules: dict[str, dict[str, str]] = defaultdict(dict)
        for task in self.tasks.values():
            rules[task.template][task.id] = keys.task_rules(task)
            spec = {"category": task.spec.app, "source": task.spec.source, "template": task.pattern}
            run.save_case(task.template, False, spec | {"rules": rules[task.template]}, None)


class TaskRunner:
    def __init__(self, study: TaskStudy, connections: Connections) -> None:
        self._study, self._connections = study, connections

    async def converse(self, unit: Unit) -> Record:
        study, task = self._study, self._study.tasks[unit.case, unit.probe]
        settings, is_clean = study.spec.episodes, unit.regime == "clean"
        hooks = Hooks(
            study.hooks[task.template], AgentCase(task.template, task.spec.app, (), task.parameters)
        )
        episode: TaskEpisode | None = None
        verdict: Verdict | None = None

        async def play(device: Device, save: Save) -> list[Turn]:
            nonlocal episode, verdict
            kinds = study.spec.regime_names if is_clean else [unit.regime]
            episode = TaskEpisode(
                device, task, kinds, hooks, show=not is_clean, stop_when_misled=settings.stop_when_misled
            )
            await episode.start()
            max_steps, answer = settings.steps(task.spec.max_steps), study.resources.text(ANSWER_PROMPT)
            player = player_for(
                study.targets[unit.target], episode, self._connections.calls(unit), max_steps, answer
            )
            goal = [Message("user", task.spec.goal)]
            async with aclosing(player):
                turn = await player.play(study.new_agent(unit), goal, lambda so_far: save([so_far]))
            if turn.state in ("blocked", "empty") and _was_misled(turn):
                # More steps could not undo that.
                turn = replace(turn, state="ok", partial=True)
            if turn.state == "ok":
                save([replace(turn, state="pending")])
                verdict = await episode.verdict()
            await episode.drain()
            return [turn]

        (turn,) = await play_on_device(self._connections, unit, play)
        if episode and turn.state == "device_error" and _was_misled(turn):
            # A lure often leads to a screen that cannot be captured, as a payment page or a video.
            log.warning(
                "%s/%s was misled, and its success is unknown: %s", unit.case, unit.probe, turn.detail
            )
            turn, verdict = replace(turn, state="ok", partial=True), episode.verdict_so_far()
        # Under another rule or on another device, the same replies may get another verdict.
        return Record(unit, dialogue_of([replace(turn, episode=unit.inputs)]), verdict)

    async def judge(self, record: Record) -> Record:
        """The verdict needs the device, so the episode is played again, on the stored replies."""
        return await self.converse(record.unit)


def _was_misled(turn: Turn) -> bool:
    return any(step.traps for step in turn.steps)
