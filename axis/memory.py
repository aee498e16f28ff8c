"""Keeps the cycle collector from scanning what is no garbage, and the allocator from hoarding what is."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def bulk() -> Iterator[None]:
    """Pauses the cycle collector. Rows hold no cycles, and scanning them as they pile up takes a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def give_back() -> None:
    """glibc keeps the freed memory of decoded screenshots, hundreds of MB of it, until it is told not to."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@contextmanager
def settled() -> Iterator[None]:
    """Hides what exists already. Full scans are then quick and frequent, and free each request's image sooner."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
