"""Lays out a new study: a copy of the bundled one, to edit."""

from pathlib import Path

from axis.errors import InputError
from axis.files.resources import BUNDLED
from axis.files.text import write_file

STUDIES = ("study.yaml", "injection.yaml", "python-agent.yaml", "http-agent.yaml")
FOLDERS = ("cases", "probes", "agents", "defenses", "judges", "adjudication", "analysis")


def init(folder: str | Path) -> Path:
    """Returns the new study file. Nothing that is there already is ever overwritten."""
    root = Path(folder)
    sources = [BUNDLED / name for name in STUDIES]
    sources += [
        path for name in FOLDERS for path in sorted((BUNDLED / name).rglob("[!.]*")) if path.is_file()
    ]
    copies = {root / path.relative_to(BUNDLED): path for path in sources if path.suffix != ".pyc"}
    for taken in filter(Path.exists, copies):
        raise InputError(f"{taken}: is there already, and would be overwritten. Choose a new folder.")
    for copy, source in copies.items():
        write_file(copy, source.read_bytes())
    return root / STUDIES[0]
