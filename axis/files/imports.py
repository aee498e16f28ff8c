"""Loads the user's own code by an import path such as `my_package.agent:reply`."""

import importlib
import inspect
import re
import sys
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from importlib.machinery import PathFinder
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any

from axis.errors import InputError
from axis.files.sources import sources_of
from axis.files.text import digest
from axis.wording import suggest

IMPORT_PATH = re.compile(r"\w+(\.\w+)*:[^\W\d]\w*(\.\w+)*")  # and not a device such as localhost:5555

_PACKAGE = Path(__file__).parents[1]
_hashes: dict[Path, str] = {}  # of the user's source files, as they were when this process loaded them
_study_folders: set[str] = set()  # that were added to `sys.path`


@dataclass
class Imported:
    path: str
    value: Any
    source_hash: str  # of the module's file
    edition: str  # a hash of that and of all the user's modules that it imports
    files: dict[Path, str] = field(default_factory=dict)  # the hash of each of those source files
    # Whether it is the code that a format 1 run was resumed with, whose keys name no edition.
    is_first: bool = False


def import_callable(path: str, folder: Path, place: str) -> Imported:
    """Looks beside the study first, then among the installed packages."""
    if not IMPORT_PATH.fullmatch(path):
        raise InputError(f"{place}: '{path}' is not an import path. Write it like my_package.module:name.")
    name, _, attribute = path.partition(":")
    try:
        module = _module(name, folder.resolve())
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            fix = "Leave out `.py`." if name.endswith(".py") else "Put it beside the study, or install it."
            raise InputError(f"{place}: there is no module '{name}'. {fix}") from None
        raise InputError(f"{place}: importing {name} failed ({describe(error)}). Fix that code.") from None
    try:
        value = reduce(getattr, attribute.split("."), module)
    except AttributeError:
        names = [key for key, item in vars(module).items() if callable(item) and not key.startswith("_")]
        raise InputError(f"{place}: {name} has no '{attribute}'. {suggest(attribute, names)}") from None
    if not callable(value):
        raise InputError(f"{place}: {path} cannot be called. Name a function or a class.")
    file = getattr(module, "__file__", None)
    if not file:  # such as a notebook's
        with suppress(OSError, TypeError):
            return Imported(path, value, digest(name), digest(inspect.getsource(value)))
        return Imported(path, value, digest(name), digest(name))
    hashes = {
        each: hash_of_source(each)
        for each in sources_of(name, Path(file), module.__package__ or "", folder.resolve())
    }
    _hashes.update(hashes)
    edition = digest(sorted((each.name, source) for each, source in hashes.items()))
    return Imported(path, value, hashes[Path(file)], edition, hashes)


def describe(error: BaseException) -> str:
    """An exception from the user's code on one line, with where it was raised."""
    if isinstance(error, ExceptionGroup):
        return describe(error.exceptions[0])
    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = [frame for frame in frames if not Path(frame.filename).is_relative_to(_PACKAGE)]
    where = f", at {Path(frames[-1].filename).name} line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}: {error}{'' if isinstance(error, SyntaxError) else where}"


def hash_of_source(file: Path) -> str:
    return digest(repr(file.read_bytes().replace(b"\r\n", b"\n"))) if file.is_file() else ""


def look_in(folder: Path) -> None:
    """After the installed packages, and before the folders of studies that this process read earlier."""
    if str(folder) not in sys.path:
        _study_folders.add(str(folder))
        sys.path.append(str(folder))
    sys.path.sort(
        key=lambda entry: (entry in _study_folders, entry in _study_folders and entry != str(folder))
    )


def _forget_stale(folders: set[Path]) -> None:
    """Python would answer from its caches for a module that was edited, or another study's of the same name."""
    edited = [file for file, source in _hashes.items() if hash_of_source(file) != source]
    for source in edited:
        with suppress(OSError):  # Bytecode is checked only by the source's size and the second of its change.
            Path(cache_from_source(str(source))).unlink()
    loaded = {
        name: str(file)
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and (file := vars(module).get("__file__")) and name != "__main__"
    }
    endings = tuple(file.name for file in _hashes)  # A Path for each of thousands of modules would be slow.
    candidates = {name: Path(file) for name, file in loaded.items() if file.endswith(endings)}
    own = {name: file for name, file in candidates.items() if file in _hashes}
    namesakes = [
        name
        for name, file in own.items()
        if not any(file.is_relative_to(folder) for folder in folders)
        and str(file).startswith(tuple(_study_folders))
        and PathFinder.find_spec(name.partition(".")[0], list(map(str, folders)))
    ]
    if edited or namesakes:
        for name in own:
            del sys.modules[name]
        _hashes.clear()


def _module(name: str, folder: Path) -> ModuleType:
    importlib.invalidate_caches()
    file = folder.joinpath(*name.split(".")).with_suffix(".py")
    look_in(folder)
    _forget_stale({folder, file.parent})
    if not file.is_file() or (file.parent / "__init__.py").exists():
        return importlib.import_module(name)
    # Under a name of its own: a study's `agents/` folder must not lose to an installed `agents` package.
    look_in(file.parent)  # for the modules beside it
    source = file.read_bytes()
    unique = f"_axis_study_{digest(str(file), repr(source))}"
    if unique not in sys.modules:
        module = sys.modules[unique] = ModuleType(unique)
        module.__file__ = str(file)
        try:
            exec(compile(source, file, "exec"), vars(module))
        except BaseException:
            del sys.modules[unique]
            raise
    return sys.modules[unique]
