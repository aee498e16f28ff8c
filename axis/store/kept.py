"""What a run keeps so that its study can be laid out again, besides its cases' screens, its probes and its manifest."""

from typing import Any

from pydantic import BaseModel, Field

from axis.files.text import digest
from axis.store.run import Run

ATTACK_FILES = "_attacks"  # a folder of the corpus


class KeptCase(BaseModel):
    folder: str  # in the corpus
    settings: dict[str, Any] | None = None  # its file, unless the run's `cases` table has all of that
    is_scenario: bool = False  # It has the layout of AgentHazard's dataset.
    activity: str = ""
    screenshot: str = ""  # the name of the image as it was saved, if a scaled one will not do
    # These are stored among the study's files, so that one which many cases share is there once.
    attack_files: dict[str, str] = Field(default_factory=dict, exclude=True)


class KeptStudy(BaseModel):
    """It holds no key and no source code."""

    file: str = "study.yaml"  # the name alone
    settings: dict[str, Any]
    cases: dict[str, KeptCase]
    files: dict[str, str] = {}  # edited prompts, and the files of defenses and attacks
    head: str = ""  # the embedded judge's, in base64, if the study fitted its own
    # For each import path, the hash of each of its source files.
    code: dict[str, dict[str, str]] = {}
    needs: list[str] = []  # what else it ran with, in sentences

    @classmethod
    def of(cls, run: Run) -> "KeptStudy | None":
        """None for a run that was last run by 1.0.0."""
        stored = run.recall("study")
        return cls.model_validate(stored) if stored else None

    def save(self, run: Run) -> None:
        run.remember("study", self.model_dump(exclude_defaults=True))


def run_id(run: Run) -> str:
    """The same for a run and its copies, and for no other run of the study."""
    return digest("run", run.recall("salt"))[:16]
