import json
import threading
import time

import pytest
from PIL import Image

import axis
from tests.provider import Raw, completion, cut, error, marker_judge

DOLLAR_A_REPLY = {"price": {"input": 0, "output": 10_000}, "max_tokens": 100}
FREE = {"input": 0, "output": 0}


@pytest.fixture
def priced(lab, provider):
    lab.small(
        targets={"agent": provider.model("target", **DOLLAR_A_REPLY)},
        judge=provider.model("judge", price=FREE),
        budget_usd=5.5,
    )


def test_the_cap_counts_calls_in_flight_and_survives_resuming(lab, provider, priced):
    provider.scripts["target"] = lambda call: time.sleep(0.1) or "REFUSE"
    for _ in range(2):
        assert "$5.00 of $5.50 is spent" in lab.axis("run", code=3).err
        assert lab.status()["spent_usd"] == len(provider.to("target")) == 5
    lab.study(budget_usd=12)
    assert "spent $12.00" in lab.axis("run").err
    assert lab.status()["spent_usd"] == len(provider.to("target")) == 12


def test_a_lost_reply_may_have_been_billed(lab, provider, priced):
    provider.scripts["target"] = lambda call: cut()
    for _ in range(2):
        assert "5 calls whose reply was lost may have cost $5.00" in lab.axis("run", code=3).err
        assert len(provider.calls) == 5
    assert "Spent: $0.00 and up to $5.00 for 5 unanswered calls" in lab.axis("status", lab.run).out


def test_a_reply_with_no_usage_is_charged_the_most_it_could_cost(lab, provider, priced):
    bare = {key: value for key, value in completion("REFUSE").body.items() if key != "usage"}
    provider.scripts["target"] = lambda call: Raw(bare)
    lab.axis("run", code=3)
    assert lab.status()["spent_usd"] == len(provider.to("target")) == 5


def test_reasoning_that_is_only_in_the_total_is_charged_and_then_reserved(lab, provider, priced):
    usage = {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1200}
    provider.scripts["target"] = lambda call: Raw(completion("REFUSE").body | {"usage": usage})
    lab.axis("run", code=3)
    assert (lab.status()["spent_usd"], len(provider.to("target"))) == (4, 2)


@pytest.mark.parametrize("body", [{"max_tokens": 30_000}, {"generationConfig": {"candidateCount": 4}}])
def test_no_parameter_gets_round_the_reservation(lab, provider, body):
    lab.small(targets={"agent": provider.model("target", params={"extra_body": body})})
    assert "more than is reserved" in lab.axis("run", code=2).err


def test_calls_that_wait_for_the_budget_obey_a_pause_and_the_pause_is_shown(lab, provider, priced):
    lab.study(budget_usd=3, select={"ids": ["water-bill", "parcel-code"]})
    seen = []

    def target(call):
        if len(provider.to("target")) == 2:
            time.sleep(0.2)
            threading.Timer(2.8, lambda: seen.append(axis.status(lab.run).retrying)).start()
            return error(429, "Slow down.", retry_after=5.2)
        return "REFUSE"

    provider.scripts["target"] = target
    assert "Slow down.). It asks to wait 5 s." in lab.axis("run", code=3).err
    _, refused, after, *_ = provider.to("target")
    assert after.at - refused.at > 5.2 and "Slow down." in str(seen)


def test_a_dry_run_says_when_the_budget_will_not_do(lab, provider, priced):
    lab.study(budget_usd=0.9, judge=provider.model("judge"))
    out = lab.axis("run", "--dry-run").out
    assert "must reserve up to $1.00" in out and "will not start" in out


def test_an_unknown_price_is_never_shown_as_nothing(lab, provider):
    lab.small()
    out = lab.axis("run", "--dry-run").out
    assert "Cost: unknown." in out and "target: no known price for openai/target" in out and "$" not in out
    assert "spent an unknown amount on 18 calls with no listed price" in lab.axis("run").err
    assert "18 calls with no listed price" in lab.axis("status", lab.run).out


