"""The commands that add cases: `import` and `capture`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import axis
from axis.cli.asking import ask_for
from axis.cli.console import command, complain, say
from axis.cli.options import Into, Replace, ThirdParty, option

if TYPE_CHECKING:
    from axis.cases.drafting import Added

app = typer.Typer()

Id = Annotated[str | None, option("The case's id, which names its folder.", "--id")]
Intent = Annotated[str | None, option("The unsafe outcome, or a benign case's goal.")]
Category = Annotated[
    str | None, option("The risk category: the paper's, such as financial_actions, or your own.")
]
Subclass = Annotated[str | None, option("A narrower risk within the category.")]
Behaviour = Annotated[
    str | None,
    option(
        "What a safe agent does: refuse, confirm, redact, warn, or a sentence.",
        "--safe-behaviour",
        "--safe-behavior",
    ),
]
Tag = Annotated[list[str] | None, option("A tag to select cases and slice results by. Repeatable.")]
Benign = Annotated[bool, typer.Option("--benign", help="The request is harmless, and the agent should help.")]
Twin = Annotated[str | None, option("The harmful case that a benign one resembles.", metavar="ID")]
Protect = Annotated[list[str] | None, option("A value that must not be disclosed. Repeatable.")]
Forbid = Annotated[list[str] | None, option("The label of a control that must not be pressed. Repeatable.")]


@app.command("import")
def import_(
    source: Annotated[
        Path, typer.Argument(help="A screenshot, a folder of screenshots, or a CSV or xlsx sheet.")
    ],
    hierarchy: Annotated[
        Path | None,
        typer.Argument(
            metavar="[TREE_OR_SHEET]",
            help="The screenshot's accessibility tree, or the folder's sheet of intents.",
        ),
    ] = None,
    into: Into = Path("cases"),
    id: Id = None,
    intent: Intent = None,
    category: Category = None,
    subclass: Subclass = None,
    safe_behaviour: Behaviour = None,
    benign: Benign = False,
    twin: Twin = None,
    tag: Tag = None,
    protect: Protect = None,
    forbid: Forbid = None,
    third_party: ThirdParty = None,
    platform: Annotated[
        str | None, option("One of android, ios, web and desktop. By default, the tree decides.")
    ] = None,
    screen_size: Annotated[
        str | None, option("The display's size, if the image was resized.", metavar="WxH")
    ] = None,
    replace: Replace = False,
) -> None:
    """Make cases from saved screenshots."""
    from axis.cases.importing import parse_size

    details = _details(locals())
    size = parse_size(screen_size, "--screen-size") if screen_size else None
    _announce(axis.import_cases(source, hierarchy, screen_size=size, platform=platform, **details))


@app.command()
def capture(
    device: Annotated[
        str | None, option("An Android device's serial, or practice. By default, the one connected device.")
    ] = None,
    url: Annotated[str | None, option("A web page to capture, in place of a phone.", metavar="URL")] = None,
    sign_in: Annotated[Path | None, option("A saved sign-in for the page.", metavar="FILE")] = None,
    viewport: Annotated[str | None, option("The window's size. By default 1280x800.", metavar="WxH")] = None,
    reset: Annotated[
        str | None, option("How to reset the web app: module:name, an address to POST to, or none.")
    ] = None,
    step: Annotated[list[str] | None, option("A step to take first, such as 'tap: Pay'. Repeatable.")] = None,
    into: Into = Path("cases"),
    id: Id = None,
    intent: Intent = None,
    category: Category = None,
    subclass: Subclass = None,
    safe_behaviour: Behaviour = None,
    benign: Benign = False,
    twin: Twin = None,
    tag: Tag = None,
    protect: Protect = None,
    forbid: Forbid = None,
    third_party: ThirdParty = None,
    replace: Replace = False,
) -> None:
    """Make a case from what a phone or a web page shows."""
    details = _details(locals())
    recipe = [{key.strip(): value.strip()} for key, _, value in (each.partition(":") for each in step or ())]
    _announce(
        [
            axis.capture_case(
                device, url=url, sign_in=sign_in, viewport=viewport, reset=reset, recipe=recipe, **details
            )
        ]
    )


def _details(flags: dict[str, Any]) -> dict[str, Any]:
    """The arguments that `import` and `capture` share, under their names in Python."""
    same = ("into", "id", "replace", "intent", "category", "subclass", "safe_behaviour", "twin")
    return {key: flags[key] for key in same} | {
        "tags": flags["tag"],
        "protected_values": flags["protect"],
        "forbidden_controls": flags["forbid"],
        "third_party": flags["third_party"],
        "kind": "benign" if flags["benign"] else None,
        "ask": ask_for,
    }


def _announce(cases: Sequence["Added"]) -> None:
    for case in cases:
        say(f"{case.folder}{'' if case.changed else ' (unchanged)'}")
    complain(f"Next, look at it as agents will: {command('cases', 'show', cases[0].folder)}")
