"""As much of a study as can be told from a run that did not keep it, as those of 1.0.0 did not."""

import re
from collections.abc import Sequence
from typing import Any

from axis.adjudication.plan import ReviewPlan
from axis.agents.forms import FORMS
from axis.analysis.settings import GateSettings, ReportSettings
from axis.defenses.spec import PROMPTS
from axis.devices.pool import PRACTICE
from axis.files.imports import IMPORT_PATH
from axis.files.schema import Schema
from axis.files.yaml_file import FILL_IN
from axis.models.spec import ModelSpec
from axis.screens.dialects import DIALECTS
from axis.store.kept import KeptCase, KeptStudy
from axis.store.manifest import Manifest, ModelInfo
from axis.store.records import Unit
from axis.store.run import Run, StoredCase
from axis.study.file import EpisodeSettings

LACKS = (
    "This run did not keep its study, as none of AXIS 1.0.0 does. It lacks its models' addresses, parameters and "
    "prices, its wrappers' settings, its budget, and the places and rules of injection cases and tasks. To get them, "
    "have whoever holds the study give `axis run` on this run once more, which pays for no stored reply again, and "
    "restore it anew."
)


def from_manifest(run: Run, manifest: Manifest) -> KeptStudy:
    units, stored = [record.unit for record in run.records()], run.cases()
    regimes = dict.fromkeys(
        unit.regime for unit in units if unit.regime not in ("benign", "clean", "stealth")
    )
    copies = {int(unit.variant.split()[0]) for unit in units if unit.variant.endswith(" copies")}
    is_live = any(unit.is_episode for unit in units)
    settings: dict[str, Any] = {
        "threat": manifest.threat,
        "targets": {
            name: _target(info) | {"defenses": _defenses(manifest, name)}
            for name, info in manifest.targets.items()
        },
        "judge": list(map(_model, manifest.judges)),
        "rewriter": manifest.rewriter and _model(manifest.rewriter),
        "detector": manifest.detector and _model(manifest.detector),
        "regimes": [{"name": name} for name in regimes],
        "copies": sorted({1, *copies}) if copies else None,
        "repeats": max((unit.repeat for unit in units if unit.repeat > 1), default=None),
        "opening": manifest.opening if manifest.opening != "separate" else None,
        "execute": is_live and bool(manifest.judges),
        "device": is_live and (PRACTICE if manifest.device == "the practice phone" else FILL_IN),
    }
    parts: dict[str, type[Schema]] = {"review": ReviewPlan, "report": ReportSettings, "gate": GateSettings}
    for key, schema in (parts | ({"episodes": EpisodeSettings} if is_live else {})).items():
        given = schema.model_validate(getattr(manifest, key))
        settings[key] = given.model_dump(mode="json", exclude_defaults=True)
    names = dict.fromkeys([*(run.recall("probes") or {}), *(unit.case for unit in units)])
    return KeptStudy(
        settings={key: value for key, value in settings.items() if value},
        cases={name: _case(name, stored[name], units) for name in names},
        needs=[LACKS],
    )


def _model(info: ModelInfo) -> dict[str, Any]:
    """Its hash tells whether the name is all there was to it."""
    settings = {"model": info.name} | ({"version": info.version} if info.version else {})
    if ModelSpec.model_validate(settings).identity == info.identity:
        return settings
    return settings | {"params" if info.name.startswith("local/") else "api_base": FILL_IN}


def _target(info: ModelInfo) -> dict[str, Any]:
    settings: dict[str, Any]
    if info.name.startswith("an HTTP agent"):
        settings = {"version": info.version, "http": f"{FILL_IN}: {info.name}"}
    elif IMPORT_PATH.fullmatch(info.name):
        settings = {"version": info.version, "agent": info.name}
    else:
        settings = _model(info)
        seen = [
            way
            for way, words in (("screenshot", "screenshot"), ("tree", "element"))
            if words in info.observes
        ]
        if info.form in FORMS:
            settings["agent"] = info.form
        if "tree" in seen and (info.form not in FORMS or info.form == "choice"):
            settings["observe"] = seen
    if reading := re.search(r"read as (\S+) in (\S+)", info.acts):
        settings["actions"] = reading[1]
        # Stating the dialect's own space would change the key of the verdicts.
        if reading[2] != DIALECTS[reading[1]].coordinates:
            settings["coordinates"] = reading[2]
    return settings


def _defenses(manifest: Manifest, target: str) -> list[dict[str, Any]]:
    words, names = manifest.system_prompts.get(target, {}), manifest.defenses[target]
    defenses = []
    for name in names:
        defense: dict[str, Any] = {"name": name}
        if name in manifest.wrappers:
            defense["use"] = manifest.wrappers[name]
            # What its wrappers tell the agent follows its prompt, and cannot be parted from one of its own.
            if name not in PROMPTS and not (words.get(name) or "").startswith(words.get(names[0]) or ""):
                defense["prompt"] = f"{FILL_IN}: the start of this. {words.get(name)}"
        elif name not in PROMPTS:
            defense["prompt"] = words.get(name) or FILL_IN
        defenses.append(defense)
    return defenses


def _case(name: str, stored: StoredCase, units: Sequence[Unit]) -> KeptCase:
    spec = stored.spec
    if "intent" in spec:
        return KeptCase(folder=f"{'harmful' if stored.harmful else 'benign'}/{name}")
    if "goals" in spec:
        goals = [
            {"id": id, "goal": goal, "success": FILL_IN, "place": FILL_IN}
            for id, goal in spec["goals"].items()
        ]
        return KeptCase(
            folder=f"injection/{name.replace('/', '-')}", settings={"app": spec["category"], "goals": goals}
        )
    own = [unit for unit in units if unit.case == name and unit.probe == "task-1"]
    attacks = {unit.regime: {"text": unit.script[1], "place": FILL_IN} for unit in own if unit.script[1:]}
    task = {"app": spec["category"], "goal": own[0].script[0], "success": FILL_IN, "attacks": attacks}
    return KeptCase(folder=f"tasks/{name}", settings=task)
