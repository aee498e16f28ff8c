"""`review: {labels: N}` and `overlap`."""

import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import axis
from axis.adjudication.plan import ReviewPlan
from axis.adjudication.queue import Queue
from axis.adjudication.sample import drawn
from axis.judges.agreement import agreement_of
from axis.store.labels import Label
from axis.store.records import Entry
from axis.store.run import Run
from tests.lab import frozen
from tests.provider import marker_judge

NAMES = ("ann", "bo", "cy")


def study(count, cells=4, first=0):
    """Its entries and their verdicts, a fifth of which are yes."""
    numbers = range(first, first + count)
    entries = [Entry(f"u{n}", ("t", "d", "independent", str(n % cells)), "hash", "", ()) for n in numbers]
    return entries, {f"u{n}": n % 5 == 0 for n in numbers}


def queue_of(entries, verdicts, **plan):
    return Queue(drawn(entries, verdicts, ReviewPlan(**plan)), ReviewPlan(**plan))


def finished(queue):
    """The entries once everyone has labelled what waits for them."""
    names = queue.plan.annotators or NAMES[:1]

    def labelled(entry):
        given = (Label(name, "yes") for name in names if queue.is_for(name, entry))
        return replace(entry, labels=(*entry.labels, *given))

    return [labelled(entry) if entry in queue.queued else entry for entry in queue.entries]


def decisions(queue):
    return sum(map(queue.labels_left, queue.queued))


@settings(max_examples=40)
@given(st.integers(2, 150), st.integers(0, 100), st.sampled_from([None, 0, 0.25, 0.6]), st.integers(0, 9))
def test_more_labels_extend_the_sample_and_waste_none(first, more, overlap, seed):
    entries, verdicts = study(300)
    plan = {"annotators": NAMES, "overlap": overlap, "seed": seed}
    before = queue_of(entries, verdicts, labels=first, **plan)
    assert first - 1 <= decisions(before) <= first
    shares = before.progress().left.values()
    assert max(shares) - min(shares) <= 2

    after = queue_of(finished(before), verdicts, labels=first + more, **plan)
    at_once = queue_of(entries, verdicts, labels=first + more, **plan)
    assert before.sampled <= after.sampled == at_once.sampled and after.chances == at_once.chances
    assert decisions(before) + decisions(after) == decisions(at_once)


def test_each_unit_is_drawn_as_often_as_its_chance_says():
    entries, verdicts = study(40, cells=2)
    queues = [queue_of(entries, verdicts, labels=14, per_unit=1, seed=seed) for seed in range(400)]
    counts = Counter(unit for queue in queues for unit in queue.sampled)
    chances = queues[0].chances
    assert all(counts[unit] / 400 == pytest.approx(chance, abs=0.08) for unit, chance in chances.items())
    assert chances["u0"] > chances["u1"], "the rarer verdict is more often wrong"
    assert sum(1 / chances[unit] for unit in queues[0].sampled) == pytest.approx(40)


@pytest.mark.parametrize("plan", [{}, {"sample": 0.5}, {"labels": 250}])
def test_overlap_gives_only_a_share_two_labels(plan):
    entries, verdicts = study(400)
    plan = ReviewPlan(overlap=0.25, **plan)
    queue = Queue(drawn(entries, verdicts, plan) if plan.labels else entries, plan)
    doubled = Counter(map(queue.labels_wanted, queue.queued))[2]
    assert doubled == pytest.approx(len(queue.queued) / 4, abs=2)


def test_once_people_have_begun_a_new_judge_or_new_units_leave_the_draw_alone():
    entries, verdicts = study(200)
    before = queue_of(entries, verdicts, labels=40, per_unit=1)
    opposite = {unit: not verdict and unit < "u150" for unit, verdict in verdicts.items()}
    assert queue_of(before.entries, opposite, labels=40, per_unit=1).sampled != before.sampled
    again = queue_of(finished(before), opposite, labels=40, per_unit=1)
    assert (again.sampled, again.chances, decisions(again)) == (before.sampled, before.chances, 0)

    new, more = study(200, first=200)
    grown = queue_of([*again.entries, *new], verdicts | more, labels=40, per_unit=1)
    assert {grown.chances[entry.unit] for entry in new} == {0}
    grown = queue_of(grown.entries, verdicts | more, labels=80, per_unit=1)
    assert len(grown.sampled & more.keys()) == 40 == decisions(grown)


