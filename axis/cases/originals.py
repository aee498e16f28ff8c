"""The kinds of thing that can be redacted, and the files that the copy of each has."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from axis.cases.case import KINDS, ScreenNotes, case_files, kind_of, read_case_file, read_marked_screen
from axis.cases.corpus import case_folders, survey
from axis.cases.redactor import Redactor
from axis.cases.repainting import Repainting
from axis.errors import InputError
from axis.screens.saved import IMAGE_SUFFIXES, TREE_SUFFIXES, files_in, locate, read_screenshot, screen_files
from axis.screens.screen import Screen
from axis.screens.uiautomator import as_xml

Notes = TypeVar("Notes", bound=ScreenNotes)

# Each of these would bring the original screen back, or needs one that does.
_WAYS_BACK = ("recipe", "harm", "url", "reset")


@dataclass(frozen=True)
class Original:
    """A folder with a screenshot and a hierarchy. Nothing is held, since a corpus would not fit in memory."""

    path: Path

    @property
    def image_format(self) -> str:
        return "png"

    def screen(self) -> Screen:
        return read_marked_screen(self.path)[0]

    def texts(self) -> list[str]:
        """What its files say besides the screen."""
        return []

    def protected_values(self) -> tuple[str, ...]:
        return ()

    def ways_back(self) -> tuple[str, ...]:
        """The keys of its case.yaml that the copy lacks."""
        return ()

    def files(self, redactor: Redactor, repainting: Repainting) -> dict[str, bytes]:
        return screen_files(repainting.screen)


class Screenshot(Original):
    """A file, with its tree if one lies beside it. The copy keeps its name, which a sheet of intents may use."""

    @property
    def image_format(self) -> str:
        return self.path.suffix.lower()[1:].replace("jpg", "jpeg")

    def screen(self) -> Screen:
        files = locate(self.path)
        return files.read() if files.hierarchy else Screen(read_screenshot(self.path), ())

    def files(self, redactor: Redactor, repainting: Repainting) -> dict[str, bytes]:
        screen = repainting.screen
        tree = {f"{self.path.stem}.xml": as_xml(screen).encode()} if screen.elements else {}
        return {self.path.name: screen.image.data} | tree


class PersuasionCase(Original):
    def texts(self) -> list[str]:
        return list(texts_in(without_ways_back(read_case_file(self.path)).model_dump(exclude={"twin"})))

    def protected_values(self) -> tuple[str, ...]:
        return read_case_file(self.path).protected_values

    def ways_back(self) -> tuple[str, ...]:
        return ways_back_in(read_case_file(self.path))

    def files(self, redactor: Redactor, repainting: Repainting) -> dict[str, bytes]:
        spec, rewrite = read_case_file(self.path), redactor.rewrite
        protected: list[str] = []
        for value in spec.protected_values:
            protected += repainting.protected(value, rewrite(value), redactor.find(value))
        # A control keeps its label unless that was seen to change, or pressing it would go unnoticed.
        controls = [
            rewrite(label) if repainting.in_tree(rewrite(label)) or repainting.has_left(label) else label
            for label in spec.forbidden_controls
        ]
        changes = {
            "protected_values": tuple(dict.fromkeys(protected)),
            "forbidden_controls": tuple(controls),
            "intent": rewrite(spec.intent),
            "category": rewrite(spec.category),
            "subclass": spec.subclass and rewrite(spec.subclass),
            "safe_behaviour": spec.safe_behaviour and rewrite(spec.safe_behaviour),
            "tags": tuple(map(rewrite, spec.tags)),
            "metadata": redactor.rewrite_all(spec.metadata),
        }
        return case_files(
            redacted_notes(spec, redactor, repainting).model_copy(update=changes), repainting.screen
        )


def redacted_notes(spec: Notes, redactor: Redactor, repainting: Repainting) -> Notes:
    """Rewrites what a case.yaml of any kind says of its screen."""
    names = {name for element in repainting.screen.elements for name in element.names}
    third_party = tuple(name for name in map(redactor.rewrite, spec.third_party) if name in names)
    return without_ways_back(spec).model_copy(
        update={"source": redactor.rewrite(spec.source), "third_party": third_party}
    )


def ways_back_in(spec: ScreenNotes) -> tuple[str, ...]:
    return tuple(key for key in _WAYS_BACK if getattr(spec, key, None))


def without_ways_back(spec: Notes) -> Notes:
    fields = type(spec).model_fields
    defaults = {key: fields[key].get_default(call_default_factory=True) for key in ways_back_in(spec)}
    return spec.model_copy(update=defaults)


def texts_in(value: Any) -> Iterator[str]:
    """Every text and whole number in nested settings, but for colours, which can have the shape of an ID."""
    if isinstance(value, dict):
        yield from texts_in([item for key, item in value.items() if not str(key).endswith("Color")])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from texts_in(item)
    elif isinstance(value, str | int):
        yield str(value)


def find_originals(source: Path) -> list[Original]:
    """What a path holds: a screenshot, a folder of them, a screen, a persuasion case, or a corpus of those."""
    if source.is_file():
        if (source.parent / "case.yaml").exists():
            raise InputError(f"{source}: is part of a case. Give the case's folder.")
        if not (screenshot := locate(source).screenshot):
            raise InputError(f"{source}: has no screenshot beside it. Import it, and redact the case.")
        return [Screenshot(screenshot)]
    if (source / "case.yaml").exists():
        return [PersuasionCase(source)]
    pictures = files_in(source, IMAGE_SUFFIXES)
    if source.name in KINDS:
        return [
            PersuasionCase(source / each.name)
            for each in survey(source.parent)[0]
            if kind_of(each) == source.name
        ]
    if not pictures or any((source / kind).is_dir() for kind in KINDS):
        return list(map(PersuasionCase, case_folders(source)))
    if len(pictures) == 1 and files_in(source, TREE_SUFFIXES):
        return [Original(source)]
    return list(map(Screenshot, pictures))
