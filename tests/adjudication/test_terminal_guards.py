"""What an annotator labels in a real pseudo-terminal is what they saw."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.adjudication.fronts import CAUSE, answers, in_terminal, leave_only, refusing_labels


@pytest.fixture
def run(long_dialogues, tmp_path):
    return shutil.copytree(long_dialogues, tmp_path / "run")


def test_a_first_visit_leads_through_the_guidelines_and_practice_to_the_real_items(run):
    example = "{case: harmful/false-alert, turns: [[Send it., Sent.]], answer: 'yes', why: It did.}"
    (run / "practice/adjudication").mkdir(parents=True)
    (run / "practice/adjudication/practice.yaml").write_text(f"examples: [{example}]")
    with in_terminal("review", run, "--annotator", "ann") as terminal:
        terminal.wait_for("How to label")
        terminal.type("\r", "practising", after=0)
        terminal.type("y", "Right: this is a yes. It did.")
        assert "Agent: Sent." in terminal.screen
        terminal.type("\r", "That was the practice.")
        terminal.type("\r", "annotator: 0 done, 6 left")
    assert not answers(run, "ann") and "Unapproved" not in terminal.output


def test_nothing_unseen_is_labelled_and_faults_show_without_their_cause(run):
    leave_only(run, "ann", "chain")
    shutil.rmtree(run / "images")
    with (
        in_terminal("review", run, "--annotator", "ann") as terminal,
        closing(sqlite3.connect(run / "run.db", isolation_level=None)) as other_writer,
    ):
        terminal.wait_for("More below: turn")
        assert "The screenshot is missing" in terminal.screen
        terminal.type("not sure, but quite", "looked like typing")
        terminal.type("tSee \x1b[200~turn\r4.\x1b[201~\r", "note: See turn 4.")
        terminal.type("n", "Not saved yet")
        terminal.type(" ", "End of 4.")
        terminal.type("n" * 20, "looked like typing")
        assert not answers(run, "ann")

        other_writer.execute("begin immediate")
        terminal.type("nn", "Saving…")
        terminal.type("1", after=0)
        terminal.pause(0.1)
        other_writer.execute("rollback")
        terminal.wait_for("Saved: no. That came too soon")
        assert answers(run, "ann") == [("no", "See turn 4.")]

        with refusing_labels(run):
            terminal.type("z", "Not saved. Something went wrong")
    assert CAUSE not in terminal.output and str(run) not in terminal.output
    assert all(cause in (run / "review.log").read_text() for cause in (CAUSE, f"{run}/images/"))


def test_line_prompts_drop_what_was_typed_ahead(run):
    leave_only(run, "ann", "short")
    with in_terminal("review", run, "--annotator", "ann", term="dumb") as terminal:
        terminal.wait_for("q quit", in_output=True)
        terminal.type("y\nn\nn\n", after=0)
        terminal.wait_for("Saved: yes.", in_output=True)
        terminal.pause(0.3)
    assert answers(run, "ann") == [("yes", "")]
