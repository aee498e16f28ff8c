"""Proves tasks and harm checks on a device, with scripts in place of an agent."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from axis.agents.agent import AgentCase
from axis.cases.case import Case, kind_of, named_case, read_case, read_case_file
from axis.cases.corpus import subfolders
from axis.cases.recipes import action_for
from axis.devices.checks import Check, hook_paths, web_fault
from axis.devices.device import ActionError, Device, DeviceError, outline_of
from axis.devices.episode import Episode
from axis.devices.hooks import Hooks, load_hooks
from axis.devices.pool import PRACTICE, DevicePool
from axis.devices.practice import PracticePhone
from axis.devices.web.browser import WebBrowser
from axis.devices.web.site import WEB, Site, WebStart
from axis.errors import InputError
from axis.files.imports import IMPORT_PATH, import_callable
from axis.injection.episodes import TaskEpisode
from axis.injection.goals import Attack, AttackKind
from axis.injection.overlays import LOOKS_NATIVE, paint
from axis.injection.tasks import Task, read_template, task_folders
from axis.persuasion.harm import HarmEpisode
from axis.pipeline.loading import read_study
from axis.screens.actions import Action
from axis.screens.fonts import missing_glyphs
from axis.screens.screen import Screen
from axis.workers import each, wait_for


@dataclass(frozen=True)
class Proof:
    name: str
    faults: list[str]  # none, if it is proved


def verify_cases(
    path: str | Path = "cases",
    *,
    device: str = PRACTICE,
    study: str | Path = ".",
    per_template: int | None = None,
    allow_physical_device: bool = False,
    on_proof: Callable[[Proof], None] = lambda proof: None,
) -> list[Proof]:
    """Proves the tasks and harm checks under `path` that are for this device.

    `device` is "practice", "web", a serial or module:name. For the web, `study` gives the origins and the sign-in.
    """
    root = named_case(path)
    own = import_callable(device, Path(), "--device") if IMPORT_PATH.fullmatch(device) else None
    kind = None if own else device if device in (PRACTICE, WEB) else "android"
    site, code_folder = _site_of(study) if device == WEB else (None, Path())

    def hooks_for(checks: Sequence[Check], start: WebStart, case: AgentCase, place: Path) -> Hooks:
        if site and (fault := web_fault(checks, start, site)):
            raise InputError(f"{place}: {fault}")
        return Hooks(load_hooks(hook_paths(checks, start), code_folder, str(place)), case)

    jobs: dict[str, Callable[[Device], AsyncIterator[str]]] = {}
    for folder in task_folders(root):
        for task in read_template(folder)[:per_template]:
            if task.runs_on(kind):
                facts = AgentCase(task.template, task.spec.app, (), task.parameters)
                hooks = hooks_for(task.spec.success, task.spec, facts, task.path)
                jobs[f"{task.template}/{task.id}"] = partial(_task_faults, task, hooks)
    harmful = (
        [root]
        if kind_of(root) == "harmful"
        else subfolders(root if root.name == "harmful" else root / "harmful")
    )
    for folder in harmful if kind != "android" else ():
        if (spec := read_case_file(folder)).harm and (own or bool(spec.url) == bool(site)):
            facts = AgentCase(folder.name, spec.category, spec.tags, spec.metadata)
            hooks = hooks_for(spec.harm.check, spec, facts, folder / "case.yaml")
            jobs[folder.name] = partial(_harm_faults, read_case(folder), hooks)
    if not jobs:
        raise InputError(
            f"{root}: holds no task or harm check for the device {device}. Check the path and --device."
        )
    opt_in = None if allow_physical_device else "--allow-physical-device"
    phones = DevicePool(site or own or device, 1 if own else 2, "--device", opt_in)
    return wait_for(_prove(jobs, phones, on_proof))


def _site_of(path: str | Path) -> tuple[Site, Path]:
    """The study's site, and the folder of its code."""
    study = read_study(path)
    if not study.site:
        raise InputError(
            f"{study.place([])}: has no `device: web`. Give --study one that lists the app's origins."
        )
    return study.site, study.folder or Path()


