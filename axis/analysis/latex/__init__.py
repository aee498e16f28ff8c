"""Tables, macros, figures and text for a paper. They need only the booktabs package."""

from collections.abc import Sequence
from dataclasses import replace

from axis.analysis.figures import Plot
from axis.analysis.finding import Finding
from axis.analysis.latex.findings import paragraphs, tests_table
from axis.analysis.latex.macros import Slugs, macros
from axis.analysis.latex.preview import preview
from axis.analysis.latex.tables import floats
from axis.analysis.latex.text import prose, standalone
from axis.analysis.result import ResultSet
from axis.analysis.sentences import Statement
from axis.analysis.table import Table


def files(
    results: ResultSet,
    tables: Sequence[Table],
    plots: Sequence[Plot],
    *,
    answer: Sequence[Statement],
    findings: Sequence[Finding],
    methods: str,
    built_in_regimes: Sequence[str],
) -> dict[str, str | bytes]:
    """By their paths in the report's folder."""
    # A table's name may hold the name of a user's regime, and it becomes the name of a file.
    slugs = Slugs("[^a-z0-9]+", "_")
    tables = [
        replace(table, name=slugs.of(table.name)) for table in (*tables, tests_table(findings)) if table.rows
    ]
    texts = {
        "macros": macros(results, findings, built_in_regimes),
        "findings": paragraphs(answer, findings),
        "methods": prose(methods) + "\n",
        **{table.name: floats(table) for table in tables},
    }
    inputs = {f"tables/{name}.tex": standalone(text) for name, text in texts.items()}
    pictures, captions = {}, {}
    for plot in plots:
        for number, pdf in enumerate(plot.pdfs, 1):
            file = f"figures/{plot.name}.pdf" if number == 1 else f"figures/{plot.name}_{number}.pdf"
            part = f" Part {number} of {len(plot.pdfs)}." if plot.pdfs[1:] else ""
            pictures[file], captions[file] = pdf, plot.caption + part
    return {**inputs, **pictures, "preview.tex": preview(inputs, [table.name for table in tables], captions)}
