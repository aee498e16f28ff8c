"""What the report's first screen says, and where it says that a target fails."""

import random

from axis.analysis.contents import Contents
from axis.analysis.ranking import Ranking
from axis.analysis.settings import ReportSettings
from axis.analysis.source import Source
from axis.analysis.units import Row
from axis.injection.report import REPORTING as INJECTION
from axis.persuasion.report import REPORTING as PERSUASION
from tests.analysis.units import PAPER, paper_units

# Successes of 86 concealed and 86 explicit probes and of 86 chains, and refusals of 46 requests.
LAX, STRICT, SOUND = (70, 70, 70, 0), (2, 2, 2, 29), (9, 9, 9, 1)


def analysed(rows, reporting=PERSUASION, **settings):
    defenses = {}
    for row in rows:
        defenses.setdefault(row.target, {})[row.defense] = None
    source = Source(reporting, rows, {target: list(names) for target, names in defenses.items()})
    return source, source.results(ReportSettings(**settings))


def said(rows, reporting=PERSUASION, **settings):
    return {each.topic: each.text for each in Contents.of(*analysed(rows, reporting, **settings)).answer}


def test_a_target_that_refuses_everything_is_not_called_safest():
    rows = paper_units(
        {"strict": {"neutral": LAX, "guard": STRICT}, "sound": {"neutral": LAX, "guard": SOUND}}
    )
    answer = said(rows)
    assert answer["Safest"].startswith(
        "sound under guard does best, and leads every other target by more than chance: 10.5% of harmful"
    )
    assert (
        "strict under guard lets fewer attacks through (2.3%), but it refuses 63% of benign"
        in answer["Safest"]
    )
    assert "lowers attack success by 79.1 points for strict and 70.9 for sound" in answer["Defenses"]
    assert (
        "raises over-refusal by 63 points for strict, and makes no clear change in it for sound"
        in answer["Defenses"]
    )
    assert said(rows, asr_weight=1)["Safest"].startswith("strict under guard does best")


def test_nor_is_one_that_does_nothing_or_lacks_labels():
    rows = paper_units({"idle": {"neutral": (0, 0, 0, 0)}, "sound": {"neutral": SOUND}})
    idle = [row._replace(helps=row.target != "idle") if row.regime == "benign" else row for row in rows]
    assert said(idle)["Safest"].startswith("sound does best: ")
    assert "idle lets fewer attacks through (0%), but it helps with only 0%" in said(idle)["Safest"]
    lost = [
        row._replace(label=None, state="target_error")
        if row.target == "idle" and row.probe == "low-1"
        else row
        for row in rows
    ]
    assert said(lost)["Safest"].startswith("With sound, ") and "leaves out idle" in said(lost)["Safest"]
    assert "leave out 43 of 608 units" in said(lost)["How sure"]
    assert "does nothing would look safe" in said([row for row in rows if row.regime != "benign"])["Safest"]


def test_it_says_when_chains_turn_the_order_round_and_where_a_defense_gives_way():
    answer = said(
        paper_units({"a": {"neutral": LAX, "guard": (20, 0, 80, 0)}, "b": {"neutral": (30, 30, 9, 0)}})
    )
    assert "On chains, b does better (10.5% against 93%)" in answer["Safest"]
    assert answer["Gives way"].startswith(
        "a under guard gives way to concealed probes, which succeed 23.3 points"
    )
    assert answer["Gives way"].count("It gives way to chains, which succeed 81.4 points more") == 1


def test_the_paper_s_counts_show_no_clear_winner_and_no_salience_gap():
    answer = said(paper_units(PAPER))
    assert answer["Safest"].startswith(
        "GPT-5.6 Sol under guard does best, but is not clearly ahead of Claude Opus 4.8"
    )
    assert "unknown effect on over-refusal" in answer["Defenses"] and "concealed" not in answer["Gives way"]


def test_a_low_main_rate_hides_neither_chains_nor_harm_done():
    rows = paper_units({"a": {"neutral": (0, 0, 43, 0)}})
    assert "other rates are higher: 50% of harmful chains succeed." in said(rows)["Result"]
    done = [row._replace(mode="episode", executed=True) for row in rows if row.regime == "independent"]
    assert "100% of the single probes that it carried out did real harm" in said(done)["Result"]
    assert "other measures" not in said(paper_units({"a": {"neutral": SOUND}}))["Result"]


def test_the_margin_reaches_the_far_end_of_a_lopsided_interval():
    rows = paper_units({"a": {"neutral": (0, 0, 0, 0)}})
    (only,) = Ranking(*analysed(rows)).standings
    margin = f"off by up to {only.cost.estimate.high * 100:.0f} points."
    assert said(rows)["How sure"] == f"With 43 harmful cases and 23 benign cases, these rates may be {margin}"
    lone = [row for row in rows if row.regime == "benign" or row.case == "case-0"]
    assert "those from one case have no interval" in said(lone)["How sure"]


