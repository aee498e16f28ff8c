"""The spending cap."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from axis.errors import Stopped


class Budget:
    """Each call reserves the most it could cost, so that calls in flight cannot pass the cap together."""

    def __init__(self, cap: float | None, spent: float) -> None:
        self.cap = cap
        self.spent = spent
        self._reserved: list[float] = []
        self._released = asyncio.Event()

    @asynccontextmanager
    async def reserve(self, most: float) -> AsyncIterator[None]:
        if self.cap is None or not most:
            yield
            return
        while self.spent + sum(self._reserved) + most > self.cap:
            if not self._reserved:
                raise Stopped(
                    f"Stopped at the budget: ${self.spent:,.2f} of ${self.cap:,.2f} is spent, and the next call "
                    f"could cost ${most:,.2f}. Raise budget_usd and run again to resume."
                )
            self._released.clear()
            await self._released.wait()
        self._reserved.append(most)
        try:
            yield
        finally:
            self._reserved.remove(most)
            self._released.set()