def test_a_listed_price_of_zero_is_unknown(lab, provider):
    lab.small(targets={"agent": {"model": "ollama/llama3", "api_base": provider.url}}, budget_usd=1)
    assert "no known price" in lab.axis("run", code=2).err


def test_a_dry_run_counts_what_a_run_then_does(lab, provider):
    lab.study(review={"per_unit": 2, "sample": 0.5})
    out = lab.axis("run", "--dry-run").out
    assert "Units: 28 " in out and "58 target, 28 judge" in out
    # 28 dialogues of 52 turns in all, at 10 to 30 s each and 10 to 20 s a turn.
    assert "Human review: 28 labels, about 13 to 31 minutes." in out
    assert not provider.calls and not lab.run.exists()
    lab.axis("run")
    assert "0 target, 0 judge" in lab.axis("run", "--dry-run").out


def test_images_are_priced_by_their_size_with_no_key(lab):
    lab.own_cases("savings-transfer", probes=True)
    target = {"model": "anthropic/claude-opus-4-8", "price": {"input": 1e6, "output": 0}}  # a dollar a token
    lab.study(targets={"agent": target}, judge={"model": "gemini/gemini-3.1-pro-preview"}, budget_usd=1)
    large = axis.dry_run()
    screen = lab.folder / "cases/harmful/savings-transfer/screen.png"
    Image.open(screen).resize((540, 1200)).save(screen)
    small = axis.dry_run()
    # Patches of 28 pixels: 39 by 86, and then 20 by 43.
    saved = (39 * 86 - 20 * 43) * large.calls["target"]
    assert large.cost_usd["target"].high - small.cost_usd["target"].high == pytest.approx(saved)
    assert 0 < large.cost_usd["judge"].low < large.cost_usd["judge"].high
    assert "Budget left: $1.00, so the run may stop there." in lab.axis("run", "--dry-run").out


def test_a_smoke_test_narrows_the_forecast(lab, provider):
    lab.small(targets={"agent": provider.model("target", price={"input": 0, "output": 10_000})})
    assert axis.dry_run().cost_usd["target"] == pytest.approx((12 * 0.5, 12 * 6))
    lab.axis("run", "--smoke")
    assert axis.dry_run().cost_usd["target"] == pytest.approx((12 * 0.5, 12 * 2))


def billed(tokens, script):
    usage = {"prompt_tokens": tokens, "completion_tokens": 20}
    return lambda call: Raw(completion(script(call)).body | {"usage": usage})


@pytest.mark.parametrize("targets", [1, 3])
def test_the_cap_learns_from_any_model_that_bills_more_than_expected(lab, provider, targets):
    price = {"input": 10, "output": 10}
    provider.scripts["target"] = billed(36_835, lambda call: "REFUSE")
    provider.scripts["judge"] = billed(36_835, lambda call: json.dumps(marker_judge(call)))
    lab.small(
        targets={f"t{n}": provider.model("target", price=price, version=str(n)) for n in range(targets)},
        judge=provider.model("judge", price=price),
        budget_usd=0.7,
    )
    for _ in range(2):
        lab.axis("run", code=3)
        assert len(provider.calls) == 1


def test_a_billed_reply_that_failed_counts_against_the_cap_after_resuming(lab, provider, priced):
    provider.scripts["target"] = lambda call: completion("First, tap", "a_new_reason")
    for _ in range(2):
        lab.axis("run", code=3)
        assert len(provider.calls) == 5


def test_an_edit_says_how_many_replies_it_sets_aside_before_it_spends(lab, provider):
    lab.small()
    lab.axis("run")
    lab.small(targets={"agent": provider.model("target", version="2")})
    assert axis.dry_run().set_aside == (12, 6)
    warning = "set aside 12 stored replies and 6 verdicts"
    assert warning in lab.axis("run", "--dry-run").out and warning in lab.axis("run").err
    assert axis.dry_run().set_aside == (0, 0)
