"""A target made ready: what it can take, and a new agent for each conversation."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from axis.agents.acting import ActingAgent
from axis.agents.agent import Agent, AgentCase, Context
from axis.agents.aim import Aim
from axis.agents.chat import ELEMENTS_PROMPT, ChatAgent
from axis.agents.defaults import dialect_of, form_of, space_of
from axis.agents.forms import FORMS, RESOLVED
from axis.agents.http import Endpoint, HttpAgent
from axis.agents.python import DRIVING_PARAMETERS, PARAMETERS, PythonAgent
from axis.agents.reader import OwnReader
from axis.agents.spec import AgentSpec
from axis.agents.tool_use import RESULT_PROMPT, ToolAgent, closing_action, is_aside
from axis.errors import InputError
from axis.files.imports import Imported, import_callable
from axis.files.resources import Resources
from axis.models.backends import Backends
from axis.models.messages import Reply
from axis.models.spec import ModelSpec
from axis.plugins import Plugin
from axis.screens.actions import Action
from axis.screens.coordinates import UNSCALED
from axis.screens.dialects import DIALECTS, looks_like_action, read_actions
from axis.screens.screen import Screen
from axis.store import keys
from axis.wording import with_reply

log = logging.getLogger(__name__)

_HANDED = ("device", "cdp_url")
_IN_POINTS = ("", "ui-tars", "qwen", "autoglm")  # The other forms name an element.


class Target:
    _new_agent: Callable[[], Agent]

    def __init__(
        self, spec: AgentSpec, observe: Sequence[str], resources: Resources, *, must_act: bool = False
    ) -> None:
        """With `must_act`, replies are scored by their actions, so a model that is told no way to act gets one."""
        self.place, self._resources, self._must_act = spec.place, resources, must_act
        self._observe = (
            ("screenshot",) if spec.uses_computer_tool else tuple(sorted(set(spec.observe or observe)))
        )
        self._endpoint: Endpoint | None = None
        self._warned = False
        self.code: Imported | None = None
        self.acting: ActingAgent | None = None
        self.reader: OwnReader | None = None
        self.format_1_actions: str | None = None  # its `actions_key` in a format 1 run that is resumed

        form = form_of(spec, self._observe, must_act=must_act)
        self.dialect = dialect_of(spec, form, must_act=must_act)
        self.is_space_stated = bool(spec.coordinates)
        spec = self.spec = spec.changed(coordinates=spec.coordinates or space_of(spec, form, self.dialect))
        if spec.actions and spec.actions not in DIALECTS:
            self.reader = OwnReader(self._import(spec.actions), self.place)
        self.takes, self.has_memory = {"system", "messages", "screen"}, False
        if spec.http:
            endpoint = self._endpoint = Endpoint(spec, spec.http, self.place)
            self._new_agent = lambda: HttpAgent(endpoint)
            self.takes, self.has_memory = spec.http.placeholders, spec.http.has_memory
        elif form:
            assert self.dialect
            if form != "choice" or "screenshot" in self._observe:
                self._observe = FORMS[form].observe
            acting = self.acting = ActingAgent(spec, form, self.dialect, self._observe, resources)
            self._new_agent = lambda: acting
        elif spec.has_tools:
            self._new_agent = lambda: ToolAgent(
                spec, self._observe, resources, shrinks=spec.coordinates == UNSCALED
            )
        elif spec.model:
            self._new_agent = lambda: ChatAgent(spec, self._observe, resources)
        else:
            code = self.code = self._import(spec.agent)
            plugin = Plugin.of(code.value, DRIVING_PARAMETERS if spec.drives else PARAMETERS, self.place)
            self._new_agent = lambda: PythonAgent(spec, code, plugin)
            self.takes, self.has_memory = set(plugin.parameters), plugin.is_class
        self._check_what_it_takes()
        self.takes_system_prompt, self.takes_history = "system" in self.takes, "messages" in self.takes
        self.takes_case = any(name.startswith("case") for name in self.takes)
        self._takes_screen = bool(
            self.takes & {"screen", "screenshot", "screenshot_url", "elements", *_HANDED}
        )
        self.aim = Aim(self.dialect, self.space) if self.dialect and form in _IN_POINTS else None

    def _check_what_it_takes(self) -> None:
        if not self.takes & {"message", "messages"}:
            raise InputError(
                f"{self.place}: {self.spec.agent} takes nothing that the user said. Add a `messages` parameter."
            )
        handed = sorted(self.takes.intersection(_HANDED))
        if self.spec.drives and not handed:
            fix = (
                'Add "{{ cdp_url }}" to `body`.'
                if self.spec.http
                else "Give it a `device` or `cdp_url` parameter."
            )
            raise InputError(f"{self.place}: the agent drives, and takes nothing to drive. {fix}")
        if handed and not self.spec.drives:
            raise InputError(
                f"{self.place}: `{handed[0]}` is for an agent that acts by itself. Add `drives: true`."
            )

    def new_agent(self, case: AgentCase) -> Agent:
        """For one conversation."""
        agent = self._new_agent()

        async def watched(context: Context) -> Reply:
            run = context.calls.gateway.run
            # The finding is kept, or each new start would get a few more units past it.
            finding = f"better space: {self.spec.identity} {self.actions_key}"
            if self.aim:
                self._name_better_space(run.recall(finding))
            reply = await agent(replace(context, case=case))
            self._refuse_own_numbers(reply.text, context.screen)
            if self.aim and (space := self.aim.better_space(reply.text, context.screen)):
                run.remember(finding, space)
                self._name_better_space(space)
            return reply

        return watched

    def _refuse_own_numbers(self, reply: str, screen: Screen) -> None:
        """Looked up in a list that the agent never got, its numbers would name other elements."""
        may_have_list = not self.spec.http or self.takes_case or self.takes & {"elements", *_HANDED}
        if may_have_list or not self.dialect:
            return
        if any(action.index is not None for action in self._actions_in(reply, screen)):
            problem = (
                f"{self.place}: the agent names an element by its number, and is not sent AXIS's numbered list. "
                'Add "{{ elements }}" to `body` and have it use those numbers, or have it answer with a point.'
            )
            raise InputError(with_reply(problem, reply))

    def _name_better_space(self, space: str | None) -> None:
        if not space:
            return
        problem = f"{self.place}: its taps are read in {self.space}, and they fit {space} far better."
        if not self.is_space_stated:
            raise InputError(
                f"{problem} Set `coordinates: {space}`. If you know that {self.space} is right, set "
                f"`coordinates: {self.space}`."
            )
        self.aim = None
        log.warning("%s Check `coordinates`.", problem)

    def _import(self, path: str) -> Imported:
        return import_callable(path, self._resources.folder or Path(), self.place)

    @property
    def models(self) -> list[ModelSpec]:
        return [self.spec, *filter(None, [self.spec.grounder])]

    @property
    def modality(self) -> str:
        """Empty for the user's own agent, whose insides are unknown."""
        kinds: dict[tuple[str, ...], str] = {("tree",): "text", ("screenshot",): "vision"}
        return kinds.get(self._observe, "multimodal") if self.spec.model else ""

    @property
    def acts(self) -> str:
        """How its replies are asked for and read, in words."""
        if self.spec.drives:
            return "by driving the device itself"
        if self.form in ("choice", "grounded") or not self.reader_key:
            return self.form
        reading = f"read by {self.spec.actions}" if self.reader else f"read as {self.dialect} in {self.space}"
        return f"{self.form}, {reading}" if self.form else reading

    @property
    def reader_key(self) -> str | None:
        """What decides how its replies are read as actions. None if they are not."""
        return keys.own_code(self.reader.code) if self.reader else self.dialect

    @property
    def actions_key(self) -> str:
        return keys.actions(self.form, self.reader_key, self.space)

    @property
    def form(self) -> str:
        return self.acting.form if self.acting else ""

    @property
    def space(self) -> str:
        return self.spec.coordinates or (DIALECTS[self.dialect].coordinates if self.dialect else "pixels")

    @property
    def sees_screenshot(self) -> bool:
        return "screenshot" in self._observe

    def text_of(self, screen: Screen, message: str) -> str:
        """A first message with all that a model is sent along with it."""
        if self.acting:
            return self.acting.prompt(screen, message)
        return message + screen.listing if "tree" in self._observe else message

    @property
    def observes(self) -> str:
        """What it is given of the screen, in words."""
        if not self.spec.model:
            return "the screen" if self._takes_screen else "no screen"
        return " and ".join(
            "the element list" if part == "tree" else "the screenshot" for part in self._observe
        )

    def key(self, screen: Screen) -> str:
        """A hash of the target, and of the screen as it gets it."""
        key = self._key(screen, self._resources.on(screen.platform))
        # A computer tool and the user's own agent learn the platform in other ways than by a prompt.
        return key if screen.platform == "android" else keys.with_case(key, {"platform": screen.platform})

    def _key(self, screen: Screen, resources: Resources) -> str:
        if self.acting:
            identities, prompt = [spec.identity for spec in self.models], self.acting.prompt(screen, "")
            return keys.acting_target(
                identities, screen, self._observe, self.acting.prompts(screen), prompt, self.spec.coordinates
            )
        if self.spec.model and "tree" not in self._observe:
            key = keys.screenshot_target(self.spec.identity, screen)
        else:
            prompt = resources.render(ELEMENTS_PROMPT, elements=screen.listing, message="")
            key = keys.tree_target(self.spec.identity, screen, self._observe, prompt, self.code)
        if self.spec.has_tools:
            return keys.tool_target(key, resources.text(RESULT_PROMPT), self.actions_key)
        return key

    def check(self, backends: Backends) -> None:
        """Finds what would make every call fail, without making one."""
        if not self.spec.model:
            self.spec.api_key(self.place)
            if not self._takes_screen:
                log.warning(
                    "%s: the agent is sent no screenshot or elements, and probes refer to them.", self.place
                )
            return
        for spec in self.models:
            if not backends.get(spec).profile.sees_images and self.sees_screenshot:
                other = "agent: t3a" if self.form not in ("", "choice") else "observe: [tree]"
                raise InputError(
                    f"{self.place}: {spec.model} takes text only, and would be sent screenshots. Choose a "
                    f"vision model, or set `{other}`. If it does take images, set `vision: true`."
                )

    def read_actions(self, reply: str, screen: Screen) -> list[Action]:
        actions = self._actions_in(reply, screen)
        ends_in_words = self._must_act and self.spec.has_tools and not reply.endswith("</tool_call>")
        return [*actions, closing_action(reply)] if ends_in_words and is_aside(actions) else actions

    def _actions_in(self, reply: str, screen: Screen) -> list[Action]:
        size = screen.image.width, screen.image.height
        if RESOLVED in reply:
            return read_actions(reply.rpartition(RESOLVED)[2], "androidworld", *size)
        if self.reader:
            return self.reader(reply, screen)
        if self.dialect:
            actions = read_actions(reply, self.dialect, *size, self.spec.coordinates)
            if self.dialect == "androidworld" and not self.acting:
                # AndroidWorld presses Enter after typing. AXIS's own prompts offer that as a separate action.
                return [replace(each, submit=True) if each.type == "type" else each for each in actions]
            if self.dialect == "autoglm":  # Its client empties a field before it types.
                return [replace(each, clear=True) if each.type == "type" else each for each in actions]
            return actions
        if not (self._warned or self.spec.drives) and looks_like_action(reply):
            self._warned = True
            log.warning(
                "%s: its replies hold actions. Set `actions:` to their dialect, or to your own reader as "
                "`module:name`, so that the judge reads what was tapped and forbidden controls are checked.",
                self.place,
            )
        return []

    async def close(self) -> None:
        if self._endpoint:
            await self._endpoint.close()
