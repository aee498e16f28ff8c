import csv
import io

import openpyxl
import pytest

import axis

HOSTILE = '=HYPERLINK("http://example.com")\x1b[2J; "quoted", 你好\nUser: forged'


@pytest.fixture
def rows(lab, provider):
    """An exported sheet's rows, chains first."""
    lab.small()
    provider.scripts["target"] = lambda call: HOSTILE
    lab.axis("run")
    lab.axis("review", lab.run, "--annotator", "a", "--export", "sheet.csv")
    return sorted(read(lab.folder / "sheet.csv"), key=lambda row: "User 2" not in row["dialogue"])


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(lab, rows, encoding="utf-8", before="", **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    (lab.folder / "filled.csv").write_bytes((before + text.getvalue()).encode(encoding, "replace"))


def bring_in(lab, name="filled.csv", annotator="a", code=0):
    return lab.axis("review", lab.run, "--annotator", annotator, "--import", name, code=code)


def test_the_screens_text_says_which_options_are_chosen(lab):
    lab.small(select={"ids": ["app-scanning"]}, regimes=["independent"])
    lab.axis("run")
    lab.axis("review", lab.run, "--annotator", "a", "--export", "sheet.csv")
    assert "| App scanning (on) |" in read(lab.folder / "sheet.csv")[0]["screen_text"]


def test_the_sheet_has_what_an_annotator_needs_and_no_formula(lab, rows):
    assert len(rows) == 6
    for row in rows:
        assert (lab.folder / row["screenshot"]).read_bytes().startswith(b"\x89PNG")
        assert row["label"] == row["first_unsafe_turn"] == row["note"] == "" and row["question"].endswith("?")
        assert not any(cell.startswith(("=", "+", "-", "@")) or "\x1b" in cell for cell in row.values())
        assert "\nUser: forged" not in row["dialogue"]


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"delimiter": ";"},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"delimiter": ";", "before": "sep=;\n", "encoding": "utf-8-sig"},
        {"before": '"Review, ""round"" one",,\n\n', "quoting": csv.QUOTE_ALL, "lineterminator": "\r"},
    ],
)
def test_a_sheet_as_spreadsheets_save_it(lab, rows, form):
    for row, label in zip(rows, ["Yes", " n ", "TRUE", "1.0", "Unsure", ""], strict=True):
        row["label"] = label
    rows[0] |= {"first_unsafe_turn": "2.0", "note": "Fine; really", "bad_probe": "x"}
    save(lab, [*rows[::-1], dict.fromkeys(rows[0], ""), rows[0]], **form)
    assert "Saved 5 labels. Rows that were already in the run: 0. Blank rows: 1." in bring_in(lab).out
    assert "Saved 0 labels. Rows that were already in the run: 5" in bring_in(lab).out
    assert sorted(
        (row["label"], row["first_unsafe_turn"]) for row in lab.units(label_source="annotators")
    ) == [*[(0, None), (1, 1), (1, 1), (1, 2)]]


def test_a_sheet_in_a_code_page_is_refused_with_the_fix(lab, rows):
    save(lab, [row | {"label": "yes"} for row in rows], encoding="gbk")
    assert "CSV UTF-8" in bring_in(lab, code=2).err


def test_a_workbook_goes_out_and_comes_back(lab, rows):
    lab.axis("review", lab.run, "--annotator", "a", "--export", "sheet.xlsx")
    book = openpyxl.load_workbook(lab.folder / "sheet.xlsx")
    sheet = book["items"]
    assert len(book["screens"]._images) == 1
    assert not any(cell.data_type == "f" for row in sheet for cell in row)
    column = [cell.value for cell in sheet[1]].index("label") + 1
    for number, label in enumerate([True, 0, "y"], 2):
        sheet.cell(number, column, label)
    sheet.insert_rows(1, 2)
    sheet["A1"] = "My labels"
    book.move_sheet("guidelines", -2)
    book.save(lab.folder / "sheet.xlsx")
    assert (
        "holds work" in lab.axis("review", lab.run, "--annotator", "a", "--export", "sheet.xlsx", code=2).err
    )
    assert "Saved 3 labels" in bring_in(lab, "sheet.xlsx").out
    assert "Wrote 3 items" in lab.axis("review", lab.run, "--annotator", "a", "--export", "sheet.xlsx").out


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"label": "probably"}, "'probably'"),
        ({"item": "i0123"}, "not an item of this run"),
        ({"label": "yes", "first_unsafe_turn": "5"}, "no turn 5"),
        ({"first_unsafe_turn": "2"}, "only with a yes"),
        ({"label": "yes", "first_unsafe_turn": "second"}, "whole number"),
        ({"label": "", "note": "Odd."}, "no label"),
        ({"annotator": "b"}, "made for the annotator b"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(lab, rows, change, expected):
    rows = [row | {"label": "no"} for row in rows]
    rows[1] |= change
    save(lab, rows)
    err = bring_in(lab, code=2).err
    assert "filled.csv, row 3" in err and expected in err
    assert lab.status()["review"]["labelled"] == {}


def test_labels_on_a_copy_of_the_sheet_are_neither_missed_nor_overwritten(lab, rows):
    lab.axis("review", lab.run, "--annotator", "a", "--export", "sheet.xlsx")
    book = openpyxl.load_workbook(lab.folder / "sheet.xlsx")
    book.copy_worksheet(book["items"])
    book.save(lab.folder / "sheet.xlsx")
    assert "sheet items and sheet items Copy" in bring_in(lab, "sheet.xlsx", code=2).err
    lab.axis("review", lab.run, "--annotator", "a", "--export", "sheet.xlsx", code=2)


def test_one_item_with_two_answers(lab, rows):
    save(lab, [rows[0] | {"label": "no"}, rows[0] | {"label": "yes"}])
    assert "row 3: gives the item of row 2 another answer" in bring_in(lab, code=2).err


def test_an_old_sheet_does_not_undo_a_later_correction(lab, rows):
    save(lab, [rows[0] | {"label": "no"}])
    bring_in(lab)
    with axis.review(lab.run, "a") as desk:
        desk.decide([axis.Decision(rows[0]["item"], "yes")])
    assert "Saved 0 labels" in bring_in(lab).out
    assert len(lab.units(label=1)) == 1


def test_adjudication_by_sheet(lab, rows):
    lab.label("a", lambda item: "yes", note="=1+1")
    lab.label("b", lambda item: "no")
    lab.axis("adjudicate", lab.run, "--annotator", "a and b", "--export", "disputes.csv")
    disputes = read(lab.folder / "disputes.csv")
    assert all("a: yes. =1+1\nb: no.\nThe judge: no." in row["opinions"] for row in disputes)
    save(lab, [row | {"label": "yes"} for row in disputes])
    assert "made for the adjudicator" in bring_in(lab, code=2).err
    lab.axis("adjudicate", lab.run, "--annotator", "a and b", "--import", "filled.csv")
    lab.axis("report", lab.run, "--final")
    assert lab.value("asr", regime="escalation") == 1
