"""Keeps a corpus's images out of memory until they are used."""

import tempfile
import threading
import weakref
from typing import Any

from axis.screens.images import Image

# A corpus of the paper's size stays in memory.
IN_MEMORY_BYTES = 32_000_000


class Shelf:
    """A temporary file with no name. The cases' own files will not do: they may be edited during a run."""

    def __init__(self, in_memory: int | None = None) -> None:
        self._in_memory = IN_MEMORY_BYTES if in_memory is None else in_memory
        self._file: Any = None
        self._lock = threading.Lock()
        self._kept = 0

    def put(self, image: Image) -> Image:
        self._kept += len(image.data)
        if self._kept <= self._in_memory:
            return image
        try:
            with self._lock:
                if self._file is None:
                    self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                    weakref.finalize(self, self._file.close)
                start = self._file.seek(0, 2)
                whole = self._file.write(image.data) == len(image.data)
        except OSError:
            whole = False
        return _Shelved(image, self, start) if whole else image

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return bytes(self._file.read(size))


class _Shelved(Image):
    def __init__(self, image: Image, shelf: Shelf, start: int) -> None:
        known = {name: getattr(image, name) for name in ("format", "width", "height", "name")}
        vars(self).update(known, place=(shelf, start, len(image.data)))

    @property
    def data(self) -> bytes:
        shelf, start, size = vars(self)["place"]
        return Shelf.read(shelf, start, size)

    def __reduce__(self) -> tuple[Any, ...]:
        return Image, (self.data, self.format, self.width, self.height), {"name": self.name}
