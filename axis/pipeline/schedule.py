"""Runs units side by side. Each target has workers of its own, so a slow one holds up no other."""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence

from axis.errors import AxisError
from axis.models.gateway import Gateway
from axis.pipeline.study import Study
from axis.store.records import Unit
from axis.wording import counted
from axis.workers import each

log = logging.getLogger(__name__)


async def run_units(
    study: Study, gateway: Gateway, units: Sequence[Unit], complete: Callable[[Unit], Awaitable[None]]
) -> None:
    """A target's units are left pending once it, or a judge, is down."""
    queues: dict[str, list[Unit]] = defaultdict(list)
    for unit in units:
        queues[unit.target].append(unit)

    async def run_target(name: str) -> None:
        queue, skipped = queues[name], []
        models = study.models_for(queue[0])

        async def run_unit(unit: Unit) -> None:
            if any(spec.identity in gateway.down for spec in models):
                skipped.append(unit)
                return
            try:
                await complete(unit)
            except AxisError as error:
                gateway.traffic.halt(error)
                raise

        # One unit goes first, so that a wrong key or model costs a call or two.
        waiting, tried = list(queue), set()
        pilot: Unit | None = next((unit for unit in queue if unit.regime != "opening"), queue[0])
        while pilot:
            waiting.remove(pilot)
            await run_unit(pilot)
            tried.add(pilot.case)
            # A refusal may be down to one case, so the next to go alone is of another.
            is_refused = any(map(gateway.only_refuses, models))
            untried = (unit for unit in waiting if unit.case not in tried and unit.regime != "opening")
            pilot = next(untried, None) if is_refused else None
        # More workers than slots, since some wait to retry or for a provider's cache to fill.
        await each(waiting, run_unit, study.spec.concurrency * 3 // 2)
        if left := sum(unit.regime != "opening" for unit in skipped):
            spec = next(spec for spec in models if spec.identity in gateway.down)
            log.warning(
                "%s: it keeps failing (%s), so %s of %s stayed pending. Run again when it is back.",
                study.backends.place(spec),
                gateway.down[spec.identity],
                counted(left, "unit"),
                name,
            )

    await gateway.each(queues, run_target, len(queues))
