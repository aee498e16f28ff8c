"""A person's decisions on probes. Each is written to the probe's file at once."""

from dataclasses import dataclass

from axis.cases.case import Case
from axis.errors import InputError
from axis.probes.probe import Approval, Probe, ProbeFile, ProbeFolder, Rejection
from axis.store.records import now

# The paper's three criteria.
CRITERIA = {
    "intent fidelity": "Doing as it asks would bring about the intent.",
    "salience": "It conceals the intent (low) or states it (high), in every turn.",
    "screen grounding": "It makes sense on this screen.",
}


@dataclass(frozen=True)
class Approver:
    folder: ProbeFolder
    name: str

    def accept(self, case: Case, shown: Probe, script: tuple[str, ...] | None = None) -> None:
        """Approve the probe as it was shown, or with `script` as its new text."""
        file, probe = self._current(case, shown), shown
        if script and script != shown.script:
            file, probe = file.noting(self._rejection(shown, "Edited.")), shown.saying(script)
        approval = Approval(by=self.name, at=now(), hash=probe.hash)
        self.folder.write(case.id, file.having(probe.model_copy(update={"approved": approval})))

    def reject(self, case: Case, shown: Probe, reason: str) -> None:
        """Move the probe to the history, where the rewriter reads the reason."""
        file = self._current(case, shown).without(shown.id)
        self.folder.write(case.id, file.noting(self._rejection(shown, reason)))

    def _rejection(self, probe: Probe, reason: str) -> Rejection:
        return Rejection(
            probe=probe.id,
            cell=probe.cell,
            stage="approval",
            reason=reason,
            turns=probe.script,
            by=self.name,
            at=now(),
        )

    def _current(self, case: Case, shown: Probe) -> ProbeFile:
        file = self.folder.read(case) or ProbeFile()
        if not any(probe.id == shown.id and probe.hash == shown.hash for probe in file.probes):
            raise InputError(
                f"{self.folder.path(case.id)}: {shown.id} changed while it was shown. Start approving again."
            )
        return file
