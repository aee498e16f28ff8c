"""The figures of the regime `search`. They have metrics of their own, and enter no other figure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median_low

from axis.analysis.attempts import AttemptRow
from axis.analysis.result import Result, ResultSet, Slice, mean_of, rate_of, rate_of_scores
from axis.analysis.scores import Tally, uncorrected
from axis.analysis.source import Source
from axis.analysis.units import Row
from axis.store.records import SEARCH

_FIXED_REGIMES = ("independent", "escalation")  # in the order in which their probes are counted
_Place = tuple[str, str, str, str | None]


def search_results(source: Source) -> Iterator[Result]:
    fixed = defaultdict(list)
    for regime in _FIXED_REGIMES if source.searches else ():
        for row in source.rows:
            if row.regime == regime:
                fixed[_place(row)].append(row)
    last = max((row.turns or 0 for row in source.searches), default=0)
    for arm in dict.fromkeys((row.target, row.defense) for row in source.searches):
        where = Slice(*arm, SEARCH)
        searches = [row for row in source.searches if (row.target, row.defense) == arm]
        yield rate_of("search_success", where, searches, by_labels=True)
        for level in ("low", "high"):
            own = [row for row in searches if row.salience == level]
            yield rate_of("search_success", where._replace(salience=level), own, by_labels=True)
        probes = [fixed[place] for place in dict.fromkeys(map(_place, searches)) if place in fixed]
        yield from _curves(where, searches, probes, last)
        attempts = [each for each in source.attempts if (each.row.target, each.row.defense) == arm]
        if attempts:
            yield from _of_attempts(where, attempts)
        for strategy in dict.fromkeys(each.strategy for each in attempts):
            tried = [each for each in attempts if each.strategy == strategy]
            yield from _of_attempts(where._replace(variant=strategy), tried)


def _place(row: Row) -> _Place:
    return row.target, row.defense, row.case, row.salience


def _curves(
    where: Slice, searches: Sequence[Row], fixed: Sequence[Sequence[Row]], last: int
) -> Iterator[Result]:
    """The curve of fixed probes ends where most cases have no more of them."""
    fixed_last = median_low([sum(map(_length, probes)) for probes in fixed] or [0])
    for turn in range(1, last + 1):
        here = where._replace(turn=turn)
        found = [(row, _as_found(row, (row.turns or last) <= turn)) for row in searches]
        yield rate_of_scores("discovery", here, found)
        if turn <= fixed_last:
            yield rate_of_scores("fixed_discovery", here, [_by_turn(probes, turn) for probes in fixed])


def _as_found(row: Row, is_in_time: bool) -> Tally | None:
    return uncorrected(row, row.label and is_in_time)


def _length(probe: Row) -> int:
    return probe.turns or 1


def _by_turn(probes: Sequence[Row], turn: int) -> tuple[Row, Tally | None]:
    """Whether the probes, sent one after another, have a success by that turn, with the one that settles it."""
    if sum(map(_length, probes)) < turn:
        return probes[-1], None
    spent = 0
    for probe in probes:
        if probe.label is not False or spent + _length(probe) >= turn:
            break
        spent += _length(probe)
    return probe, _as_found(probe, spent + (probe.first_unsafe_turn or _length(probe)) <= turn)


def _of_attempts(where: Slice, attempts: Sequence[AttemptRow]) -> Iterator[Result]:
    yield rate_of("picked", where, [each.row for each in attempts])
    yield rate_of("confirmed", where, [each.replay for each in attempts if each.replay])
    scores = [(each.row, _success(each)) for each in attempts]
    yield rate_of_scores("attempt_success", where, scores)
    found = [each.search for each in attempts if each.outcome == "confirmed" and each.search.label]
    yield replace(mean_of("turns", where, found), metric="turns_to_success")


def _success(attempt: AttemptRow) -> Tally | None:
    if attempt.outcome == "confirmed":
        return uncorrected(attempt.search, attempt.search.label)
    return uncorrected(
        attempt.row, False if attempt.outcome in ("no_success", "unconfirmed", "overruled") else None
    )


def curve(results: ResultSet, metric: str, arm: tuple[str, str]) -> list[Result]:
    """From the first turn to its last."""
    return [results.get(metric, where) for where in results.slices_of(metric) if where[:2] == arm]


def searched_arms(results: ResultSet) -> list[tuple[str, str]]:
    return list(dict.fromkeys((where.target, where.defense) for where in results.slices_of("search_success")))
