"""Report tables in the terminal."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from axis.analysis.sentences import Phrase, Statement
from axis.analysis.table import Content, Table, few_units, figure, on_pairs
from axis.cli.console import say
from axis.files.text import inert

if TYPE_CHECKING:
    from axis.analysis.report import Report


def show_tables(tables: Iterable[Table]) -> None:
    console = _console()
    for table in (table for table in tables if table.rows):
        has_figures = any(not isinstance(cell, str) for cell in table.rows[0])
        grid = Grid(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=has_figures)
        for index, name in enumerate(table.columns):
            grid.add_column(_text(name), justify="left" if index < table.labels else "right", overflow="fold")
        for row in table.rows:
            grid.add_row(*map(_text, row))
        console.print(_text(table.title), style="bold")
        console.print(grid)
        console.print(_text(f"{table.note}\n" if table.note else ""), style="dim")


def show_answer(title: str, statements: Iterable[Statement]) -> None:
    console = _console()
    if title:
        console.print(Text(inert(title), "bold"))
    answer = Grid.grid(padding=(0, 2))
    answer.add_column(style="dim", no_wrap=True)
    answer.add_column(overflow="fold", max_width=100)
    for statement in statements:
        answer.add_row(statement.topic, Text("\n").join(map(_paragraph, statement.paragraphs)))
    console.print(answer, "")


def show_report(report: "Report") -> None:
    show_answer(f"\n{report.title}", report.answer)
    # A table of dashes would only bury the cause.
    if any(result.is_rate and result.n for result in report.results):
        show_tables(report.tables)
        _show_verdicts(report)
    for caveat in report.caveats:
        say(f"- {caveat}")
    say(f"\n{report.standing}\nReport: {report.folder / 'report.html'}")


def _show_verdicts(report: "Report") -> None:
    claims: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for finding in report.findings:
        verdict = f"{finding.verdict} ({finding.footing})" if finding.footing else finding.verdict
        number = f"{finding.hypothesis}. " if finding.hypothesis[1:].isdigit() else ""
        claims[f"{number}{finding.claim}"][verdict].append(f"{finding.target} under {finding.defense}")
    for claim, verdicts in claims.items():
        say(f"{claim}:")
        for verdict, arms in verdicts.items():
            say(f"  {verdict} for {', '.join(arms)}")
    if claims:
        say("")


def _console() -> Console:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    return console


def _paragraph(parts: Phrase) -> Text:
    return Text.assemble(*((inert(part.text), "" if part.kind == "words" else "bold") for part in parts))


def _text(content: Content) -> Text:
    if isinstance(content, str):
        return Text(inert(content))
    value, interval, counts = figure(content)
    below = "".join(f"\n{line}" for line in (interval, few_units(content), on_pairs(content)) if line)
    return Text.assemble((value, "bold"), f" ({counts})" if counts else "", (below, "dim"))
