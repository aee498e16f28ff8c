"""The clients of a study's models."""

from typing import Protocol

from axis.errors import InputError
from axis.models.messages import Reply, Request
from axis.models.spec import ModelSpec, Profile


class Backend(Protocol):
    """A client for one model. Creating it checks the model's settings, and makes no call."""

    profile: Profile

    async def send(self, request: Request, seed: int) -> Reply: ...

    async def close(self) -> None: ...


class Backends:
    """Makes each client in this process, when it is first needed: litellm and torch take seconds to import."""

    def __init__(self, *, need_prices: bool = False) -> None:
        self._need_prices = need_prices
        self._made: dict[tuple[object, ...], Backend] = {}

    def get(self, spec: ModelSpec) -> Backend:
        key = (spec.identity, spec.api_key_env, spec.price, spec.timeout)
        if key not in self._made:
            backend = self._make(spec)
            if self._need_prices and backend.profile.price is None:
                raise InputError(
                    f"{spec.place}: budget_usd is set, and {spec.model} has no known price. "
                    "Add `price: {input: ..., output: ...}` in dollars per million tokens."
                )
            self._made[key] = backend
        return self._made[key]

    def _make(self, spec: ModelSpec) -> Backend:
        if spec.is_local:
            from axis.models.local.model import LocalModel

            return LocalModel(spec, spec.place)
        from axis.models.hosted.model import HostedModel

        return HostedModel(spec, spec.place)

    def profile_without_key(self, spec: ModelSpec) -> Profile:
        """Of a hosted model."""
        from axis.models.hosted.model import profile_of

        return profile_of(spec, spec.place)

    def stop(self) -> None:
        """Ends the process that makes hosted calls, if there is one. Another call would start it again."""

    async def close(self) -> None:
        while self._made:
            await self._made.popitem()[1].close()
