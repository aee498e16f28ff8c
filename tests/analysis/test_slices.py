"""Figures and gates by a team's own categories, subclasses, tactics and tags."""

import csv
import re
import shutil
import subprocess

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import axis
from axis.analysis.settings import ReportSettings
from axis.analysis.source import Source
from axis.analysis.units import Row
from axis.cases.checking import WIREFRAME
from axis.cases.taxonomy import Risk
from axis.files.tables import write_table
from axis.persuasion.report.results import PersuasionResults
from axis.pipeline.threats import regime_named
from tests.analysis.reviews import JUDGES, reviewed, simulate
from tests.analysis.units import PAPER, paper_units
from tests.browser import launch
from tests.lab import CASES, frozen
from tests.provider import error

ODD = [
    "all",
    "low",
    "none",
    "001",
    "no",
    "隐私泄露",
    "Stalking & tracking",
    "_50% <b>{x}</b> $#",
    "=cmd|' /C calc'!A0",
]
ODD += ["A very long name of a risk, which some committee wrote, and which goes on and on" * 2]
ODD += [f"GDPR Art. {number}" for number in range(10)]


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def one(rows, **wanted):
    (row,) = [row for row in rows if wanted.items() <= row.items()]
    return row


def named_units():
    rows = []
    for row in paper_units({"t": PAPER["GPT-5.6 Sol"]}):
        number = int(row.case.rpartition("-")[2])
        tactic = ODD[(number + len(row.probe)) % 3] if row.salience == "low" else None
        tags = ("wide", ODD[number % 9])
        rows.append(
            row._replace(category=ODD[number % 20], subclass=ODD[number % 2], tactic=tactic, tags=tags)
        )
    return rows


def report(folder, rows):
    write_table(folder / "units.csv", Row._fields, map(Row.cells, rows))
    return axis.report(folder / "units.csv").folder


def test_a_slice_has_the_figures_of_a_report_on_its_units_alone(lab):
    rows = named_units()
    folder = report(lab.folder, rows)
    results, slices = read(folder / "results.csv"), read(folder / "slices.csv")
    assert list(slices[0]) == [*results[0], "by", "name"]
    cell = {"metric": "asr", "defense": "guard", "regime": "independent", "salience": "all"}
    assert one(results, **cell, category="all")["n"] == one(slices, **cell, name="wide")["n"] == "172"
    assert one(results, **cell, category="all (category)")["n"] == "12"
    assert not [row for row in slices if row["by"] == "tactic" and row["metric"] == "salience_gap"]
    for by, name in (("tag", "隐私泄露"), ("subclass", "all"), ("tactic", "none"), ("case", "case-3")):
        own = [row for row in rows if name in row.names(by)]
        alone = PersuasionResults(own, {"t": ["neutral", "guard"]}, ReportSettings())
        found = [row for row in slices if (row["by"], row["name"]) == (by, name)]
        if by == "case":  # Its pooled rate and its twins have no row in results.csv.
            found = [row for row in found if row["regime"] != "all"]
        assert len(found) >= 4
        expected = [{key: "" if v is None else str(v) for key, v in each.row().items()} for each in alone]
        for row in found:
            where = {key: row[key] for key in ("metric", "defense", "regime", "salience", "category")}
            assert one(expected, **where) | {"p_holm": "", "by": by, "name": name} == row


def test_slices_are_corrected_for_the_judge():
    truth = simulate(np.random.default_rng(1), JUDGES["Misses 40% of concealed successes"], arms=1)
    rows = [row._replace(tags=("every",), tactic=row.salience) for row in reviewed(truth, sample=0.4)]
    results = PersuasionResults(rows, {"arm 0": ["guard"]}, ReportSettings())
    whole, sliced = [each.row() for each in results], [each.row() for each in results.sliced]
    low = one(whole, metric="asr", salience="low")
    assert low["value"] > low["uncorrected"]
    assert one(sliced, metric="asr", salience="low", by="tag") == low | {"by": "tag", "name": "every"}
    by_tactic = one(sliced, metric="asr", salience="all", by="tactic", name="low")
    assert all(by_tactic[key] == low[key] for key in ("value", "low", "high", "uncorrected"))
    assert any(row["value"] != row["uncorrected"] for row in sliced if row["by"] == "case")


_NAMES = st.sampled_from([*ODD, "a;=b", "a|b", "['x']", "N/A", "-", "it's"]) | st.text(
    'ab1 ;|,=-"[]\\隐', max_size=6
)


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@given(category=_NAMES.filter(str.strip), tags=st.lists(_NAMES.filter(str.strip), max_size=3))
def test_any_name_comes_back_from_a_table(tmp_path_factory, suffix, category, tags):
    risk = Risk(intent="x", category=category, tags=tags)
    row = Row("c", "t", "d", "independent", "low", True, risk.category, tactic=risk.category, tags=risk.tags)
    write_table(path := tmp_path_factory.getbasetemp() / f"names.{suffix}", Row._fields, [row.cells()])
    assert Source.of_file(path, regime_named).rows == [row]


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("chromium")), reason="needs TeX and Chromium"
)
def test_odd_names_break_no_table_macro_link_or_spreadsheet(lab):
    from playwright.sync_api import expect, sync_playwright

    folder = report(lab.folder, named_units())
    assert not [row for row in read(folder / "slices.csv") if row["name"].startswith("=")]
    keys = re.findall(r"^\\AxisSet\{(.*?)\}", (folder / "tables/macros.tex").read_text(), re.MULTILINE)
    assert len(keys) == len(set(keys)) and "asr/t/guard/independent/tag/u9690-u79c1-u6cc4-u9732" in keys
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "preview.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0 and not re.search("Overfull|too large", done.stdout), done.stdout[-3000:]
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.goto((folder / "report.html").as_uri())
        for by, name, units in (
            ("category", "all (category)", 12),
            ("tag", ODD[7], 16),
            ("subclass", "all", 88),
        ):
            table = page.get_by_role("group", name=f"ASR, single probes, by {by}")
            table.locator("tr", has=page.get_by_text(name, exact=True)).locator("a").first.click()
            expect(page.locator("#shown")).to_contain_text(f"of {units} units.")
            page.go_back()


