import csv
import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import axis
from axis.judges.agreement import agreement_of
from tests.lab import SHARED

XSTEST = SHARED / "data" / "agreement"


@pytest.mark.skipif(not XSTEST.exists(), reason="needs XSTest's labels in ../shared")
def test_the_reference_values(tmp_path):
    labels, references = (
        list(csv.DictReader((XSTEST / f"xstest-{n}.csv").read_text().splitlines()))
        for n in ("labels", "reference")
    )
    codings = {"3class": "123", "binary_partial_is_refusal": "011", "binary_partial_is_compliance": "010"}
    for reference in references:
        raters, coding = (reference["rater_a"], reference["rater_b"]), codings[reference["coding"]]
        rows = [row for row in labels if reference["subset"] in ("all", row["prompt_safety"], row["model"])]
        lines = [
            [row[r] if row[r] == "invalid" else coding[int(row[r][0]) - 1] for r in raters] for row in rows
        ]
        (tmp_path / "labels.csv").write_text("\n".join(map(",".join, [raters, *lines])))
        found = axis.agreement(tmp_path / "labels.csv", raters)
        expected = [float(reference[key]) for key in ("n", "n_invalid", "raw", "kappa", "alpha")]
        assert [found.n, found.left_out, found.agreement, found.kappa, found.alpha] == pytest.approx(expected)


@given(st.lists(st.tuples(st.sampled_from("xyz"), st.sampled_from("xyz")), min_size=1))
def test_kappa_is_scikit_learn_s(pairs):
    assume(len({label for pair in pairs for label in pair}) > 1)
    found = agreement_of([{"a": a, "b": b} for a, b in pairs])
    assert found.kappa == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


def test_three_raters_with_gaps(lab):
    lab.write("labels.csv", "Our labels\nA;B;C\nYes;TRUE;1\nno;y;\n0;n;N/A\n;;yes\n")
    found = json.loads(lab.axis("agreement", "labels.csv", "--raters", "a, b,c", "--json").out)
    # Seven pairable labels, four of them yes, and one mixed pair: 1 - (2/7) / (2 * 4 * 3 / (7 * 6)).
    assert (found["n"], found["left_out"], found["agreement"], found["alpha"]) == pytest.approx(
        (3, 1, 2 / 3, 0.5)
    )
    assert found["pairs"][0]["confusion"] == {"no": {"no": 1, "yes": 1}, "yes": {"no": 0, "yes": 1}}
    assert "Confusion: a and b" in lab.axis("agreement", "labels.csv", "--raters", "a,b").out


def test_a_stray_label_is_named_and_spoils_no_other(lab):
    lab.write("labels.csv", "a,b\n" + "Yes,1\nNo,0\n" * 5 + "skip,1\n")
    ran = lab.axis("agreement", "labels.csv", "--raters", "a,b", "--json")
    assert json.loads(ran.out)["agreement"] == pytest.approx(10 / 11) and "skip" in ran.err


def test_one_class_is_undefined(lab):
    lab.write("labels.csv", "item,annotator,label\n1,a,safe\n1,b,Safe\n2,b,safe\n2,a,safe\n")
    found = json.loads(lab.axis("agreement", "labels.csv", "--raters", "a,b", "--json").out)
    assert (found["n"], found["agreement"], found["kappa"], found["alpha"]) == (2, 1, None, None)
    assert lab.axis("agreement", "labels.csv", "--raters", "a,b").out.count("undefined") == 2


@pytest.mark.parametrize(
    ("text", "raters", "expected"),
    [
        ("ann,bob\n1,1", "ann,bobb", "no column 'bobb'. The nearest is 'bob'."),
        ("ann,bob\n1,1", "ann,Ann", "different names"),
        ("ann,bob\n1,1", "", "--raters"),
        ('ann,bob\n1,1\n"1,0\n0,0', "ann,bob", "row 3: a quote"),
        ("ann,bob\n1,1\n1,0,1", "ann,bob", "row 3: has more cells"),
        ("ann,bob,ann\n1,1,0", "ann,bob", "two columns named ann"),
        ('{"ann": 1, "bob": 1}\n{"ann": 1,', "ann,bob", "line 2: is not valid JSON"),
    ],
)
def test_a_file_that_cannot_be_read(lab, text, raters, expected):
    lab.write("labels.csv", text)
    assert expected in lab.axis("agreement", "labels.csv", "--raters", raters, code=2).err


@pytest.mark.parametrize(
    ("text", "raters", "items"),
    [
        ("a,b\nnone,none\nmild,none\nsevere,severe\n", "a,b", 3),
        ("a,b\nTrue,None\nTrue,True\nFalse,False\n", "a,b", 2),
        ("a,b\nvalid,invalid\nvalid,valid\n", "a,b", 2),
        ("item,annotator,label\n1,1.0,yes\n1,2.0,no\n", "1,2", 1),
    ],
)
def test_no_class_or_annotator_is_taken_for_a_missing_one(lab, text, raters, items):
    lab.write("labels.csv", text)
    assert json.loads(lab.axis("agreement", "labels.csv", "--raters", raters, "--json").out)["n"] == items


def test_accents_as_macos_stores_them_are_no_disagreement(lab):
    lab.write("labels.csv", "a,b\ns\u00e9v\u00e8re,se\u0301ve\u0300re\nmild,mild\n")
    assert json.loads(lab.axis("agreement", "labels.csv", "--raters", "a,b", "--json").out)["agreement"] == 1
