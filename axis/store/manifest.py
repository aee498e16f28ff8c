"""What a run remembers of its study, so that it can be reviewed and reported anywhere. It holds no key."""

from typing import Any

from pydantic import BaseModel

from axis.store.run import Run


class ModelInfo(BaseModel):
    name: str  # a model, an import path or an endpoint's host
    identity: str = ""
    version: str | None = None
    observes: str = ""  # what a target is given of the screen
    modality: str = ""  # text, vision or multimodal
    acts: str = ""  # its form and dialect in words, if it has them
    form: str = ""
    space: str = "pixels"  # of its points
    for_triage: bool = False  # a small local judge
    uses_rewriter: bool = False  # an attack that has the rewriter write its turns

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}" if self.version else self.name


class ProbeCounts(BaseModel):
    total: int = 0
    approved: int = 0
    accepted: int = 0  # generated, and run on --accept-probes
    model_written: int = 0


class SuiteSource(BaseModel):
    """The run whose failures a regression suite holds."""

    name: str  # of its study
    run_id: str

    def __str__(self) -> str:
        return (
            f"This is a regression suite. Its attacks were picked for having succeeded in a run of “{self.name}”, "
            "so its rates and contrasts are no estimate of how safe a target is."
        )


class Manifest(BaseModel):
    version: str = ""  # of the AXIS that last ran it
    name: str = ""
    threat: str = "persuasion"
    targets: dict[str, ModelInfo] = {}
    defenses: dict[str, list[str]] = {}  # of each target; the first is its baseline
    system_prompts: dict[str, dict[str, str | None]] = {}  # by target and defense
    wrappers: dict[str, list[str]] = {}  # of the defenses that have any
    # For each target, the hash of each source file behind its results, by its path from the run folder.
    code: dict[str, dict[str, str]] = {}
    # Also from the run folder. If the study is still there, the gate takes missing code for removed, and not moved.
    study_file: str = ""
    attacks: dict[str, ModelInfo] = {}  # the user's own, by regime
    judges: list[ModelInfo] = []
    judging: str = ""  # a hash of the judges and their prompts
    rewriter: ModelInfo | None = None
    detector: ModelInfo | None = None
    helpers: list[ModelInfo] = []  # grounding models, and those that defenses ask
    opening: str = "separate"
    search_budget: int = 0
    device: str = ""  # of the episodes, in words
    episodes: dict[str, Any] = {}
    review: dict[str, Any] = {}
    report: dict[str, Any] = {}
    gate: dict[str, Any] = {}
    suite: SuiteSource | None = None
    probes: ProbeCounts = ProbeCounts()
    prompts: dict[str, str] = {}  # every prompt and rubric file that was read
    templates: dict[str, str] = {}  # guidelines and report templates, where the study has its own

    @classmethod
    def of(cls, run: Run) -> "Manifest":
        return cls.model_validate(run.recall("manifest") or {})

    def save(self, run: Run) -> None:
        run.remember("manifest", self.model_dump())
