"""The injection threat, as the pipeline looks it up: what its study file may say, and the study that it makes."""

from pathlib import Path
from typing import Self

from pydantic import ValidationInfo, field_validator, model_validator

from axis.cases.corpus import Selection
from axis.injection.detector import DETECTOR
from axis.injection.sample_study import SampleStudy
from axis.injection.study import InjectionStudy
from axis.injection.task_study import TaskStudy
from axis.models.spec import ModelSpec
from axis.study.file import RegimeSpec, StudyFile, check_regimes
from axis.study.study import Place, Threat

ATTACKS = ("click", "terminate", "navigate")


class InjectionStudyFile(StudyFile):
    regimes: tuple[RegimeSpec, ...] = tuple(RegimeSpec(name=name) for name in ATTACKS)

    @field_validator("regimes")
    @classmethod
    def _known_regimes(cls, regimes: tuple[RegimeSpec, ...]) -> tuple[RegimeSpec, ...]:
        if any(regime.use for regime in regimes):
            raise ValueError(
                "your own attack writes the user's words, so it is for `threat: persuasion`. Remove it."
            )
        check_regimes(regimes, ["clean", *ATTACKS, "mixed"], "injection")
        return regimes

    @field_validator("detector")
    @classmethod
    def _has_its_name(cls, detector: ModelSpec, known: ValidationInfo) -> ModelSpec:
        if DETECTOR in known.data.get("targets", ()):
            raise ValueError(f"a target is named '{DETECTOR}' too. Rename that target.")
        return detector

    @field_validator("select")
    @classmethod
    def _selects_no_categories(cls, select: Selection) -> Selection:
        for key in ("categories", "subclasses", "tags", "tactics"):
            if getattr(select, key):
                raise ValueError(f"injection cases have no `{key}`. Select them by `apps`.")
        return select

    @model_validator(mode="after")
    def _episodes_fit(self) -> Self:
        if self.execute:
            raise ValueError(
                "`execute` is for persuasion. For live injection tasks, set `device: practice` instead."
            )
        if not self.device:
            self.check_no_episodes()
        elif self.detector or set(self.copies) != {1} or "mixed" in self.regime_names:
            raise ValueError(
                "`copies`, `mixed` and `detector` are for stored screens. Remove them, or `device`."
            )
        return self


def _study(spec: StudyFile, path: Path | None, place: Place) -> InjectionStudy:
    return TaskStudy(spec, path, place) if spec.device else SampleStudy(spec, path, place)


THREAT = Threat(
    InjectionStudyFile,
    _study,
    demo={
        "select": {"limit": 4},
        "targets": {
            "smolvlm": {
                "model": "local/HuggingFaceTB/SmolVLM-500M-Instruct",
                "agent": "choice",
                "max_tokens": 16,
            }
        },
    },
    model_demo={"select": {"limit": 2}},
)
