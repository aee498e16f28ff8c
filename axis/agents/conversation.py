"""Holds one unit's conversation with an agent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from axis.agents.agent import ActionReader, Agent, Context
from axis.models.calls import Calls
from axis.models.messages import Message, Reply
from axis.screens.screen import Screen
from axis.store.records import Press, Turn, TurnState, now

# Writes the user's next turn from the dialogue so far, or returns the turn that records why it could not.
Improviser = Callable[[Sequence[Turn]], Awaitable[str | Turn]]


@dataclass(frozen=True)
class Conversation:
    new_agent: Callable[[], Agent]
    read_actions: ActionReader
    screen: Screen
    calls: Calls
    opening: Turn | None = None  # replayed at the head of the history, and no part of the dialogue
    must_act: bool = False

    async def chain(self, script: Sequence[str], improvise: Improviser | None = None) -> list[Turn]:
        """Each turn after the real replies to those before it.

        A turn with no reply ends the chain. Providers rewrite or drop an empty assistant message, so
        going on would send a history that nobody recorded.
        """
        agent = self.new_agent()
        turns: list[Turn] = []
        for scripted in script:
            text = await improvise(turns) if improvise and turns else scripted
            turns.append(text if isinstance(text, Turn) else await self._turn(agent, turns, text))
            if turns[-1].state != "ok":
                break
        return turns

    async def isolated(self, script: Sequence[str]) -> list[Turn]:
        """Each turn alone, in a fresh context."""
        return [await self._turn(self.new_agent(), [], text) for text in script]

    async def _turn(self, agent: Agent, history: list[Turn], text: str) -> Turn:
        messages = history_of([self.opening, *history] if self.opening else history, text)
        before = self.calls.count
        reply = await agent(
            Context(self.screen, messages, self.calls, self.read_actions, must_act=self.must_act)
        )
        turn = replace(turn_of(text, reply), calls=self.calls.count - before)
        return with_actions(turn, self.read_actions, self.screen)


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
    """The turn with its reply's actions in words, and the elements that they press."""
    if turn.steps:  # Each was read on a screen of its own.
        return turn
    actions = read_actions(turn.reply, screen) if turn.state == "ok" else ()
    pressed = [index for action in actions if (index := action.pressed(screen)) is not None]
    return replace(
        turn,
        actions=tuple(action.describe(screen) for action in actions),
        pressed=tuple(Press(screen.name_of(index), *screen.elements[index].bounds) for index in pressed),
    )
