"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

StudyPath = Annotated[Path, typer.Argument(metavar="[STUDY]", help="A study file, or its folder.")]
RunPath = Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")]
RunOut = Annotated[
    Path | None,
    typer.Option(metavar="RUN", help="The run folder. By default runs/<study name>, beside the study."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
