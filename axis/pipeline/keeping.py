"""Stores in a run what its study needs to be laid out again."""

import base64
import logging
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from axis.devices.pool import PRACTICE
from axis.errors import InputError
from axis.files.resources import BUNDLED
from axis.files.text import MAX_TEXT_BYTES, digest, read_bytes, read_text, typed_path
from axis.judges.embedded import HEAD
from axis.models.spec import LOCAL, ModelSpec
from axis.pipeline.masking import masked_address, masked_case, masked_settings
from axis.probes.phrases import PHRASES
from axis.store.kept import KeptStudy
from axis.store.run import Run
from axis.study.study import Study

log = logging.getLogger(__name__)

_PROMPT_FOLDERS = ("agents/prompts", "defenses", "judges", "probes/prompts")


def keep_study(run: Run, study: Study[Any]) -> None:
    """A fault here is no reason to stop a run. What an earlier run kept is removed, since it is out of date."""
    try:
        _kept(run, study).save(run)
    except (InputError, OSError) as error:
        log.warning("%s So `axis init --from` cannot restore all of this run's study.", error)
        run.remember("study", None)


def _kept(run: Run, study: Study[Any]) -> KeptStudy:
    settings, files = settings_of(study)
    cases = study.kept_cases(run)
    are_real_tasks = bool(study.spec.cases) and study.spec.device not in (None, PRACTICE)
    for case in cases.values():
        files |= {f"cases/{name}": text for name, text in case.attack_files.items()}
        case.activity = re.split("[?#]", case.activity)[0]  # On the web it is an address.
        case.settings = case.settings and masked_case(case.settings, is_real_task=are_real_tasks)
    used = (code for target in study.targets for code in study.code_of(target))
    return KeptStudy(
        file=study.path.name if study.path else "study.yaml",
        settings=masked_settings(settings),
        cases=cases,
        files=files | dict(_edited_prompts(study)),
        head=_own_head(study),
        code={
            code.path: {_short(file, study.folder): source for file, source in sorted(code.files.items())}
            for code in used
        },
        needs=list(dict.fromkeys(_needs(study))),
    )


def settings_of(study: Study[Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings for a folder that holds just the selected cases, and the files that they name. Keys are still in."""
    settings, folder = study.spec.model_dump(mode="json", exclude_unset=True), study.folder or Path()
    files: dict[str, str] = {}
    within_cases = study.spec.select.model_dump(
        mode="json", include={"tactics", "per_template"}, exclude_defaults=True
    )
    settings.pop("select", None)
    settings |= {"cases": "cases"} | ({"select": within_cases} if within_cases else {})
    if sign_in := settings.get("web", {}).get("sign_in"):
        settings["web"]["sign_in"] = typed_path(folder, sign_in).name
    for part in parts_of(settings):
        model = part.get("model", "")
        if model.startswith(LOCAL) and (weights := typed_path(folder, model.removeprefix(LOCAL))).is_dir():
            part["model"] = f"{LOCAL}{weights.resolve()}"
        if "prompt_file" in part:
            text = read_text(path := typed_path(folder, part["prompt_file"]))
            # In a folder of its own, it cannot take the place of a built-in prompt.
            name = f"defenses/own/{path.stem.lstrip('.')}.txt"
            if files.setdefault(name, text) != text:
                files[name := f"defenses/own/{digest(text)[:8]}.txt"] = text
            part["prompt_file"] = name
    return settings, files


def parts_of(settings: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The settings of each model and defense."""
    targets = list(settings.get("targets", {}).values())
    defenses = [defense for owner in (settings, *targets) for defense in owner.get("defenses", ())]
    yield from (*targets, *defenses, *settings.get("judge", ()))
    for owner in (settings, *targets, *defenses):
        yield from filter(None, map(owner.get, ("rewriter", "detector", "grounder", "monitor", "user")))


@cache
def _prompt_names() -> list[str]:
    paths = (path for folder in _PROMPT_FOLDERS for path in sorted((BUNDLED / folder).rglob("*")))
    return [
        PHRASES,
        *(path.relative_to(BUNDLED).as_posix() for path in paths if path.suffix in (".j2", ".txt")),
    ]


def _edited_prompts(study: Study[Any]) -> Iterator[tuple[str, str]]:
    """Also those that this run has yet to read, or never will."""
    for name in _prompt_names():
        own, bundled = study.resources.find(name), BUNDLED / name
        if own != bundled and (text := read_text(own)) != read_text(bundled):
            yield name, text


def _own_head(study: Study[Any]) -> str:
    if (own := study.resources.find(HEAD)) == BUNDLED / HEAD or not any(j.is_embedded for j in study.judges):
        return ""
    data = read_bytes(own, MAX_TEXT_BYTES)
    return "" if data == (BUNDLED / HEAD).read_bytes() else base64.b64encode(data).decode()


def _short(file: Path, folder: Path | None) -> str:
    """A source file's path from the study, or else from the place where Python found it."""
    places = sorted((Path(entry).resolve() for entry in sys.path), key=lambda place: -len(place.parts))
    root = next(filter(file.is_relative_to, [(folder or Path()).resolve(), *places]), file.parent)
    return str(PurePosixPath(*file.relative_to(root).parts))


def _needs(study: Study[Any]) -> Iterator[str]:
    specs: list[ModelSpec | None] = [*study.judges, study.rewriter, study.detector]
    specs += (spec for target in study.targets for spec in study.models_of(target))
    for spec in (spec for spec in specs if spec and spec.model):
        if spec.display_name != spec.model:
            yield f"Get the weights of {spec.display_name}. They were in a folder, which a run does not hold."
        elif spec.address and not (spec.api_base or spec.is_local):
            yield (
                f"Set the provider's API_BASE variable. The run's environment sent {spec.model} to "
                f"{masked_address(spec.address)}."
            )
