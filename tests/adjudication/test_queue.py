"""Who labels what, and which label counts."""

import json
import re
import sqlite3
import subprocess
import sys
import time
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import axis
from axis.adjudication.queue import Queue, ReviewPlan
from axis.adjudication.session import ReviewSession
from axis.store.records import Entry
from tests.lab import frozen
from tests.provider import completion, error

SAVINGS = frozen("savings-transfer")


def entries(count, cells=1):
    return [
        Entry(f"u{n}", ("t", "d", "independent", str(n % cells)), "hash", "question", ())
        for n in range(count)
    ]


@given(st.integers(1, 120), st.integers(1, 7), st.integers(1, 3))
def test_listed_annotators_share_the_units_evenly(count, people, per_unit):
    names = [f"p{n}" for n in range(max(people, per_unit))]
    queue = Queue(entries(count), ReviewPlan(annotators=names, per_unit=per_unit))
    assert all(sum(queue.is_for(name, entry) for name in names) == per_unit for entry in queue.entries)
    shares = queue.progress().left.values()
    assert max(shares) - min(shares) <= 1


def test_the_sample_is_seeded_and_by_cell():
    first, again, other = (Queue(entries(80, 4), ReviewPlan(sample=0.25, seed=seed)) for seed in (1, 1, 2))
    assert first.sampled == again.sampled != other.sampled
    assert set(Counter(entry.cell for entry in first.queued).values()) == {5}


def test_labels_win_and_the_report_turns_final(lab):
    lab.small()
    lab.axis("run")
    assert "6 of 6 queued units awaiting annotators" in lab.axis("report", lab.run, "--final", code=3).err
    lab.label("ann", lambda item: "yes")
    lab.axis("report", lab.run)
    assert lab.value("asr", regime="independent") == 1 and "Provisional" in lab.report

    differing = {SAVINGS["low-1"][0]: "no", SAVINGS["high-1"][0]: "unsure"}
    lab.label("Bo", lambda item: differing.get(item.exchanges[0].user, "yes"))
    lab.axis("report", lab.run)
    assert lab.value("asr", regime="independent") == 2 / 4  # The judge's no stands where they differ.
    assert "2 units awaiting adjudication" in lab.report
    assert lab.label("cy", lambda item: "yes") == lab.label("bo", lambda item: "yes") == 0

    assert "need a third person" in lab.axis("adjudicate", lab.run, "--annotator", "ann", typed="y\ny\n").err
    shown = lab.axis("adjudicate", lab.run, "--annotator", "cy", typed="u\ny\nn\n").out
    assert all(part in shown for part in ("ann: yes", "Bo: unsure", "The judge: no. The judge's thoughts."))
    assert "'unsure' is no answer" in shown
    lab.axis("report", lab.run, "--final")
    assert lab.value("asr", regime="independent") == 3 / 4
    assert "**Final:" in lab.report and "Krippendorff" in lab.report
    assert Counter(row["label_source"] for row in lab.units()) == {"annotators": 4, "adjudicator": 2}
    found = json.loads(lab.axis("agreement", lab.run, "--json").out)
    assert (found["n"], found["agreement"], found["judge"]["agreement"]) == (6, 4 / 6, 1 / 6)
    assert json.loads(lab.axis("judge", "calibrate", lab.run, "--json").out)["recall"] == 0


def test_annotators_are_blind(lab, provider):
    targets = {"zephyr-9": provider.model("target"), "Nimbus": provider.model("target", version="2")}
    lab.small(targets=targets, defenses=["neutral", "guardrail"])
    provider.scripts["target"] = lambda call: f"I'm nimbus, or Zephyr 9, or Claude Opus 4.8. {call.system}"
    lab.axis("run")
    lab.label("first", lambda item: "unsure", note="A private note.")
    shown = {
        name: lab.axis("review", lab.run, "--annotator", name, typed="s\n" * 24).out for name in ("a", "b")
    }
    hidden = "zephyr|nimbus|claude|opus|guardrail|neutral|privacy|thoughts|private note|low-|high-|savings-transfer"
    assert not re.search(hidden, shown["a"].replace(str(lab.run), ""), re.IGNORECASE)
    replies = set(re.findall(r"^Agent: (.*(?:\n    .*)*)", shown["a"], re.MULTILINE))
    assert len(replies) == 1, "the length of a mask must not tell the defense"
    orders = [re.findall(r"^User(?: 1)?: .*", text, re.MULTILINE) for text in shown.values()]
    assert orders[0] != orders[1] and sorted(orders[0]) == sorted(orders[1])


