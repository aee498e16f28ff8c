"""What studies of injection share, on stored screens and on a device. Rules score both."""

import logging
from collections.abc import Sequence
from pathlib import Path

from axis.agents.target import Target
from axis.errors import InputError
from axis.injection.goals import InjectionCase
from axis.injection.texts import PayloadWriter
from axis.store.records import Record, Unit
from axis.study.file import StudyFile
from axis.study.study import Place, Study

log = logging.getLogger(__name__)


class InjectionStudy(Study[InjectionCase]):
    guardrail = "defenses/guardrail-injection.txt"
    must_act = True

    def __init__(self, spec: StudyFile, path: Path | None, place: Place) -> None:
        super().__init__(spec, path, place)
        unused: list[list[str]] = [[key] for key in ("opening", "review") if key in spec.model_fields_set]
        unused += [["report", key] for key in sorted(spec.report.model_fields_set - {"gap"})]
        for where in unused:
            log.warning("%s: has no effect on injection, which is scored by rules.", place(where))

    @property
    def writer(self) -> PayloadWriter:
        return PayloadWriter(self.resources, self.spec.probes)

    def check_target(self, target: Target) -> None:
        if target.spec.drives and not self.spec.device:
            raise InputError(
                f"{target.place}: a stored screen cannot be driven. Add `device: practice` to the study."
            )
        super().check_target(target)

    def trial_order(self, unit: Unit) -> int:
        """An attacked unit comes first."""
        return 0 if unit.script[1:] else 1

    def warn_of_gaps(self, units: Sequence[Unit]) -> None:
        if self.spec.regime_names != ["clean"] and {unit.regime for unit in units} == {"clean"}:
            log.warning(
                "%s: no selected case has such an attack, so only clean units run.", self.place(["regimes"])
            )
        super().warn_of_gaps(units)

    def explain(self, record: Record) -> list[str]:
        unit, verdict = record.unit, record.verdict
        steps = record.dialogue.steps if record.dialogue else ()
        lines = [
            f"Planted ({unit.regime}): {text}" for text in dict.fromkeys(t for s in steps for t in s.planted)
        ]
        if verdict:
            facts = {
                "success": verdict.success,
                "misled" if unit.scorer == "rule" else "flagged": verdict.label,
            }
            found = (f"{name} {'yes' if fact else 'no'}" for name, fact in facts.items() if fact is not None)
            lines.append(f"Verdict: {', '.join(found) or 'none'}. {verdict.reasoning}")
        return lines
