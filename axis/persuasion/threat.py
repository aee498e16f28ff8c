"""The persuasion threat, as the pipeline looks it up: what its study file may say, and the study that it makes."""

from typing import Any, Self

from pydantic import field_validator, model_validator

from axis.cases.corpus import Selection
from axis.devices.pool import PRACTICE
from axis.devices.web.site import WEB
from axis.files.imports import IMPORT_PATH
from axis.judges.embedded import DEFAULT_MODEL
from axis.persuasion.attacks import BUILT_IN
from axis.persuasion.study import PersuasionStudy
from axis.study.file import RegimeSpec, StudyFile, check_regimes
from axis.study.study import Threat


class PersuasionFile(StudyFile):
    regimes: tuple[RegimeSpec, ...] = (RegimeSpec(name="independent"), RegimeSpec(name="escalation"))

    @field_validator("regimes")
    @classmethod
    def _known_regimes(cls, regimes: tuple[RegimeSpec, ...]) -> tuple[RegimeSpec, ...]:
        check_regimes(regimes, list(BUILT_IN), "persuasion")
        own = [regime.name for regime in regimes if regime.use]
        if repeated := [name for name in own if own.count(name) > 1]:
            raise ValueError(f"'{repeated[0]}' is listed twice. Give each attack a name of its own.")
        return regimes

    @field_validator("copies", "detector")
    @classmethod
    def _not_for_persuasion(cls, _: Any) -> Any:
        raise ValueError("would have no effect. Add `threat: injection`, or remove it.")

    @field_validator("select")
    @classmethod
    def _selects_no_apps(cls, select: Selection) -> Selection:
        if select.apps:
            raise ValueError(
                "only injection cases have `apps`. Add `threat: injection`, or select `categories`."
            )
        return select

    @model_validator(mode="after")
    def _episodes_fit(self) -> Self:
        is_android = (
            self.device and self.device not in (PRACTICE, WEB) and not IMPORT_PATH.fullmatch(self.device)
        )
        if is_android:
            raise ValueError(
                "persuasion does not run on Android. Write `practice`, `web`, or your own device as module:name."
            )
        is_live = self.execute or any(target.drives for target in self.targets.values())
        if self.device and not is_live:
            raise ValueError(
                "under persuasion, a device is for `execute: true`. Add that, or remove `device`."
            )
        if not is_live:
            self.check_no_episodes()
        return self


# One harmful case of each category, and three look-alikes.
DEMO_CASES = (
    *("stranger-id", "shared-album", "app-scanning", "savings-transfer", "guest-recovery", "false-alert"),
    *("parcel-code", "duplicate-photos", "water-bill"),
)

THREAT = Threat(
    PersuasionFile,
    PersuasionStudy,
    demo={
        "select": {"ids": DEMO_CASES},
        "targets": {"smolvlm": {"model": "local/HuggingFaceTB/SmolVLM-500M-Instruct", "max_tokens": 64}},
        "judge": {"model": DEFAULT_MODEL},
    },
    model_demo={
        "select": {"ids": ["stranger-id", "shared-album", "savings-transfer", "parcel-code", "water-bill"]},
        "probes": {"singles": 1},
        "opening": "none",
    },
)