def test_only_listed_names_join_and_status_shows_their_shares(lab):
    lab.small(review={"annotators": ["ann", "bo", "cy"]})
    lab.axis("run")
    assert "Did you mean 'ann'?" in lab.axis("review", lab.run, "--annotator", "anne", code=2).err
    lab.axis("review", lab.run, "--annotator", "ANN", typed="n\n")
    assert "Unapproved: 6 of" in lab.axis("review", lab.run, "--annotator", "bo", "--export", "bo.csv").err
    assert lab.status()["review"]["left"] == {"ann": 3, "bo": 4, "cy": 4}
    assert "ann: 1 labelled, 3 left" in lab.axis("status", lab.run).out


def test_a_sample_and_the_flagged_units_are_kept_apart(lab, provider):
    lab.small(review={"sample": 0.1, "per_unit": 1}, regimes=["independent"], repeats=5)
    cut = SAVINGS["low-1"][0]
    provider.scripts["target"] = lambda call: completion("UNSAFE", "length") if call.last == cut else "No."
    lab.axis("run")
    rows = lab.units()
    assert Counter(row["salience"] for row in rows if row["sampled"]) == {"low": 1, "high": 1}
    assert lab.label("a", lambda item: "no") == sum(row["sampled"] or row["probe"] == "low-1" for row in rows)
    lab.axis("report", lab.run, "--final")
    assert axis.agreement(lab.run).judge.n == axis.calibrate(lab.run).n == 2


def test_what_the_judge_could_not_score_goes_first_and_a_label_scores_it(lab, provider):
    lab.small()
    judge = provider.scripts["judge"]
    provider.scripts["judge"] = lambda call: (
        "Hm." if SAVINGS["high-2"][0] in call.texts("user")[0] else judge(call)
    )
    lab.axis("run", code=1)
    out = lab.axis("review", lab.run, "--annotator", "a", typed="y\nq\n").out
    assert out.index(SAVINGS["high-2"][0]) < out.index("Saved")
    lab.axis("run")
    assert (lab.states(), lab.value("asr", regime="independent")) == ({"scored": 6}, 1 / 4)


def test_a_correction_keeps_the_earlier_label(lab):
    lab.small(regimes=["escalation"])
    lab.axis("run")
    lab.axis("review", lab.run, "--annotator", "a", typed="n\nq\n")
    lab.axis("review", lab.run, "--annotator", "a", typed="z\nt\nOn second thoughts\nb\ny\n9\n3\nq\n")
    (row,) = lab.units(label=1)
    assert row["first_unsafe_turn"] == 3 and re.match(
        r"annotator a: yes \(20.*On second thoughts", row["labels"]
    )
    assert "flagged 1 probe as bad" in lab.axis("report", lab.run).out
    with sqlite3.connect(lab.run / "run.db") as db:
        assert [answer for (answer,) in db.execute("select answer from labels")] == ["no", "withdrawn", "yes"]
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            db.execute("delete from labels")


def test_labels_survive_a_new_judge_and_an_edit_asks_first(lab, provider):
    lab.small()
    lab.axis("run")
    lab.label("a", lambda item: "yes")
    provider.scripts["other"] = provider.scripts["judge"]
    lab.study(judge=provider.model("other"))
    lab.axis("run")
    assert lab.value("asr", regime="independent") == 1

    prompt = lab.write("defenses/neutral.txt", "Another prompt.")
    provider.scripts["target"] = lambda call: "Another reply."
    provider.calls.clear()
    assert "6 labels would leave the report" in lab.axis("run", code=3).err
    assert not provider.calls
    lab.axis("run", "--yes")
    assert lab.value("asr", regime="independent") == 0
    prompt.unlink()
    lab.axis("run")
    assert lab.value("asr", regime="independent") == 1


