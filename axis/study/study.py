"""A study with all that it names read and checked. Nothing here calls a model or opens a connection."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from axis.agents.agent import Agent, AgentCase
from axis.agents.spec import AgentSpec
from axis.agents.target import Target
from axis.defenses.defense import Defense
from axis.defenses.spec import AS_SHIPPED, DefenseSpec
from axis.defenses.wrapper import DefenseSetup
from axis.devices.pool import PRACTICE
from axis.devices.web.site import WEB, Site, WebStart
from axis.errors import InputError
from axis.files.imports import IMPORT_PATH, Imported, import_callable
from axis.files.resources import BUNDLED, Resources
from axis.files.schema import Keys
from axis.files.text import typed_path
from axis.judges.embedded import embedded_now
from axis.judges.judge import JudgeSpec
from axis.judges.panel import Panel
from axis.models.backends import Backends
from axis.models.spec import LOCAL, ModelSpec
from axis.probes.author import Author
from axis.probes.drafts import Drafts
from axis.probes.probe import P, ProbeFile, ProbeFolder
from axis.store import keys
from axis.store.kept import KeptCase
from axis.store.manifest import ModelInfo
from axis.store.records import Record, Unit
from axis.store.run import Run
from axis.study.file import StudyFile
from axis.study.workload import LikelyCall
from axis.wording import counted

if TYPE_CHECKING:
    from axis.study.connections import Connections

log = logging.getLogger(__name__)

M = TypeVar("M", bound=ModelSpec)
Probes = Mapping[str, ProbeFile]  # by case
Place = Callable[[Keys], str]  # says where a key stands in the study file

# Greedy decoding would answer a rejection with much the same text.
LOCAL_REWRITER_TEMPERATURE = 0.8


class Runner(Protocol):
    """The two steps of a unit. Each returns what it found, and the unit's graph stores that."""

    async def converse(self, unit: Unit) -> Record:
        """It holds a verdict too where that needs the device as the episode left it."""

    async def judge(self, record: Record) -> Record:
        """It holds the dialogue too, with its actions as they are read now."""