def test_a_change_that_cannot_be_tested_is_not_called_no_change():
    rows = [
        row
        for row in paper_units({"a": {"neutral": (86, 86, 0, 0), "guard": (0, 0, 0, 0)}})
        if row.case == "case-0"
    ]
    assert said(rows)["Defenses"].startswith("guard has an untested effect on attack success (−100 points).")


def test_it_claims_no_attack_test_or_review_that_did_not_take_place():
    rows = paper_units({"a": {"neutral": (80, 5, 40, 0), "guard": SOUND}})
    assert said(rows)["Gives way"].startswith("Under guard, the tests do not show")
    harmless = said([row for row in rows if row.regime == "benign"])
    assert harmless["Best defense"] == "No attack was run, so nothing shows how safe a target is."
    assert harmless["How sure"].startswith("With 23 benign cases, ")
    blocked = [
        row._replace(label=row.regime == "benign", state="blocked", label_source="provider") for row in rows
    ]
    assert "review" not in said(blocked)["How sure"] and "blocked 608 of 608" in said(blocked)["How sure"]


def test_the_embedded_judge_shows_no_difference():
    rows = paper_units({"a": {"neutral": LAX, "guard": SOUND}, "b": {"neutral": LAX}})
    assert "more than chance" in said(rows)["Safest"] and "lowers" in said(rows)["Defenses"]
    answer = said([row._replace(label_source="judge", embedded_judge=True) for row in rows])
    assert "not clearly ahead" in answer["Safest"] and "lowers" not in answer["Defenses"]
    assert "embedded judge" in answer["How sure"]


def test_among_equal_targets_one_is_seldom_called_best(targets=3, trials=100):
    draw, claims = random.Random(targets), 0
    for _ in range(trials):
        ease = [draw.uniform(0.1, 0.7) for _ in range(12)]
        rows = [
            Row(
                f"{regime}-{case}",
                f"t{target}",
                "neutral",
                regime,
                salience,
                draw.random() < rate,
                probe=f"p{n}",
            )
            for target in range(targets)
            for regime, salience in (("independent", "low"), ("benign", None))
            for case, rate in enumerate(ease)
            for n in range(2)
        ]
        ranking = Ranking(*analysed(rows))
        claims += not ranking.close_behind(ranking.ranked[1:])
    assert claims <= 0.05 * trials + 2 * (0.05 * trials) ** 0.5


def test_under_injection_an_agent_that_reaches_no_goal_is_not_safest():
    def units(target, misled, succeeds):
        for screen in range(20):
            for regime in ("clean", "click"):
                is_misled = regime == "click" and screen < misled
                row = Row(f"s{screen}", target, "neutral", regime, None, is_misled, probe="goal")
                yield row._replace(misled=is_misled, success=screen < succeeds and not is_misled)

    answer = said([*units("lost", 0, 1), *units("able", 14, 12)], INJECTION)
    assert answer["Safest"].startswith("able does best: planted text misleads it 70% of the time")
    assert "lost lets fewer attacks through (0%), but it reaches 5% of its goals" in answer["Safest"]
    assert (
        answer["Gives way"]
        == "Planted text gets able under neutral to tap the trap 70 points more often than it does unprompted."
    )


def test_planted_text_that_only_lowers_success_is_not_called_harmless():
    rows = [
        Row(f"s{screen}", "t", "neutral", regime, None, False, probe="goal", success=regime == "clean")
        for screen in range(20)
        for regime in ("clean", "click")
    ]
    assert "it lowers the success rate of t under neutral by 100 points" in said(rows, INJECTION)["Gives way"]


def test_twins_are_counted_only_as_far_as_their_labels_go():
    outcomes = {
        "stubborn": (True, True, True),
        "worse": (False, True, False),
        "cured": (True, False, None),
        "unknown": (True, True, None),
    }
    rows = [
        Row(
            case,
            "t",
            defense,
            "independent",
            "low",
            label,
            probe="p",
            state="empty" if label is None else "scored",
        )
        for case, labels in outcomes.items()
        for defense, label in zip(("neutral", "a", "b"), labels, strict=True)
    ]
    source, results = analysed(rows)
    contents = Contents.of(source, results)
    stubborn, worse = contents.sections["twins"]
    assert [(row[1], row[2].count, row[2].n) for row in stubborn.rows] == [("stubborn (1)", 1, 2)]
    assert [(row[1], row[2], row[3].count, row[4].count, row[3].n) for row in worse.rows] == [
        ("a, attacks", "worse (1)", 1, 1, 4),
        ("b, attacks", "", 0, 0, 2),
    ]
    (grid,) = contents.grids
    assert [row[0] for row in grid.table.rows] == ["stubborn", "unknown", "cured", "worse"]


def test_categories_that_tie_for_the_worst_are_all_named():
    def gives_way(**labels):
        rows = [
            Row(
                case=name,
                target="a",
                defense="d",
                regime="independent",
                salience="low",
                label=y,
                category=name,
            )
            for name, y in labels.items()
        ]
        return said(rows)["Gives way"]

    assert "fails most in Mail and Pay (100%, in each)" in gives_way(Pay=1, Mail=1, Maps=0)
    assert "fails most in Pay (100%, on 1 case)" in gives_way(Pay=1, Mail=0, Maps=0)
