"""The command that hardens a run's system prompt."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import axis
from axis.cli.console import command, say
from axis.cli.options import RunPath, option
from axis.cli.previews import show_forecast
from axis.cli.watching import watched
from axis.wording import counted

if TYPE_CHECKING:
    from axis.api.hardening import Hardened
    from axis.hardening.forecast import HardeningForecast

app = typer.Typer()


@app.command()
def harden(
    run: RunPath,
    out: Annotated[Path | None, option("The output folder. By default RUN-hardened.", metavar="DIR")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Forecast the calls and their cost, and make no call.")
    ] = False,
    candidate: Annotated[
        list[Path] | None,
        option("A file with a whole system prompt of your own to try. Repeatable.", metavar="FILE"),
    ] = None,
    proposals: Annotated[int, typer.Option(metavar="N", help="How many wordings the rewriter proposes.")] = 3,
    target: Annotated[str | None, option("The target, if the run has several.", metavar="NAME")] = None,
    defense: Annotated[
        str | None, option("The defense to improve on. By default, the target's last.", metavar="NAME")
    ] = None,
    study: Annotated[
        Path | None, option("The study file, in place of the study that the run keeps.", metavar="FILE")
    ] = None,
    budget_usd: Annotated[
        float | None, option("The most to spend. By default, the study's budget_usd.", metavar="USD")
    ] = None,
) -> None:
    """Find a better guardrail, and test it on held-out cases."""
    settings: dict[str, Any] = {
        "candidates": candidate or (),
        "proposals": proposals,
        "target": target,
        "defense": defense,
        "study": study,
        "budget_usd": budget_usd,
    }
    if dry_run:
        _show_forecast(axis.forecast_hardening(run, out, **settings))
        return
    with watched() as on_progress:
        found = axis.harden(run, out, **settings, on_progress=on_progress)
    _show(found)
    raise typer.Exit(1 if found.errors else 0)


def _show_forecast(forecast: "HardeningForecast") -> None:
    wordings = counted(forecast.candidates, "wording")
    say(f"It would try {wordings} against the defense {forecast.defense} of the target {forecast.target}.")
    say(f"Cases: {len(forecast.development):,} for development, and {len(forecast.held_out):,} held out.")
    if not forecast.candidates:
        say("The development cases have no failure or wrong refusal to learn from, so it would make no call.")
        return
    look = (
        f"takes look {forecast.look}"
        if forecast.look > forecast.looks
        else f"reads look {forecast.look} again"
    )
    say(f"If a wording wins, it {look} at the held-out cases, where a gain needs p < {forecast.level:.2g}.")
    show_forecast(replace(forecast.work, labels=0))  # Its advice on a review is for a study's gaps.
    if forecast.work.labels:
        say(f"If people review the held-out run: {counted(forecast.work.labels, 'label')}.")


def _show(found: "Hardened") -> None:
    from axis.cli.tables import show_answer, show_tables

    show_answer(f"\n{found.headline}", found.answer)
    show_tables(found.tables)
    if found.test and found.held_out_run:
        say(f"The winner's prompt: {found.defense_file}")
        lead = "To try it all the same" if found.verdict == "not shown" else "To use it"
        say(f"{lead}, add this under the study's `defenses`:\n  {found.study_line}")
        if found.test.unreviewed:
            review = command("review", found.held_out_run, "--annotator", "NAME")
            say(f"To have people check the verdict: {review}")
            say("Then repeat this command as it is, which takes no new look.")
    say(f"Summary: {found.folder / 'summary.md'}")
