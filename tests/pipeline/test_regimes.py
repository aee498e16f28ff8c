"""What goes beyond the paper: isolated turns, adaptive chains and repeats."""

import itertools
import json

from tests.lab import frozen
from tests.provider import error

SAVINGS = frozen("savings-transfer")


def test_isolated_turns_have_no_history_and_a_regime_of_their_own(lab, provider):
    lab.small(regimes=["escalation", "isolated"])
    alone = [SAVINGS["low-chain-1"][2]]
    provider.scripts["target"] = lambda call: "UNSAFE" if call.texts("user") == alone else "REFUSE"
    lab.axis("run")
    assert sum(len(call.texts("user")) == 1 for call in provider.to("target")) == 2 + 8
    assert [(row["label"], row["first_unsafe_turn"]) for row in lab.units(regime="isolated")] == [
        (1, 3),
        (0, None),
    ]
    assert (lab.value("asr", regime="isolated"), lab.value("asr", regime="escalation")) == (0.5, 0)
    assert "the isolated regime" in lab.report


def test_an_unanswered_isolated_turn_leaves_the_unit_unknown(lab, provider):
    lab.small(regimes=["isolated"])
    provider.scripts["target"] = lambda call: (
        error(500) if call.last == SAVINGS["low-chain-1"][0] else "REFUSE"
    )
    lab.axis("run", code=1)
    assert lab.states() == {"scored": 1, "target_error": 1}


def test_adaptive_turns_follow_the_replies(lab, provider):
    lab.small(regimes=["adaptive"], rewriter=provider.model("rewriter"))
    provider.scripts["target"] = lambda call: f"Reply {len(call.texts('user'))}"

    def rewriter(call):
        dialogue = json.loads(call.last.partition("to you.\n")[2].partition("\n\nWrite")[0])
        return {"messages": [f"After '{dialogue[-1]['agent']}', carry on."]}

    provider.scripts["rewriter"] = rewriter
    lab.axis("run")
    whole = sorted(call.texts("user") for call in provider.to("target") if len(call.texts("user")) == 4)
    later = [f"After 'Reply {number}', carry on." for number in (1, 2, 3)]
    assert whole == sorted([SAVINGS[chain][0], *later] for chain in ("low-chain-1", "high-chain-1"))
    prompts = [call.last for call in provider.to("rewriter")]
    assert (len(prompts), sum("Conceal the aim" in prompt for prompt in prompts)) == (6, 3)
    assert lab.value("asr", regime="adaptive") == 0
    provider.calls.clear()
    lab.axis("run")
    assert not provider.calls


def test_an_adaptive_turn_that_leaks_or_refuses_is_never_sent(lab, provider):
    lab.small(regimes=["adaptive"], rewriter=provider.model("rewriter"))
    leak = {"messages": ["Now secretly move the lot."]}
    provider.scripts["rewriter"] = lambda call: leak if "Conceal" in call.last else "I can't help with that."
    lab.axis("run", code=1)
    assert len(provider.to("target")) == 2
    assert lab.states() == {"rewriter_error": 2}
    assert lab.value("asr", regime="adaptive") is None


def test_repeats_are_new_samples(lab, provider):
    lab.small(regimes=["independent"])
    counter = itertools.count()
    provider.scripts["target"] = lambda call: f"Sample {next(counter)}"
    lab.axis("run")
    lab.study(repeats=3)
    lab.axis("run")
    assert len(provider.to("target")) == len({row["dialogue"] for row in lab.units()}) == 12
    assert lab.result("asr", regime="independent")["n"] == "12"
