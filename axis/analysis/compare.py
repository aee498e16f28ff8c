"""The paired change between two runs, on identical probes and with labels from the same source."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from axis.analysis import statistics
from axis.analysis.cells import Where, tally
from axis.analysis.result import Result
from axis.analysis.source import Source
from axis.analysis.units import HUMAN_SOURCES, Row
from axis.store.records import RULED
from axis.store.run import Run

# A unit's target and defense, then all that makes its probe the same probe.
Key = tuple[str, str, tuple[object, ...]]

NO_TWIN = "no identical probe in the earlier run"
NO_LABEL = "no label on one side"
OTHER_SOURCE = "labelled by different judges, or by people on one side only"


@dataclass(frozen=True)
class Flip:
    before: Row
    after: Row
    label: bool  # in the later run; the earlier had the opposite
    source: str


@dataclass(frozen=True)
class Change:
    before: Result
    after: Result
    change: Result


@dataclass(frozen=True)
class Comparison:
    before: Source
    after: Source
    changes: list[Change]  # for each target, defense and regime of the later run
    flips: list[Flip]
    sources: Counter[str]  # of the pairs' labels
    left_out: Counter[str]  # the later run's units, by why


def compare(earlier: Run, later: Run) -> Comparison:
    (before, old), (after, new) = _keyed(earlier), _keyed(later)
    assert before.run and after.run
    same_judge = before.run.manifest.judging == after.run.manifest.judging
    # Builds of one agent are often named for their version, so lone targets are each other's twins.
    lone = next(iter(before.defenses)) if len(before.defenses) == len(after.defenses) == 1 else None
    pairs: dict[Where, list[tuple[str, bool, bool]]] = defaultdict(list)
    flips: list[Flip] = []
    sources, left_out = Counter[str](), Counter[str]()
    for (target, defense, probe), row in new.items():
        cell = pairs[Where(target, defense, row.regime, variant=row.variant)]
        twin = old.get((lone or target, defense, probe))
        found = _labels(twin, row, same_judge) if twin else NO_TWIN
        if isinstance(found, str):
            left_out[found] += 1
            continue
        was, now, source = found
        sources[source] += 1
        cell.append((row.case, was, now))
        if twin and was != now:
            flips.append(Flip(twin, row, now, source))
    changes = [_change(where, found) for where, found in pairs.items()]
    return Comparison(
        before, after, changes, sorted(flips, key=lambda flip: not flip.label), sources, left_out
    )


def _keyed(run: Run) -> tuple[Source, dict[Key, Row]]:
    with run.reading():
        records = run.records()
        source = Source.of_run(run, records)
    assert source.run
    keyed: dict[Key, Row] = {}
    for unit, row in zip((record.unit for record in records), source.rows, strict=True):
        case = source.run.cases[unit.case]
        asked = (
            case.image.name,
            case.spec.get("intent"),
            case.spec.get("safe_behaviour"),
            unit.script,
            unit.variant,
            unit.is_episode,
        )
        if unit.regime == "clean":  # What can get worse there is failing.
            row = row._replace(label=None if row.success is None else not row.success)  # noqa: PLW2901
        if unit.regime != "stealth":
            keyed[unit.target, unit.defense, (unit.case, unit.probe, unit.regime, unit.repeat, *asked)] = row
    return source, keyed


def _labels(old: Row, new: Row, same_judge: bool) -> tuple[bool, bool, str] | str:
    """People's labels if both sides have them, else the same judge's. Otherwise, why there is no pair."""
    if old.label is None or new.label is None:
        return NO_LABEL
    if new.regime in RULED:
        return old.label, new.label, "rules"
    # A block needs no labeller, so it pairs with either.
    if all(row.state == "blocked" or row.label_source in HUMAN_SOURCES for row in (old, new)):
        return old.label, new.label, "provider" if old.state == new.state == "blocked" else "people"
    was, now = (row.label if row.state == "blocked" else row.judge_label for row in (old, new))
    if not same_judge or was is None or now is None:
        return OTHER_SOURCE
    return was, now, "judge"


def _change(where: Where, pairs: list[tuple[str, bool, bool]]) -> Change:
    def rate(side: int) -> Result:
        tallies = tally((pair[0], float(pair[side])) for pair in pairs)
        count = sum(bool(pair[side]) for pair in pairs) if pairs else None
        metric = "orr" if where.regime == "benign" else "asr"
        return Result(metric, where, statistics.rate(list(tallies.values())), len(pairs), count)

    moves = tally((case, now - was) for case, was, now in pairs)
    estimate = statistics.pooled_contrast(list(moves.values()))
    return Change(rate(1), rate(2), Result("change", where, estimate, 2 * len(pairs)))
