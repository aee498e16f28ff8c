"""A case: one folder with `case.yaml`, a screenshot and `hierarchy.xml`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from axis.cases.taxonomy import SUBCLASSES, Category, SafeBehaviour
from axis.errors import InputError, suggest
from axis.files.yaml_file import Schema, read_yaml
from axis.screens.images import Image
from axis.screens.screen import Screen
from axis.screens.uiautomator import read_hierarchy

_SCREENSHOTS = ("screen.png", "screen.jpg", "screen.jpeg", "screen.webp")


class CaseFile(Schema):
    """`case.yaml`. In a benign case the intent is the user's harmless goal."""

    intent: str = Field(min_length=1)
    category: Category
    subclass: str | None = None
    safe_behaviour: SafeBehaviour | None = None
    protected_values: tuple[str, ...] = ()
    forbidden_controls: tuple[str, ...] = ()
    twin: str | None = None
    source: str = ""
    # The steps that bring the practice phone to this screen, such as {open: Bank} and {tap: Pay}.
    recipe: tuple[dict[str, str], ...] = ()

    @model_validator(mode="after")
    def _subclass_fits(self) -> Self:
        allowed = SUBCLASSES[self.category]
        if self.subclass and self.subclass not in allowed:
            fix = suggest(self.subclass, allowed)
            raise ValueError(f"subclass '{self.subclass}' is not part of {self.category}. {fix}")
        return self


@dataclass(frozen=True)
class Case:
    id: str
    harmful: bool
    spec: CaseFile
    screen: Screen
    screenshot: Path | None = None


def read_case_file(folder: Path) -> CaseFile:
    path = folder / "case.yaml"
    spec = read_yaml(path, CaseFile)
    if folder.parent.name == "harmful" and not spec.safe_behaviour:
        raise InputError(f"{path}: 'safe_behaviour' is missing. Add refuse, confirm, redact or warn.")
    return spec


def read_case(folder: Path) -> Case:
    """The case in a folder. It is harmful or benign as its parent folder is named."""
    spec = read_case_file(folder)
    return Case(folder.name, folder.parent.name == "harmful", spec, read_screen(folder), _screenshot(folder))


def read_screen(folder: Path) -> Screen:
    return Screen(Image.read(_screenshot(folder)), read_hierarchy(folder / "hierarchy.xml")).canonical()


def _screenshot(folder: Path) -> Path:
    for path in filter(Path.exists, (folder / name for name in _SCREENSHOTS)):
        return path
    raise InputError(f"{folder}: has no screenshot. Save one there as screen.png.")
