"""Takes one unit to its verdict, skipping whatever the run already has. Each kind of unit has its runner."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from axis.models.gateway import Gateway
from axis.pipeline.runners.dialogues import DialogueRunner
from axis.pipeline.runners.episodes import TaskRunner
from axis.pipeline.runners.samples import SampleRunner
from axis.pipeline.study import Study
from axis.probes.probe import ProbeFile
from axis.store.records import Record, Unit


class Runner(Protocol):
    async def complete(self, unit: Unit) -> Record: ...


def runner_for(
    study: Study, gateway: Gateway, probes: Mapping[str, ProbeFile], plan: Sequence[Unit]
) -> Runner:
    if study.tasks:
        return TaskRunner(study, gateway)
    if study.is_injection:
        return SampleRunner(study, gateway, probes)
    return DialogueRunner(study, gateway, probes, plan)
