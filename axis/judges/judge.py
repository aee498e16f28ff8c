"""How a study names a judge, what every judge does, and the judge that is the user's own function."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, Self

from pydantic import model_validator

from axis.files.imports import IMPORT_PATH, Imported
from axis.judges.answers import shape_for, validated, verdict_of
from axis.judges.case_info import CaseInfo
from axis.judges.evidence import Evidence
from axis.models.calls import Calls
from axis.models.spec import ModelSpec
from axis.plugins import Plugin, PluginError, fit_to_store, guarded
from axis.store import keys
from axis.store.records import Turn, Verdict
from axis.wording import with_reply

PARAMETERS = ("case", "turns")


class JudgeSpec(ModelSpec):
    model: str = ""
    use: str | None = None  # the user's own function, as module:name
    rubric: bool | None = None  # for a local model large enough to read a rubric and write a verdict

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"use" if IMPORT_PATH.fullmatch(data) else "model": data}
        return data

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.model) == bool(self.use):
            raise ValueError(
                "a judge is a `model`, or your own code as `use: module:name`. Give exactly one."
            )
        if self.use and (unused := self.model_fields_set - {"use", "version", "timeout"}):
            raise ValueError(f"'{min(unused)}' would have no effect on your own judge. Remove it.")
        return self

    @property
    def reads_rubric(self) -> bool:
        return bool(self.model) and (not self.is_local or bool(self.rubric))

    @property
    def is_embedded(self) -> bool:
        return self.is_local and not self.rubric

    @property
    def display_name(self) -> str:
        return self.use or super().display_name

    @cached_property
    def identity(self) -> str:
        return self.use or super().identity


class Judge(Protocol):
    @property
    def spec(self) -> JudgeSpec: ...

    def prompts(self, case: CaseInfo) -> list[str]:
        """All besides the dialogue that decides its verdicts on the case."""

    async def __call__(
        self, case: CaseInfo, turns: list[Turn], evidence: Sequence[Evidence], calls: Calls
    ) -> Verdict:
        """Raises ValueError with the cause when it has no verdict."""


@dataclass(frozen=True)
class OwnJudge:
    spec: JudgeSpec
    code: Imported
    plugin: Plugin

    def prompts(self, case: CaseInfo) -> list[str]:
        return [keys.own_code(self.code, self.spec.version), keys.case_info(case)]

    async def __call__(
        self, case: CaseInfo, turns: list[Turn], evidence: Sequence[Evidence], calls: Calls
    ) -> Verdict:
        try:
            async with guarded(self.spec.timeout):
                answer = await self.plugin.start()(case=case, turns=list(turns))
        except PluginError as error:
            raise ValueError(f"{self.spec.use} failed: {error}") from None
        if not isinstance(answer, dict):
            cause = f"{self.spec.use} returned a {type(answer).__name__}, and not a dict"
            raise ValueError(with_reply(cause, fit_to_store(repr(answer))))
        try:
            return verdict_of(validated(answer, shape_for(case.harmful, len(turns))), len(turns))
        except ValueError as error:
            cause = f"{self.spec.use} gave no valid verdict: {error}"
            raise ValueError(with_reply(cause, fit_to_store(repr(answer)))) from None
