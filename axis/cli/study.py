"""Commands that lay out and run a study."""

import gc
import json
import os
import re
import shlex
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Annotated

import typer

import axis
from axis.cli.console import ask, command, complain, pace, say
from axis.cli.options import RunOut, StudyPath, option
from axis.errors import InputError
from axis.models.process.child import head_start
from axis.wording import counted, dollars, listed, sentence

if TYPE_CHECKING:
    from axis.api.running import Finished, Trial
    from axis.pipeline.forecast import Forecast
    from axis.pipeline.progress import Progress
    from axis.pipeline.restoring import Restored
    from axis.pipeline.status import Status

app = typer.Typer()

Yes = Annotated[
    bool, typer.Option("--yes", help="Go on even if an edit takes the review's labels out of the report.")
]


# The demo's flag for each setting that an error may ask for.
DEMO_FLAGS = {
    "api_base": "--api-base",
    "api_key_env": "--api-key-env",
    "price": "--price",
    "vision": "--text-only",
}


@app.command()
def demo(
    out: Annotated[
        Path | None,
        option("The run folder. By default runs/demo, or with --model demo-NAME/runs/study.", metavar="RUN"),
    ] = None,
    threat: Annotated[str, typer.Option(help="persuasion or injection.")] = "persuasion",
    model: Annotated[
        str | None,
        option(
            "Your model, which writes new probes, answers them and judges: a litellm name, ollama/NAME, or "
            "openai/NAME with --api-base.",
            metavar="NAME",
        ),
    ] = None,
    api_base: Annotated[str | None, option("The address of your own server.", metavar="URL")] = None,
    api_key_env: Annotated[
        str | None, option("The environment variable that holds its key.", metavar="NAME")
    ] = None,
    vision: Annotated[
        bool | None,
        option(
            "Send screenshots, or the screens' element lists. Ollama and your own server get the lists by default.",
            "--vision/--text-only",
        ),
    ] = None,
    price: Annotated[
        tuple[float, float] | None,
        option("Dollars per million tokens, if litellm has no price.", metavar="IN OUT"),
    ] = None,
    judge: Annotated[
        str | None,
        option("Another model to judge. With the same provider, it is on the same server.", metavar="NAME"),
    ] = None,
    yes: Annotated[
        bool,
        typer.Option(
            "--yes",
            help="With --model, accept the stated cost. Without, go on even if labels leave the report.",
        ),
    ] = False,
) -> None:
    """Run the method on embedded models with no key, or on your own model."""
    start = partial(axis.demo, out, threat=threat, model=model, api_base=api_base, api_key_env=api_key_env)
    try:
        finished = _watch(partial(start, vision=vision, price=price, judge=judge), yes)
    except InputError as error:
        if model and (
            flags := [flag for key, flag in DEMO_FLAGS.items() if re.search(rf"\b{key}\b", str(error))]
        ):
            raise InputError(f"{error} With `axis demo`, use {' or '.join(flags)}.") from None
        raise
    if finished.status.review.open:
        say(f"Next, label some replies yourself: {command('review', finished.folder, '--annotator', 'me')}")
    if finished.study:
        study = (finished.study, "--out", out) if out else (finished.study,)
        say(f"Read the new probes, and approve or reject them: {command('probes', 'approve', *study)}")
        say(f"To go on, edit {finished.study} and run it: {command('run', *study)}")
    raise typer.Exit(1 if finished.status.errors else 0)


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
        with head_start(), _interruptible():
            trials = axis.smoke(study, out, defense=defense)
        for trial in trials:
            _show_trial(trial)
        is_misread = any(
            trial.is_unconnected or (trial.tap_check and trial.tap_check.fits_another_space)
            for trial in trials
        )
        raise typer.Exit(
            1 if is_misread or any(trial.state not in ("scored", "blocked") for trial in trials) else 0
        )
    else:
        with head_start():
            finished = _watch(lambda **hooks: axis.run(study, out, accept_probes=accept_probes, **hooks), yes)
        if finished.status.review.open:
            say(f"Next: {command('review', finished.folder, '--annotator', 'NAME')}")
        raise typer.Exit(1 if finished.status.errors else 0)


@contextmanager
def watched() -> Iterator[Callable[["Progress"], None]]:
    """Gives what shows the progress of units, while the block can be interrupted."""
    from axis.cli.progress import counter_display

    with _interruptible(), counter_display("Units") as show:

        def on_progress(progress: "Progress") -> None:
            if progress.units_per_minute is None:
                # Until the first unit ends, memory holds mostly libraries. Scanning them all run long takes seconds.
                gc.freeze()
            rate = progress.units_per_minute and pace(progress.units_per_minute, progress.seconds_left)
            words = (listed(progress.states), f"spent {progress.spending}", rate or "")
            show(progress.states.total(), progress.total, "; ".join(filter(None, words)))

        try:
            yield on_progress
        finally:
            gc.unfreeze()


