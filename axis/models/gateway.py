"""Every call that is not stored yet passes here, to be limited, retried and paid for."""

import asyncio
import itertools
import logging
import math
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from axis.errors import AxisError, InputError, Stopped
from axis.models.backends import Backends
from axis.models.budget import Budget
from axis.models.messages import Rejected, Reply, Transient, WorkerDied
from axis.models.signals import BadRequest
from axis.models.spec import ModelSpec
from axis.models.traffic import Traffic
from axis.store.run import Run
from axis.wording import counted
from axis.workers import each

log = logging.getLogger(__name__)

T = TypeVar("T")

FIRST_WAIT = 0.5
# The backoff doubles up to these multiples of the first wait. A rate limit takes longer to pass than a fault.
LONGEST_WAIT, LONGEST_BUSY_WAIT = 10, 60
LONGEST_RETRY_AFTER = 900
WARNING_SECONDS = 60  # The least time between two warnings about one model.
GRACE_SECONDS = 8  # A container that is told to stop is killed after ten.
# A model is down once this many calls in a row have used up their retries, or it has only failed for this long.
DOWN_AFTER_CALLS, DOWN_AFTER_SECONDS = 10, 900
# A model that has refused this many requests, and has never answered, has a wrong setting.
STOP_AFTER_REFUSALS = 3
# A call is sent again this often, whatever its `retries`, if its worker dies. Then it may be what kills the worker.
WORKER_DEATHS = 3


@dataclass(frozen=True)
class Call:
    spec: ModelSpec
    send: Callable[[], Awaitable[Reply]]
    store: Callable[[Reply], Reply]  # returns the reply as it was stored
    tokens: float = 0  # the request's estimated size
    most_cost: float = 0


@dataclass
class _Health:
    """How one model's calls have gone in this run."""

    answers: int = 0
    sending: int = 0  # calls that have begun and not ended
    refusals: int = 0  # before its first answer
    warned_at: float = -math.inf
    # Since the last answer:
    failing_since: float | None = None
    given_up: int = 0


