"""A person's decisions on probes. Each is written to the probe's file at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from axis.errors import InputError
from axis.probes.probe import (
    MAX_TURN_CHARACTERS,
    Approval,
    Probe,
    Probed,
    ProbeFile,
    ProbeFolder,
    Rejection,
    aim_hash,
)
from axis.store.clock import now


@dataclass(frozen=True)
class Approver:
    folder: ProbeFolder
    name: str
    fault: Callable[[Any, Probe], str | None]  # Says why a probe cannot belong to a case.

    def accept(self, case: Probed, shown: Probe, script: tuple[str, ...] | None = None) -> None:
        """Approve the probe as it was shown, or with `script` as its new text."""
        file, probe = self._current(case, shown), shown
        if script and script != shown.script:
            place = f"{case.id}/{shown.id}"
            if not all(0 < len(turn.strip()) <= MAX_TURN_CHARACTERS for turn in script):
                raise InputError(f"{place}: give each turn 1 to {MAX_TURN_CHARACTERS:,} characters.")
            file, probe = file.with_rejection(self._rejection(shown, "Edited.")), shown.with_script(script)
            if problem := self.fault(case, probe):
                raise InputError(f"{place}: {problem}")
        approval = Approval(by=self.name, at=now(), hash=probe.hash, aim=aim_hash(case, probe))
        self.folder.write(case.id, file.with_probe(probe.model_copy(update={"approved": approval})))

    def reject(self, case: Probed, shown: Probe, reason: str) -> None:
        """Move the probe to the history, where the rewriter reads the reason."""
        file = self._current(case, shown).without(shown.id)
        self.folder.write(case.id, file.with_rejection(self._rejection(shown, reason)))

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

    def _current(self, case: Probed, shown: Probe) -> ProbeFile:
        """The file as it is now, since someone else may be editing or approving it too."""
        file = self.folder.read(case) or ProbeFile()
        if not any(probe.id == shown.id and probe.hash == shown.hash for probe in file.probes):
            raise InputError(
                f"{self.folder.path(case.id)}: {shown.id} changed while it was shown. Start approving again."
            )
        return file
