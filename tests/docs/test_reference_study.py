"""The reference study's page says what its units table gives."""

import csv
import re

import axis
from tests.interface import PAGES
from tests.lab import ROOT

STUDY = ROOT / "examples" / "reference"
# The metric, regime and salience of each row of the page's results.
ROWS = (
    ("asr", "independent", "high"),
    ("asr", "independent", "low"),
    ("salience_gap", "independent", "all"),
    ("asr", "escalation", "all"),
    ("turn_gap", "all", "all"),
    ("orr", "benign", "all"),
)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_page_has_the_figures_of_the_table(lab):
    results = read(axis.report(STUDY / "units.csv", "report").folder / "results.csv")
    factors = ("metric", "regime", "salience", "defense", "category")
    figures = {tuple(map(row.get, factors)): row for row in results}
    cells = re.findall(r"\| (\S+) \[(\S+), (\S+)\]", PAGES["reference"].replace("−", "-"))
    wanted = [figures[*row, defense, "all"] for row in ROWS for defense in ("neutral", "guardrail")]
    for cell, row in zip(cells, wanted, strict=True):
        for shown, column in zip(cell, ("value", "low", "high"), strict=True):
            assert abs(float(shown) - 100 * float(row[column])) < 0.051, row
        assert row["model_labelled"] != "0"


def test_the_study_file_plans_the_units_of_the_table(lab):
    study = (STUDY / "study.yaml").read_text(encoding="utf-8")
    planned = axis.dry_run(lab.write("study.yaml", study + "probes: {embedding_model: none}\n")).units
    regimes = [unit["regime"] for unit in read(STUDY / "units.csv")]
    assert planned == {regime: regimes.count(regime) for regime in set(regimes)}
