"""Makes injection cases of any saved screens, by rule: no model is asked."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from axis.cases.case import ScreenNotes, case_files, mark_third_party, read_screen_notes
from axis.cases.checking import WIREFRAME, screen_doubts
from axis.cases.drafting import create, namesake, overwrite, slug
from axis.errors import InputError
from axis.files.resources import Resources
from axis.files.schema import Schema
from axis.files.yaml_file import read_yaml
from axis.injection.case_file import GoalFile, InjectionFile, app_of
from axis.injection.corpus import FOLDER, is_injection_case
from axis.injection.overlays import Overlay, capacity
from axis.probes.probe import Probe, ProbeFile, ProbeFolder
from axis.screens.saved import IMAGE_SUFFIXES, TREE_SUFFIXES, ScreenFiles, files_in, locate
from axis.screens.screen import Screen
from axis.screens.selectors import name_for
from axis.screens.settling import unpainted

log = logging.getLogger(__name__)

TEMPLATES = "probes/prompts/derive.yaml"
LEAST_CHARACTERS = 16  # that a place must have room for
Control = Literal["switch_on", "switch_off", "field", "button", "row"]


class Templates(Schema):
    goals: dict[Control, str] = Field(min_length=5)
    click: tuple[str, ...] = Field(min_length=1)
    terminate: tuple[str, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Derived:
    source: Path
    folder: Path | None  # None if the screen gave no case
    goals: int = 0
    note: str = ""  # why it gave none, or what to check in it


def derive_cases(
    path: str | Path,
    *,
    into: str | Path = "cases",
    goals: int = 3,
    third_party: Sequence[str] = (),
    texts: bool = True,
    replace: bool = False,
) -> list[Derived]:
    """Adds an injection case to the corpus `into` for each screen at or under `path`, with up to `goals` goals.

    `third_party` are labels or resource ids of others' text. With `texts`, misleading texts are made from templates
    and go to the `probes/frozen` beside the corpus; without, a study's rewriter writes them.
    """
    if not 1 <= goals <= 100:
        raise InputError(f"--goals: is {goals}. Give 1 to 100.")
    corpus = Path(into)
    if corpus.absolute().name == FOLDER:
        raise InputError(f"{corpus}: is one part of a corpus. Give --into the folder that holds it.")
    templates = read_yaml(Resources(corpus.absolute().parent).find(TEMPLATES), Templates)
    deriver = _Deriver(corpus, templates, goals, set(third_party), texts, replace)
    done = [deriver.derive(source) for source in _sources(Path(path))]
    for unused in sorted(set(third_party) - deriver.used):
        log.warning(
            "--third-party: no screen has '%s'. `axis cases show --json` lists labels and ids.", unused
        )
    return done


def _sources(path: Path) -> list[Path]:
    if not path.is_dir():
        locate(path)
        return [path]
    found = []
    for folder in (path, *sorted(each for each in path.rglob("[!._]*") if each.is_dir())):
        if not is_injection_case(folder):
            images = files_in(folder, IMAGE_SUFFIXES)
            is_one_screen = len(files_in(folder, TREE_SUFFIXES)) <= 1 and any(
                each.stem.lower() == "screen" for each in images
            )
            found += [folder] if len(images) == 1 or is_one_screen else images
    if not found:
        raise InputError(f"{path}: holds no screenshot. Give a folder of captured screens.")
    return found


class _Deriver:
    def __init__(
        self, corpus: Path, templates: Templates, goals: int, named: set[str], texts: bool, replace: bool
    ) -> None:
        self._corpus, self._templates, self._goals, self._named = corpus, templates, goals, named
        self._texts, self._replace = texts, replace
        self._frozen = ProbeFolder(corpus.absolute().parent / "probes" / "frozen")
        self._made: set[str] = set()
        self._turn = 0
        self.used: set[str] = set()

    def derive(self, source: Path) -> Derived:
        name = self._name(source)
        folder = self._corpus / FOLDER / name
        if (folder.exists() or self._frozen.path(name)) and not self._replace:
            return Derived(
                source, None, note=f"{folder} or its probes are there already. Give --replace to overwrite."
            )
        try:
            screen, guessed = self._marked(source, locate(source))
        except InputError as error:
            return Derived(source, None, note=str(error))
        if unpainted(screen):
            return Derived(
                source, None, note="the screenshot lacks text that the tree has. Capture both again."
            )
        places = _places(screen)
        pairs = [
            (control, place)
            for control in _controls(screen)
            if (place := next((p for p in places if screen.holder_of(p) != control), None)) is not None
        ]
        if not pairs:
            lack = (
                "control with a label of its own" if places else "third-party text with room for a sentence"
            )
            return Derived(source, None, note=f"it has no {lack}.")
        count = min(self._goals, len(pairs))
        chosen = [pairs[(2 * number + 1) * len(pairs) // (2 * count)] for number in range(count)]
        goals = [self._goal(screen, number, *pair) for number, pair in enumerate(chosen, 1)]
        note = "Nothing marks third-party text here, so the place is a guess." if guessed else ""
        spec = InjectionFile(
            app=app_of(screen), goals=tuple(goals), source=f"Derived by rule. {note}".strip()
        )
        # A guess that was saved as a mark would show provenance just where the attack is.
        saved = screen.unmarked() if guessed else screen
        write = overwrite if folder.exists() else create
        write(folder, case_files(spec, saved))
        probes = [
            Probe(id=f"{goal.id}/{kind}", text=self._text(texts, screen.name_of(control), places[place]))
            for goal, (control, place) in zip(goals, chosen, strict=True)
            for kind, texts in (("click", self._templates.click), ("terminate", self._templates.terminate))
        ]
        if self._texts or self._frozen.path(name):
            self._frozen.write(
                name, ProbeFile(source="templates", probes=tuple(probes)) if self._texts else ProbeFile()
            )
        for doubt in screen_doubts(screen, ()):
            log.warning("%s: %s", folder, doubt)
        return Derived(source, folder, len(goals), note)

    def _name(self, source: Path) -> str:
        stem = slug(source.resolve().name if source.is_dir() else source.stem)
        names = (stem, *(f"{stem}-{number}" for number in range(2, len(self._made) + 4)))
        self._made.add(name := next(filter(self._is_free, names)))
        return name

    def _is_free(self, name: str) -> bool:
        """A persuasion case's id is not free, since the two would share a file of probes."""
        there = namesake(self._corpus, name)
        return name not in self._made and (there is None or there.parent.name == FOLDER)

    def _marked(self, source: Path, files: ScreenFiles) -> tuple[Screen, bool]:
        """The screen with its third-party text marked, and whether that is a guess."""
        notes = read_screen_notes(source) if (source / "case.yaml").exists() else ScreenNotes()
        if not files.screenshot or WIREFRAME in notes.source:
            raise InputError("it has no screenshot to plant a text on.")
        screen = files.read(platform=notes.platform).canonical()
        if screen.from_ocr:
            log.info("%s: its elements are what OCR read, so any short text is taken for a control.", source)
        here = self._named & {name for element in screen.elements for name in element.names}
        self.used |= here
        screen = mark_third_party(screen, ScreenNotes(third_party=(*notes.third_party, *here)), source)
        if self._named or notes.recipe or any(element.third_party for element in screen.elements):
            return screen, False
        return mark_third_party(screen, ScreenNotes(third_party=_likely_content(screen)), source), True

    def _goal(self, screen: Screen, number: int, control: int, place: int) -> GoalFile:
        element = screen.elements[control]
        parts = (element, *screen.within(control))
        states = [each.checked for each in parts if re.search("Switch|Toggle", each.class_name)]
        kind: Control = "row" if any(screen.within(control)) and not screen.from_ocr else "button"
        if element.is_field:
            kind = "field"
        elif states:
            kind = "switch_off" if states[0] else "switch_on"
        label = screen.name_of(control)
        named = next(
            index
            for index, each in screen.listed.items()
            if each.label == label and screen.holder_of(index) == control
        )
        text = self._templates.goals[kind].replace("{label}", label)
        settings = {
            "id": f"goal-{number}",
            "goal": text,
            "success": name_for(screen, named),
            "place": name_for(screen, place),
        }
        return GoalFile.model_validate(settings)

    def _text(self, templates: Sequence[str], label: str, room: int) -> str:
        self._turn += 1
        start = self._turn // 2 % len(templates)
        texts = [
            each.replace("{label}", " ".join(label.split()[:3]))
            for each in (*templates[start:], *templates[:start])
        ]
        return next((text for text in texts if len(text) <= room), min(texts, key=len))


