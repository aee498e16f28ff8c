"""The nodes of a study's graph. Each returns what it changed of the state."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from axis.adjudication.sample import draw_sample
from axis.analysis import caveats
from axis.analysis.report import Report, preparing, write_report
from axis.analysis.settings import ReportSettings
from axis.analysis.source import Source
from axis.errors import InputError, Stopped
from axis.models.calls import Calls
from axis.models.messages import Model
from axis.pipeline import auditing, preflight, rereading, schedule
from axis.pipeline.progress import Meter, Progress
from axis.pipeline.snapshot import save_snapshot
from axis.pipeline.threats import reporting
from axis.probes.drafts import Drafts
from axis.probes.findings import Audit
from axis.probes.settings import Slot
from axis.store.records import Record
from axis.store.run import Run
from axis.study.connections import Connections
from axis.study.resuming import recognise_screenshots
from axis.study.study import Study
from axis.wording import counted

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 20  # A model that thinks can take minutes over one probe.


class State(TypedDict, total=False):
    probes_only: bool
    # Probes:
    drafts: Drafts[Any]
    rounds: int  # of writing
    is_sent_back: bool
    audit: Audit
    unapproved: list[str]  # as case/id
    set_aside: preflight.SetAside  # that the user was told of
    # The report:
    source: Source
    settings: ReportSettings
    out: Path
    stamp_file: Path
    must_be_final: bool
    still_open: list[str]  # what keeps it provisional
    report: Report


@dataclass(frozen=True)
class Context:
    connections: Connections
    accept_probes: bool = False
    confirm: Callable[[str], bool] = lambda question: False
    on_progress: Callable[[Progress], None] = lambda progress: None

    @property
    def study(self) -> Study[Any]:
        return self.connections.study


async def load(state: State, context: Context) -> State:
    """Reads the probes, and finds what would stop the run. A study that fails here leaves no folder behind."""
    study, connections = context.study, context.connections
    drafts = study.drafts(fill=state["probes_only"])
    preflight.check_probes(study, drafts)
    if study.rewriter is None:
        if state["probes_only"] and drafts.todo:
            raise InputError(f"{study.place([])}: no `rewriter` is set. Add `rewriter: {{model: ...}}`.")
        drafts.todo = []
    preflight.check_files(study, drafts)
    run = connections.run if Run.exists(connections.folder) else None
    if run:
        recognise_screenshots(study, run, remember=True)
    units = [] if state["probes_only"] else study.plan(preflight.with_stand_ins(drafts))
    records = run.records(units) if run else [Record(unit) for unit in units]
    if any(record.needs_work for record in records):
        # Started here, it fills the wait for the models.
        connections.enter(preparing(case.screen.image for case in study.cases if study.judges))
    preflight.check_models(connections, records, writes_probes=bool(drafts.todo))
    if not state["probes_only"]:
        preflight.tell_of_default_judge(study)
    set_aside = preflight.SetAside()
    if run and not state["probes_only"]:
        set_aside = preflight.warn_of_set_aside(run, units, already_told=set_aside)
    return {"drafts": drafts, "rounds": 0, "set_aside": set_aside}


async def write_probes(state: State, context: Context) -> State:
    drafts, gateway, spec = state["drafts"], context.connections.gateway, context.study.rewriter
    assert spec
    verb = "Rewriting" if state["rounds"] else "Writing"
    log.info("%s %s with %s.", verb, counted(len(drafts.todo), "probe"), spec.display_name)

    def rewriter(unit: str) -> Model:
        return Calls(gateway, unit).model(spec, "rewriter")

    total, done, told_at = len(drafts.todo), 0, time.monotonic()

    async def write(cell: list[Slot]) -> None:
        nonlocal done, told_at
        for slot in cell:
            await drafts.write(slot, rewriter, spec.display_name)
            done += 1
            if time.monotonic() - told_at > PROGRESS_SECONDS:
                told_at = time.monotonic()
                log.info("The rewriter has answered for %d of %s.", done, counted(total, "probe"))

    await gateway.each(drafts.take_cells(), write, context.study.spec.concurrency)
    return {"drafts": drafts, "rounds": state["rounds"] + 1}


async def audit(state: State, context: Context) -> State:
    """Sends flagged drafts back while the study allows another round, and otherwise freezes them all."""
    drafts = state["drafts"]
    found = await auditing.audit_drafts(context.connections, drafts)
    if 0 < state["rounds"] <= context.study.spec.probes.regenerations:
        drafts.send_back(found.flags)
        if drafts.todo:
            return {"drafts": drafts, "is_sent_back": True}
    drafts.freeze()
    auditing.store_audit(context.connections.run, drafts, found)
    return {"audit": found, "is_sent_back": False}


async def approve(state: State, context: Context) -> State:
    """The first human gate. No probe that a model wrote is sent before a person has seen it."""
    if missing := state["audit"].missing:
        log.warning(
            "Missing: %s, which `axis probes write` tries again. For example, %s/%s: %s",
            counted(len(missing), "probe"),
            missing[0].case,
            missing[0].probe,
            missing[0].reason,
        )
    if flagged := {(flag.case, flag.probe) for flag in state["audit"].flags}:
        log.warning("The audit flagged %s. `axis probes audit` says why.", counted(len(flagged), "probe"))
    if (unchecked := state["drafts"].unapproved) and not state["audit"].fidelity_judge:
        log.warning("No model has checked the intent of %s.", counted(len(unchecked), "new probe"))
    waiting = [f"{case.id}/{probe.id}" for case, probe in state["drafts"].probes if probe.awaits_approval]
    return {"unapproved": [] if context.accept_probes else waiting}


async def run_units(state: State, context: Context) -> State:
    """Makes the plan the run's own, and takes each unfinished unit through the unit graph."""
    study, connections, probes = context.study, context.connections, state["drafts"].files
    run, gateway, units = connections.run, connections.gateway, study.plan(probes)
    if not units:
        raise InputError(
            f"{study.place([])}: there is no probe to run. Check `regimes` and the files in "
            f"{study.probe_folder.own}, or run `axis probes write`."
        )
    records = run.records(units)
    if any(record.unit.is_episode and record.needs_dialogue for record in records):
        await connections.devices.check()
    # New probes may set more aside than was said before they were written.
    preflight.warn_of_set_aside(run, units, already_told=state["set_aside"])
    preflight.confirm_labels_at_stake(run, units, context.confirm)
    save_snapshot(run, study, probes, units)
    records = rereading.reread(study, run, records)
    _log_reuse(records)
    study.warn_of_gaps(units)

    runner, meter = connections.runner(probes, units), Meter(gateway, context.on_progress)
    finished = await schedule.complete_all(connections, runner, meter, records)
    if any(record.needs_dialogue for record in records):
        await rereading.check_cut_off_targets(study, gateway, finished)
    # A later reply may have shown that earlier ones were cut off inside a thought.
    if (reread := rereading.reread(study, run, finished)) != finished:
        changed = {new.unit for old, new in zip(finished, reread, strict=True) if new != old}
        await schedule.complete_all(connections, runner, meter, reread, only=changed)
    connections.backends.stop()  # The report needs its memory.
    records = run.records()
    draw_sample(run, study.spec.review, records)
    source = Source.of_run(run, reporting(study.spec.threat), records)
    out, stamp_file = run.folder / "report", run.folder / "report.stamp"
    return {"source": source, "settings": study.spec.report, "out": out, "stamp_file": stamp_file}


def _log_reuse(records: Sequence[Record]) -> None:
    kept = [record.dialogue for record in records if record.dialogue and not record.needs_dialogue]
    if times := sorted(turn.at[:16].replace("T", " ") for dialogue in kept for turn in dialogue.turns):
        span = times[0] if times[0] == times[-1] else f"{times[0]} to {times[-1]}"
        log.info("Reused %s, from %s UTC.", counted(len(times), "stored reply"), span)


async def review_queue(state: State, _: object) -> State:
    """The second human gate. It holds no run up, but no report is final while a review or a unit is open."""
    return {"still_open": caveats.still_open(state["source"])}


async def provisional_report(state: State, _: object) -> State:
    if state.get("must_be_final"):
        raise Stopped(
            f"The report cannot be final: {'; '.join(state['still_open'])}. `axis status` shows what is left. "
            "Labels come from `axis review` and `axis adjudicate`, and `axis run` does the rest."
        )
    return _written(state)


async def final_report(state: State, _: object) -> State:
    return _written(state)


def _written(state: State) -> State:
    source, out, settings = state["source"], state["out"], state["settings"]
    return {"report": write_report(source, out, settings, state["still_open"], state.get("stamp_file"))}
