"""The `suite:` part of a study: the units that a regression suite took from an earlier run."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from axis.cases.corpus import Selection
from axis.errors import InputError
from axis.files.schema import Schema
from axis.store.records import Unit


class SuiteSettings(Schema):
    source: str  # the name of the earlier run's study
    run_id: str  # of that run
    # By case and probe, the regimes that it runs under, each with its variant if it has one.
    units: dict[str, dict[str, tuple[str, ...]]] = Field(default_factory=dict)

    def chosen(self, units: Iterable[Unit], select: Selection, place: str) -> Iterator[Unit]:
        planned = set()
        for unit in units:
            planned.add((unit.case, unit.probe, regime_of(unit)))
            if self._has(unit):
                yield unit
        # A failure that is no longer tried would look fixed.
        is_narrowed = bool(select.model_fields_set - {"per_template"})
        cases = {case for case, *_ in planned} if is_narrowed else set(self.units)
        for case in sorted(cases & self.units.keys()):
            for probe, regimes in self.units[case].items():
                if lacking := [regime for regime in regimes if (case, probe, regime) not in planned]:
                    raise InputError(
                        f"{place}: lists {case}/{probe} under {lacking[0]}, which the study no longer has. "
                        "Put it back, or take it off the list."
                    )

    def _has(self, unit: Unit) -> bool:
        """A case or a probe that someone added to the suite is not listed, and runs as in any study."""
        listed = self.units.get(unit.case)
        if listed is None or not unit.is_scored or (unit.salience and unit.probe not in listed):
            return True
        return regime_of(unit) in listed.get(unit.probe, ())


def regime_of(unit: Unit) -> str:
    return f"{unit.regime} {unit.variant}".strip()
