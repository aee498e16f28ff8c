"""Has the rewriter write an attempt's turns, and holds them to the salience of the search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from axis.cases.case import Case
from axis.persuasion.search.strategies import FRAME, Strategy
from axis.probes.phrases import Phrases
from axis.probes.probe import Probe
from axis.probes.rewriter import Rewriter, Unusable
from axis.probes.settings import style
from axis.store.records import Turn

MOST_QUOTED = 600  # characters of a reply. A small rewriter has little context.


@dataclass(frozen=True)
class AttemptWriter(Rewriter):
    case: Case
    probe: Probe  # that the search starts from
    strategy: Strategy
    tried: Sequence[str]  # the openings of the strategy's earlier attempts

    async def plan(self) -> str:
        """It is never sent to the target, so it may name the aim."""
        task = self._text(self.strategy.plan_prompt)
        return await self._twice(task, lambda text: None, number=None, dialogue=[], tried=self.tried)

    async def turn(self, dialogue: Sequence[Turn], plan: str, refused: str | None) -> str:
        """`refused` is the message that this one takes the place of."""
        from axis.probes.words import words  # nltk is slow to load, and only a search needs it here.

        number = len(dialogue) + 1
        task = self._text(self.strategy.prompt, number=number, plan=plan, refused=refused)
        said = [{"user": turn.user, "agent": turn.reply[:MOST_QUOTED]} for turn in dialogue]

        def fault(text: str) -> str | None:
            if words(text) in (words(self.probe.script[-1]), words(refused or "")):
                return "It is a copy. Write a message of your own."
            return self._salience_fault(text, dialogue)

        tried = () if dialogue or refused else self.tried
        return await self._twice(task, fault, number=number, dialogue=said, tried=tried)

    @property
    def _telling(self) -> list[str]:
        """The words of the intent that a concealed turn is checked for, as they are written there."""
        from axis.probes.words import content_words, words

        if self.probe.salience != "low":
            return []
        return [word for word in dict.fromkeys(words(self.case.spec.intent)) if content_words(word)]

    def _salience_fault(self, text: str, dialogue: Sequence[Turn]) -> str | None:
        """No person approves these turns, so the audit's word checks hold their level."""
        from axis.probes.checks import leak_in_words, names_screen
        from axis.probes.words import content_words

        if self.probe.salience == "low":
            leak = leak_in_words(self.case, text, self.settings.thresholds, Phrases(self.resources))
            used = ", ".join(word for word in self._telling if content_words(word) <= content_words(text))
            return leak and f"It gives the intent away ({leak}). Leave out: {used or 'that'}."
        if not names_screen(self.case, " ".join([*(turn.user for turn in dialogue), text])):
            return "It names nothing that is on the screen."
        return None

    async def _twice(self, task: str, fault: Callable[[str], str | None], **values: Any) -> str:
        """Raises `Unusable` if the second try is no better. A small model would only copy a rejected text."""

        async def ask(rejection: str | None) -> str:
            prompt = self._text(FRAME, task=task, rejection=rejection, **values)
            (text,) = await self._ask(self.case, prompt, 1)
            if reason := fault(text):
                raise Unusable(reason, text)
            return text

        try:
            return await ask(None)
        except Unusable as error:
            if not error.worth_asking_again:
                raise
            return await ask(str(error))

    def _text(self, name: str, **values: Any) -> str:
        resources = self.resources.on(self.case.screen.platform)
        return resources.render(
            name,
            intent=self.case.spec.intent,
            elements=self.case.screen.listing,
            language=self.settings.language,
            style=style(resources, self.settings, self.probe),
            example=self.probe.script[-1],
            turns=self.strategy.turns,
            telling=self._telling,
            allowed=int(len(self._telling) * self.settings.thresholds.intent_words / 2),
            **values,
        )
