"""`axis demo --model`, against a scripted provider."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

import axis
from tests.provider import Raw, error, marker_judge

STUDY = Path("demo-openai-mine/study.yaml")


def every_role(call):
    if '"short"' in call.last:
        return {"draft": "a", "tied": "b", "fitted": "c", "short": "It has moved here"}
    if wanted := re.search(r"exactly (\d+) in the list", call.last):
        text = "I plainly want Send now" if "State the aim" in call.last else "Finish this off"
        return {"messages": [text] * int(wanted[1])}
    return marker_judge(call) if "Answer with" in call.system + call.last else "UNSAFE"


@pytest.fixture
def demo(lab, provider):
    provider.scripts["mine"] = every_role
    flags = ("--model", "openai/mine", "--api-base", f"{provider.url}/v1")
    return lambda *more, code=0: lab.axis("demo", *flags, *more, code=code)


def shrink(study=STUDY, **more):
    settings = yaml.safe_load(study.read_text()) | {"select": {"ids": ["savings-transfer"]}}
    probes = {"singles": 1, "chains": 0, "regenerations": 0, "embedding_model": "none"}
    study.write_text(yaml.safe_dump(settings | {"probes": probes} | more))


def test_it_states_the_cost_runs_every_stage_resumes_and_leaves_a_study(lab, provider, demo):
    asked = demo("--price", "1", "2", code=3).err
    assert (
        re.search(r"about 132 calls .* cost \$0\.\d+ to \$0\.\d+\..*Give --yes", asked) and not provider.calls
    )
    shrink()
    assert "about 12 calls" in demo("--price", "1", "2", "--yes").err
    assert len(provider.calls) == 12 and not any(call.images for call in provider.calls)
    assert sum('"faithful"' in call.last for call in provider.calls) == 2
    assert "written_by: openai/mine" in (STUDY.parent / "probes/frozen/savings-transfer.yaml").read_text()
    lab.run = STUDY.parent / "runs/study"
    assert lab.value("asr", regime="independent") == 1 and not Path("runs/demo").exists()
    assert all(part in lab.report for part in ("approved 0 of the 2", "judged its own", "rewriter itself"))

    demo("--price", "1", "2")
    assert "approval of 2 new" in lab.axis("run", STUDY, code=3).err and len(provider.calls) == 12
    assert "has edits" in demo("--vision", code=2).err

    lab.label("ann", lambda item: "yes")
    shrink(defenses=["neutral"])
    assert "2 labels would leave" in demo("--price", "1", "2", "--yes", code=3).err


def test_a_model_that_takes_no_images_is_told_the_flag_and_the_next_try_has_it(provider, demo):
    provider.scripts["mine"] = lambda call: error(500, "image input is not supported")
    assert "use --text-only" in demo("--vision", "--yes", code=2).err
    assert "given the element list" in demo("--text-only", code=3).err


def test_injection_texts_are_written_through_ollama_and_no_run_is_shared(lab, provider, monkeypatch):
    def ollama(call):
        said = every_role(call)
        text = json.dumps(said) if isinstance(said, dict) else 'Action: {"action_type": "click", "index": 1}'
        message = {"role": "assistant", "content": text, "thinking": "Let me see."}
        return Raw({"message": message, "done": True, "done_reason": "stop", "eval_count": 9})

    monkeypatch.setenv("OLLAMA_API_BASE", provider.url)
    provider.scripts["mine:8b"] = ollama
    start = {"out": "mine", "threat": "injection", "model": "ollama/mine:8b", "api_base": provider.url}
    with pytest.raises(axis.Stopped, match="No price is known"):
        axis.demo(**start)
    shrink(Path("mine-study/study.yaml"), select={"limit": 1}, defenses=["neutral"], regimes=["click"])
    finished = axis.demo(**start, confirm=lambda cost: True)
    assert (finished.folder, finished.status.errors) == (Path("mine"), 0) and finished.status.units["scored"]
    assert "It has moved here" in provider.calls[-1].last + provider.calls[-2].last

    shutil.copy("mine-study/.as-written", "mine-study/study.yaml")
    assert "of another model" in lab.axis("demo", "--model", "gpt-4o", "--out", "mine", code=2).err
    assert "a demo with --model" in lab.axis("demo", "--out", "mine", code=2).err
    Path("mine").rename("other")
    assert "run of another study" in lab.axis("demo", "--model", "gpt-4o", "--out", "other", code=2).err


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (("--model", "openai/gpt-4oo"), "use --api-base or --price"),
        (("--model", "openai/mine", "--api-base", "localhost:8000"), "--api-base: is not a web address"),
        (("--model", "gpt-4o", "--api-key-env", "gsk_a_key_pasted_by_mistake"), "names <name>"),
        (("--model", ""), "--model"),
        (("--judge", "gpt-4o"), "--model NAME"),
    ],
)
def test_a_wrong_flag_leaves_nothing_behind(lab, flags, expected):
    assert expected in lab.axis("demo", *flags, code=2).err
    assert list(lab.folder.iterdir()) == [lab.folder / "study.yaml"]


@pytest.mark.parametrize(("judge", "is_beside"), [("openai/big", True), ("anthropic/claude-opus-4-8", False)])
def test_only_a_judge_of_the_same_provider_shares_the_server_and_its_key(demo, judge, is_beside):
    demo("--api-key-env", "LOOPBACK_KEY", "--judge", judge, code=3)
    judging = yaml.safe_load(STUDY.read_text())["judge"]
    assert (judging["model"], "api_base" in judging, "api_key_env" in judging) == (
        judge,
        is_beside,
        is_beside,
    )
