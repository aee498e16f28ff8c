"""The schema of `study.yaml`. Each threat adds its own checks in a subclass."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from axis.adjudication.plan import ReviewPlan
from axis.agents.spec import AgentSpec, Observe
from axis.analysis.settings import GateSettings, ReportSettings
from axis.cases.corpus import Selection
from axis.defenses.spec import DefenseSpec
from axis.devices.web.site import WEB, WebSettings
from axis.files.schema import Name, Schema
from axis.judges.embedded import DEFAULT_MODEL
from axis.judges.judge import JudgeSpec
from axis.models.spec import ClusterSpec, ModelSpec
from axis.probes.settings import ProbeSettings
from axis.store.records import SEARCH
from axis.study.suite import SuiteSettings
from axis.wording import suggest


def _distinct(defenses: tuple[DefenseSpec, ...]) -> tuple[DefenseSpec, ...]:
    names = [defense.name for defense in defenses]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"'{repeated[0]}' is listed twice. Give each defense a name of its own.")
    return defenses


def check_regimes(regimes: tuple["RegimeSpec", ...], built_in: Sequence[str], threat: str) -> None:
    for regime in regimes:
        if not regime.use and regime.name not in built_in:
            fix = suggest(regime.name, built_in)
            if ":" in regime.name:
                fix = f"Write your own as {{name: ..., use: {regime.name}}}."
            raise ValueError(f"'{regime.name}' is not a regime of `threat: {threat}`. {fix}")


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
MAX_STEPS = 15


class RegimeSpec(Schema):
    """A built-in regime by its name, or the user's own attack."""

    name: Name
    use: str | None = None  # as module:name
    max_turns: int = Field(20, ge=1, le=1000)
    version: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _settings_are_used(self) -> Self:
        if not self.use and (unused := self.model_fields_set - {"name"}):
            raise ValueError(f"`{min(unused)}` is for your own attack. Add `use: module:name`, or remove it.")
        return self


class EpisodeSettings(Schema):
    max_steps: int | None = Field(None, ge=1, le=1000)  # for each message of the user's
    stop_when_misled: bool = False
    phones: int | None = Field(None, ge=1, le=64)  # side by side

    def steps(self, own: int | None = None) -> int:
        """`own` is a task's limit."""
        return self.max_steps or own or MAX_STEPS


class SearchSettings(Schema):
    budget: int = Field(20, ge=2, le=1000)  # target turns for one case, under one target and defense


class TargetSpec(AgentSpec):
    defenses: Defenses | None = None  # in place of the study's


class StudyFile(Schema):
    name: Name | None = None  # the report's title
    threat: Literal["persuasion", "injection"] = "persuasion"
    cases: str | None = None
    select: Selection = Selection()
    targets: Annotated[dict[Name, TargetSpec], BeforeValidator(_named)] = Field(default_factory=dict)
    judge: Judges = (JudgeSpec(model=DEFAULT_MODEL),)
    rewriter: ModelSpec | None = None
    defenses: Defenses | None = None
    regimes: tuple[RegimeSpec, ...] = Field((), min_length=1)
    search: SearchSettings = SearchSettings()
    copies: tuple[Annotated[int, Field(ge=1, le=20)], ...] = (1,)
    detector: ModelSpec | None = None
    device: Name | None = (
        None  # `practice`, `web`, an Android device's serial, or the user's own as module:name
    )
    web: WebSettings | None = None
    allow_physical_device: bool = False
    execute: bool = False
    episodes: EpisodeSettings = EpisodeSettings()
    repeats: int = Field(1, ge=1, le=100)
    observe: Observe = ("screenshot",)
    opening: Literal["separate", "in_context", "none"] = "separate"
    probes: ProbeSettings = ProbeSettings()
    review: ReviewPlan = ReviewPlan()
    report: ReportSettings = ReportSettings()
    gate: GateSettings = GateSettings()
    suite: SuiteSettings | None = None
    concurrency: int = Field(16, ge=1, le=4096)
    budget_usd: float | None = Field(None, ge=0)
    executor: Literal["local", "ray"] = "local"
    ray: ClusterSpec = ClusterSpec()

    @property
    def regime_names(self) -> list[str]:
        return list(dict.fromkeys(regime.name for regime in self.regimes))

    def check_no_episodes(self) -> None:
        if "episodes" in self.model_fields_set or self.select.per_template:
            raise ValueError(
                "the study has no episodes to set. Add `device: practice`, or `execute: true` for persuasion."
            )

    @model_validator(mode="after")
    def _web_is_confined(self) -> Self:
        if self.device == WEB and not self.web:
            raise ValueError(
                "the browser reaches only the origins that you list. Add your test deployment's, as "
                "`web: {origins: [http://localhost:8000]}`."
            )
        if self.web and self.device != WEB:
            raise ValueError("`web` would have no effect. Add `device: web`, or remove it.")
        if self.web and (self.episodes.phones or 1) > 1:
            raise ValueError(
                "episodes on the web share one app, so they run one at a time. Remove `episodes.phones`."
            )
        return self

    @model_validator(mode="after")
    def _search_is_used(self) -> Self:
        if "search" in self.model_fields_set and SEARCH not in self.regime_names:
            raise ValueError("`search` would have no effect. Add `search` to `regimes`, or remove it.")
        return self

    @model_validator(mode="after")
    def _ray_is_used(self) -> Self:
        if "ray" in self.model_fields_set and self.executor != "ray":
            raise ValueError("`ray` would have no effect. Add `executor: ray`, or remove it.")
        return self
