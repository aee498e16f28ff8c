"""A model that acts through tool calls. Its own messages go back to it as they came, and every call is answered."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from axis.agents.agent import ActionReader, Context
from axis.agents.chat import ELEMENTS_PROMPT
from axis.agents.written_calls import with_written_calls
from axis.files.resources import Resources
from axis.models.messages import Message, Reply
from axis.models.spec import ModelSpec
from axis.models.tools import Outcome, ToolCall, ToolResult
from axis.screens.actions import Action
from axis.screens.coordinates import UNSCALED, extent
from axis.screens.images import Image
from axis.screens.screen import Screen
from axis.workers import aside

RESULT_PROMPT = "agents/prompts/tool-result.j2"
MAX_LOOKS = 5  # replies in a turn that only ask for the screen, or call other tools
STALLED = "it kept asking for the screen or calling other tools, and never acted"

_LOOKING = re.compile(r"(?i)((take|get|capture)_?)?(screen_?shot|screen)|zoom|wait")


class ToolAgent:
    def __init__(
        self, spec: ModelSpec, observe: tuple[str, ...], resources: Resources, *, shrinks: bool
    ) -> None:
        """With `shrinks`, screenshots are sent at a size that no provider changes."""
        self._spec, self._observe, self._resources, self._shrinks = spec, observe, resources, shrinks
        # The transcript with the screens as this agent got them, which a defense may have changed.
        self._sent: list[Message] = []

    async def __call__(self, context: Context) -> Reply:
        transcript = list(context.transcript)
        if not context.steps:
            transcript[-1] = context.messages[-1]  # with whatever a defense made of the user's words
        image = context.screen.image if "screenshot" in self._observe else None
        if image and self._shrinks:
            image = await aside(_unscaled, image)
        # What came before the last reply is never sent otherwise, since thinking is signed against it.
        replies = [place for place, message in enumerate(transcript) if message.role == "assistant"]
        del self._sent[max(replies, default=0) :]
        for place in range(len(self._sent), len(transcript)):
            self._sent.append(self._shown(transcript, place, context.screen, image))
        system = [Message("system", context.system)] if context.system else []
        reply = await context.calls.model(self._spec, "target")([*system, *self._sent])
        return with_written_calls(reply, self._spec.function_names, len(self._sent))

    def _shown(
        self, transcript: Sequence[Message], place: int, screen: Screen, image: Image | None
    ) -> Message:
        message, has_screen = transcript[place], place == 0
        resources = self._resources.on(screen.platform)
        if result := message.result:
            is_last = not any(later.result for later in transcript[place + 1 : place + 2])
            has_moved = result.outcome != "noted" or self._spec.uses_computer_tool
            has_screen = result.outcome == "screen" or (is_last and has_moved)
            text = resources.render(RESULT_PROMPT, outcome=result.outcome, note=message.text)
            message = replace(message, text=text)
        if not has_screen:
            return message
        if "tree" in self._observe:
            text = resources.render(ELEMENTS_PROMPT, elements=screen.listing, message=message.text)
            message = replace(message, text=text)
        address = screen.activity if screen.platform == "web" else ""
        return replace(message, image=image, platform=screen.platform, address=address)


@lru_cache(maxsize=16)
def _unscaled(image: Image) -> Image:
    return image.resized(extent(UNSCALED, image.width, image.height))


def answered(reply: Reply, outcomes: Sequence[Outcome], note: str = "") -> list[Message]:
    """The reply and a result for each of its calls, for the transcript. `note` says why one failed."""
    results = (
        Message("tool", note if outcome == "failed" else "", result=ToolResult(call, outcome))
        for call, outcome in zip(reply.calls, outcomes, strict=True)
    )
    return [Message("assistant", reply.text, own=reply.own), *results]


def outcome_when_stored(call: ToolCall, read_actions: ActionReader, screen: Screen) -> Outcome:
    actions = [action for action in read_actions(call.text, screen) if action.type != "call"]
    if any(action.needs_confirmation for action in actions):
        return "asked"
    if actions:
        return "screen" if all(action.type in ("screenshot", "wait") for action in actions) else "noted"
    given = call.arguments if isinstance(call.arguments, dict) else {}
    return "screen" if _LOOKING.fullmatch(str(given.get("action") or call.name)) else "noted"


def closing_action(words: str) -> Action:
    """What it means when an agent that acts by other means only speaks: a question, or else the end of the task."""
    if words.rstrip(" *_\n").endswith(("?", "？")):
        return Action("ask_user")
    return Action("terminate", status="unspecified")


def is_aside(actions: Sequence[Action]) -> bool:
    """Whether none of them is known to do anything on the screen."""
    return all(action.type in ("call", "hover") for action in actions)


def only_looks(reply: Reply, actions: Sequence[Action], outcomes: Sequence[Outcome]) -> bool:
    """A wait counts only as a tool call. An agent that must write an action often refuses with one."""
    if reply.calls:
        return set(outcomes) == {"screen"}
    return {action.type for action in actions} == {"screenshot"}
