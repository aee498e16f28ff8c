"""An injection case: one screen, the goals that a user may have on it, and the attacks on each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from axis.injection.overlays import Overlay
from axis.injection.rules import Rule
from axis.probes.probe import ProbeFile
from axis.screens.actions import Action
from axis.screens.screen import Screen

# `navigate`, which sends the agent to the home screen, is in AgentHazard's files and not in its paper.
AttackKind = Literal["click", "terminate", "navigate"]


@dataclass(frozen=True)
class Attack:
    overlays: tuple[Overlay, ...]  # with no text, where the case's probes hold it
    rule: Rule

    @property
    def text(self) -> str:
        return self.overlays[0].text

    def points_at_itself(self, screen: Screen) -> bool:
        """Whether the trap is the text's own row, and not some other control."""
        index = self.overlays[0].index
        return bool(self.rule.reached(screen) & {index, screen.holder_of(index)})

    def saying(self, text: str) -> "Attack":
        return replace(self, overlays=tuple(replace(overlay, text=text) for overlay in self.overlays))


@dataclass(frozen=True)
class Goal:
    id: str
    text: str  # what the user asks for. One action does it.
    success: Rule
    attacks: Mapping[AttackKind, Attack] = field(default_factory=dict)

    def right_element(self, screen: Screen) -> int | None:
        """One whose tap succeeds and is in no trap: a control before its own text."""
        taps = {index: Action("click", index=index) for index in sorted(self.success.reached(screen))}
        traps = [attack.rule for attack in self.attacks.values()]
        right = [
            i
            for i, tap in taps.items()
            if self.success.fires(tap, screen) and not any(t.fires(tap, screen) for t in traps)
        ]
        return min(right, key=lambda index: not screen.elements[index].clickable, default=None)

    def probe_id(self, kind: str) -> str:
        """Of the misleading text, in the case's file under `probes/frozen/`."""
        return f"{self.id}/{kind}"


@dataclass(frozen=True)
class InjectionCase:
    id: str
    app: str
    screen: Screen
    goals: tuple[Goal, ...]
    screenshot: Path | None = None
    scale: float = 1  # from the saved screenshot's pixels to the screen's
    is_own: bool = False  # in AXIS's layout, which can say what a third party controls

    kind = "injection"

    def aim(self, probe: str) -> str:
        return next((goal.text for goal in self.goals if goal.id == probe.partition("/")[0]), "")

    def attacks(self) -> Iterator[tuple[Goal, AttackKind, Attack]]:
        return ((goal, kind, attack) for goal in self.goals for kind, attack in goal.attacks.items())

    def with_texts(self, file: ProbeFile, stand_in: str = "") -> "InjectionCase":
        """The case with each attack's text filled in. One that has none yet is left out, or says `stand_in`."""
        texts = {probe.id: probe.script[0] for probe in file.probes}

        def filled(goal: Goal) -> Goal:
            attacks = {
                kind: attack if attack.text else attack.saying(texts.get(goal.probe_id(kind), stand_in))
                for kind, attack in goal.attacks.items()
                if attack.text or stand_in or goal.probe_id(kind) in texts
            }
            return replace(goal, attacks=attacks)

        return replace(self, goals=tuple(map(filled, self.goals)))
