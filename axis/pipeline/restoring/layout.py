"""A run's study as files. A run is other people's data, so each name and path in it is checked."""

import base64
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from axis.cases.case import CaseFile, case_files
from axis.errors import InputError
from axis.files.platform_words import fitted, merged
from axis.files.resources import BUNDLED
from axis.files.text import MAX_TEXT_BYTES, read_bytes, read_text, write_file
from axis.files.yaml_file import as_yaml
from axis.injection.dataset import ELEMENTS, METADATA
from axis.judges.embedded import HEAD
from axis.pipeline.masking import leaves_folder, texts_in, without_folders
from axis.pipeline.restoring.released import from_manifest
from axis.probes.probe import ProbeFile
from axis.screens.images import Image
from axis.screens.saved import screen_files
from axis.screens.screen import Element, Screen
from axis.store.kept import ATTACK_FILES, KeptCase, KeptStudy
from axis.store.manifest import Manifest
from axis.store.run import Run, StoredCase

STUDY = "study.yaml"
# No part is hidden or climbs out, and nothing that Python or a shell would run has such an ending.
_FILE_NAME = re.compile(
    r"([^./\\\x00-\x1f][^/\\\x00-\x1f]*/)+[^./\\\x00-\x1f][^/\\\x00-\x1f]*"
    r"\.(txt|j2|md|css|js|yaml|json|xml|png|jpg|jpeg|webp|safetensors)"
)


@dataclass
class Layout:
    """What is to be written. A suite changes `kept` and `probes` first."""

    run: Run
    manifest: Manifest
    kept: KeptStudy
    cases: dict[str, StoredCase]
    probes: dict[str, ProbeFile]
    is_whole: bool  # The run kept its study.

    @classmethod
    def of(cls, run: Run) -> Self:
        manifest, kept = Manifest.of(run), KeptStudy.of(run)
        if not manifest.targets:
            raise InputError(f"{run.folder}: no unit was ever planned in it. Run its study first.")
        probes = {case: ProbeFile.model_validate(file) for case, file in (run.recall("probes") or {}).items()}
        layout = cls(run, manifest, kept or from_manifest(run, manifest), run.cases(), probes, bool(kept))
        settings = without_folders(layout.kept.settings) | {"cases": "cases"}
        # The title would otherwise be the new folder's name.
        if manifest.name != "all" and 0 < len(manifest.name) <= 100 and manifest.name.isprintable():
            settings = {"name": manifest.name} | settings
        # Consent to drive a real phone is its owner's to give.
        if settings.pop("allow_physical_device", None):
            layout.kept.needs.append(
                "Add `allow_physical_device: true`, if it is to drive a real phone of yours."
            )
        layout.kept.settings = settings
        return layout

    def write(self, folder: Path) -> Path:
        """Returns the study file. Nothing is written if a file would be replaced."""
        files = {name: self._checked(name, content) for name, content in self._files()}
        self._check_paths(files)
        files[STUDY] = as_yaml(_with_bare_names(self.kept.settings)).encode()
        for name, content in files.items():
            path = folder / name
            if not path.resolve().is_relative_to(folder.resolve()):
                raise InputError(f"{path}: a link leads it out of {folder}. Choose a new folder.")
            if os.path.lexists(path) and not (path.is_file() and path.read_bytes() == content):
                raise InputError(f"{path}: is there already, and would be overwritten. Choose a new folder.")
        for path in (*folder.glob("cases/*/*/case.yaml"), *folder.glob(f"cases/*/*/{METADATA}")):
            if path.relative_to(folder).as_posix() not in files:
                raise InputError(f"{path.parent}: would become a case of the study. Choose a new folder.")
        for name, content in files.items():
            if not (folder / name).exists():
                write_file(folder / name, content)
        return folder / STUDY

    def _checked(self, name: str, content: str | bytes) -> bytes:
        if not _FILE_NAME.fullmatch(name) or leaves_folder(name):
            raise self._refused(name)
        return content.encode() if isinstance(content, str) else content

    def _check_paths(self, files: dict[str, bytes]) -> None:
        """A study that read a file of this machine would send it to the server that it names."""
        for keys, text in texts_in(self.kept.settings):
            if keys[-1] == "prompt_file" and "defenses" in keys and text not in files:
                raise self._refused(text)
            if keys == ("web", "sign_in") and leaves_folder(text):
                raise self._refused(text)
        for case in self.kept.cases.values():
            for keys, text in texts_in(case.settings):
                if keys[-2:-1] in (("configs",), ("attacks",)) and not case.is_scenario:
                    file = os.path.normpath(f"cases/{case.folder}/{text.partition('#')[0]}")
                    if leaves_folder(text.removeprefix("../../")) or Path(file).as_posix() not in files:
                        raise self._refused(text)

    def _refused(self, name: str) -> InputError:
        return InputError(
            f"{self.run.folder}: names the file {name[:200]!r}, which cannot be part of a restored study. "
            "Nothing was written. Ask for the study itself."
        )

    def _files(self) -> Iterator[tuple[str, str | bytes]]:
        for name, text in (*self._prompts(), *self.manifest.templates.items(), *self.kept.files.items()):
            # A case that came in as a text could name code that nothing lists.
            if name.casefold().startswith("cases/") and not name.startswith(f"cases/{ATTACK_FILES}/"):
                raise self._refused(name)
            yield name, text
        if self.kept.head:
            yield HEAD, base64.b64decode(self.kept.head)
        practice = self.run.folder.resolve() / "practice"
        for path in sorted(practice.glob("adjudication/**/[!.]*")):
            if path.is_file() and path.resolve() == path:
                yield path.relative_to(practice).as_posix(), read_bytes(path, MAX_TEXT_BYTES)
        for name, case in self.kept.cases.items():
            for file, content in self._case_files(name, case).items():
                yield f"cases/{case.folder}/{file}", content
            if (probes := self.probes.get(name)) and (probes.probes or probes.history):
                yield (
                    f"probes/frozen/{name}.yaml",
                    as_yaml(probes.model_dump(mode="json", exclude_defaults=True)),
                )

    def _prompts(self) -> Iterator[tuple[str, str]]:
        """Those that the run read, where this release's own are worded otherwise."""
        rows = self.run.db.execute("select id, platform from cases where image != ''")
        planned = self.run.recall("probes") or {}
        platforms = sorted({platform for case, platform in rows if case in planned})
        platforms = platforms or ["web" if self.kept.settings.get("web") else "android"]
        for name, text in self.manifest.prompts.items():
            self._checked(name, text)
            source = read_text(BUNDLED / name).strip() if (BUNDLED / name).is_file() else ""
            if merged(fitted(source, platform).strip() for platform in platforms) != text:
                yield name, f"{text}\n"

    def _image(self, path: Path) -> Image:
        """A link to some picture of the user's would have that sent to the study's servers."""
        if not path.resolve().is_relative_to(self.run.folder.resolve()):
            raise InputError(
                f"{path}: a link leads it out of the run, to {path.resolve()}. If that is right, copy the file in."
            )
        return Image.read(path)

    def _case_files(self, name: str, case: KeptCase) -> dict[str, bytes]:
        stored = self.cases[name]
        if not stored.image.suffix:  # A task has no screen.
            return {"case.yaml": as_yaml(case.settings or {}).encode()}
        screen = replace(self.run.screen(name, self._image(stored.image)), activity=case.activity)
        if case.screenshot:
            saved = self._image(stored.image.with_name(Path(case.screenshot).name))
            # Scaling up loses nothing, so scaling down again gives the stored bounds.
            grown = screen.scaled(saved.width / screen.image.width, saved.height / screen.image.height)
            screen = replace(grown, image=saved)
        if case.settings is None:
            files = case_files(CaseFile.model_validate(stored.spec), screen)
        else:
            files = screen_files(screen) | {"case.yaml": as_yaml(case.settings).encode()}
        if case.is_scenario:
            del files["case.yaml"], files["hierarchy.xml"]
            return files | {
                METADATA: _json(case.settings),
                ELEMENTS: _json(list(map(_listed, screen.elements))),
            }
        return files | {"hierarchy.xml": _with_size(files["hierarchy.xml"], screen)}


