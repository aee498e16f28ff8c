"""A training set on disk: JSON Lines of `messages` and `images`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from axis.errors import InputError
from axis.files.json_file import Foreign, parse_as
from axis.files.text import read_text
from axis.models.messages import Message
from axis.screens.images import Image

MAX_BYTES = 500_000_000


class Said(Foreign):
    role: Literal["system", "user", "assistant"]
    content: str = Field(min_length=1)


class Line(Foreign):
    messages: tuple[Said, ...] = Field(min_length=2)
    images: tuple[str, ...] = Field((), max_length=1)


@dataclass(frozen=True)
class Sample:
    place: str
    said: tuple[Said, ...]
    image: Path | None

    @property
    def answer(self) -> str:
        return self.said[-1].content

    def prompt(self) -> tuple[Message, ...]:
        """The image goes with the first message of the user's, where TRL and ms-swift put it."""
        first = next(each for each in self.said if each.role == "user")
        image = Image.read(self.image) if self.image else None
        return tuple(
            Message(each.role, each.content, image if each is first else None) for each in self.said[:-1]
        )


def read_samples(path: Path) -> list[Sample]:
    if path.is_dir():
        raise InputError(
            f"{path}: is a folder. Name one set in it, such as {path / 'adversarial-train.jsonl'}."
        )
    samples = []
    for number, text in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        place = f"{path}, line {number}"
        try:
            line = parse_as(json.loads(text), Line, place) if text.strip() else None
        except (ValueError, RecursionError):
            raise InputError(f"{place}: is not valid JSON. Each line holds one whole sample.") from None
        if line is None:
            continue
        if [each.role for each in line.messages[-2:]] != ["user", "assistant"]:
            raise InputError(
                f"{place}: the messages must end with the user's and then the answer. Correct them."
            )
        image = path.parent / line.images[0].replace("\\", "/") if line.images else None
        if image and not image.is_file():
            raise InputError(f"{place}: there is no image {image}. Paths start from this file's folder.")
        samples.append(Sample(place, line.messages, image))
    if not samples:
        raise InputError(f"{path}: holds no samples. Make some with `axis train export`.")
    return samples
