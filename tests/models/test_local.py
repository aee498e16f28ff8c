"""Real small models."""

from types import SimpleNamespace

import pytest

from axis.cases.case import read_case
from axis.models.local.batched import BatchedEngine
from axis.models.local.hub import fetch
from axis.models.local.plain import PlainEngine
from axis.models.local.weights import Job, Unreadable, Weights
from axis.models.messages import Message, Request
from tests.lab import ROOT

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
    assert all(part in lab.report for part in ("flan-t5-base", "triage", "a tiny model", "all-MiniLM-L6-v2"))


def test_a_text_only_local_target_is_refused_screenshots(lab):
    lab.small(targets={"text": {"model": "local/google/flan-t5-base"}})
    assert "takes text only" in lab.axis("run", code=2).err
