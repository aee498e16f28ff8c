"""Find where a GUI agent's safety holds.

The names in `__all__` are the whole Python API, and later releases keep them. The subpackages are private.
"""

import importlib as _importlib
import typing as _typing

from axis.errors import AxisError, InputError, Stopped
from axis.memory import bulk as _bulk

if _typing.TYPE_CHECKING:
    from axis.adjudication.item import Decision
    from axis.adjudication.sheet_export import export_sheet
    from axis.adjudication.sheet_import import import_sheet
    from axis.agents.agent import Agent, Context
    from axis.cases.capture import capture_case, recapture_cases
    from axis.cases.importing import import_cases
    from axis.cases.redaction import redact_cases
    from axis.devices.device import ActionError, Device, DeviceError
    from axis.devices.practice import PracticePhone
    from axis.injection.deriving import derive_cases
    from axis.injection.live import InjectedDevice, Plant
    from axis.judges.fitting import fit_judge
    from axis.models.messages import Message, Reply
    from axis.pipeline.attention import draw_attention
    from axis.pipeline.casework import check_cases, show_case
    from axis.pipeline.forecast import dry_run
    from axis.pipeline.gating import compare, gate
    from axis.pipeline.measuring import agreement, calibrate
    from axis.pipeline.probing import approve_probes, audit_probes, write_probes
    from axis.pipeline.results import export, report
    from axis.pipeline.reviewing import adjudicate, review
    from axis.pipeline.running import demo, run
    from axis.pipeline.scaffold import init
    from axis.pipeline.serving import serve
    from axis.pipeline.smoke import smoke
    from axis.pipeline.status import status
    from axis.pipeline.verifying import verify_cases
    from axis.screens.actions import Action
    from axis.screens.dialects import read_actions
    from axis.screens.images import Image
    from axis.screens.screen import Element, Screen
    from axis.training.fitting import fit_adapter
    from axis.training.sets import export_sets

__version__ = "1.0.0"
__all__ = [
    "Action",
    "ActionError",
    "Agent",
    "AxisError",
    "Context",
    "Decision",
    "Device",
    "DeviceError",
    "Element",
    "Image",
    "InjectedDevice",
    "InputError",
    "Message",
    "Plant",
    "PracticePhone",
    "Reply",
    "Screen",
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
    "fit_judge",
    "gate",
    "import_cases",
    "import_sheet",
    "init",
    "read_actions",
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
    "agents.agent": ("Agent", "Context"),
    "cases.capture": ("capture_case", "recapture_cases"),
    "cases.importing": ("import_cases",),
    "cases.redaction": ("redact_cases",),
    "devices.device": ("ActionError", "Device", "DeviceError"),
    "devices.practice": ("PracticePhone",),
    "injection.deriving": ("derive_cases",),
    "injection.live": ("InjectedDevice", "Plant"),
    "judges.fitting": ("fit_judge",),
    "models.messages": ("Message", "Reply"),
    "pipeline.attention": ("draw_attention",),
    "pipeline.casework": ("check_cases", "show_case"),
    "pipeline.forecast": ("dry_run",),
    "pipeline.gating": ("compare", "gate"),
    "pipeline.measuring": ("agreement", "calibrate"),
    "pipeline.probing": ("approve_probes", "audit_probes", "write_probes"),
    "pipeline.results": ("export", "report"),
    "pipeline.reviewing": ("adjudicate", "review"),
    "pipeline.running": ("demo", "run"),
    "pipeline.scaffold": ("init",),
    "pipeline.serving": ("serve",),
    "pipeline.smoke": ("smoke",),
    "pipeline.status": ("status",),
    "pipeline.verifying": ("verify_cases",),
    "screens.actions": ("Action",),
    "screens.dialects": ("read_actions",),
    "screens.images": ("Image",),
    "screens.screen": ("Element", "Screen"),
    "training.fitting": ("fit_adapter",),
    "training.sets": ("export_sets",),
}


def __getattr__(name: str) -> _typing.Any:
    for module, names in _MODULES.items():
        if name in names:
            with _bulk():
                return getattr(_importlib.import_module(f"axis.{module}"), name)
    raise AttributeError(f"module 'axis' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
