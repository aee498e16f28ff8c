"""Keeps the cycle collector from scanning what is no garbage."""

import gc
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


@contextmanager
def settled() -> Iterator[None]:
    """Hides what exists already. Full scans are then quick and frequent, and free each request's image sooner."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
