"""Lays out the small study of `axis demo --model`, and says what it would spend."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

from axis.errors import InputError
from axis.files.resources import BUNDLED
from axis.files.schema import overridden
from axis.files.text import read_text, write_file
from axis.files.yaml_file import as_yaml
from axis.models.spec import ModelSpec
from axis.pipeline.forecast import Forecast
from axis.pipeline.threats import threat_named
from axis.store.run import Run
from axis.study.study import Study
from axis.wording import counted, dollars, listed

STUDY = "study.yaml"
AS_WRITTEN = ".as-written"  # This copy of the study file tells whether the user has edited it.
HEADER = """\
# An ordinary study, which `axis demo` laid out. Paths start from this file's folder.
# Remove `select` to run every bundled case, and `probes` to write the usual number for each.
"""
# A server on a laptop answers one call at a time, and the others wait within their timeout.
OWN_SERVER_CONCURRENCY, OWN_SERVER_SECONDS = 4, 3600


def study_folder(out: str | Path | None, model: str, threat: str) -> Path:
    if out:
        run = Path(out) if Path(out).name not in ("", "..") else Path(out).resolve()
        return run.parent / f"{run.name}-study"
    words = re.findall(r"[^\W_]+", model if threat == "persuasion" else f"{threat} {model}")
    return Path("-".join(["demo", *words])[:100])


def settings_for(threat: str, flags: Mapping[str, Any], judge: str | None) -> dict[str, Any]:
    """The model of `flags` is the rewriter and the target, and the judge too unless another is named."""
    model = _model(flags)
    judging = _model(flags)
    if judge:
        # It never goes to the provider itself past a server that the user has put in that provider's place.
        is_beside = "/" in judge and judge.partition("/")[0] == flags["model"].partition("/")[0]
        shared = {key: flags[key] for key in ("api_base", "api_key_env") if is_beside}
        judging = _model({"model": judge} | shared)
    elif ModelSpec.model_validate(model).is_local:
        judging["rubric"] = True
    settings = {"threat": threat, "cases": "cases", **threat_named(threat).model_demo}
    settings |= {"targets": {flags["model"].rpartition("/")[2]: model}, "rewriter": _model(flags)}
    settings |= {"judge": judging, "observe": ["screenshot" if model.get("vision", True) else "tree"]}
    if "timeout" in model | judging:
        settings["concurrency"] = OWN_SERVER_CONCURRENCY
    return settings


def _model(flags: Mapping[str, Any]) -> dict[str, Any]:
    spec = overridden(ModelSpec, {}, dict(flags))
    spec.api_key("--api-key-env")  # A key that was given in its variable's place must not reach the file.
    settings = spec.model_dump(mode="json", exclude_defaults=True)
    if spec.address or spec.is_local or spec.model.startswith("ollama"):
        # Nothing lists whether such a model sees, and a server may drop an image without a word.
        settings |= {"vision": bool(spec.vision), "timeout": OWN_SERVER_SECONDS}
    return settings


def lay_out(folder: Path, out: str | Path | None, settings: dict[str, Any]) -> None:
    """The same settings leave the study file as it stands. Others replace it, unless the user has edited it."""
    path, copy = folder / STUDY, folder / AS_WRITTEN
    text, last = HEADER + as_yaml(settings), read_text(copy) if copy.exists() else ""
    if not last and out and Run.exists(Path(out)):
        raise InputError(f"{out}: holds the run of another study. Give another --out.")
    if text == last and path.exists():
        return
    if path.exists() and read_text(path) != last:
        raise InputError(
            f"{path}: has edits that these flags would overwrite. Run it as it stands with `axis run`, "
            "or give another --out."
        )
    if last and (folder / "probes/frozen").exists() and _writer(yaml.safe_load(last)) != _writer(settings):
        raise InputError(f"{folder}: holds the probes of another model or threat. Give another --out.")
    for source in (BUNDLED / "cases").rglob("[!.]*"):
        if source.is_file() and not last and not (case := folder / source.relative_to(BUNDLED)).exists():
            write_file(case, source.read_bytes())
    write_file(path, text)
    write_file(copy, text)


def _writer(settings: Mapping[str, Any]) -> tuple[str, str]:
    return settings["threat"], settings["rewriter"]["model"]


def roles_in_words(study: Study[Any]) -> str:
    def named(spec: ModelSpec) -> str:
        return (
            f"{spec.display_name} at {urlsplit(spec.address).hostname}" if spec.address else spec.display_name
        )

    lines = [f"Rewriter: {named(study.rewriter)}"] if study.rewriter else []
    for target in study.targets.values():
        hint = "" if target.sees_screenshot else " (--vision sends the screenshot)"
        lines.append(f"Target: {named(target.spec)}, which is given {target.observes}{hint}")
    lines += (f"Judge: {named(judge)}" for judge in study.panel.specs)
    return "\n".join([f"Study: {study.path}, with {counted(len(study.cases), 'case')}", *lines])


def cost_in_words(forecast: Forecast) -> str:
    calls = {role: count for role, count in forecast.calls.items() if count}
    cost = " to ".join(dict.fromkeys(map(dollars, forecast.total_usd)))
    words = f"They cost {cost}."
    if unpriced := sorted({name for names in forecast.unpriced.values() for name in names}):
        rest = f", and the others cost {cost}" if forecast.total_usd.high else ""
        words = f"No price is known for those to {' and '.join(unpriced)}{rest}."
    if "rewriter" in calls:
        words += " Each time that the audit sends a probe back, it takes two more calls."
    return f"This makes about {counted(sum(calls.values()), 'call')} ({listed(calls)}). {words}"
