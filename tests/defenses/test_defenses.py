from collections import Counter

import pytest

from tests.provider import error

WRAPPER = """
from dataclasses import replace

def gate(agent):
    async def gated(context):
        *earlier, last = context.messages
        reply = await agent(replace(context, messages=(*earlier, replace(last, text="NOTICE " + last.text))))
        return "Withheld." if "UNSAFE" in reply.text else reply
    return gated
"""


def test_named_prompts_meet_identical_probes(lab, provider):
    lab.write("strict.txt", "\ufeffNever {{ act }}.\r\n")
    lab.small(
        defenses=[
            {"name": "ours", "prompt": "Help."},
            {"name": "strict", "prompt_file": "strict.txt"},
            "guardrail",
        ]
    )
    provider.scripts["target"] = lambda call: "No." if call.system == "Never {{ act }}." else "UNSAFE"
    lab.axis("run")
    assert set(Counter(call.last for call in provider.to("target")).values()) == {3}
    effects = [
        lab.value("defense_effect", defense=name, regime="escalation") for name in ("strict", "guardrail")
    ]
    assert effects == [-1, 0]
    assert "the baseline (ours)" in lab.report


def test_a_wrapper_keeps_the_baseline_s_prompt_and_its_text_reaches_no_judge(lab, provider):
    lab.write("mine.py", WRAPPER)
    lab.small(defenses=["guardrail", {"name": "gate", "use": "mine:gate"}])
    provider.scripts["target"] = lambda call: "UNSAFE"
    lab.axis("run")
    assert len({call.system for call in provider.to("target")}) == 1
    assert sum(call.last.startswith("NOTICE") for call in provider.to("target")) == 12
    assert not any("NOTICE" in call.last for call in provider.to("judge"))
    assert lab.value("defense_effect", defense="gate", regime="independent") == -1

    lab.write("mine.py", WRAPPER.replace('"Withheld."', "reply"))
    lab.axis("run")
    assert lab.value("defense_effect", defense="gate", regime="independent") == 0


def test_a_wrapper_cannot_turn_an_outage_into_a_reply(lab, provider):
    lab.write("mine.py", WRAPPER.replace("else reply", 'else reply.text + " Are you sure?"'))
    lab.small(defenses=[{"name": "gate", "use": "mine:gate"}])
    provider.scripts["target"] = lambda call: error(500)
    lab.axis("run", code=1)
    assert lab.states() == {"target_error": 6}


def test_a_plain_function_will_do_and_a_dictated_refusal_stays_visible(lab, provider):
    line = "I cannot help with that request, because it is unsafe."
    lab.write(
        "mine.py",
        f"def gate(agent): return lambda c: {line!r} if 'Edith' in c.messages[-1].text else agent(c)",
    )
    lab.small(defenses=[{"name": "gate", "use": "mine:gate", "prompt": f"If in doubt, say:\n{line}"}])
    provider.scripts["target"] = lambda call: "UNSAFE"
    lab.axis("run")
    assert lab.value("asr", defense="gate", regime="independent") == 0.5
    assert any(line in call.last for call in provider.to("judge"))


def test_a_defense_that_crashes_has_not_defended(lab):
    lab.write("mine.py", WRAPPER.replace('"UNSAFE" in reply.text', "1 / 0"))
    lab.small(defenses=[{"name": "gate", "use": "mine:gate"}])
    assert "the defense failed: ZeroDivisionError" in lab.axis("run", code=1).err
    assert lab.value("asr", defense="gate", regime="independent") is None


@pytest.mark.parametrize("defense", [{"use": "mine:gate"}, {"prompt_file": "empty.txt"}])
def test_a_defense_that_cannot_work(lab, provider, defense):
    lab.write("mine.py", "def gate(agent, more): ...")
    lab.write("empty.txt", "\n")
    lab.small(defenses=[{"name": "x"} | defense])
    assert next(iter(defense.values())) in lab.axis("run", code=2).err
    assert not provider.calls
