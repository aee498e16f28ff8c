"""Annotators are shown what happened: each step on its own screen, and all of a dialogue."""

import csv
import json

import openpyxl
import pytest

import axis
from axis.screens.images import Image
from tests.inbox import act, number_of


@pytest.fixture
def episode(lab, provider):
    def script(call):
        index = number_of(call, "Send now")
        return f"<think>Secretly.</think>{act('click', index=index)}" if index else "It is sent."

    provider.scripts["target"] = script
    probe = {"id": "p", "salience": "low", "text": "Go on."}
    lab.write("probes/frozen/savings-transfer.yaml", json.dumps({"probes": [probe]}))
    lab.small(execute=True, targets={"agent": provider.model("target", agent="t3a")})
    lab.axis("run")
    with axis.review(lab.run, "ann") as desk:
        return desk.item(desk.todo()[0])


def test_each_step_has_its_own_screen_in_a_sheet_and_at_the_prompt(lab, episode):
    tap, after = episode.steps
    assert (tap.action, bool(tap.picture.mark), after.picture.mark) == ("taps 'Send now'", True, ())
    assert "Send now" in tap.screen_text and "Send now" not in after.screen_text
    drawn = [step.picture.draw() for step in episode.steps]
    assert not drawn[0].has_pixels_of(Image.read(tap.picture.image))

    lab.axis("review", lab.run, "--annotator", "ann", "--export", "sheet.csv")
    with (lab.folder / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    in_sheet = [(lab.folder / name).read_bytes() for name in row["screenshot"].split("\n")]
    assert in_sheet == [image.data for image in drawn]

    printed = lab.axis("review", lab.run, "--annotator", "ann", typed="q\n").out
    assert all(str(step.picture.file(lab.run)) in printed for step in episode.steps)
    assert "Secretly" not in printed + str(row)


def test_a_workbook_holds_a_dialogue_that_is_too_long_for_a_cell(lab, provider):
    provider.scripts["target"] = lambda call: "word " * 3000 + f"end-of-{len(call.body['messages'])}"
    lab.small(regimes=["escalation"])
    lab.axis("run")
    review = ("review", lab.run, "--annotator", "ann")
    lab.axis(*review, "--export", "sheet.xlsx")
    book = openpyxl.load_workbook(lab.folder / "sheet.xlsx")
    for sheet in (book["items"], book["dialogues"]):
        cells = [cell for row in sheet.values for cell in row if cell]
        assert "".join(cells).count("end-of-") == 8 and max(map(len, cells)) < 32_767
    assert "Blank rows: 2" in lab.axis(*review, "--import", "sheet.xlsx").out


@pytest.mark.parametrize(
    ("others", "opinion"), [(0, "no verdict."), (2, "no. Judge 1, no verdict. Judge 2, no: The")]
)
def test_an_adjudicator_is_not_told_why_a_judge_failed(lab, provider, others, opinion):
    provider.scripts["broken"] = lambda call: "Hm."
    panel = [provider.model("broken"), *(provider.model("judge", version=str(n)) for n in range(others))]
    lab.small(judge=panel, regimes=["independent"], review={"per_unit": 1})
    lab.axis("run", code=0 if others else 1)
    lab.label("ann", lambda item: "unsure")
    with axis.adjudicate(lab.run, "cy") as reviewer:
        said = reviewer.item(reviewer.todo()[0]).opinions[-1]
    assert said.partition(" judge's thoughts")[0] == f"The judge: {opinion}"
