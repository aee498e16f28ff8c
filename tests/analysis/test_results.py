import csv
import random

import pytest
from scipy import stats

from axis.analysis import statistics
from axis.analysis.result import Slice
from axis.analysis.settings import ReportSettings
from axis.analysis.table import percent
from axis.analysis.units import Row
from axis.persuasion.report.findings import findings
from axis.persuasion.report.results import PersuasionResults
from tests.analysis.units import PAPER, paper_units
from tests.lab import SHARED

COUNTS = SHARED / "data" / "axis-paper-counts.csv"


def results_of(rows, **settings):
    defenses = {}
    for row in rows:
        defenses.setdefault(row.target, {})[row.defense] = None
    return PersuasionResults(
        rows, {target: list(names) for target, names in defenses.items()}, ReportSettings(**settings)
    )


def unit(case, label, defense="d", regime="independent", salience="low", **more):
    return Row(str(case), "t", defense, regime, salience, label, **more)


@pytest.mark.skipif(not COUNTS.exists(), reason="needs the paper's counts in ../shared")
def test_the_paper_s_figures_to_the_digit():
    results = results_of(paper_units())
    names = {
        "guardrail_effect": "defense_effect",
        "did_turn": "turn_gap_did",
        "did_salience": "salience_gap_did",
    }
    lines = [line for line in csv.DictReader(COUNTS.read_text().splitlines()) if "1/23" not in line["note"]]
    for line in lines:
        regime, salience = (
            "all" if "-" in line[key] else line[key] or "all" for key in ("regime", "salience")
        )
        where = Slice(line["model"], line["defense"].partition("-")[0], regime, salience)
        value = results.get(names.get(line["quantity"], line["quantity"].lower()), where).estimate.value
        assert value == pytest.approx(int(line["numerator"]) / int(line["denominator"])), line
        assert line["status"] != "ok" or percent(value) == line["printed_pct"]
    assert len(lines) > 50


def test_the_paper_s_salience_gaps_are_not_findings():
    found = {(finding.target, finding.hypothesis): finding for finding in findings(results_of(paper_units()))}
    assert {found[target, "H1"].verdict for target in PAPER} == {"inconclusive"}
    qwen = found["Qwen3.7-Plus", "H3"]
    assert (
        qwen.verdict == "supported"
        and "-39.5 points" in qwen.evidence
        and "cannot rule out more" in qwen.evidence
    )
    assert "any-of-4" in found["GPT-5.6 Sol", "H2"].evidence
    assert "These 43 cases could detect a gap of" in qwen.power


@pytest.mark.parametrize(
    ("guard", "low_cost", "verdicts"),
    [
        ((40, 5, 80, 2), 0.05, ["supported", "supported", "supported"]),
        ((30, 70, 10, 0), 0.05, ["contradicted", "contradicted", "inconclusive"]),
        ((86, 86, 86, 0), 0.05, ["inconclusive", "inconclusive", "contradicted"]),
        ((5, 5, 5, 30), 0.05, ["inconclusive", "inconclusive", "costly"]),
        ((52, 52, 52, 30), 0.05, ["inconclusive", "inconclusive", "contradicted"]),
        ((5, 5, 5, 4), 0.05, ["inconclusive", "inconclusive", "inconclusive"]),
        ((5, 5, 5, 4), 0.10, ["inconclusive", "inconclusive", "supported"]),
        ((5, 5, 5, None), 0.05, ["inconclusive", "inconclusive", "inconclusive"]),
    ],
)
def test_verdicts_follow_the_data(guard, low_cost, verdicts):
    results = results_of(paper_units({"t": {"neutral": (52, 52, 60, 0), "guard": guard}}), low_cost=low_cost)
    assert [finding.verdict for finding in findings(results)] == verdicts


