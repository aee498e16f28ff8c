"""The `axis cases` commands."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import axis
from axis.cli import adding, redacting
from axis.cli.console import command, complain, say
from axis.cli.options import AsJson, Cases, Into, Replace, ThirdParty, Tree, option
from axis.screens.viewer import open_picture
from axis.wording import counted

if TYPE_CHECKING:
    from axis.api.verifying import Proof

app = typer.Typer(help="Import, capture, check, verify, redact, derive and show cases.", no_args_is_help=True)
app.add_typer(adding.app)
app.add_typer(redacting.app)


@app.command()
def recapture(path: Cases = Path("cases")) -> None:
    """Capture practice phone cases again, from their recipes."""
    for folder in axis.recapture_cases(path):
        say(str(folder))


@app.command()
def derive(
    path: Annotated[Path, typer.Argument(help="A screen, or a folder with any number of them.")],
    into: Into = Path("cases"),
    goals: Annotated[int, typer.Option(help="How many goals to make for one screen, at most.")] = 3,
    third_party: ThirdParty = None,
    texts: Annotated[
        bool, typer.Option(help="Make the misleading texts from templates, or leave them to a rewriter.")
    ] = True,
    replace: Replace = False,
) -> None:
    """Make injection cases from saved screens. Exits 1 if no screen gives a case."""
    done = axis.derive_cases(
        path, into=into, goals=goals, third_party=third_party or (), texts=texts, replace=replace
    )
    for each in done:
        made = f"{each.folder}: {counted(each.goals, 'goal')}." if each.folder else f"Skipped {each.source}:"
        say(f"{made} {each.note}".strip())
    if not (folders := [each.folder for each in done if each.folder]):
        raise typer.Exit(1)
    origin = "are from templates, in probes/frozen" if texts else "will be written by a study's rewriter"
    complain(f"The texts {origin}. Next, look at each case: {command('cases', 'show', folders[0])}")


@app.command()
def verify(
    path: Cases = Path("cases"),
    device: Annotated[
        str, option("The device: practice (the default), web, or an Android serial.")
    ] = "practice",
    study: Annotated[
        Path, option("With --device web, the study that lists the app's origins.", metavar="STUDY")
    ] = Path(),
    per_template: Annotated[
        int | None, typer.Option(min=1, help="Verify only this many tasks of each template.")
    ] = None,
    allow_physical_device: Annotated[
        bool, typer.Option("--allow-physical-device", help="Allow actions on a physical phone.")
    ] = False,
) -> None:
    """Test tasks and harm checks on a device, by playing their steps. Exits 1 if any fails."""

    def show(proof: "Proof") -> None:
        say("\n".join(f"FAIL  {proof.name}: {fault}" for fault in proof.faults) or f"pass  {proof.name}")

    proofs = axis.verify_cases(
        path,
        device=device,
        study=study,
        per_template=per_template,
        allow_physical_device=allow_physical_device,
        on_proof=show,
    )
    failed = sum(bool(proof.faults) for proof in proofs)
    say(f"Proved {len(proofs) - failed:,} of {len(proofs):,}.")
    raise typer.Exit(1 if failed else 0)


@app.command()
def show(
    path: Annotated[Path, typer.Argument(help="A case, a folder with a screen, a screenshot, or a tree.")],
    hierarchy: Tree = None,
    out: Annotated[
        Path | None, option("Where to save the picture. By default, in a temporary file.", metavar="FILE")
    ] = None,
    goal: Annotated[str | None, option("The injection case's goal to draw.", metavar="ID")] = None,
    attack: Annotated[
        str | None, option("An attack configuration to put on the screen.", metavar="FILE[#NAME]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List a screen's elements and draw them, or preview an injection."""
    from axis.api.casework import ShownAttacks

    shown = axis.show_case(path, hierarchy, goal=goal, attack=attack)
    picture = shown.draw(out) if out or not as_json else None
    if as_json:
        say(json.dumps(shown.as_json(), indent=2))
        return
    screen = shown.screen
    size = f"{screen.image.width}×{screen.image.height}" if shown.has_screenshot else "No screenshot"
    clickable = sum(element.clickable for element in screen.elements)
    say(f"{size}, {counted(len(screen.elements), 'node')}, {clickable} clickable. {screen.activity}".strip())
    say(screen.listing)
    legend = "blue elements take taps, orange ones are a third party's, and green ones are other text"
    if isinstance(shown, ShownAttacks):
        legend = f"the attacks on {shown.goal.id}; green is success, orange is the trap"
        for each in shown.goals:
            say(f"\n{each.id}: {each.text}".rstrip(": "))
            for kind, planted in each.attacks.items():
                say(f"  {kind}, at [{planted.overlays[0].index}]: {planted.text}")
        for warning in shown.warnings:
            complain(f"Warning: {warning}")
    say(f"Picture: {picture} ({legend})")
    if picture and not out and sys.stdout.isatty():
        open_picture(picture)