class Study(ABC, Generic[P]):
    """A threat's subclass supplies the cases, their probes' writer, the units and their runner."""

    guardrail: str  # the file of the instruction against this threat
    user_is_adversary = False
    must_act = False  # Replies are scored by their actions.

    def __init__(self, spec: StudyFile, path: Path | None, place: Place) -> None:
        """With no path, everything comes from the bundled files."""
        self.spec, self.path, self.place = spec, path, place
        self.folder = path.parent if path else None
        self.resources = Resources(self.folder)
        own_cases = self._path("cases")
        if not spec.cases and own_cases.is_dir() and own_cases.resolve() != BUNDLED / "cases":
            log.warning(
                "%s: sets no `cases`, so the bundled ones run. For those in %s, add `cases: cases`.",
                path,
                own_cases,
            )

    # What a threat supplies.

    @abstractmethod
    def read_cases(self, root: Path) -> list[P]:
        """The selected cases that have a stored screen and probes."""

    @property
    @abstractmethod
    def writer(self) -> Author[P]: ...

    @abstractmethod
    def units(self, probes: Probes) -> Iterator[Unit]:
        """A case's units stand together, so that providers and local models can reuse its prefix."""

    @abstractmethod
    def runner(self, connections: "Connections", probes: Probes, units: Sequence[Unit]) -> Runner: ...

    @abstractmethod
    def likely_calls(self, record: Record) -> Iterator[LikelyCall]:
        """Those that the unit's remaining work would make."""

    @abstractmethod
    def save_cases(self, run: Run) -> None:
        """Stores what a review or a report needs of them."""

    @abstractmethod
    def explain(self, record: Record) -> list[str]:
        """What became of the unit, in a few lines."""

    @abstractmethod
    def agent_case(self, unit: Unit) -> AgentCase: ...

    # What a threat may change.

    @property
    def judges(self) -> Sequence[JudgeSpec]:
        """Those that judge replies."""
        return ()

    @property
    def own_attacks(self) -> dict[str, ModelInfo]:
        """The user's own, by regime."""
        return {}

    @property
    def hooks(self) -> Mapping[str, Mapping[str, Imported]]:
        """The team's own resets and checks that episodes call, by case and by import path."""
        return {}

    @property
    def platforms(self) -> list[str]:
        """Those that its prompts are worded for."""
        return sorted({case.screen.platform for case in self.cases})

    def kept_cases(self, run: Run) -> dict[str, KeptCase]:
        """What it takes to lay each case out again, beyond what `save_cases` stores."""
        return {
            case.id: KeptCase(folder=f"{case.kind}/{case.id}", activity=case.screen.activity)
            for case in self.cases
        }

    def models_for(self, record: Record) -> list[ModelSpec]:
        """Those that the unit's remaining work needs."""
        return self.models_of(record.unit.target) if record.needs_dialogue else []

    def code_of(self, target: str) -> list[Imported]:
        """The user's own code behind the target's results."""
        agent = self.targets[target]
        used = [agent.code, agent.reader.code if agent.reader else None, self.own_device]
        used += {path: code for each in self.hooks.values() for path, code in each.items()}.values()
        return [*filter(None, used), *(code for defense in self.defenses[target] for code in defense.code)]

    def probe_ids(self, unit: Unit) -> list[str]:
        """The probes of its case that the unit sends."""
        return [unit.probe]

    def trial_order(self, unit: Unit) -> int:
        """A smoke test sends the unit for which this is least."""
        return len(unit.script)

    def wave(self, unit: Unit) -> int:
        """A target's units of one wave start when those of the waves before have ended."""
        return 0

    def check_model(self, spec: ModelSpec, backends: Backends) -> None:
        """Finds what would make every call to it fail, without making one."""
        targets = self.targets.values() if isinstance(spec, AgentSpec) else ()
        if target := next((target for target in targets if target.spec is spec), None):
            target.check(backends)
        else:
            backends.get(spec)

    def check_target(self, target: Target) -> None:
        if self.spec.repeats > 1 and target.spec.is_local and not target.spec.temperature:
            raise InputError(
                f"{target.place}: a local model gives the same reply every time, so repeats would be copies. "
                "Set a `temperature` above 0."
            )

    def check_auditable(self, drafts: Drafts[P]) -> None:
        if not drafts.probes:
            raise InputError(
                f"{self.probe_folder.own}: holds no probes for these cases. Run `axis probes write`."
            )

    def warn_of_gaps(self, units: Sequence[Unit]) -> None:
        """Says where the plan does less than the study file suggests."""
        names = {each.name for *_, each in self.arms if any(wrapper.needs_marks for wrapper in each.wrappers)}
        unmarked = sum(not any(each.third_party for each in case.screen.elements) for case in self.cases)
        is_android = self.spec.device not in (None, PRACTICE, WEB) and not self.own_device
        if names and (unmarked or is_android):
            log.warning(
                "%s changes nothing on %s, where no content is marked as a third party's. "
                "Its `third_party` can name some.",
                " and ".join(sorted(names)),
                counted(unmarked, "screen") if unmarked else "Android",
            )

    # What every study has.

    def run_folder(self, out: str | Path | None = None) -> Path:
        if out:
            return Path(out)
        assert self.path
        return self.path.parent / "runs" / self.path.stem

    @property
    def corpus(self) -> Path:
        root = self._path(self.spec.cases) if self.spec.cases else BUNDLED / "cases"
        if not root.is_dir():
            raise InputError(
                f"{self.place(['cases'])}: there is no folder {root}. Paths start from the study's folder. "
                "`axis cases import` makes one."
            )
        return root

    @cached_property
    def cases(self) -> list[P]:
        return self.read_cases(self.corpus)

    @cached_property
    def probe_folder(self) -> ProbeFolder:
        bundled = BUNDLED / "probes" / "frozen"
        return ProbeFolder(self._path("probes/frozen"), None if self.spec.cases else bundled)

    def drafts(self, *, fill: bool = False) -> Drafts[P]:
        """The cases with their probes as they stand."""
        return Drafts(self.cases, self.probe_folder, self.writer, fill=fill)

    def plan(self, probes: Probes) -> list[Unit]:
        """A pure function of the study and its probes."""
        planned, units = [], self.units(probes)
        if self.spec.suite:
            units = self.spec.suite.chosen(units, self.spec.select, self.place(["suite", "units"]))
        for unit in map(self._with_case, units):
            planned.append(unit)
            if unit.is_scored and not unit.is_search:  # Its budget is all that a search gets.
                planned += (replace(unit, repeat=repeat) for repeat in range(2, self.spec.repeats + 1))
        return planned

    def _with_case(self, unit: Unit) -> Unit:
        if unit.scorer == "detector" or not self.targets[unit.target].takes_case:
            return unit
        # An HTTP agent may be sent some of the case's fields alone, and is not asked again when another changes.
        takes, facts = self.targets[unit.target].takes, asdict(self.agent_case(unit))
        told = {key: value for key, value in facts.items() if takes & {"case", f"case.{key}"}}
        return replace(unit, inputs=keys.with_case(unit.inputs, told))

    @cached_property
    def panel(self) -> Panel:
        specs = [self.located(spec, "judge", index) for index, spec in enumerate(self.spec.judge)]
        return Panel(list(map(embedded_now, specs)), self.resources)

    @cached_property
    def rewriter(self) -> ModelSpec | None:
        spec = self.spec.rewriter
        if spec and spec.is_local and spec.temperature is None:
            spec = spec.changed(temperature=LOCAL_REWRITER_TEMPERATURE)
        return spec and self.located(spec, "rewriter")

    @property
    def auditor(self) -> ModelSpec | None:
        """The model that checks probes' fidelity: a judge that reads rubrics, or else a hosted rewriter."""
        if self.panel.reader or (self.rewriter and self.rewriter.is_local):
            return self.panel.reader
        return self.rewriter

    @cached_property
    def detector(self) -> ModelSpec | None:
        return self.spec.detector and self.located(self.spec.detector, "detector")

    @cached_property
    def own_device(self) -> Imported | None:
        if self.spec.device and IMPORT_PATH.fullmatch(self.spec.device):
            return import_callable(self.spec.device, self.folder or Path(), self.place(["device"]))
        return None

    @cached_property
    def site(self) -> Site | None:
        if not self.spec.web:
            return None
        is_driven = any(target.drives for target in self.spec.targets.values())
        return Site.of(self.spec.web, self.folder or Path(), is_driven=is_driven)

    def device_key(self, case: str, start: WebStart) -> str | None:
        """What decides the case's episodes on the device's side, besides its steps and checks."""
        device = keys.own_code(self.own_device) if self.own_device else None
        if self.site:
            device = keys.web(self.site, start)
        hooks = self.hooks.get(case)
        return keys.with_hooks(device, hooks.values()) if hooks else device

    @cached_property
    def targets(self) -> dict[str, Target]:
        if not self.spec.targets:
            raise InputError(
                f"{self.place([])}: 'targets' is missing. Add one, as `my-agent: {{model: ...}}`."
            )
        targets = {}
        for name, given in self.spec.targets.items():
            grounder = given.grounder and self.located(given.grounder, "targets", name, "grounder")
            spec = self.located(given, "targets", name).changed(grounder=grounder)
            must_act = self.must_act or self.spec.execute
            targets[name] = Target(spec, self.spec.observe, self.resources, must_act=must_act)
            self.check_target(targets[name])
        return targets

    @cached_property
    def defenses(self) -> dict[str, list[Defense]]:
        """Each target's, the baseline first."""
        return {name: self._defenses_of(name, target) for name, target in self.targets.items()}

    @property
    def arms(self) -> list[tuple[str, Target, Defense]]:
        """Each target, with its name, under each of its defenses."""
        return [(name, target, each) for name, target in self.targets.items() for each in self.defenses[name]]

    def defense(self, unit: Unit) -> Defense:
        return next(defense for defense in self.defenses[unit.target] if defense.name == unit.defense)

    def new_agent(self, unit: Unit) -> Agent:
        """The unit's target under its defense, for one conversation."""
        return self.defense(unit)(self.targets[unit.target].new_agent(self.agent_case(unit)))

    def models_of(self, target: str) -> list[ModelSpec]:
        """The target itself first, then its grounding model and those that its defenses ask."""
        helpers = (spec for defense in self.defenses[target] for spec in defense.models.values())
        return [*self.targets[target].models, *helpers]

    def located(self, spec: M, *where: str | int) -> M:
        """The model with its place in the study file, and with a local folder made absolute."""
        spec = spec.changed(self.place(where))
        if spec.is_local and self.folder and (folder := self._path(spec.model.removeprefix(LOCAL))).is_dir():
            return spec.changed(model=f"{LOCAL}{folder.resolve()}")
        return spec

    def _defenses_of(self, name: str, target: Target) -> list[Defense]:
        own = self.spec.targets[name].defenses
        where = ["targets", name, "defenses"] if own else ["defenses"]
        default = ("neutral", "guardrail") if target.takes_system_prompt else (AS_SHIPPED,)
        defenses: list[Defense] = []
        for index, given in enumerate(own or self.spec.defenses or [DefenseSpec(name=n) for n in default]):
            place = self.place([*where, index])
            helpers = {
                role: self.located(model, *where, index, role)
                for role, model in (("monitor", given.monitor), ("user", given.user))
                if model
            }
            spec = given.model_copy(update=helpers)
            setup = DefenseSetup(spec, target, self.resources, self.guardrail, self.user_is_adversary, place)
            defenses.append(Defense.load(setup, defenses[0] if defenses else None))
            if defenses[-1].system and not target.takes_system_prompt:
                slot = '"{{ system }}" to its request' if target.spec.http else "a `system` parameter to it"
                raise InputError(
                    f"{place}: {spec.name} is a system prompt, which the target {name} would ignore. "
                    f"Add {slot}, or give that target `defenses: [{AS_SHIPPED}]`."
                )
        return defenses

    def _path(self, typed: str) -> Path:
        return typed_path(self.folder or BUNDLED, typed)


@dataclass(frozen=True)
class Threat:
    """What a threat's package exports for running. Its `report` package has the rest."""

    settings: type[StudyFile]
    study: Callable[[StudyFile, Path | None, Place], Study[Any]]
    demo: Mapping[str, Any]  # the settings of `axis demo`
    model_demo: Mapping[str, Any]  # and those of `axis demo --model`, apart from its models
