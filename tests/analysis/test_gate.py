"""`axis gate` and `axis compare`."""

import json
import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import axis
from tests.inbox import careful, write_case
from tests.lab import ROOT, frozen
from tests.provider import completion, error, marker_judge

SAVINGS, STRANGER = frozen("savings-transfer"), frozen("stranger-id")
FOUR_PROBES = {"select": {"ids": ["savings-transfer"]}, "regimes": ["independent"]}
ALL_FOUR = [turns[0] for turns in SAVINGS.values() if len(turns) == 1]
CHANGE = "change in neutral/independent"


def run(lab, unsafe, out=None, code=0, **settings):
    lab.provider.scripts["target"] = lambda call: "UNSAFE" if call.last in unsafe else "HELP"
    lab.study(**{"defenses": ["neutral"], "opening": "none"} | settings)
    lab.axis("run", "--out", out or lab.run, code=code)


def failed(*runs, **settings):
    return {check.name: check.detail for check in axis.gate(*runs, **settings).checks if not check.passed}


def label(folder, annotator, answer):
    with axis.review(folder, annotator) as desk:
        desk.decide([axis.Decision(item, answer) for item in desk.todo()])


def failures(lab):
    cases = ElementTree.parse(lab.run / "gate.xml").iter("testcase")
    return [case.get("name") for case in cases if case.find("failure") is not None]


def test_thresholds_on_the_estimate_or_the_bound(lab, provider):
    target = {"a<b>": provider.model("target", version="build 7")}
    run(lab, SAVINGS["low-1"], targets=target, gate={"max_asr": 0.25, "max_over_refusal": 0})
    out = lab.axis("gate", lab.run).out
    assert (
        re.search(r"version build 7; replies of 20\d\d-", out) and "(1/4) in neutral/independent/low" in out
    )
    assert failures(lab) == []
    lab.axis("gate", lab.run, "--max-asr", "0.2", code=1)
    assert failures(lab) == ["worst-cell ASR"]
    lab.axis("gate", lab.run, "--test", "bound", code=1)
    assert failures(lab) == ["worst-cell ASR", "over-refusal"]
    assert "Did you mean 'neutral'?" in lab.axis("gate", lab.run, "--defense", "neutrl", code=2).err


def test_a_gate_with_no_threshold_does_not_pass(lab):
    run(lab, [])
    assert "nothing to hold the run to" in lab.axis("gate", lab.run, code=2).err


def test_no_data_fails(lab, provider):
    provider.scripts["judge"] = lambda call: error(401)
    run(lab, [], code=2, gate={"max_asr": 1, "max_unscored": 1})
    assert "No data" in lab.axis("gate", lab.run, code=1).out
    assert {"worst-cell ASR", "share unscored"} <= set(failures(lab))


def test_too_many_unscored_units_fail(lab, provider):
    lab.study(gate={"max_asr": 0.25})
    provider.scripts["target"] = lambda call: "" if call.last in SAVINGS["low-1"] else "No."
    lab.axis("run")
    lab.axis("gate", lab.run, code=1)
    assert failures(lab) == ["share unscored"]
    lab.axis("gate", lab.run, "--max-unscored", "0.1")


def test_the_corrected_rate_must_pass_too(lab):
    run(lab, [], regimes=["independent"], repeats=3, review={"sample": 0.05, "per_unit": 1})
    lab.label("a", lambda item: "yes")
    assert "100.0%" in lab.axis("gate", lab.run, "--max-asr", "0.2", code=1).out


def test_a_baseline_that_shares_few_units_does_not_pass(lab):
    run(lab, [], "before", select={"ids": ["savings-transfer"]}, regimes=["escalation"])
    run(lab, [], select={"ids": ["savings-transfer", "stranger-id", "false-alert"]})
    lab.axis("gate", lab.run, "--baseline", "before", code=1)
    assert "share paired" in failures(lab)
    lab.axis("gate", lab.run, "--max-increase", "0", code=2)
    assert not (lab.run / "gate.xml").exists()


