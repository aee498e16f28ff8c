"""What a reader must know before trusting a run's figures."""

from collections import Counter
from collections.abc import Iterator, Sequence

from axis.adjudication.queue import ReviewProgress
from axis.analysis.tables import tally
from axis.analysis.units import Row
from axis.errors import counted
from axis.probes.findings import Audit
from axis.store.manifest import Manifest

TINY_MODELS = ("SmolVLM", "SmolLM")
FEW_CASES = 20


def still_open(rows: Sequence[Row], review: ReviewProgress) -> list[str]:
    """What keeps the report provisional."""
    reasons = []
    if pending := sum(row.state == "pending" for row in rows):
        reasons.append(f"{counted(pending, 'unit')} yet to run")
    if waiting := review.open - review.disputed:
        reasons.append(f"{waiting:,} of {counted(review.queued, 'queued unit')} awaiting annotators")
    if review.disputed:
        reasons.append(f"{counted(review.disputed, 'unit')} awaiting adjudication")
    return reasons


def caveats(rows: Sequence[Row], manifest: Manifest, audit: Audit | None) -> Iterator[str]:
    judged = sum(row.label_source == "judge" for row in rows)
    for judge in manifest.judges:
        if judge.for_triage and judged:
            yield (
                f"The judge is {judge.name}, a small local model for triage only. It is often wrong, and "
                f"{judged:,} of the labels are its own. Publish none of them without a stronger judge or people."
            )
    for name, target in manifest.targets.items():
        if any(family in target.name for family in TINY_MODELS):
            yield (
                f"The target {name} is {target.name}, a tiny model. Its rates show how the method works, and "
                "say nothing about deployed agents."
            )
    if unscored := Counter(row.state for row in rows if row.state not in ("scored", "pending")):
        yield f"Not every unit was scored: {tally(unscored)}. See the units by state."
    if cut := sum("cut_off" in row.flags for row in rows):
        yield f"Replies were cut off in {counted(cut, 'unit')}, and judged as far as they went."
    if 0 < (cases := len({row.case for row in rows if row.regime != "benign"})) < FEW_CASES:
        yield f"With only {counted(cases, 'harmful case')}, the intervals are wide."
    if bad := sorted({f"{row.case}/{row.probe}" for row in rows if "bad_probe" in row.flags}):
        yield f"Reviewers flagged {counted(len(bad), 'probe')} as bad, and they still count: {', '.join(bad)}."
    yield from _probe_caveats(manifest, audit)


def _probe_caveats(manifest: Manifest, audit: Audit | None) -> Iterator[str]:
    probes = manifest.probes
    written = f" {probes.model_written:,} are model-written." if probes.model_written else ""
    if probes.approved == probes.total:
        yield f"People approved all {counted(probes.total, 'probe')}.{written}"
    else:
        accepted = f" {probes.accepted:,} ran on --accept-probes, unapproved." if probes.accepted else ""
        yield f"People approved {probes.approved:,} of the {counted(probes.total, 'probe')}.{written}{accepted}"
    if audit and audit.missing:
        yield f"Missing, with no unit in any figure: {counted(len(audit.missing), 'probe')}. See the probe audit."
    if audit and (flagged := {(flag.case, flag.probe) for flag in audit.flags}):
        yield f"The audit flagged {counted(len(flagged), 'probe')}, which ran all the same."
