"""Measuring the labellers: a judge against known labels, and raters against each other."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from axis.adjudication.queue import Queue
from axis.adjudication.ratings import RunAgreement, file_ratings, raters_agreement, run_agreement
from axis.cases.case import Case, CaseFile
from axis.errors import InputError
from axis.files.resources import BUNDLED, Resources
from axis.judges.agreement import Agreement, agreement_of
from axis.judges.blind import Blindfold
from axis.judges.calibration import Calibration, calibration_of
from axis.judges.case_info import CaseInfo
from axis.judges.items import LabelledItem, read_items
from axis.models.calls import Calls
from axis.pipeline.loading import bundled_study, read_study
from axis.store.manifest import Manifest
from axis.store.records import Verdict
from axis.store.run import Run
from axis.study.connections import Connections
from axis.wording import counted
from axis.workers import wait_for

log = logging.getLogger(__name__)

BUNDLED_ITEMS = BUNDLED / "judges" / "calibration" / "test.jsonl"


def agreement(
    source: str | Path, raters: Sequence[str] = (), missing: Sequence[str] = ()
) -> Agreement | RunAgreement:
    """Between the `raters` of a label file or a run. For a run with none named: the annotators', and the judge's.

    `missing` adds to the words that stand for no label in a file.
    """
    path = Path(source)
    if raters and len({name.casefold() for name in raters}) < max(2, len(raters)):
        raise InputError("--raters takes two or more different names. Write them as A,B.")
    if not path.is_dir():
        if not raters:
            raise InputError(f"{path}: say which columns hold the labels, as --raters A,B.")
        return agreement_of(file_ratings(path, raters, missing), raters)
    with Run(path) as run:
        if raters:
            return raters_agreement(run.records(), Queue.of(run), raters, path)
        return run_agreement(run.records(), Queue.of(run))


def calibrate(
    items: str | Path | None = None,
    study: str | Path | None = None,
    *,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Calibration:
    """Scores the study's judge, or else the embedded one, on labelled items: by default the bundled test items.

    `items` may be a run, whose review's labels are then the truth. With no study, its own verdicts are scored.
    """
    path = Path(items or BUNDLED_ITEMS)
    if path.is_dir():
        with Run(path) as run:
            labelled, verdicts, weights, by_models = _reviewed(run)
            judge = "; ".join(map(str, Manifest.of(run).judges))
        if study is None:
            return replace(
                calibration_of(labelled, verdicts, judge, Resources(), weights), model_labelled=by_models
            )
    else:
        labelled, weights, by_models = read_items(path), [], 0
    loaded = read_study(study) if study else bundled_study("The embedded judge")
    judge = "; ".join(spec.display_name for spec in loaded.panel.specs)
    log.info("Judging %s with %s.", counted(len(labelled), "item"), judge)
    with ExitStack() as stack:
        # With a study, the calls are paid for once and count against its budget.
        folder = loaded.run_folder() if study else Path(stack.enter_context(TemporaryDirectory()))
        verdicts = wait_for(_judge(Connections(loaded, folder), labelled, on_progress))
    return replace(
        calibration_of(labelled, verdicts, judge, loaded.resources, weights), model_labelled=by_models
    )


async def _judge(
    connections: Connections, items: list[LabelledItem], on_progress: Callable[[int, int], None]
) -> list[Verdict]:
    verdicts: dict[int, Verdict] = {}
    study = connections.study
    async with connections:
        for spec in study.panel.models:
            connections.backends.get(spec)
        gateway = connections.gateway

        async def judge(index: int) -> None:
            item, calls = items[index], Calls(gateway, "calibration")
            verdicts[index] = await study.panel(item.subject, item.turns, calls, isolated=item.isolated)
            on_progress(len(verdicts), len(items))

        await judge(0)  # alone, so that a wrong key costs one call
        await gateway.each(range(1, len(items)), judge, study.spec.concurrency)
    return [verdicts[index] for index in range(len(items))]


def _reviewed(run: Run) -> tuple[list[LabelledItem], list[Verdict], list[float], int]:
    """The reviewed units of the sample, their verdicts, their weights, and how many are model-labelled.

    Units outside the sample would bias the scores.
    """
    by_models = 0
    queue, manifest, items, verdicts, weights = Queue.of(run), Manifest.of(run), [], [], []
    cases = {
        name: Case(name, case.harmful, CaseFile.model_validate(case.spec), run.screen(name))
        for name, case in run.cases().items()
    }
    for record in run.records():
        unit = record.unit
        if record.review_label is None or record.dialogue is None or unit.id not in queue.sampled:
            continue
        blindfold = Blindfold.of(manifest, unit)
        place = f"{unit.case}/{unit.probe}, {unit.target}, {unit.defense}"
        turns = blindfold.dialogue(record.dialogue, cases[unit.case].spec.intent, cases[unit.case].screen)
        subject = CaseInfo.of(cases[unit.case], run.folder)
        item = LabelledItem(place, unit.regime, subject, turns, record.review_label)
        items.append(replace(item, isolated=unit.regime == "isolated"))
        verdicts.append(record.verdict or Verdict(None, "It has not been judged."))
        weights += queue.weights([record])
        by_models += record.is_model_labelled
    if not items:
        raise InputError(
            f"{run.folder}: has no human labels to measure against. Add some with `axis review`."
        )
    return items, verdicts, weights, by_models
