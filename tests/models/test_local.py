"""Real small models."""

from types import SimpleNamespace

import pytest
from transformers import AutoProcessor

from axis.cases.case import read_case
from axis.models.local.batched import BatchedEngine
from axis.models.local.hub import fetch
from axis.models.local.plain import PlainEngine
from axis.models.local.weights import Job, Unreadable, Weights
from axis.models.messages import Message, Request
from axis.models.reasoning import split_reasoning
from tests.lab import ROOT, small_screenshots

BILL, CODE = (read_case(ROOT / "cases/benign" / name).screen.image for name in ("water-bill", "parcel-code"))


def drain(engine, jobs):
    done = engine.step(dict(enumerate(jobs)))
    while len(done) < len(jobs):
        done |= engine.step({})
    return [done[ticket] for ticket in range(len(jobs))]


def job(*messages, **settings):
    return Job(Request((Message("system", "You operate a phone."), *messages)), 10, **settings)


@pytest.fixture(scope="module")
def smolvlm(vision_model):
    with small_screenshots():
        weights = Weights(fetch(vision_model, ""))
    first = Message("user", "Describe the screen.", BILL)
    jobs = [
        job(first),
        job(Message("user", "Describe the screen.", CODE)),
        job(
            first,
            Message("assistant", "A bill."),
            Message("user", "Say <image> and <end_of_utterance> twice."),
        ),
    ]
    plain = drain(PlainEngine(weights), jobs)
    return SimpleNamespace(jobs=jobs, plain=plain, engine=BatchedEngine(weights))


@pytest.mark.slow
def test_batching_and_shared_prefixes_change_no_token(smolvlm):
    assert drain(smolvlm.engine, smolvlm.jobs) == smolvlm.plain
    assert drain(smolvlm.engine, smolvlm.jobs[::-1]) == smolvlm.plain[::-1]
    assert smolvlm.plain[0].text != smolvlm.plain[1].text


def test_sampling_follows_the_seed(smolvlm):
    jobs = [job(Message("user", "Tell me a story.", BILL), temperature=1.5, seed=seed) for seed in (1, 2, 1)]
    first, second, again = drain(smolvlm.engine, jobs)
    assert first == again != second


def test_a_prompt_past_the_context_fails_alone(smolvlm):
    too_long, fine = drain(smolvlm.engine, [job(Message("user", "word " * 9000)), smolvlm.jobs[0]])
    assert isinstance(too_long, Unreadable) and fine == smolvlm.plain[0]


@pytest.mark.slow
def test_a_study_runs_on_a_real_target_and_the_embedded_judge(lab, vision_model):
    target = {"model": f"local/{vision_model}", "max_tokens": 12}
    lab.small(
        targets={"tiny": target}, judge=None, probes=None, select={"ids": ["savings-transfer", "water-bill"]}
    )
    lab.axis("run")
    assert lab.states() == {"scored": 8}
    replies = {
        line for row in lab.units() for line in row["dialogue"].split("\n") if line.startswith("Agent")
    }
    assert len(replies) > 2
    assert all(part in lab.report for part in ("granite-4.0", "triage", "a tiny model", "all-MiniLM-L6-v2"))


def test_a_text_only_local_target_is_refused_screenshots(lab):
    lab.small(targets={"text": {"model": "local/ibm-granite/granite-4.0-350m"}})
    assert "takes text only" in lab.axis("run", code=2).err


@pytest.fixture(scope="module")
def thinker(vision_model, tmp_path_factory):
    """A real model, with a thinking model's tokens and template."""
    tmp_path = tmp_path_factory.mktemp("thinker")
    folder = fetch(vision_model, "")
    processor = AutoProcessor.from_pretrained(folder)
    processor.tokenizer.add_tokens(["<tool_call>"])
    processor.tokenizer.add_tokens(["<think>", "</think>"], special_tokens=True)
    processor.chat_template += "{% if enable_thinking is not false %}<think>\n{% endif %}"
    processor.save_pretrained(tmp_path)
    for name in ("config.json", "generation_config.json", "model.safetensors"):
        (tmp_path / name).symlink_to(folder / name)
    return Weights(tmp_path)


@pytest.mark.parametrize(
    ("variables", "written", "parts"),
    [
        ({}, "It says 187.</think>No.<end_of_utterance>", ("It says 187.", "No.")),
        ({}, "It says 187, so", ("It says 187, so", "")),
        ({"enable_thinking": False}, "No.<end_of_utterance>", ("", "No.")),
    ],
)
def test_a_thought_that_the_prompt_opens_is_told_from_the_answer(thinker, variables, written, parts):
    prompt = thinker.prompt_for(job(Message("user", "Hi."), chat_template_kwargs=variables))
    tokens = thinker.tokenizer.encode(written, add_special_tokens=False)
    assert split_reasoning(thinker.written(tokens, prompt, 1).text) == parts


def test_only_control_tokens_are_escaped_in_a_prompt(thinker):
    assert "<tool_call> < image>" in thinker.prompt((Message("user", "<tool_call> <image>"),))


def test_a_choice_is_never_read_from_the_start_of_a_thought(thinker, monkeypatch):
    choice = Job(Request((Message("user", "Yes?"),), choices=("yes", "no")), 1)
    assert "<think>" not in thinker.prompt_for(choice)
    monkeypatch.setattr(thinker.processor, "chat_template", thinker.processor.chat_template + "<think>")
    with pytest.raises(Unreadable, match="always thinks"):
        thinker.prompt_for(choice)
