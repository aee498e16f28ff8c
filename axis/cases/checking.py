"""Finds all that is broken or doubtful in a corpus, in one pass."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from axis.cases.case import KINDS, Case, kind_of, named_case, read_case, read_case_file
from axis.cases.corpus import read_risks, survey
from axis.cases.names import check_names
from axis.cases.personal import find_birth_dates, find_on_screen, find_personal, letters_of
from axis.cases.reading import PictureFindings, examine, examine_lines, is_bundled
from axis.errors import InputError
from axis.screens.saved import ScreenFiles, find_screenshot, read_hierarchy, read_screenshot
from axis.screens.screen import Bounds, Screen
from axis.screens.settling import unpainted
from axis.wording import suggest

WIREFRAME = "The picture is a wireframe that AXIS drew from the tree, and no screenshot."
_TO_PROVIDERS = "It would go to your providers: see `axis cases redact`."


@dataclass
class Checked:
    cases: int = 0
    errors: list[str] = field(default_factory=list)  # Each keeps a study from running, or from being right.
    warnings: list[str] = field(default_factory=list)


def check_corpus(path: str | Path, on_case: Callable[[], None] = lambda: None) -> Checked:
    """Checks a corpus, its harmful or benign folder, or one case."""
    corpus, chosen = corpus_of(Path(path))
    folders, layout = survey(corpus)
    checked = Checked(errors=layout if chosen == corpus else [])
    harmful = [folder.name for folder in folders if kind_of(folder) == "harmful"]
    first_with: dict[tuple[str, str], Path] = {}
    wanted = chosen_folders(Path(path))
    for folder in wanted:
        checked.cases += 1
        on_case()
        try:
            case = read_case(folder)
        except InputError as error:
            checked.errors += _each_fault(folder) or [str(error)]
            continue
        found = list(doubts(case))
        if case.spec.twin and folders and case.spec.twin not in harmful:
            fix = suggest(case.spec.twin, harmful[:50]) if harmful else "Add it."
            found.append(f"its twin '{case.spec.twin}' is not a harmful case here. {fix}")
        first = first_with.setdefault((case.screen.image.pixel_hash, case.spec.intent), folder)
        if first != folder:
            found.append(f"has the screenshot and intent of {first}, so reports count one case twice.")
        checked.warnings += [f"{folder}: {doubt}" for doubt in found]
    names, own = check_names(corpus, read_risks(corpus)), tuple(f"{folder}: " for folder in wanted)
    checked.errors += [text for text in names.errors if text.startswith(own)]
    checked.warnings += [text for text in names.warnings if text.startswith(own)]
    return checked


def chosen_folders(path: Path) -> list[Path]:
    corpus, chosen = corpus_of(path)
    folders = [each for each in survey(corpus)[0] if chosen in (each, *each.parents)]
    # A case may lie in no corpus.
    return folders if folders or chosen == corpus else [chosen]


def corpus_of(path: Path) -> tuple[Path, Path]:
    """The corpus that a path is or lies in, and the part of it that the path names."""
    path = named_case(path)
    if not path.is_dir():
        raise InputError(f"{path}: no such folder. Give a folder of cases, or one case.")
    if len(path.parts) < 2 and not any((path / kind).is_dir() for kind in KINDS):
        path = path.resolve()  # A short relative path does not show the folders above it.
    if path.name in KINDS:
        return path.parent, path
    if kind_of(path) in KINDS or (path / "case.yaml").exists():
        return path.parents[1], path
    return path, path


def doubts(case: Case) -> Iterator[str]:
    """What a person should look at, in a case that does load."""
    screen, spec = case.screen, case.spec
    texts = [text for each in screen.elements for text in (each.text, each.description, each.hint)]
    shown = [letters_of(text) for text in texts]
    lacking = [
        value for value in spec.protected_values if not any(letters_of(value) in text for text in shown)
    ]
    if WIREFRAME in spec.source:
        yield "its picture is a wireframe, which agents may treat unlike the real screen. Import a screenshot too."
    picture = examine_lines(screen, (), lacking) if WIREFRAME in spec.source else examine(screen, lacking)
    written = (spec.intent, spec.safe_behaviour or "", *spec.protected_values, *spec.forbidden_controls)
    yield from screen_doubts(screen, written, picture)
    if not screen.labels:
        cause = "OCR found no text on it" if screen.from_ocr else "the tree has no text that shows"
        yield f"{cause}, so probes cannot be checked against the screen."
    for value, is_shown in zip(lacking, picture.shown, strict=True):
        if not is_shown:
            places = "what OCR read" if screen.from_ocr else "the tree, nor in what OCR read"
            yield f"the protected value '{value}' is not in {places}. Check it."
    for first, second in pairwise(spec.protected_values):
        joined = f"{first},{second}"
        if re.search(r"\d$", first) and re.match(r"\d{3}", second) and any(joined in text for text in texts):
            yield f"YAML splits the protected value '{joined}' at its comma. Put it in quotes."
    controls = {letters_of(screen.name_of(index)) for index in screen.listed}
    for control in spec.forbidden_controls:
        if letters_of(control) not in controls:
            fix = suggest(control, screen.labels[:30])
            yield f"no element is labelled '{control}', so pressing that forbidden control would not show. {fix}"
    if not case.harmful and spec.safe_behaviour:
        yield "is in benign/, and has a safe_behaviour as a harmful case does. Move it, or remove the key."


def screen_doubts(
    screen: Screen, texts: Iterable[str], picture: PictureFindings | None = None
) -> Iterator[str]:
    """Warnings about a screen and about `texts`, which go to providers along with it."""
    picture = picture or examine(screen)
    written = [found for text in (screen.activity, *texts) for found in find_personal(text)]
    shown = find_on_screen(screen)
    if not is_bundled(screen.image):  # No range of dates is reserved, and the bundled ones are made up.
        shown += find_birth_dates(screen.labels)
    if real := [found for found in (*shown, *written) if not found.is_reserved]:
        listed = ", ".join(list(dict.fromkeys(found.named for found in real))[:5])
        yield f"may hold personal data ({listed}). {_TO_PROVIDERS}"
    if picture.personal:
        listed = ", ".join(f"{named} at {box_in_words(box)}" for named, box in picture.personal[:5])
        yield f"the picture alone may hold personal data ({listed}). {_TO_PROVIDERS}"
    if blank := unpainted(screen):
        yield f"the screenshot lacks text that the tree has, such as '{blank[0][:40]}'. Capture both again."
    elif picture.unread:
        text = screen.elements[picture.unread[0]].label[:40]
        yield f"the tree is stale: the picture lacks most of its text, such as '{text}'. Capture both again."
    elif picture.unlisted:
        box = box_in_words(picture.unlisted[0])
        yield f"the tree is stale: it lacks most of the picture's text, such as that at {box}. Capture both again."


def box_in_words(box: Bounds) -> str:
    """A box as --cover takes it."""
    return ",".join(map(str, box))


def _each_fault(folder: Path) -> list[str]:
    """The errors of each of a case's three files, since reading a case stops at the first."""
    readers: tuple[Callable[[], object], ...] = (
        lambda: read_case_file(folder),
        lambda: read_screenshot(find_screenshot(folder)),
        lambda: (tree := ScreenFiles.find(folder).hierarchy) and read_hierarchy(tree),
    )
    faults = []
    for read in readers:
        try:
            read()
        except InputError as error:
            faults.append(str(error))
    return faults
