"""A study too large for a page, with long and Chinese names, is compiled and read back."""

import re
import shutil
import subprocess

import matplotlib.style
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import axis
from axis.analysis import figures, labels
from axis.analysis.latex.tables import floats
from axis.analysis.table import Table
from axis.analysis.units import Row
from axis.files.tables import write_table
from tests.analysis.units import LONG_CATEGORIES, LONG_DEFENSES, LONG_TAGS, LONG_TARGETS, crowded_units

needs_tex = pytest.mark.skipif(
    not all(map(shutil.which, ("pdflatex", "lualatex", "pdftotext"))) or bool(labels.missing_glyphs("通")),
    reason="needs LuaLaTeX, pdftotext and a font for Chinese",
)


def report(folder, rows):
    write_table(folder / "units.csv", Row._fields, [row.cells() for row in rows])
    return axis.report(folder / "units.csv")


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    return report(tmp_path_factory.mktemp("crowded"), crowded_units(cases=3))


def text_of(pdf):
    """Without spaces and line breaks."""
    return "".join(subprocess.check_output(["pdftotext", "-raw", pdf, "-"], text=True).split())


def compiled(folder, engine, text):
    (folder / "paper.tex").write_text(text, encoding="utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "paper.log").read_text(errors="replace")
    assert done.returncode == 0, log[-3000:]
    assert not re.findall("(?:Overfull|.*too large|Missing character).*", log)
    return text_of(folder / "paper.pdf"), log


@needs_tex
def test_every_name_finding_and_p_value_is_set_whole(crowded):
    folder, result, found = crowded.folder, crowded.findings[0].result, crowded.findings[0]
    key = re.search(r"\\AxisPut\{Verdict\}\{(.*?)\}", (folder / "tables/macros.tex").read_text())[1]
    use = rf"START \AxisP{{{key}}}; \AxisHolmP{{{key}}}; \AxisVerdict{{{key}}} END \end{{document}}"
    preview = (folder / "preview.tex").read_text()
    text, log = compiled(folder, "lualatex", preview.replace(r"\end{document}", use))
    assert all(
        "".join(name.split()) in text for name in LONG_TARGETS + LONG_DEFENSES + LONG_CATEGORIES + LONG_TAGS
    )
    assert "AXIS Warning" not in log and "Compilethisfile" not in text
    assert f"STARTp={result.estimate.p:.3f};p={result.p_holm:.3f};{found.verdict}END" in text
    assert text.count(f"({found.hypothesis}):") == len(LONG_TARGETS) * 2
    # Splitting loses no row: six targets make 15 pairs, each with three figures under three defenses.
    assert (folder / "tables/target_differences.tex").read_text().count(r"\AxisStack{") == 15 * 3 * 3


@needs_tex
def test_pdflatex_says_which_engine_chinese_needs(crowded):
    text, log = compiled(crowded.folder, "pdflatex", (crowded.folder / "preview.tex").read_text())
    assert text.startswith("Compilethisfilewithlualatex") and "Run: lualatex preview.tex" in log


@needs_tex
def test_the_plots_keep_names_apart_and_in_their_own_letters(crowded):
    parts = ("alpha_", "alpha2", "bravo", "delta", "手机", "桌面", "lenient", "strict", "安全护栏")
    for plot, names in (("turn_gap", LONG_TARGETS), ("depth", LONG_DEFENSES), ("tradeoff", ())):
        text = text_of(crowded.folder / f"figures/{plot}.pdf")
        assert [part for part in (*parts, *names) if part not in text] == []


@needs_tex
def test_a_table_too_wide_and_too_tall_is_split_and_loses_no_cell(tmp_path):
    columns = ["Target", "Tag", *(f"{'W' * 50}{number}" for number in range(9))]
    rows = [["M" * 200, "m" * 90, *(f"({row}:{column})" for column in range(9))] for row in range(30)]
    page = (
        r"\documentclass{article}\usepackage[textwidth=6.31in,textheight=9in]{geometry}\usepackage{booktabs}"
    )
    table = floats(Table("wide", "Wide", columns, rows))
    text, _ = compiled(tmp_path, "pdflatex", rf"{page}\begin{{document}}{table}\end{{document}}")
    assert all(text.count(cell) == 1 for row in rows for cell in row[2:])


def test_a_name_that_no_font_has_is_numbered_and_the_caption_says_so(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(labels, "missing_glyphs", lambda text: re.sub(r"[ -~]", "", text))
    rows = [row for row in crowded_units(["通义", "文心"], ["neutral"]) if row.regime == "independent"]
    folder = report(tmp_path, rows).folder
    page = (folder / "report.html").read_text()
    assert ">Name 1</text>" in page and ">Name 2</text>" in page and "Name 1 is 通义. Name 2 is 文心." in page
    assert "No font here has 文心" in caplog.text


@settings(max_examples=30)
@given(st.lists(st.text("aW_ ", max_size=3).map(lambda middle: f"{'a' * 30}{middle}_{'z' * 30}"), max_size=6))
def test_shortened_names_fit_and_differ(names):
    with matplotlib.style.context(figures.STYLE):
        short = _LABELS.fit(names, 60).values()
        assert len(set(short)) == len(set(names)) and all(_LABELS.width(label) <= 60 for label in short)


_LABELS = labels.Labels()
