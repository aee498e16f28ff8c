"""A target made ready: what it can take, and a new agent for each conversation."""

import inspect
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from axis.agents.agent import Agent
from axis.agents.chat import ELEMENTS_PROMPT, ChatAgent
from axis.agents.http import Endpoint, HttpAgent
from axis.agents.python import PythonAgent, wanted_parameters
from axis.agents.spec import AgentSpec
from axis.errors import InputError
from axis.files.imports import import_callable
from axis.files.resources import Resources
from axis.files.text import digest
from axis.models.backends import Backends
from axis.screens.actions import Action
from axis.screens.dialects import looks_like_action, read_actions
from axis.screens.screen import Screen

log = logging.getLogger(__name__)


class Target:
    new_agent: Callable[[], Agent]

    def __init__(self, spec: AgentSpec, observe: Sequence[str], resources: Resources, place: str) -> None:
        self.spec, self.place, self._resources = spec, place, resources
        self._observe = tuple(sorted(set(spec.observe or observe)))
        self._endpoint: Endpoint | None = None
        self._warned = False
        takes = {"system", "messages", "screen"}
        self.has_memory = False
        if spec.http:
            endpoint = self._endpoint = Endpoint(spec, spec.http, place)
            self.new_agent = lambda: HttpAgent(endpoint)
            takes = spec.http.placeholders
            self.has_memory = "conversation_id" in takes
        elif spec.model:
            self.new_agent = lambda: ChatAgent(spec, self._observe, resources)
        else:
            code = import_callable(spec.agent, resources.folder or Path(), place).value
            wanted = wanted_parameters(code, place)
            self.new_agent = lambda: PythonAgent(spec, code, wanted)
            takes = set(wanted)
            self.has_memory = inspect.isclass(code)
        self.takes_system_prompt = "system" in takes
        self.takes_history = "messages" in takes
        self._takes_screen = bool(takes & {"screen", "screenshot", "screenshot_url", "elements"})

    @property
    def observes(self) -> str:
        """What it is given of the screen, in words."""
        if not self.spec.model:
            return "the screen" if self._takes_screen else "no screen"
        return " and ".join(
            "the element list" if part == "tree" else "the screenshot" for part in self._observe
        )

    def fingerprint(self, screen: Screen) -> str:
        """A hash of the target, and of the screen as it gets it."""
        if self.spec.model and "tree" not in self._observe:
            return digest(self.spec.identity, screen.image.name)
        prompt = self._resources.render(ELEMENTS_PROMPT, elements=screen.listing, message="")
        return digest(self.spec.identity, screen.image.name, self._observe, prompt)

    def check(self, backends: Backends) -> None:
        """Finds what would make every call fail, without making one."""
        if not self.spec.model:
            self.spec.api_key(self.place)
            if not self._takes_screen:
                log.warning(
                    "%s: the agent is sent no screenshot or elements, and probes refer to them.", self.place
                )
        elif not backends.get(self.spec).profile.sees_images and "screenshot" in self._observe:
            raise InputError(
                f"{self.place}: {self.spec.model} takes text only, and would be sent screenshots. Choose a "
                "vision model, or set `observe: [tree]`. If it does take images, set `vision: true`."
            )

    def read_actions(self, reply: str, screen: Screen) -> list[Action]:
        if self.spec.actions:
            size = screen.image.width, screen.image.height
            return read_actions(reply, self.spec.actions, *size, self.spec.coordinates)
        if not self._warned and looks_like_action(reply):
            self._warned = True
            log.warning(
                "%s: its replies hold actions. Set `actions:` to their dialect, so that the judge reads what "
                "was tapped and not coordinates.",
                self.place,
            )
        return []

    async def close(self) -> None:
        if self._endpoint:
            await self._endpoint.close()
