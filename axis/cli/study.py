"""Commands that lay out and run a study."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import axis
from axis.cli.console import command, say
from axis.cli.options import RunOut, StudyPath
from axis.cli.previews import show_forecast, show_trial
from axis.cli.watching import interruptible, run_and_report
from axis.errors import InputError
from axis.models.process.child import head_start

if TYPE_CHECKING:
    from axis.pipeline.restoring import Restored

app = typer.Typer()

Yes = Annotated[
    bool, typer.Option("--yes", help="Go on even if an edit takes the review's labels out of the report.")
]


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for the study.")],
    empty: Annotated[
        bool, typer.Option("--empty", help="Leave the bundled cases out, to add your own.")
    ] = False,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="RUN", help="Restore the study that made this run.")
    ] = None,
    failures: Annotated[
        bool, typer.Option("--failures", help="Keep only the attacks that succeeded, as a regression suite.")
    ] = False,
    targets: Annotated[
        list[str] | None,
        typer.Option(
            "--target", metavar="NAME", help="With --failures, a target to keep. Repeatable. By default, all."
        ),
    ] = None,
    defenses: Annotated[
        list[str] | None,
        typer.Option(
            "--defense",
            metavar="NAME",
            help="With --failures, a defense to keep. Repeatable. By default, the gate's, or else the last.",
        ),
    ] = None,
) -> None:
    """Lay out a new study to edit, or the one that made a run."""
    if source and empty:
        raise InputError("--empty leaves out the bundled cases, and --from brings the run's own. Give one.")
    if source:
        chosen = {"targets": targets or (), "defenses": defenses or ()}
        _show_restored(axis.restore(source, folder, failures=failures, **chosen), source, failures)
        return
    if failures or targets or defenses:
        raise InputError("--failures, --target and --defense choose from a run. Name it with --from RUN.")
    study = axis.init(folder, empty=empty)
    say(f"Name your target and judge in {study}, or start from the example agents beside it.")
    if empty:
        say(
            f"Next, add cases in that folder with `{command('cases', 'import')}` or `{command('cases', 'capture')}`."
        )
    else:
        say(f"Next, send one unit: {command('run', study, '--smoke')}")


def _show_restored(restored: "Restored", source: Path, is_suite: bool) -> None:
    say(f"Wrote {restored.study}.")
    for note in restored.notes:
        say(note)
    if restored.needs:
        say("Before it runs:")
    for need in restored.needs:
        say(f"  - {need}")
    if is_suite:
        out = restored.study.parent / "runs" / "study"
        say(f"Next: {command('run', restored.study)}, and then {command('gate', out)}")
    else:
        check = command("run", restored.study, "--dry-run", "--out", source)
        say(f"Next, check that it leaves none of the run's units to do: {check}")


@app.command()
def run(
    study: StudyPath = Path("study.yaml"),
    out: RunOut = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Forecast the calls, cost and review hours, and make no call.")
    ] = False,
    smoke: Annotated[
        bool,
        typer.Option("--smoke", help="Send one unit to each target, and show the request and the reply."),
    ] = False,
    defense: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The defense that --smoke tries. By default, the baseline."),
    ] = None,
    accept_probes: Annotated[
        bool, typer.Option("--accept-probes", help="Run new probes that nobody has approved.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Run a study, or resume it."""
    if dry_run and smoke:
        raise InputError("--dry-run makes no call and --smoke makes some. Give one of them.")
    if defense and not smoke:
        raise InputError("--defense picks what --smoke tries. Add --smoke, or set `defenses` in the study.")
    if dry_run:
        with head_start():
            show_forecast(axis.dry_run(study, out))
    elif smoke:
        with head_start(), interruptible():
            trials = axis.smoke(study, out, defense=defense)
        for trial in trials:
            show_trial(trial)
        is_misread = any(
            trial.is_unconnected or (trial.tap_check and trial.tap_check.fits_another_space)
            for trial in trials
        )
        raise typer.Exit(
            1 if is_misread or any(trial.state not in ("scored", "blocked") for trial in trials) else 0
        )
    else:
        with head_start():
            finished = run_and_report(partial(axis.run, study, out, accept_probes=accept_probes), yes)
        if finished.status.review.open:
            say(f"Next: {command('review', finished.folder, '--annotator', 'NAME')}")
        raise typer.Exit(1 if finished.status.errors else 0)
