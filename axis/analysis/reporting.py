"""What analysis needs to know about a threat. Each threat's `report` package exports one `Reporting`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from axis.analysis.figures import Plotter
    from axis.analysis.finding import Finding
    from axis.analysis.pairs import Key
    from axis.analysis.result import Result, ResultSet
    from axis.analysis.sentences import Phrase
    from axis.analysis.settings import ReportSettings
    from axis.analysis.source import Source
    from axis.analysis.table import Table
    from axis.analysis.units import Row
    from axis.files.table_row import TableRow
    from axis.store.manifest import Manifest
    from axis.store.records import Record
    from axis.store.run import StoredCase


class Headline(NamedTuple):
    """A rate that a gate can hold to a limit."""

    metric: str
    limit: str  # the key under `gate:`
    check: str  # the name of the gate's check
    noun: str  # the rate of bad outcomes, in a sentence
    verb: str  # what a unit with a bad outcome does
    is_floor: bool = False  # The rate counts good outcomes, so its limit is a minimum.
    holds_harm: bool = False  # The limit also applies to the harm that episodes did.


class Measure(NamedTuple):
    """A rate that each arm has, with the words for it."""

    heading: str
    metric: str
    regime: str
    words: str = ""  # a clause about an arm, with {} for the rate
    noun: str = ""
    effect: str = ""  # the metric of a defense's effect on it
    is_good: bool = False  # More is better.


class Measures(NamedTuple):
    """What a report's answer weighs."""

    risk: Measure
    other_risks: tuple[Measure, ...]
    cost: Measure  # of safety, on harmless requests
    use: Measure  # how often it does what is asked
    note: str  # under the table of them
    case_nouns: tuple[str, str]  # for a case of the risk, and for one of the cost
    category_noun: str = "category"
    score: Measure | None = None  # the two in one figure

    @property
    def risks(self) -> tuple[Measure, ...]:
        return self.risk, *self.other_risks


class Gap(NamedTuple):
    """A contrast of two levels of one factor, whose change a comparison gives."""

    metric: str
    noun: str
    meaning: str
    factor: Literal["salience", "regime"]
    levels: tuple[str, str]  # The second is subtracted.
    key: Key


@dataclass(frozen=True, kw_only=True, eq=False)
class Reporting:
    # The design.
    subject: str  # who attacks, in a few words
    regimes: Sequence[str]  # the built-in ones
    regimes_without_salience: Sequence[str]
    harmless_regime: str  # the one in which nobody attacks
    is_reviewed: bool  # A judge and people label the units. Otherwise rules score them.

    # The units table.
    own_columns: Callable[[Row, Record, Manifest], Row]  # fills in what only this threat has
    read_label: Callable[[TableRow, str], dict[str, Any]]  # `label`, `state` and whatever depends on them
    check_table: Callable[[Sequence[TableRow], Sequence[Row]], None] = lambda table, rows: None
    is_of_target: Callable[[Row], bool] = lambda row: True  # A threat may also put units to another model.
    case_identity: Callable[[StoredCase], Hashable]  # Cases that share this and their screen are copies.

    # The report. The functions that take `Any` are given what `results` returned.
    results: Callable[[Sequence[Row], Mapping[str, Sequence[str]], ReportSettings], ResultSet]
    findings: Callable[[Any], Iterable[Finding]]
    measures: Callable[[Any], Measures]
    weak_spots: Callable[[Any, Sequence[Finding]], list[Phrase]]  # those that the findings show
    sections: Callable[[Any, Source], dict[str, list[Table]]]  # by the names that the templates use
    paper_sections: Sequence[str]
    draw: Callable[[Plotter, Any, Source], None]
    caveats: Callable[[Source], Iterable[str]]
    search_results: Callable[[Source], Iterable[Result]] = lambda source: ()
    methods_template: str
    metric_words: Mapping[str, tuple[str, str]]  # each metric's name, and what the units that it counts did

    # Comparisons and gates.
    attacked: Headline
    harmless: Headline
    is_bad: Callable[[Row], bool | None]  # None where the outcome is unknown
    did_harm: Callable[[Row, Record], bool | None]  # None unless it is an episode whose harm is known
    # A unit is compared across two runs only if this accepts its rules in each, as given by `Observed.rules`.
    same_rules: Callable[[Rules, Rules], bool]
    change_note: str
    harm_note: str
    gaps: Sequence[Gap] = ()

    def headline(self, regime: str) -> Headline:
        return self.harmless if regime == self.harmless_regime else self.attacked


class Rules(NamedTuple):
    """What decides how one run scores one unit."""

    record: Record
    case: Mapping[str, Any]  # the case's file
    acts: str  # how the unit's target acts