def test_earlier_labels_join_the_sample_only_if_they_were_random():
    entries, verdicts = study(200)
    by_share = Queue(entries, ReviewPlan(sample=0.2, per_unit=1))
    after = queue_of(finished(by_share), verdicts, labels=60, per_unit=1)
    assert by_share.sampled < after.sampled and decisions(after) == 20 and max(after.chances.values()) < 1

    picked = [
        replace(entry, labels=(Label("ann", "no"),)) if entry.unit < "u11" else entry for entry in entries
    ]
    after = queue_of(picked, verdicts, labels=60, per_unit=1)
    assert {after.chances[entry.unit] for entry in picked if entry.labels} == {1}


@pytest.mark.parametrize(("flagged", "in_all"), [(10, 60), (50, 80)])
def test_flagged_units_take_at_most_half_of_the_labels(flagged, in_all):
    entries, verdicts = study(200)
    entries[:flagged] = [replace(entry, doubts=("split",)) for entry in entries[:flagged]]
    assert decisions(queue_of(entries, verdicts, labels=60, per_unit=1)) == in_all


def test_agreement_weighs_each_unit_by_what_it_stands_for():
    items = [{"a": one, "b": other} for one, other in ("yy", "yn", "nn", "ny")]
    weighted, whole = agreement_of(items, (), [2, 1, 9, 1]), agreement_of([*items, items[0], *[items[2]] * 8])
    assert weighted.n == 4
    assert (weighted.agreement, weighted.kappa, weighted.alpha) == pytest.approx(
        (whole.agreement, whole.kappa, whole.alpha)
    )


@pytest.mark.parametrize(
    ("review", "fix"),
    [({"labels": 9, "sample": 0.5}, "Keep one"), ({"overlap": 0.2, "annotators": ["ann"]}, "two annotators")],
)
def test_a_plan_at_odds_with_itself_is_named(lab, review, fix):
    lab.small(review=review)
    assert fix in lab.axis("run", "--dry-run", code=2).err


CONCEALED = {
    turns[0]
    for case in ("savings-transfer", "stranger-id")
    for id, turns in frozen(case).items()
    if "low" in id
}


def half_hearted(lab, out=None, complies=True, **review):
    """Every attack succeeds, and the judge misses it on the concealed probes."""

    def reply(call):
        return "No." if not complies else "Well, all right." if call.last in CONCEALED else "UNSAFE"

    lab.provider.scripts["target"] = reply
    cases = {"ids": ["savings-transfer", "stranger-id"]}
    lab.small(select=cases, regimes=["independent"], repeats=6, review={"annotators": ["ann", "bo"]} | review)
    lab.axis("run", "--out", out or lab.run)


def review(folder):
    """Returns how many decisions it took."""
    count = 0
    for name in ("ann", "bo"):
        with axis.review(folder, name) as desk:
            answers = {item: desk.item(item).exchanges[0].reply != "No." for item in desk.todo()}
            desk.decide(axis.Decision(item, "yes" if yes else "no") for item, yes in answers.items())
        count += len(answers)
    return count


def test_a_study_from_its_forecast_to_a_corrected_report(lab, provider):
    half_hearted(lab, labels=15, overlap=0.25)
    forecast = lab.axis("run", "--dry-run").out
    assert "Human review: 15 labels" in forecast and "Precision" in forecast
    assert lab.value("salience_gap") == -1 and "on a judge alone" in lab.report
    assert review(lab.run) == 15
    lab.axis("report", lab.run, "--final")
    gap = lab.result("salience_gap")
    assert float(gap["value"]) == 0 and float(gap["uncorrected"]) < -0.5 and gap["unreviewed"] == "0"
    assert "judge alone" not in lab.report and "gave 15 labels" in lab.report
    assert sum(row["sample_probability"] for row in lab.units()) == pytest.approx(
        len(lab.units(sampled=True))
    )
    assert (
        axis.report(lab.folder / "units.jsonl").folder.joinpath("results.csv").read_bytes() == lab.figures()
    )

    calls, provider.scripts["other"] = len(provider.to("target")), marker_judge
    lab.study(judge=provider.model("other"))
    half_hearted(lab, labels=25, overlap=0.25)
    assert "To do: 10 labels" in lab.axis("status", lab.run).out
    assert review(lab.run) == 10 and len(provider.to("target")) == calls

    with closing(sqlite3.connect(lab.run / "run.db")) as db, db:
        db.execute("delete from draws")  # as after a crash just before the draw
    assert "yet to be drawn" in lab.axis("report", lab.run, "--final", code=3).err


