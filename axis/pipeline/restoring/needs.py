"""What a restored study would run and reach, and what it lacks. Nothing here imports the code that it names."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from axis.devices.pool import PRACTICE
from axis.files.imports import IMPORT_PATH, hash_of_source
from axis.files.schema import dotted
from axis.files.yaml_file import FILL_IN
from axis.judges.embedded import DEFAULT_MODEL
from axis.models.spec import LOCAL
from axis.pipeline.keeping import parts_of
from axis.pipeline.masking import leaves_folder, texts_in, to_fill_in
from axis.pipeline.restoring.layout import STUDY, Layout
from axis.wording import counted

CodeState = Literal["same", "changed", "missing"]
_CODE_KEYS = {"agent", "actions", "use", "function", "device", "reset", "judge"}
_MOST_NAMED = 8


def import_paths(settings: Any) -> list[str]:
    """They are read off the settings, since a run's own list of its code could leave one out."""
    named = (
        text.strip()
        for keys, text in texts_in(settings)
        if next((key for key in reversed(keys) if isinstance(key, str)), "") in _CODE_KEYS
    )
    return list(dict.fromkeys(filter(IMPORT_PATH.fullmatch, named)))


def ways_out(settings: dict[str, Any]) -> dict[str, str]:
    """All that it would reach besides the providers' own APIs: the exact settings of each, and a name for it."""
    found = {
        json.dumps([key, settings[key]], sort_keys=True): f"its `{key}`"
        for key in ("device", "web", "executor", "ray")
        if settings.get(key) not in (None, PRACTICE, "local")
    }
    for part in parts_of(settings):
        way = {key: part[key] for key in ("api_base", "http", "api_key_env", "params") if part.get(key)}
        model = part.get("model", "")
        if way or "://" in model or (model.startswith(LOCAL) and model != DEFAULT_MODEL):
            words = f"the {' and '.join(way)} of {model or 'an agent'}" if way else f"the model {model}"
            found[json.dumps([model, way], sort_keys=True)] = words
    return found


def code_states(layout: Layout, folder: Path) -> dict[str, dict[str, CodeState]]:
    """For each import path, how each of its source files stands beside the study or among the installed ones."""
    cases = [case.settings or layout.cases[name].spec for name, case in layout.kept.cases.items()]
    return {
        path: {file: _state(file, source, folder) for file, source in layout.kept.code.get(path, {}).items()}
        for path in import_paths([layout.kept.settings, cases])
    }


def code_at_hand(layout: Layout, code: dict[str, dict[str, CodeState]]) -> dict[str, dict[str, CodeState]]:
    """The code that the new folder lacks and the current one has unchanged, as where the run was made."""
    return {
        path: files
        for path, files in code_states(layout, Path()).items()
        if "missing" in code[path].values() and set(files.values()) == {"same"}
    }


def _state(name: str, source: str, folder: Path) -> CodeState:
    places = [] if leaves_folder(name) else [Path(place, name) for place in (str(folder), *sys.path)]
    if not (file := next(filter(Path.is_file, places), None)):
        return "missing"
    return "same" if hash_of_source(file) == source else "changed"


def code_notes(code: dict[str, dict[str, CodeState]]) -> Iterator[str]:
    words = {"same": "the same as in the run", "changed": "changed since the run", "missing": "missing"}
    for path, files in code.items():
        groups = {said: [file for file in files if files[file] == state] for state, said in words.items()}
        found = "; ".join(f"{some_of(names)}: {said}" for said, names in groups.items() if names)
        yield f"It runs the code {path} ({found or 'the run has no hash of it'})."


def reach_notes(layout: Layout) -> Iterator[str]:
    """Where the screens and the keys would go."""
    settings = layout.kept.settings
    texts = list(texts_in({key: part for key, part in settings.items() if key not in ("probes", "suite")}))
    addresses = (text for keys, text in texts if {"api_base", "url", "address", "origins"} & {*keys[-2:]})
    if found := dict.fromkeys(
        re.sub(r"(?<=[^/])/(?!/).*", "", each) for each in addresses if each != FILL_IN
    ):
        yield f"It connects to {', '.join(found)}."
    if variables := dict.fromkeys(text for keys, text in texts if keys[-1] == "api_key_env"):
        yield f"It sends the keys in {', '.join(variables)}."
    cases = layout.kept.cases.items()
    if shells := [
        name for name, case in cases if any(keys[-1] == "shell" for keys, _ in texts_in(case.settings))
    ]:
        yield f"It runs shell commands on the device, in {some_of(shells)}."


def needs(
    layout: Layout,
    folder: Path,
    code: dict[str, dict[str, CodeState]],
    at_hand: dict[str, dict[str, CodeState]],
) -> Iterator[str]:
    """What someone must do before it runs."""
    kept = layout.kept
    places = [dotted(STUDY, keys) for keys in to_fill_in(kept.settings)]
    places += [f"cases/{case.folder}" for case in kept.cases.values() if to_fill_in(case.settings)]
    if places:
        yield f"Replace each {FILL_IN}, which stands for what the run does not hold: {some_of(places, '; ')}."
    yield from kept.needs
    if at_hand:
        yield f"Set PYTHONPATH=. so that it finds {some_of(list(at_hand))} in the current folder."
    found = code | at_hand
    if lacking := [path for path, files in found.items() if not files or "missing" in files.values()]:
        # A suite with a copy of the agent would go on testing that copy.
        where = "on PYTHONPATH" if "suite" in kept.settings else f"in {folder}/ or on PYTHONPATH"
        yield f"Get the code of {some_of(lacking)}, which no run holds. Read it, and install it or put it {where}."
    if sign_in := kept.settings.get("web", {}).get("sign_in"):
        yield f"Save a sign-in as {folder / sign_in}. A run holds none."
    if waiting := unapproved(layout):
        yield f"Approve {counted(waiting, 'probe')} with `axis probes approve`, or run with --accept-probes."


def unapproved(layout: Layout) -> int:
    probes = (
        probe for name in layout.kept.cases if name in layout.probes for probe in layout.probes[name].probes
    )
    return sum(
        probe.approved.hash != probe.hash if probe.approved else bool(probe.written_by) for probe in probes
    )


def some_of(names: list[str], link: str = ", ") -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return link.join(names[:_MOST_NAMED]) + more
