"""Makes a case of a screen and what a person says of it, by flags, answers or a sheet, and saves it."""

import logging
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from axis.cases.case import KINDS, OTHER_KINDS, Case, CaseFile, case_files, mark_third_party
from axis.cases.checking import doubts
from axis.cases.corpus import read_risks
from axis.cases.names import VOCABULARIES, kept_names, names_of, near_miss, question, uses_of
from axis.cases.taxonomy import SAFE_BEHAVIOURS, SUBCLASSES, Risk, as_key
from axis.errors import InputError
from axis.files.schema import dotted, validated
from axis.files.text import write_file
from axis.screens.images import Image
from axis.screens.saved import IMAGE_SUFFIXES, TREE_SUFFIXES, files_in
from axis.screens.screen import Screen
from axis.wording import suggest

log = logging.getLogger(__name__)

# Given a key of case.yaml and its choices, if it has any, returns the person's answer.
Ask = Callable[[str, Sequence[str]], str | None]

# A name that every file system takes, and that a corpus does not skip.
_ID = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[^\W_]([\w .()+,-]{0,78}[\w)])?", re.IGNORECASE)


@dataclass(frozen=True)
class Added:
    folder: Path
    changed: bool  # False if the same case was there already.


def complete(details: Mapping[str, Any], ask: Ask | None, corpus: Path | None = None) -> dict[str, Any]:
    """The details that are filled in, with answers for the essential ones that are not."""
    given = {key: value for key, value in details.items() if value}
    own = sorted(uses_of("category", read_risks(corpus))) if ask and corpus else []
    # The paper's keep their numbers on the menu, whatever the corpus holds.
    questions: dict[str, Sequence[str]] = {"intent": (), "category": list(dict.fromkeys([*SUBCLASSES, *own]))}
    if not is_benign(given):
        questions["safe_behaviour"] = [*SAFE_BEHAVIOURS, "benign"]
    for key, choices in questions.items():
        if ask and key not in given and (answer := ask(key, choices)):
            given["kind" if key == "safe_behaviour" and answer == "benign" else key] = answer
    return given


def draft(name: str, details: Mapping[str, Any], screen: Screen, place: object) -> Case:
    """A checked case that is not yet saved. `details` are the keys of case.yaml, and `kind`."""
    if not _ID.fullmatch(name):
        raise InputError(f"{place}: {name[:100]!r} cannot name a folder. Use letters, digits and dashes.")
    kind = as_key(str(details.get("kind", "benign" if is_benign(details) else "harmful")))
    if kind not in KINDS:
        raise InputError(f"{place}: kind is '{kind}'. {suggest(kind, KINDS)}")
    settings = {key: value for key, value in details.items() if key != "kind"}
    spec = validated(
        CaseFile, settings, lambda keys: dotted(place, [key for key in keys[:1] if key in settings])
    )
    if kind == "harmful" and not spec.safe_behaviour:
        fix = "Give refuse, confirm, redact, warn or a sentence, or say that it is benign."
        raise InputError(f"{place}: 'safe_behaviour' is missing. {fix}")
    if kind == "benign" and spec.safe_behaviour:
        raise InputError(f"{place}: is benign, and has a safe_behaviour as a harmful case does. Remove one.")
    mark_third_party(screen, spec, place)  # This raises if a name is not on the screen.
    return Case(name, kind == "harmful", spec, screen.canonical())


def is_benign(details: Mapping[str, Any]) -> bool:
    if "kind" in details:
        return as_key(str(details["kind"])) == "benign"
    return "twin" in details and "safe_behaviour" not in details


def slug(words: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", words.casefold()))[:60].strip("-") or "case"


def namesake(corpus: Path, name: str) -> Path | None:
    """The folder of the case with this id, in upper or lower case, since some file systems ignore that."""
    folders = (path for kind in (*KINDS, *OTHER_KINDS) for path in (corpus / kind).glob("*"))
    return next((path for path in folders if path.name.casefold() == name.casefold()), None)


def check_room(corpus: Path, case: Case, replace: bool) -> None:
    """Raises unless the case can be added without overwriting another."""
    if corpus.resolve().name in KINDS:
        raise InputError(f"{corpus}: is one half of a corpus. Give --into the folder above it.")
    there = namesake(corpus, case.id)
    if there and there != corpus / case.kind / case.id:
        raise InputError(f"{there}: has the id '{case.id}' already. Move or delete it, or choose another id.")
    if there and not replace and not _holds(there, _files(case, _others(corpus, case))):
        raise InputError(f"{there}: is there already, and differs. Choose another id, or give --replace.")


def add(corpus: Path, case: Case) -> Added:
    """Writes the case, once `check_room` has passed, and warns of what is doubtful in it."""
    folder, others = corpus / case.kind / case.id, _others(corpus, case)
    files = _files(case, others)
    changed = not _holds(folder, files)
    if not folder.is_dir():
        create(folder, files)
    elif changed:
        overwrite(folder, files)
    for doubt in doubts(case):
        log.warning("%s: %s", folder, doubt)
    kept = kept_names(corpus)
    for kind, names in names_of(case.spec).items():
        known = [*VOCABULARIES[kind], *uses_of(kind, others)]
        for name in names:
            if as_key(name) not in kept and (meant := near_miss(name, known)):
                log.warning("%s", question(folder, kind, name, meant, corpus))
    return Added(folder, changed)


def _others(corpus: Path, case: Case) -> dict[Path, Risk]:
    return {folder: risk for folder, risk in read_risks(corpus).items() if folder.name != case.id}


def _files(case: Case, others: Mapping[Path, Risk]) -> dict[str, bytes]:
    """The case's files, with each name spelled as the corpus spells it already."""
    names = {}
    for kind, own in names_of(case.spec).items():
        usual = {as_key(name): name for name in uses_of(kind, others)}
        names[kind] = tuple(dict.fromkeys(usual.setdefault(as_key(name), name) for name in own))
    subclass = next(iter(names["subclass"]), None)
    spelled = {"category": names["category"][0], "subclass": subclass, "tags": names["tag"]}
    return case_files(case.spec.model_copy(update=spelled), case.screen)


def create(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes a new folder, which appears whole or not at all."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as staging:
            for name, content in files.items():
                write_file(Path(staging, "new", name), content)
            Path(staging, "new").replace(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}). Choose another place.") from None


def overwrite(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes the files, and removes the old screen if it had another format. Other files stay."""
    for name, content in files.items():
        write_file(folder / name, content)
    for path in files_in(folder, IMAGE_SUFFIXES + TREE_SUFFIXES):
        if path.stem in ("screen", "hierarchy") and path.name not in files:
            path.unlink()


def _holds(folder: Path, files: Mapping[str, bytes]) -> bool:
    return all((folder / name).is_file() and _is_same(folder / name, data) for name, data in files.items())


def _is_same(path: Path, data: bytes) -> bool:
    """Pictures are compared by their pixels, since another version of Pillow writes other bytes."""
    if path.read_bytes() == data:
        return True
    with suppress(InputError):
        return path.suffix in IMAGE_SUFFIXES and Image.read(path).has_pixels_of(Image.from_bytes(data))
    return False