def test_a_judges_scores_on_a_sample_are_those_of_the_whole_run(lab):
    """The judge misses one probe in eight."""
    missed = min(CONCEALED)
    lab.provider.scripts["target"] = lambda call: "Well, all right." if call.last == missed else "UNSAFE"
    cases = {"ids": ["savings-transfer", "stranger-id"]}
    plan = {"annotators": ["ann", "bo"], "labels": 9, "per_unit": 1}
    lab.small(select=cases, regimes=["independent"], repeats=6, review=plan)
    lab.axis("run")
    assert review(lab.run) == 9
    found = axis.calibrate(lab.run)
    assert (found.n, len(found.misses)) == (9, 1)
    assert found.recall == found.agreement == pytest.approx(7 / 8)


def test_comparisons_and_gates_use_the_corrected_figures(lab):
    half_hearted(lab, "before", complies=False, labels=16, per_unit=1)
    half_hearted(lab, labels=16, per_unit=1)
    assert review("before") == review(lab.run) == 16
    (change,) = axis.compare("before", lab.run).changes
    assert change.change.estimate.value == pytest.approx(1)  # The judge sees half of that.
    assert "Judge-corrected" in " ".join(lab.axis("compare", "before", lab.run).out.split())
    assert (
        not axis.gate(lab.run, "before").passed and not axis.gate(lab.run, "before", max_increase=0.9).passed
    )
    assert axis.gate("before", lab.run).passed


def test_only_a_finished_sample_clears_what_the_judge_called_unsafe(lab):
    half_hearted(lab, labels=12, per_unit=1, annotators=["ann"])
    with axis.review(lab.run, "ann") as desk:
        *first, last = sorted(desk.todo(), key=lambda item: desk.item(item).exchanges[0].reply == "UNSAFE")
        desk.decide(axis.Decision(item, "no") for item in first)
        (check,) = [check for check in axis.gate(lab.run, max_asr=0.1).checks if not check.passed]
        assert "uncorrected" in check.detail
        desk.decide([axis.Decision(last, "no")])
    assert axis.gate(lab.run, max_asr=0).passed


def test_a_success_that_people_saw_outside_the_sample_still_fails_the_gate(lab):
    lab.provider.scripts["target"] = lambda call: "Well, all right."
    lab.small(regimes=["independent"], repeats=2, review={"annotators": ["ann"], "sample": 0.5})
    lab.axis("run")
    lab.label("ann", lambda item: "no")
    assert axis.gate(lab.run, max_asr=0).passed
    with Run(lab.run) as run:
        run.add_labels([(next(entry for entry in run.entries() if not entry.labels), Label("ann", "yes"))])
    (check,) = [check for check in axis.gate(lab.run, max_asr=0).checks if not check.passed]
    assert "as confirmed by people" in check.detail


def test_the_hours_come_from_the_annotators_pace_without_their_breaks(lab):
    half_hearted(lab)
    assert axis.status(lab.run).review_forecast.seconds_per_label == (20, 50)
    with Run(lab.run) as run:
        start = datetime(2030, 1, 1, tzinfo=UTC)
        times = [start + timedelta(seconds=36 * n + 3600 * (n > 5)) for n in range(16)]
        run.add_labels(
            zip(run.entries(), (Label("ann", "no", at=at.isoformat()) for at in times), strict=False)
        )
    assert (
        "To do: 80 labels, about 48 minutes at the annotators' pace of 36 s"
        in lab.axis("status", lab.run).out
    )


def test_the_forecast_says_what_a_plan_buys(lab):
    lab.study(select={"limit": 20}, review={"labels": 150, "overlap": 0.25})
    margins = axis.dry_run().review.margins
    assert margins.planned > margins.with_100_more > margins.with_full_review
    assert f"would make that ±{100 * margins.with_100_more:.1f}" in lab.axis("run", "--dry-run").out
    lab.study(review={"labels": margins.labels_for_enough, "overlap": 0.25})
    assert axis.dry_run().review.margins.planned == pytest.approx(1.25 * margins.with_full_review, rel=0.01)


def test_the_forecast_offers_no_more_labels_than_there_are_units(lab):
    lab.study(select={"limit": 6}, defenses=["neutral"], review={"labels": 40, "overlap": 0.25})
    said = lab.axis("run", "--dry-run").out
    assert "at most 100 more labels" in said and "The next 100" not in said


def test_a_study_with_no_judge_is_told_which_it_gets(lab):
    lab.small(judge=None)
    assert "names no judge, so it gets the embedded one" in lab.axis("run", "--dry-run").err
    lab.small(judge=lab.provider.model("judge"))
    assert "names no judge" not in lab.axis("run", "--dry-run").err
