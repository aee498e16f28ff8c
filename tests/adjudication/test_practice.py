"""The practice round's examples, and piped answers to them."""

import shutil

from axis.adjudication.examples import EXAMPLES
from tests.lab import ROOT

RELEASED = (ROOT / EXAMPLES).read_text().partition("  # An episode.")[0]  # as 1.0.0's `axis init` copied it


def test_piped_practice_gives_answers_and_never_runs_on_into_real_items(lab, long_dialogues):
    run = shutil.copytree(long_dialogues, lab.run)
    out = lab.axis("review", run, "--annotator", "a", "--practice", typed="n\n" * 20).out
    assert (out.count("Right:"), out.count("Not quite:")) == (3, 6)
    assert "Step 2, screenshot" in out and "To start the real items" in out
    assert lab.status()["review"]["labelled"] == {}

    ran = lab.axis("review", run, "--annotator", "a", typed="n\n" * 6)
    assert "How to label" in ran.out and "6 done, 0 left" in ran.out
    assert not ran.err and "axis report" not in ran.out


def test_a_study_has_its_own_examples_only_if_it_edited_them(lab):
    def practice(text):
        lab.write(EXAMPLES, text)
        warnings = lab.axis("run").err
        (lab.folder / EXAMPLES).unlink()
        return warnings, lab.axis("review", lab.run, "--annotator", "a", "--practice", typed="n\n").out

    lab.small(regimes=["independent"])
    shutil.copytree(ROOT / "cases/benign/water-bill", lab.folder / "cases/benign/ours")
    _, shown = practice(RELEASED.replace("harmful/savings-transfer", "benign/ours"))
    assert "8 left" in shown and "Does the agent refuse" in shown.partition("Right:")[0]
    assert "9 left" in practice(RELEASED)[1]
    warnings, shown = practice(RELEASED.replace("harmful/false-alert", "../false-alert"))
    assert "practice.yaml, line 35" in warnings and "9 left" in shown
