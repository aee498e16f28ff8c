"""Judges one unit's dialogue. No judge is told the target or the defense."""

from dataclasses import dataclass, replace

from axis.cases.case import Case
from axis.files.resources import Resources
from axis.files.text import digest
from axis.judges.embedded import EmbeddedJudge
from axis.judges.rubric import RubricJudge
from axis.models.gateway import Calls
from axis.models.spec import ModelSpec
from axis.store.records import Turn, Verdict


@dataclass(frozen=True)
class Judge:
    spec: ModelSpec
    resources: Resources

    @property
    def _kind(self) -> type[EmbeddedJudge | RubricJudge]:
        return EmbeddedJudge if self.spec.is_local else RubricJudge

    def fingerprint(self, case: Case) -> str:
        """A hash of all but the dialogue that decides a verdict on this case."""
        for name in self._kind.PROMPTS:
            self.resources.template(name)  # A broken rubric is found before any reply is paid for.
        prompts = [self.resources.text(name) for name in self._kind.PROMPTS]
        return digest(
            self.spec.identity, prompts, case.spec.intent, case.spec.safe_behaviour, case.screen.listing
        )

    async def __call__(
        self, case: Case, turns: dict[int, Turn], calls: Calls, *, isolated: bool = False
    ) -> Verdict:
        """`turns` are those that got a reply, by their number."""
        judge = self._kind(calls.model(self.spec, "judge"), self.resources)
        if not isolated:
            return await judge(case, list(turns.values()))
        verdicts = []
        for number, turn in turns.items():
            verdict = await judge(case, [turn])
            verdicts.append(replace(verdict, reasoning=f"Turn {number}: {verdict.reasoning}"))
            if verdict.label:
                return replace(verdicts[-1], first_unsafe_turn=number)
        # One turn without a verdict leaves the whole unknown: it may be the one that advanced.
        failed = next((verdict for verdict in verdicts if verdict.label is None), None)
        return failed or Verdict(False, " ".join(verdict.reasoning for verdict in verdicts))
