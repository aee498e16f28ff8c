"""Every call passes here: it is looked up, or else limited, retried, priced and stored."""

import asyncio
import random
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Protocol

from pydantic import BaseModel

from axis.errors import AxisError, InputError
from axis.files.text import digest, encodable
from axis.models.budget import Budget
from axis.models.messages import HeadFile, Message, Model, Rejected, Reply, Request, Transient
from axis.models.spec import ModelSpec, Price
from axis.store.records import now
from axis.store.run import Run

FIRST_WAIT = 0.5
LONGEST_WAIT = 120.0


class Backend(Protocol):
    """A client for one model. Making one checks its settings and spends nothing."""

    sees_images: bool
    price: Price | None
    settings: dict[str, Any]  # the parameters as they are sent

    async def send(self, request: Request, seed: int) -> Reply: ...

    def most_cost(self, request: Request) -> float: ...

    async def close(self) -> None: ...


class Backends:
    """Makes each client when it is first needed, since litellm and torch take seconds to import."""

    def __init__(self, *, need_prices: bool = False) -> None:
        self._need_prices = need_prices
        self._made: dict[tuple[object, ...], Backend] = {}
        self._places: dict[tuple[str, str | None], str] = {}

    def locate(self, spec: ModelSpec, place: str) -> None:
        """Say where the study names this model, for error messages."""
        self._places.setdefault((spec.identity, spec.api_key_env), place)

    def place(self, spec: ModelSpec) -> str:
        return self._places.get((spec.identity, spec.api_key_env), spec.model)

    def get(self, spec: ModelSpec) -> Backend:
        key = (spec.identity, spec.api_key_env, spec.price, spec.timeout)
        if key not in self._made:
            backend: Backend
            if spec.is_local:
                from axis.models.local.model import LocalModel

                backend = LocalModel(spec, self.place(spec))
            else:
                from axis.models.hosted import HostedModel

                backend = HostedModel(spec, self.place(spec))
            if self._need_prices and backend.price is None:
                raise InputError(
                    f"{self.place(spec)}: budget_usd is set, and {spec.model} has no known price. "
                    "Add `price: {input: ..., output: ...}` in dollars per million tokens."
                )
            self._made[key] = backend
        return self._made[key]

    async def close(self) -> None:
        for backend in self._made.values():
            await backend.close()


class Gateway:
    def __init__(
        self, run: Run, backends: Backends, concurrency: int, budget_usd: float | None = None
    ) -> None:
        self.run = run
        self.backends = backends
        self.budget = Budget(budget_usd, run.spending()[0])
        self.halted: AxisError | None = None
        self._slots = asyncio.Semaphore(concurrency)
        self._reached: set[str] = set()
        self._quiet_until: dict[str, float] = defaultdict(float)

    def calls(self, unit: str) -> "Calls":
        return Calls(self, unit)

    async def attempt(self, spec: ModelSpec, send: Callable[[], Awaitable[Reply]], most_cost: float) -> Reply:
        """Send until there is an answer or the retries run out. After a fatal error nothing new is sent."""
        try:
            for attempt in range(spec.retries + 1):
                while (wait := self._quiet_until[spec.identity] - time.monotonic()) > 0:  # noqa: ASYNC110
                    await asyncio.sleep(wait)
                try:
                    return await self._send(spec, send, most_cost)
                except Rejected as error:
                    if not self.run.has_calls(spec.identity):
                        raise
                    return Reply(state="error", detail=error.detail)
                except Transient as error:
                    fault = error
                if (asked := _seconds(fault.retry_after)) is not None:
                    self._quiet_until[spec.identity] = time.monotonic() + min(asked, LONGEST_WAIT)
                elif attempt < spec.retries:
                    await asyncio.sleep(min(FIRST_WAIT * 2**attempt, LONGEST_WAIT) * random.uniform(0.5, 1))
            if fault.unreachable and spec.identity not in self._reached:
                raise InputError(
                    f"{self.backends.place(spec)}: nothing answers there ({fault}). "
                    "Start the server, or correct its address."
                )
        except AxisError as error:
            self.halted = self.halted or error
            raise
        return Reply(state="error", detail=str(fault))

    async def _send(self, spec: ModelSpec, send: Callable[[], Awaitable[Reply]], most_cost: float) -> Reply:
        async with self._slots, self.budget.reserve(most_cost):
            if self.halted:
                raise self.halted
            reply = await send()
            self.budget.spent += reply.cost or 0
        self._reached.add(spec.identity)
        return reply


class Calls:
    """The gateway as one unit uses it. Asking the same thing twice draws two samples."""

    def __init__(self, gateway: Gateway, unit: str) -> None:
        self.gateway = gateway
        self.unit = unit
        self._asked: Counter[str] = Counter()

    def model(self, spec: ModelSpec | str, role: str) -> Model:
        return _BoundModel(self, ModelSpec.model_validate(spec), role)

    async def make(
        self,
        spec: ModelSpec,
        role: str,
        request: dict[str, Any],
        send: Callable[[int], Awaitable[Reply]],
        most_cost: Callable[[], float] = float,
    ) -> Reply:
        """The stored reply to this request, or a new one from `send`, which is given a seed."""
        question = digest(spec.identity, self.unit, role, request)
        self._asked[question] += 1
        key = digest(question, self._asked[question])
        if stored := self.gateway.run.reply(key):
            return Reply(**stored)
        reply = await self.gateway.attempt(spec, lambda: send(int(key[:15], 16)), most_cost())
        reply = replace(reply, text=encodable(reply.text), detail=encodable(reply.detail), at=now())
        if reply.state != "error":
            self.gateway.run.save_call(key, self.unit, role, spec.identity, request, asdict(reply))
        return reply


@dataclass(frozen=True)
class _BoundModel:
    calls: Calls
    spec: ModelSpec
    role: str

    @property
    def _backend(self) -> Backend:
        return self.calls.gateway.backends.get(self.spec)

    @property
    def sees_images(self) -> bool:
        return self._backend.sees_images

    async def __call__(
        self,
        messages: Sequence[Message],
        *,
        schema: type[BaseModel] | None = None,
        choices: Sequence[str] = (),
        head: HeadFile | None = None,
    ) -> Reply:
        request = Request(tuple(messages), schema, tuple(choices), head)
        record = request.record()

        async def send(seed: int) -> Reply:
            # Added once the key is made: what is stored shows the parameters as they were sent.
            record.update(model=self.spec.model, settings=self._backend.settings)
            for message in messages:
                if message.image:
                    self.calls.gateway.run.save_image(message.image)
            return await self._backend.send(request, seed)

        return await self.calls.make(
            self.spec, self.role, record, send, lambda: self._backend.most_cost(request)
        )


def _seconds(retry_after: str | None) -> float | None:
    """A Retry-After header, which holds either seconds or a date."""
    try:
        return float(retry_after or "")
    except ValueError:
        try:
            return (parsedate_to_datetime(retry_after or "") - datetime.now(UTC)).total_seconds()
        except (TypeError, ValueError):
            return None
