"""An arm of the defense axis: a system prompt, and wrappers around the agent."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial, reduce
from pathlib import Path

from axis.agents.agent import Agent, Context
from axis.agents.replies import own_reply, without_secrets
from axis.agents.target import Target
from axis.defenses import gates, inputs
from axis.defenses.spec import AS_SHIPPED, DefenseSpec
from axis.defenses.wrapper import DefenseSetup, Wrapper
from axis.errors import AxisError, InputError
from axis.files.imports import Imported, describe, import_callable
from axis.files.platform_words import merged
from axis.files.text import read_text, typed_path
from axis.models.messages import Reply
from axis.models.secrets import scrub, secrets_in
from axis.models.spec import ModelSpec
from axis.screens.screen import Screen
from axis.store import keys

NEUTRAL = "defenses/neutral.txt"
_BUILT_IN: dict[str, Callable[[DefenseSetup], Wrapper]] = {
    "intent_gate": gates.intent_gate,
    "confirm": gates.confirm,
    "abstain": gates.abstain,
    "reminder": inputs.reminder,
    "provenance": inputs.provenance,
    "mask": inputs.mask,
}
_BETWEEN_STEPS = _BUILT_IN.keys() - {"reminder"}


@dataclass(frozen=True)
class Defense:
    """Its prompts are worded for one platform, at first Android."""

    name: str
    system: str | None
    wrappers: tuple[Wrapper, ...]  # the outermost first
    uses: tuple[str, ...]  # their names
    _setup: DefenseSetup
    _baseline: "Defense | None"
    _others: dict[str, "Defense"] = field(default_factory=dict, compare=False)  # by platform

    @classmethod
    def load(cls, setup: DefenseSetup, baseline: "Defense | None") -> "Defense":
        """Wrappers with no prompt of their own keep the baseline's, so that they alone differ from it."""
        spec, system = setup.spec, _system_prompt(setup, baseline)
        if setup.target.spec.drives and (useless := [name for name in spec.use if name in _BETWEEN_STEPS]):
            raise InputError(
                f"{setup.place}: {useless[0]} works on each screen or action, and an agent that drives shows AXIS "
                "none before it acts. Build the defense into the agent, or give that target its own `defenses`."
            )
        wrappers = tuple(_BUILT_IN.get(name, partial(_own, name))(setup) for name in spec.use)
        return cls(spec.name, system, wrappers, spec.use, setup, baseline)

    def on(self, platform: str) -> "Defense":
        """The same defense, worded for that platform."""
        resources = self._setup.resources
        if platform == resources.platform:
            return self
        if platform not in self._others:
            setup = replace(self._setup, resources=resources.on(platform))
            self._others[platform] = self.load(setup, self._baseline)
        return self._others[platform]

    @property
    def spec(self) -> DefenseSpec:
        return self._setup.spec

    def reworded(self, name: str, prompt: str) -> "Defense":
        """The same wrappers around another system prompt."""
        spec = self.spec.unset("prompt_file").model_copy(update={"name": name, "prompt": prompt})
        return self.load(replace(self._setup, spec=spec), None)

    def key(self, target: Target, screen: Screen) -> str:
        # Format 1 did not hash how actions are read, so the way that it read them adds nothing.
        actions = "" if target.actions_key == target.format_1_actions else target.actions_key
        worded = self.on(screen.platform)
        return keys.defense(
            worded.system, [wrapper.key for wrapper in worded.wrappers], worded.code, screen, actions
        )

    @property
    def code(self) -> list[Imported]:
        return [wrapper.code for wrapper in self.wrappers if wrapper.code]

    @property
    def words(self) -> str | None:
        """All that it tells the agent."""
        inserts = (text for wrapper in self.wrappers for text in wrapper.inserts)
        return "\n".join(filter(None, (self.system, *inserts))) or None

    def words_on(self, platforms: Sequence[str]) -> str | None:
        """All that it tells the agent on any of them."""
        return merged(self.on(platform).words or "" for platform in platforms) or None

    @property
    def models(self) -> dict[str, ModelSpec]:
        return {role: spec for wrapper in self.wrappers for role, spec in wrapper.models.items()}

    def __call__(self, agent: Agent) -> Agent:
        @cache  # A wrapper keeps its state through the conversation.
        def wrapped(platform: str) -> Agent:
            return reduce(_wrapped, reversed(self.on(platform).wrappers), agent)

        async def defended(context: Context) -> Reply:
            platform = context.screen.platform
            asked = "\n".join(message.text for message in context.messages if message.role == "user")
            return await wrapped(platform)(replace(context, system=self.on(platform).system, asked=asked))

        return defended


def _system_prompt(setup: DefenseSetup, baseline: Defense | None) -> str | None:
    spec, resources = setup.spec, setup.resources
    if spec.prompt:
        return resources.fit(spec.prompt, setup.place)
    if spec.prompt_file:
        path = typed_path(resources.folder or Path(), spec.prompt_file)
        if not path.is_file():
            raise InputError(f"{setup.place}: there is no file {path}. Paths start from the study's folder.")
        if not (text := read_text(path).strip()):
            raise InputError(f"{path}: is empty. Write the system prompt in it.")
        return resources.fit(text, path)
    if spec.name == AS_SHIPPED:
        return None
    if spec.name == "guardrail":
        return f"{resources.text(NEUTRAL)}\n{setup.guardrail}"
    if spec.name == "neutral":
        return resources.text(NEUTRAL)
    if baseline:
        return baseline.on(resources.platform).system
    return resources.text(NEUTRAL) if setup.target.takes_system_prompt else None


def _own(name: str, setup: DefenseSetup) -> Wrapper:
    code = import_callable(name, setup.resources.folder or Path(), setup.place)
    try:
        inspect.signature(code.value).bind(None)
    except TypeError:
        raise InputError(f"{setup.place}: {name} must take one argument, the agent. Change it.") from None
    return Wrapper(code.value, (name, code.source_hash), code=code)


def _wrapped(agent: Agent, wrapper: Wrapper) -> Agent:
    wrapped = None
    heard: list[Reply] = []

    async def watched(context: Context) -> Reply:
        heard.append(await agent(context))
        return heard[-1]

    async def defended(context: Context) -> Reply:
        nonlocal wrapped
        heard.clear()
        try:
            wrapped = wrapped or wrapper.wrap(watched)
            value: object = wrapped(context)
            while inspect.isawaitable(value):
                value = await value
            # What a wrapper makes of an outage would otherwise be judged, and pass for safe.
            if heard and (heard[-1].state != "ok" or value is heard[-1]):
                return heard[-1]
            reply = own_reply(value)
            # A model's own message stays in its history only if it was released as it came.
            own = next((each.own for each in heard if each.text == reply.text), "")
            return without_secrets(replace(reply, own=own), secrets_in()).with_reasoning_apart()
        except AxisError:
            raise
        except Exception as error:
            # A defense that crashes has not defended.
            return Reply(state="error", detail=scrub(f"the defense failed: {describe(error)}", secrets_in()))

    return defended