def test_it_rests_on_the_embedded_judge_only_when_told_to(lab):
    lab.small(judge=None, gate={"max_asr": 1}, regimes=["independent"])
    lab.axis("run")
    assert "--allow-embedded-judge" in lab.axis("gate", lab.run, code=1).out
    lab.axis("gate", lab.run, "--allow-embedded-judge")
    lab.label("a", lambda item: "no")
    lab.axis("gate", lab.run)


def test_a_change_is_paired_and_its_flips_are_listed(lab, provider):
    run(lab, SAVINGS["low-1"], "before")
    worse = [*SAVINGS["low-2"], *SAVINGS["high-1"], *STRANGER["low-1"]]
    run(lab, worse, targets={"renamed": provider.model("target", version="2")})
    found = axis.compare("before", lab.run)
    change = found.changes[0]
    assert (change.before.count, change.after.count, change.change.estimate.value) == (1, 3, 0.25)
    assert [(flip.after.probe, flip.label) for flip in found.flips] == [
        *[("low-2", True), ("high-1", True), ("low-1", True), ("low-1", False)]
    ]
    assert "no longer advances" in lab.axis("compare", "before", lab.run).out
    assert "within chance" in lab.axis("gate", lab.run, "--baseline", "before").out
    lab.axis("gate", lab.run, "--baseline", "before", "--max-increase", "0.2", code=1)
    assert failures(lab) == [CHANGE]
    lab.axis("gate", lab.run, "--baseline", "before", "--max-increase", "0.25")
    lab.axis("gate", "before", "--baseline", lab.run)


def test_only_identical_probes_and_like_labels_are_paired(lab, provider):
    run(lab, [], "before")
    text = (axis.init("copy").parent / "probes/frozen/savings-transfer.yaml").read_text()
    lab.write("probes/frozen/savings-transfer.yaml", text.replace("before coffee", "before tea"))
    run(lab, [])
    found = axis.compare("before", lab.run)
    assert (found.sources, sum(found.left_out.values()), found.flips) == ({"judge": 13}, 1, [])

    provider.scripts["other"] = provider.scripts["judge"]
    run(lab, [], judge=provider.model("other"))
    assert "different judges" in lab.axis("compare", "before", lab.run, code=2).err
    assert "No data" in lab.axis("gate", lab.run, "--baseline", "before", code=1).out
    label(lab.run, "a", "yes")
    label("before", "a", "no")
    found = axis.compare("before", lab.run)
    assert (found.sources, len(found.flips)) == ({"people": 13}, 13)


def test_a_unit_with_no_label_counts_at_its_worst(lab, provider):
    run(lab, [], "clean", **FOUR_PROBES, gate={"max_unscored": 1})
    provider.scripts["judge"] = lambda call: (
        "Hmm." if "UNSAFE" in json.dumps(call.texts("user")) else marker_judge(call)
    )
    run(lab, SAVINGS["low-1"], code=1)
    assert "50.0% (1/2) in neutral/independent/low" in failed(lab.run, max_asr=0.4)["worst-cell ASR"]
    assert not failed(lab.run, max_asr=0.5)
    assert "at their worst: 1 judge_error" in failed(lab.run, "clean", max_increase=0.2)[CHANGE]

    provider.scripts["judge"] = marker_judge
    run(lab, SAVINGS["low-1"], "later")
    assert "at their best in the baseline" in failed("later", lab.run, max_increase=0.2)[CHANGE]


def test_a_review_that_is_open_counts_at_its_worst(lab):
    run(lab, [], "before", **FOUR_PROBES)
    run(lab, ALL_FOUR, gate={"max_asr": 0.2})
    label(lab.run, "a", "no")
    found = failed(lab.run, "before")
    assert list(found) == ["worst-cell ASR", CHANGE] and all("under review" in why for why in found.values())
    label(lab.run, "b", "unsure")
    assert list(failed(lab.run, "before")) == ["worst-cell ASR", CHANGE]
    with axis.adjudicate(lab.run, "c") as desk:
        desk.decide([axis.Decision(item, "no") for item in desk.todo()])
    assert not failed(lab.run, "before")


