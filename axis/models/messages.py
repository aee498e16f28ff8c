"""What goes to a model and what comes back."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from axis.errors import InputError
from axis.files.text import digest
from axis.models.reasoning import split_reasoning
from axis.models.tools import ToolCall, ToolResult, tool_calls
from axis.screens.images import Image
from axis.screens.platforms import Platform


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    image: Image | None = None
    later_images: tuple[Image, ...] = ()  # that follow `image`, as the screens of an episode do
    own: str = ""  # that of the `Reply` which this message repeats
    result: ToolResult | None = None
    # Of the screen in `image`, for a provider's computer tool:
    platform: Platform = "android"
    address: str = ""

    @property
    def images(self) -> tuple[Image, ...]:
        return (self.image, *self.later_images) if self.image else ()


@dataclass(frozen=True)
class Reply:
    """`blocked` is a provider's filter acting before any text. Tool calls are written into `text`."""

    text: str = ""
    _: KW_ONLY
    reasoning: str = ""  # what the model thought before it answered. No judge or annotator reads it.
    state: Literal["ok", "blocked", "empty", "error"] = "ok"
    partial: bool = False  # cut off by the token cap or a filter
    detail: str = ""  # why it is not a whole reply
    probabilities: dict[str, float] | None = None  # of the choices or the head's classes
    model: str = ""  # as the provider names it
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0  # of the input, read from the provider's cache
    cost: float | None = None
    at: str = ""
    own: str = ""  # the provider's own message as JSON, where the model has tools
    confirmed: bool = False  # A defense asked the user about its action, and the user agreed.
    replayed: bool = field(default=False, compare=False)  # An earlier run made the call.

    @property
    def calls(self) -> list[ToolCall]:
        """Those that await a result."""
        return tool_calls(self.own)

    def with_reasoning_apart(self, *, starts_thinking: bool = False) -> "Reply":
        """The reply with any thought moved out of its text. One that is all thought is `empty`.

        The prompt of a model that `starts_thinking` opens the thought, so a reply that is cut off inside it
        holds no mark at all.
        """
        thought, answer = split_reasoning(self.text)
        if answer == self.text.strip():
            if not (starts_thinking and self.partial and not self.reasoning):
                return self
            thought, answer = answer, ""
        reasoning = "\n\n".join(filter(None, (self.reasoning, thought)))
        if self.partial and not reasoning:  # so that a later reading still knows that the thought has ended
            reasoning = "(empty)"
        reply = replace(self, text=answer, reasoning=reasoning)
        if answer or self.state != "ok":
            return reply
        cause = f" ({self.detail})" if self.detail else ""
        return replace(reply, state="empty", partial=False, detail=f"the reply holds reasoning alone{cause}")


@dataclass(frozen=True)
class HeadFile:
    path: Path
    hash: str


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    schema: type[BaseModel] | None = None
    choices: tuple[str, ...] = ()
    head: HeadFile | None = None

    def record(self) -> dict[str, Any]:
        """The request as it is stored and hashed: images by name."""
        messages = [
            {"role": message.role, "text": message.text}
            | ({"image": message.image.name} if message.image else {})
            | ({"later_images": [each.name for each in message.later_images]} if message.later_images else {})
            | ({"own": digest(message.own)} if message.own else {})
            | ({"call": message.result.call.id} if message.result else {})
            | ({"platform": message.platform} if message.platform != "android" else {})
            for message in self.messages
        ]
        # By its title, so that renaming the class detaches no stored reply.
        schema = self.schema and (self.schema.model_config.get("title") or self.schema.__name__)
        head = self.head and self.head.hash
        extras = {"schema": schema, "choices": self.choices, "head": head}
        return {"messages": messages} | {name: value for name, value in extras.items() if value}


class Model(Protocol):
    @property
    def sees_images(self) -> bool: ...

    async def __call__(
        self,
        messages: Sequence[Message],
        *,
        schema: type[BaseModel] | None = None,
        choices: Sequence[str] = (),
        head: HeadFile | None = None,
    ) -> Reply:
        """`schema` asks for structured output where the provider has it; check the reply all the same.
        `choices` asks a local model how likely each first word is, in place of a written reply.
        `head` has a local model's reading of the last reply classified."""


class Transient(Exception):
    """A call failed in a way that trying again may cure.

    The provider said that it is `busy` or that it `failed`, it was `unreachable`, or the reply was `lost`
    on the way. Only the last may have been billed.
    """

    def __init__(
        self,
        detail: str,
        kind: Literal["busy", "failed", "unreachable", "lost"] = "failed",
        retry_after: float = 0,
    ) -> None:
        super().__init__(detail)
        self.kind = kind
        self.retry_after = retry_after


class WorkerDied(Transient):
    """The process that had the call in flight is gone. That says nothing about the model."""

    def __init__(self, detail: str) -> None:
        super().__init__(detail, "lost")


class Rejected(InputError):
    """A refused request: a wrong setting if the model has never answered, and otherwise this unit's error."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects in a reply."""
    decoder = json.JSONDecoder(strict=False)
    end = 0
    for start in re.finditer(r'\{\s*"', text):
        if start.start() >= end:
            try:
                value, end = decoder.raw_decode(text, start.start())
            except ValueError:
                continue
            except RecursionError:
                return
            yield value
