"""Runs units side by side. Each target has workers of its own, so a slow one holds up no other."""

import logging
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Container, Sequence
from itertools import groupby

from axis.errors import AxisError
from axis.models.spec import ModelSpec
from axis.pipeline.progress import Meter
from axis.pipeline.unit_graph import complete
from axis.store.records import Record, Unit
from axis.study.connections import Connections
from axis.study.study import Runner
from axis.wording import counted
from axis.workers import each

log = logging.getLogger(__name__)


async def complete_all(
    connections: Connections,
    runner: Runner,
    meter: Meter,
    records: Sequence[Record],
    only: Container[Unit] | None = None,
) -> list[Record]:
    """Completes the unfinished records, or `only` some of them. Returns all as they stand afterwards."""
    latest = {record.unit: record for record in records}
    todo = [record for record in records if record.needs_work and (only is None or record.unit in only)]
    queues: dict[str, list[Record]] = defaultdict(list)
    for record in sorted(todo, key=lambda record: (*_urgency(record), connections.study.wave(record.unit))):
        queues[record.unit.target].append(record)

    async def finish(record: Record) -> None:
        latest[record.unit] = await complete(record, runner, connections.run)
        meter.count(latest[record.unit])

    async def run_queue(queue: list[Record]) -> None:
        await _run_target(connections, queue, finish)

    if todo:
        async with meter.measuring(records, todo):
            await connections.gateway.each(queues.values(), run_queue, len(queues))
    return list(latest.values())


def _urgency(record: Record) -> tuple[bool, bool]:
    """What failed before goes last. It may always fail, and must not keep the rest from being tried."""
    has_failed = (record.dialogue if record.needs_dialogue else record.verdict) is not None
    return not record.needs_dialogue, has_failed


def _with_short_tail(records: list[Record], workers: int) -> list[Record]:
    """Of the last units, the long ones start first. A chain that started last would keep the run waiting alone.

    The rest keep the plan's order, in which a case's units follow one another and find its screenshot cached.
    """
    start = max(0, len(records) - 3 * workers)
    tail = sorted(records[start:], key=lambda record: (*_urgency(record), -len(record.unit.script)))
    return [*records[:start], *tail]


async def _run_target(
    connections: Connections, queue: list[Record], finish: Callable[[Record], Awaitable[None]]
) -> None:
    """A unit is left pending once a model that it needs is down."""
    study, gateway, target = connections.study, connections.gateway, queue[0].unit.target
    down: dict[str, ModelSpec] = {}
    left_pending: Counter[str] = Counter()

    async def run_unit(record: Record) -> None:
        for spec in study.models_for(record):
            if spec.identity in gateway.down:
                down[spec.identity] = spec
                if record.unit.is_scored:
                    left_pending[spec.identity] += 1
                return
        try:
            await finish(record)
        except AxisError as error:
            gateway.traffic.halt(error)
            raise

    # One unit goes first, so that a wrong key or model costs a call or two.
    # A refusal may be down to one case, so while there are only refusals, a unit of another case goes alone.
    tried_cases, tried_units = set(), set()
    for pilot in queue:
        if pilot.unit.is_scored and pilot.unit.case not in tried_cases:
            await run_unit(pilot)
            tried_cases.add(pilot.unit.case)
            tried_units.add(pilot.unit)
            if not any(map(gateway.only_refuses, study.models_for(pilot))):
                break
    # There are more workers than slots, since some wait to retry or for a provider's cache to fill.
    workers = study.spec.concurrency * 3 // 2
    waiting = [record for record in queue if record.unit not in tried_units]
    for _, wave in groupby(waiting, lambda record: study.wave(record.unit)):
        await each(_with_short_tail(list(wave), workers), run_unit, workers)
    for identity, count in left_pending.items():
        log.warning(
            "%s: it keeps failing (%s), so %s of the target %s stayed pending. Run again when it is back.",
            down[identity].place,
            gateway.down[identity],
            counted(count, "unit"),
            target,
        )
