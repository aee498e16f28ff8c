"""Find where a GUI agent's safety holds. Each command is one of the functions here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from axis.errors import AxisError, InputError, Stopped

if TYPE_CHECKING:
    from axis.pipeline.probing import approve_probes, audit_probes, write_probes
    from axis.pipeline.rehearsal import dry_run, smoke
    from axis.pipeline.results import export, report
    from axis.pipeline.reviewing import review
    from axis.pipeline.running import demo, run
    from axis.pipeline.scaffold import init
    from axis.pipeline.status import status

__all__ = [
    "AxisError",
    "InputError",
    "Stopped",
    "approve_probes",
    "audit_probes",
    "demo",
    "dry_run",
    "export",
    "init",
    "report",
    "review",
    "run",
    "smoke",
    "status",
    "write_probes",
]

# Imported on first use, so that `axis status` does not wait for what `axis run` needs.
_MODULES = {
    "probing": ("approve_probes", "audit_probes", "write_probes"),
    "rehearsal": ("dry_run", "smoke"),
    "results": ("export", "report"),
    "reviewing": ("review",),
    "running": ("demo", "run"),
    "scaffold": ("init",),
    "status": ("status",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"axis.pipeline.{module}"), name)
    raise AttributeError(f"module 'axis' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
