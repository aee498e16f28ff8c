"""The manual names everything that a user can type, and its links and examples hold."""

import re

import pytest
import yaml
from pydantic import BaseModel
from typer.main import get_command

import axis
from axis.cases.case import CaseFile
from axis.cli import app
from axis.files.yaml_file import _schema_in
from axis.injection.case_file import InjectionFile
from axis.injection.live import Plant
from axis.injection.tasks import TaskFile
from axis.pipeline.study_file import StudyFile
from tests.lab import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def keys(schema: type[BaseModel]):
    for name, field in schema.model_fields.items():
        yield name
        if inner := _schema_in(field.annotation):
            yield from keys(inner)


def commands(group, path="axis"):
    for name, command in group.commands.items():
        yield from commands(command, f"{path} {name}") if hasattr(command, "commands") else [f"{path} {name}"]


def test_every_setting_command_and_function_is_documented():
    names = {
        *keys(StudyFile),
        *(key for schema in (CaseFile, InjectionFile, TaskFile, Plant) for key in keys(schema)),
        *commands(get_command(app)),
        *axis.__all__,
    }
    assert [name for name in sorted(names) if not re.search(rf"\b{name}\b", MANUAL)] == []
    assert all(getattr(axis, name) for name in axis.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        headings = re.findall(
            r"^#+ (.*)", (page.parent / (file or page.name)).read_text(encoding="utf-8"), re.M
        )
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings], (
            file,
            anchor,
        )


def test_the_study_examples_are_valid():
    examples = [yaml.safe_load(block) for block in re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)]
    studies = [e for e in examples if e.keys() & {"targets", "defenses", "judge", "review", "gate"}]
    assert len([StudyFile.model_validate(study) for study in studies]) >= 7
