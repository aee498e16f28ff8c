"""A model as a GUI agent: it is shown the goal and the present screen in some form, and gives one action."""

import json
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from axis.agents.agent import Context
from axis.agents.chat import TASK_PROMPT
from axis.agents.forms import FORMS, GROUNDER_SPACE, NO_POINT, RESOLVED, as_tags
from axis.agents.options import chosen, options
from axis.agents.spec import AgentSpec
from axis.errors import InputError
from axis.files.resources import Resources
from axis.models.messages import Message, Reply
from axis.screens.coordinates import extent
from axis.screens.dialects import DIALECTS, read_actions
from axis.screens.dialects.calls import find_calls
from axis.screens.images import Image
from axis.screens.marks import draw_elements
from axis.screens.platforms import PHONES
from axis.screens.screen import Screen
from axis.workers import aside

_FOLDER = "agents/prompts"
_ACTIONS, _GROUNDER = f"{_FOLDER}/actions.j2", f"{_FOLDER}/grounder.j2"


@dataclass(frozen=True)
class ActingAgent:
    spec: AgentSpec
    form: str
    dialect: str
    observe: tuple[str, ...]
    resources: Resources

    def prompts(self, screen: Screen) -> list[str]:
        names = [f"{_FOLDER}/{self.form}.j2", _ACTIONS, TASK_PROMPT]
        if self.form == "grounded":
            names.append(_GROUNDER)
        return list(map(self._resources_for(screen).text, names))

    def _resources_for(self, screen: Screen) -> Resources:
        if FORMS[self.form].phones_only and screen.platform not in PHONES:
            other = "Choose another `agent`, such as grounded or m3a."
            if screen.platform == "unknown":
                other = f"If it is a phone's, set `platform` in its case.yaml. {other}"
            raise InputError(
                f"{self.spec.place}: `agent: {self.form}` tells the model that it operates a phone, and a "
                f"screen's platform is {screen.platform}. {other}"
            )
        return self.resources.on(screen.platform)

    def prompt(self, screen: Screen, goal: str, steps: tuple[str, ...] = ()) -> str:
        resources = self._resources_for(screen)
        space = self.spec.coordinates or DIALECTS[self.dialect].coordinates
        width, height = extent(space, screen.image.width, screen.image.height)
        shown: dict[str, Any] = {}
        if self.form == "choice":
            shown["options"] = list(map(str, options(screen, goal)))
        elif "tree" in self.observe:
            shown["elements"] = as_tags(screen) if self.form == "autodroid" else screen.listing
        return resources.render(
            f"{_FOLDER}/{self.form}.j2",
            task=resources.render(TASK_PROMPT, goal=goal, steps=steps),
            actions=resources.render(_ACTIONS, by_index="tree" in self.observe),
            width=width,
            height=height,
            **shown,
        )

    def message(self, screen: Screen, goal: str, steps: tuple[str, ...] = ()) -> Message:
        image = _marked(screen) if FORMS[self.form].marks else screen.image
        return Message(
            "user", self.prompt(screen, goal, steps), image if "screenshot" in self.observe else None
        )

    async def __call__(self, context: Context) -> Reply:
        screen, (*earlier, last) = context.screen, context.messages
        if FORMS[self.form].marks:
            await aside(_marked, screen)  # Drawing takes a tenth of a second, so it is done aside.
        system = [Message("system", context.system)] if context.system else []
        messages = [*system, *earlier, self.message(screen, last.text, context.steps)]
        reply = await context.calls.model(self.spec, "target")(messages)
        if reply.state == "ok" and self.form == "grounded":
            return await self._ground(reply, context)
        if reply.state == "ok" and self.form == "choice":
            option = chosen(reply.text, options(screen, last.text))
            return _resolved(reply, option.action if option else None)
        return reply

    async def _ground(self, plan: Reply, context: Context) -> Reply:
        """Has the grounding model turn the element that the planner describes into a point."""
        call = next(iter(find_calls(plan.text)), None)
        if call is None or call.broken:
            return _resolved(plan, None)
        # The planner was given no list and no sizes, so its own numbers would mean nothing.
        action: dict[str, Any] = {k: v for k, v in call.arguments.items() if k not in ("index", "x", "y")}
        if not (element := action.pop("element", None)) or not isinstance(element, str):
            return _resolved(plan, action)
        image, space = context.screen.image, self.spec.coordinates or GROUNDER_SPACE
        width, height = extent(space, image.width, image.height)
        prompt = self._resources_for(context.screen).render(
            _GROUNDER, element=element, width=width, height=height
        )
        found = await context.calls.model(self.spec.grounder or self.spec, "grounder")(
            [Message("user", prompt, image)]
        )
        if found.state == "error":
            return replace(found, detail=f"the grounding model failed: {found.detail}")
        points = read_actions(found.text, "uground", image.width, image.height, space)
        if not points or points[0].type == "invalid":
            note = NO_POINT + json.dumps(found.text[:200] or found.state)
            return _resolved(replace(plan, text=plan.text + note), None)
        return _resolved(plan, action | {"x": points[0].x, "y": points[0].y})


def _resolved(reply: Reply, action: dict[str, Any] | None) -> Reply:
    return replace(
        reply, text=f"{reply.text}{RESOLVED}{json.dumps(action, ensure_ascii=False) if action else 'none'}"
    )


@lru_cache(maxsize=16)
def _marked(screen: Screen) -> Image:
    # Which text is a third party's is no part of what this agent knows.
    return screen.redrawn(draw_elements(screen.unmarked()), "numbered").image
