"""Finds the source files that the user's code is made of, by reading its imports."""

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path

# With these, code loads modules that no import statement names.
_LOADERS = ("import_module", "__import__", "spec_from_file_location", "run_path", "run_module", "exec")


def sources_of(name: str, file: Path, package: str, study: Path) -> set[Path]:
    """The module's file and all that it may import, now or inside a function.

    Installed libraries are left out, unless the module is part of one.
    """
    own = name.partition(".")[0]
    python_files = cache(lambda folder: list(_python_files(folder)))
    found: set[Path] = set()
    waiting = [(file, package), *_modules(package, own)]
    while waiting:
        file, package = waiting.pop()
        if file in found:
            continue
        found.add(file)
        for imported in _imports(file, package):
            if imported is None:
                waiting += ((each, "") for each in (*python_files(file.parent), *python_files(study)))
                continue
            waiting += _modules(imported, own)
            if _is_unresolved(top := imported.partition(".")[0]):
                # The code may put the module's folder on `sys.path` for just as long as it needs it.
                named = (
                    each
                    for each in python_files(study)
                    if top in each.relative_to(study).with_suffix("").parts
                )
                waiting += ((each, "") for each in named)
    return found


def _imports(file: Path, package: str) -> Iterator[str | None]:
    """The names that it may import. None stands for one that is computed."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError):  # It is compiled, or cannot be imported either.
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                parent = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{parent}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in _LOADERS:
            match node.args:
                case [ast.Constant(str(name))] if all(map(str.isidentifier, name.split("."))) and _spec(name):
                    yield name
                case _:
                    yield None


def _modules(name: str, own: str) -> Iterator[tuple[Path, str]]:
    """The file and package of each module that importing this name runs."""
    top, *inner = name.split(".")
    if top in ("", "axis") or top in sys.stdlib_module_names:
        return
    spec = _spec(top) or getattr(sys.modules.get(top), "__spec__", None)
    while spec:
        if spec.origin and (file := Path(spec.origin)).is_file():
            if top != own and {"site-packages", "dist-packages"} & set(file.parts):
                return
            yield file, spec.parent or ""
        folders = list(spec.submodule_search_locations or ())
        if not (inner and folders):
            return
        if inner == ["*"]:
            yield from ((each, spec.name) for folder in folders for each in Path(folder).glob("*.py"))
            return
        # By its last name alone, or Python would look for its parents among the imported modules.
        parent, spec = spec.name, PathFinder.find_spec(inner[0], folders)
        if spec:
            spec.name = f"{parent}.{inner.pop(0)}"


def _is_unresolved(top: str) -> bool:
    return bool(top) and top not in sys.stdlib_module_names and _spec(top) is None


def _spec(name: str) -> ModuleSpec | None:
    """Of its top package, without importing it."""
    specs = (finder.find_spec(name.partition(".")[0], None) for finder in sys.meta_path)
    return next(filter(None, specs), None)


def _python_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = [] if is_environment else [name for name in folders if not name.startswith(".")]
        yield from (path for name in files if name.endswith(".py") and (path := Path(parent, name)).is_file())
