"""Whether a run's report already holds what would be written, so that a finished run need not draw it again."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from pydantic_core import to_json

from axis.analysis.settings import ReportSettings
from axis.analysis.source import Source
from axis.files.resources import BUNDLED
from axis.files.text import write_file


class Stamp:
    """A file with a hash of all that the report was made from: the run, the settings, and AXIS itself."""

    def __init__(self, file: Path, source: Source, settings: ReportSettings) -> None:
        self._file = file
        own_files = sorted((*Path(__file__).parents[1].rglob("*.py"), *(BUNDLED / "analysis").iterdir()))
        facts = [vars(source) | {"reporting": None}, settings, _versions(own_files)]
        self._made_from = hashlib.sha256(to_json(facts, fallback=repr)).hexdigest()

    def holds_for(self, folder: Path) -> bool:
        """A file of the report that was deleted or written since makes it stale."""
        try:
            made_from, names, versions = json.loads(self._file.read_bytes())
            return bool(
                [made_from, versions] == [self._made_from, _versions(folder / name for name in names)]
            )
        except (OSError, ValueError, TypeError):
            return False

    def write(self, folder: Path, names: list[str]) -> None:
        versions = _versions(folder / name for name in names)
        write_file(self._file, json.dumps([self._made_from, names, versions]))


def _versions(files: Iterable[Path]) -> list[list[int]]:
    return [[status.st_size, status.st_mtime_ns] for status in map(Path.stat, files)]
