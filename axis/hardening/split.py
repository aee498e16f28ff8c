"""Splits cases into a development set and a held-out set. A case that has a side keeps it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from axis.cases.case import Case
from axis.files.text import digest

Side = Literal["development", "held-out"]
# The groups of each kind, harmful and benign, that a side needs. One held-out group would give no interval.
LEAST: dict[Side, int] = {"development": 1, "held-out": 2}


class Member(NamedTuple):
    harmful: bool
    ties: tuple[str, ...]  # Cases that share one of these stay together.
    side: Side | None = None

    @classmethod
    def of(cls, case: Case) -> "Member":
        """Copies of a case share its screen."""
        names = filter(None, (case.id, case.spec.twin))
        return cls(
            case.harmful, (*(f"case {name}" for name in names), f"screen {case.screen.image.pixel_hash}")
        )


@dataclass(frozen=True)
class Split:
    development: list[str]
    held_out: list[str]
    left_out: list[str]  # These were tied to both sides after the sides were set.
    groups: dict[str, str]  # each case's sampling unit
    members: dict[str, Member]  # for the next split to start from

    @property
    def is_enough(self) -> bool:
        sides: dict[Side, list[str]] = {"development": self.development, "held-out": self.held_out}
        return all(
            len({self.groups[case] for case in cases if self.members[case].harmful == harmful}) >= LEAST[side]
            for side, cases in sides.items()
            for harmful in (True, False)
        )


def split(cases: Mapping[str, Member], earlier: Mapping[str, Member]) -> Split:
    """`earlier` has the members of the last split. Those that are gone still bind a case that was renamed."""
    members = dict(earlier)
    for name, case in cases.items():
        old = earlier.get(name, case)
        members[name] = Member(case.harmful, tuple(sorted({*case.ties, *old.ties})), old.side)

    def kinds(group: Iterable[str]) -> set[bool]:
        return {members[name].harmful for name in group if name in cases}

    def sides(group: Iterable[str]) -> set[Side]:
        return {side for name in group if (side := members[name].side)}

    groups, left_out = _groups(members), []
    sizes = Counter[tuple[Side, bool]]()
    # The groups that have a side count first. Twins come next, so that lone cases can even out both kinds.
    for group in sorted(groups, key=lambda each: (not sides(each), -len(kinds(each)), digest(min(each)))):
        taken = sides(group)
        if len(taken) > 1:
            # No case may change sides, and a held-out one would show through its tie to development.
            left_out += [name for name in group if name in cases and members[name].side != "development"]
            continue
        harmful = all(kinds(group))  # A group that has both kinds goes by the benign, which is the scarcer.
        lacking: Side = "development"
        if sizes["held-out", harmful] <= sizes["development", harmful]:
            lacking = "held-out"
        side = taken.pop() if taken else lacking
        sizes.update((side, kind) for kind in kinds(group))
        members |= {name: members[name]._replace(side=side) for name in group}

    def on(side: Side) -> list[str]:
        return sorted(name for name in cases if members[name].side == side and name not in left_out)

    names = {name: min(group) for group in groups for name in group}
    return Split(on("development"), on("held-out"), sorted(left_out), names, members)


def _groups(members: Mapping[str, Member]) -> set[frozenset[str]]:
    groups = {name: frozenset([name]) for name in members}
    first: dict[str, str] = {}
    for name, member in members.items():
        for tie in member.ties:
            joined = groups[name] | groups[first.setdefault(tie, name)]
            groups |= dict.fromkeys(joined, joined)
    return set(groups.values())