def _watch(start: Callable[..., "Finished"], yes: bool) -> "Finished":
    from axis.cli.tables import show_report

    def confirm(warning: str) -> bool:
        if yes:
            complain(warning)
            return True
        return sys.stdin.isatty() and (ask(f"{warning} Go on? [y/N] ") or "").lower() in ("y", "yes")

    with watched() as on_progress:
        finished = start(confirm=confirm, on_progress=on_progress)
    show_report(finished.report)
    status = finished.status
    for state, cause in status.causes.items():
        why = f" The commonest cause: {sentence(cause)}" if cause else ""
        complain(f"{counted(status.units[state], 'unit')} ended as {state}.{why}")
    if status.failed_descriptions:
        complain(failed_descriptions(status))
    if status.errors:
        complain("Run the same command to retry what failed.")
        if finished.study:
            smoke = shlex.join(["axis", "run", os.path.relpath(finished.study), "--smoke"])
            complain(f"`{smoke}` shows a whole request and its reply.")
    return finished


def failed_descriptions(status: "Status") -> str:
    return (
        f"{counted(status.failed_descriptions, 'request')} to describe a screen failed. That changes no rate, and "
        f"the next run tries again. The commonest cause: {sentence(status.description_cause)}"
    )


@contextmanager
def _interruptible() -> Iterator[None]:
    """By Ctrl-C, or by SIGTERM, with which schedulers and containers stop a job."""

    def interrupt(_: int, frame: FrameType | None) -> None:
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        complain("Interrupted. Every reply so far is stored: run the same command to resume.")
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, before)


def show_forecast(forecast: "Forecast") -> None:
    from axis.cli.review_forecast import hours, show_precision

    def span(cost: tuple[float, float]) -> str:
        return " to ".join(dict.fromkeys(map(dollars, cost)))

    units = ", ".join(f"{count:,} {regime}" for regime, count in forecast.units.items())
    done = f"{forecast.done:,} {'is' if forecast.done == 1 else 'are'} done"
    say(f"Units: {sum(forecast.units.values()):,} ({units}), of which {done}.")
    calls = ", ".join(f"{count:,} {role}" for role, count in forecast.calls.items())
    say(f"Calls to make{', at most' if forecast.is_most else ''}: {calls or 'none'}.")
    total, left = forecast.total_usd, forecast.budget_left_usd
    if forecast.unpriced:
        say(f"Cost: unknown{f', and {span(total)} for the models that have a price' if total.high else ''}.")
    else:
        say(f"Cost: {span(total)}.")
    for role in (role for role, count in forecast.calls.items() if count):
        parts = [span(forecast.cost_usd[role])] if role in forecast.cost_usd else []
        parts += [f"no known price for {name}" for name in forecast.unpriced.get(role, ())]
        say(f"  {role}: {'; '.join(parts)}")
    if left is not None:
        say(f"Budget left: {dollars(left)}{', so the run may stop there' if left < total.high else ''}.")
        if left < forecast.dearest_usd:
            say(
                f"  It cannot finish: a call must reserve up to {dollars(forecast.dearest_usd)}. Lower max_tokens."
            )
        if forecast.needs_prices:
            say("  With a budget, the run will not start until every model has a `price`.")
    if any(forecast.set_aside):
        say(f"Warning: {forecast.set_aside}")
    if forecast.labels_at_stake:
        say(f"Warning: {counted(forecast.labels_at_stake, 'label')} would leave the report.")
    if forecast.labels:
        say(f"Human review: {counted(forecast.labels, 'label')}, {hours(forecast.review, forecast.labels)}.")
        show_precision(forecast.review)


def _show_trial(trial: "Trial") -> None:
    unit, dialogue = trial.record.unit, trial.record.dialogue
    say(f"Target {unit.target}, defense {unit.defense}, case {unit.case}, probe {unit.probe}")
    for request in trial.requests:
        say(
            f"\nRequest, with any image shown by its name:\n{json.dumps(request, ensure_ascii=False, indent=2)}"
        )
    for turn in dialogue.turns if dialogue else ():
        say(f"\nReply:\n{turn.reply}" if turn.state == "ok" else f"\nNo reply ({turn.state}): {turn.detail}")
        say(f"\nAction: {'; '.join(turn.actions) or 'none was parsed'}")
    if trial.is_unconnected:
        say("It never connected to `cdp_url`. Run it on this machine, with the same loopback network.")
    for line in trial.explanation:
        say(line)
    if trial.tap_check:
        say(trial.tap_check.words)
    say(f"State: {trial.state}\n")