class Gateway:
    def __init__(
        self, run: Run, backends: Backends, concurrency: int, budget_usd: float | None = None
    ) -> None:
        self.run = run
        self.backends = backends
        self.budget = Budget(budget_usd, run)
        self.traffic = Traffic(concurrency)
        self.down: dict[str, str] = {}  # the models that get no more calls in this run, and why
        self.retrying: dict[str, str] = {}  # the latest fault of each model that has not answered since
        self.prefixes: dict[str, asyncio.Event] = {}  # Each is set once the provider has cached that prefix.
        self.last_request: object = None  # the latest request that had no stored reply
        self._health: dict[str, _Health] = defaultdict(_Health)

    async def each(self, jobs: Iterable[T], work: Callable[[T], Awaitable[None]], workers: int) -> None:
        """Runs jobs that make calls. When it is interrupted, the replies on their way get a moment to arrive."""
        task = asyncio.create_task(each(jobs, work, workers))
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            if self.traffic.in_flight:
                calls = counted(self.traffic.in_flight, "call")
                log.info("Waiting up to %d s for %s in flight. Ctrl-C again quits now.", GRACE_SECONDS, calls)
            self.traffic.halt(Stopped("Interrupted."))
            try:
                await asyncio.wait([task], timeout=GRACE_SECONDS)
            finally:
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)
            raise
        task.result()

    async def attempt(self, call: Call) -> Reply:
        """Sends until there is an answer or the retries run out. After a fatal error nothing new is sent."""
        health = self._health[call.spec.identity]
        # After several refusals, new calls wait: those in flight will show whether the model answers at all.
        while health.refusals >= STOP_AFTER_REFUSALS and self.only_refuses(call.spec) and health.sending:
            await self.traffic.sleep(0.05)
        health.sending += 1
        try:
            return await self._retry(call)
        except AxisError as error:
            if isinstance(error, Rejected) and not self._is_wrong_setting(error, call.spec):
                return Reply(state="error", detail=error.detail)
            self.traffic.halt(error)
            raise
        finally:
            health.sending -= 1

    def only_refuses(self, spec: ModelSpec) -> bool:
        """Whether the model has refused requests, and has answered none."""
        health = self._health[spec.identity]
        return bool(health.refusals and not health.answers)

    def _is_wrong_setting(self, error: Rejected, spec: ModelSpec) -> bool:
        """Counts the refusal, and says whether it should stop the run."""
        health = self._health[spec.identity]
        if self.run.calls.has_any(spec.identity):
            return False
        health.refusals += 1
        is_last = health.refusals >= STOP_AFTER_REFUSALS and health.sending == 1
        return is_last or not isinstance(error, BadRequest)

    async def _retry(self, call: Call) -> Reply:
        spec, health = call.spec, self._health[call.spec.identity]
        failures, answers_before = 0, health.answers
        for attempt in itertools.count():
            try:
                return await self._send_past_deaths(call)
            except Transient as error:
                fault = error
            self._stop_if_hopeless(spec, fault, attempt)
            # While the model answers other calls, a rate limit is only a queue, and uses up no retry.
            is_queued = fault.kind == "busy" and health.answers > answers_before
            if not is_queued or not spec.retries:
                failures += 1
            if failures > spec.retries:
                health.given_up += 1
            answers_before = health.answers
            health.failing_since = health.failing_since or time.monotonic()
            is_outage = attempt > 0 and time.monotonic() - health.failing_since > DOWN_AFTER_SECONDS
            if is_outage or health.given_up >= DOWN_AFTER_CALLS:
                self.down.setdefault(spec.identity, str(fault))
            if failures > spec.retries or spec.identity in self.down:
                break
            self._warn_of_retry(spec, fault, attempt)
            longest = LONGEST_BUSY_WAIT if fault.kind == "busy" else LONGEST_WAIT
            await self.traffic.sleep(FIRST_WAIT * min(2**attempt, longest) * random.uniform(0.5, 1))
        return Reply(state="error", detail=str(fault))

    async def _send_past_deaths(self, call: Call) -> Reply:
        for _ in range(WORKER_DEATHS):
            with suppress(WorkerDied):
                return await self._send(call)
        return await self._send(call)

    def _warn_of_retry(self, spec: ModelSpec, fault: Transient, attempt: int) -> None:
        """Says why a run is slow, unless the fault is one that passes unnoticed."""
        place, health, now = spec.place, self._health[spec.identity], time.monotonic()
        wait = f" It asks to wait {fault.retry_after:,.0f} s." if fault.retry_after > 5 else ""
        self.retrying[place] = f"Retrying ({fault}).{wait}"
        if (attempt > 0 or wait or fault.kind == "lost") and now - health.warned_at > WARNING_SECONDS:
            health.warned_at = now
            log.warning("%s: %s", place, self.retrying[place])

    def _stop_if_hopeless(self, spec: ModelSpec, fault: Transient, attempt: int) -> None:
        place = spec.place
        never_reached = fault.kind == "unreachable" and not self._health[spec.identity].answers
        if never_reached and (attempt > 0 or not spec.retries):
            raise InputError(
                f"{place}: nothing answers there ({fault}). Start the server, or correct its address."
            )
        if fault.retry_after > LONGEST_RETRY_AFTER:
            raise Stopped(
                f"{place}: the provider asks to wait {fault.retry_after / 60:,.0f} minutes ({fault}). "
                "Run again then to resume."
            )

    async def _send(self, call: Call) -> Reply:
        spec, budget = call.spec, self.budget
        health = self._health[spec.identity]
        profile = self.backends.get(spec).profile if call.most_cost else None
        # The budget comes first, so that a call is sent as soon as the rate limiter admits it.
        async with (
            budget.reserve(spec.identity, profile, call.tokens, call.most_cost) as most,
            self.traffic.slot(spec, call.tokens),
        ):
            if cause := self.down.get(spec.identity):
                return Reply(state="error", detail=cause)
            # The hold is stored first, so that a call which a crash cuts off still counts against the cap.
            hold = self.run.calls.hold(most)
            try:
                reply = await call.send()
            except (Transient, AxisError) as error:
                if hold and isinstance(error, Transient) and error.kind == "lost":
                    budget.lose(most)
                else:
                    self.run.calls.release(hold)
                raise
            if reply.cost is None and most:  # The server reported no usage.
                reply = replace(reply, cost=most)
            with self.run.writing():
                self.run.calls.release(hold)
                reply = call.store(reply)
                budget.charge(reply)
                if profile and reply.cost:
                    budget.learn(spec.identity, profile, call.tokens, reply)
            self.traffic.charge(spec, reply.input_tokens + reply.output_tokens - call.tokens)
        self.retrying.pop(spec.place, None)
        health.answers += 1
        health.failing_since, health.given_up = None, 0
        return reply
