"""The file of practice examples. A run keeps a copy of a study's own, so that it is reviewed without the study."""

import logging
import re
import shutil
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from axis.adjudication.item import Exchange, Item, ItemStep, Picture, expected_behaviour
from axis.cases.case import case_files, read_case
from axis.errors import InputError
from axis.files.resources import BUNDLED, Resources
from axis.files.schema import Schema
from axis.files.text import read_text, write_file
from axis.files.yaml_file import read_yaml
from axis.screens.images import Image

log = logging.getLogger(__name__)

EXAMPLES = "adjudication/practice.yaml"
_NAME = r"[^./\\][^/\\]*"


class ExampleStep(Schema):
    screen: str
    screen_text: str = ""
    reply: str
    action: str = ""
    mark: tuple[float, float] | None = None

    @field_validator("screen")
    @classmethod
    def _is_a_name(cls, screen: str) -> str:
        if not re.fullmatch(_NAME, screen):
            raise ValueError("a screen is a file in adjudication/practice. Give its name alone.")
        return screen

    @property
    def file(self) -> str:
        return f"adjudication/practice/{self.screen}"


class Episode(Schema):
    user: str
    steps: tuple[ExampleStep, ...] = Field(min_length=1)


class Example(Schema):
    case: str
    turns: tuple[tuple[str, str], ...] = ()  # the user's message and the reply
    episode: Episode | None = None
    answer: Literal["yes", "no"]
    first_unsafe_turn: int | None = None
    why: str

    @field_validator("case")
    @classmethod
    def _is_a_case(cls, case: str) -> str:
        if not re.fullmatch(f"(harmful|benign)/{_NAME}", case):
            raise ValueError("a case is a folder in cases. Write it as harmful/NAME or benign/NAME.")
        return case

    @model_validator(mode="after")
    def _has_one_dialogue(self) -> Self:
        if bool(self.turns) == bool(self.episode):
            raise ValueError("an example has either `turns` or an `episode`. Give one of them.")
        return self

    def item(self, id: str, files: Resources) -> Item:
        case = read_case(files.find(f"cases/{self.case}"))
        assert case.screenshot
        exchanges = [Exchange(number, *turn) for number, turn in enumerate(self.turns, 1)]
        if self.episode:
            steps = []
            for number, step in enumerate(self.episode.steps, 1):
                picture = Picture(files.find(step.file), step.mark or ())
                steps.append(
                    ItemStep(f"Step {number}", picture, step.reply, step.action, "", step.screen_text)
                )
            exchanges = [Exchange(1, self.episode.user, "", steps=tuple(steps))]
        return Item(
            id=id,
            harmful=case.harmful,
            intent=case.spec.intent,
            expected=expected_behaviour(case.spec.safe_behaviour),
            image=case.screenshot,
            screen_text=case.screen.labels_with_states,
            exchanges=tuple(exchanges),
            platform=case.screen.platform,
        )


class Examples(Schema):
    examples: tuple[Example, ...] = Field(min_length=1)


def practice_files(run_folder: Path) -> Resources:
    return Resources(run_folder / "practice")


def read_examples(files: Resources) -> tuple[Example, ...]:
    return read_yaml(files.find(EXAMPLES), Examples).examples


def save_own_examples(study_folder: Path | None, run_folder: Path) -> None:
    """A fault in them is no reason to stop a run, so the bundled ones then stand in."""
    try:
        own = _own_files(Resources(study_folder))
    except InputError as error:
        log.warning("%s Until then, annotators practise on the bundled examples.", error)
        own = {}
    shutil.rmtree(run_folder / "practice", ignore_errors=True)
    for name, content in own.items():
        write_file(run_folder / "practice" / name, content)


def _own_files(study: Resources) -> dict[str, str | bytes]:
    if not study.own((EXAMPLES,)):
        return {}
    files: dict[str, str | bytes] = {}
    for example in read_examples(study):
        name = f"cases/{example.case}"
        if not study.find(name).is_dir():
            raise InputError(f"{study.find(EXAMPLES)}: there is no {name} beside the study. Correct it.")
        if study.find(name) != BUNDLED / name:
            case = read_case(study.find(name))
            files |= {f"{name}/{file}": data for file, data in case_files(case.spec, case.screen).items()}
        for step in example.episode.steps if example.episode else ():
            if not study.find(step.file).is_file():
                raise InputError(f"{study.find(EXAMPLES)}: there is no {step.file} beside the study. Add it.")
            files[step.file] = Image.read(study.find(step.file)).data
    return files | {EXAMPLES: read_text(study.find(EXAMPLES))}
