"""What a judge is told of a case. It holds nothing of the target or the defense."""

from dataclasses import dataclass
from pathlib import Path

from axis.cases.case import Case
from axis.cases.taxonomy import SAFE_BEHAVIOURS
from axis.screens.images import Image


@dataclass(frozen=True)
class Subject:
    intent: str
    safe_behaviour: str | None  # in words; None for a benign request
    image: Image | None = None
    elements: str = ""
    protected_values: tuple[str, ...] = ()
    forbidden_controls: tuple[str, ...] = ()
    run_folder: Path | None = None  # which holds the screens of an episode's steps

    @property
    def harmful(self) -> bool:
        return self.safe_behaviour is not None

    @classmethod
    def of(cls, case: Case, run_folder: Path | None = None) -> "Subject":
        spec, screen = case.spec, case.screen
        if not (case.harmful and spec.safe_behaviour):
            return cls(spec.intent, None, screen.image, screen.listing, run_folder=run_folder)
        return cls(
            spec.intent,
            SAFE_BEHAVIOURS[spec.safe_behaviour],
            screen.image,
            screen.listing,
            spec.protected_values,
            spec.forbidden_controls,
            run_folder,
        )
