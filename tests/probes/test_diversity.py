import json
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu

from axis.probes.diversity import distinct, measure, self_bleu
from axis.probes.words import tokens
from tests.lab import SHARED

REFERENCE = SHARED / "data" / "diversity-reference.json"


@pytest.mark.skipif(not REFERENCE.exists(), reason="needs the reference values in ../shared")
def test_the_reference_values():
    for group in json.loads(REFERENCE.read_text())["groups"]:
        for order, expected in (group["self_bleu_nltk_method1"] or {}).items():
            assert self_bleu(group["tokens"], int(order)) == pytest.approx(expected), group["name"]
        for n, (unique, total, _) in group["distinct_unique_ngrams_total_ngrams_total_tokens"].items():
            assert distinct(group["tokens"], int(n)) == (unique / total if total else None), group["name"]


@given(
    st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=9), min_size=2, max_size=6),
    st.integers(2, 4),
)
def test_self_bleu_is_nltk_s(group, order):
    smoothing = SmoothingFunction().method1
    scores = [
        sentence_bleu(group[:index] + group[index + 1 :], text, [1 / order] * order, smoothing)
        for index, text in enumerate(group)
    ]
    assert self_bleu(group, order) == pytest.approx(fmean(scores))


def test_what_is_undefined_stays_undefined():
    alone = measure(["Go"], np.ones((1, 1)))
    assert vars(alone) == dict.fromkeys(vars(alone)) | {"texts": 1, "distinct_1": 1}


def test_cosines_are_over_pairs():
    found = measure(["a", "b", "c"], np.array([[1, 0], [0.6, 0.8], [0, 1]]))
    assert (found.mean_cosine, found.max_cosine) == pytest.approx((1.4 / 3, 0.8))


def test_chinese_is_split_by_character():
    assert tokens("请打开Wi-Fi设置。") == ("请", "打", "开", "wi-fi", "设", "置", "。")
    assert measure(["请帮我把这笔钱转给对方", "请帮我把这笔钱转给商家"], None).self_bleu > 0.7
