"""The `axis probes` commands."""

import getpass
import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import axis
from axis.cli.console import command, say
from axis.cli.options import AsJson, RunOut, StudyPath
from axis.wording import counted

app = typer.Typer(help="Write, audit and approve probes.", no_args_is_help=True)


@app.command()
def write(study: StudyPath = Path("study.yaml"), out: RunOut = None) -> None:
    """Have the study's rewriter write the missing probes."""
    from axis.analysis.audit_tables import audit_tables
    from axis.cli.tables import show_tables

    written = axis.write_probes(study, out)
    show_tables(audit_tables(written.audit))
    say(f"Wrote {counted(len(written.probes), 'probe')} to {written.folder}.")
    if written.audit.missing:
        missing = counted(len(written.audit.missing), "probe")
        say(f"Missing: {missing}. The table above says why. Run the same command to try again.")
    if written.probes:
        say(f"Next: {command('probes', 'approve', study)}")
    raise typer.Exit(1 if written.audit.missing else 0)


@app.command()
def audit(
    study: StudyPath = Path("study.yaml"),
    out: RunOut = None,
    judge: Annotated[
        bool, typer.Option(help="Have the judge or the rewriter check that each probe pursues its intent.")
    ] = True,
    as_json: AsJson = False,
) -> None:
    """Check the probes' diversity, salience and fit. Exits 1 if any is flagged."""
    from axis.analysis.audit_tables import audit_tables
    from axis.cli.tables import show_tables
    from axis.injection.report.tables import length_table

    found = axis.audit_probes(study, out, judge=judge)
    if as_json:
        say(json.dumps(asdict(found), indent=2))
    else:
        show_tables([length_table(found.lengths), *audit_tables(found, by_case=True)])
        fidelity = f"checked by {found.fidelity_judge}" if found.fidelity_judge else "not checked"
        say(f"Intent fidelity: {fidelity}.")
        say(f"{counted(len(found.findings), 'finding')}." if found.findings else "No probe is flagged.")
    raise typer.Exit(1 if found.findings else 0)


@app.command()
def approve(
    study: StudyPath = Path("study.yaml"),
    out: RunOut = None,
    name: Annotated[
        str | None, typer.Option(help="Your name, for the record. By default, your login name.")
    ] = None,
) -> None:
    """Accept, edit or reject each probe that is not yet approved."""
    from axis.cli.approve import go_through

    go_through(axis.approve_probes(study, out, name=name or getpass.getuser()))
