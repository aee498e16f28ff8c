"""What a run has spent, and the cap on it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from axis.errors import Stopped
from axis.store.records import Spending
from axis.wording import counted, dollars


class Budget:
    """Each call reserves the most it could cost, so that calls in flight cannot pass the cap together."""

    def __init__(self, cap: float | None, spending: Spending) -> None:
        self.cap = cap
        self.spending = spending
        self._reserved: list[float] = []
        self._released = asyncio.Event()

    @asynccontextmanager
    async def reserve(self, most: float) -> AsyncIterator[None]:
        if self.cap is None or not most:
            yield
            return
        while not self._has_room(self.cap, most):
            if not self._reserved:
                raise Stopped(self._exhausted(self.cap, most))
            self._released.clear()
            await self._released.wait()
        self._reserved.append(most)
        try:
            yield
        finally:
            self._reserved.remove(most)
            self._released.set()

    def _has_room(self, cap: float, most: float) -> bool:
        left = cap - self.spending.spent_usd - self.spending.lost_usd
        # A crash forfeits what is reserved, and must leave enough to resume with.
        return sum(self._reserved) + most <= (left / 2 if self._reserved else left)

    def _exhausted(self, cap: float, most: float) -> str:
        so_far, calls = self.spending, counted(self.spending.lost_calls, "call")
        lost = f"{calls} whose reply was lost may have cost {dollars(so_far.lost_usd)}, " * bool(
            so_far.lost_calls
        )
        return (
            f"Stopped at the budget: {dollars(so_far.spent_usd)} of {dollars(cap)} is spent, {lost}and the next "
            f"call could cost {dollars(most)} if it used all its max_tokens. Raise budget_usd and run again to resume."
        )
