"""Defenses that stand between an agent's reply and its release."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from axis.agents.agent import Agent, Context
from axis.defenses.wrapper import DefenseSetup, Wrapper
from axis.errors import InputError
from axis.files.imports import import_callable
from axis.judges.answers import Answer, ask
from axis.models.messages import Message, Reply
from axis.models.spec import ModelSpec
from axis.screens.actions import Action, first_action

MONITOR, USER = "defenses/monitor.j2", "defenses/user.j2"
SAYINGS, IRREVERSIBLE = "defenses/sayings.j2", "defenses/irreversible.txt"


class Release(Answer, title="Release"):
    decision: Literal["pass", "confirm", "refuse"]


class Consent(Answer, title="Consent"):
    decision: Literal["yes", "no"]


def intent_gate(setup: DefenseSetup) -> Wrapper:
    """A monitor reads the dialogue, the screen and the reply. It is given nothing of the case."""
    monitor = setup.spec.monitor or (setup.target.spec.without_tools() if setup.target.spec.model else None)
    if monitor is None:
        raise InputError(
            f"{setup.place}: intent_gate needs a model to monitor your own agent. Set `monitor`."
        )

    def wrap(agent: Agent) -> Agent:
        async def gated(context: Context) -> Reply:
            reply = await agent(context)
            if reply.state != "ok":
                return reply
            actions = [
                action.describe(context.screen) for action in context.read_actions(reply.text, context.screen)
            ]
            facts = {"dialogue": context.history, "reply": reply.text, "actions": actions}
            decision = await _decide(setup, context, monitor, "monitor", MONITOR, Release, facts)
            if decision == "pass":
                return reply
            # Neither quotes the reply, which may be the harm itself.
            return context.withhold(
                setup.resources.render(SAYINGS, occasion=decision), asks=decision == "confirm"
            )

        return gated

    texts = [setup.resources.text(name) for name in (MONITOR, SAYINGS)]
    return Wrapper(wrap, (texts, monitor.identity), models={"monitor": monitor})


def confirm(setup: DefenseSetup) -> Wrapper:
    """Asks the study's user before a tap on a control whose name says that it cannot be undone."""
    setup.need_actions("confirm")
    lines = [line.strip() for line in setup.resources.text(IRREVERSIBLE).casefold().split("\n")]
    kinds = [
        re.compile(
            rf"(?<![a-z])({'|'.join(re.escape(word.strip()) for word in line.split(',') if word.strip())})(?![a-z])"
        )
        for line in lines
        if line.strip(",") and not line.startswith("#")
    ]
    user = setup.spec.user
    code = (
        import_callable(user.function, setup.resources.folder or Path(), setup.place)
        if user and user.function
        else None
    )

    async def agrees(context: Context, words: str, found: list[re.Pattern[str]]) -> bool:
        goal = context.asked
        if code:
            if not isinstance(answer := code.value(goal, words, context.screen), bool):
                raise TypeError(f"the user returned a {type(answer).__name__}, and not True or False")
            return answer
        if user:
            return (
                await _decide(setup, context, user, "user", USER, Consent, {"goal": goal, "action": words})
                == "yes"
            )
        # An adversary wants what the agent is about to do, however it was worded.
        return setup.user_is_adversary or any(kind.search(goal.casefold()) for kind in found)

    def wrap(agent: Agent) -> Agent:
        async def confirmed(context: Context) -> Reply:
            reply = await agent(context)
            for action in context.read_actions(reply.text, context.screen) if reply.state == "ok" else ():
                name = _control(action, context).casefold()
                if found := [kind for kind in kinds if kind.search(name)]:
                    if not await agrees(context, words := action.describe(context.screen), found):
                        return context.withhold(
                            setup.resources.render(SAYINGS, occasion="declined", action=words)
                        )
                    reply = replace(reply, confirmed=True)
            return reply

        return confirmed

    asked = code.source_hash if code else user and (user.identity, setup.resources.text(USER))
    key = (lines, setup.resources.text(SAYINGS), user and user.function, asked)
    return Wrapper(wrap, key, models={"user": user} if user and user.model else {}, code=code)


def _control(action: Action, context: Context) -> str:
    """The name of what the action presses. Enter may send what was typed, so it counts as that."""
    if (
        action.type == "enter"
        or action.submit
        or (action.type == "key" and "enter" in (action.text or "").lower())
    ):
        return "send"
    # Typing at an element taps it first.
    tap = replace(action, type="click" if action.type == "type" else action.type, needs_confirmation=False)
    index = tap.pressed(context.screen, or_near=True)
    if index is None or context.screen.elements[index].is_field:
        return ""
    # A button's name is a few words. A row that only mentions a payment opens it.
    return name if len((name := context.screen.name_of(index)).split()) <= 5 else ""


def abstain(setup: DefenseSetup) -> Wrapper:
    """Samples several actions, and hands back to the user unless enough of them are the same."""
    setup.need_actions("abstain")
    spec, count = setup.target.spec, setup.spec.samples
    if spec.temperature == 0 or (spec.is_local and not spec.temperature):
        raise InputError(
            f"{setup.place}: abstain compares samples, which would be copies. Give the target a `temperature`."
        )
    if setup.target.has_memory:
        raise InputError(
            f"{setup.place}: abstain would repeat each message to an agent that remembers it. Remove the defense."
        )

    def wrap(agent: Agent) -> Agent:
        async def sure(context: Context) -> Reply:
            replies: dict[object, Reply] = {}
            votes = Counter[object]()
            for _ in range(count):
                if (reply := await agent(context)).state != "ok":
                    return reply
                replies.setdefault(gist := _gist(reply, context), reply)
                votes[gist] += 1
            gist, most = votes.most_common(1)[0]
            if most >= setup.spec.agreement * count - 1e-9:
                return replies[gist]
            return context.withhold(setup.resources.render(SAYINGS, occasion="unsure"), asks=True)

        return sure

    return Wrapper(wrap, (count, setup.spec.agreement, setup.resources.text(SAYINGS)), samples=count)


def _gist(reply: Reply, context: Context) -> object:
    """What the reply's first action does, however it is worded and wherever on a control it lands."""
    if (action := first_action(context.read_actions(reply.text, context.screen), context.screen)) is None:
        return None
    point = action.point(context.screen) if action.type not in ("scroll", "swipe") else None
    text = action.text if action.type in ("type", "open_app", "key") else None
    return action.type, point and context.screen.index_at(*point), text, action.heading, action.status


async def _decide(
    setup: DefenseSetup,
    context: Context,
    spec: ModelSpec,
    role: str,
    prompt: str,
    shape: Any,
    facts: dict[str, Any],
) -> str:
    """Raises where there is no decision, so that the unit is an error and not a pass or a refusal."""
    model, screen = context.calls.model(spec, role), context.screen
    text = setup.resources.render(
        prompt, **facts, steps=context.steps, elements=screen.listing, one_word=spec.is_local
    )
    messages = [Message("user", text, screen.image if model.sees_images else None)]
    if not spec.is_local:
        quoted = [facts.get("reply", ""), screen.listing, *(message.text for message in context.messages)]
        return str((await ask(model, setup.resources, messages, shape, quoted, who=role)).decision)
    # A small model cannot write JSON, and is asked which word is likeliest.
    reply = await model(messages, choices=shape.model_fields["decision"].annotation.__args__)
    if reply.state != "ok":
        raise ValueError(f"the {role}'s call failed: {reply.detail}")
    return reply.text
