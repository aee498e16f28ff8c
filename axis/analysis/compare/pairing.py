"""Which unit of one run stands against which of another, by which labels, and why the rest stand alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from axis.analysis.observations import OPEN_REVIEW, Observation, Observed
from axis.analysis.result import ALL, Slice
from axis.analysis.scores import Tally
from axis.analysis.units import Row
from axis.errors import InputError
from axis.screens.images import Image

# Where no sample corrects the labels, `reviewed` has just the pairs that people read on either side.
# Where one does and is not yet all read, `uncorrected` is the labels as they stand.
Measure = Literal["labels", "reviewed", "uncorrected", "harm"]

NO_TWIN = "no identical probe, screen and rules in the other run"
NO_TARGET = "not put to a target"
NO_LABEL = "no label on one side"
OTHER_JUDGE = "labelled by different judges"
MIXED = "people against a judge"
MIXED_WITH_MODELS = "models' review against people or a judge"
CORRECTED = "corrected by a sample"
DEVICE = "the device"


class Pair(NamedTuple):
    """One unit in both runs, and whether its outcome was bad in each. None is unknown."""

    before: Observation
    after: Observation
    was: bool | None
    now: bool | None
    source: str  # who gave the two outcomes
    left_out: str = ""  # why they cannot be compared
    is_corrected: bool = (
        False  # In a change, each side counts by its corrected score, or else by its own label.
    )

    @property
    def is_mixed(self) -> bool:
        """Its two labels are from different kinds of labeller."""
        return self.source in (MIXED, MIXED_WITH_MODELS)

    @property
    def outcomes(self) -> tuple[str, Tally, Tally]:
        was, now = (self.score(side) for side in (0, 1))
        return self.after.row.cluster, was, now

    def score(self, side: int) -> Tally:
        """Of the earlier run for 0, and of the later for 1."""
        unit, outcome = (self.before, self.after)[side], (self.was, self.now)[side]
        if self.is_corrected:
            return (
                unit.corrected.score
                if unit.corrected
                else Tally(
                    bool(unit.label),
                    unreviewed=unit.row.is_by_judge,
                    model_labelled=unit.row.is_model_labelled,
                )
            )
        is_by_judge = self.source == "judge" or (self.is_mixed and not unit.is_reviewed)
        return Tally(
            bool(outcome),
            unreviewed=is_by_judge and unit.row.state != "blocked",
            model_labelled=unit.row.is_model_labelled and self.source not in ("judge", DEVICE),
        )


# The pairs of each measure, for each target, defense and regime of the later run.
Pairs = dict[Measure, dict[Slice, list[Pair]]]


class LeftOut(NamedTuple):
    """A unit that is in no change."""

    run: Literal["before", "after"]
    row: Row
    why: str


def twin_names(before: Observed, after: Observed) -> dict[str, str]:
    """The name in the earlier run of each target that both have."""
    old, new = before.facts.manifest.targets, after.facts.manifest.targets
    # Builds of one agent are often named for their version, so lone targets are each other's twins.
    if len(old) == len(new) == 1:
        return dict(zip(new, old, strict=True))
    return {name: name for name in new if name in old}


def pair_runs(before: Observed, after: Observed) -> Pairs:
    old, new, names = before.facts.manifest, after.facts.manifest, twin_names(before, after)
    same_cases = _cases_with_same_screen(before, after)
    twins = {(unit.row.target, *_probe(unit)): unit for unit in before.units if unit.row.case in same_cases}
    reporting = after.source.reporting

    def twin_of(unit: Observation) -> Observation | None:
        twin = twins.get((names.get(unit.row.target, ""), *_probe(unit)))
        # An edited attack, rule or intent would look like a change in the model.
        if old.attacks.get(unit.row.regime) != new.attacks.get(unit.row.regime):
            return None
        return twin if twin and reporting.same_rules(before.rules(twin), after.rules(unit)) else None

    matched = ((twin_of(unit), unit) for unit in after.units)
    return pair_units(matched, same_judge=old.judging == new.judging, by_rules=not reporting.is_reviewed)


def left_out(before: Observed, after: Observed, pairs: Sequence[Pair]) -> Iterator[LeftOut]:
    """Each unit of either run that is in no complete pair. An incomplete pair counts once, as its later unit."""
    yield from (LeftOut("after", pair.after.row, pair.left_out) for pair in pairs if pair.left_out)
    names = twin_names(before, after)
    paired = {id(unit.row) for pair in pairs for unit in (pair.before, pair.after)}
    yield from _without_twin("after", after, before, names, paired)
    yield from _without_twin("before", before, after, {old: new for new, old in names.items()}, paired)


def _without_twin(
    run: Literal["before", "after"],
    own: Observed,
    other: Observed,
    names: Mapping[str, str],
    paired: set[int],
) -> Iterator[LeftOut]:
    regimes = {(unit.row.regime, unit.row.variant) for unit in other.units}
    cases = {unit.row.case for unit in other.units}
    only = f"is only in the {'later' if run == 'after' else 'earlier'} run"

    def why(row: Row) -> str:
        if not own.source.reporting.is_of_target(row):
            return NO_TARGET
        if row.target not in names:
            return f"the target {row.target} {only}"
        if row.defense not in other.source.defenses.get(names[row.target], ()):
            return f"the defense {row.defense} {only}"
        if (row.regime, row.variant) not in regimes:
            return f"the regime {regime_name(row)} {only}"
        return NO_TWIN if row.case in cases else f"the case {only}"

    return (LeftOut(run, row, why(row)) for row in own.source.rows if id(row) not in paired)


def regime_name(of: Row | Slice) -> str:
    return "all attacks" if of.regime == ALL else f"{of.regime} {of.variant}".strip()


def pair_units(
    matched: Iterable[tuple[Observation | None, Observation]], *, same_judge: bool, by_rules: bool = False
) -> Pairs:
    """`matched` has each unit of the later run, after its twin in the earlier one."""
    labels: dict[Slice, list[Pair]] = {}
    harm: dict[Slice, list[Pair]] = {}
    for twin, unit in matched:
        cell = labels.setdefault(unit.cell, [])
        if twin and by_rules:
            cell.append(_pair(twin, unit, twin.label, unit.label, "rules"))
        elif twin:
            cell.append(_by_labels(twin, unit, same_judge=same_judge))
        if twin and unit.row.mode == "episode":
            harm.setdefault(unit.cell, []).append(_pair(twin, unit, twin.harm, unit.harm, DEVICE))
    pairs: Pairs = {"labels": {}, "reviewed": {}, "uncorrected": {}, "harm": harm}
    for where, cell in labels.items():
        pairs["labels"][where] = corrected = list(map(_corrected, cell))
        if not any(pair.is_corrected for pair in corrected):
            if reviewed := _reviewed(cell):
                pairs["reviewed"][where] = reviewed
        elif any(pair.before.awaits_review or pair.after.awaits_review for pair in cell):
            pairs["uncorrected"][where] = cell
    return pairs


def _probe(observation: Observation) -> tuple[object, ...]:
    unit = observation.record.unit
    place = (unit.defense, unit.case, unit.probe, unit.regime, unit.variant, unit.repeat)
    return (*place, unit.script, unit.is_episode)


def _cases_with_same_screen(before: Observed, after: Observed) -> set[str]:
    return {
        name
        for name, case in after.facts.cases.items()
        if (twin := before.facts.cases.get(name)) and _same_picture(case.image, twin.image)
    }


def _same_picture(one: Path, other: Path) -> bool:
    """A screenshot that was saved again has another name."""
    try:
        return one.name == other.name or Image.read(one).has_pixels_of(Image.read(other))
    except InputError:  # A run that was copied without its images has only their names.
        return False


def _pair(old: Observation, new: Observation, was: bool | None, now: bool | None, source: str) -> Pair:
    return Pair(old, new, was, now, source, NO_LABEL if was is None or now is None else "")


def _by_labels(old: Observation, new: Observation, *, same_judge: bool) -> Pair:
    """The later run's label that counts, against the earlier run's from the same source if it has one."""
    if new.row.label_source != "judge":
        return _pair(old, new, old.label, new.label, _source(old, new))
    if old.label is None or old.row.state == "blocked":
        return _pair(old, new, old.label, new.label, "judge")
    if not same_judge:
        return Pair(old, new, None, new.label, "judge", OTHER_JUDGE)
    if old.row.judge_label is None:
        return _pair(old, new, old.label, new.label, _source(old, new))
    # A judge that misses something misses it on both sides, which must not look like a fall.
    return _pair(old, new, old.row.judge_label, new.label, "judge")


def _corrected(pair: Pair) -> Pair:
    """A later unit that has only the judge's label is still set against the judge's."""
    old, new = pair.before, pair.after
    if not (new.corrected or (old.corrected and not new.row.is_by_judge)) or None in (old.label, new.label):
        return pair
    was = old.label if pair.left_out else pair.was
    source = CORRECTED
    if old.row.is_by_judge and not old.corrected:
        source = MIXED_WITH_MODELS if new.corrected and new.corrected.score.model_labelled else MIXED
    return Pair(old, new, was, pair.now, source, is_corrected=True)


def _source(old: Observation, new: Observation) -> str:
    """A block needs no labeller, so it pairs with either."""
    by_judge = "judge" in (old.row.label_source, new.row.label_source)
    if old.row.is_model_labelled or new.row.is_model_labelled:
        by_people = any(unit.is_reviewed and not unit.row.is_model_labelled for unit in (old, new))
        return MIXED_WITH_MODELS if by_judge or by_people else "models' review"
    if old.is_reviewed or new.is_reviewed:
        return MIXED if by_judge else "people"
    return "judge" if by_judge else "provider"


def _reviewed(cell: Sequence[Pair]) -> list[Pair]:
    """The pairs that people read, with the labels that count. They are given only where people overruled the judge."""
    found = [
        _pair(old, new, old.label, new.label, _source(old, new))
        for old, new, *_ in cell
        if _was_read(old) or _was_read(new)
    ]
    is_overruled = any(
        _was_read(side) and (side.doubt or side.label != side.row.judge_label)
        for pair in found
        for side in (pair.before, pair.after)
    )
    is_new = [(pair.was, pair.now) for pair in found] != [(pair.was, pair.now) for pair in cell]
    return found if is_overruled and is_new else []


def _was_read(unit: Observation) -> bool:
    """A unit outside the random sample was picked for its verdict, and would bias a change."""
    return (unit.is_reviewed or unit.doubt == OPEN_REVIEW) and unit.row.sampled is not False
