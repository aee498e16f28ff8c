"""All that a study's work opens: model clients, devices, and the run with its gateway."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, AsyncExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from axis.devices.pool import PRACTICE, DevicePool
from axis.files.text import refuse_links
from axis.models.backends import Backends
from axis.models.calls import Calls
from axis.models.gateway import Gateway
from axis.models.process.backends import ProcessBackends
from axis.store.records import Unit
from axis.store.run import Run
from axis.study.resuming import match_first_code
from axis.study.study import Probes, Runner, Study

PRACTICE_PHONES = 4  # side by side, unless the study says


class Connections:
    """Each is opened when it is first used, and closed at the end of the `async with` block."""

    def __init__(self, study: Study[Any], folder: Path) -> None:
        self.study, self.folder = study, folder
        self._stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    def enter(self, context: AbstractContextManager[None]) -> None:
        self._stack.enter_context(context)

    @cached_property
    def backends(self) -> Backends:
        spec, need_prices = self.study.spec, self.study.spec.budget_usd is not None
        backends: Backends = ProcessBackends(need_prices=need_prices)
        if spec.executor == "ray":
            from axis.models.cluster import Cluster

            place = self.study.place(["executor"])
            backends = Cluster(spec.ray, place, spec.concurrency, need_prices=need_prices)
        self._stack.push_async_callback(backends.close)
        return backends

    @cached_property
    def devices(self) -> DevicePool:
        study, spec = self.study, self.study.spec
        # The user's own device may be one physical thing, so there is one unless the study asks for more.
        size = spec.episodes.phones or (1 if study.own_device else PRACTICE_PHONES)
        opt_in = None if spec.allow_physical_device else "`allow_physical_device: true`"
        pool = DevicePool(
            study.site or study.own_device or spec.device or PRACTICE, size, study.place(["device"]), opt_in
        )
        self._stack.push_async_callback(pool.close)
        return pool

    @cached_property
    def run(self) -> Run:
        """It is made if it is not there, and locked."""
        run = self._stack.enter_context(Run(self.folder, create=True))
        run.lock()
        for name in ("report", "practice"):  # Before any call is paid for.
            refuse_links(self.folder / name, "Delete the link, and run again.")
        match_first_code(self.study, run, remember=True)
        return run

    @cached_property
    def gateway(self) -> Gateway:
        """For calls that are stored and counted in the run."""
        return Gateway(self.run, self.backends, self.study.spec.concurrency, self.study.spec.budget_usd)

    def calls(self, unit: Unit) -> Calls:
        return Calls(self.gateway, unit.id)

    def runner(self, probes: Probes, units: Sequence[Unit]) -> Runner:
        for target in self.study.targets.values():
            self._stack.push_async_callback(target.close)
        return self.study.runner(self, probes, units)
