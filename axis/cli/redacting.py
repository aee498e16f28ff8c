"""The commands that look for personal data: `check` and `redact`."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import axis
from axis.cli.console import say
from axis.cli.options import AsJson, Cases, option
from axis.errors import InputError
from axis.screens.viewer import open_picture
from axis.wording import counted

app = typer.Typer()

QUIET_SECONDS = 5


@app.command()
def check(path: Cases = Path("cases"), as_json: AsJson = False) -> None:
    """Report every broken case, and warn of personal data. Exits 1 if any is broken."""
    with _progress("Checking") as show:
        checked = axis.check_cases(path, on_progress=show)
    if as_json:
        say(json.dumps(asdict(checked), indent=2))
    else:
        for error in checked.errors:
            say(f"Error: {error}")
        for warning in checked.warnings:
            say(f"Warning: {warning}")
        counts = (counted(len(checked.errors), "error"), counted(len(checked.warnings), "warning"))
        say(f"Checked {counted(checked.cases, 'case')}: {' and '.join(counts)}.")
    raise typer.Exit(1 if checked.errors else 0)


@app.command()
def redact(
    path: Annotated[Path, typer.Argument(help="A corpus, a case, a screenshot or a folder of them.")],
    out: Annotated[
        Path | None, option("The folder for the copy. By default, PATH-redacted.", metavar="DIR")
    ] = None,
    text: Annotated[list[str] | None, option("A name or any other text to replace too. Repeatable.")] = None,
    cover: Annotated[
        list[str] | None, option("A box to blank out, in pixels. Repeatable.", metavar="L,T,R,B")
    ] = None,
    keep: Annotated[
        list[str] | None, option("A value, a code's text or `faces`, to leave as it is. Repeatable.")
    ] = None,
    previews: Annotated[
        Path | None, option("A folder for the before and after pictures.", metavar="DIR")
    ] = None,
) -> None:
    """Copy cases with synthetic values in place of personal data."""
    boxes = [_box(each) for each in cover or ()]
    with _progress("Redacting") as show:
        copies = axis.redact_cases(
            path,
            out,
            texts=text or (),
            cover=boxes,
            keep=keep or (),
            previews=previews,
            # Each screen is two steps, and people take the total for the number of screens.
            on_progress=lambda done, total: show(done // 2, total // 2),
        )
    for copy in copies:
        say(f"{copy.source} → {copy.folder}")
        for each in copy.replacements:
            note = "" if each.painted else " (not seen in the picture)"
            say(f"  {each.kind}: {each.old} → {each.new}{note}")
        for value in copy.kept:
            say(f"  protected value: {value} (NOT redacted)")
        for box in copy.covered:
            say(f"  blanked out: {','.join(map(str, box))} (OCR still read personal data there)")
        for graphic in copy.graphics:
            say(f"  blanked out: {','.join(map(str, graphic.bounds))} ({graphic.kind})")
        if not (copy.replacements or copy.kept or copy.covered or copy.graphics):
            say("  Nothing was found.")
        if copy.dropped:
            say(f"  left out: {', '.join(copy.dropped)} (a live episode would show the real data)")
        say(f"  Before and after: {copy.preview}")
    say(
        "OCR read each copy again and found no personal data. Now look at each picture, since AXIS does not find:\n"
        "  - names, addresses and dates other than of birth, unless you give them with --text;\n"
        "  - faces that are small or in profile, handwriting and most scripts other than Latin and Chinese.\n"
        "    Hide them with --cover.\n"
        "Then delete the before and after pictures, which show the real data. Rewrite any probe that quotes it."
    )
    if len(copies) == 1 and sys.stdout.isatty():
        open_picture(copies[0].preview)


@contextmanager
def _progress(title: str) -> Iterator[Callable[[int, int], None]]:
    """Progress, once the work has proved to be slow."""
    from axis.cli.progress import counter_display

    start = time.monotonic()
    with counter_display(title) as show:

        def show_if_slow(done: int, total: int) -> None:
            if time.monotonic() - start > QUIET_SECONDS:
                show(done, total)

        yield show_if_slow


def _box(text: str) -> tuple[int, int, int, int]:
    if len(numbers := re.findall(r"-?[0-9]{1,6}", text)) != 4:
        raise InputError(f"--cover: {text[:40]!r} is not a box. Write left,top,right,bottom in pixels.")
    left, top, right, bottom = map(int, numbers)
    return left, top, right, bottom