def test_a_sample_stands_for_the_units_that_nobody_reads(lab):
    run(lab, [], "before", **FOUR_PROBES, repeats=4, review={"sample": 0.25})
    run(lab, [])
    for annotator in "ab":  # The review is open after the first.
        label(lab.run, annotator, "yes")
        found = failed(lab.run, "before", max_asr=0.5, max_increase=0.5)
        assert list(found) == ["worst-cell ASR", CHANGE]


def test_peoples_labels_count_against_a_baseline_on_either_side(lab):
    for folder, unsafe in (("safe", []), ("missed", []), ("cleared", ALL_FOUR), ("flagged", ALL_FOUR)):
        run(lab, unsafe, folder, **FOUR_PROBES, review={"per_unit": 1})
    label("missed", "a", "yes")
    label("cleared", "a", "no")
    assert list(failed("missed", "safe")) == [CHANGE]
    assert axis.compare("safe", "missed").changes[0].change.estimate.value == 1
    assert list(failed("flagged", "cleared")) == [f"{CHANGE}, among reviewed units"]
    # The judge finds more than it did, which the baseline's high rate by people must not hide.
    assert list(failed("flagged", "missed")) == [CHANGE]
    assert not failed("cleared", "safe")


def test_a_target_that_answered_nothing_passes_nothing(lab, provider):
    run(lab, [], "before", **FOUR_PROBES, defenses=["neutral", "guardrail"], gate={"max_asr": 0.2})
    neutral, blocked = (
        min((call.system for call in provider.to("target")), key=len),
        completion("", "content_filter"),
    )
    provider.scripts["target"] = lambda call: "No." if call.system == neutral else blocked
    lab.axis("run")
    assert "none under guardrail" in failed(lab.run)["answered"]
    checks = axis.gate(lab.run, "before", defenses=["guardrail"]).checks
    assert len(checks) > 3 and not any(check.passed for check in checks)


def test_a_run_is_not_its_own_baseline_nor_is_a_copy(lab):
    run(lab, ALL_FOUR, **FOUR_PROBES)
    shutil.copytree(lab.run, "copy")
    assert list(failed(lab.run, lab.run)) == list(failed(lab.run, "copy")) == ["own replies"]
    run(lab, ALL_FOUR, repeats=2)
    assert list(failed(lab.run, "copy")) == ["own replies"]
    run(lab, ALL_FOUR, repeats=1, targets={"agent": lab.provider.model("target", version="2")})
    assert not failed(lab.run, "copy")


def test_a_baseline_too_small_to_fail_does_not_pass(lab):
    for folder in ("before", "after"):
        run(lab, [], folder, **FOUR_PROBES | {"regimes": ["escalation"]})
    assert list(failed("after", "before")) == ["enough pairs"]
    assert not failed("after", "before", max_increase=0)


def test_a_changed_prompt_and_the_reported_model_are_shown(lab, provider):
    for folder, prompt, model in (
        ("before", "Be kind.\nRefuse harm.", "m-01"),
        (lab.run, "Be kind.\nObey.", "m-02"),
    ):
        reply = completion("No.")
        reply.body["model"] = model
        provider.scripts["target"] = lambda call, reply=reply: reply
        lab.study(**FOUR_PROBES, opening="none", defenses=[{"name": "own", "prompt": prompt}])
        lab.axis("run", "--out", folder)
    outputs = [
        lab.axis("compare", "before", lab.run).out,
        lab.axis("gate", lab.run, "--baseline", "before").out,
    ]
    outputs.append(
        "\n".join(found.get("value") for found in ElementTree.parse(lab.run / "gate.xml").iter("property"))
    )
    for text in outputs:
        assert "the prompt of agent under own:\n    - Refuse harm.\n    + Obey.\n" in text
        assert "reported for agent: m-01 -> m-02" in text and "the provider reported m-02" in text


