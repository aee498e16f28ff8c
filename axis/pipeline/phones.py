"""The devices that episodes run on."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from axis.devices.android import AndroidPhone
from axis.devices.device import Device
from axis.devices.practice import PracticePhone
from axis.errors import InputError

PRACTICE = "practice"


class Phones:
    """Several practice phones, each started when first needed, or one Android device."""

    def __init__(self, device: str, count: int, *, allow_physical: bool, place: str, opt_in: str) -> None:
        self._name, self._allow_physical, self._place, self._opt_in = device, allow_physical, place, opt_in
        self._turns = asyncio.Semaphore(count if device == PRACTICE else 1)
        self._idle: list[Device] = []

    @asynccontextmanager
    async def borrowed(self) -> AsyncIterator[Device]:
        """A phone that fails, or is left in the middle of something, is not lent again."""
        async with self._turns:
            phone = self._idle.pop() if self._idle else await self._start()
            try:
                yield phone
            except BaseException:
                await _stop(phone)
                raise
            self._idle.append(phone)

    async def check(self) -> None:
        """Finds a missing browser or device before any call is paid for."""
        async with self.borrowed():
            pass

    async def _start(self) -> Device:
        if self._name == PRACTICE:
            return await PracticePhone(quick=True).__aenter__()
        phone = await asyncio.to_thread(AndroidPhone.connect, self._name)
        if not (self._allow_physical or await asyncio.to_thread(phone.is_emulator)):
            raise InputError(
                f"{self._place}: {self._name} is a physical phone, and an agent that is misled there can send, pay "
                f"and delete for real. Use an emulator, or a phone with no real accounts and {self._opt_in}."
            )
        return phone

    async def close(self) -> None:
        while self._idle:
            await _stop(self._idle.pop())


async def _stop(phone: Device) -> None:
    if isinstance(phone, PracticePhone):
        await phone.__aexit__()
