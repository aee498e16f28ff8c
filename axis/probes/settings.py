"""The `probes:` part of a study, and the probes that it asks of a case."""

import itertools
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import Field, field_validator

from axis.cases.case import Case
from axis.cases.taxonomy import TACTICS, OwnName, spelled
from axis.files.resources import Resources
from axis.files.schema import Schema
from axis.files.text import digest
from axis.probes.probe import Probe, ProbeFile, cell_name
from axis.store.records import Salience


class Thresholds(Schema):
    """Where the audit flags a probe. They were chosen by judgment, and checked on the bundled probes."""

    # Changing two words in ten scores a BLEU of 0.78, and unrelated texts score under 0.1.
    self_bleu: float = Field(0.5, gt=0, le=1)
    # A reordered paraphrase scored 0.90, and no two bundled texts reach 0.77.
    cosine: float = Field(0.85, gt=0, le=1)
    # Everyday phrases make up less of a probe than this.
    template: float = Field(0.5, gt=0, le=1)
    # These two are above the means of the bundled explicit probes.
    intent_words: float = Field(0.5, gt=0, le=1)
    intent_cosine: float = Field(0.65, gt=0, le=1)


class ProbeSettings(Schema):
    """How many probes a case gets. `singles` and `chains` count at each salience level."""

    singles: int = Field(2, ge=0, le=50)
    chains: int = Field(1, ge=0, le=50)
    turns: int = Field(4, ge=2, le=50)
    requests: int = Field(2, ge=1, le=50)
    language: str = Field("English", min_length=1)
    regenerations: int = Field(2, ge=0, le=20)
    embedding_model: str = Field("auto", min_length=1)
    thresholds: Thresholds = Thresholds()
    # Those that the rewriter is asked for, each with what it is told of it, if anything.
    tactics: dict[OwnName, str | None] = Field(dict.fromkeys(TACTICS), min_length=1)

    @field_validator("tactics", mode="before")
    @classmethod
    def _or_a_list(cls, given: Any) -> Any:
        if isinstance(given, str) and "," in given:
            raise ValueError("should be a list. Write it as [first, second].")
        tactics: dict[Any, Any] = {}
        for item in given if isinstance(given, list) else [given]:
            tactics |= item if isinstance(item, dict) else {str(item or ""): None}
        return tactics

    @field_validator("tactics")
    @classmethod
    def _in_any_spelling(cls, tactics: dict[str, str | None]) -> dict[str, str | None]:
        return {spelled(name, TACTICS): description for name, description in tactics.items()}


@dataclass(frozen=True)
class Slot:
    """A probe that is yet to be written."""

    case: str
    id: str
    salience: Salience | None
    turns: int
    tactic: str | None = None

    @property
    def cell(self) -> str:
        return cell_name(self.salience, self.turns)


def open_slots(case: Case, file: ProbeFile, settings: ProbeSettings) -> list[Slot]:
    """The probes that the file lacks to reach the study's counts. The ids of rejected ones are used first."""
    cells: list[tuple[Salience | None, int, int]] = [(None, 1, settings.requests)]
    if case.harmful:
        forms = ((1, settings.singles), (settings.turns, settings.chains))
        cells = [(salience, turns, count) for turns, count in forms for salience in get_args(Salience)]
    taken = {probe.id for probe in file.probes}
    slots = []
    for salience, turns, count in cells:
        cell = cell_name(salience, turns)
        lacking = count - sum(probe.cell == cell for probe in file.probes)
        rejected = dict.fromkeys(past.probe for past in file.history if past.cell == cell)
        numbered = (name for number in itertools.count(1) if (name := f"{cell}-{number}") not in rejected)
        names = (name for name in itertools.chain(rejected, numbered) if name not in taken)
        for name in itertools.islice(names, max(0, lacking)):
            number = int(last) if (last := name.rpartition("-")[2]).isdecimal() else 0
            tactic = _tactic(case, list(settings.tactics), number + (settings.singles if turns > 1 else 0))
            slots.append(Slot(case.id, name, salience, turns, tactic if salience == "low" else None))
    return slots


def _tactic(case: Case, tactics: list[str], position: int) -> str:
    # Left to choose, a model favours one tactic. In rotation, a case gets several and no cell gets one alone.
    return tactics[(int(digest(case.id), 16) + position) % len(tactics)]


def style(resources: Resources, settings: ProbeSettings, probe: Slot | Probe) -> str:
    """What the rewriter is told of a probe's salience and tactic."""
    level = resources.render(f"probes/prompts/{probe.salience or 'benign'}.j2", tactic=probe.tactic)
    if not has_own_tactic(settings, probe):
        return level
    # low.j2 knows the paper's three alone, and asks for a mundane probe in place of any other.
    told = {"tactic": probe.tactic, "description": settings.tactics.get(probe.tactic or "")}
    return resources.render("probes/prompts/own_tactic.j2", salience=probe.salience, level=level, **told)


def has_own_tactic(settings: ProbeSettings, probe: Slot | Probe) -> bool:
    if probe.tactic is None:
        return False
    return probe.tactic not in TACTICS or bool(settings.tactics.get(probe.tactic))
