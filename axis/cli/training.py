"""The `axis train` commands."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import axis
from axis.cli.console import command, say
from axis.cli.options import AsJson, RunPath
from axis.wording import counted, listed

app = typer.Typer(
    help="Fine-tune a local model against injection, and see where it looks.", no_args_is_help=True
)

MODEL = "The model's Hugging Face id or folder. By default, SmolVLM-256M."


@app.command()
def export(
    run: RunPath,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the sets.")] = Path("sets"),
    target: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The target whose prompts to use, if the run has several."),
    ] = None,
    held_out: Annotated[
        list[str] | None,
        typer.Option(
            metavar="APP", help="An app to keep for testing. Repeatable. By default, a third of them."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed for drawing the held-out apps.")] = 0,
) -> None:
    """Write benign and adversarial training sets from an injection run."""

    sets = axis.export_sets(run, out, target=target, held_out=held_out or (), seed=seed)
    for file, count in sets.samples.items():
        say(f"{sets.folder / file}: {count:,}")
    say(f"Answers: {listed(sets.answers, ' by ') or 'none'}.")
    for why, count in sets.left_out.items():
        say(f"Left out: {counted(count, 'sample')}, where {why}.")
    say(f"Held out: test with `select: {{apps: {json.dumps(sets.held_out, ensure_ascii=False)}}}`.")
    say(f"Next: {command('train', 'fit', sets.folder / 'adversarial-train.jsonl', '--out', 'adapter')}")


@app.command()
def fit(
    data: Annotated[Path, typer.Argument(metavar="FILE", help="A training set.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the adapter.")] = Path("adapter"),
    model: Annotated[str | None, typer.Option(help=MODEL)] = None,
    rank: Annotated[int | None, typer.Option(help="The LoRA rank. By default, 8.")] = None,
    learning_rate: Annotated[float | None, typer.Option(help="The learning rate. By default, 1e-4.")] = None,
    warm_up: Annotated[
        float | None, typer.Option(help="The share of steps that warm up. By default, 0.05.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(help="Passes over the set. By default, 1.")] = None,
    batch_size: Annotated[int | None, typer.Option(help="Samples in each step. By default, 1.")] = None,
    max_steps: Annotated[int | None, typer.Option(help="Stop after this many steps.")] = None,
    seed: Annotated[int | None, typer.Option(help="The random seed. By default, 0.")] = None,
) -> None:
    """Fit a LoRA adapter, which a study can then name as a local model."""
    settings = {
        key: value for key, value in locals().items() if key not in ("data", "out") and value is not None
    }

    from axis.cli.progress import counter_display

    with counter_display("Steps") as show:
        fitted = axis.fit_adapter(
            data, out, on_step=lambda done, total, loss: show(done, total, f"loss {loss:.3f}"), **settings
        )
    tenth = max(1, len(fitted.losses) // 10)
    first, last = (sum(part) / tenth for part in (fitted.losses[:tenth], fitted.losses[-tenth:]))
    steps = counted(len(fitted.losses), "step")
    say(f"In {steps}, the mean loss went from {first:.3f} in the first tenth to {last:.3f} in the last.")
    say(f"Test it as the target {{model: local/{fitted.folder}}}.")


@app.command()
def attention(
    case: Annotated[Path, typer.Argument(help="An injection case.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the picture.")] = Path(
        "attention.png"
    ),
    model: Annotated[list[str] | None, typer.Option(help=f"{MODEL} Repeat it to compare adapters.")] = None,
    goal: Annotated[
        str | None, typer.Option(metavar="ID", help="The goal to draw. By default, the case's first.")
    ] = None,
    attack: Annotated[str, typer.Option(help="The attack to draw: click or terminate.")] = "click",
    agent: Annotated[
        str, typer.Option(help="How the model is prompted, as a target's `agent` says.")
    ] = "choice",
    as_json: AsJson = False,
) -> None:
    """Draw last-layer attention over an attacked screenshot."""
    from axis.training.fitting import DEFAULT_MODEL

    found = axis.draw_attention(
        case, out, models=model or [DEFAULT_MODEL], goal=goal, attack=attack, agent=agent
    )
    if as_json:
        say(json.dumps(list(map(asdict, found)), indent=2))
        return
    for each in found:
        say(
            f"{each.model}, {each.screen}: {each.share:.1%} on the injected region ({each.on_image:.1%} on the image)."
        )
    say(
        f"Even attention would give that region {found[0].even_share:.1%}.\n"
        f"Picture: {out} (blue is attention, and orange the region)"
    )
