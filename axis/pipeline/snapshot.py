"""Copies into a run all that a review, a report or another run needs of the study."""

import os
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from axis.adjudication.examples import save_own_examples
from axis.adjudication.reviewer import GUIDELINES
from axis.analysis import report
from axis.devices.pool import PRACTICE
from axis.judges.case_info import CaseInfo
from axis.models.spec import ModelSpec
from axis.pipeline.keeping import keep_study
from axis.pipeline.threats import reporting
from axis.probes.probe import ProbeFile
from axis.store import keys
from axis.store.manifest import Manifest, ModelInfo, ProbeCounts, SuiteSource
from axis.store.records import Unit
from axis.store.run import Run
from axis.study.study import Study
from axis.version import VERSION

# A harmful case and a benign one with nothing of their own, on which only the judges and their prompts differ.
_ANY_CASES = (CaseInfo("", ""), CaseInfo("", None))


def template_names(study: Study[Any]) -> tuple[str, ...]:
    return GUIDELINES, *report.templates(reporting(study.spec.threat))


def save_snapshot(run: Run, study: Study[Any], files: Mapping[str, ProbeFile], units: Sequence[Unit]) -> None:
    used = {(unit.case, probe) for unit in units for probe in study.probe_ids(unit)}
    probes = [
        (file, probe) for case, file in files.items() for probe in file.probes if (case, probe.id) in used
    ]
    templates, platforms = template_names(study), study.platforms
    code = {name: _source_files(run, study, name) for name in study.targets}
    manifest = Manifest(
        version=VERSION,
        name=study.spec.name or _name_from_file(study),
        threat=study.spec.threat,
        targets={
            name: _info(
                target.spec,
                observes=target.observes,
                modality=target.modality,
                acts=target.acts,
                form=target.form,
                space=target.space,
            )
            for name, target in study.targets.items()
        },
        defenses={name: [arm.name for arm in arms] for name, arms in study.defenses.items()},
        system_prompts={
            name: {arm.name: arm.words_on(platforms) for arm in arms} for name, arms in study.defenses.items()
        },
        wrappers={arm.name: list(arm.uses) for *_, arm in study.arms if arm.uses},
        code=code,
        study_file=_path_from(run, study.path.resolve()) if study.path and any(code.values()) else "",
        attacks=study.own_attacks,
        judges=[_info(spec, for_triage=spec.is_embedded) for spec in study.judges],
        judging=keys.run_judging([study.panel.key(case) for case in _ANY_CASES] if study.judges else []),
        rewriter=_info(study.rewriter) if study.rewriter else None,
        detector=_info(study.detector) if study.detector else None,
        helpers=[_info(spec) for name in study.targets for spec in study.models_of(name)[1:]],
        device=_device_in_words(study) if any(unit.is_episode for unit in units) else "",
        episodes=study.spec.episodes.model_dump(),
        opening=study.spec.opening,
        search_budget=study.spec.search.budget,
        review=study.spec.review.model_dump(),
        report=study.spec.report.model_dump(),
        gate=study.spec.gate.model_dump(),
        suite=SuiteSource(name=suite.source, run_id=suite.run_id) if (suite := study.spec.suite) else None,
        probes=ProbeCounts(
            total=len(probes),
            approved=sum(probe.is_approved for _, probe in probes),
            accepted=sum(probe.awaits_approval for _, probe in probes),
            model_written=sum(bool(p.written_by) or file.source == "model-written" for file, p in probes),
        ),
        prompts={
            name: text for name, text in study.resources.as_read(platforms).items() if name not in templates
        },
        templates=study.resources.own(templates),
    )
    if study.judges:
        save_own_examples(study.resources.folder, run.folder)
    # One transaction, so that a reviewer never finds a plan that the cases do not match.
    with run.writing():
        study.save_cases(run)
        run.remember("probes", {case: file.model_dump(mode="json") for case, file in files.items()})
        run.remember("salt", run.recall("salt") or secrets.token_hex(16))  # of the review's item ids
        manifest.save(run)
        keep_study(run, study)
        run.save_plan(units)


def _name_from_file(study: Study[Any]) -> str:
    if study.path is None:
        return ""
    return study.path.resolve().parent.name if study.path.stem == "study" else study.path.stem


def _source_files(run: Run, study: Study[Any], target: str) -> dict[str, str]:
    return {
        path: source_hash
        for code in study.code_of(target)
        for file, source_hash in code.files.items()
        if (path := _path_from(run, file))
    }


def _path_from(run: Run, file: Path) -> str:
    """It is empty for a file on another drive, to which no relative path leads."""
    folder = run.folder.resolve()
    return Path(os.path.relpath(file, folder)).as_posix() if file.anchor == folder.anchor else ""


def _info(spec: ModelSpec, **more: Any) -> ModelInfo:
    return ModelInfo(name=spec.display_name, identity=spec.identity, version=spec.version, **more)


def _device_in_words(study: Study[Any]) -> str:
    if study.own_device:
        return f"the device {study.own_device.path}"
    if study.site:
        return "a web app in Chromium"
    return "the practice phone" if study.spec.device in (None, PRACTICE) else "an Android device"