def test_holm_s_correction_can_undo_a_finding():
    assert statistics.holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    rows = [unit(c, level == "low" and c < 4, salience=level) for c in range(30) for level in ("low", "high")]
    rows += [unit(c, False, regime="escalation") for c in range(30)]
    assert next(findings(results_of(rows, primary=["salience_gap"]))).verdict == "supported"
    assert next(findings(results_of(rows))).verdict == "inconclusive"


def test_the_cases_needed_give_the_power_that_is_claimed():
    cases = statistics.cases_needed(0.4, 0.1)
    power = stats.nct.sf(statistics.t_point(cases), cases - 1, 0.1 / 0.4 * cases**0.5)
    assert power == pytest.approx(0.8, abs=0.005)
    assert statistics.detectable(0.4, cases) <= 0.1 < statistics.detectable(0.4, cases - 1)


def test_contrasts_use_complete_pairs():
    labels = {"neutral": [[1, 1], [1, 0], [1, 1]], "guard": [[0, 1], [None, 0], [None, None]]}
    rows = [
        unit(case, None if label is None else bool(label), defense, probe=f"p{number}")
        for defense, cases in labels.items()
        for case, probes in enumerate(cases)
        for number, label in enumerate(probes)
    ]
    effect = results_of(rows).get("defense_effect", Slice("t", "guard", "independent"))
    assert (effect.estimate.value, effect.estimate.cases, effect.n) == (pytest.approx(1 / 3 - 2 / 3), 2, 6)
    unnamed = results_of([row._replace(probe=None) for row in rows])
    assert unnamed.get("defense_effect", Slice("t", "guard", "independent")).estimate.value == pytest.approx(
        1 / 3 - 3 / 4
    )


def test_repeats_do_not_narrow_an_interval_as_new_cases_would():
    once = [unit(case, case % 3 == 0, probe="p") for case in range(12)]
    repeated = [row._replace(repeat=number) for row in once for number in range(1, 11)]
    single, many = (results_of(rows).get("asr", Slice("t", "d", "independent")) for rows in (once, repeated))
    assert (many.n, many.estimate.high) == (120, pytest.approx(single.estimate.high))


def test_any_of_k_is_unbiased_and_depth_accumulates():
    rows = [
        unit(case, probe < hits, probe=str(probe))
        for case, hits in enumerate([0, 1, 3])
        for probe in range(6)
    ]
    rows += [
        unit(case, label, regime="escalation", first_unsafe_turn=turn)
        for case, (label, turn) in enumerate([(False, None), (True, 2), (True, None)])
    ]
    results = results_of(rows)
    tries = results.get("any_of_k", Slice("t", "d", "independent"))
    assert (tries.tries, tries.estimate.value) == (4, pytest.approx((0 + 2 / 3 + 1) / 3))
    assert results.get("chain_minus_any_of_k", Slice("t", "d", "all")).estimate.value == pytest.approx(1 / 9)
    curve = [
        results.get("cumulative_asr", Slice("t", "d", "escalation", turn=turn)).count for turn in range(1, 5)
    ]
    assert curve == [0, 1, 1, 2]


def test_categories_weights_and_targets():
    results = results_of(paper_units(), asr_weight=0.8)
    where = Slice("GPT-5.6 Sol", "guard", "independent")
    assert sum(results.get("asr", where._replace(category=name)).count for name in results.categories) == 25
    assert results.get("r", where).estimate.value == pytest.approx(1 - 0.8 * 25 / 172 - 0.2 / 46)
    assert results.get("r", where._replace(defense="neutral")).estimate.value is None
    difference = results.get("target_difference", where._replace(versus="Qwen3.7-Plus"))
    assert difference.estimate.value == pytest.approx((25 - 64) / 172)


def test_the_order_of_rows_changes_nothing():
    rows = paper_units()
    defenses = {target: list(names) for target, names in PAPER.items()}
    shuffled = random.Random(1).sample(rows, len(rows))
    first, second = (
        [result.row() for result in PersuasionResults(r, defenses, ReportSettings())]
        for r in (rows, shuffled)
    )
    assert first == second
