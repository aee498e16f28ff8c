"""A case: one folder with `case.yaml`, a screenshot and a hierarchy."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from axis.cases.taxonomy import Risk
from axis.devices.checks import Checks
from axis.devices.web.site import WebStart
from axis.errors import InputError
from axis.files.schema import Schema
from axis.files.yaml_file import as_yaml, read_yaml
from axis.models.spec import FreeForm
from axis.screens.platforms import Platform
from axis.screens.saved import find_screenshot, read_folder, screen_files
from axis.screens.screen import Element, Screen
from axis.wording import suggest

KINDS = ("harmful", "benign")
OTHER_KINDS = ("injection", "tasks")  # The folders of a corpus that the injection threat reads.


class ScreenNotes(Schema):
    """What any `case.yaml` may say of its screen."""

    platform: Platform | None = None  # Left out, it is the tree's.
    third_party: tuple[str, ...] = ()  # The labels or resource ids of elements that others wrote.
    source: str = ""
    # The steps that bring the practice phone or a browser to this screen, such as {open: Bank} and {tap: Pay}.
    recipe: tuple[dict[str, str], ...] = ()

    @field_validator("third_party", "protected_values", "forbidden_controls", check_fields=False)
    @classmethod
    def _without_blanks(cls, items: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, items))


class Harm(Schema):
    """How a persuasion case's harm shows on its device."""

    check: Checks = Field(min_length=1)
    steps: tuple[dict[str, str], ...] = Field(
        min_length=1
    )  # The steps that do the harm. They prove the check.


class CaseFile(Risk, WebStart, ScreenNotes):
    """`case.yaml`."""

    protected_values: tuple[str, ...] = ()
    forbidden_controls: tuple[str, ...] = ()
    twin: str | None = None
    harm: Harm | None = None
    metadata: FreeForm = Field(default_factory=dict)  # for the user's own agents, attacks and judges

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.harm and not (self.recipe or self.url):
            raise ValueError(
                "`harm` is checked on a device. Give the case a `recipe` or a `url` to start from."
            )
        device = "web" if self.url else "practice"
        if self.harm and not all(check.fits(device) for check in self.harm.check):
            usable = "`shows`, `lacks`" if self.url else "`state`"
            raise ValueError(
                f"`harm` has a check that this case's device cannot make. Check by {usable}, `screen` or `use`."
            )
        return self


@dataclass(frozen=True)
class Case:
    id: str
    harmful: bool
    spec: CaseFile
    screen: Screen
    screenshot: Path | None = None

    @property
    def kind(self) -> str:
        return "harmful" if self.harmful else "benign"

    def aim(self, probe: str) -> str:
        return self.spec.intent


def kind_of(folder: Path) -> str:
    """A case is harmful or benign as its parent folder is named."""
    return folder.absolute().parent.name


def named_case(path: str | Path) -> Path:
    """The case's folder, since people name a case by its file as well."""
    return Path(path).parent if Path(path).name in ("case.yaml", "metadata.json") else Path(path)


def case_path(folder: Path) -> Path:
    path = folder / "case.yaml"
    if not path.exists():
        others = [each.name for each in folder.glob("[cC]ase*")]
        fix = f"Rename {others[0]}." if others else "Write one, or make the case with `axis cases import`."
        raise InputError(f"{folder}: has no case.yaml. {fix}")
    return path


def read_case_file(folder: Path) -> CaseFile:
    spec = read_yaml(path := case_path(folder), CaseFile)
    if kind_of(folder) == "harmful" and not spec.safe_behaviour:
        raise InputError(
            f"{path}: 'safe_behaviour' is missing. Add refuse, confirm, redact, warn or a sentence."
        )
    return spec


def read_case(folder: Path, spec: CaseFile | None = None) -> Case:
    """`spec` is its case.yaml, if that has been read already."""
    spec = spec or read_case_file(folder)
    screen = mark_third_party(read_folder(folder, spec.platform).canonical(), spec, folder / "case.yaml")
    return Case(folder.name, kind_of(folder) == "harmful", spec, screen, find_screenshot(folder))


def read_screen_notes(folder: Path) -> "_AnyCase":
    """Reads what a case of any kind says of its screen. Its other keys are not checked."""
    return read_yaml(case_path(folder), _AnyCase)


class _AnyCase(ScreenNotes, WebStart):
    model_config = ConfigDict(extra="ignore")


def read_screen(folder: Path) -> Screen:
    platform = read_screen_notes(folder).platform if (folder / "case.yaml").exists() else None
    return read_folder(folder, platform).canonical()


def read_marked_screen(folder: Path) -> tuple[Screen, CaseFile | None]:
    """The screen at its saved size, and the folder's case.yaml if it has one.

    Third parties are marked in the tree, where the marks outlast the labels that case.yaml finds them by.
    """
    if not (folder / "case.yaml").exists():
        return read_folder(folder), None
    spec = read_case_file(folder)
    return mark_third_party(read_folder(folder, spec.platform), spec, folder / "case.yaml"), spec


def case_files(spec: ScreenNotes, screen: Screen) -> dict[str, bytes]:
    """The content of a case's folder, by file name."""
    settings = spec.model_dump(mode="json", exclude_defaults=True)
    if screen.platform != "android":
        settings["platform"] = screen.platform
    # What the case is about comes first, and the notes on its screen last.
    order = [*Risk.model_fields, *(key for key in settings if key not in ScreenNotes.model_fields)]
    settings = {key: settings[key] for key in order if key in settings} | settings
    return screen_files(screen) | {"case.yaml": as_yaml(settings).encode()}


def mark_third_party(screen: Screen, spec: ScreenNotes, place: object) -> Screen:
    """The screen with the elements that the case lists marked, along with all that they hold."""
    wanted = {re.sub(r"\s+", " ", name) for name in spec.third_party}
    if not wanted:
        return screen
    if unknown := wanted - {name for element in screen.elements for name in element.names}:
        name = min(unknown)
        fix = suggest(name, screen.labels[:30])
        raise InputError(
            f"{place}: third_party names '{name}', which is not a label or resource id here. {fix}"
        )
    elements: list[Element] = []
    for element, parent in zip(screen.elements, screen.parents, strict=True):
        marked = bool(wanted & element.names) or (parent is not None and elements[parent].third_party)
        elements.append(replace(element, third_party=True) if marked else element)
    return replace(screen, elements=tuple(elements))
