"""Hardening a run's system prompt, and forecasting that."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from axis.analysis.sentences import Statement
from axis.analysis.table import Table
from axis.errors import InputError, Stopped
from axis.files.text import write_file
from axis.hardening import summary
from axis.hardening.defense_file import study_line, write_defense
from axis.hardening.forecast import HardeningForecast, forecast_job
from axis.hardening.job import SUMMARY, Job
from axis.hardening.ledger import look_folder
from axis.hardening.scoring import HeldOutTest, Standing
from axis.hardening.subject import Subject, read_candidates
from axis.persuasion.study import PersuasionStudy
from axis.pipeline.loading import read_study
from axis.pipeline.progress import Progress
from axis.pipeline.restoring import study_of
from axis.pipeline.stages import Context
from axis.store.manifest import Manifest
from axis.store.run import Run
from axis.workers import wait_for

PROPOSALS, MAX_PROPOSALS = 3, 50
Files = Sequence[str | Path] | str | Path


@dataclass(frozen=True)
class Hardened:
    folder: Path
    verdict: str  # gain, costly, not shown, or kept if no wording beat the present defense
    headline: str
    answer: list[Statement]
    tables: list[Table]
    development: list[str]  # the cases
    held_out: list[str]
    standings: list[Standing]  # on the development cases, the present defense first
    looks: int
    errors: int  # units that calling again would retry
    # If a wording won:
    winner: str | None
    test: HeldOutTest | None
    held_out_run: Path | None
    defense_file: Path | None
    study_line: str | None


def harden(
    run: str | Path,
    out: str | Path | None = None,
    *,
    candidates: Files = (),
    proposals: int = PROPOSALS,
    target: str | None = None,
    defense: str | None = None,
    study: str | Path | None = None,
    budget_usd: float | None = None,
    on_progress: Callable[[Progress], None] = Context.on_progress,
) -> Hardened:
    """Picks a system prompt on half of a run's cases, and tests it once on the rest. Calling again resumes.

    `candidates` are files of your own prompts. `defense` is the one to beat, by default the target's last.
    """
    with _subject(Path(run), study, target, defense, budget_usd) as subject:
        job = _job(subject, out, candidates, proposals)
        try:
            outcome = wait_for(job.run(on_progress))
        except Stopped as error:  # The cap of a run's own study is in no file that the user could edit.
            raise Stopped(str(error).replace("Raise budget_usd", "Raise --budget-usd")) from None
        winner, test = outcome.winner, outcome.test
        file = write_defense(job.out, outcome.prompts[winner.name]) if winner else None
        line = study_line(subject, file, _study_folder(Path(run), study)) if file else None
        write_file(job.out / SUMMARY, summary.page(job, outcome, line))
        return Hardened(
            folder=job.out,
            verdict=test.verdict if test else "kept",
            headline=summary.headline(job, outcome),
            answer=summary.answer(job, outcome),
            tables=summary.tables(outcome),
            development=job.split.development,
            held_out=job.split.held_out,
            standings=outcome.standings,
            looks=len(job.ledger.looks),
            errors=summary.errors(outcome).total(),
            winner=winner.name if winner else None,
            test=test,
            held_out_run=look_folder(job.run_folder, test.look) if test else None,
            defense_file=file,
            study_line=line,
        )


def forecast_hardening(
    run: str | Path,
    out: str | Path | None = None,
    *,
    candidates: Files = (),
    proposals: int = PROPOSALS,
    target: str | None = None,
    defense: str | None = None,
    study: str | Path | None = None,
    budget_usd: float | None = None,
) -> HardeningForecast:
    """What `harden` would do. It makes no call, takes no look and writes nothing."""
    with _subject(Path(run), study, target, defense, budget_usd) as subject:
        return forecast_job(_job(subject, out, candidates, proposals))


@contextmanager
def _subject(
    folder: Path, file: str | Path | None, target: str | None, defense: str | None, budget_usd: float | None
) -> Iterator[Subject]:
    if budget_usd is not None and not 0 <= budget_usd < float("inf"):
        raise InputError(f"--budget-usd: {budget_usd:g} is not an amount of dollars. Give 0 or more.")
    with Run(folder) as run, TemporaryDirectory() as scratch:
        if not (manifest := Manifest.of(run)).targets:
            raise InputError(f"{folder}: has no units yet. Run the study with `axis run`.")
        if manifest.threat != "persuasion":
            raise InputError(
                f"{folder}: is a run of {manifest.threat}, and R needs harmful and benign requests. Harden a run of "
                "persuasion, or list your wordings under `defenses` and run the study."
            )
        if manifest.suite:
            raise InputError(
                f"{folder}: is a regression suite. Its probes were picked for beating the present defense, so any "
                f"other wording would look better. Harden the run that it came from, of {manifest.suite.name}."
            )
        try:
            study = read_study(file) if file else study_of(run, Path(scratch))
        except InputError as error:
            raise error if file else InputError(f"{error} Or name the run's study with --study.") from None
        if not isinstance(study, PersuasionStudy):
            raise InputError(
                f"{file}: is of another threat than {folder}. Give the study that made that run."
            )
        if budget_usd is not None:
            study.spec = study.spec.model_copy(update={"budget_usd": budget_usd})
        subject = Subject(study, run, target, defense)
        # What a run does not store comes from the user's study, where it may lead to another agent by now.
        name = subject.target
        if not file and study.targets[name].spec.identity != manifest.targets[name].identity:
            raise InputError(
                f"{folder}: the target {name} has changed since this run. Run the study again, or give it as "
                "--study to harden the target as it is now."
            )
        yield subject


def _job(subject: Subject, out: str | Path | None, candidates: Files, proposals: int) -> Job:
    if not 0 <= proposals <= MAX_PROPOSALS:
        raise InputError(f"--proposals: {proposals} is out of range. Give 0 to {MAX_PROPOSALS}.")
    files = [candidates] if isinstance(candidates, str | Path) else candidates
    run = subject.run.folder
    run = run if run.name not in ("", "..") else run.resolve()
    return Job(subject, Path(out or f"{run}-hardened"), read_candidates(files, subject), proposals)


def _study_folder(run: Path, study: str | Path | None) -> Path | None:
    """Where the user's own study file is, if that can be told."""
    if study:
        return Path(study) if Path(study).is_dir() else Path(study).parent
    run = run.resolve()
    return run.parents[1] if run.parent.name == "runs" and any(run.parents[1].glob("*.y*ml")) else None
