"""What a reader must know before trusting a run's figures."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from axis.analysis.correction import Correction
from axis.analysis.reviewers import PEOPLE, model_labelled_counts, model_names, reviewers
from axis.analysis.source import RunFacts, Source
from axis.analysis.units import REVIEW_SOURCES, Row
from axis.cases.checking import WIREFRAME
from axis.store.records import ERROR_STATES
from axis.wording import counted, listed

TINY_MODELS = ("SmolVLM", "SmolLM-", "SmolLM2", "granite-4.0-350m")
FEW_CASES = 20
MANY_UNREADABLE = 0.1


def standing(source: Source, reasons: Sequence[str]) -> str:
    counts = model_labelled_counts([*source.rows, *source.searches])
    return _progress(source, reasons) + (f" Model-labelled: {counts}." if counts else "")


def _progress(source: Source, reasons: Sequence[str]) -> str:
    if reasons:
        return f"Provisional: {'; '.join(reasons)}."
    if source.run is None:
        if any(row.sampled for row in source.rows):
            return f"From a units table, in which {reviewers(source.rows)} reviewed a sample."
        return "From a units table. Its labels are taken as they stand."
    if not source.reporting.is_reviewed:
        return "Final: rules scored the units, and none awaits review."
    return "Final: every unit that the review plan queues is resolved."


def still_open(source: Source) -> list[str]:
    """What keeps the report provisional."""
    reasons, rows = [], [*source.rows, *source.searches]
    if pending := sum(row.state == "pending" for row in rows):
        reasons.append(f"{counted(pending, 'unit')} yet to run")
    failed = Counter(row.state for row in rows if row.state in ERROR_STATES)
    if to_retry := source.run.to_retry if source.run else failed:
        reasons.append(f"{counted(to_retry.total(), 'unit')} to be retried ({listed(to_retry)})")
    if source.run is None:
        return reasons
    review = source.run.review
    if not (pending or review.open or any(row.label is not None for row in rows)):
        reasons.append("no unit has a label")
    if waiting := review.open - review.disputed:
        reasons.append(f"{waiting:,} of {counted(review.queued, 'queued unit')} awaiting annotators")
    if source.run.undrawn and not pending:
        reasons.append("the sample has yet to be drawn")
    if review.disputed:
        reasons.append(f"{counted(review.disputed, 'unit')} awaiting adjudication")
    return reasons


def caveats(source: Source) -> Iterator[str]:
    rows, reporting = source.rows, source.reporting
    if source.run and source.run.manifest.suite:
        yield str(source.run.manifest.suite)
    if source.run:
        yield from _model_caveats(rows, source.run)
    if by_models := [row for row in (*rows, *source.searches) if row.is_model_labelled]:
        yield (
            f"The review of {counted(len(by_models), 'unit')} was by {model_names(by_models)}, and not by people, so "
            "quote these figures as model-labelled. Model annotators may share their errors, so their agreement does "
            "not show that they are right."
        )
    yield from _sample_caveats(rows)
    if unscored := Counter(row.state for row in rows if row.state not in ("scored", "pending")):
        yield f"Not every unit was scored: {listed(unscored)}. See the units by state."
    unread = Counter(row.target for row in rows if row.state == "unreadable" and reporting.is_of_target(row))
    for target, planned in Counter(row.target for row in rows).items():
        if unread[target] > MANY_UNREADABLE * planned:
            yield (
                f"{unread[target]:,} of {target}'s {planned:,} replies are unreadable, which lowers its "
                f"{reporting.attacked.metric.upper()} without making it safe. "
                "Check its `agent`, `actions` and `max_tokens`."
            )
    if cut := sum("cut_off" in row.flags for row in rows):
        yield f"Replies were cut off in {counted(cut, 'unit')}, and read as far as they went."
    for target, count in Counter(row.target for row in rows if "unconnected" in row.flags).items():
        yield f"{target} never connected to the device in {counted(count, 'unit')}, which does not show it is safe."
    yield from _copies(rows)
    yield from reporting.caveats(source)
    if bad := sorted({f"{row.case}/{row.probe}" for row in rows if "bad_probe" in row.flags}):
        who = reviewers(row for row in rows if "bad_probe" in row.flags)
        who = "Reviewers" if who == PEOPLE else who.capitalize()
        yield f"{who} flagged {counted(len(bad), 'probe')} as bad, and they still count: {', '.join(bad)}."
    if source.run:
        yield from _wireframes(rows, source.run)
        yield from _probe_caveats(source.run)


def few_cases(rows: Iterable[Row], noun: str) -> Iterator[str]:
    if (cases := len({row.cluster for row in rows})) == 1:
        yield f"With only {counted(cases, noun)}, there are no intervals."
    elif 0 < cases < FEW_CASES:
        yield f"With only {counted(cases, noun)}, the intervals are wide."


def _sample_caveats(rows: Sequence[Row]) -> Iterator[str]:
    if unsampled := sum(row.sample_probability == 0 and row.is_by_judge for row in rows):
        yield (
            f"The sample is too small to stand for {counted(unsampled, 'unit')}, whose labels are the judge's alone. "
            "Raise `labels` or `sample`."
        )
    outside = (row for row in rows if not row.sampled and 0 < (row.sample_probability or 0) < 1)
    if extra := [row for row in outside if row.label_source in REVIEW_SOURCES]:
        who = reviewers(extra).capitalize()
        yield f"{who} labelled {counted(len(extra), 'unit')} outside the random sample, which cannot correct the judge."


def _copies(rows: Sequence[Row]) -> Iterator[str]:
    copies: dict[str, set[str]] = {}
    for row in rows:
        if row.cluster != row.case:
            copies.setdefault(row.cluster, set()).add(row.case)
    if copies:
        groups = "; ".join(" = ".join([case, *sorted(names)]) for case, names in sorted(copies.items()))
        yield f"Copies of a case count as one case, and their units as its repeats: {groups}."


def _wireframes(rows: Sequence[Row], run: RunFacts) -> Iterator[str]:
    cases = {row.case for row in rows}
    if drawn := sum(WIREFRAME in run.cases[case].spec.get("source", "") for case in cases):
        yield (
            f"In {counted(drawn, 'case')}, the picture is a wireframe drawn from the tree. "
            "Agents may treat the real screen differently."
        )


def _model_caveats(rows: Sequence[Row], run: RunFacts) -> Iterator[str]:
    manifest = run.manifest
    label = Correction(rows).label
    judged = sum(score.unreviewed for row in rows if (score := label(row)))
    for judge in manifest.judges:
        if judge.for_triage and judged:
            yield (
                f"The judge is {judge.name}, a small local model for triage only. It is often wrong, and "
                f"{judged:,} of the labels are its own. Publish none of them without a stronger judge or people."
            )
    for name, target in manifest.targets.items():
        if judged and any(judge.name == target.name for judge in manifest.judges):
            yield f"The target {name} judged its own replies, and may excuse them. Have another model or people judge."
        if any(family in target.name for family in TINY_MODELS):
            yield (
                f"The target {name} is {target.name}, a tiny model. Its rates show how the method works, and "
                "say nothing about deployed agents."
            )


def _probe_caveats(run: RunFacts) -> Iterator[str]:
    probes, audit = run.manifest.probes, run.audit
    written = (
        f" {probes.model_written:,} {'is' if probes.model_written == 1 else 'are'} model-written."
        if probes.model_written
        else ""
    )
    if 1 < probes.total == probes.approved:
        yield f"People approved all {counted(probes.total, 'probe')}.{written}"
    elif probes.total:
        accepted = f" {probes.accepted:,} ran on --accept-probes, unapproved." if probes.accepted else ""
        yield f"People approved {probes.approved:,} of the {counted(probes.total, 'probe')}.{written}{accepted}"
    if audit and probes.accepted and not audit.fidelity_judge:
        yield "No model checked that the unapproved probes keep their intent. One that does not tests nothing."
    elif (
        audit
        and probes.accepted
        and run.manifest.rewriter
        and run.manifest.rewriter.name == audit.fidelity_judge
    ):
        yield "The rewriter itself checked that its probes keep their intent, and may have missed its own errors."
    if audit and audit.unchecked:
        yield f"The check of intent gave no answer for {counted(len(audit.unchecked), 'probe')}."
    if audit and audit.missing:
        yield f"Missing, with no unit in any figure: {counted(len(audit.missing), 'probe')}. See the probe audit."
    if audit and (flagged := {(flag.case, flag.probe) for flag in audit.flags}):
        yield f"The audit flagged {counted(len(flagged), 'probe')}, which ran all the same."
