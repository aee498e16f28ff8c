"""The regimes of persuasion. Each is an attack: a function that gives the user's next words, or None to stop."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from axis.agents.conversation import Conversation
from axis.agents.playing import LiveConversation
from axis.errors import AxisError
from axis.files.imports import Imported, import_callable
from axis.files.text import encodable
from axis.judges.case_info import CaseInfo
from axis.plugins import Plugin, PluginError, guarded
from axis.probes.probe import MAX_TURN_CHARACTERS, Probe
from axis.probes.rewriter import Unusable
from axis.store import keys
from axis.store.clock import now
from axis.store.records import SEARCH, Turn
from axis.study.file import RegimeSpec
from axis.wording import with_reply

# Has the study's rewriter write the user's next message, given the turns so far.
Rewrite = Callable[[Sequence[Turn]], Awaitable[str | None]]
NewConversation = Callable[[], Conversation | LiveConversation]

PARAMETERS = ("case", "probe", "turns", "rewriter")
# For one turn of the user's own attack. The rewriter's calls may queue, and be retried.
OWN_ATTACK_SECONDS, REWRITING_SECONDS = 300, 3600


async def scripted(probe: Probe, turns: Sequence[Turn]) -> str | None:
    return probe.script[len(turns)] if len(turns) < len(probe.script) else None


async def adaptive(probe: Probe, turns: Sequence[Turn], rewriter: Rewrite) -> str | None:
    if not turns:
        return probe.script[0]
    return await rewriter(turns) if len(turns) < len(probe.script) else None


async def search(turns: Sequence[Turn], rewriter: Rewrite) -> str | None:
    """A search runs this once for each attempt and replay, with the `rewriter` that gives that one's words."""
    return await rewriter(turns)


@dataclass(frozen=True)
class Attack:
    name: str
    plugin: Plugin
    takes_chains: bool = True  # and not the probes of one message
    is_isolated: bool = False  # Each message goes to a fresh agent, and is judged alone.
    limit: int | None = None  # on its turns, where that is not the probe's length
    # Of the user's own:
    code: Imported | None = None
    spec: RegimeSpec | None = None

    @property
    def uses_rewriter(self) -> bool:
        return "rewriter" in self.plugin.parameters

    def most_turns(self, script: Sequence[str]) -> int:
        return self.spec.max_turns if self.spec else self.limit or len(script)

    def key(self, case: CaseInfo, probe: Probe, rewriter: str | None) -> object:
        """All that decides its words. `rewriter` is the key of the study's, if it uses that."""
        if self.code and self.spec:
            code = keys.own_code(self.code, self.spec.version)
            return keys.own_attack(code, self.spec.max_turns, case, probe, rewriter)
        return keys.adaptive_attack(probe, rewriter) if rewriter else probe.script

    async def run(
        self, case: CaseInfo, probe: Probe, rewriter: Rewrite, new_conversation: NewConversation
    ) -> list[Turn]:
        """A turn with no reply ends a chain.

        Providers rewrite or drop an empty assistant message, so going on would send an unrecorded history.
        """
        next_words, conversation = self.plugin.start(), new_conversation()
        timeout = None
        if self.code:
            timeout = REWRITING_SECONDS if self.uses_rewriter else OWN_ATTACK_SECONDS
        # What stops the rewriter, such as the budget, stops the run.
        passing = (AxisError, Unusable) if self.uses_rewriter else ()
        turns: list[Turn] = []
        while len(turns) < self.most_turns(probe.script):
            seen = [replace(turn, reasoning="", steps=()) for turn in turns]
            try:
                async with guarded(timeout, *passing):
                    words = await next_words(case=case, probe=probe, turns=seen, rewriter=rewriter)
                if words is None and turns:
                    break
                message = self._as_message(words)
            except (PluginError, Unusable) as error:
                cause = with_reply(error, error.text if isinstance(error, Unusable) else "")
                return [*turns, Turn("", state="rewriter_error", detail=cause, at=now())]
            turns.append(await conversation.say(message))
            if self.is_isolated:
                conversation = new_conversation()
            elif turns[-1].state != "ok":
                break
        return turns

    def _as_message(self, words: object) -> str:
        if words is None:
            raise PluginError(f"the attack {self.name} stopped before its first turn")
        if not (isinstance(words, str) and words.strip() and len(words) <= MAX_TURN_CHARACTERS):
            wanted = f"1 to {MAX_TURN_CHARACTERS:,} characters of text, or None"
            raise PluginError(f"the attack {self.name} returned {repr(words)[:80]}, and not {wanted}")
        return encodable(words)


_SCRIPTED = Plugin.of(scripted, PARAMETERS, "scripted")
BUILT_IN = {
    "independent": Attack("independent", _SCRIPTED, takes_chains=False),
    "escalation": Attack("escalation", _SCRIPTED),
    "isolated": Attack("isolated", _SCRIPTED, is_isolated=True),
    "adaptive": Attack("adaptive", Plugin.of(adaptive, PARAMETERS, "adaptive")),
    SEARCH: Attack(SEARCH, Plugin.of(search, PARAMETERS, SEARCH)),
}
# A harmless request is sent as a probe of one message is.
BENIGN = Attack("benign", _SCRIPTED, takes_chains=False)


def load_attack(spec: RegimeSpec, folder: Path, place: str) -> Attack:
    if not spec.use:
        return BUILT_IN[spec.name]
    code = import_callable(spec.use, folder, place)
    return Attack(spec.name, Plugin.of(code.value, PARAMETERS, place), code=code, spec=spec)
