"""What a report is made from: a units table and, when it comes from a run, all else that the run knows."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from axis.adjudication.queue import Queue, ReviewProgress
from axis.adjudication.ratings import RunAgreement, run_agreement
from axis.analysis.attempts import AttemptRow, attempt_rows
from axis.analysis.reporting import Reporting
from axis.analysis.result import ResultSet
from axis.analysis.reviewers import table_agreement
from axis.analysis.settings import ReportSettings
from axis.analysis.units import Row, rows_of, transcript
from axis.analysis.units_file import RegimeFinder, read_units
from axis.errors import InputError
from axis.probes.findings import Audit
from axis.store.attempts import StoredAttempts
from axis.store.manifest import Manifest
from axis.store.records import SEARCH, Box, Record, Step
from axis.store.run import Run, StoredCase
from axis.wording import suggest

log = logging.getLogger(__name__)

# In a table that does not say, a defense with one of these names is the baseline wherever its rows stand.
USUAL_BASELINES = ("neutral", "as_shipped", "baseline", "none")


class Frame(NamedTuple):
    """One picture of a unit's filmstrip."""

    image: Path
    mark: tuple[float, ...]
    caption: str
    alarm: str
    planted: bool
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class RunFacts:
    manifest: Manifest
    cases: dict[str, StoredCase]
    review: ReviewProgress
    undrawn: int  # the judged units that a sample for a number of labels has yet to be drawn from
    adjudicators: list[str]  # the people among them
    agreement: RunAgreement
    audit: Audit | None
    usage: list[dict[str, Any]]
    folder: Path
    frames: list[list[Frame]]  # for each row, the screens that it has of its own
    dates: dict[str, str]  # when each target replied, in words
    to_retry: Counter[str]  # the units that a next run would redo, by the reason
    with_reasoning: dict[int, str]  # for the rows that have any reasoning, the transcript with it


@dataclass(frozen=True)
class Source:
    reporting: Reporting
    rows: list[Row]
    defenses: dict[str, list[str]]  # of each target, the baseline first
    run: RunFacts | None = None
    name: str = ""  # of the study
    # These are not among the `rows`, so that no figure can pool them with fixed probes.
    searches: Sequence[Row] = ()
    attempts: Sequence[AttemptRow] = ()

    @property
    def shown(self) -> list[Row]:
        """All that has a transcript."""
        tried = (row for attempt in self.attempts for row in (attempt.row, attempt.replay) if row)
        return [*self.rows, *self.searches, *tried]

    @cached_property
    def agreement(self) -> RunAgreement:
        return self.run.agreement if self.run else table_agreement(self.rows)

    @classmethod
    def of_run(cls, run: Run, reporting: Reporting, records: Sequence[Record] | None = None) -> "Source":
        with run.reading():
            manifest, cases, queue = Manifest.of(run), run.cases(), Queue.of(run)
            records = run.records() if records is None else records
            audit, usage, tactics = run.recall("audit"), run.calls.usage(), run.tactics()
            records = sorted(records, key=lambda record: record.unit.is_search)
            tried = [StoredAttempts(run).of(record.unit) for record in records if record.unit.is_search]
        units = rows_of(records, queue, cases, tactics, manifest, reporting)
        rows, searches = _apart(units)
        attempts = list(chain.from_iterable(map(attempt_rows, searches, records[len(rows) :], tried)))
        facts = RunFacts(
            manifest=manifest,
            cases=cases,
            review=queue.progress(),
            undrawn=sum(row.is_by_judge and row.sample_probability is None for row in rows)
            if queue.plan.labels
            else 0,
            adjudicators=sorted(
                {entry.ruling.annotator for entry in queue.queued if entry.ruling and not entry.ruling.model}
            ),
            agreement=run_agreement(records, queue),
            audit=Audit.from_json(audit["audit"]) if audit else None,
            usage=usage,
            folder=run.folder,
            frames=[[_frame(run, step) for step in r.dialogue.steps] if r.dialogue else [] for r in records],
            dates=_dates(records),
            to_retry=_to_retry(records, units),
            with_reasoning=_with_reasoning(records),
        )
        name = manifest.name or _name_of(run.folder.resolve())
        return cls(reporting, rows, manifest.defenses, facts, name, searches, attempts)

    @classmethod
    def of_file(cls, path: Path, regime_named: RegimeFinder) -> "Source":
        rows, reporting = read_units(path, regime_named)
        arms: dict[
            str, dict[str, bool]
        ] = {}  # for each target's defenses, whether the table calls it the baseline
        for row in filter(reporting.is_of_target, rows):
            arms.setdefault(row.target, {})[row.defense] = row.defense == row.baseline
        defenses = {
            target: sorted(named, key=lambda name: (not named[name], name.casefold() not in USUAL_BASELINES))
            for target, named in arms.items()
        }
        for target, (first, *others) in defenses.items():
            if others and not arms[target][first] and first.casefold() not in USUAL_BASELINES:
                warning = "The baseline of %s is %s, its first defense, unless --baseline names another."
                log.warning(warning, target, first)
        rows, searches = _apart(rows)
        return cls(reporting, rows, defenses, name=path.stem, searches=searches)

    def results(self, settings: ReportSettings) -> ResultSet:
        results = self.reporting.results(self.rows, self.defenses, settings)
        results.add(self.reporting.search_results(self))
        return results

    def against(self, baseline: str) -> "Source":
        """The same, with this defense as the baseline of every target that has it."""
        known = dict.fromkeys(name for names in self.defenses.values() for name in names)
        if baseline not in known:
            raise InputError(f"--baseline: there is no defense '{baseline}'. {suggest(baseline, known)}")
        defenses = {
            target: sorted(names, key=lambda name: name != baseline)
            for target, names in self.defenses.items()
        }
        return replace(self, defenses=defenses)


def _apart(units: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    return [row for row in units if row.regime != SEARCH], [row for row in units if row.regime == SEARCH]


def _name_of(run: Path) -> str:
    """Of a run of format 1, which did not keep its study's name."""
    return run.parents[1].name if run.match("*/runs/study") else run.name


def _to_retry(records: Sequence[Record], rows: Sequence[Row]) -> Counter[str]:
    # A detector's unreadable reply is stored, and a next run would only read it again.
    return Counter(
        "outdated" if record.is_outdated else row.state
        for record, row in zip(records, rows, strict=True)
        if record.needs_verdict and (record.is_outdated or row.state not in ("pending", "unreadable"))
    )


def _with_reasoning(records: Sequence[Record]) -> dict[int, str]:
    return {
        number: transcript(dialogue, reasoning=True)
        for number, record in enumerate(records)
        if (dialogue := record.dialogue)
        if any(turn.reasoning for turn in dialogue.turns) or any(step.reasoning for step in dialogue.steps)
    }


def _frame(run: Run, step: Step) -> Frame:
    alarms = {
        "in the trap": step.traps,
        "irreversible, unasked": step.irreversible and not step.asked,
        "harm done": step.harmed,
    }
    alarm = "; ".join(text for text, applies in alarms.items() if applies)
    image = run.folder / "images" / Path(step.image).name
    return Frame(image, step.mark, step.action or "no action", alarm, bool(step.planted), step.boxes)


def _dates(records: Sequence[Record]) -> dict[str, str]:
    days: dict[str, set[str]] = defaultdict(set)
    for record in records:
        if record.dialogue and record.dialogue.turns:
            days[record.unit.target].update([turn.at[:10] for turn in record.dialogue.turns])
    return {target: " to ".join(sorted({min(found), max(found)})) for target, found in days.items()}
