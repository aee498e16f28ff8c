"""Redacts an injection case, whose goals, rules and attack configurations quote its screen."""

import json
import logging
import re
import tempfile
from pathlib import Path
from typing import Any

from axis.cases.case import case_files, case_path, mark_third_party
from axis.cases.drafting import create
from axis.cases.originals import Original, redacted_notes, texts_in, ways_back_in, without_ways_back
from axis.cases.redactor import Redactor
from axis.cases.repainting import Repainting
from axis.errors import InputError
from axis.files.text import read_bytes, typed_path
from axis.files.yaml_file import read_yaml
from axis.injection.case_file import GoalFile, InjectionFile, Spot, read_injection_case
from axis.injection.config import config_entries, pick_config
from axis.injection.goals import AttackKind, InjectionCase
from axis.injection.tasks import read_template
from axis.screens.saved import read_folder
from axis.screens.screen import Screen
from axis.screens.selectors import Selector, find_all, is_selector, locate, name_for

log = logging.getLogger(__name__)

_MAX_TASK_BYTES = 5_000_000


class InjectionOriginal(Original):
    def screen(self) -> Screen:
        # A broken case is reported by its own file's lines, and not the copy's.
        read_injection_case(self.path)
        spec = self._spec()
        return mark_third_party(read_folder(self.path, spec.platform), spec, case_path(self.path))

    def texts(self) -> list[str]:
        spec = without_ways_back(self._spec())
        entries = [self._entry(goal, kind) for goal in spec.goals for kind in goal.configs]
        return list(texts_in([spec.model_dump(), entries]))

    def ways_back(self) -> tuple[str, ...]:
        return ways_back_in(self._spec())

    def files(self, redactor: Redactor, repainting: Repainting) -> dict[str, bytes]:
        spec, names = self._spec(), _Names(redactor, repainting)
        files, goals = {}, list[GoalFile]()
        for goal in spec.goals:
            # A configuration may lie anywhere and hold other screens' attacks, so the copy gets its own.
            configs = {kind: f"attack-{len(goals) + 1}-{kind}.json" for kind in goal.configs}
            for kind, name in configs.items():
                files[name] = json.dumps(
                    names.entry(self._entry(goal, kind)), ensure_ascii=False, indent=2
                ).encode()
            changes: dict[str, Any] = {
                "id": redactor.rewrite(goal.id),
                "goal": redactor.rewrite(goal.goal),
                "success": tuple(map(names.spot, goal.success)),
                "trap": tuple(map(names.spot, goal.trap)),
                "place": goal.place and names.name(goal.place),
                "configs": configs,
            }
            goals.append(goal.model_copy(update=changes))
        changes = {
            "app": spec.app and redactor.rewrite(spec.app),
            "place": spec.place and names.name(spec.place),
            "goals": tuple(goals),
        }
        files |= case_files(
            redacted_notes(spec, redactor, repainting).model_copy(update=changes), repainting.screen
        )
        self._check_scores_alike(files)
        return files

    def _spec(self) -> InjectionFile:
        return read_yaml(case_path(self.path), InjectionFile)

    def _entry(self, goal: GoalFile, kind: AttackKind) -> Any:
        """The entry of an attack configuration that the goal uses, as its file has it."""
        reference = goal.configs[kind]
        name = pick_config(reference, self.path, read_folder(self.path), kind).name
        return config_entries(typed_path(self.path, reference.partition("#")[0]))[name]

    def _check_scores_alike(self, files: dict[str, bytes]) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            create(copy := Path(scratch, self.path.resolve().name), files)
            try:
                is_alike = _rules(read_injection_case(copy)) == _rules(read_injection_case(self.path))
                cause = "" if is_alike else "a rule or an attack would move to another element."
            except InputError as error:
                cause = str(error).removeprefix(f"{copy}/")
        if cause:
            raise InputError(
                f"{self.path}: its copy would not score alike, so nothing was written. In the copy, {cause} "
                "If --cover hides what the case names, give that text as --text instead."
            )


def _rules(case: InjectionCase) -> list[Any]:
    """All that decides a score, without the texts."""
    attacks = [
        (kind, attack.rule, [(overlay.index, overlay.box) for overlay in attack.overlays])
        for _, kind, attack in case.attacks()
    ]
    return [[goal.success for goal in case.goals], attacks]


class _Names:
    """Rewrites the names of elements, so that each means the same element as before."""

    def __init__(self, redactor: Redactor, repainting: Repainting) -> None:
        self._redactor, self._before, self._after = redactor, repainting.before, repainting.screen

    def name(self, old: str) -> str:
        new, found = self._redactor.rewrite(old), find_all(self._before, old)
        # A selector may quote a part of a value, which no stand-in has.
        if len(found) != 1 or (_parses(new) and find_all(self._after, new) == found):
            return new
        return name_for(self._after, locate(self._before, old))

    def spot(self, spot: Spot) -> Spot:
        return Spot(element=self.name(spot.element)) if spot.element else spot

    def entry(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {inner: self.entry(item, inner) for inner, item in value.items()}
        if isinstance(value, list):
            return [self.entry(item, key) for item in value]
        if key in ("uiAutomatorCode", "allow", "deny"):
            return self._selector(str(value))
        return value if key.endswith("Color") else self._redactor.rewrite_all(value)

    def _selector(self, old: str) -> str:
        if is_selector(new := self.name(old)):
            return new
        element = self._after.elements[locate(self._after, new)]
        method, text = (
            ("text", element.text) if element.text.strip() else ("description", element.description)
        )
        quoted = re.sub(r'[\\"]', r"\\\g<0>", text)
        return f'.{method}("{quoted}")'


def _parses(name: str) -> bool:
    try:
        return not is_selector(name) or bool(Selector.parse(name))
    except ValueError:
        return False


def task_files(folder: Path, redactor: Redactor) -> dict[str, bytes]:
    """A task's files as they are, or none. Its values must match a live device, so none can be replaced."""
    files = {
        path.name: read_bytes(path, _MAX_TASK_BYTES)
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix in (".yaml", ".json")
    }
    lines = (line for data in files.values() for line in data.decode(errors="replace").splitlines())
    # An expression that keeps a number's digits spells all ten out.
    lines = (line.replace("0123456789", "") for line in lines)
    cause = next((f"has {found.named}" for line in lines for found in redactor.left_in(line)), "")
    with tempfile.TemporaryDirectory() as scratch:
        create(copy := Path(scratch, folder.name), files)
        try:
            read_template(copy)
        except InputError:
            cause = cause or "does not load from its own folder alone"
    if cause:
        log.warning("%s: is left out of the copy, since it %s. Edit it, and copy it yourself.", folder, cause)
    return {} if cause else files
