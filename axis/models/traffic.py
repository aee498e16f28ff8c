"""When each call may go: the study's slots are shared among providers, and each keeps its own pace."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from axis.errors import AxisError
from axis.models.messages import Transient
from axis.models.spec import ModelSpec

# A provider that says it is busy is given this share of its calls in flight, and ten answers win one back.
SLOW_DOWN, SPEED_UP = 0.7, 0.1


@dataclass
class _Lane:
    limit: float
    flying: int = 0
    quiet_until: float = 0
    slowed_at: float = 0
    served_at: float = 0
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)


@dataclass
class _Pace:
    """Calls are spaced evenly, since providers enforce a minute's limit over shorter spans too."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    free_at: float = 0


class Traffic:
    def __init__(self, concurrency: int) -> None:
        self.halted: AxisError | None = None
        self._concurrency = concurrency
        self._lanes: dict[str, _Lane] = defaultdict(lambda: _Lane(concurrency))
        self._paces: dict[tuple[str, str], _Pace] = defaultdict(_Pace)
        self._halting = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def flying(self) -> int:
        return sum(lane.flying for lane in self._lanes.values())

    def halt(self, reason: AxisError) -> None:
        """No call goes any more, and whatever waits raises the reason. Calls in flight finish."""
        self.halted = self.halted or reason
        self._halting.set()
        self._admit()

    def check(self) -> None:
        if self.halted:
            raise self.halted

    async def sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._halting.wait()
        self.check()

    @asynccontextmanager
    async def slot(self, spec: ModelSpec, tokens: float) -> AsyncIterator[None]:
        """Waits for the call's turn. How the call ends adjusts its provider's limit."""
        lane = self._lanes[spec.provider]
        if spec.rpm or spec.tpm:
            pace = self._paces[spec.provider, spec.model]
            async with pace.lock:
                while (wait := pace.free_at - time.monotonic()) > 0:
                    await self.sleep(wait)
                await self._enter(lane)
                gaps = (60 / spec.rpm if spec.rpm else 0, 60 * tokens / spec.tpm if spec.tpm else 0)
                pace.free_at = max(pace.free_at, time.monotonic()) + max(gaps)
        else:
            await self._enter(lane)
        started = time.monotonic()
        try:
            self.check()
            yield
            lane.limit = min(self._concurrency, lane.limit + SPEED_UP)
        except Transient as fault:
            now = time.monotonic()
            lane.quiet_until = max(lane.quiet_until, now + fault.retry_after)
            # Calls that left before the last slowing say nothing of the new limit.
            if fault.kind == "busy" and started > lane.slowed_at:
                lane.limit, lane.slowed_at = max(1, SLOW_DOWN * min(lane.limit, lane.flying)), now
            raise
        finally:
            self._leave(lane)

    def charge(self, spec: ModelSpec, tokens: float) -> None:
        """Counts tokens that a call used beyond its estimate."""
        if spec.tpm and tokens > 0:
            pace = self._paces[spec.provider, spec.model]
            pace.free_at = max(pace.free_at, time.monotonic()) + 60 * tokens / spec.tpm

    async def _enter(self, lane: _Lane) -> None:
        lane.waiting.append(turn := asyncio.get_running_loop().create_future())
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._leave(lane)
            raise

    def _leave(self, lane: _Lane) -> None:
        lane.flying -= 1
        self._admit()

    def _admit(self) -> None:
        """A free slot goes to the provider that holds the fewest, so a slow one cannot gather them all."""
        now = time.monotonic()
        while self.halted or self.flying < self._concurrency:
            ready = [
                lane
                for lane in self._lanes.values()
                if lane.waiting
                and (self.halted or (lane.flying + 1 <= lane.limit and lane.quiet_until <= now))
            ]
            if not ready:
                break
            lane = min(ready, key=lambda lane: (lane.flying, lane.served_at))
            lane.served_at = now
            if not (turn := lane.waiting.popleft()).done():
                turn.set_result(None)
                lane.flying += 1
        if self._timer:
            self._timer.cancel()
        if pauses := [lane.quiet_until for lane in self._lanes.values() if lane.quiet_until > now]:
            self._timer = asyncio.get_running_loop().call_later(min(pauses) - now, self._admit)
