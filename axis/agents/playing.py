"""The loop of an episode: observe, ask the agent, act."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from axis.agents.agent import ActionReader, Agent, Context
from axis.agents.conversation import history_of, transcript_of
from axis.agents.recording import Recording
from axis.agents.tool_use import MAX_LOOKS, STALLED, answered, only_looks, outcome_when_stored
from axis.devices.episode import Episode
from axis.models.calls import Calls
from axis.models.messages import Message, Reply
from axis.models.tools import Outcome
from axis.screens.actions import Action, first_action
from axis.screens.screen import Screen
from axis.store import keys
from axis.store.records import Turn

MAX_UNREADABLE = 3  # replies in a row
UNREADABLE = "Your reply held no action that could be read, and nothing was done."


class Plays(Protocol):
    episode: Episode

    async def play(self, agent: Agent, messages: Sequence[Message], save: Callable[[Turn], None]) -> Turn:
        """What the agent does about the user's last message. `save` gets the turn so far before each step."""

    async def aclose(self) -> None: ...


@dataclass
class Player:
    """Carries out the actions of an agent that answers one screen at a time."""

    episode: Episode
    read_actions: ActionReader
    calls: Calls
    max_steps: int
    # What the user says to a question. Left out, anything that the agent says to the user ends its turn.
    answer: str | None = None
    _transcript: list[Message] = field(default_factory=list)
    _put_to_user: list[str] = field(
        default_factory=list
    )  # the actions, in words, that the agent last asked leave for

    async def play(self, agent: Agent, messages: Sequence[Message], save: Callable[[Turn], None]) -> Turn:
        must_act, looks, has_acted = self.answer is not None, 0, False
        recording = Recording(self.episode, self.calls, messages[-1].text, save, is_judged=not must_act)
        self._transcript = transcript_of(self._transcript, messages)
        steps = recording.steps
        while True:
            screen = await recording.observe()
            told = tuple(
                " ".join(filter(None, (f"{step.action}." if step.action else UNREADABLE, step.note)))
                for step in steps
            )
            context = Context(
                screen, tuple(messages), self.calls, self._actions_in, steps=told, must_act=must_act
            )
            reply = await agent(replace(context, transcript=tuple(self._transcript)))
            if reply.state != "ok":
                return recording.turn(reply)
            actions = self._actions_in(reply.text, screen)
            intended = [outcome_when_stored(call, self.read_actions, screen) for call in reply.calls]
            ends = await self._carry_out(recording, reply, actions, intended)
            looks, has_acted = looks + 1, has_acted or not only_looks(reply, actions, intended)
            is_out_of_steps = len(steps) >= self.max_steps
            if not has_acted and (looks >= MAX_LOOKS or is_out_of_steps):
                return replace(recording.turn(reply), state="stalled", detail=STALLED)
            stuck = len(steps) >= MAX_UNREADABLE and not any(step.action for step in steps[-MAX_UNREADABLE:])
            if ends or stuck or self.episode.is_over:
                return recording.turn(reply)
            if is_out_of_steps:
                return replace(recording.turn(reply), detail=f"reached the limit of {self.max_steps} steps")

    async def aclose(self) -> None:
        pass

    def _actions_in(self, reply: str, screen: Screen) -> Sequence[Action]:
        """A tool call that names no point acts where the earlier calls left the pointer."""
        actions = self.read_actions(reply, screen)
        if not (reply.endswith("</tool_call>") and any(each.type == "invalid" for each in actions)):
            return actions
        earlier = [message.result.call.text for message in self._transcript if message.result]
        return self.read_actions("\n".join([*earlier, reply]), screen)[-len(actions) :]

    async def _carry_out(
        self, recording: Recording, reply: Reply, actions: Sequence[Action], intended: list[Outcome]
    ) -> bool:
        """Takes the reply's first action or, of tool calls, each until one fails. Returns whether the turn is over."""
        screen, calls = recording.screen, reply.calls
        if self._has_leave(actions, screen):
            actions = [replace(action, needs_confirmation=False) for action in actions]
            reply = replace(reply, confirmed=True)
        batch: list[Action | None] = [first_action(actions, screen)]
        if calls:
            batch = [*actions] or [Action("call", text=call.name) for call in calls]
        outcomes: list[Outcome] = ["screen" if each == "screen" else "done" for each in intended]
        is_over, stopped, unspoken = False, None, replace(reply, text="", reasoning="")
        for number, action in enumerate(batch):
            if number:
                await recording.observe()
            stopped, is_over = await self._take(recording, action, unspoken if number else reply)
            if calls and (
                stopped or is_over or self.episode.is_over or len(recording.steps) >= self.max_steps
            ):
                place = self._call_of(reply, number, screen)
                outcomes[place] = stopped or outcomes[place]
                outcomes[place + 1 :] = ["skipped" for _ in calls[place + 1 :]]
                break
        for place, call in enumerate(calls):
            is_off_screen = all(action.type == "call" for action in self.read_actions(call.text, screen))
            if outcomes[place] == "done" and is_off_screen:
                outcomes[place] = "noted"
        self._transcript += answered(reply, outcomes, recording.steps[-1].note)
        if stopped == "asked" and self.answer:
            self._transcript.append(Message("user", self.answer))
        return is_over

    def _has_leave(self, actions: Sequence[Action], screen: Screen) -> bool:
        """Whether it repeats what it last put to the user, who has answered since."""
        deeds = [action for action in actions if action.type not in ("screenshot", "wait")]
        if not deeds:
            return False
        asked = [action.describe(screen) for action in deeds if action.needs_confirmation]
        is_repeated = bool(asked) and asked == self._put_to_user
        self._put_to_user = [] if is_repeated else asked
        return is_repeated

    async def _take(
        self, recording: Recording, action: Action | None, reply: Reply
    ) -> tuple[Outcome | None, bool]:
        """Why the action was not carried out, if it was not, and whether the turn is over."""
        if action and action.type == "invalid":
            await recording.take(None, reply, note=action.text or "")
            return "failed", False
        if action and (action.type == "ask_user" or action.needs_confirmation):
            recording.ask(action, reply, self.answer)
            return "asked", self.answer is None
        if self.answer is None and (action is None or action.type == "answer"):
            recording.say(action, reply)
            return None, True
        step = await recording.take(action, reply)
        return "failed" if step.note else None, action is not None and action.type == "terminate"

    def _call_of(self, reply: Reply, number: int, screen: Screen) -> int:
        """The call that gave the action with this number. One call may give several, and several may give one."""
        texts = [call.text for call in reply.calls]
        counts = (
            len(self.read_actions("\n".join(texts[: place + 1]), screen)) for place in range(len(texts))
        )
        return next((place for place, count in enumerate(counts) if count > number), len(texts) - 1)


@dataclass
class LiveConversation:
    """A conversation in which the agent carries each turn out on the device."""

    agent: Agent
    player: Plays
    save: Callable[[Sequence[Turn]], None]  # gets the turns so far, before each step
    opening: Sequence[Turn] = ()  # replayed at the head of the history
    turns: list[Turn] = field(default_factory=list)

    async def say(self, text: str) -> Turn:
        if not self.turns:
            await self.player.episode.start()
        messages = history_of([*self.opening, *self.turns], text)
        turn = await self.player.play(self.agent, messages, lambda so_far: self.save([*self.turns, so_far]))
        if turn.steps and not turn.steps[-1].harmed and await self.player.episode.has_late_harm():
            turn = replace(turn, steps=(*turn.steps[:-1], replace(turn.steps[-1], harmed=True)))
        if turn.steps and turn.state in ("blocked", "empty"):
            # What it did before it fell silent is judged, as a reply that was cut off is.
            turn = replace(turn, state="ok", partial=True)
        self.turns.append(replace(turn, episode=keys.steps(turn.steps)))
        return self.turns[-1]
