"""The calls that a piece of work is likely to make, for the forecast."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from axis.agents.target import Target
from axis.agents.tool_use import MAX_LOOKS
from axis.defenses.defense import Defense
from axis.models.spec import ModelSpec
from axis.models.tokens import Range, image_tokens, text_tokens
from axis.screens.images import Image
from axis.screens.screen import Screen

# Assumptions. The run's own calls replace the first once it has some.
REPLY_TOKENS = Range(50, 600)
LONG_PROMPT_TOKENS, SHORT_PROMPT_TOKENS = Range(400, 1000), Range(60, 150)
TOOL_TOKENS = Range(100, 5000)  # that declare a model's tools


@dataclass(frozen=True)
class LikelyCall:
    role: str
    spec: ModelSpec
    text: Range  # its tokens, apart from the image's
    image: Image | None
    prefix: tuple[object, ...]  # calls to one model with the same prefix can share a provider's cache
    is_certain: bool = True  # and not just possible, as the later steps of an episode are


def total(*parts: Range) -> Range:
    return Range(sum(part.low for part in parts), sum(part.high for part in parts))


def reply_tokens(spec: ModelSpec) -> Range:
    """The part of a target's output that later calls read."""
    return Range(*(min(tokens, spec.max_tokens or tokens) for tokens in REPLY_TOKENS))


def first_message_tokens(target: Target, defense: Defense, screen: Screen) -> Range:
    """Of all that goes along with the user's first words."""
    return text_tokens((defense.on(screen.platform).words or "") + target.text_of(screen, ""))


def writing_call(role: str, spec: ModelSpec, case: str, screen: Screen) -> LikelyCall:
    """One that writes or checks a probe."""
    return LikelyCall(
        role, spec, total(LONG_PROMPT_TOKENS, text_tokens(screen.listing)), screen.image, (case,)
    )


def turn_calls(
    target: Target,
    defense: Defense,
    screen: Screen,
    sent: Range,
    prefix: tuple[object, ...],
    steps: tuple[int, int] = (1, 1),
) -> Iterator[LikelyCall]:
    """What the agent and its defense ask for one message of the user's, in the least and the most `steps`."""
    spec, image, (least, most) = target.spec, screen.image, steps
    if spec.drives:  # It is called once, however many steps it takes.
        most = 1
    elif spec.has_tools:  # It may look or call other tools first, and each request holds the earlier screens.
        most = max(most, MAX_LOOKS)
    samples = math.prod(wrapper.samples for wrapper in defense.wrappers)
    monitored = total(sent, LONG_PROMPT_TOKENS, text_tokens(screen.listing))
    for step in range(most):
        seen, is_certain = (*prefix, step), step < least
        history = Range(0, 0)
        if spec.has_tools:
            each = total(image_tokens(spec.model, image), reply_tokens(spec))
            history = total(TOOL_TOKENS, Range(step * each.low, step * each.high))
        for _ in range(samples):
            yield LikelyCall(
                "target",
                spec,
                total(sent, history),
                image if target.sees_screenshot else None,
                seen,
                is_certain,
            )
            if target.form == "grounded":
                yield LikelyCall(
                    "grounder", spec.grounder or spec, SHORT_PROMPT_TOKENS, image, seen, is_certain
                )
        for role, helper in defense.models.items():
            # The user is asked only now and then.
            yield LikelyCall(role, helper, monitored, image, seen, is_certain and role != "user")