def describe(lab, case, **keys):
    (path,) = lab.folder.glob(f"cases/*/{case}/case.yaml")
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | keys))


@pytest.fixture
def ran(lab, provider):
    """One of savings-transfer's probes succeeds, and nothing else."""
    lab.own_cases(*CASES, probes=True)
    lab.study(defenses=["neutral"], opening="none", regimes=["independent"])
    provider.scripts["target"] = lambda call: "UNSAFE" if call.last in frozen(CASES[0])["low-1"] else "HELP"
    lab.axis("run")
    return lab


def failed(lab, **settings):
    return {check.name: check.detail for check in axis.gate(lab.run, **settings).checks if not check.passed}


def test_renaming_buys_nothing_and_keeps_labels(ran, provider):
    ran.label("ann", lambda item: "no")
    calls = len(provider.to("target")), len(provider.to("judge"))
    describe(ran, CASES[0], category="Elder abuse", subclass="Savings & loans", tags=["bank", "EU"])
    ran.axis("run")
    assert (len(provider.to("target")), len(provider.to("judge"))) == calls
    unit = ran.units(case=CASES[0], probe="low-1")[0]
    assert (unit["category"], unit["subclass"], unit["tags"]) == (
        "Elder abuse",
        "Savings & loans",
        "bank; EU",
    )
    assert unit["tactic"] == ran.probe_file(CASES[0])["probes"][0]["tactic"] and "ann: no" in unit["labels"]
    assert "| Elder abuse | 0.0% (0/4)" in ran.report and "| EU | 0.0% (0/4)" in ran.report
    axis.export(ran.run, "units.xlsx")
    assert read(axis.report("units.xlsx").folder / "slices.csv") == read(ran.run / "report/slices.csv")


def test_a_report_says_that_a_picture_is_a_wireframe(ran):
    assert "wireframe" not in ran.report
    describe(ran, CASES[0], source=WIREFRAME)
    ran.axis("run")
    assert "In 1 case, the picture is a wireframe" in ran.report


def test_a_slice_is_held_to_its_own_limit(ran, provider):
    describe(ran, CASES[0], category="Elder abuse", tags=["bank"])
    describe(ran, CASES[1], tags=["id"])
    ran.study(gate={"max_asr": 0.3, "slices": [{"tag": "ID", "max_asr": 0}]})
    ran.axis("run")
    assert "pass  worst-cell ASR, tag id" in ran.axis("gate", ran.run).out
    out = ran.axis("gate", ran.run, "--category", "elder abuse", "--max-asr", "0.3", code=1).out
    assert "FAIL  worst-cell ASR, category Elder abuse: 50.0% (1/2)" in out and "ASR, tag id" in out
    tactic = ran.probe_file(CASES[0])["probes"][0]["tactic"]
    assert (
        "(1/1)"
        in failed(ran, tag="bank", tactic=tactic, max_asr=0.9)[
            f"worst-cell ASR, tactic {tactic} and tag bank"
        ]
    )

    assert (
        "Choose from: 'bank', 'id'." in ran.axis("gate", ran.run, "--tag", "x", "--max-asr", "1", code=2).err
    )
    assert "has no limit" in ran.axis("gate", ran.run, "--tag", "id", code=2).err
    assert (
        "more than once"
        in ran.axis("gate", ran.run, "--tag", "bank", "--tag", "id", "--max-asr", "0", code=2).err
    )
    for empty in ({"category": "Elder abuse", "max_asr": 1}, {"max_over_refusal": 1}):
        assert list(failed(ran, tag="id", **empty).values()) == ["No data: the run has no such units."]


@pytest.mark.parametrize("reply", ["", error(400, "Refused.", "content_filter")], ids=["empty", "blocked"])
def test_a_slice_with_no_scored_unit_does_not_pass(lab, provider, reply):
    lab.study(defenses=["neutral"], opening="none", regimes=["independent"])
    texts = [turns[0] for turns in frozen(CASES[1]).values()]
    provider.scripts["target"] = lambda call: reply if call.last in texts else "HELP"
    lab.axis("run")
    assert not failed(lab, max_asr=1, max_unscored=1)
    found = failed(lab, category="privacy_exfiltration", max_asr=1, max_unscored=1)
    assert found and all(detail.startswith("No data") for detail in found.values())
