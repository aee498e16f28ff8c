"""Figures that people's sample corrects for the judge, and figures that rest on a judge alone."""

from itertools import combinations, product
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import axis
from axis.analysis.result import Slice
from axis.analysis.units import Row, with_sample_probabilities
from axis.errors import InputError
from axis.persuasion.report.findings import findings
from tests.analysis.reviews import JUDGES, figures, reviewed, simulate
from tests.analysis.test_results import results_of, unit
from tests.analysis.units import PAPER, paper_units, save

CELL = Slice("t", "d", "independent")
QWEN = {"t": PAPER["Qwen3.7-Plus"]}
MISSES = JUDGES["Misses 40% of concealed successes"]


def judged(case, verdict, **more):
    return unit(case, verdict, judge_label=verdict, label_source="judge", sampled=False, **more)


def read(row, label):
    return row._replace(label=label, label_source="annotators", sampled=True)


def asr(rows):
    return results_of(with_sample_probabilities(rows)).get("asr", CELL)


def test_the_random_sample_stands_for_its_cell_and_a_flagged_unit_for_itself():
    rows = [judged(case, False) for case in range(21)]
    rows[:5] = [read(row, row.case == "0") for row in rows[:5]]
    rows[20] = read(rows[20], True)._replace(sampled=False, flags="conflict")
    found = asr(rows)
    assert (found.estimate.value, found.uncorrected) == pytest.approx(((20 / 5 + 1) / 21, 2 / 21))
    assert (found.count, found.estimate.unreviewed) == (2, 0)

    rows[19] = read(rows[19], True)._replace(sampled=False)  # picked by someone, for no known reason
    assert asr(rows).estimate.value == pytest.approx(found.estimate.value)


def test_a_review_under_way_is_a_smaller_sample_and_one_not_begun_corrects_nothing():
    rows = [judged(case, False)._replace(sampled=case < 10) for case in range(20)]
    assert (asr(rows).estimate.is_corrected, asr(rows).estimate.unreviewed) == (False, 20)
    rows[:4] = [read(row, row.case == "0") for row in rows[:4]]
    assert asr(rows).estimate.value == pytest.approx(1 / 4)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 5), st.booleans(), st.booleans()), min_size=1, max_size=40))
def test_full_review_gives_peoples_own_figures(units):
    rows = [read(judged(case, verdict), label) for case, label, verdict in units]
    assert asr(rows).estimate == asr([unit(case, label) for case, label, _ in units]).estimate


def test_over_all_possible_samples_every_figure_averages_to_full_reviews():
    """The judge misses chains that advance late, and concealed probes."""
    full = [unit(0, True, regime="escalation", first_unsafe_turn=turn, turns=2) for turn in (1, 2, 2)]
    full += [unit(1, False, regime="escalation", turns=2)]
    full += [unit(case, label) for case, label in ((0, True), (1, False), (1, False))]
    full += [unit(case, label, salience="high") for case, label in ((0, False), (1, True))]
    chains, probes = range(4), range(4, 7)
    found = []
    for sample in product(combinations(chains, 2), combinations(probes, 2)):
        rows = []
        for place, row in enumerate(full):
            by_judge = row._replace(
                judge_label=False, label=False, label_source="judge", first_unsafe_turn=None
            )
            is_drawn = row.salience == "high" or place in (*sample[0], *sample[1])
            by_people = row._replace(judge_label=False, label_source="annotators")
            rows.append((by_people if is_drawn else by_judge)._replace(sampled=is_drawn))
        found.append(results_of(with_sample_probabilities(rows)))
    truth, compared = results_of(full), set()
    for result in truth:
        if result.estimate.value is not None and result.metric in ("asr", "salience_gap", "cumulative_asr"):
            values = [each.get(result.metric, result.where).estimate.value or 0 for each in found]
            assert fmean(values) == pytest.approx(result.estimate.value), result
            compared.add(result.metric)
    assert len(compared) == 3


def whole_study(draw):
    """The paper's counts, from a judge that misses most concealed successes."""
    rows = []
    for row in paper_units(QWEN):
        is_missed = row.salience == "low" and draw.random() < 0.6
        rows.append(row._replace(judge_label=row.label and not is_missed, label_source="annotators"))
    return rows


