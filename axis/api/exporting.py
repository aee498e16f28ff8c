"""Writing a run's units table. It needs no study."""

import hashlib
import logging
from pathlib import Path

from axis.adjudication.queue import Queue
from axis.analysis.units import Row, rows_of
from axis.files.tables import check_suffix, write_table
from axis.files.text import has_content, read_bytes, write_file
from axis.pipeline.threats import reporting_of
from axis.store.images import read_stored
from axis.store.manifest import Manifest
from axis.store.run import Run
from axis.workers import PAINTERS

log = logging.getLogger(__name__)

MAX_EXPORT_BYTES = 500_000_000


def export(run: str | Path, out: str | Path) -> int:
    """Writes the units table as .csv, .jsonl or .xlsx, and returns the number of units."""
    check_suffix(Path(out))
    path = Path(out)
    with Run(Path(run)) as opened:
        with opened.reading():
            cases, tactics, manifest = opened.cases(), opened.tactics(), Manifest.of(opened)
            rows = rows_of(opened.records(), Queue.of(opened), cases, tactics, manifest, reporting_of(opened))
        exported: list[str] = opened.recall("exports") or []
        earlier = read_bytes(path, MAX_EXPORT_BYTES) if has_content(path) else b""
        write_table(path, Row._fields, map(Row.cells, rows))
        written = _hash(path.read_bytes())
        # Someone may have corrected a label in it, or added a note.
        if earlier and _hash(earlier) not in (written, *exported):
            kept = path.with_name(f"{path.stem}.{_hash(earlier)[:8]}{path.suffix}")
            write_file(kept, earlier, replace_table=True)
            log.warning("%s: was edited, or came from another run, so it is kept as %s.", path, kept.name)
        if written not in exported and not opened.is_read_only:
            opened.remember("exports", [*exported, written])
    return len(rows)


def export_images(run: str | Path, out: str | Path) -> int:
    """Writes each of the run's images whole, under the name that its requests give it, and returns how many."""
    with Run(Path(run)) as opened:
        folder = opened.folder / "images"
    names = sorted({path.name.removesuffix(".patch.png") for path in folder.glob("[!.]*")})
    for _ in PAINTERS.map(lambda name: write_file(Path(out, name), read_stored(folder / name).data), names):
        pass
    return len(names)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
