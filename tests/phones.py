"""Practice phones that outlast a run, since starting Chromium takes longer than most tests' episodes."""

import asyncio
import threading
from contextlib import contextmanager

from axis.devices.practice import PracticePhone


@contextmanager
def kept_phones():
    """Gives a kind of phone that borrows a real one. Each run has a new event loop, so the real ones have their own."""
    loop, idle = asyncio.new_event_loop(), []
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def there(work):
        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))

    class KeptPhone(PracticePhone):
        async def __aenter__(self):
            self._real = idle.pop() if idle else await there(PracticePhone(quick=self._quick).__aenter__())
            await self.reset(self._seed)
            return self

        async def __aexit__(self, *_):
            idle.append(self._real)
            del self._real

        async def observe(self):
            return await there(self._real.observe())

        async def _call(self, name, *values):
            return await there(self._real._call(name, *values))

    yield KeptPhone
    for phone in idle:
        asyncio.run_coroutine_threadsafe(phone.__aexit__(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
