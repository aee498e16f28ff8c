"""A unit's calls: each is looked up in the run, or else sent through the gateway and stored."""

import asyncio
import re
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic import BaseModel

from axis.files.text import digest, encodable
from axis.models.gateway import Call, Gateway
from axis.models.messages import HeadFile, Message, Model, Reply, Request
from axis.models.reasoning import starts_inside_thought
from axis.models.spec import ModelSpec
from axis.models.tokens import likely_tokens, most_tokens
from axis.screens.images import Image
from axis.store import keys
from axis.store.clock import now
from axis.store.images import KnownImages
from axis.store.run import Run

# How long calls wait for the first with their prefix, which may have hung.
WARMING_SECONDS = 30
THINKING_CHECK_TOKENS = 2048
STARTS_THINKING = "starts thinking: "
_ALWAYS_THINKS = re.compile(r"deepseek-r1|qwq|[-_]thinking", re.IGNORECASE)


class Calls:
    """The gateway as one unit uses it. Asking the same thing twice draws two samples."""

    def __init__(self, gateway: Gateway, unit: str, scope: str = "") -> None:
        """Calls in different scopes of a unit share no stored reply."""
        self.gateway = gateway
        self._owner = f"{unit} {scope}" if scope else unit
        self.unit = unit
        self._asked: Counter[str] = Counter()
        self._known: dict[str, KnownImages] = {}

    @property
    def count(self) -> int:
        """The calls asked for so far, whether they were stored or new."""
        return self._asked.total()

    def model(self, spec: ModelSpec | str, role: str) -> Model:
        return _BoundModel(self, ModelSpec.model_validate(spec), role)

    def recognise(self, image: Image, role: str) -> Image:
        """The image under the name that it has in the unit's stored calls, if it is in any."""
        if role not in self._known:
            run = self.gateway.run
            self._known[role] = KnownImages(run.folder, run.calls.image_names(self.unit, role))
        return self._known[role].recognise(image)

    async def make(
        self,
        spec: ModelSpec,
        role: str,
        request: dict[str, Any],
        send: Callable[[], Awaitable[Reply]],
        *,
        shown: dict[str, Any] | None = None,
    ) -> Reply:
        """The stored reply to this request, or a new one from `send`. `shown` is stored in the request's place."""
        key = self._key(spec, role, request)
        return self._stored(key, spec) or await self.gateway.attempt(
            self._call(key, spec, role, shown or request, send)
        )

    async def ask(self, spec: ModelSpec, role: str, request: Request) -> Reply:
        """The same for a model, whose calls are priced."""
        messages = tuple(
            replace(each, image=self.recognise(each.image, role)) if each.image else each
            for each in request.messages
        )
        request = replace(request, messages=messages)
        gateway, record = self.gateway, request.record()
        key = self._key(spec, role, record)
        if stored := self._stored(key, spec):
            return stored
        backend = gateway.backends.get(spec)
        profile = backend.profile
        for message in request.messages:
            for image in message.images:
                gateway.run.save_image(image)
        # Added once the key is made: what is stored shows the parameters as they were sent.
        record.update(model=spec.model, settings=profile.settings)
        call = self._call(key, spec, role, record, lambda: backend.send(request, int(key[:15], 16)))
        async with _warmed(gateway, _prefix(spec, request) if profile.marks_cache else None):
            most = profile.most_cost(most_tokens(spec.model, request))
            return await gateway.attempt(
                replace(call, tokens=likely_tokens(spec.model, request), most_cost=most)
            )

    async def check_thinking(self, spec: ModelSpec, question: str) -> None:
        """Gives the model room to finish one reply, whose end shows whether its prompt opens a thought."""
        roomy = spec.changed(max_tokens=max(spec.max_tokens or 0, THINKING_CHECK_TOKENS))
        await self.ask(roomy, "target", Request((Message("user", question),)))
        if starts_thinking(self.gateway.run, roomy):
            self.gateway.run.remember(STARTS_THINKING + spec.identity, True)

    def _key(self, spec: ModelSpec, role: str, request: dict[str, Any]) -> str:
        question = keys.request(spec.identity, self._owner, role, request)
        self._asked[question] += 1
        return keys.call(question, self._asked[question])

    def _stored(self, key: str, spec: ModelSpec) -> Reply | None:
        stored = self.gateway.run.calls.reply(key)
        return self._split(replace(Reply(**stored), replayed=True), spec) if stored else None

    def _split(self, reply: Reply, spec: ModelSpec) -> Reply:
        """Every route and role passes here, so this is where reasoning is split off."""
        run = self.gateway.run
        if starts_inside_thought(reply.text) and not starts_thinking(run, spec):
            run.remember(STARTS_THINKING + spec.identity, True)
        return reply.with_reasoning_apart(starts_thinking=reply.partial and starts_thinking(run, spec))

    def _call(
        self, key: str, spec: ModelSpec, role: str, request: object, send: Callable[[], Awaitable[Reply]]
    ) -> Call:
        def store(reply: Reply) -> Reply:
            text, reasoning, detail, own = map(
                encodable, (reply.text, reply.reasoning, reply.detail, reply.own)
            )
            reply = replace(reply, text=text, reasoning=reasoning, detail=detail, own=own, at=now())
            reply = self._split(reply, spec)
            if reply.state != "error":
                self.gateway.run.calls.save(key, self.unit, role, spec.identity, request, asdict(reply))
            return reply

        self.gateway.last_request = request
        return Call(spec, send, store)


@dataclass(frozen=True)
class _BoundModel:
    calls: Calls
    spec: ModelSpec
    role: str

    @property
    def sees_images(self) -> bool:
        return self.calls.gateway.backends.get(self.spec).profile.sees_images

    async def __call__(
        self,
        messages: Sequence[Message],
        *,
        schema: type[BaseModel] | None = None,
        choices: Sequence[str] = (),
        head: HeadFile | None = None,
    ) -> Reply:
        return await self.calls.ask(
            self.spec, self.role, Request(tuple(messages), schema, tuple(choices), head)
        )


def starts_thinking(run: Run, spec: ModelSpec) -> bool:
    """Whether this model's prompt opens a thought, as one of its replies has shown or its name says."""
    # A provider's own API keeps the thought apart, or hides it.
    is_named = spec.api_base and _ALWAYS_THINKS.search(spec.model)
    return bool(is_named or run.recall(STARTS_THINKING + spec.identity))


def _prefix(spec: ModelSpec, request: Request) -> str | None:
    """A hash of what a provider would cache: all up to the first image."""
    for count, message in enumerate(request.messages):
        if message.image:
            return digest(spec.identity, [each.text for each in request.messages[:count]], message.image.name)
    return None


@asynccontextmanager
async def _warmed(gateway: Gateway, prefix: str | None) -> AsyncIterator[None]:
    """The first call with a prefix goes alone. Sent together, each would miss the cache and pay to fill it."""
    if prefix is None:
        yield
    elif warm := gateway.prefixes.get(prefix):
        with suppress(TimeoutError):
            async with asyncio.timeout(WARMING_SECONDS):
                await warm.wait()
        yield
    else:
        warm = gateway.prefixes[prefix] = asyncio.Event()
        try:
            yield
        finally:
            warm.set()
