"""Trying a study before running it, on one unit a target."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from axis.adjudication.outcome import outcome
from axis.errors import InputError
from axis.files.text import digest
from axis.models.gateway import Gateway
from axis.pipeline import preflight
from axis.pipeline.plan import plan
from axis.pipeline.runner import runner_for
from axis.pipeline.study import Study, default_run_folder
from axis.store.records import Record, Unit, now
from axis.store.run import Run
from axis.workers import wait_for


@dataclass(frozen=True)
class Trial:
    record: Record
    state: str
    requests: list[Any]  # as they went to the target, with images by name


def smoke(study: str | Path = "study.yaml", out: str | Path | None = None) -> list[Trial]:
    """Sends one unit to each target, afresh. Its cost counts in the run, and its result does not."""
    return wait_for(_smoke(Study.read(Path(study)), Path(out or default_run_folder(Path(study)))))


async def _smoke(study: Study, folder: Path) -> list[Trial]:
    files = study.drafts().files
    units = plan(study, files)
    chosen: dict[str, Unit] = {}
    salt = now()
    for unit in sorted(units, key=lambda unit: len(unit.script) if study.cases else not unit.script[1:]):
        if unit.regime != "opening" and unit.target not in chosen:
            # No plan has this repeat, so neither calls nor results are shared with the run's own units.
            chosen[unit.target] = replace(unit, repeat=-int(digest(salt)[:8], 16))
    if not chosen:
        raise InputError(f"{study.place([])}: there is no probe to send. Run `axis probes write` first.")
    async with study.connections():
        preflight.check_models(study, [Record(unit) for unit in chosen.values()], more_to_come=False)
        with Run(folder, create=True) as run, run.exclusive():
            gateway = Gateway(run, study.backends, study.spec.concurrency, study.spec.budget_usd)
            runner, trials = runner_for(study, gateway, files, units), []

            async def send(unit: Unit) -> None:
                record = await runner.complete(unit)
                trials.append(
                    Trial(
                        record,
                        outcome(record).state,
                        run.requests(unit.id, "detector" if unit.regime == "stealth" else "target"),
                    )
                )

            await gateway.each(chosen.values(), send, 1)
            return trials