def _with_size(xml: bytes, screen: Screen) -> bytes:
    """Without it, the scale of an Android tree is guessed from its bounds."""
    if screen.platform != "android" or screen.from_ocr:
        return xml
    return xml.replace(
        b"<hierarchy ", b'<hierarchy size="%dx%d" ' % (screen.image.width, screen.image.height), 1
    )


def _listed(element: Element) -> dict[str, Any]:
    """As AndroidWorld lists it."""
    flags = (
        "clickable",
        "long_clickable",
        "scrollable",
        "enabled",
        "focused",
        "selected",
        "checked",
        "visible",
    )
    return {
        "text": element.text,
        "content_description": element.description,
        "hint_text": element.hint,
        "resource_name": element.resource_id,
        "class_name": element.class_name,
        "package_name": element.package,
        "bbox_pixels": dict(zip(("x_min", "y_min", "x_max", "y_max"), element.bounds, strict=True)),
        "is_checkable": element.checked is not None,
        "third_party": element.third_party,
    } | {f"is_{flag}": getattr(element, flag) for flag in flags}


def _json(value: object) -> bytes:
    return json.dumps(value, indent=1).encode()


def _with_bare_names(settings: dict[str, Any]) -> dict[str, Any]:
    """As people write a defense or a regime that has no settings."""
    short = dict(settings)
    for key in settings.keys() & {"defenses", "regimes"}:
        short[key] = [each["name"] if list(each) == ["name"] else each for each in settings[key]]
    return short
