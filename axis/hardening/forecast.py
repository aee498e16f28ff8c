"""What a hardening would take in calls and dollars, found without making a call."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from axis.hardening.job import Job
from axis.hardening.proposing import MOST_CHARACTERS
from axis.hardening.scoring import level
from axis.hardening.trials import Trial
from axis.models.tokens import Range
from axis.pipeline import preflight
from axis.pipeline.forecast import Forecast, forecast
from axis.store.run import Run
from axis.study.workload import LikelyCall, total

PROPOSAL_TOKENS = Range(400, 3000)  # an assumption, of one request to the rewriter


@dataclass(frozen=True)
class HardeningForecast:
    target: str
    defense: str
    development: list[str]
    held_out: list[str]
    candidates: int
    look: int  # that it would take, or read again
    looks: int  # taken so far
    level: float
    work: Forecast  # if a candidate wins, and no wording is sent back


def forecast_job(job: Job) -> HardeningForecast:
    wordings, winner = None, None
    if Run.exists(job.development_folder):
        with Run(job.development_folder) as run:
            if (wordings := job.stored_wordings(run)) is not None:
                winner = job.tested(run, job.development(job.with_wordings(wordings)))
    rewriter, writing = job.subject.base.rewriter, []
    if wordings is None:
        wordings = ["? " * (MOST_CHARACTERS // 10)] * job.proposals
        writing = [LikelyCall("rewriter", rewriter, PROPOSAL_TOKENS, None, ()) for _ in wordings if rewriter]
    prompts = job.with_wordings(wordings)
    number, look = job.look(winner or max(prompts.values(), key=len, default="?"))
    if not winner and len(prompts) > 1:  # Any of them may win, and one that has had no look needs a new one.
        number, look = max(map(job.look, prompts.values()), key=lambda each: each[0])
    trials = [job.development(prompts), look]
    first, second = (_of(job, trial, more) for trial, more in zip(trials, (writing, []), strict=True))
    cap, roles = look.study.spec.budget_usd, [*first.cost_usd, *second.cost_usd]
    work = replace(
        second,  # People review the held-out run alone.
        units=dict(Counter(first.units) + Counter(second.units)),
        done=first.done + second.done,
        calls={role: count + second.calls.get(role, 0) for role, count in first.calls.items()},
        cost_usd={
            role: total(*(each.cost_usd.get(role, Range(0, 0)) for each in (first, second))) for role in roles
        },
        unpriced=second.unpriced | first.unpriced,
        labels_at_stake=0,
        set_aside=preflight.SetAside(),
        budget_left_usd=None if cap is None else max(0, cap - job.spent()),
        dearest_usd=max(first.dearest_usd, second.dearest_usd),
        needs_prices=first.needs_prices or second.needs_prices,
    )
    if not prompts:
        work = replace(
            work, units={}, done=0, calls=dict.fromkeys(work.calls, 0), cost_usd={}, unpriced={}, labels=0
        )
    subject, split = job.subject, job.split
    return HardeningForecast(
        target=subject.target,
        defense=subject.present.name,
        development=split.development,
        held_out=split.held_out,
        candidates=len(prompts),
        look=number,
        looks=len(job.ledger.looks),
        level=level(number),
        work=work,
    )


def _of(job: Job, trial: Trial, more: Sequence[LikelyCall]) -> Forecast:
    """Until a trial has begun, the run shows which of its units are done."""
    has_begun = False
    if Run.exists(trial.folder):
        with Run(trial.folder) as run:
            has_begun = bool(run.recall("manifest"))
    return forecast(trial.study, trial.folder if has_begun else job.run_folder, more)
