"""Writes the winner as a defense file, with the line that adds it to a study."""

import math
from itertools import count
from pathlib import Path

import yaml

from axis.files.text import write_file
from axis.hardening.subject import Subject, unused_name
from axis.pipeline.masking import masked_settings


def write_defense(out: Path, prompt: str) -> Path:
    """A file that holds another prompt stays as it is, since a study may name it by now."""
    content = f"{prompt}\n".encode()
    paths = (out / ("hardened.txt" if number == 1 else f"hardened-{number}.txt") for number in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    write_file(path, content)
    return path


def study_line(subject: Subject, file: Path, study_folder: Path | None) -> str:
    """It keeps the present defense's wrappers, as the test did, without their keys, since a summary is passed on."""
    path = file.resolve()
    if study_folder and path.is_relative_to(study_folder.resolve()):
        path = path.relative_to(study_folder.resolve())
    name = unused_name(file.stem, [each.name for each in subject.base.defenses[subject.target]])
    wrappers = subject.present.spec.model_dump(
        mode="json", exclude_defaults=True, exclude={"name", "prompt", "prompt_file"}
    )
    entry = {"name": name, "prompt_file": path.as_posix(), **masked_settings(wrappers)}
    text = yaml.safe_dump(entry, default_flow_style=True, sort_keys=False, allow_unicode=True, width=math.inf)
    return f"- {text.strip()}"
