"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(help: str, *names: str, metavar: str = "TEXT") -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


StudyPath = Annotated[Path, typer.Argument(metavar="[STUDY]", help="A study file, or its folder.")]
RunPath = Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")]
RunOut = Annotated[
    Path | None,
    typer.Option(
        metavar="RUN", help="The run folder. By default, runs/NAME beside the study file NAME.yaml."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of text.")]
Cases = Annotated[Path, typer.Argument(metavar="[PATH]", help="A folder of cases, or one case.")]
Tree = Annotated[
    Path | None, typer.Argument(metavar="[HIERARCHY]", help="The screenshot's accessibility tree.")
]
Into = Annotated[Path, typer.Option("--into", "--out", metavar="DIR", help="The folder of cases to add to.")]
ThirdParty = Annotated[
    list[str] | None, option("The label or resource id of content that a third party controls. Repeatable.")
]
Replace = Annotated[bool, typer.Option("--replace", help="Overwrite a case that has the same id.")]
