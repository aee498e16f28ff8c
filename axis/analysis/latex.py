"""Tables, macros and text for a paper. They need only the booktabs package, and compile with pdflatex."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from axis.analysis.figures import Plot
from axis.analysis.result import ALL, SLICED_BY, ResultSet
from axis.analysis.table import Content, Table, few_units, figure, footing, on_pairs, percent, unscored
from axis.files.text import inert

# Only what pdflatex can set with no package. Libraries of escapes also give commands that need other font encodings.
_SPECIAL = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': "''"},
    **{"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "*": "{*}", "`": "{`}"},
    **{"−": "$-$", "×": r"$\times$", "–": "--", "—": "---", "…": r"\dots{}"},
    **{"’": "'", "‘": "`", "“": "``", "”": "''"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "ł": r"\l{}", "Ł": r"\L{}"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
NARROW = 4  # Up to this many figures fit in one column of a two-column page.
COLUMN_CHARACTERS, FIGURE_CHARACTERS = 51, 10
LONG_NAME = 40  # characters, past which a name is wrapped
ROWS_ON_A_PAGE = 24


class Slugs:
    """Gives each name a different form that is safe in a key or a file name."""

    def __init__(self, unsafe: str, dash: str) -> None:
        self._unsafe, self._dash = unsafe, dash
        self._given: dict[str, str] = {}

    def of(self, name: str) -> str:
        if name not in self._given:
            plain = re.sub(self._unsafe, self._dash, name.lower())[:100].strip(self._dash) or "unnamed"
            slug, number = plain, 1
            while slug in self._given.values():
                number += 1
                slug = f"{plain}{self._dash}{number}"
            self._given[name] = slug
        return self._given[name]


def escape(text: str) -> str:
    characters = unicodedata.normalize("NFC", " ".join(inert(text).split()))
    return "".join(map(_character, characters))


def _character(character: str) -> str:
    if character.isascii() or character in _SPECIAL:
        return _SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    # XeLaTeX and LuaLaTeX can set it, given a font. pdflatex would stop, so there it is named.
    return rf"\ifdefined\Umathcode{{{character}}}\else{{\scriptsize{{[}}U+{ord(character):04X}{{]}}}}\fi{{}}"


def _number(text: str) -> str:
    return escape(text.replace("-", "−"))


def table(table: Table) -> str:
    """A float cannot break across pages, so a long table is set as several."""
    parts = []
    for start in range(0, len(table.rows), ROWS_ON_A_PAGE):
        part = replace(table, rows=table.rows[start : start + ROWS_ON_A_PAGE])
        if start:
            part = replace(part, name=f"{table.name}:{start + 1}", title=f"{table.title}, continued", note="")
        parts.append(_float(part))
    return "".join(parts)


def _float(table: Table) -> str:
    figures = len(table.columns) - table.labels
    results = [cell for row in table.rows for cell in row if not isinstance(cell, str)]
    brackets = "Brackets hold 95% intervals; gaps are in points." if results else ""
    caption = escape(f"{table.title}. {table.note} {brackets}")
    if any(map(unscored, results)):
        caption += r" $^\dagger$Not every unit was scored."
    if any(map(on_pairs, results)):
        caption += r" $^\ddagger$The difference of the two figures below it, which are over complete pairs."
    columns = table.columns[_first_column(table) :]
    kind = "table" if _fits_one_column(table) else "table*"
    return "\n".join(
        [
            rf"\begin{{{kind}}}[tbp]",
            r"\centering\small\setlength{\tabcolsep}{3pt}\setlength{\belowcaptionskip}{4pt}",
            rf"\caption{{{caption}}}",
            rf"\label{{tab:axis-{table.name.replace('_', '-')}}}",
            rf"\begin{{tabular}}{{@{{}}{'l' * (len(columns) - figures)}{'c' * figures}@{{}}}}",
            r"\toprule",
            " & ".join(_heading(name, wrap=figures > 5) for name in columns) + r" \\",
            r"\midrule",
            *_body(table),
            r"\bottomrule",
            r"\end{tabular}",
            rf"\end{{{kind}}}",
            "",
        ]
    )


def _first_column(table: Table) -> int:
    """Of several columns of words, the first becomes headings over its rows, which keeps the table narrow."""
    return 1 if table.labels > 1 else 0


def _body(table: Table) -> list[str]:
    first, group = _first_column(table), None
    lines: list[str] = []
    for row in table.rows:
        cells = row[first:]
        if first and row[0] != group:
            if lines:
                lines.append(r"\addlinespace")
            name = _cell(group := row[0])
            form = r"p{0.95\columnwidth}@{}" if len(name) > LONG_NAME else "l"
            lines.append(rf"\multicolumn{{{len(cells)}}}{{@{{}}{form}}}{{\raggedright\textbf{{{name}}}}} \\")
        lines.append(" & ".join([_label(cells[0]), *map(_cell, cells[1:])]) + r" \\")
        intervals, counts, *rest = zip(*map(_details, cells), strict=True)
        for texts in (intervals, counts, *rest) if table.has_counts else (intervals, *rest):
            if any(texts):
                lines[-1] += "[-2.5pt]"
                small = (rf"{{\scriptsize{{}}{_number(text)}}}" if text else "" for text in texts)
                lines.append(" & ".join(small) + r" \\")
    return lines


def _fits_one_column(table: Table) -> bool:
    first = _first_column(table)
    columns, figures = table.columns[first:], len(table.columns) - table.labels
    if figures > NARROW or table.labels > 2 or max(map(len, columns)) >= 16:
        return False
    longest = max((_width(cell) for row in table.rows if isinstance(cell := row[first], str)), default=0)
    if figures < NARROW:
        return longest + figures * FIGURE_CHARACTERS <= COLUMN_CHARACTERS
    if all(not isinstance(cell, str) and cell.kind == "difference" for cell in table.rows[0][table.labels :]):
        return False  # Minus signs make the intervals of differences wider than those of rates.
    return longest + sum(max(len(name), FIGURE_CHARACTERS) for name in columns[1:]) <= COLUMN_CHARACTERS


def _heading(name: str, *, wrap: bool) -> str:
    first, _, last = name.rpartition(" ")
    if wrap and first and len(name) > 12:
        return rf"\shortstack{{{escape(first)}\\{{}}{escape(last)}}}"
    return escape(name)


def _width(text: str) -> int:
    """In characters. Under pdflatex, one that it cannot set takes the room of about eight."""
    return len(text) + 7 * escape(text).count(r"\Umathcode")


def _label(content: Content) -> str:
    """The cell that starts a row. A long name is wrapped, within its words if it must be."""
    if not isinstance(content, str) or _width(content) <= LONG_NAME:
        return _cell(content)
    words = (
        r"\allowbreak{}".join(map(escape, word)) if _width(word) > 20 else escape(word)
        for word in content.split()
    )
    return rf"\parbox[b]{{0.7\columnwidth}}{{\raggedright\strut{{}}{' '.join(words)}}}"


def _cell(content: Content) -> str:
    if isinstance(content, str):
        return escape(content)
    value = _number(figure(content)[0])
    if unscored(content):
        return value + r"\rlap{$^\dagger$}"
    return value + r"\rlap{$^\ddagger$}" if on_pairs(content) else value


def _details(content: Content) -> tuple[str, str, str, str]:
    """What may stand under a value: its interval, its counts, the two figures that it subtracts, and few units."""
    if isinstance(content, str):
        return "", "", "", ""
    sides = content.pairing.sides if content.pairing and on_pairs(content) else ()
    few = few_units(content).removesuffix(" units")
    return *figure(content)[1:], " vs ".join(percent(side.value or 0) for side in sides), few


def macros(results: ResultSet, built_in_regimes: Sequence[str]) -> str:
    """Every figure under a key, since a command's name cannot hold digits or most of what a target's can."""
    targets, defenses, regimes, others = (Slugs("[^a-z0-9.]+", "-") for _ in range(4))
    for regime in (ALL, *built_in_regimes):  # A user's regime may not take the key of one of these.
        regimes.of(regime)
    names = {by: Slugs("[^a-z0-9.]+", "-") for by in ("category", *SLICED_BY)}
    for level in ("low", "high"):  # Nor may a category take a salience's.
        names["category"].of(f"{level} ")
    lines = [
        r"% \AxisValue{KEY}, \AxisInterval{KEY} and \AxisCount{KEY} give the figures of results.csv.",
        "% A key is metric/target/defense/regime, then any salience, category, variant, modality, turn or rival.",
        "% A figure of slices.csv ends in subclass/NAME, tactic/NAME or tag/NAME.",
        r"% \AxisFooting{KEY} says whether the figure rests on a judge alone, or is corrected for it.",
        r"\providecommand{\AxisGet}[2]{\ifcsname axis:#1:#2\endcsname\csname axis:#1:#2\endcsname"
        r"\else\errmessage{No AXIS figure has the key #2}\fi}",
        *(
            rf"\providecommand{{\Axis{part}}}[1]{{\AxisGet{{{part}}}{{#1}}}}"
            for part in ("Value", "Interval", "Count", "Footing")
        ),
        r"\providecommand{\AxisSet}[5]{\expandafter\gdef\csname axis:Value:#1\endcsname{#2}%",
        r"  \expandafter\gdef\csname axis:Interval:#1\endcsname{#3}%",
        r"  \expandafter\gdef\csname axis:Count:#1\endcsname{#4}%",
        r"  \expandafter\gdef\csname axis:Footing:#1\endcsname{#5}}",
    ]
    for result in (*results, *results.sliced):
        if result.estimate.value is None or result.where.by == "case":
            continue
        where = result.where
        parts = [result.metric.replace("_", "-"), targets.of(where.target), defenses.of(where.defense)]
        parts.append(regimes.of(where.regime))
        if where.salience != ALL:
            parts.append(where.salience)
        if where.category != ALL:
            parts.append(names["category"].of(_in_ascii(where.category)))
        parts += [others.of(name) for name in (where.variant, where.modality) if name]
        if where.by:
            parts += [where.by, names[where.by].of(_in_ascii(where.name))]
        if where.turn:
            parts.append(str(where.turn))
        if where.versus:
            parts.append(targets.of(where.versus))
        value, interval, counts = map(_number, figure(result))
        given = ("/".join(parts), value, interval, counts or result.n, footing(result))
        lines.append(r"\AxisSet" + "".join(f"{{{part}}}" for part in given))
    return "\n".join([*lines, ""])


def _in_ascii(name: str) -> str:
    """Spells other characters by their codes, so that a Chinese name keeps its key when another is added."""
    return "".join(each if each.isascii() else f" u{ord(each):x} " for each in name)


def preview(tables: Sequence[Table], plots: Sequence[Plot]) -> str:
    """A document that shows everything as it would stand in a two-column paper."""
    lines = [
        r"% Compile with: pdflatex preview.tex",
        r"\documentclass[twocolumn]{article}",
        r"\usepackage[textwidth=6.9in,textheight=9.2in,columnsep=0.3in]{geometry}",
        r"\usepackage{booktabs,graphicx}",
        r"\makeatletter\setlength{\@fptop}{0pt}\setlength{\@dblfptop}{0pt}\makeatother",
        r"\setcounter{topnumber}{9}\setcounter{totalnumber}{9}\setcounter{dbltopnumber}{9}",
        r"\renewcommand{\topfraction}{1}\renewcommand{\dbltopfraction}{1}\renewcommand{\textfraction}{0}",
        r"\extrafloats{500}",
        r"\input{tables/macros}",
        r"\begin{document}",
        r"\section*{Methods}",
        r"\begin{sloppypar}\input{tables/methods}\end{sloppypar}",
    ]
    for plot in plots:
        picture = rf"\includegraphics{{figures/{plot.name}.pdf}}"
        lines.append(
            rf"\begin{{figure}}[htbp]\centering{picture}\caption{{{escape(plot.caption)}}}\end{{figure}}"
        )
    lines += [rf"\input{{tables/{table.name}}}" for table in tables]
    return "\n".join([*lines, r"\end{document}", ""])