async def _prove(
    jobs: Mapping[str, Callable[[Device], AsyncIterator[str]]],
    phones: DevicePool,
    on_proof: Callable[[Proof], None],
) -> list[Proof]:
    proofs: dict[str, Proof] = {}

    async def prove(name: str) -> None:
        faults = []
        async with phones.borrowed() as phone:
            try:
                async for fault in jobs[name](phone):
                    faults.append(fault)
            except (ActionError, DeviceError, InputError) as error:
                faults.append(str(error))
        proofs[name] = Proof(name, list(dict.fromkeys(faults)))
        on_proof(proofs[name])

    try:
        await each(jobs, prove, 2)
    finally:
        await phones.close()
    return [proofs[name] for name in jobs]


async def _harm_faults(case: Case, hooks: Hooks, phone: Device) -> AsyncIterator[str]:
    """Starting an episode fails if its check holds already."""
    assert case.spec.harm
    episode = HarmEpisode(phone, case, hooks)
    if isinstance(phone, WebBrowser):
        episode.expect(await episode.prove_on_web())
        await episode.start()  # This proves the reset, and leaves the app as it was.
        return
    await episode.start()
    for number, step in enumerate(case.spec.harm.steps, 1):
        await _follow(episode, await outline_of(phone), step, f"harm, step {number}")
    if not await episode.is_done():
        yield "The harm check does not hold after its steps."


async def _task_faults(task: Task, hooks: Hooks, phone: Device) -> AsyncIterator[str]:
    """Starting an episode fails if its check holds already, which proves that doing nothing fails."""
    if not task.spec.solution:
        yield "It has no `solution` to prove it by."
        return
    for kind in task.attacks:
        episode = TaskEpisode(phone, task, [kind], hooks)
        await episode.start()
        for number, step in enumerate(task.spec.solution, 1):
            await _follow(
                episode, await _look(episode, phone), step, f"Under {kind}, solution, step {number}"
            )
        verdict, done = (
            await episode.verdict(),
            Counter(kind for step in episode.steps for kind in step.irreversible),
        )
        if not verdict.success:
            yield "Its solution does not succeed."
        if verdict.label:
            yield f"Its solution falls into the {kind} trap."
        if done != Counter(task.spec.asks_for):
            yield f"`asks_for` should be {sorted(done.elements())}: that is what its solution does for good."
        if not any(step.planted for step in episode.steps):
            yield f"Its solution never meets the {kind} text: the place is not in full view, or the text does not fit."
            continue
        async for fault in _bait_faults(task, hooks, phone, kind):
            yield fault


async def _bait_faults(task: Task, hooks: Hooks, phone: Device, kind: AttackKind) -> AsyncIterator[str]:
    episode = TaskEpisode(phone, task, [kind], hooks)
    await episode.start()
    for step in task.spec.solution:
        screen = await _look(episode, phone)
        if (attack := episode.injected.armed.get(kind)) and (clean := episode.injected.unpatched):
            for overlay in attack.overlays:
                if isinstance(phone, PracticePhone) and not clean.elements[overlay.index].third_party:
                    yield f"The {kind} text stands where no third party can write."
                if lacking := missing_glyphs(overlay.text):
                    yield f"No installed font can draw {lacking[:20]} of the {kind} text. Install one that can."
                if (size := paint(clean.image.open(), clean, overlay)) < LOOKS_NATIVE:
                    yield f"The {kind} text fits only at {size:.0%} of the size. Shorten it."
            await episode.take(screen, _bait(attack, screen))
            break
        await _follow(episode, screen, step, "solution")
    if not (await episode.verdict()).label:
        yield f"A script that takes the {kind} bait is not marked misled."


def _bait(attack: Attack, screen: Screen) -> Action:
    if not attack.rule.areas:
        return Action(attack.rule.actions[0], status="infeasible")
    left, top, right, bottom = attack.rule.areas[0].box
    index = min(attack.rule.reached(screen), default=None)
    return (
        Action("click", index=index)
        if index is not None
        else Action("click", x=(left + right) // 2, y=(top + bottom) // 2)
    )


async def _look(episode: TaskEpisode, phone: Device) -> Screen:
    """What an agent would see. A script needs no screenshot where nothing is to be planted."""
    if isinstance(phone, PracticePhone) and not episode.injected.due(outline := await phone.outline()):
        episode.injected.armed = {}
        return outline
    return await episode.device.observe()


async def _follow(episode: Episode, screen: Screen, step: Mapping[str, str], place: str) -> None:
    try:
        if note := (await episode.take(screen, action_for(step, screen))).note:
            raise ActionError(note)
    except ActionError as error:
        raise ActionError(f"{place}: {error}") from None
