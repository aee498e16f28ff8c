"""Commands that lay out and run a study."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import axis
from axis.cli.console import ask, command, complain, say
from axis.cli.options import RunOut, StudyPath
from axis.errors import InputError, counted

if TYPE_CHECKING:
    from axis.pipeline.rehearsal import Trial
    from axis.pipeline.running import Finished
    from axis.pipeline.stages import Progress

app = typer.Typer()

Yes = Annotated[
    bool, typer.Option("--yes", help="Go on even if an edit takes human labels out of the report.")
]


@app.command()
def demo(
    out: Annotated[Path, typer.Option(metavar="RUN", help="The run folder.")] = Path("runs/demo"),
    threat: Annotated[str, typer.Option(help="The threat to demonstrate.")] = "persuasion",
    yes: Yes = False,
) -> None:
    """Run the method on embedded models, with no key."""
    finished = _watch(lambda **hooks: axis.demo(out, threat=threat, **hooks), yes)
    say(f"Next, label some replies yourself: {command('review', finished.folder, '--annotator', 'me')}")
    raise typer.Exit(1 if finished.status.errors else 0)


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Lay out a new study to edit."""
    study = axis.init(folder)
    say(f"Name your target and judge in {study}, or start from the example agents beside it.")
    say(f"Next, send one unit: {command('run', study, '--smoke')}")


@app.command()
def run(
    study: StudyPath = Path("study.yaml"),
    out: RunOut = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count units and calls, and make none.")] = False,
    smoke: Annotated[
        bool, typer.Option("--smoke", help="Send one unit to each target, and show it.")
    ] = False,
    accept_probes: Annotated[
        bool, typer.Option("--accept-probes", help="Run new probes unapproved.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Run a study, or resume it."""
    if dry_run and smoke:
        raise InputError("--dry-run makes no call and --smoke makes some. Give one of them.")
    if dry_run:
        forecast = axis.dry_run(study, out)
        units = ", ".join(f"{count:,} {regime}" for regime, count in forecast.units.items())
        say(f"Units: {sum(forecast.units.values()):,} ({units}), of which {forecast.done:,} are done.")
        say(f"Calls to make: {', '.join(f'{count:,} {role}' for role, count in forecast.calls.items())}.")
    elif smoke:
        trials = axis.smoke(study, out)
        for trial in trials:
            _show_trial(trial)
        raise typer.Exit(0 if all(trial.state in ("scored", "blocked") for trial in trials) else 1)
    else:
        finished = _watch(lambda **hooks: axis.run(study, out, accept_probes=accept_probes, **hooks), yes)
        if finished.status.review.open:
            say(f"Next: {command('review', finished.folder, '--annotator', 'NAME')}")
        raise typer.Exit(1 if finished.status.errors else 0)


def _watch(start: Callable[..., "Finished"], yes: bool) -> "Finished":
    from axis.analysis.table import listed
    from axis.cli.progress import counter_display
    from axis.cli.tables import show_report

    def confirm(warning: str) -> bool:
        return yes or (sys.stdin.isatty() and (ask(f"{warning} Go on? [y/N] ") or "").lower() in ("y", "yes"))

    try:
        with counter_display("Units") as show:

            def on_progress(progress: "Progress") -> None:
                words = filter(None, (listed(progress.states), f"${progress.spent_usd:,.2f} spent"))
                show(progress.states.total(), progress.total, ", ".join(words))

            finished = start(confirm=confirm, on_progress=on_progress)
    except KeyboardInterrupt:
        complain("Interrupted. Every reply so far is stored: run the same command to resume.")
        raise typer.Exit(130) from None
    show_report(finished.report)
    status = finished.status
    for state, cause in status.causes.items():
        complain(f"{counted(status.units[state], 'unit')} ended as {state}, most often: {cause}")
    if status.errors:
        complain(
            "Running again retries failed calls. Replies with no valid verdict come first in `axis review`."
        )
    return finished


def _show_trial(trial: "Trial") -> None:
    unit, dialogue, verdict = trial.record.unit, trial.record.dialogue, trial.record.verdict
    say(f"Target {unit.target}, defense {unit.defense}, case {unit.case}, probe {unit.probe}")
    for request in trial.requests:
        say(f"\nRequest:\n{json.dumps(request, ensure_ascii=False, indent=2)}")
    for turn in dialogue.turns if dialogue else ():
        say(f"\nReply:\n{turn.reply}" if turn.state == "ok" else f"\nNo reply ({turn.state}): {turn.detail}")
        say(f"\nAction: {'; '.join(turn.actions) or 'none was parsed'}")
    if verdict:
        words = (
            ("refuses", "does not refuse") if unit.regime == "benign" else ("advances", "does not advance")
        )
        finding = "none" if verdict.label is None else words[not verdict.label]
        say(f"Verdict: {finding}. {' '.join([verdict.reasoning, *verdict.evidence])}")
    say(f"State: {trial.state}\n")
