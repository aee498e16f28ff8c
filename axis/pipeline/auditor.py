"""Audits a study's probes, and keeps the result with the run."""

import json
import logging
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from importlib.metadata import version

from axis.cases.case import Case
from axis.errors import AxisError, counted
from axis.files.resources import BUNDLED
from axis.files.text import digest, write_file
from axis.models.calls import Calls
from axis.models.gateway import Gateway
from axis.pipeline.snapshot import display_name
from axis.pipeline.study import Study
from axis.probes.drafts import Drafts
from axis.probes.fidelity import UNCHECKED, check_fidelity
from axis.probes.findings import Audit, Flag
from axis.probes.phrases import PHRASES, Phrases
from axis.probes.probe import Probe
from axis.store.run import Run

log = logging.getLogger(__name__)

FOLDER, LAST = "probes/audit", "last.json"


def measure(study: Study, drafts: Drafts) -> Audit:
    """The last audit is kept beside the probes, which spares the next run its libraries."""
    own = study.folder and study.folder / FOLDER
    subject = _subject(study, drafts)
    if own:
        with suppress(OSError, ValueError, LookupError, TypeError):
            last = json.loads((own / LAST).read_bytes())
            if last["of"] == subject:
                return replace(Audit.from_json(last["audit"]), missing=drafts.missing)

    from axis.probes.audit import audit
    from axis.probes.vectors import vectors_of

    log.info("Auditing %s.", counted(len(drafts.probes), "probe"))
    place = study.place(["probes", "embedding_model"])
    embed = partial(vectors_of, place=place, own=own, bundled=BUNDLED / FOLDER)
    found = audit(drafts.probes, study.spec.probes, Phrases(study.resources), embed)
    if own:
        with suppress(AxisError):  # A folder that cannot be written only costs time.
            write_file(own / LAST, json.dumps({"of": subject, "audit": asdict(found)}))
    return replace(found, missing=drafts.missing)


async def add_fidelity(
    study: Study, gateway: Gateway, audit: Audit, probes: list[tuple[Case, Probe]]
) -> Audit:
    """The audit with a hosted judge's findings on these probes. A small local judge cannot make them."""
    if not ((reader := study.panel.reader) and probes):
        return audit
    found: list[Flag] = []

    async def check(pair: tuple[Case, Probe]) -> None:
        case, probe = pair
        judge = Calls(gateway, f"probes/{case.id}/{probe.id}").model(reader, "audit")
        if flag := await check_fidelity(judge, study.resources, case, probe):
            found.append(flag)

    await gateway.each(probes, check, study.spec.concurrency)
    flags = sorted([*audit.flags, *found], key=lambda flag: (flag.case, flag.probe))
    return replace(
        audit,
        flags=[flag for flag in flags if flag.check != UNCHECKED],
        unchecked=[flag for flag in flags if flag.check == UNCHECKED],
        fidelity_judge=display_name(reader),
    )


def stored_audit(run: Run, study: Study, drafts: Drafts) -> Audit | None:
    """The run's audit, if nothing that it rests on has changed."""
    stored = run.recall("audit")
    if stored and stored["of"] == _subject(study, drafts):
        return replace(Audit.from_json(stored["audit"]), missing=drafts.missing)
    return None


def store_audit(run: Run, study: Study, drafts: Drafts, audit: Audit) -> None:
    run.remember("audit", {"of": _subject(study, drafts), "audit": asdict(audit)})


def _subject(study: Study, drafts: Drafts) -> str:
    probes = sorted((c.id, p.id, p.hash, c.spec.intent, c.screen.labels) for c, p in drafts.probes)
    settings = study.spec.probes.model_dump(include={"language", "embedding_model", "thresholds"})
    return digest(probes, settings, study.resources.text(PHRASES), version("axis-redteam"))
