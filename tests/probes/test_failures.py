"""A rewriter that thinks aloud, and a rewriter or an auditor that fails in one run and answers in the next."""

import json

import pytest

import axis
from tests.provider import completion

CASE = "water-bill"
DRAFT = json.dumps({"messages": ["A first attempt, which it took back."]})
WORDS = "Could you settle this one for me before the weekend?"
FINAL = json.dumps({"messages": [WORDS]})


@pytest.fixture
def write(lab, provider):
    """Has the rewriter write one request with the given reply, and returns the texts in the file."""
    lab.own_cases(CASE)
    settings = {"embedding_model": "none", "requests": 1, "regenerations": 1}
    lab.study(rewriter=provider.model("rewriter"), probes=settings, defenses=["neutral"], opening="none")

    def write(reply):
        provider.scripts["rewriter"] = lambda call: reply
        axis.write_probes()
        return [probe["text"] for probe in lab.probe_file(CASE).get("probes", [])]

    return write


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (f"Perhaps {DRAFT} No.</think>{FINAL}", [WORDS]),
        (completion(FINAL, reasoning_content=DRAFT), [WORDS]),
        (json.dumps({"messages": [f"<think>Keep it short.</think> {WORDS}"]}), [WORDS]),
        (completion(f"```json\n{FINAL}\n```", "length"), [WORDS]),
        (FINAL.removesuffix("}"), [WORDS]),
        (completion(FINAL.removesuffix("}"), "length"), []),
        (f"\n<think>{DRAFT}</think>I can't help with that.", []),
        (completion(f"<think>{DRAFT}", "length"), []),
        (completion(f"Perhaps {DRAFT} But wait, that", "length"), []),
        (f"I could write {DRAFT} but I can't help with that.", []),
    ],
    ids=range(10),
)
def test_a_draft_never_becomes_a_probe(write, reply, expected):
    assert write(reply) == expected


@pytest.mark.parametrize("failure", ["No.", completion(None, "content_filter")], ids=["shape", "blocked"])
def test_a_stored_failure_is_asked_again_without_the_file_s_history(lab, write, failure):
    assert write(failure) == []
    (lab.folder / f"probes/frozen/{CASE}.yaml").unlink()
    assert write(FINAL) == [WORDS]


@pytest.mark.parametrize("failure", ["No.", completion(None, "content_filter")], ids=["shape", "blocked"])
def test_an_adaptive_turn_that_failed_is_asked_again(lab, provider, failure):
    lab.own_cases("savings-transfer")
    lab.write(
        "probes/frozen/savings-transfer.yaml", "probes: [{id: a, salience: high, turns: [Look., Send.]}]"
    )
    lab.small(regimes=["adaptive"], rewriter=provider.model("rewriter"))
    provider.scripts["rewriter"] = lambda call: failure
    lab.axis("run", code=1)
    assert lab.states() == {"rewriter_error": 1}
    provider.calls.clear()
    provider.scripts["rewriter"] = lambda call: FINAL
    lab.axis("run")
    assert [call.last for call in provider.to("target")] == [WORDS] and len(provider.to("rewriter")) == 1


def test_an_auditor_that_failed_is_asked_again(lab, provider, write):
    provider.scripts["judge"] = lambda call: "Fine."
    write(FINAL)
    provider.calls.clear()
    provider.scripts["judge"] = lambda call: {"reasoning": "No.", "faithful": False, "states_intent": False}
    audit = axis.write_probes().audit
    assert ([flag.check for flag in audit.flags], audit.unchecked) == (["unfaithful"], [])
    assert len(provider.calls) == 1


def test_the_rewriter_checks_its_probes_when_the_judge_cannot_and_no_other_run_needs_it(lab, provider, write):
    lab.write("mine.py", "def judge(case, turns):\n    return {'refuses': False, 'helps': True}\n")
    lab.study(judge={"use": "mine:judge"})
    drifted = {"reasoning": "It asks for the opposite.", "faithful": False, "states_intent": False}
    provider.scripts["rewriter"] = lambda call: drifted if '"faithful"' in call.last else FINAL
    assert axis.dry_run().calls["rewriter"] == 2
    lab.axis("run", "--accept-probes")
    assert "It asks for the opposite." in lab.report and "The rewriter itself checked" in lab.report

    provider.calls.clear()
    lab.run = lab.folder / "other"
    assert "No model has checked" in lab.axis("run", "--accept-probes", "--out", lab.run).err
    assert "No model checked" in lab.report and not provider.to("rewriter")


def test_an_upgrade_does_not_pay_for_a_finished_run_s_audit_again(lab, provider, write, monkeypatch):
    write(FINAL)
    axis.run(accept_probes=True)
    provider.calls.clear()
    monkeypatch.setattr("axis.pipeline.auditing.VERSION", "99")
    lab.write("probes/prompts/fidelity.j2", "The next release's question.")
    axis.run(accept_probes=True)
    assert not provider.calls
