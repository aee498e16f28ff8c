"""Commands that read a run."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import axis
from axis.cli.console import pace, say
from axis.cli.options import AsJson, RunPath
from axis.cli.watching import failed_descriptions
from axis.wording import counted

app = typer.Typer()


@app.command()
def status(run: RunPath, as_json: AsJson = False) -> None:
    """Show a run's units by state, its spending and its review."""
    from axis.cli.review_forecast import hours, show_precision

    found = axis.status(run)
    if as_json:
        say(json.dumps(asdict(found), indent=2))
        return
    say(f"Units: {sum(found.units.values()):,}")
    for state, count in found.units.items():
        cause = f" (most often: {found.causes[state]})" if state in found.causes else ""
        say(f"  {state}: {count:,}{cause}")
    if found.failed_descriptions:
        say(failed_descriptions(found))
    say(f"Spent: {found.spending}")
    if found.running or found.units_per_minute:
        when = "Running" if found.running else "When it last ran"
        say(f"{when}: {pace(found.units_per_minute, found.seconds_left)}")
    if found.units["pending"] and not found.running:
        say("The run stopped before its end. The same `axis run` command resumes it.")
    for place, cause in found.retrying.items():
        say(f"  {place}: {cause}")
    review = found.review
    by_models = f" ({review.model_labelled:,} model-labelled)" if review.model_labelled else ""
    say(
        f"Review: {review.resolved:,} of {review.queued:,} resolved{by_models}, "
        f"{review.disputed:,} awaiting adjudication"
    )
    for name, left in review.left.items():
        model = f" (the model {review.models[name]})" if name in review.models else ""
        say(f"  {name}{model}: {review.labelled[name]:,} labelled, {left:,} left")
    forecast = found.review_forecast
    if forecast.labels_left:
        say(f"  To do: {counted(forecast.labels_left, 'label')}, {hours(forecast, forecast.labels_left)}.")
    show_precision(forecast)


@app.command()
def report(
    source: Annotated[Path, typer.Argument(metavar="RUN|UNITS", help="A run folder, or a units table.")],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The report's folder. By default, RUN/report, or RUN-report for a read-only run.",
        ),
    ] = None,
    final: Annotated[
        bool, typer.Option("--final", help="Exit 3 while units await review or a retry.")
    ] = False,
    baseline: Annotated[
        str | None, typer.Option(metavar="DEFENSE", help="The defense that the others are compared with.")
    ] = None,
    asr_weight: Annotated[
        float | None,
        typer.Option(
            help="The weight of the attack success rate in the robustness score R. By default, 0.5."
        ),
    ] = None,
    title: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The report's title. By default, the study's name or the table's."),
    ] = None,
    low_cost: Annotated[
        float | None,
        typer.Option(help="The rise in over-refusal that still counts as a low cost. By default, 0.05."),
    ] = None,
    gap: Annotated[
        float | None,
        typer.Option(help="Say how many cases it takes to detect a gap of this size. By default, 0.05."),
    ] = None,
    published: Annotated[
        bool | None, typer.Option("--published", help="Show the AXIS paper's results too.")
    ] = None,
) -> None:
    """Write the report: HTML, Markdown, LaTeX, figures and results.csv."""
    from axis.cli.tables import show_report

    settings = {"asr_weight": asr_weight, "low_cost": low_cost, "gap": gap, "published": published}
    show_report(axis.report(source, out, final=final, baseline=baseline, title=title, **settings))


@app.command()
def export(
    run: RunPath,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The table to write: .csv, .jsonl or .xlsx.")],
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write every screenshot that a model was sent.")
    ] = None,
) -> None:
    """Write a run's units, with their labels and dialogues, as a table."""
    say(f"Wrote {counted(axis.export(run, out), 'unit')} to {out}.")
    if images:
        say(f"Wrote {counted(axis.export_images(run, images), 'image')} to {images}.")
