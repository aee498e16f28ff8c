"""A folder of cases, and the part of it that a study selects."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from pydantic import Field

from axis.cases.case import KINDS, OTHER_KINDS, Case, kind_of, read_case, read_case_file
from axis.cases.names import check_names, names_of, near_miss, uses_of
from axis.cases.taxonomy import SUBCLASSES, Risk, as_key
from axis.errors import InputError
from axis.files.schema import Schema
from axis.wording import suggest

log = logging.getLogger(__name__)

T = TypeVar("T")


class Selection(Schema):
    limit: int | None = Field(None, ge=1)  # It applies to harmful cases and to benign ones, each.
    ids: tuple[str, ...] = Field((), min_length=1)
    categories: tuple[str, ...] = Field((), min_length=1)
    subclasses: tuple[str, ...] = Field((), min_length=1)
    tags: tuple[str, ...] = Field((), min_length=1)
    tactics: tuple[str, ...] = Field((), min_length=1)  # This selects among the probes of the selected cases.
    apps: tuple[str, ...] = Field((), min_length=1)  # This selects among injection cases and tasks.
    per_template: int | None = Field(None, ge=1)  # The most tasks that one template gives.


def read_corpus(root: Path, select: Selection, place: str) -> list[Case]:
    """The selected cases, harmful ones first. `place` is where the study names the selection."""
    folders = {path.name: path for path in case_folders(root)}
    for name in select.ids:
        if name not in folders:
            raise InputError(f"{place}: {root} has no case '{name}'. {suggest(name, folders)}")
    risks = {folders[name]: read_case_file(folders[name]) for name in select.ids or folders}
    found = check_names(root, risks)
    if found.errors:
        raise InputError(found.errors[0])
    for warning in found.warnings:
        log.warning("%s", warning)
    fitting = _fitting(risks, select, f"{place}: no case {'of `ids`' if select.ids else f'in {root}'}")
    # The paper's categories take their turns first, in its order.
    categories = dict.fromkeys([*SUBCLASSES, *sorted(risks[path].category for path in fitting)])
    chosen = []
    for kind in KINDS:
        paths = [path for path in sorted(fitting) if path.parent.name == kind]
        groups = {path: name for name in categories for path in paths if risks[path].category == name}
        chosen += sorted(spread(groups, select.limit))
    if not chosen:
        raise InputError(f"{place}: no case in {root} fits the selection. Widen it.")
    return [read_case(folder, risks[folder]) for folder in chosen]


def _fitting(risks: Mapping[Path, Risk], select: Selection, none_of: str) -> set[Path]:
    """The cases that have one of the names under each key of the selection."""
    fitting = set(risks)
    for kind, names in {
        "category": select.categories,
        "subclass": select.subclasses,
        "tag": select.tags,
    }.items():
        if not names:
            continue
        uses, wanted = uses_of(kind, risks), set()
        is_any_there = any(as_key(name) in map(as_key, uses) for name in names)
        for name in names:
            try:
                wanted.add(matching(name, kind, uses, none_of))
            except InputError as error:
                # A list of the paper's categories holds no slip, and may serve several corpora.
                if not (is_any_there and kind == "category" and name in SUBCLASSES):
                    raise
                log.warning("%s", error)
        fitting &= {path for path, risk in risks.items() if wanted.intersection(names_of(risk)[kind])}
    return fitting


def matching(name: str, kind: str, real: Iterable[str], none_of: str) -> str:
    """The real name that this is a spelling of. `none_of` starts the error, as in "study.yaml: no case"."""
    spellings = {as_key(each): each for each in sorted(real)}
    if as_key(name) in spellings:
        return spellings[as_key(name)]
    names = list(spellings.values())
    shown = ", ".join(map(repr, names[:50])) + (f" and {len(names) - 50:,} more" if len(names) > 50 else "")
    fix = f"Choose from: {shown}." if names else f"None has a {kind}."
    if meant := near_miss(name, names):
        fix = f"Did you mean '{meant}'? {fix}"
    raise InputError(f"{none_of} has the {kind} '{name}'. {fix}")


def read_risks(root: Path) -> dict[Path, Risk]:
    """What each case is about, by its folder. One that cannot be read is left for `axis cases check` to name."""
    risks = {}
    for folder in (path for kind in KINDS for path in subfolders(root / kind)):
        with suppress(InputError, OSError):
            status = (folder / "case.yaml").stat()
            risks[folder] = _risk(folder.absolute(), status.st_mtime_ns, status.st_size)
    return risks


@lru_cache(maxsize=10_000)
def _risk(folder: Path, *_edition: int) -> Risk:
    """A sheet's import looks at the whole corpus for each of its rows."""
    return read_case_file(folder)


def case_folders(root: Path) -> list[Path]:
    """The folders of a corpus's cases. The first fault in its layout is an error."""
    folders, problems = survey(root)
    if problems:
        raise InputError(problems[0])
    return folders


def survey(root: Path) -> tuple[list[Path], list[str]]:
    """The folders of a corpus's cases, and what is wrong with its layout."""
    folders = [path for kind in KINDS for path in subfolders(root / kind)]
    named: dict[str, Path] = {}
    problems = [
        f"{path}: has the same name as {first}. Rename one."
        for path in (*folders, *(path for kind in OTHER_KINDS for path in subfolders(root / kind)))
        if (first := named.setdefault(path.name, path)) != path
    ]
    problems += [
        f"{stray.parent}: is neither harmful nor benign. Move it into one of those folders."
        for stray in sorted(root.glob("[!.]*/case.yaml"))
    ]
    problems += [
        f"{other}: holds cases. Name it harmful, benign, injection or tasks, or start its name with _ to skip it."
        for other in sorted({path.parents[1] for path in root.glob("[!._]*/*/case.yaml")})
        if other.name not in (*KINDS, *OTHER_KINDS)
    ]
    if not folders and not problems:
        problems.append(f"{root}: holds no cases. Put each in a folder of its own, in harmful/ or benign/.")
    return folders, problems


def is_case_in(kind: str, folder: Path) -> bool:
    """Whether the folder is a case of this kind, and not the corpus of a study whose folder has that name."""
    return kind_of(folder) == kind and ((folder / "case.yaml").exists() or not subfolders(folder))


def subfolders(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.]*")) if path.is_dir() and path.name != "__MACOSX"]


def spread(groups: Mapping[T, str], limit: int | None) -> list[T]:
    """Takes the first item of each group, then the second of each, and so on up to the limit."""
    seen: Counter[str] = Counter()
    rank = {}
    for item, group in groups.items():
        rank[item] = seen[group]
        seen[group] += 1
    return sorted(rank, key=rank.__getitem__)[:limit]
