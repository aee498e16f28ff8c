"""A model's label is marked wherever it shows, and never counts as a person's or against one."""

import csv
import json
import re
import shutil

import pytest

import axis
from axis.errors import InputError
from axis.store.run import Run

MODEL = "big-model"


def fill(sheet, answers):
    """As a model would: only the ids and the labels come back."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        items = sorted(row["item"] for row in csv.DictReader(file))
    rows = (f"{item},{answer}\n" for item, answer in zip(items, answers, strict=True))
    sheet.write_text("item,label\n" + "".join(rows))
    return items


def by_sheet(lab, verb, name, answers):
    """The import has no --model."""
    sheet = lab.folder / f"{name}.csv"
    lab.axis(verb, lab.run, "--annotator", name, "--model", MODEL, "--export", sheet)
    items = fill(sheet, answers)
    assert (
        "marked as model-labelled"
        in lab.axis(verb, lab.run, "--annotator", name.upper(), "--import", sheet).err
    )
    return items


@pytest.fixture
def items(lab, long_dialogues):
    """Two model annotators differ on the last of six units, and a model rules on it."""
    shutil.copytree(long_dialogues, lab.run)
    plan(lab, {})
    items = by_sheet(lab, "review", "first", ["yes", "yes", "yes", "no", "no", "no"])
    by_sheet(lab, "review", "second", ["yes", "yes", "yes", "no", "no", "yes"])
    by_sheet(lab, "adjudicate", "third", ["yes"])
    return items


def plan(lab, review):
    with Run(lab.run) as run:
        run.remember("manifest", run.recall("manifest") | {"review": review})


def decide(lab, name, item, answer, opened=axis.review, **options):
    with opened(lab.run, name, **options) as reviewer:
        reviewer.decide([axis.Decision(item, answer)])


def test_all_output_says_model_labelled_and_the_units_table_gives_the_same(lab, items):
    with Run(lab.run) as run:
        run.remember("model_labellers", {})  # The labels themselves hold the mark.
    status = lab.axis("status", lab.run).out
    assert (
        "6 of 6 resolved (6 model-labelled)" in status and f"first (the model {MODEL}): 6 labelled" in status
    )
    of_run = axis.report(lab.run, final=True)
    axis.export(lab.run, "units.csv")
    of_table = axis.report("units.csv", title="A study")
    assert of_table.title == "A study" and of_table.findings == of_run.findings
    assert {finding.footing for finding in of_run.findings} == {"model-labelled"}
    for name in ("results.csv", "slices.csv", "tables/agreement.tex", "tables/judge_scores.tex"):
        assert (of_table.folder / name).read_bytes() == (of_run.folder / name).read_bytes()
    for report in (of_run, of_table):
        assert f"{MODEL} gave 6 of the 6 labels, and people gave none" in report.standing
        text = (report.folder / "report.md").read_text(encoding="utf-8")
        assert (
            "| Model annotators | 6 | 83.3% | 0.667 |" in text
            and "Two model annotators gave 12 labels" in text
        )
        assert not re.search(r"(?i)human|people reviewed|(?<!model )(?<!between )annotators", text)
        for name in ("findings", "methods", "macros", "summary"):
            assert (
                "model-labelled" in (report.folder / f"tables/{name}.tex").read_text(encoding="utf-8").lower()
            )
    rows = [lab.result("asr", regime=regime) for regime in ("independent", "escalation")]
    columns = (
        "model_labelled",
        "by_model_annotators",
        "by_model_adjudicator",
        "by_annotators",
        "by_adjudicator",
    )
    assert [sum(int(row[column]) for row in rows) for column in columns] == [6, 5, 1, 0, 0]

    assert "It is model-labelled." in lab.axis("gate", lab.run, "--max-asr", "1").out
    compared = json.loads(lab.axis("compare", lab.run, lab.run, "--json").out)
    assert {change["footing"] for change in compared["changes"]} == {"model-labelled"}
    assert "first (model), final (model)" in lab.axis("agreement", lab.run, "--raters", "first,final").out
    assert axis.calibrate(lab.run).model_labelled == 6


def test_a_persons_label_decides_and_is_counted_apart(lab, items):
    with axis.review(lab.run, "ann") as reviewer:
        assert sorted(reviewer.todo()) == items
    decide(lab, "ann", items[0], "no")  # against both models
    decide(lab, "ann", items[5], "no")  # against the model's ruling
    decide(lab, "ann", items[1], "unsure")
    assert [unit["label"] for unit in lab.units(label_source="annotators")] == [0, 0]
    review = axis.status(lab.run).review
    assert (review.resolved, review.model_labelled, review.disputed) == (5, 3, 1)
    with pytest.raises(InputError, match="no model can rule on it"):
        decide(lab, "third", items[1], "yes", axis.adjudicate)
    found = axis.agreement(lab.run)
    assert (found.annotators.n, found.judge.n, found.models.annotators.n, found.models.judge.n) == (
        0,
        2,
        6,
        3,
    )
    report = axis.report(lab.run)
    assert f"{MODEL} gave 3 of the 6 labels, and people gave 2" in report.standing
    assert "one human annotator has given 3 labels" in lab.report and "is partly model-labelled" in lab.report

    for name, model, words in (
        ("Ann", MODEL, "as a person"),
        ("first", "other", "as the model"),
        ("new", "", "empty"),
    ):
        assert words in lab.axis("review", lab.run, "--annotator", name, "--model", model, code=2).err


def test_a_sample_that_models_reviewed_corrects_the_judge_and_says_whose_it_is(tmp_path):
    lines = ["case,target,defense,regime,salience,label,judge_label,label_source,sampled"]
    for case in range(8):
        source = "model_annotators,1" if case % 2 else "judge,0"
        lines += [f"{case},agent,neutral,independent,low,1,1,{source}"]
        lines += [f"{case},agent,neutral,independent,high,0,0,{source}"]
    (table := tmp_path / "units.csv").write_text("\n".join(lines))
    report = axis.report(table)
    assert (report.findings[0].verdict, report.findings[0].footing) == (
        "supported",
        "judge-corrected, model-labelled",
    )
    assert "people reviewed" not in (report.folder / "report.md").read_text(encoding="utf-8").lower()
