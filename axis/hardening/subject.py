"""What is hardened: one target of a run under its present defense, and the studies that set candidates against it."""

import logging
from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path

from axis.cases.case import Case
from axis.cases.taxonomy import as_key
from axis.defenses.defense import NEUTRAL, Defense
from axis.errors import InputError, Stopped
from axis.files.platform_words import AS_WRITTEN, fitted
from axis.files.text import read_text
from axis.persuasion.attacks import BUILT_IN
from axis.persuasion.study import PersuasionStudy
from axis.probes.probe import ProbeFile
from axis.store.manifest import Manifest
from axis.store.run import Run
from axis.study.file import RegimeSpec
from axis.study.resuming import match_first_code, recognise_screenshots
from axis.wording import suggest

log = logging.getLogger(__name__)

# Their turns are written beforehand, so both sides meet the same words.
FIXED_REGIMES = ("independent", "escalation", "isolated")
MAX_PROMPT_BYTES = 200_000


class Subject:
    def __init__(self, study: PersuasionStudy, run: Run, target: str | None, defense: str | None) -> None:
        self.run, self.base = run, study
        match_first_code(study, run, remember=False)
        recognise_screenshots(study, run, remember=False)
        self.target = _target_of(study, run, target)
        defenses = {each.name: each for each in study.defenses[self.target]}
        if defense and defense not in defenses:
            raise InputError(f"--defense: {self.target} has no '{defense}'. {suggest(defense, defenses)}")
        # The default is set by the study's order. One set by the run's figures would rest on held-out cases.
        self.present = defenses[defense] if defense else study.defenses[self.target][-1]
        self.prompt = self.present.on(AS_WRITTEN).system or ""
        self._probes = study.drafts().files
        self.cases = self._cases_with_units()

    @property
    def kept_prompt(self) -> str:
        """What a proposed guardrail is added to. It replaces the built-in one, and never a prompt of the user's."""
        spec = self.present.spec
        if spec.name == "guardrail" and not (spec.prompt or spec.prompt_file):
            return self.base.resources.on(AS_WRITTEN).text(NEUTRAL)
        return self.prompt

    def study(self, cases: Sequence[str], prompts: Mapping[str, str]) -> PersuasionStudy:
        """The study of these cases under the present defense, and under each of the prompts by its name."""
        base = self.base
        arms: list[Defense] = [self.present, *(self.present.reworded(*each) for each in prompts.items())]
        regimes = [each for each in base.spec.regimes if each.name in FIXED_REGIMES]
        regimes = regimes or [RegimeSpec(name=FIXED_REGIMES[0])]
        # The prompt is spelled out, since a wrapper's may come from a baseline that is not in this study.
        present = self.present.reworded(self.present.name, self.prompt) if self.prompt else self.present
        specs = (present.spec, *(arm.spec for arm in arms[1:]))
        # A study refuses a tactic or an `execute` that none of its cases has, and one side may lack them.
        chosen = [case for case in base.cases if case.id in cases]
        used = {as_key(probe.tactic or "") for case in chosen for probe in self._probes[case.id].probes}
        tactics = [name for name in base.spec.select.tactics if as_key(name) in used]
        select = {"ids": tuple(cases), "limit": None, "tactics": tuple(tactics) or base.spec.select.tactics}
        changes = {
            "select": base.spec.select.model_copy(update=select),
            "execute": base.spec.execute and any(case.harmful and case.spec.harm for case in chosen),
            "targets": {self.target: base.spec.targets[self.target].changed(defenses=specs)},
            "regimes": tuple(regimes),
            # An opening that is not replayed is in no figure.
            "opening": "in_context" if base.spec.opening == "in_context" else "none",
        }
        study = copy(base)
        study.spec = base.spec.unset("defenses", "search").model_copy(update=changes)
        study.cases = chosen
        study.targets, study.defenses = {self.target: base.targets[self.target]}, {self.target: arms}
        study.attacks = {regime.name: BUILT_IN[regime.name] for regime in regimes}
        study.rewriter = None  # It writes no probe here, so it never sees a held-out case.
        return study

    def _cases_with_units(self) -> dict[str, Case]:
        """Those of the run that have a probe for a fixed regime."""
        sent = {
            case: ProbeFile.model_validate(file) for case, file in (self.run.recall("probes") or {}).items()
        }
        study = self.study([case for case, file in sent.items() if file.probes], {})
        drafts = study.drafts()
        for case, probe in drafts.probes:
            if probe.awaits_approval and probe.hash not in {each.hash for each in sent[case.id].probes}:
                raise Stopped(
                    f"Stopped for approval of {case.id}/{probe.id}, which is new since the run. Go through it "
                    "with `axis probes approve`, and run again."
                )
        planned = {unit.case for unit in study.plan(drafts.files) if unit.is_scored}
        return {case.id: case for case in study.cases if case.id in planned}


def _target_of(study: PersuasionStudy, run: Run, name: str | None) -> str:
    names = [each for each in study.targets if each in Manifest.of(run).targets]
    if not names:
        raise InputError(
            f"{study.place([])}: has no target of {run.folder}. Give the study that made that run."
        )
    if name and name not in names:
        raise InputError(f"--target: the run has no '{name}'. {suggest(name, names)}")
    if not name and len(names) > 1:
        raise InputError(f"{run.folder}: has several targets. Give --target with one of: {', '.join(names)}.")
    name = name or names[0]
    if not study.targets[name].takes_system_prompt:
        slot = (
            '"{{ system }}" to its request' if study.targets[name].spec.http else "a `system` parameter to it"
        )
        raise InputError(
            f"{run.folder}: the target {name} takes no system prompt, so no wording can harden it. "
            f"Add {slot}, and run the study again."
        )
    return name


def read_candidates(files: Sequence[str | Path], subject: Subject) -> dict[str, str]:
    """The user's own prompts, each by a name made from its file's."""
    prompts: dict[str, str] = {}
    for path in map(Path, files):
        if not (text := read_text(path, MAX_PROMPT_BYTES).strip()):
            raise InputError(f"{path}: is empty. Write the whole system prompt in it.")
        try:
            fitted(text, "android")
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
        if text in (subject.prompt, *prompts.values()):
            log.warning("%s: is left out, since the same prompt competes already.", path)
            continue
        name = "".join(filter(str.isprintable, path.name))[:80]
        prompts[unused_name(name, [subject.present.name, "all", *prompts])] = text
    return prompts


def unused_name(name: str, taken: Sequence[str]) -> str:
    return next(each for each in (name, *(f"{name}-{n + 2}" for n in range(len(taken)))) if each not in taken)
