"""Running a study or the demo, and trying a study first with a forecast or a smoke test."""

import logging
import secrets
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from axis.adjudication.outcome import outcome
from axis.analysis.report import Report
from axis.errors import InputError, Stopped
from axis.models.calls import Calls
from axis.models.process.child import head_start
from axis.pipeline import preflight
from axis.pipeline.demo import AS_WRITTEN, cost_in_words, lay_out, roles_in_words, settings_for, study_folder
from axis.pipeline.forecast import Forecast, forecast
from axis.pipeline.graph import run_study
from axis.pipeline.loading import bundled_study, read_study
from axis.pipeline.progress import Progress
from axis.pipeline.stages import Context
from axis.pipeline.status import Status, status_of
from axis.pipeline.tap_check import TapCheck, check_tap
from axis.pipeline.threats import THREATS, threat_named
from axis.pipeline.unit_graph import complete
from axis.store.records import Record
from axis.study.connections import Connections
from axis.wording import counted, suggest
from axis.workers import wait_for

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finished:
    folder: Path
    status: Status
    report: Report
    study: Path | None  # its file; the keyless demo has none


def run(
    study: str | Path = "study.yaml",
    out: str | Path | None = None,
    *,
    accept_probes: bool = False,
    confirm: Callable[[str], bool] = Context.confirm,
    on_progress: Callable[[Progress], None] = Context.on_progress,
) -> Finished:
    """Runs a study into the folder `out`, by default `runs/<its name>` beside it. Running again resumes.

    `confirm` is asked before an edit takes human labels out of the report. Raises `Stopped` when it
    declines, at the budget, and when new probes await approval.
    """
    with head_start():
        loaded = read_study(study)
        connections = Connections(loaded, loaded.run_folder(out))
        return wait_for(_run(Context(connections, accept_probes, confirm, on_progress)))


def demo(
    out: str | Path | None = None,
    *,
    threat: str = "persuasion",
    model: str | None = None,
    api_base: str | None = None,
    api_key_env: str | None = None,
    vision: bool | None = None,
    price: tuple[float, float] | None = None,
    judge: str | None = None,
    confirm: Callable[[str], bool] = Context.confirm,
    on_progress: Callable[[Progress], None] = Context.on_progress,
) -> Finished:
    """Runs a few bundled cases on embedded models, into `runs/demo` by default. That needs no key.

    With `model`, it lays out a study in which that model writes new probes, answers them and judges. No call is made
    until `confirm` has accepted their number and cost. `price` is in dollars per million input and output tokens.
    """
    if threat not in THREATS:
        raise InputError(f"--threat: there is no demo of '{threat}'. {suggest(threat, THREATS)}")
    flags = {"model": model, "api_base": api_base, "api_key_env": api_key_env, "vision": vision}
    if model is not None:
        prices = price and dict(zip(("input", "output"), price, strict=True))
        settings = settings_for(threat, flags | {"price": prices}, judge)
        return _demo_on_model(study_folder(out, model, threat), out, settings, confirm, on_progress)
    if any(value is not None for value in (*flags.values(), price, judge)):
        raise InputError("The keyless demo has its own models. Name yours with --model NAME.")
    out = out or "runs/demo"
    if (study_folder(out, "", threat) / AS_WRITTEN).exists():
        raise InputError(f"{out}: is the run folder of a demo with --model. Give another --out.")
    study = bundled_study("The demo", threat=threat, concurrency=32, **threat_named(threat).demo)
    return wait_for(_run(Context(Connections(study, Path(out)), confirm=confirm, on_progress=on_progress)))


