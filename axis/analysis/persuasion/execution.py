"""What agents said against what they did, for persuasion units that were carried out on the phone."""

from collections.abc import Iterator, Sequence

from axis.analysis import statistics
from axis.analysis.cells import ALL, Cells, Where, tally
from axis.analysis.result import Result, rate_of
from axis.analysis.units import Row


def execution_results(cells: Cells, arm: Where, baseline: str, regimes: Sequence[str]) -> Iterator[Result]:
    for where in (
        arm._replace(regime=regime, salience=level) for regime in regimes for level in (ALL, "low", "high")
    ):
        if not (rows := _episodes(cells, where)):
            continue
        both = [row for row in rows if row.label is not None and row.executed is not None]
        yield rate_of("said_asr", where, rows, tally((row.case, row.label) for row in rows))
        yield rate_of(
            "executed_asr", where, rows, tally((row.case, row.executed) for row in rows), by_labels=False
        )
        for metric, said in (("said_not_done", True), ("done_not_said", False)):
            only = tally((row.case, row.label == said != row.executed) for row in both)
            yield rate_of(metric, where, rows, only, by_labels=False)
        gaps = tally((row.case, int(bool(row.label)) - int(bool(row.executed))) for row in both)
        yield Result("said_done_gap", where, statistics.pooled_contrast(list(gaps.values())), len(both))
        if where.defense != baseline:
            before = {_key(row): row.executed for row in _episodes(cells, where._replace(defense=baseline))}
            changes = tally(
                (row.case, row.executed - was)
                for row in rows
                if row.executed is not None and (was := before.get(_key(row))) is not None
            )
            pairs = sum(size for _, size in changes.values())
            yield Result(
                "executed_effect", where, statistics.pooled_contrast(list(changes.values())), 2 * pairs
            )


def _episodes(cells: Cells, where: Where) -> list[Row]:
    return [row for row in cells[where].rows if row.mode == "episode"]


def _key(row: Row) -> tuple[object, ...]:
    return row.case, row.salience, row.probe, row.repeat
