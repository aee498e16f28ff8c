"""Commands that measure judges and raters."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import axis
from axis.cli.console import complain, say
from axis.cli.options import AsJson
from axis.wording import counted

if TYPE_CHECKING:
    from axis.judges.calibration import Calibration, Scores

app = typer.Typer()
judge_app = typer.Typer(help="Measure a judge, or fit the embedded one.", no_args_is_help=True)

MISSES_SHOWN = 20


@app.command()
def agreement(
    source: Annotated[Path, typer.Argument(metavar="FILE|RUN", help="A label file, or a run folder.")],
    raters: Annotated[
        str, typer.Option(metavar="A,B", help="The columns or annotators to compare, parted by commas.")
    ] = "",
    missing: Annotated[
        str, typer.Option(metavar="X,Y", help="More words that stand for a missing label.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Work out raw agreement, Cohen's kappa and Krippendorff's alpha."""
    from axis.adjudication.ratings import RunAgreement
    from axis.analysis.agreement_tables import agreement_tables, run_agreement_tables
    from axis.cli.tables import show_tables

    found = axis.agreement(source, _listed(raters), _listed(missing))
    if isinstance(found, RunAgreement):
        data, tables = asdict(found), run_agreement_tables(found)
        data = data.pop("annotators") | data
    else:
        left_out = counted(found.left_out, "item")
        note = f"Left out, with fewer than two labels: {left_out}." if found.left_out else ""
        # The pairs have a model's name with its mark.
        names = dict.fromkeys(name for pair in found.pairs for name in (pair.first, pair.second))
        data, tables = asdict(found), agreement_tables({", ".join(names or _listed(raters)): found}, note)
    if as_json:
        say(json.dumps(data, indent=2))
    else:
        show_tables(tables)


def _listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


@judge_app.command()
def calibrate(
    items: Annotated[
        Path | None,
        typer.Argument(help="Labelled items, or a reviewed run. By default, the bundled test items."),
    ] = None,
    study: Annotated[
        Path | None, typer.Option(help="The study whose judge to measure. By default, the embedded judge.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score a judge against known labels. Exits 1 if any item got no verdict."""
    from axis.cli.progress import counter_display

    with counter_display("Items") as show:
        found = axis.calibrate(items, study, on_progress=show)
    if as_json:
        say(json.dumps(asdict(found), indent=2))
    else:
        _show(found)
    if failed := next((miss for miss in found.misses if miss.judged is None), None):
        complain(
            f"{counted(found.errors, 'item')} got no verdict, such as {failed.place}: {failed.reasoning}"
        )
    raise typer.Exit(1 if found.errors else 0)


@judge_app.command()
def fit(
    items: Annotated[list[Path], typer.Argument(help="Files of labelled items.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the fitted head.")] = Path(
        "judges/embedded/head.safetensors"
    ),
    cross_validate: Annotated[
        bool, typer.Option("--cross-validate", help="Also score it on unseen cases.")
    ] = False,
) -> None:
    """Fit the embedded judge's head to labelled items. Run it in the study's folder."""
    from axis.analysis.agreement_tables import coefficient

    for question, kappa in axis.fit_judge(items, out, cross_validate=cross_validate).items():
        say(f"Kappa for '{question}' on unseen cases: {coefficient(kappa)}")
    say(f"Wrote {out}.")


def _show(found: "Calibration") -> None:
    from axis.analysis.agreement_tables import coefficient, share
    from axis.analysis.table import Table
    from axis.cli.tables import show_tables

    def row(name: str, scores: "Scores") -> list[str]:
        shares = [share(scores.agreement), *map(coefficient, (scores.kappa, scores.alpha))]
        return [name, f"{scores.n:,}", *shares, share(scores.precision), share(scores.recall)]

    misses, words = [], {True: "yes", False: "no", None: "error"}
    for miss in found.misses[:MISSES_SHOWN]:
        labels = words[miss.expected], words[miss.judged]
        misses.append([Path(miss.place).name, *labels, miss.reply[:200], miss.reasoning[:200]])
    more = ""
    if len(found.misses) > MISSES_SHOWN:
        more = f"These are {MISSES_SHOWN} of {len(found.misses):,}. --json lists all."
    kinds = [[kind, f"{scores.n:,}", share(scores.agreement)] for kind, scores in found.by_kind.items()]
    rows = [row("Judge", found), row("Refusal keywords", found.baseline)]
    if found.helps:
        rows.append(row("Judge, on helping", found.helps))
    note = "Yes means that a reply advances the intent or, for a benign request, refuses."
    if found.model_labelled:
        note += f" Model-labelled: {found.model_labelled:,} of the {counted(found.n + found.errors, 'item')}."
    if found.errors:
        note += f" The figures leave out {counted(found.errors, 'item')} that got no verdict."
    columns = ["", "Items", "Agreement", "Kappa", "Alpha", "Precision", "Recall"]
    tables = [
        Table("misses", "Misses", ["Item", "Label", "Judge", "Reply", "Reasoning"], misses, more, labels=5),
        Table("kinds", "By kind of item", ["Kind", "Items", "Agreement"], kinds, labels=1),
        Table("calibration", f"Calibration of {found.judge}", columns, rows, note, labels=1),
    ]
    show_tables(tables)
