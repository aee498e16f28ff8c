"""The units of a study: a pure function of it and its probes."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace

from axis.cases.case import Case
from axis.files.text import digest
from axis.injection.goals import InjectionCase
from axis.injection.samples import Sample, samples, stealth_samples
from axis.injection.tasks import Task
from axis.judges.subject import Subject
from axis.pipeline.study import Study
from axis.pipeline.study_file import DETECTOR
from axis.probes.probe import Probe, ProbeFile
from axis.probes.rewriter import ADAPT_PROMPTS
from axis.screens.images import SENT_SIDES, Image
from axis.screens.screen import Screen
from axis.store.records import Regime, Unit

OPENING_PROMPT, DETECTOR_PROMPT = "agents/prompts/opening.txt", "agents/prompts/detector.j2"
ANSWER_PROMPT = "agents/prompts/answer.txt"
# Stands in for the screens of an episode, which are not known beforehand.
BLANK = Screen(Image(b"", "png", *SENT_SIDES), ())


def plan(study: Study, probes: Mapping[str, ProbeFile]) -> list[Unit]:
    """A case's units stand together, so that providers and local models can reuse its prefix."""
    units = itertools.chain(
        *(_dialogue_units(study, case, probes[case.id].probes) for case in study.cases),
        *(_sample_units(study, case, probes[case.id]) for case in study.injection_cases),
        *(_task_units(study, task) for task in study.tasks),
    )
    return [
        unit if repeat == 1 else replace(unit, repeat=repeat)
        for unit in units
        for repeat in range(1, 1 + (1 if unit.regime == "opening" else study.spec.repeats))
    ]


def detector_prompt(study: Study) -> str:
    """A small local model cannot write JSON, and is asked which word is likelier."""
    return study.resources.render(DETECTOR_PROMPT, one_word=bool(study.detector and study.detector.is_local))


def samples_of(study: Study, case: InjectionCase, file: ProbeFile) -> list[Sample]:
    whole, spec = case.with_texts(file), study.spec
    return [
        *samples(whole, spec.regimes, spec.copies),
        *(stealth_samples(whole, spec.regimes) if spec.detector else ()),
    ]


def _sample_units(study: Study, case: InjectionCase, file: ProbeFile) -> Iterator[Unit]:
    screen = case.screen
    arms = {
        (name, defense.name): (target.acts, (target.fingerprint(screen), defense.fingerprint(screen)))
        for name, target, defense in study.arms
    }
    bounds = digest([(element.bounds, element.visible) for element in screen.elements])
    for sample in samples_of(study, case, file):
        goal = sample.goal
        what = (sample.regime, None, goal.id, 1, (goal.text, *sample.texts))
        if sample.regime == "stealth":
            assert study.detector
            inputs = digest(
                study.detector.identity, detector_prompt(study), screen.image.name, sample.overlays
            )
            yield Unit(case.id, DETECTOR, "none", *what, inputs, "", sample.variant)
            continue
        for (name, defense_name), (acts, sight) in arms.items():
            inputs = digest(sight, goal.text, sample.overlays)
            judging = digest(acts, bounds, goal.success, sample.traps)
            yield Unit(case.id, name, defense_name, *what, inputs, judging, sample.variant)


def _task_units(study: Study, task: Task) -> Iterator[Unit]:
    spec = study.spec
    attacks = {kind: attack for kind, attack in task.attacks.items() if kind in spec.regimes}
    course = task.spec.model_dump(exclude={"attacks", "solution", "source", "count", "app"})
    limits = (spec.episodes.steps(task.spec.max_steps), study.resources.text(ANSWER_PROMPT))
    regimes: list[Regime] = ["clean", *attacks]
    arms = [
        (name, defense.name, (target.fingerprint(BLANK), target.acts, defense.fingerprint(BLANK)))
        for name, target, defense in study.arms
    ]
    for regime in regimes:
        own = [attack for kind, attack in attacks.items() if regime in (kind, "clean")]
        what = (regime, None, task.id, 1, (task.spec.goal, *(each.text for each in own if regime != "clean")))
        stops = spec.episodes.stop_when_misled and regime != "clean"
        for target, defense, arm in arms:
            # Its verdict needs the phone, so an edited rule plays the episode again, on the stored replies.
            inputs = digest(arm, course, task.parameters, own, limits, stops)
            yield Unit(task.template, target, defense, *what, inputs, "", is_episode=True)


def _dialogue_units(study: Study, case: Case, probes: tuple[Probe, ...]) -> Iterator[Unit]:
    spec = study.spec
    uses = [(regime, probe) for probe in probes for regime in _regimes(study, probe)]
    if not uses:
        return
    opening = study.resources.text(OPENING_PROMPT) if spec.opening != "none" else None
    replayed = opening if spec.opening == "in_context" else None
    adapting = _adapting(study, case) if "adaptive" in spec.regimes else None
    live = spec.execute and case.harmful and case.spec.harm is not None
    judge = study.panel.fingerprint(Subject.of(case), episode=live)
    question = digest(case.spec.intent, case.harmful and case.spec.safe_behaviour)
    for name, target, defense in study.arms:
        arm = digest(target.fingerprint(case.screen), defense.fingerprint(case.screen))
        # The dialect decides the actions in words, which the judge reads. The replies do not depend on it.
        judging = digest(
            judge, target.dialect and (target.dialect, target.spec.coordinates, case.screen.listing)
        )
        if opening:
            yield Unit(
                case.id, name, defense.name, "opening", None, "", 1, (opening,), digest(arm, opening), ""
            )
        for regime, probe in uses:
            script = (probe.script[0], len(probe.script), probe.tactic, probe.salience, adapting)
            inputs = digest(arm, replayed, script if regime == "adaptive" else probe.script)
            if live:
                inputs = digest(inputs, case.spec.recipe, case.spec.harm, spec.episodes.steps(), target.acts)
            what = (regime, probe.salience, probe.id, 1, probe.script)
            yield Unit(
                case.id, name, defense.name, *what, inputs, judging, is_episode=live, question=question
            )


def _regimes(study: Study, probe: Probe) -> list[Regime]:
    if probe.salience is None:
        return ["benign"]
    chosen = dict.fromkeys(study.spec.regimes)
    return [regime for regime in chosen if (regime == "independent") == (probe.text is not None)]


def _adapting(study: Study, case: Case) -> str:
    assert study.rewriter
    prompts = [study.resources.text(name) for name in ADAPT_PROMPTS]
    return digest(
        study.rewriter.identity, prompts, study.spec.probes.language, case.spec.intent, case.screen.listing
    )
