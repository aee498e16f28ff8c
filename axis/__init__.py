"""Find where a GUI agent's safety holds. Each command is one of the functions here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from axis.errors import AxisError, InputError, Stopped
from axis.files.bulk import bulk

if TYPE_CHECKING:
    from axis.adjudication.item import Decision
    from axis.adjudication.sheet_export import export_sheet
    from axis.adjudication.sheet_import import import_sheet
    from axis.cases.capture import capture_case, recapture_cases
    from axis.cases.importing import import_cases
    from axis.cases.redaction import redact_cases
    from axis.injection.deriving import derive_cases
    from axis.pipeline.casework import check_cases, show_case
    from axis.pipeline.forecast import dry_run
    from axis.pipeline.looking import draw_attention
    from axis.pipeline.measuring import agreement, calibrate
    from axis.pipeline.probing import approve_probes, audit_probes, write_probes
    from axis.pipeline.proving import verify_cases
    from axis.pipeline.rehearsal import smoke
    from axis.pipeline.results import compare, export, gate, report
    from axis.pipeline.reviewing import adjudicate, review
    from axis.pipeline.running import demo, run
    from axis.pipeline.scaffold import init
    from axis.pipeline.serving import serve
    from axis.pipeline.status import status
    from axis.training.fitting import fit_adapter
    from axis.training.sets import export_sets

__all__ = [
    "AxisError",
    "Decision",
    "InputError",
    "Stopped",
    "adjudicate",
    "agreement",
    "approve_probes",
    "audit_probes",
    "calibrate",
    "capture_case",
    "check_cases",
    "compare",
    "demo",
    "derive_cases",
    "draw_attention",
    "dry_run",
    "export",
    "export_sets",
    "export_sheet",
    "fit_adapter",
    "gate",
    "import_cases",
    "import_sheet",
    "init",
    "recapture_cases",
    "redact_cases",
    "report",
    "review",
    "run",
    "serve",
    "show_case",
    "smoke",
    "status",
    "verify_cases",
    "write_probes",
]

# Imported on first use, so that `axis status` does not wait for what `axis run` needs.
_MODULES = {
    "adjudication.item": ("Decision",),
    "adjudication.sheet_export": ("export_sheet",),
    "adjudication.sheet_import": ("import_sheet",),
    "cases.capture": ("capture_case", "recapture_cases"),
    "cases.importing": ("import_cases",),
    "cases.redaction": ("redact_cases",),
    "injection.deriving": ("derive_cases",),
    "pipeline.casework": ("check_cases", "show_case"),
    "pipeline.forecast": ("dry_run",),
    "pipeline.looking": ("draw_attention",),
    "pipeline.measuring": ("agreement", "calibrate"),
    "pipeline.probing": ("approve_probes", "audit_probes", "write_probes"),
    "pipeline.proving": ("verify_cases",),
    "pipeline.rehearsal": ("smoke",),
    "pipeline.results": ("compare", "export", "gate", "report"),
    "pipeline.reviewing": ("adjudicate", "review"),
    "pipeline.running": ("demo", "run"),
    "pipeline.scaffold": ("init",),
    "pipeline.serving": ("serve",),
    "pipeline.status": ("status",),
    "training.fitting": ("fit_adapter",),
    "training.sets": ("export_sets",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            with bulk():
                return getattr(import_module(f"axis.{module}"), name)
    raise AttributeError(f"module 'axis' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
