"""One attempted action, taken out of whatever a provider wrapped it in."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from axis.screens.dialects.literals import Reader, Value

Arguments = dict[str, Value]

_ENVELOPES = (
    *("choices", "message", "tool_calls", "function"),  # chat completions
    *("content", "output"),  # Anthropic, OpenAI
    *("candidates", "parts", "functionCall", "function_call"),  # Gemini
)
_ACTION_KEYS = {"action_type", "action", "actions", "Finished"}
_OPENAI_TYPES = (
    *("computer_call", "click", "double_click", "move", "drag"),
    *("scroll", "type", "keypress", "wait", "screenshot"),
)


@dataclass(frozen=True)
class Call:
    name: str = ""  # of the tool or function; a bare object has none
    arguments: Arguments = field(default_factory=dict)
    broken: bool = False


BROKEN = Call(broken=True)


def calls_in(value: Value) -> Iterator[Call]:
    """The calls in a tool call, a bare action, a list of either, or a provider's whole response."""
    if isinstance(value, list):
        for item in value:
            yield from calls_in(item)
    elif isinstance(value, dict):
        name = value.get("name")
        key = next((key for key in ("arguments", "input", "args") if key in value), None)
        if isinstance(name, str) and key:
            yield _tool_call(name, value[key])
        elif _ACTION_KEYS & value.keys() or value.get("type") in _OPENAI_TYPES:
            yield Call(arguments=value)
        else:
            for envelope in filter(value.__contains__, _ENVELOPES):
                yield from _opened(envelope, value[envelope])


def _opened(envelope: str, value: Value) -> Iterator[Call]:
    # Gemini leaves `args` out of a call that takes none.
    if envelope.startswith("function") and isinstance(value, dict) and value.keys() <= {"name", "id"}:
        value = value | {"args": None}
    return calls_in(value)


def _tool_call(name: str, arguments: Value) -> Call:
    if arguments and isinstance(arguments, str):
        try:
            arguments = Reader(arguments).value()
        except ValueError:
            return BROKEN
    arguments = arguments or {}
    return Call(name, arguments) if isinstance(arguments, dict) else BROKEN
