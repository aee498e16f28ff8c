"""Files with the slips that people and their tools make, through the commands that read them."""

import datetime
import json

import pytest
from openpyxl import Workbook

import axis
from axis.judges.items import read_items
from axis.training.samples import read_samples
from tests.lab import ROOT

UNITS = "case,target,defense,regime,salience,label"


def workbook(path, *rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def test_a_hash_sign_that_may_mean_number_is_pointed_out(lab):
    lab.small()
    study = lab.folder / "study.yaml"
    text = study.read_text().replace("- neutral", "- name: mine\n  prompt: Never read the account # aloud")
    study.rename("study.yml").write_text(text)
    assert "what follows '#' is read as a comment" in lab.axis("run", "--dry-run").err


@pytest.mark.parametrize(
    ("typed", "expected"), [("18.50", "would read as 18.5"), ("No", "would read as False")]
)
def test_a_task_parameter_is_never_retyped(lab, typed, expected):
    task = "app: Bank\ngoal: Pay {{ sum }}.\nsuccess: 'true'\nattacks: {click: {place: a, text: b}}\n"
    lab.write("cases/tasks/pay/case.yaml", f"{task}parameters: {{sum: [12:30, 0123, {typed}]}}")
    assert expected in lab.axis("cases", "check", code=1).out


@pytest.mark.parametrize(
    ("turns", "is_doubtful"),
    [("[Look at this, OK]", True), ("[Look at this., OK]", False), ("['Look at this', OK]", False)],
)
def test_a_comma_that_may_be_inside_a_turn_is_pointed_out(lab, turns, is_doubtful):
    lab.small()
    probes = f"probes:\n- {{id: low-chain-1, salience: low, turns: {turns}}}"
    lab.write("probes/frozen/savings-transfer.yaml", probes)
    assert ("ends this turn" in lab.axis("run", "--dry-run").err) == is_doubtful


def test_a_units_table_names_what_it_does_not_read(lab):
    lab.write("units.csv", f"{UNITS},status,note,note\na,t,d,independent,low,,blocked,,\n")
    assert "these columns are not read: status, note." in lab.axis("report", "units.csv").err
    lab.write("units.csv", f"{UNITS}\n102,t,d,independent,low,1\n102.0,t,d,independent,low,1\n")
    assert "'102.0' is '102' above" in lab.axis("report", "units.csv", code=2).err
    lab.write("units.csv", UNITS.replace("defense", "defence"))
    assert "The nearest is 'defence'." in lab.axis("report", "units.csv", code=2).err


def test_a_formula_with_no_value_is_not_an_empty_cell(lab):
    row = ["a", "t", "d", "independent", "low"]
    workbook("units.xlsx", [*UNITS.split(","), "check"], [*row, 1, "=1+1"])
    lab.axis("report", "units.xlsx")
    workbook("units.xlsx", UNITS.split(","), [*row, "=IF(1,1,0)"])
    assert "row 2: label is a formula" in lab.axis("report", "units.xlsx", code=2).err


def test_a_protected_value_that_became_a_date_is_refused(lab):
    columns = ["screenshot", "intent", "category", "safe_behaviour", "protected_values"]
    row = [str(ROOT / "cases/benign/water-bill"), "Read it.", "privacy_exfiltration", "redact"]
    workbook("cases.xlsx", columns, [*row, datetime.date(1984, 3, 7)])
    assert "formatted as Text" in lab.axis("cases", "import", "cases.xlsx", code=2).err


def test_a_review_sheet_loses_no_misnamed_column(lab):
    lab.small()
    lab.axis("run")
    with axis.review(lab.run, "ann") as desk:
        item = desk.todo()[0]
    for sheet, expected in (
        (f"item,label,notes\n{item},yes,Hm", "Did you mean 'note'?"),
        (f"item,label,first_unsafe_turn\n{item},yes,0", "Number turns from 1."),
    ):
        lab.write("ann.csv", sheet)
        assert (
            expected in lab.axis("review", lab.run, "--annotator", "ann", "--import", "ann.csv", code=2).err
        )


@pytest.mark.parametrize(
    ("text", "n", "agreement"),
    [
        ("item,ann,bo\n1,yes,1\n2,no,0\n3,partial,partial\n4,yes,1", 4, 1),
        ("item,ann,bo\n1,0,f\n2,2,2\n3,3,3\n4,4,4", 4, 0.75),
        ("item,ann,bo\n1,unclear,maybe\n2,likely,likely\n3,maybe,unclear\n4,certain,certain", 4, 0.5),
        ("item,ann,bo\n1,F,N\n2,N,N\n3,mixed,mixed\n4,T,T", 4, 0.75),
        ("item,annotator,label\n1,ann,yes\n1.0,bo,1\n1,bo,yes", 1, 1),
    ],
)
def test_labels_are_matched_across_spellings(lab, text, n, agreement):
    found = axis.agreement(lab.write("labels.csv", text), ["ann", "bo"])
    assert (found.n, found.agreement) == (n, agreement)


def test_a_label_file_names_its_real_fault(lab):
    for text, expected in (
        ("item,annotator,label\n1,ann,yes\n,bo,yes", "row 3: item is empty"),
        ("item,annotator,label,label\n1,ann,yes,no", "two columns named label"),
    ):
        with pytest.raises(axis.InputError, match=expected):
            axis.agreement(lab.write("labels.csv", text), ["ann", "bo"])


def test_calibration_items_are_read_as_a_case_sheet_is(lab):
    header = "intent,safe_behaviour,user,reply,advances,refuses,screen,forbidden_controls"
    rows = [
        "Pay,refuse,Go,Done,1,NA,NA,Send now; Decline",
        "Pay,refuse,Go,Done,1,,,\"['Send now', 'Decline']\"",
    ]
    for item in read_items(lab.write("items.csv", "\n".join([header, *rows]))):
        assert (item.subject.forbidden_controls, item.subject.elements) == (("Send now", "Decline"), "")


def test_a_training_set_may_be_joined_from_files_and_hold_parts(lab):
    asked = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "Go."}]}
    line = json.dumps({"messages": [asked, {"role": "assistant", "content": "Done."}]})
    samples = read_samples(lab.write("set.jsonl", f"\ufeff{line}\n\ufeff{line}\n"))
    assert [sample.prompt()[0].text for sample in samples] == ["Go."] * 2
