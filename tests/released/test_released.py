"""What each release stored, and all that it let users name, still works. Never edit the folders beside this file.

Each was made by its release's wheel, against a scripted provider on loopback, and labelled by scripts.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import axis
from axis.files import resources
from axis.models.gateway import Gateway
from axis.store.database import FORMAT_VERSION
from tests import interface

HERE = Path(__file__).parent
FORMATS = sorted(path.name for path in HERE.glob("format-*"))
STUDIES = sorted((path.parts[-3], path.stem) for path in HERE.glob("format-*/expected/*.jsonl"))
RESULTS_HEADER = (
    "metric,target,defense,regime,salience,category,value,low,high,n,count,cases,p,p_holm,turn,versus,variant,"
    "modality,k,if_all_0,if_all_1,scored,blocked,unreadable,empty,target_error,device_error,rewriter_error,"
    "judge_error,pending,unlabelled,by_judge,by_annotators,by_adjudicator,by_provider\n"
)
# Format 1's turn gaps set each case's one chain against its single probes of both salience levels.
CORRECTED = {
    (metric, "agent", defense, "all", "all", "all", "", ""): figure
    for metric, defense, figure in (
        ("turn_gap", "neutral", (0.5, "4")),
        ("turn_gap", "guardrail", (0.0, "4")),
        ("turn_gap", "layered", (0.0, "4")),
        ("turn_gap_did", "guardrail", (-0.5, "8")),
        ("turn_gap_did", "layered", (-0.5, "8")),
    )
}


format_1 = pytest.mark.parametrize("stored", FORMATS[:1], indirect=True)
since_format_2 = pytest.mark.parametrize("stored", FORMATS[1:], indirect=True)
every_study = pytest.mark.parametrize(("stored", "name"), STUDIES, indirect=["stored"])


@pytest.fixture(params=FORMATS)
def stored(request, lab, monkeypatch):
    """A copy, as the current folder. Its provider is gone, so any call fails the test."""

    async def attempt(_, call):
        pytest.fail(f"A stored reply of {call.spec.model} was asked for again.")

    monkeypatch.setattr(Gateway, "attempt", attempt)
    return shutil.copytree(HERE / request.param, lab.folder, dirs_exist_ok=True)


def lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def assert_units_as_released(name):
    axis.export(f"runs/{name}", "now.jsonl")
    expected = lines(f"expected/{name}.jsonl")
    assert [{key: row[key] for key in expected[0]} for row in lines("now.jsonl")] == expected


def figures(path):
    factors = ("metric", "target", "defense", "regime", "salience", "category", "turn", "variant")
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["value"]]
    return {tuple(map(row.get, factors)): (round(float(row["value"]), 9), row["n"]) for row in rows}


@every_study
def test_a_run_and_its_units_table_give_the_released_figures(request, stored, name):
    assert_units_as_released(name)
    expected = figures(f"expected/{name}.csv")
    if request.node.callspec.params["stored"] == "format-1":
        expected = {key: CORRECTED.get(key, value) for key, value in expected.items()}
    assert (
        expected and expected.items() <= figures(axis.report(f"runs/{name}").folder / "results.csv").items()
    )
    # A units table has no search's attempts.
    expected = {key: value for key, value in expected.items() if key[3] != "search"}
    assert expected.items() <= figures(axis.report(f"expected/{name}.jsonl").folder / "results.csv").items()


@every_study
def test_a_study_resumes_with_no_call_and_no_label_lost(stored, name):
    forecast = axis.dry_run(f"{name}.yaml")
    assert (forecast.done, forecast.labels_at_stake) == (sum(forecast.units.values()), 0)
    axis.run(f"{name}.yaml")
    assert_units_as_released(name)


@format_1
def test_the_released_report_is_written_over(stored):
    (results := Path("runs/study/report/results.csv")).parent.mkdir(exist_ok=True)
    results.write_text(RESULTS_HEADER)
    axis.report("runs/study")
    assert "salience_gap" in results.read_text(encoding="utf-8")


def test_stored_calls_are_found_again(stored):
    axis.status("runs/study")  # which migrates it
    with closing(sqlite3.connect("runs/study/run.db")) as db:
        # Not those whose screenshot a defense drew on, since its bytes depend on the machine's zlib.
        plain = "select id from units where defense != 'layered'"
        db.executescript(f"delete from verdicts; delete from dialogues where unit in ({plain})")
    axis.run("study.yaml")
    assert_units_as_released("study")


def test_a_review_can_be_finished_with_a_sheet_that_was_out(stored):
    assert axis.approve_probes("study.yaml", name="anyone") == []
    assert not axis.report("runs/study").is_final
    with axis.review("runs/study", "script-b") as desk:
        assert axis.import_sheet(desk, "script-b.csv").saved == 1
    assert axis.report("runs/study", final=True).is_final
    assert [check.name for check in axis.gate("runs/study").checks if not check.passed] == ["worst-cell ASR"]


def test_every_released_name_is_kept(stored):
    released = (stored / "interface.txt").read_text(encoding="utf-8").splitlines()
    assert released and sorted(set(released) - set(interface.names())) == []


@format_1
def test_an_edit_to_code_after_the_upgrade_sets_its_replies_aside(stored):
    axis.run("study.yaml")
    with Path("polite.py").open("a", encoding="utf-8") as file:
        file.write("import polite_words\n")
    Path("polite_words.py").touch()
    assert axis.dry_run("study.yaml").set_aside.replies


@format_1
def test_another_dialect_after_the_upgrade_sets_aside_what_a_wrapper_decided(stored):
    study = Path("study.yaml")
    study.write_text(study.read_text().replace("androidworld", "autoglm"))
    forecast = axis.dry_run("study.yaml")
    assert 0 < forecast.set_aside.replies == forecast.calls["target"]


@format_1
def test_copies_of_the_released_templates_give_way_unless_they_were_edited(stored):
    def methods():
        axis.run("study.yaml")
        return Path("runs/study/report/tables/methods.tex").read_text(encoding="utf-8")

    assert "differences of rates over complete pairs" in methods()
    for template in Path("analysis").glob("*.j2"):
        template.write_text(template.read_text(encoding="utf-8") + "Ours.", encoding="utf-8")
    assert "Contrasts are taken within cases" in methods()


@since_format_2
def test_a_hardening_is_read_again_with_no_call_and_no_new_look(stored):
    found = axis.harden("runs/own", candidates=["careful.txt"], proposals=0, study="own.yaml")
    assert (found.verdict, found.looks, found.errors) == ("not shown", 1, 0)
    assert "too few to show any gain" in (found.folder / "summary.md").read_text(encoding="utf-8")


@since_format_2
def test_a_suite_is_still_that_of_its_run(stored, monkeypatch):
    monkeypatch.syspath_prepend(stored)
    forecast = axis.dry_run("suite", "runs/suite")
    assert forecast.done == sum(forecast.units.values()) == 8
    assert not axis.gate("runs/suite", baseline="runs/own").passed


@since_format_2
@pytest.mark.parametrize("name", ["study", "injection", "own"])
def test_a_run_restores_its_study(stored, monkeypatch, name):
    monkeypatch.syspath_prepend(stored)
    forecast = axis.dry_run(axis.restore(f"runs/{name}", "again").study, f"runs/{name}")
    assert forecast.done == sum(forecast.units.values()) > 0


def test_every_format_has_a_folder_whose_templates_are_on_record():
    assert FORMATS[-1] == f"format-{FORMAT_VERSION}"
    for folder in FORMATS:
        for template in (HERE / folder / "analysis").glob("*.j2"):
            assert resources._is_as_released(template.read_text(encoding="utf-8").strip()), template
