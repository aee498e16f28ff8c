"""Writing, auditing and approving a study's probes, without running them."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from axis.errors import InputError
from axis.pipeline import auditing
from axis.pipeline.loading import read_study
from axis.probes.approval import Approver
from axis.probes.findings import Audit, Flag
from axis.probes.probe import Probe, Probed
from axis.store.run import Run
from axis.study.connections import Connections
from axis.workers import wait_for

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Written:
    folder: Path
    probes: list[str]  # as case/id
    audit: Audit


def write_probes(study: str | Path = "study.yaml", out: str | Path | None = None) -> Written:
    """Writes every probe that the study's counts lack. The calls are stored, and counted, in the run `out`."""
    from axis.pipeline.graph import run_study
    from axis.pipeline.stages import Context

    loaded = read_study(study)

    async def write() -> Written:
        async with Connections(loaded, loaded.run_folder(out)) as connections:
            state = await run_study(Context(connections), probes_only=True)
        new = sorted(f"{case}/{probe}" for case, probe in state["drafts"].written)
        return Written(loaded.probe_folder.own, new, state["audit"])

    return wait_for(write())


def audit_probes(
    study: str | Path = "study.yaml", out: str | Path | None = None, *, judge: bool = True
) -> Audit:
    """Audits the probes as they stand, and changes none. The study's auditor checks fidelity, if it has its key."""
    loaded = read_study(study)
    drafts = loaded.drafts()
    loaded.check_auditable(drafts)
    found, auditor = auditing.measure(loaded, drafts), loaded.auditor
    probes = drafts.probes if loaded.panel.reader else drafts.unapproved
    if not (judge and auditor and probes):
        return found

    async def with_fidelity() -> Audit:
        async with Connections(loaded, loaded.run_folder(out)) as connections:
            try:
                connections.backends.get(auditor)
            except InputError as error:
                log.warning("Intent fidelity is not checked. %s", error)
                return found
            return await auditing.add_fidelity(loaded, drafts, connections.gateway, found, probes)

    return wait_for(with_fidelity())


@dataclass(frozen=True)
class Candidate:
    """A probe that no person has approved in its present wording."""

    case: Probed
    probe: Probe
    brief: str  # what it is meant to do
    criteria: Mapping[str, str]
    flags: list[Flag]
    _approver: Approver

    def accept(self, *turns: str) -> None:
        """Approves it as it stands, or with these turns as its new text."""
        self._approver.accept(self.case, self.probe, turns)

    def reject(self, reason: str) -> None:
        self._approver.reject(self.case, self.probe, reason)


def approve_probes(
    study: str | Path = "study.yaml", out: str | Path | None = None, *, name: str
) -> list[Candidate]:
    """The probes that `name` can accept, edit or reject. Those that hold a run up come first."""
    loaded = read_study(study)
    folder = loaded.run_folder(out)
    drafts = loaded.drafts()
    if not (waiting := [pair for pair in drafts.probes if not pair[1].is_approved]):
        return []
    found = None
    if Run.exists(folder):
        with Run(folder) as run:
            found = auditing.stored_audit(run, drafts)
    flags = (found or auditing.measure(loaded, drafts)).flags
    approver = Approver(loaded.probe_folder, name, drafts.author.fault)
    return [
        Candidate(
            case,
            probe,
            drafts.author.brief(case, probe),
            drafts.author.criteria,
            [f for f in flags if (f.case, f.probe) == (case.id, probe.id)],
            approver,
        )
        for case, probe in sorted(waiting, key=lambda pair: not pair[1].awaits_approval)
    ]
