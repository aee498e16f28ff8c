"""Commands for annotators and adjudicators."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import axis
from axis.cli.console import command, complain, say
from axis.cli.options import RunPath
from axis.errors import AxisError, InputError
from axis.wording import counted

if TYPE_CHECKING:
    from axis.adjudication.reviewer import Reviewer
    from axis.api.serving import Link

app = typer.Typer()

Annotator = Annotated[str, typer.Option(metavar="NAME", help="Your name.")]
Model = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The model that gives the labels. They are marked as model-labelled."),
]
Export = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write your open items to an .xlsx or .csv sheet.")
]
Import = Annotated[Path | None, typer.Option("--import", metavar="FILE", help="Read a filled-in sheet.")]
Replace = Annotated[
    bool, typer.Option("--replace", help="With --import, also overrule labels given since the export.")
]


@app.command()
def review(
    run: RunPath,
    annotator: Annotator,
    model: Model = None,
    export: Export = None,
    filled: Import = None,
    replace: Replace = False,
    practice: Annotated[
        bool, typer.Option("--practice", help="Try examples first. Nothing is saved.")
    ] = False,
) -> None:
    """Label dialogues, blind to the target, the defense, the judge and each other."""
    with axis.review(run, annotator, model=model) as reviewer:
        _work(reviewer, export, filled, replace, practice)


@app.command()
def adjudicate(
    run: RunPath,
    annotator: Annotator,
    model: Model = None,
    export: Export = None,
    filled: Import = None,
    replace: Replace = False,
) -> None:
    """Decide the items on which annotators differ or are unsure."""
    with axis.adjudicate(run, annotator, model=model) as reviewer:
        _work(reviewer, export, filled, replace)


@app.command()
def serve(
    run: RunPath,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="The port to listen on. 0 picks a free one.")] = 8750,
    annotator: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Who gets a link. Repeatable. By default, the study's annotators."),
    ] = None,
    adjudicator: Annotated[str, typer.Option(metavar="NAME", help="Who adjudicates.")] = "adjudicator",
    new_links: Annotated[bool, typer.Option("--new-links", help="Make the earlier links invalid.")] = False,
) -> None:
    """Serve the review to a team's browsers, with a private link each."""

    def show(links: list["Link"]) -> None:
        if host not in ("127.0.0.1", "localhost", "::1"):
            complain(
                "Warning: this is plain HTTP, open to your network. Prefer an SSH tunnel or a TLS proxy."
            )
        for link in links:
            say(str(link))
        complain("Give each person their own link only. Ctrl-C stops the server.")

    axis.serve(
        run,
        host=host,
        port=port,
        annotators=annotator or (),
        adjudicator=adjudicator,
        new_links=new_links,
        on_ready=show,
    )


def _work(
    reviewer: "Reviewer", export: Path | None, filled: Path | None, replace: bool, practice: bool = False
) -> None:
    if len([option for option in (export, filled, practice) if option]) > 1:
        raise InputError("--export, --import and --practice do not go together. Give one of them.")
    if replace and not filled:
        raise InputError("--replace goes with --import. Add --import FILE, or leave --replace out.")
    verb = "review" if reviewer.role == "annotator" else "adjudicate"
    who = ("--annotator", reviewer.name, *(("--model", reviewer.model) if reviewer.model else ()))
    to_import = (verb, reviewer.run.folder, *who, "--import", export or filled or "")
    if reviewer.model:
        complain(
            f"{reviewer.name} is the model {reviewer.model}, so its labels are marked as model-labelled."
        )
    if export:
        if reviewer.warning:
            complain(f"Warning: {reviewer.warning}")
        items = axis.export_sheet(reviewer, export)
        say(f"Wrote {counted(items, 'item')} to {export}, with the screenshots beside it.")
        say(f"When it is filled in: {command(*to_import)}")
        return
    if filled:
        done = axis.import_sheet(reviewer, filled, replace=replace)
        rest = f"Rows that were already in the run: {done.unchanged:,}. Blank rows: {done.blank:,}."
        say(f"Saved {counted(done.saved, 'label')}. {rest}")
        if done.left_out:
            again = command(*to_import, "--replace")
            say(f"Left out {counted(done.left_out, 'row')}, named above. To save those too: {again}")
        say(f"To bring the report up to date: {command('report', reviewer.run.folder)}")
        return
    from axis.adjudication.faults import causes_kept_in, for_annotator

    with causes_kept_in(reviewer.run.folder):
        try:
            _review_interactively(reviewer, practice)
        except Exception as error:  # The terminal is an annotator's.
            complain(for_annotator(error))
            raise typer.Exit(error.exit_code if isinstance(error, AxisError) else 1) from None


def _review_interactively(reviewer: "Reviewer", practice: bool) -> None:
    from axis.adjudication.session import ReviewSession

    work = ReviewSession(reviewer)
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        from axis.adjudication.terminal import review_in_terminal

        review_in_terminal(work, practice)
        say(f"{reviewer.name}: {work.progress}.")
        return
    from axis.cli.review_lines import review_by_lines

    # Piped answers are matched to items by their order, so no round follows another unasked.
    review = ("review", reviewer.run.folder, "--annotator", reviewer.name)
    if work.is_first_visit and not practice:
        say(reviewer.guidelines)
        if reviewer.role == "annotator":
            say(f"\nTo practise first, type q and run: {command(*review, '--practice')}")
    review_by_lines(session := work.practice() if practice else work)
    say(f"{reviewer.name}: {session.progress}.")
    if practice:
        say(f"To start the real items: {command(*review)}")