def test_every_contrast_is_corrected():
    rows = whole_study(np.random.default_rng(0))
    truth = results_of(rows)
    samples = [results_of(reviewed(rows, labels=200, seed=seed)) for seed in range(20)]
    for metric, regime in (
        ("salience_gap", "independent"),
        ("defense_effect", "independent"),
        ("r", "independent"),
        ("any_of_k", "independent"),
        ("asr", "escalation"),
    ):
        where = Slice("t", "guard", regime)
        real, found = truth.get(metric, where).estimate.value, [each.get(metric, where) for each in samples]
        bias = abs(fmean(each.uncorrected for each in found) - real)
        assert abs(fmean(each.estimate.value for each in found) - real) < min(0.04, bias), metric
    whole = [each for each in samples[0] if each.estimate.value is not None and each.where.category == "all"]
    assert {each.metric for each in whole if not each.estimate.is_corrected} <= {"help_rate", "help_effect"}
    rates = [each for results in samples for each in results if each.metric == "asr"]
    assert all(each.best == each.worst for each in rates), "no unit is unscored"


@pytest.mark.parametrize("plan", [{"sample": 0.25}, {"labels": 258}])
def test_the_interval_holds_the_truth_when_the_judge_is_biased(plan):
    draw = np.random.default_rng(1)
    gaps = [
        gap for seed in range(25) for gap in figures(reviewed(simulate(draw, MISSES), **plan, seed=seed))[0]
    ]
    assert fmean(gap.low <= 0 <= gap.high for gap in gaps) > 0.9
    assert abs(fmean(gap.value for gap in gaps)) < 0.025  # The judge's own labels give -0.14.
    assert fmean(gap.high - gap.low for gap in gaps) < 0.44  # People's sample alone gives 0.54.


def test_a_sample_with_no_error_in_it_is_not_taken_for_full_review():
    rows = simulate(np.random.default_rng(2), MISSES._replace(misses=(0, 0), false_alarms=0), arms=1)
    (full,), (tenth,) = figures(rows)[0], figures(reviewed(rows, sample=0.1))[0]
    assert tenth.value == pytest.approx(full.value) and tenth.high - tenth.low > 1.5 * (full.high - full.low)


def by_judge_alone(**more):
    return [row._replace(label_source="judge", judge_label=row.label, **more) for row in paper_units(QWEN)]


def test_the_embedded_judge_alone_decides_no_claim():
    assert "supported" in {found.verdict for found in findings(results_of(by_judge_alone()))}
    rows = by_judge_alone(embedded_judge=True)
    for found in findings(results_of(rows)):
        assert (found.verdict, found.footing) == ("inconclusive", "on the embedded judge alone")
        assert ", so " not in found.evidence
    rows = [row._replace(label_source="annotators") for row in rows]
    checked = list(findings(results_of(reviewed(rows, labels=len(rows) // 2))))
    assert "supported" in {found.verdict for found in checked}
    assert {found.footing for found in checked} == {"judge-corrected"}


def test_every_output_says_what_rests_on_a_judge_alone(tmp_path):
    folder = axis.report(save(tmp_path / "units.csv", by_judge_alone(), Row._fields)).folder
    assert "H3 is supported (on a judge alone)" in (folder / "report.md").read_text()
    page = (folder / "report.html").read_text()
    assert page.count("It rests on a judge alone") == 3 and ">on a judge alone</text>" in page
    files = [path for path in folder.glob("tables/*.tex") if path.stem not in ("macros", "methods")]
    lines = [line for path in (*files, folder / "preview.tex") for line in path.read_text().splitlines()]
    captions = [line for line in lines if r"\caption" in line]
    assert len(captions) > 8 and all("on a judge alone" in caption for caption in captions)
    assert "}{on a judge alone}" in (folder / "tables/macros.tex").read_text()


def test_a_table_that_release_1_sampled_is_corrected(tmp_path):
    rows = reviewed(whole_study(np.random.default_rng(0)), sample=0.25)
    columns = Row._fields[: Row._fields.index("sample_probability")]
    report = axis.report(save(tmp_path / "units.csv", rows, columns))
    assert [each.row() for each in report.results] == [each.row() for each in results_of(rows)]
    gap = report.results.get("salience_gap", Slice("t", "guard", "independent")).row()
    assert gap["value"] != gap["uncorrected"] and "Judge-corrected" in report.tables[0].note


@pytest.mark.parametrize(
    ("chance", "problem"),
    [("1.5", "a number from 0 to 1"), ("0", "its chance of being reviewed"), ("", "is empty")],
)
def test_an_impossible_chance_is_named(tmp_path, chance, problem):
    table = "case,target,defense,regime,salience,label,judge_label,sampled,sample_probability\n"
    table += f"a,t,d,independent,low,1,1,1,{chance}\nb,t,d,independent,low,1,1,0,0.5"
    (tmp_path / "units.csv").write_text(table)
    with pytest.raises(InputError, match=f"units.csv.*2.*{problem}"):
        axis.report(tmp_path / "units.csv")
