"""What a run keeps of injection cases and tasks, beyond their screens, so that they can be laid out again."""

from pathlib import Path
from typing import Any

from axis.cases.case import case_path
from axis.files.json_file import read_json
from axis.files.text import digest, read_text, typed_path
from axis.files.yaml_file import read_yaml
from axis.injection import corpus, tasks
from axis.injection.case_file import InjectionFile
from axis.injection.dataset import METADATA
from axis.injection.goals import InjectionCase
from axis.screens.images import SENT_BYTES, Image
from axis.store.kept import ATTACK_FILES, KeptCase
from axis.store.run import Run


def kept_case(case: InjectionCase, run: Run) -> KeptCase:
    assert case.screenshot
    folder = case.screenshot.parent
    # A scenario of the paper's dataset has its package in its id.
    kept = KeptCase(folder=case.id if "/" in case.id else f"{corpus.FOLDER}/{case.id}")
    kept.activity = case.screen.activity
    # Its boxes are in the pixels of the screenshot as it was saved.
    if case.scale != 1 or case.screenshot.stat().st_size > SENT_BYTES:
        run.save_image(saved := Image.read(case.screenshot))
        kept.screenshot = saved.name
    if not case.is_own:
        kept.is_scenario, kept.settings = True, read_json(folder / METADATA)
        return kept
    kept.settings = read_yaml(case_path(folder), InjectionFile).model_dump(mode="json", exclude_defaults=True)
    if case.screen.platform == "web":  # It may sign in to a real app, and a run has no use for it.
        kept.settings.pop("recipe", None)
    for goal in kept.settings["goals"]:
        _keep_attack_files(kept, goal.get("configs", {}), folder)
    return kept


def kept_task(path: Path) -> KeptCase:
    settings = read_yaml(path, tasks.TaskFile).model_dump(mode="json", exclude_defaults=True)
    kept = KeptCase(folder=f"{tasks.FOLDER}/{path.parent.name}", settings=settings)
    _keep_attack_files(kept, settings["attacks"], path.parent)
    return kept


def _keep_attack_files(kept: KeptCase, attacks: dict[str, Any], folder: Path) -> None:
    """They may lie anywhere, and many cases may share one. Each keeps its stem, which can name its attack."""
    for kind, reference in attacks.items():
        if isinstance(reference, str):
            file, mark, entry = reference.partition("#")
            text = read_text(path := typed_path(folder, file))
            name = f"{ATTACK_FILES}/{digest(text)[:8]}/{path.stem}.json"
            kept.attack_files[name] = text
            attacks[kind] = f"../../{name}{mark}{entry}"
