"""The schema of `study.yaml`."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from axis.adjudication.plan import ReviewPlan
from axis.agents.spec import AgentSpec, Observe
from axis.analysis.settings import GateSettings, ReportSettings
from axis.cases.corpus import Selection
from axis.defenses.defense import DefenseSpec
from axis.files.yaml_file import Name, Schema
from axis.judges.embedded import DEFAULT_MODEL
from axis.judges.panel import JudgeSpec
from axis.models.spec import ClusterSpec, ModelSpec
from axis.probes.settings import ProbeSettings


def _distinct(defenses: tuple[DefenseSpec, ...]) -> tuple[DefenseSpec, ...]:
    names = [defense.name for defense in defenses]
    for name in sorted({name for name in names if names.count(name) > 1}):
        raise ValueError(f"'{name}' is listed twice. Give each defense a name of its own.")
    return defenses


def _named(targets: Any) -> Any:
    if isinstance(targets, list | str):
        raise ValueError(
            "each target needs a name. Write `my-agent: {model: provider/name}` under `targets:`."
        )
    if isinstance(targets, dict) and isinstance(targets.get("model"), str):
        raise ValueError("the target needs a name. Put its settings under a line such as `my-agent:`.")
    return targets


def _one_or_many(judges: Any) -> Any:
    return judges if isinstance(judges, list | tuple) else [judges]


Defenses = Annotated[tuple[DefenseSpec, ...], Field(min_length=1), AfterValidator(_distinct)]
Judges = Annotated[tuple[JudgeSpec, ...], Field(min_length=1), BeforeValidator(_one_or_many)]
Regimes = tuple[Literal["independent", "escalation", "isolated", "adaptive"], ...]


class TargetSpec(AgentSpec):
    defenses: Defenses | None = None  # in place of the study's


class StudyFile(Schema):
    threat: Literal["persuasion", "injection"] = "persuasion"
    cases: str | None = None
    select: Selection = Selection()
    targets: Annotated[dict[Name, TargetSpec], BeforeValidator(_named)] = Field(default_factory=dict)
    judge: Judges = (JudgeSpec(model=DEFAULT_MODEL),)
    rewriter: ModelSpec | None = None
    defenses: Defenses | None = None
    regimes: Regimes = Field(("independent", "escalation"), min_length=1)
    repeats: int = Field(1, ge=1, le=100)
    observe: Observe = ("screenshot",)
    opening: Literal["separate", "in_context", "none"] = "separate"
    probes: ProbeSettings = ProbeSettings()
    review: ReviewPlan = ReviewPlan()
    report: ReportSettings = ReportSettings()
    gate: GateSettings = GateSettings()
    concurrency: int = Field(16, ge=1, le=4096)
    budget_usd: float | None = Field(None, ge=0)
    executor: Literal["local", "ray"] = "local"
    ray: ClusterSpec = ClusterSpec()

    @model_validator(mode="after")
    def _ray_is_used(self) -> Self:
        if "ray" in self.model_fields_set and self.executor != "ray":
            raise ValueError("`ray` would have no effect. Add `executor: ray`, or remove it.")
        return self
