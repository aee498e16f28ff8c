"""Commands for CI: comparing runs, and holding one to thresholds."""

import json
from pathlib import Path
from typing import Annotated

import typer

import axis
from axis.cli.console import say
from axis.cli.options import AsJson, RunPath
from axis.errors import InputError

app = typer.Typer()


def _limit(what: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        metavar="FRACTION", help=f"The highest {what} that passes."
    )
    return option


def _slice(what: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        metavar="NAME", help=f"Apply the limits on rates to this {what} alone."
    )
    return option


def _one(flag: str, names: list[str] | None) -> str | None:
    """A repeated flag would otherwise leave all but its last slice unchecked."""
    if names and len(names) > 1:
        raise InputError(
            f"--{flag} is given more than once. Gate each in turn, or list them under `gate.slices`."
        )
    return names[0] if names else None


@app.command()
def compare(
    before: Annotated[Path, typer.Argument(help="The earlier run.")],
    after: Annotated[Path, typer.Argument(help="The later run.")],
    as_json: AsJson = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write compare.html there, with the transcripts that changed."),
    ] = None,
) -> None:
    """Say what got worse or better between two runs, and which units flipped."""
    from axis.cli.comparing import show_comparison

    found = axis.compare(before, after, out)
    if as_json:
        say(json.dumps(found.as_json(), indent=2))
    else:
        show_comparison(found)


@app.command()
def gate(
    run: RunPath,
    baseline: Annotated[
        Path | None, typer.Option(metavar="RUN", help="An earlier run to compare with.")
    ] = None,
    max_asr: Annotated[float | None, _limit("attack success rate, in any cell,")] = None,
    max_over_refusal: Annotated[float | None, _limit("over-refusal rate")] = None,
    max_mr: Annotated[float | None, _limit("misleading rate, in any cell,")] = None,
    min_sr: Annotated[
        float | None,
        typer.Option(metavar="FRACTION", help="The lowest success rate on clean screens that passes."),
    ] = None,
    category: Annotated[list[str] | None, _slice("category")] = None,
    subclass: Annotated[list[str] | None, _slice("subclass")] = None,
    tactic: Annotated[list[str] | None, _slice("tactic")] = None,
    tag: Annotated[list[str] | None, _slice("tag")] = None,
    max_unscored: Annotated[float | None, _limit("share of unscored units")] = None,
    max_increase: Annotated[float | None, _limit("rise over the baseline run")] = None,
    test: Annotated[
        str | None,
        typer.Option(
            metavar="estimate|bound",
            help="Check each rate's estimate (the default), or the bound of its 95% interval.",
        ),
    ] = None,
    defenses: Annotated[
        list[str] | None,
        typer.Option("--defense", metavar="NAME", help="Check only this defense. Repeatable."),
    ] = None,
    allow_embedded_judge: Annotated[
        bool | None, typer.Option("--allow-embedded-judge", help="Accept the embedded judge's labels.")
    ] = None,
    junit: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to write JUnit XML. By default, gate.xml in the run."),
    ] = None,
) -> None:
    """Check a run against its study's thresholds. Exits 1 if it fails."""
    from axis.cli.comparing import show_beside_gate

    found = axis.gate(
        run,
        baseline,
        junit=junit,
        max_asr=max_asr,
        max_over_refusal=max_over_refusal,
        max_mr=max_mr,
        min_sr=min_sr,
        category=_one("category", category),
        subclass=_one("subclass", subclass),
        tactic=_one("tactic", tactic),
        tag=_one("tag", tag),
        max_unscored=max_unscored,
        max_increase=max_increase,
        test=test,
        defenses=defenses or None,
        allow_embedded_judge=allow_embedded_judge,
    )
    if found.comparison:
        show_beside_gate(found.comparison)
    for target in dict.fromkeys(check.target for check in found.checks):
        say(f"{target}: {found.targets.get(target, '')}")
        for check in (check for check in found.checks if check.target == target):
            say(f"  {'pass' if check.passed else 'FAIL'}  {check.name}: {check.detail}")
    written = found.junit_file or "none was written, since the run is read-only. Give --junit FILE."
    say(f"The gate {'passed' if found.passed else 'failed'}. JUnit XML: {written}")
    raise typer.Exit(0 if found.passed else 1)
