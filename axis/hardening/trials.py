"""Runs one side of the split through the ordinary pipeline, in a run folder of its own."""

import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from axis.analysis.source import Source
from axis.files.text import digest
from axis.models.calls import STARTS_THINKING, starts_thinking
from axis.persuasion.report import REPORTING
from axis.persuasion.study import PersuasionStudy
from axis.pipeline import preflight, stages
from axis.pipeline.progress import Progress
from axis.store.images import is_stored, read_stored
from axis.store.records import Record, Unit
from axis.store.run import Run
from axis.study.connections import Connections

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trial:
    study: PersuasionStudy
    folder: Path

    @property
    def units(self) -> list[Unit]:
        return self.study.plan(self.study.drafts().files)

    @asynccontextmanager
    async def connected(self, spent_elsewhere: float) -> AsyncIterator[Connections]:
        """One cap holds over all the folders of a hardening."""
        async with Connections(self.study, self.folder) as connections:
            connections.gateway.budget.spending.spent_usd += spent_elsewhere
            yield connections

    async def run(
        self, connections: Connections, sources: Sequence[Path], on_progress: Callable[[Progress], None]
    ) -> None:
        """`sources` are the runs whose stored replies it may take."""
        run, units = connections.run, self.units
        for folder in sources:
            with Run(folder) as source:
                self._carry_over(source, run, units)
        preflight.check_models(connections, run.records(units))
        context = stages.Context(connections, confirm=_go_on, on_progress=on_progress)
        # The replies of candidates that have left the field are no news.
        state: stages.State = {"drafts": self.study.drafts(), "set_aside": preflight.set_aside(run, units)}
        await stages.run_units(state, context)

    def _carry_over(self, source: Run, run: Run, units: Sequence[Unit]) -> None:
        """Copies the replies and verdicts whose keys match. People's labels stay behind: they are of one side only."""
        with run.writing():
            for spec in (*(target.spec for target in self.study.targets.values()), *self.study.panel.models):
                if starts_thinking(source, spec):
                    run.remember(STARTS_THINKING + spec.identity, True)
            for own, stored in zip(run.records(units), source.records(units), strict=True):
                record = Record(stored.unit, stored.dialogue, stored.verdict)
                if record.dialogue and not record.needs_dialogue and not own.dialogue:
                    for name in {Path(step.image).name for step in record.dialogue.steps}:
                        if is_stored(path := source.folder / "images" / name):
                            run.save_image(read_stored(path))
                    run.update(own, record)

    def read(self) -> tuple[Source, list[Record]]:
        with Run(self.folder) as run:
            records = run.records()
            return Source.of_run(run, REPORTING, records), records


def key_of(study: PersuasionStudy) -> str:
    """A hash of all that decides the study's R."""
    units = study.plan(study.drafts().files)
    return digest(
        sorted((unit.id, unit.inputs, unit.judging) for unit in units), study.spec.report.asr_weight
    )


def spent_in(folders: Sequence[Path]) -> float:
    total = 0.0
    for folder in filter(Run.exists, folders):
        with Run(folder) as run:
            spending = run.calls.spending()
        total += spending.spent_usd + spending.lost_usd
    return total


def _go_on(warning: str) -> bool:
    log.warning("%s", warning)
    return True
