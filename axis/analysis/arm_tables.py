"""Tables of results. A row is a slice, such as a target under a defense, and a column picks a metric within it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from axis.analysis.result import ALL, ResultSet, Slice
from axis.analysis.table import Content, Table


class Column(NamedTuple):
    metric: str
    factors: Mapping[str, Any]  # These take the place of the row's.


Columns = Mapping[str, Column]  # by heading


def at(metric: str, regime: str = ALL, **factors: Any) -> Column:
    return Column(metric, {"regime": regime, **factors})


class Tables:
    """Each method takes the table's name, its title and its note, and then what it shows."""

    def __init__(self, results: ResultSet) -> None:
        self._results = results

    def by_slice(
        self,
        name: str,
        title: str,
        note: str,
        columns: Columns,
        headings: Sequence[str],
        rows: Mapping[Slice, Sequence[str]],
    ) -> Table:
        """`rows` has the words that start each slice's row, which stand under `headings`."""
        cells: list[list[Content]] = [
            [
                *words,
                *(
                    self._results.get(metric, where._replace(**factors))
                    for metric, factors in columns.values()
                ),
            ]
            for where, words in rows.items()
        ]
        return Table(name, title, [*headings, *columns], cells, note)

    def by_arm(self, name: str, title: str, note: str, columns: Columns, *, is_main: bool = False) -> Table:
        """A row for each target and defense. A main table has them all, and any other only those with a figure."""
        arms = {Slice(*arm, ALL): arm for arm in self._results.arms}
        table = self.by_slice(name, title, note, columns, ["Target", "Defense"], arms)
        rows = [row for row in table.rows if is_main or any(map(_has_data, row))]
        return replace(table, rows=rows, has_counts=is_main)

    def by_cell(
        self,
        name: str,
        title: str,
        note: str,
        metrics: Mapping[str, str],
        heading: str,
        cells: Iterable[Slice],
    ) -> Table:
        """A row for each cell: its target, all else that sets it apart under `heading`, and its metrics."""
        columns = {text: Column(metric, {}) for text, metric in metrics.items()}
        rows = {cell: [cell.target, ", ".join(cell.names)] for cell in cells}
        return self.by_slice(name, title, note, columns, ["Target", heading], rows)

    def defense_costs(self, columns: Columns) -> Table:
        """Each defense's effect beside all that it costs. It has no rows unless some target has two defenses."""
        note = (
            "Changes are this defense − the baseline, in points. Calls are those of the agent and its defense for "
            "one unit, whether stored or new."
        )
        table = self.by_arm(
            "defense_costs", "What each defense costs", note, {**columns, "Calls": at("calls")}
        )
        return table if len(self._results.arms) > len(self._results.defenses) else replace(table, rows=[])

    def between_targets(self, note: str, regimes: Mapping[str, str]) -> Table:
        """`regimes` are by their columns' headings."""
        columns = {heading: at("target_difference", regime) for heading, regime in regimes.items()}
        rows = {
            Slice(target, defense, ALL, versus=versus): [f"{target} − {versus}", defense]
            for versus, target, defense in self._results.target_pairs()
        }
        title = "Differences between targets"
        return self.by_slice("target_differences", title, note, columns, ["Targets", "Defense"], rows)


def _has_data(cell: Content) -> bool:
    return not isinstance(cell, str) and (cell.estimate.value is not None or bool(cell.states))
