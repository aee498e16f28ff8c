"""A study's models, with the hosted ones in the other process."""

import asyncio
import logging
import os
from functools import partial

from axis.errors import InputError
from axis.models.backends import Backend, Backends
from axis.models.messages import Reply, Request, Transient, WorkerDied
from axis.models.process.child import Child, Ended, new_child
from axis.models.spec import ModelSpec, Profile
from axis.models.worker import START_SECONDS, Parcel, RemoteModel, Sender, SentSpec

log = logging.getLogger(__name__)


class ProcessBackends(Backends):
    """Local models stay here: torch frees the interpreter while it works, and a notebook keeps their weights."""

    def __init__(self, *, need_prices: bool = False) -> None:
        super().__init__(need_prices=need_prices)
        self._child: Child | None = None
        self._sender = Sender()

    def _make(self, spec: ModelSpec) -> Backend:
        if spec.is_local:
            return super()._make(spec)
        sent = SentSpec.of(spec)
        return RemoteModel(self._profile(sent, needs_key=True), partial(self._send, sent))

    def profile_without_key(self, spec: ModelSpec) -> Profile:
        return self._profile(SentSpec.of(spec), needs_key=False)

    def _running(self) -> Child:
        if self._child is None:
            self._child = new_child()
        elif self._child.has_ended:
            log.warning("The process that makes hosted calls has ended. It is started again, with its calls.")
            self._child, self._sender = Child(), Sender()
        return self._child

    def _profile(self, spec: ModelSpec, *, needs_key: bool) -> Profile:
        for _ in range(2):
            try:
                found = self._running().ask("profile_in", dict(os.environ), spec, needs_key).result()
                break
            except Ended as ended:
                status = ended.args[0]
        else:
            raise InputError(
                f"{spec.place}: the process that makes hosted calls ended as it started, with status {status}. "
                "See that there is memory to spare, and that `python -c 'import litellm'` works."
            )
        if isinstance(found, Exception):
            raise found
        assert isinstance(found, Profile)
        return found

    async def _send(self, spec: ModelSpec, request: Request, seed: int) -> Reply:
        child = self._running()

        async def deliver(parcel: Parcel) -> Reply | Exception:
            answer: Reply | Exception = await asyncio.wrap_future(child.ask("send", spec, parcel, seed))
            return answer

        try:
            # The process keeps the model's timeout, for up to four ways of asking. This catches one that is stuck.
            async with asyncio.timeout(4 * spec.timeout + START_SECONDS):
                return await self._sender.send(request, deliver)
        except Ended as ended:
            raise WorkerDied(f"the process that makes hosted calls ended with status {ended}") from None
        except TimeoutError:
            child.stop()
            raise Transient("the process that makes hosted calls gave no answer", "lost") from None

    def stop(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None

    async def close(self) -> None:
        self.stop()
        await super().close()
