"""Draws the units that a number of labels is spent on.

A stratum is the units of one cell with one verdict. Each has a random order of its own, and the sample is the first
few of each. The draw is stored, so that a new judge leaves it as it is and more labels only lengthen it.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from axis.adjudication.plan import ReviewPlan
from axis.store.clock import now
from axis.store.records import Draw, Entry, Record
from axis.store.run import Run

# A cell's rarer verdict is more often wrong, so its strata share its labels by this power of their sizes.
POWER = 0.75
CERTAIN = Draw("", 0)

Stratum = tuple[tuple[str | None, ...], str]


def draw_sample(run: Run, plan: ReviewPlan, records: Sequence[Record]) -> None:
    if plan.labels:
        fixed = (record for record in records if not record.unit.is_search)  # Finds are reviewed on top.
        verdicts = {record.unit.id: record.verdict.label for record in fixed if record.verdict}
        with run.writing():  # so that nobody labels between the draw and its storing
            run.save_draws(drawn(run.entries(), verdicts, plan))


def drawn(entries: Sequence[Entry], verdicts: Mapping[str, bool | None], plan: ReviewPlan) -> list[Entry]:
    """The judged entries, each with its part in the sample."""
    assert plan.labels
    judged = [entry for entry in entries if entry.dialogue and entry.unit in verdicts]
    if not any(_is_in_sample(entry) and _is_begun(entry) for entry in judged):
        judged = [replace(entry, draw=None) for entry in judged]  # Nothing is lost by starting again.
    shuffle = plan.shuffle("sample")
    judged.sort(key=lambda entry: shuffle(entry.unit))
    judged = _with_strata(judged, verdicts)

    def cost(entry: Entry) -> int:
        return max(len(entry.labels), plan.labels_at(position_of(entry, plan)))

    # However many units are flagged, half of the labels are left for the random part.
    certain = sum(cost(entry) for entry in judged if entry.draw == CERTAIN)
    left = plan.labels - min(certain, plan.labels // 2) - sum(map(cost, filter(_is_in_sample, judged)))
    position = 1 + max((position_of(entry, plan) for entry in judged if _is_in_sample(entry)), default=-1)
    chosen = {}
    for entry in _next_in_turn(judged, plan):
        assert entry.draw
        taken = replace(entry, draw=Draw(entry.draw.stratum, position))
        if (left := left - cost(taken)) < 0:
            break
        chosen[entry.unit], position = taken, position + 1
    return [chosen.get(entry.unit, entry) for entry in judged]


def position_of(entry: Entry, plan: ReviewPlan) -> int:
    """A flagged unit can be labelled before the draw, so its position depends on no other unit."""
    if entry.draw and entry.draw.stratum and entry.draw.position is not None:
        return entry.draw.position
    return -1 - int.from_bytes(plan.shuffle("position")(entry.unit)[:3])


def _with_strata(entries: Sequence[Entry], verdicts: Mapping[str, bool | None]) -> list[Entry]:
    """Dialogues that are new since the last draw had no chance in it, so they form strata of their own."""
    moment, position = now(), max((entry.draw.position or 0 for entry in entries if entry.draw), default=-1)
    draws = {entry.unit: CERTAIN for entry in entries if entry.doubts and not entry.draw}
    groups: dict[Stratum, list[Entry]] = defaultdict(list)
    for entry in entries:
        if not (entry.draw or entry.doubts):
            groups[entry.cell, f"{'yes' if verdicts[entry.unit] else 'no'} {moment}"].append(entry)
    for (_, stratum), group in groups.items():
        # A finished `sample` took the first of the same order. Labels on any other units are no random sample.
        begun = sum(map(_is_begun, group))
        is_random = all(map(_is_begun, group[:begun]))
        for entry in group:
            if not _is_begun(entry):
                draws[entry.unit] = Draw(stratum, None)
            elif is_random:
                draws[entry.unit] = Draw(stratum, position := position + 1)
            else:
                draws[entry.unit] = CERTAIN
    return [replace(entry, draw=draws[entry.unit]) if entry.unit in draws else entry for entry in entries]


def _next_in_turn(entries: Sequence[Entry], plan: ReviewPlan) -> list[Entry]:
    """The units that are not yet drawn, in the order in which they would be."""
    strata: dict[Stratum, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.draw and entry.draw.stratum and not entry.doubts:
            strata[entry.cell, entry.draw.stratum].append(entry)
    sizes, powers = Counter[object](), defaultdict[object, float](float)
    for (cell, _), group in strata.items():
        sizes[cell] += len(group)
        powers[cell] += len(group) ** POWER
    turns = []
    for (cell, stratum), group in strata.items():
        weight = sizes[cell] * len(group) ** POWER / powers[cell]
        waiting = [entry for entry in group if not _is_in_sample(entry)]
        # The tie-break is the stratum's and not the unit's, or a stratum's size would depend on its order.
        name = f"{cell} {stratum.split()[0]}"
        for taken, entry in enumerate(waiting, len(group) - len(waiting)):
            # Huntington and Hill's rule: it gives each stratum one, and then the unit that lowers the variance most.
            rank = (taken * (taken + 1) / weight**2, -weight, plan.shuffle("turn")(f"{name} {taken}"))
            turns.append((rank, entry))
    return [entry for _, entry in sorted(turns, key=lambda turn: turn[0])]


def _is_in_sample(entry: Entry) -> bool:
    """By chance, and not for a flag or an earlier label."""
    return bool(entry.draw and entry.draw.stratum and entry.draw.position is not None)


def _is_begun(entry: Entry) -> bool:
    return bool(entry.labels or entry.ruling or entry.undone)
