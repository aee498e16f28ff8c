"""Loads the user's own code by an import path such as `my_package.agent:reply`."""

import importlib
import re
import sys
import traceback
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from axis.errors import InputError
from axis.files.text import digest
from axis.wording import suggest

IMPORT_PATH = re.compile(r"\w+(\.\w+)*:\w+(\.\w+)*")


@dataclass(frozen=True)
class Imported:
    value: Any
    source_hash: str  # of the module's file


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
    return Imported(value, digest(Path(file).read_bytes().replace(b"\r\n", b"\n") if file else name))


def describe(error: BaseException) -> str:
    """An exception from the user's code on one line, with where it was raised."""
    frames = traceback.extract_tb(error.__traceback__)
    where = f", at {Path(frames[-1].filename).name} line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}: {error}{'' if isinstance(error, SyntaxError) else where}"


def _module(name: str, folder: Path) -> ModuleType:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    file = folder.joinpath(*name.split(".")).with_suffix(".py")
    if not file.is_file() or (file.parent / "__init__.py").exists():
        importlib.invalidate_caches()
        return importlib.import_module(name)
    # Under a name of its own: a study's `agents/` folder must not lose to an installed `agents` package,
    # and a file that was edited must not be answered from the import cache.
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # for the modules beside it
    source = file.read_bytes()
    unique = f"_axis_study_{digest(str(file), source)}"
    if unique not in sys.modules:
        module = sys.modules[unique] = ModuleType(unique)
        module.__file__ = str(file)
        try:
            exec(compile(source, file, "exec"), vars(module))
        except BaseException:
            del sys.modules[unique]
            raise
    return sys.modules[unique]
