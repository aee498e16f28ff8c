"""Finds, before any money is spent, what would stop a run or lose people's work."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from axis.errors import InputError, Stopped
from axis.models.process.child import drop_head_start
from axis.pipeline.snapshot import template_names
from axis.probes.drafts import Drafts
from axis.probes.probe import Probe
from axis.store.records import Record, Unit
from axis.store.run import Run
from axis.study.connections import Connections
from axis.study.study import Probes, Study
from axis.wording import counted

log = logging.getLogger(__name__)


def check_probes(study: Study[Any], drafts: Drafts[Any]) -> None:
    if study.rewriter is None and (cases := drafts.unwritten):
        others = f" and {counted(len(cases) - 1, 'other case')} have" if cases[1:] else " has"
        raise InputError(
            f"{study.place([])}: the case {cases[0]}{others} no probes, and no `rewriter` is set. Add "
            f"`rewriter: {{model: ...}}`, or write {study.probe_folder.own / cases[0]}.yaml."
        )


def tell_of_default_judge(study: Study[Any]) -> None:
    if study.judges and "judge" not in study.spec.model_fields_set:
        log.warning(
            "%s: names no judge, so it gets the embedded one, %s. That is for triage: no claim is supported or "
            "contradicted on its labels alone. Add `judge: {model: ...}`, or have people review.",
            study.place([]),
            study.judges[0].display_name,
        )


def check_files(study: Study[Any], drafts: Drafts[Any]) -> None:
    """What is first needed only after the paid work."""
    for name in study.resources.own(template_names(study)):
        if name.endswith(".j2"):
            study.resources.template(name)
    if drafts.todo and (model := study.spec.probes.embedding_model).lower() not in ("auto", "none"):
        from axis.models.local.hub import fetch

        fetch(model, study.place(["probes", "embedding_model"]))


def with_stand_ins(drafts: Drafts[Any]) -> Probes:
    """The probes, with a made-up one of the usual length for each that is yet to be written."""
    probes = dict(drafts.files)
    for slot in drafts.todo:
        stand_in = Probe(id=slot.id, salience=slot.salience, tactic=slot.tactic, text="?")
        probes[slot.case] = probes[slot.case].with_probe(stand_in.with_script(("? " * 50,) * slot.turns))
    return probes


def check_models(connections: Connections, records: Sequence[Record], *, writes_probes: bool = False) -> None:
    """Checks only the models that have work to do, so a finished run needs no key and loads nothing."""
    study = connections.study
    needed = [spec for record in records for spec in study.models_for(record)]
    if writes_probes:
        needed += filter(None, (study.panel.reader, study.rewriter))
    if study.spec.executor == "ray" or not any(spec.model and not spec.is_local for spec in needed):
        drop_head_start()
    # Local models come last: a missing key should not wait for a download.
    for spec in sorted({id(spec): spec for spec in needed}.values(), key=lambda spec: spec.is_local):
        study.check_model(spec, connections.backends)
        if not spec.model and study.spec.budget_usd is not None:
            log.warning("%s: what your own agent spends is not counted against budget_usd.", spec.place)


class SetAside(NamedTuple):
    """What a run's report has now, and would not have under a new plan."""

    replies: int = 0
    verdicts: int = 0

    def __str__(self) -> str:
        parts = (counted(self.replies, "stored reply"), counted(self.verdicts, "verdict"))
        what = " and ".join(words for words, count in zip(parts, self, strict=True) if count)
        return f"Edits since the last run set aside {what}. Undoing the edits brings them back."


def set_aside(run: Run, units: Sequence[Unit]) -> SetAside:
    judging = {(unit.id, unit.inputs): unit.judging for unit in units}
    replies = verdicts = 0
    for unit, inputs, judged_by, count, has_verdict in run.paid_for():
        if (unit, inputs) not in judging:
            replies += count
        if has_verdict and judging.get((unit, inputs)) != judged_by:
            verdicts += 1
    return SetAside(replies, verdicts)


def warn_of_set_aside(run: Run, units: Sequence[Unit], already_told: SetAside) -> SetAside:
    leaving = set_aside(run, units)
    if any(leaving) and leaving != already_told:
        log.warning("%s", leaving)
    return leaving


def confirm_labels_at_stake(run: Run, units: Sequence[Unit], confirm: Callable[[str], bool]) -> None:
    if labels := labels_at_stake(run, units):
        cases = f"{len(labels):,} cases" if len(labels) > 3 else ", ".join(labels)
        warning = (
            f"{counted(labels.total(), 'label')} would leave the report (on {cases}), because a case, probe, "
            "attack, target or defense has changed, or a chain that broke off would be carried on. "
            "They stay in the database."
        )
        if not confirm(warning):
            raise Stopped(f"{warning} Give --yes to go on, or another --out.")


def labels_at_stake(run: Run, units: Sequence[Unit]) -> Counter[str]:
    """How many of the review's labels are in the report now, and would not be under this plan, by case."""
    planned = {(unit.id, unit.inputs, unit.question) for unit in units}
    # A chain that broke off is carried on, and is then another dialogue. A search keeps what people overruled.
    leaving = (
        record
        for record in run.records()
        if (record.needs_dialogue and not record.is_overruled)
        or (record.unit.id, record.unit.inputs, record.unit.question) not in planned
    )
    return Counter(
        record.unit.case for record in leaving for label in (*record.labels, record.ruling) if label
    )
