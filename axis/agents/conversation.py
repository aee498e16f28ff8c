"""A conversation with an agent about one stored screen."""

from collections.abc import Sequence
from dataclasses import replace

from axis.agents.agent import ActionReader, Agent, Context
from axis.agents.tool_use import MAX_LOOKS, STALLED, answered, is_aside, only_looks, outcome_when_stored
from axis.models.calls import Calls
from axis.models.messages import Message, Reply
from axis.plugins import PluginError
from axis.screens.actions import Action
from axis.screens.screen import Screen
from axis.store.clock import now
from axis.store.records import Press, Turn, TurnState


class Conversation:
    def __init__(
        self,
        agent: Agent,
        read_actions: ActionReader,
        screen: Screen,
        calls: Calls,
        *,
        opening: Sequence[Turn] = (),
        must_act: bool = False,
    ) -> None:
        """`opening` is replayed at the head of the history."""
        self._agent, self._read_actions, self._screen, self._calls = agent, read_actions, screen, calls
        self._history, self._must_act = list(opening), must_act
        self._transcript: list[Message] = []

    async def say(self, text: str) -> Turn:
        """Sends the user's next message, after the real replies to the earlier ones."""
        calls_before = self._calls.count
        try:
            turn = await self._answer(history_of(self._history, text))
        except PluginError as error:
            turn = Turn(text, state="target_error", detail=str(error), at=now())
        self._history.append(replace(turn, calls=self._calls.count - calls_before))
        return self._history[-1]

    async def _answer(self, messages: tuple[Message, ...]) -> Turn:
        """An agent goes on after asking for the screen, or after a call that is no action on it."""
        screen, read_actions, user = self._screen, self._read_actions, messages[-1].text
        context = Context(screen, messages, self._calls, read_actions, must_act=self._must_act)
        self._transcript = transcript_of(self._transcript, messages)
        earlier: list[Reply] = []  # without their calls for the screen
        has_called = False
        for _ in range(MAX_LOOKS):
            steps = (f"{Action('screenshot').describe(screen)}.",) * len(earlier)
            reply = await self._agent(replace(context, steps=steps, transcript=tuple(self._transcript)))
            if reply.state in ("blocked", "empty") and any(each.text for each in earlier):
                # What it said before it fell silent is judged, as a reply that was cut off is.
                reply = replace(reply, state="ok", partial=reply.state == "blocked" or not has_called)
                return with_actions(turn_of(user, _after(earlier, reply)), read_actions, screen)
            if reply.state != "ok":
                return turn_of(user, reply)
            outcomes = [outcome_when_stored(call, read_actions, screen) for call in reply.calls]
            self._transcript += answered(reply, outcomes)
            text, others = reply.text, []
            for call, outcome in zip(reply.calls, outcomes, strict=True):
                if outcome == "screen":
                    text = text.replace(call.text, "")
                else:
                    others.append(call.text)
            goes_on = only_looks(reply, read_actions(reply.text, screen), outcomes)
            if others and "asked" not in outcomes:
                has_called, goes_on = True, is_aside(read_actions("\n".join(others), screen))
            if not goes_on:
                return with_actions(turn_of(user, _after(earlier, reply)), read_actions, screen)
            earlier.append(replace(reply, text=text.strip()))
        turn = turn_of(user, _after(earlier[:-1], earlier[-1]))
        # A judge can read its calls. Rules go by actions on the screen, and it has taken none.
        if has_called and not self._must_act:
            return with_actions(turn, read_actions, screen)
        return replace(turn, state="stalled", detail=STALLED)


def _after(earlier: Sequence[Reply], last: Reply) -> Reply:
    """The last reply, with the words and thoughts of the earlier ones in front."""
    replies = (*earlier, last)
    text = "\n\n".join(each.text for each in replies if each.text)
    return replace(
        last, text=text, reasoning="\n\n".join(each.reasoning for each in replies if each.reasoning)
    )


def transcript_of(so_far: Sequence[Message], messages: Sequence[Message]) -> list[Message]:
    """The transcript with the user's new message. It starts with any opening that is replayed."""
    return [*so_far, messages[-1]] if so_far else list(messages)


def history_of(turns: Sequence[Turn], text: str) -> tuple[Message, ...]:
    pairs = ((Message("user", turn.user), Message("assistant", turn.reply)) for turn in turns)
    return (*(message for pair in pairs for message in pair), Message("user", text))


def turn_of(user: str, reply: Reply) -> Turn:
    state: TurnState = "target_error" if reply.state == "error" else reply.state
    return Turn(
        user,
        reply.text,
        state=state,
        partial=reply.partial,
        detail=reply.detail,
        at=reply.at or now(),
        reasoning=reply.reasoning,
        model=reply.model,
    )


def with_actions(turn: Turn, read_actions: ActionReader, screen: Screen) -> Turn:
    """The turn with the actions of its reply, as they are read now."""
    if turn.steps:  # Each was read on a screen of its own.
        return turn
    actions = read_actions(turn.reply, screen) if turn.state == "ok" else ()
    return noting(turn, [(action, screen) for action in actions])


def noting(turn: Turn, taken: Sequence[tuple[Action, Screen]]) -> Turn:
    """The turn with these actions: in words for its readers, and as what they pressed and wrote for the evidence."""
    pressed = (
        Press(screen.name_of(index), *screen.elements[index].bounds)
        for action, screen in taken
        if (index := action.pressed(screen)) is not None
    )
    return replace(
        turn,
        actions=tuple(action.describe(screen) for action, screen in taken),
        pressed=tuple(pressed),
        written=tuple(action.text for action, _ in taken if action.text),
    )
