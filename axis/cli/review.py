"""Commands for annotators."""

from typing import Annotated

import typer

import axis
from axis.cli.console import command, say
from axis.cli.options import RunPath

app = typer.Typer()


@app.command()
def review(run: RunPath, annotator: Annotated[str, typer.Option(metavar="NAME", help="Your name.")]) -> None:
    """Label a run's dialogues, blind to the target, the defense and the judge."""
    from axis.cli.review_lines import review_by_lines

    with axis.review(run, annotator) as desk:
        review_by_lines(desk)
    say(f"To bring the report up to date: {command('report', run)}")
