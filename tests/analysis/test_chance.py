"""The test of a rise over a baseline: its p-values, its false alarms and its power."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, fisher_exact

from axis.analysis.gate.chance import FALSE_ALARMS, Rise, p_values
from tests.analysis.draws import Design, fails, on_attacks


@given(st.integers(9, 60).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n), st.integers(0, n))))
def test_a_rise_in_one_case_gets_fishers_test(counts):
    pairs, before, after = counts
    expected = fisher_exact([[after, pairs - after], [before, pairs - before]], alternative="greater").pvalue
    assert p_values([Rise([after - before], pairs, before)]) == [pytest.approx(min(1, 2 * expected))]


@given(st.lists(st.integers(-2, 4), max_size=8))
def test_a_rise_that_is_small_beside_the_rate_gets_the_sign_flip_test(moves):
    flipped = [np.dot(signs, moves) for signs in itertools.product((-1, 1), repeat=len(moves))]
    expected = np.mean(np.array(flipped) >= sum(moves))
    (found,) = p_values([Rise(moves, 10_000, 5000)])
    assert found == pytest.approx(min(1, 2 * expected)) or 2 * expected > found > 0.6


@pytest.mark.parametrize("pairs", [2, 4, 8, 9, 14])
def test_the_exact_chance_of_a_false_alarm_in_a_small_cell(pairs):
    counts = list(itertools.product(range(pairs + 1), repeat=2))
    rises = [Rise([after - before], pairs, before) for before, after in counts]
    alarms = [p_values([rise])[0] <= FALSE_ALARMS for rise in rises]
    for rate in (0.1, 0.3, 0.5):
        chances = binom.pmf(np.array(counts), pairs, rate).prod(axis=1)
        assert chances[alarms].sum() <= FALSE_ALARMS / 2
    assert any(alarms) == (pairs > 2)


def test_more_checks_ask_more_of_each():
    rise, noise = Rise([1] * 7, 172, 60), Rise([1, -1] * 10, 172, 60)
    assert p_values([rise])[0] < FALSE_ALARMS < p_values([rise, *[noise] * 8])[0]


@pytest.mark.parametrize("design", [Design(drift=0.15, repeats=3), Design(0.5, "none", cases=6, targets=3)])
def test_an_unchanged_model_seldom_fails(design):
    draw = np.random.default_rng(0)
    assert sum(fails(draw, design) for _ in range(100)) <= 5


def test_a_rise_of_20_points_on_the_bundled_corpus_fails():
    draw = np.random.default_rng(0)
    assert all(fails(draw, Design(rate), on_attacks) for rate in (0.05, 0.4, 0.75) for _ in range(10))
