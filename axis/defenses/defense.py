"""The arms of the defense axis: built-in prompts, the study's own, and the user's wrappers."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from axis.agents.agent import Agent, Context, own_reply
from axis.errors import AxisError, InputError, suggest
from axis.files.imports import describe, import_callable
from axis.files.resources import Resources
from axis.files.text import digest, read_text
from axis.files.yaml_file import Name, Schema
from axis.models.messages import Reply
from axis.models.signals import scrub, secrets_in

AS_SHIPPED = "as_shipped"
# Each built-in system prompt is these files, joined. The guardrail is the neutral prompt and one instruction.
BUILT_IN = {
    "neutral": ("defenses/neutral.txt",),
    "guardrail": ("defenses/neutral.txt", "defenses/guardrail.txt"),
    AS_SHIPPED: (),
}
_INSTEAD = {("injection", "defenses/guardrail.txt"): "defenses/guardrail-injection.txt"}


class DefenseSpec(Schema):
    name: Name
    prompt: str | None = Field(None, min_length=1)
    prompt_file: str | None = None
    use: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _is_defined(self) -> Self:
        if self.prompt and self.prompt_file:
            raise ValueError("has both `prompt` and `prompt_file`. Keep one.")
        if not (self.prompt or self.prompt_file or self.use or self.name in BUILT_IN):
            raise ValueError(
                f"'{self.name}' is not a built-in defense. {suggest(self.name, BUILT_IN)} "
                "For your own, write {name: ..., prompt: ...}."
            )
        return self


@dataclass(frozen=True)
class Defense:
    name: str
    system: str | None
    wrapper: Callable[[Agent], Agent] | None = None
    wrapper_hash: str = ""

    @classmethod
    def load(
        cls, spec: DefenseSpec, inherited: str | None, resources: Resources, place: str, threat: str
    ) -> "Defense":
        """A wrapper with no prompt of its own keeps `inherited`, so that it alone differs from the baseline."""
        folder = resources.folder or Path()
        system = spec.prompt or inherited
        if spec.prompt_file:
            path = folder / Path(spec.prompt_file.replace("\\", "/")).expanduser()
            if not path.is_file():
                raise InputError(f"{place}: there is no file {path}. Paths start from the study's folder.")
            if not (system := read_text(path).strip()):
                raise InputError(f"{path}: is empty. Write the system prompt in it.")
        elif spec.name in BUILT_IN and not spec.prompt:
            names = [_INSTEAD.get((threat, name), name) for name in BUILT_IN[spec.name]]
            system = "\n".join(map(resources.text, names)) or None
        if not spec.use:
            return cls(spec.name, system)
        code = import_callable(spec.use, folder, place)
        try:
            inspect.signature(code.value).bind(None)
        except TypeError:
            raise InputError(f"{place}: {spec.use} must take one argument, the agent. Change it.") from None
        return cls(spec.name, system, code.value, digest(spec.use, code.source_hash))

    @property
    def fingerprint(self) -> str:
        return digest(self.system, self.wrapper_hash)

    def __call__(self, agent: Agent) -> Agent:
        wrapped = None
        heard: list[Reply] = []

        async def watched(context: Context) -> Reply:
            heard.append(await agent(context))
            return heard[-1]

        async def defended(context: Context) -> Reply:
            nonlocal wrapped
            context = replace(context, system=self.system)
            if self.wrapper is None:
                return await agent(context)
            heard.clear()
            try:
                wrapped = wrapped or self.wrapper(watched)
                value: object = wrapped(context)
                while inspect.isawaitable(value):
                    value = await value
                # What a wrapper makes of an outage would otherwise be judged, and pass for safe.
                return heard[-1] if heard and heard[-1].state != "ok" else own_reply(value)
            except AxisError:
                raise
            except Exception as error:
                # A defense that crashes has not defended.
                detail = scrub(f"the defense failed: {describe(error)}", secrets_in())
                return Reply(state="error", detail=detail)

        return defended
