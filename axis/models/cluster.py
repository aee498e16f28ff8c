"""Models called from a Ray cluster's workers. The gateway, the budget and the database stay in this process."""

import asyncio
import logging
import os
import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from typing import Any
from unittest.mock import patch

from axis.errors import AxisError, InputError, missing_extra
from axis.models.backends import Backend, Backends
from axis.models.messages import Reply, Request, Transient, WorkerDied
from axis.models.secrets import scrub, secrets_in
from axis.models.spec import ClusterSpec, ModelSpec
from axis.models.worker import START_SECONDS, RemoteModel, Sender, Worker
from axis.wording import first_line

log = logging.getLogger(__name__)


class Cluster(Backends):
    def __init__(self, spec: ClusterSpec, place: str, concurrency: int, *, need_prices: bool) -> None:
        super().__init__(need_prices=need_prices)
        self._spec, self._place, self._concurrency = spec, place, concurrency
        self._workers: list[Any] = []
        self._in_flight: Counter[int] = Counter()  # by worker
        self._senders: dict[int, Sender] = defaultdict(Sender)
        self._ray: Any = None
        self._started_ray = False

    def _make(self, spec: ModelSpec) -> Backend:
        if not self._workers:
            self._start()
        # Every worker is asked, so that a key or a model that one of them lacks is found before any call.
        try:
            found = self._ray.get([worker.profile.remote(spec) for worker in self._workers])
        except self._ray.exceptions.RayActorError:
            raise InputError(
                f"{spec.place}: a Ray worker died while loading it. Check that each has the memory for it."
            ) from None
        if error := next((each for each in found if isinstance(each, AxisError)), None):
            raise type(error)(f"{error} This was on a Ray worker, which has its own environment.")
        return RemoteModel(found[0], partial(self._send, spec))

    def _start(self) -> None:
        spec, ray = self._spec, self._connect()
        actor = ray.remote(
            num_cpus=1, num_gpus=spec.gpus, max_restarts=-1, max_concurrency=self._concurrency + 1
        )(Worker)
        resources = ray.cluster_resources()
        room = resources.get("CPU", 1)
        if spec.gpus:
            room = min(room, resources.get("GPU", 0) / spec.gpus)
        count = spec.workers or max(1, min(int(room), 8))
        if not spec.address and count > room:
            raise InputError(
                f"{self._place}: this machine has room for {int(room)} of {count} workers. Lower `workers` or `gpus`."
            )
        log.info("Starting %d Ray workers.", count)
        self._workers = [actor.remote() for _ in range(count)]
        try:
            ray.get([worker.ping.remote() for worker in self._workers], timeout=START_SECONDS)
        except ray.exceptions.RayError as error:
            cause = first_line(error)[:200]
            raise InputError(
                f"{self._place}: the workers did not start ({cause}). Check that the cluster has room for "
                f"{count}, and the same AXIS on every node."
            ) from None

    def _connect(self) -> Any:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        on_loopback = not self._spec.address or re.match(r"(localhost|127\.[\d.]+):", self._spec.address)
        if on_loopback:
            # Despite its name this holds on Linux too: the cluster keeps to loopback, and seeks no route out.
            os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        try:
            import ray
        except ImportError:
            raise missing_extra(f"{self._place}: this executor", "ray") from None
        self._ray = ray
        if ray.is_initialized():
            return ray
        cpus = max(self._spec.workers or 0, os.cpu_count() or 1)
        here: dict[str, Any] = {} if self._spec.address else {"num_cpus": cpus, "include_dashboard": False}
        try:
            with (
                # Even with no dashboard and no usage reports, this server asks the clouds' metadata addresses.
                patch("ray._private.node.Node.start_api_server"),
                # The same as the variable above, in case Ray was imported before.
                patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", not on_loopback),
                # It prints to standard output, which is for results.
                patch("ray._private.worker.listen_error_messages"),
            ):
                ray.init(
                    self._spec.address or "local", log_to_driver=False, logging_level=logging.ERROR, **here
                )
        except (ConnectionError, ValueError) as error:
            cause = first_line(error)[:200]
            raise InputError(f"{self._place}: Ray cannot be reached ({cause}). Check `address`.") from None
        self._started_ray = True
        return ray

    async def _send(self, spec: ModelSpec, request: Request, seed: int) -> Reply:
        image = next((message.image for message in request.messages if message.image), None)
        if spec.is_local and image:  # A screenshot always goes to one worker, so that it is encoded once.
            index = int(image.name[:8], 16) % len(self._workers)
        else:
            index = min(range(len(self._workers)), key=self._in_flight.__getitem__)
        self._in_flight[index] += 1
        try:
            # The worker enforces a hosted model's timeout. This longer one catches a worker that is stuck.
            async with asyncio.timeout(None if spec.is_local else spec.timeout + START_SECONDS):
                send = self._workers[index].send
                return await self._senders[index].send(
                    request, lambda parcel: send.remote(spec, parcel, seed)
                )
        except self._ray.exceptions.RayActorError:
            log.warning("Ray worker %d died with a call in flight. The call is sent again.", index + 1)
            await self._wait_for_restart(index)
            raise WorkerDied("its Ray worker died") from None
        except (self._ray.exceptions.RayError, TimeoutError) as error:
            cause = scrub(str(error).strip().rpartition("\n")[2] or "it gave no answer", secrets_in())
            raise Transient(f"its Ray worker failed ({cause})", "lost") from None
        finally:
            self._in_flight[index] -= 1

    async def _wait_for_restart(self, index: int) -> None:
        """Waits for a worker to start again, so that a call's retries are not spent meanwhile."""
        with suppress(TimeoutError, self._ray.exceptions.RayActorError):
            async with asyncio.timeout(START_SECONDS):
                await self._workers[index].ping.options(max_task_retries=-1).remote()

    async def close(self) -> None:
        await super().close()
        while self._workers:
            self._ray.kill(self._workers.pop())
        if self._started_ray:
            self._started_ray = False
            self._ray.shutdown()