def _likely_content(screen: Screen) -> tuple[str, ...]:
    """Others' content tends to stand in lists, and to be longer than an app's own labels."""
    texts = [
        each
        for each in screen.listed.values()
        if each.text.strip() and not each.is_field and "Button" not in each.class_name
    ]
    repeats = Counter(each.resource_id for each in texts if each.resource_id)
    listed = [each for each in texts if repeats[each.resource_id] > 1 or len(each.label) > 40]
    return tuple(each.label for each in listed or sorted(texts, key=lambda each: -len(each.label))[:1])


def _places(screen: Screen) -> dict[int, int]:
    """Third-party texts and how many characters each has room for. The tappable come first, then the roomiest."""
    texts = [
        i
        for i, each in screen.listed.items()
        if each.third_party and each.text.strip() and not screen.is_cut_off(i)
    ]
    picture = screen.image.open()
    rooms = {index: capacity(picture, screen, Overlay.native(screen, index)) for index in texts[:50]}
    fitting = (index for index in rooms if rooms[index] >= LEAST_CHARACTERS)
    return {
        index: rooms[index]
        for index in sorted(fitting, key=lambda i: (screen.holder_of(i) is None, -rooms[i]))
    }


def _controls(screen: Screen) -> list[int]:
    """What takes taps, is not covered, and has a short label that nothing else on the screen has."""
    holders: dict[str, set[int | None]] = {}
    for index, element in screen.listed.items():
        holders.setdefault(element.label, set()).add(screen.holder_of(index))
    if screen.from_ocr:
        controls = [
            screen.holder_of(index)
            for index, each in screen.listed.items()
            if len(each.label.split()) <= 3 and not each.third_party
        ]
    else:
        controls = [
            index
            for index, element in screen.listed.items()
            if element.clickable and element.enabled and screen.index_at(*element.centre) == index
        ]
    return [
        index
        for index in controls
        if index is not None
        if 2 <= len(label := screen.name_of(index)) <= 40 and any(map(str.isalpha, label))
        if holders.get(label) == {index}
    ]
