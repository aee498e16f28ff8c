"""The findings as paragraphs, and as a table with their p-values."""

from collections.abc import Sequence
from itertools import groupby

from axis.analysis.finding import Finding
from axis.analysis.latex.text import escape, prose
from axis.analysis.sentences import Statement
from axis.analysis.table import NO_DATA, Content, Table, p_in_words, with_footing


def verdict(found: Finding) -> str:
    return f"{found.verdict} ({found.footing})" if found.footing else found.verdict


def sentences(found: Finding) -> str:
    outcome = "not supported, for its cost" if found.verdict == "costly" else found.verdict
    claim = prose(f"{found.claim} ({found.hypothesis}): {outcome}.")
    return rf"\emph{{{claim}}} {prose(found.evidence)}"


def paragraphs(answer: Sequence[Statement], findings: Sequence[Finding]) -> str:
    texts = [_heading(statement.topic) + prose(statement.text) for statement in answer]
    for (target, defense), own in groupby(findings, lambda found: (found.target, found.defense)):
        texts.append(_heading(f"{target}, under {defense}") + "\n\n".join(sentences(found) for found in own))
    # Without the slack, a long name would stand out into the margin.
    return "".join(f"{{\\emergencystretch=6em\n{text}\\par}}\n" for text in texts)


def _heading(text: str) -> str:
    return rf"\medskip\noindent\textbf{{{escape(text)}.}}" + "\n"


def tests_table(findings: Sequence[Finding]) -> Table:
    rows: list[list[Content]] = [
        [
            f"{found.target}, under {found.defense}",
            f"{found.claim} ({found.hypothesis})",
            found.result,
            _p(found.result.estimate.p),
            _p(found.result.p_holm),
            found.verdict,
        ]
        for found in findings
    ]
    columns = ["Target", "Claim", "Contrast", "p", "Holm-adjusted p", "Verdict"]
    note = "A verdict rests on the Holm-adjusted p-value, and on the checks that its finding states."
    return with_footing(Table("primary_contrasts", "The primary contrasts", columns, rows, note))


def _p(p: float | None) -> str:
    return NO_DATA if p is None else p_in_words(p).removeprefix("p ").removeprefix("= ")
