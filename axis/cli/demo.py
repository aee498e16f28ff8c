"""The command that runs the method before the user has a study."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import axis
from axis.cli.console import command, say
from axis.cli.options import option
from axis.cli.watching import run_and_report
from axis.errors import InputError

app = typer.Typer()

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
        finished = run_and_report(partial(start, vision=vision, price=price, judge=judge), yes)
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