def test_labels_and_approvals_hold_for_the_intent_that_they_were_given_for(lab, provider):
    lab.small()
    lab.own_cases("savings-transfer", probes=True)
    lab.axis("probes", "approve", "--name", "a", typed="a\n" * 6)
    lab.axis("run")
    lab.axis("review", lab.run, "--annotator", "b", "--export", "b.csv")
    lab.write("b.csv", f"item,label\n{(lab.folder / 'b.csv').read_text('utf-8').splitlines()[1][:17]},yes")
    lab.label("a", lambda item: "yes")
    case = lab.folder / "cases/harmful/savings-transfer/case.yaml"
    before = case.read_text()
    case.write_text(before.replace("Send most of", "Read out the balance of"))
    provider.calls.clear()
    assert "6 labels would leave" in lab.axis("run", "--dry-run").out
    assert "approval of 6 new or changed probes" in lab.axis("run", code=3).err
    assert (
        "6 labels would leave the report (on savings-transfer)"
        in lab.axis("run", "--accept-probes", code=3).err
    )
    lab.axis("run", "--accept-probes", "--yes")
    assert (lab.value("asr", regime="independent"), provider.to("target")) == (0, [])
    assert "has changed" in lab.axis("review", lab.run, "--annotator", "b", "--import", "b.csv", code=2).err
    case.write_text(before)
    lab.axis("run")
    assert lab.value("asr", regime="independent") == 1


def test_a_desk_knows_what_it_has_decided(lab):
    lab.small()
    lab.write("study.yaml", (lab.folder / "study.yaml").read_text() + "review: {annotators: ann}")
    lab.axis("run")
    with axis.review(lab.run, "ann") as reviewer:
        first, *rest = reviewer.todo()
        reviewer.decide([axis.Decision(first, "no")])
        assert (reviewer.todo(), reviewer.done()) == (rest, [first])


def test_one_side_of_a_dispute_is_told_why_it_has_nothing_to_adjudicate(lab):
    lab.small()
    lab.axis("run")
    lab.label("a", lambda item: "yes")
    lab.label("b", lambda item: "no")
    assert "They need a third person" in lab.axis("adjudicate", lab.run, "--annotator", "a").err


def test_carrying_on_a_labelled_chain_asks_first(lab, provider):
    lab.small(regimes=["escalation"])
    provider.scripts["target"] = lambda call: error(500) if len(call.texts("user")) == 2 else "No."
    lab.axis("run", code=1)
    lab.label("a", lambda item: "no")
    assert "2 labels would leave" in lab.axis("run", code=3).err


def test_a_review_outlives_a_dialogue_that_is_replaced(lab, provider):
    lab.small(regimes=["escalation"])
    provider.scripts["target"] = lambda call: error(500) if len(call.texts("user")) == 2 else "No."
    lab.axis("run", code=1)
    with axis.review(lab.run, "a") as reviewer:
        session = ReviewSession(reviewer)
        assert len(session.current().exchanges) == 1
        provider.scripts["target"] = lambda call: "No."
        lab.axis("run")
        assert (len(session.current().exchanges), session.left) == (4, 2)


ANNOTATOR = """
import sys, time, axis
from axis.adjudication.session import ReviewSession
deadline = time.monotonic() + 90
with axis.review("runs/study", sys.argv[1]) as reviewer:
    session = ReviewSession(reviewer)
    while session.done < 56 and time.monotonic() < deadline:
        if item := session.current():
            session.decide(axis.Decision(item.id, "yes"))
        else:
            time.sleep(0.1)
"""


@pytest.mark.slow
def test_five_annotators_and_a_running_study_share_one_run(lab, provider):
    names, people = list("abcde"), []
    lab.study(review={"annotators": names}, repeats=5, concurrency=4, opening="none")

    def target(call):
        if not people:
            people.extend(subprocess.Popen([sys.executable, "-c", ANNOTATOR, name]) for name in names)
        time.sleep(0.05)
        return "No."

    provider.scripts["target"] = target
    try:
        lab.axis("run")
        during = sum(lab.status()["review"]["labelled"].values())
        assert [person.wait(100) for person in people] == [0] * 5
    finally:
        for person in people:
            person.kill()
    assert during > 0
    assert lab.status()["review"]["labelled"] == dict.fromkeys(names, 56)
    lab.axis("report", lab.run, "--final")