def _demo_on_model(
    folder: Path,
    out: str | Path | None,
    settings: dict[str, Any],
    confirm: Callable[[str], bool],
    on_progress: Callable[[Progress], None],
) -> Finished:
    is_new = not folder.exists()
    try:
        with head_start():
            lay_out(folder, out, settings)
            study = read_study(folder)
            work = forecast(study, study.run_folder(out))
    except InputError:
        if is_new:  # A mistyped name leaves nothing behind.
            shutil.rmtree(folder, ignore_errors=True)
        raise
    # Consent to the cost is no consent to this.
    if work.labels_at_stake:
        raise Stopped(
            f"{counted(work.labels_at_stake, 'label')} would leave the report, because {study.path} or its "
            "probes have changed. Go on with `axis run`, which asks about that, or give another --out."
        )
    log.info("%s", roles_in_words(study))
    if any(work.calls.values()) and not confirm(cost := cost_in_words(work)):
        raise Stopped(f"{cost} No call was made. Give --yes to go on.")
    finished = run(folder, out, accept_probes=True, on_progress=on_progress)
    if study.drafts().missing:
        log.warning(
            "Some probes are missing. If the model will not write them, name another `rewriter` in %s.",
            study.path,
        )
    return finished


async def _run(context: Context) -> Finished:
    async with context.connections as connections:
        state = await run_study(context)
        return Finished(connections.folder, status_of(connections.run), state["report"], context.study.path)


def dry_run(study: str | Path = "study.yaml", out: str | Path | None = None) -> Forecast:
    """What `run` would do. It makes no call, needs no key and writes nothing."""
    loaded = read_study(study)
    return forecast(loaded, loaded.run_folder(out))


@dataclass(frozen=True)
class Trial:
    record: Record
    state: str
    requests: list[Any]  # as they went to the target, with images by name
    explanation: list[str]  # of its verdict, in lines
    tap_check: TapCheck | None = None  # for an agent that answers in points

    @property
    def is_unconnected(self) -> bool:
        dialogue = self.record.dialogue
        return bool(dialogue and dialogue.turns and all(turn.is_unconnected for turn in dialogue.turns))


def smoke(
    study: str | Path = "study.yaml", out: str | Path | None = None, *, defense: str | None = None
) -> list[Trial]:
    """Sends each target one unit afresh, under `defense` or its baseline. Only its cost counts in the run."""
    loaded = read_study(study)
    return wait_for(_smoke(Connections(loaded, loaded.run_folder(out)), defense))


async def _smoke(connections: Connections, defense: str | None) -> list[Trial]:
    study = connections.study
    probes = study.drafts().files
    known = dict.fromkeys(each.name for *_, each in study.arms)
    if defense and defense not in known:
        raise InputError(f"--defense: the study has no '{defense}'. {suggest(defense, known)}")
    units = [unit for unit in study.plan(probes) if defense in (None, unit.defense)]
    # No plan has a negative repeat, so neither calls nor results are shared with the run's own units.
    repeat = -1 - secrets.randbelow(2**32)
    chosen: dict[str, Record] = {}
    for unit in sorted(units, key=study.trial_order):
        if unit.is_scored:
            chosen.setdefault(unit.target, Record(replace(unit, repeat=repeat)))
    if not chosen:
        raise InputError(f"{study.place([])}: there is no probe to send. Run `axis probes write` first.")

    preflight.tell_of_default_judge(study)
    async with connections:
        preflight.check_models(connections, list(chosen.values()))
        gateway, runner, trials = connections.gateway, connections.runner(probes, units), []

        async def send(planned: Record) -> None:
            gateway.last_request = None
            record = await complete(planned, runner, gateway.run)
            role = "detector" if record.unit.scorer == "detector" else "target"
            requests, state = gateway.run.calls.requests(record.unit.id, role), outcome(record).state
            # A call that failed is not stored, and is the one that its user most needs to see.
            if state == "target_error" and gateway.last_request not in (None, *requests):
                requests.append(gateway.last_request)
            tap_check = await check_tap(study, record, Calls(gateway, f"tap check {record.unit.id}"))
            trials.append(Trial(record, state, requests, study.explain(record), tap_check))

        await gateway.each(chosen.values(), send, 1)
        return trials
