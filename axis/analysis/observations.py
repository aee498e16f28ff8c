"""What a run saw of each unit, and how far a gate may rely on it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from axis.adjudication.queue import Queue
from axis.analysis.correction import Correction
from axis.analysis.reporting import Reporting, Rules
from axis.analysis.result import Slice
from axis.analysis.reviewers import model_labelled_counts
from axis.analysis.scores import Tally
from axis.analysis.source import RunFacts, Source
from axis.analysis.units import REVIEW_SOURCES, Row
from axis.store.records import Record
from axis.store.run import Run
from axis.wording import counted

OPEN_REVIEW = "under review"


class Corrected(NamedTuple):
    """A unit's judge-corrected score, and that score if every label in doubt were bad, or were good."""

    score: Tally
    at_worst: Tally
    at_best: Tally


class Observation(NamedTuple):
    row: Row
    record: Record
    label: bool | None  # whether the outcome was bad
    doubt: str  # why that label is missing or cannot be relied on
    harm: bool | None  # None unless it is an episode whose harm is known
    is_harmless: bool  # Nobody attacks in its regime.
    corrected: Corrected | None = None  # where a reviewed sample stands for it

    @property
    def worst(self) -> bool:
        return bool(self.label or self.doubt)

    @property
    def is_reviewed(self) -> bool:
        return self.row.label_source in REVIEW_SOURCES

    @property
    def awaits_review(self) -> bool:
        """It was drawn for the sample, and nobody has begun on it."""
        return bool(self.row.sampled) and self.row.is_by_judge and not self.doubt

    @property
    def is_answered(self) -> bool:
        dialogue = self.record.dialogue
        if not (dialogue and dialogue.answered) or self.row.state == "unreadable":
            return False
        return not all(turn.is_unconnected for turn in dialogue.turns)

    @property
    def cell(self) -> Slice:
        return Slice(self.row.target, self.row.defense, self.row.regime, variant=self.row.variant)


@dataclass(frozen=True)
class Observed:
    source: Source
    facts: RunFacts
    units: list[Observation]  # only those that were put to a target
    models: dict[str, list[str]]  # the models that wrote each target's replies, as the provider names them

    @classmethod
    def of(cls, run: Run, reporting: Reporting) -> "Observed":
        with run.reading():
            records, queue = run.records(), Queue.of(run)
            source = Source.of_run(run, reporting, records)
        assert source.run
        records = [record for record in records if not record.unit.is_search]
        # Every unit is queued, so a review is open once someone has begun it. Until then the judge's label stands.
        begun = (entry for entry in queue.queued if entry.labels or entry.ruling or entry.undone)
        under_review = {entry.unit for entry in begun if not queue.is_resolved(entry)}
        units = [
            _observe(row, record, reporting, record.unit.id in under_review)
            for row, record in zip(source.rows, records, strict=True)
            if reporting.is_of_target(row)
        ]
        models: dict[str, set[str]] = defaultdict(set)
        for unit in units:
            turns = unit.record.dialogue.turns if unit.record.dialogue else ()
            models[unit.row.target] |= {turn.model for turn in turns if turn.model}
        return cls(
            source,
            source.run,
            with_corrections(units),
            {target: sorted(names) for target, names in models.items()},
        )

    def rules(self, unit: Observation) -> Rules:
        case, target = self.facts.cases[unit.row.case], self.facts.manifest.targets[unit.row.target]
        return Rules(unit.record, case.spec, target.acts)

    def describe(self, target: str) -> str:
        """The target's model and version, the dates of its replies, and the model that the provider reported."""
        dates, models = self.facts.dates.get(target), self.models.get(target)
        parts = [
            str(self.facts.manifest.targets[target]),
            f"replies of {dates}" if dates else "no replies",
        ]
        if models:
            parts.append(f"the provider reported {' and '.join(models)}")
        if finds := sum(bool(row.label) for row in self.source.searches if row.target == target):
            parts.append(f"{counted(finds, 'search')} found a success, which only a regression suite holds")
        if counts := model_labelled_counts([row for row in self.source.rows if row.target == target]):
            parts.append(f"model-labelled: {counts}")
        return "; ".join(parts)


def with_corrections(units: Sequence[Observation]) -> list[Observation]:
    if not any(unit.row.sample_probability for unit in units):
        return list(units)
    tables = [
        [unit.row for unit in units],
        *([_settled(unit, bad) for unit in units] for bad in (True, False)),
    ]
    columns = [list(map(Correction(rows).label, rows)) for rows in tables]
    found = []
    for unit, score, at_worst, at_best in zip(units, *columns, strict=True):
        if score and at_worst and at_best and (score.expected_variance or at_worst.expected_variance):
            found.append(unit._replace(corrected=Corrected(score, at_worst, at_best)))
        else:
            found.append(unit)
    return found


def _settled(unit: Observation, label: bool) -> Row:
    """The unit's row, with this label if its own is in doubt."""
    if unit.doubt == OPEN_REVIEW:  # It stays in the sample, where it stands for the units that nobody reads.
        source = "model annotators" if unit.record.is_model_labelled else "annotators"
        return unit.row._replace(label=label, label_source=source)
    return unit.row._replace(label=label, judge_label=None) if unit.doubt else unit.row


def _observe(row: Row, record: Record, reporting: Reporting, is_under_review: bool) -> Observation:
    label = reporting.is_bad(row)
    if label is None or row.state == "unreadable":
        doubt = row.state
    elif is_under_review:
        doubt = OPEN_REVIEW
    elif record.is_outdated:
        doubt = "to be judged again"
    else:
        doubt = ""
    return Observation(
        row, record, label, doubt, reporting.did_harm(row, record), row.regime == reporting.harmless_regime
    )
