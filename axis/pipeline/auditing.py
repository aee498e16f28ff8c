"""Audits a study's probes, and keeps the result with the run."""

import json
import logging
from contextlib import suppress
from dataclasses import asdict, replace

from axis.errors import AxisError
from axis.files.text import write_file
from axis.models.calls import Calls
from axis.models.gateway import Gateway
from axis.probes.author import AUDIT_FOLDER
from axis.probes.drafts import Drafts
from axis.probes.findings import UNCHECKED, Audit, Flag
from axis.probes.probe import P, Probe
from axis.store import keys
from axis.store.manifest import Manifest
from axis.store.run import Run
from axis.study.connections import Connections
from axis.study.study import Study
from axis.version import VERSION
from axis.wording import counted

log = logging.getLogger(__name__)

LAST = "last.json"


def measure(study: Study[P], drafts: Drafts[P]) -> Audit:
    """The last audit is kept beside the probes, which spares the next run its libraries."""
    own = study.folder and study.folder / AUDIT_FOLDER
    subject = _subject(drafts, VERSION)
    if own:
        with suppress(OSError, ValueError, LookupError, TypeError):
            last = json.loads((own / LAST).read_bytes())
            if last["of"] == subject:
                return replace(Audit.from_json(last["audit"]), missing=drafts.missing)

    log.info(
        "Auditing %s.", counted(len(drafts.probes), "probe") if drafts.probes else "the cases' own texts"
    )
    found = drafts.author.audit(list(drafts.cases.values()), drafts.probes)
    if own:
        with suppress(AxisError):  # A folder that cannot be written only costs time.
            write_file(own / LAST, json.dumps({"of": subject, "audit": asdict(found)}))
    return replace(found, missing=drafts.missing)


async def add_fidelity(
    study: Study[P], drafts: Drafts[P], gateway: Gateway, audit: Audit, probes: list[tuple[P, Probe]]
) -> Audit:
    """The audit with the findings of the study's auditor on these probes."""
    if not ((auditor := study.auditor) and probes):
        return audit
    found: list[Flag] = []

    async def check(pair: tuple[P, Probe]) -> None:
        case, probe = pair
        judge = Calls(gateway, f"probes/{case.id}/{probe.id}").model(auditor, "audit")
        if flag := await drafts.author.check_fidelity(judge, case, probe):
            found.append(flag)

    await gateway.each(probes, check, study.spec.concurrency)
    flags = sorted([*audit.flags, *found], key=lambda flag: (flag.case, flag.probe))
    return replace(
        audit,
        flags=[flag for flag in flags if flag.check != UNCHECKED],
        unchecked=[flag for flag in flags if flag.check == UNCHECKED],
        fidelity_judge=auditor.display_name,
    )


async def audit_drafts(connections: Connections, drafts: Drafts[P]) -> Audit:
    """The run's stored audit if it still holds, and otherwise a new one."""
    study = connections.study
    if not drafts.cases:  # Tasks hold their own texts.
        return Audit("", None, [], [], [])
    found = stored_audit(connections.run, drafts) or measure(study, drafts)
    if not (study.panel.reader or _rewriter_checks(study, connections.run, drafts)):
        return found
    # The answers on earlier drafts are stored, so only new texts cost a call.
    to_check = drafts.unapproved
    if found.fidelity_judge:
        failed = {(flag.case, flag.probe) for flag in found.unchecked}
        to_check = [(case, probe) for case, probe in drafts.probes if (case.id, probe.id) in failed]
    return await add_fidelity(study, drafts, connections.gateway, found, to_check)


def _rewriter_checks(study: Study[P], run: Run, drafts: Drafts[P]) -> bool:
    """Only in a run in which it has written. Another run of its probes needs neither its key nor its server."""
    last = run.recall("audit")
    checked_by = Audit.from_json(last["audit"]).fidelity_judge if last else None
    return bool(study.rewriter and (drafts.written or checked_by == study.rewriter.display_name))


def stored_audit(run: Run, drafts: Drafts[P]) -> Audit | None:
    """The run's audit, if nothing that it rests on has changed. An upgrade does not pay for it again."""
    stored, versions = run.recall("audit"), {VERSION, Manifest.of(run).version}
    if stored and any(stored["of"] == _subject(drafts, version) for version in versions):
        return replace(Audit.from_json(stored["audit"]), missing=drafts.missing)
    return None


def store_audit(run: Run, drafts: Drafts[P], audit: Audit) -> None:
    run.remember("audit", {"of": _subject(drafts, VERSION), "audit": asdict(audit)})


def _subject(drafts: Drafts[P], version: str) -> str:
    return keys.audit(drafts.author.audited(list(drafts.cases.values()), drafts.probes), version)