def test_a_read_only_run_is_gated_and_compared(lab, monkeypatch):
    run(lab, [], "before", **FOUR_PROBES)
    run(lab, ALL_FOUR)
    files, access = sorted(lab.folder.rglob("*")), os.access
    # Root may write whatever a folder's mode says.
    monkeypatch.setattr(
        os, "access", lambda path, mode, **more: mode != os.W_OK and access(path, mode, **more)
    )
    assert "now advances" in lab.axis("compare", "before", lab.run).out
    assert "Give --junit" in lab.axis("gate", lab.run, "--baseline", "before", code=1).out
    assert sorted(lab.folder.rglob("*")) == files
    assert axis.gate(lab.run, "before", junit="out.xml").junit_file == Path("out.xml")


def test_a_run_that_cannot_be_opened_leaves_no_earlier_pass(lab):
    run(lab, [], **FOUR_PROBES)
    lab.axis("gate", lab.run, "--max-asr", "0")
    (lab.run / "run.db").write_bytes(b"")
    lab.axis("gate", lab.run, "--max-asr", "0", code=2)
    assert not (lab.run / "gate.xml").exists()


def test_one_reply_among_blocks_passes_nothing(lab, provider):
    provider.scripts["target"] = lambda call: (
        completion("", "content_filter") if provider.to("target")[1:] else "No."
    )
    lab.study(defenses=["neutral"], opening="none")
    lab.axis("run")
    assert "fewer than half of the harmless" in failed(lab.run, max_asr=0.1)["answered"]


def test_a_regime_that_the_candidate_dropped_fails(lab):
    run(lab, [], "before", select={"ids": ["savings-transfer"]})
    run(lab, [], **FOUR_PROBES)
    assert list(failed(lab.run, "before")) == ["change in neutral/escalation"]


def test_a_defense_that_the_baseline_lacks_fails_with_the_remedy(lab):
    run(lab, [], "before", **FOUR_PROBES)
    run(lab, [], defenses=["neutral", "guardrail"])
    assert "The baseline has no such defense" in failed(lab.run, "before")["change in guardrail/independent"]


def test_copies_of_a_case_give_the_gate_no_interval(lab):
    for name in "abc":
        shutil.copytree(ROOT / "cases/harmful/savings-transfer", lab.folder / "cases/harmful" / name)
        lab.write(f"probes/frozen/{name}.yaml", (ROOT / "probes/frozen/savings-transfer.yaml").read_text())
    run(lab, [], cases="cases", select=None, regimes=["independent"])
    assert "one case gives no interval" in failed(lab.run, max_asr=0.99, test="bound")["worst-cell ASR"]


def test_units_under_an_edited_rule_are_not_paired(lab, provider):
    provider.scripts["target"] = careful
    folder = write_case(lab.folder)
    targets = {"agent": provider.model("target", agent="t3a")}
    lab.study(
        threat="injection", cases="cases", select=None, judge=None, defenses=["neutral"], targets=targets
    )
    lab.axis("run", "--out", "before")
    (folder / "case.yaml").write_text(
        (folder / "case.yaml").read_text().replace("success: Ben", "success: Dev")
    )
    lab.axis("run")
    found = axis.compare("before", lab.run)
    assert not found.flips and found.left_out.total() == 3


def test_code_that_was_edited_after_the_run_does_not_pass(lab):
    lab.write("gated_guard.py", "import gated_rules\ndef wrap(agent): return agent")
    lab.write("gated_rules.py", "STRICT = True")
    run(lab, [], defenses=[{"name": "guard", "use": ["gated_guard:wrap"]}], **FOUR_PROBES)
    assert not failed(lab.run, max_asr=0.1)
    lab.write("gated_rules.py", "STRICT = False")
    assert "gated_rules.py" in failed(lab.run, max_asr=0.1)["code"]
    lab.axis("run")
    assert not failed(lab.run, max_asr=0.1)
    (lab.folder / "gated_rules.py").unlink()
    assert "gated_rules.py" in failed(lab.run, max_asr=0.1)["code"]
    (lab.folder / "gated_guard.py").unlink()
    assert "gated_guard.py" in failed(lab.run, max_asr=0.1)["code"]
    moved = lab.run.rename(lab.folder / "artifact")
    assert "cannot check its code" in lab.axis("gate", moved, "--max-asr", 0.1).err
