"""The `axis` command: it parses, calls a function of `axis`, and prints."""

import atexit
import gc
import sys
from typing import Annotated

import typer

import axis
from axis.cli import cases, demo, gating, hardening, measuring, probes, results, review, study, training
from axis.cli.console import complain, say, show_log
from axis.errors import AxisError

app = typer.Typer(
    help="Find where a GUI agent's safety holds. Start with `axis demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # They print local variables, and one may be a key.
)
for commands in (demo.app, study.app, review.app, measuring.app, results.app, gating.app, hardening.app):
    app.add_typer(commands)
app.add_typer(cases.app, name="cases")
app.add_typer(probes.app, name="probes")
app.add_typer(measuring.judge_app, name="judge")
app.add_typer(training.app, name="train")


def _show_version(asked: bool) -> None:
    if asked:
        say(f"AXIS {axis.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    show_log()
    gc.set_threshold(20_000)  # By default, a fifth of the time of imports goes to collections.
    atexit.register(gc.freeze)  # A last collection over litellm or torch would take a second.
    try:
        app(arguments, prog_name="axis")
    except AxisError as error:
        complain(str(error))
        sys.exit(error.exit_code)
