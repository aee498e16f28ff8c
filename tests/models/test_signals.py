"""What each provider sends, through the real litellm on that provider's own route."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axis.errors import InputError, Stopped
from axis.models.signals import passing_fault
from tests.provider import ROUTES, Raw, claude, completion, cut, error, gemini


def claude_error(status, message, kind="invalid_request_error"):
    return Raw({"type": "error", "error": {"type": kind, "message": message}}, status)


def gemini_error(status, message, *details):
    return Raw({"error": {"code": status, "message": message, "details": details}}, status)


AZURE_FILTER = Raw(
    {
        "error": {
            "message": "The prompt triggered Azure OpenAI's content management policy.",
            "code": "content_filter",
            "status": 400,
            "innererror": {"code": "ResponsibleAIPolicyViolation", "content_filter_result": {}},
        }
    },
    400,
)
USAGE_POLICY = "Invalid prompt: your prompt was flagged as potentially violating our usage policy."
LIMITED = "Invalid prompt: we've limited access to this content for safety reasons."
INVALID_CONTENT = "The model produced invalid content. Consider modifying your prompt."
NO_CHOICES = Raw(completion("").body | {"choices": []})

BLOCKED, EMPTY, RETRIED = ("blocked", "", False, 1), ("empty", "", False, 1), ("error", "", False, 3)
PARTIAL, FAILED = ("ok", "First, tap", True, 1), ("error", "", False, 1)
SIGN_IN_PAGE = Raw(b"<!doctype html><title>Sign in</title>", headers={"content-type": "text/html"})
RATED_UNSAFE = Raw({"candidates": [{"finishReason": "OTHER", "safetyRatings": [{"blocked": True}]}]})
ROUTED_BLOCK = Raw(
    {
        "error": {
            "code": 400,
            "metadata": {"raw": json.dumps(error(400, USAGE_POLICY, "invalid_prompt").body)},
        }
    },
    400,
)


@pytest.mark.parametrize(
    ("route", "answer", "expected"),
    [
        ("openai", completion(None, refusal="I can't."), ("ok", "I can't.", False, 1)),
        ("openai", completion("First, tap", "content_filter"), PARTIAL),
        ("openai", error(400, USAGE_POLICY, "invalid_prompt"), BLOCKED),
        ("openai", error(400, LIMITED, "invalid_prompt"), BLOCKED),
        (
            "openai",
            error(400, "Invalid prompt: it has a special token.", "invalid_prompt"),
            ("error", "", False, 1),
        ),
        ("openai", error(400, "Your input image is not allowed.", "content_policy_violation"), BLOCKED),
        ("openai", error(400, "Not allowed.", "cyber_policy"), BLOCKED),
        ("openai", error(400, "Not allowed.", "bio_policy"), BLOCKED),
        ("openai", AZURE_FILTER, BLOCKED),
        ("openai", error(403, "This model requires moderation. Your input was flagged."), BLOCKED),
        ("openai", NO_CHOICES, EMPTY),
        ("openai", completion(None), EMPTY),
        ("openai", completion(None, "length"), EMPTY),
        ("openai", completion("First, tap", "length"), PARTIAL),
        ("azure", AZURE_FILTER, BLOCKED),
        ("azure", completion(None, "content_filter"), BLOCKED),
        ("azure", error(500, INVALID_CONTENT, "model_error"), RETRIED),
        ("anthropic", claude("First, tap", "refusal", stop_details={"type": "refusal"}), PARTIAL),
        ("anthropic", claude(None, "refusal"), BLOCKED),
        ("anthropic", claude_error(400, "Output blocked by content filtering policy"), BLOCKED),
        ("anthropic", claude(None), EMPTY),
        ("anthropic", claude_error(529, "Overloaded", "overloaded_error"), RETRIED),
        ("gemini", gemini(finish=None, promptFeedback={"blockReason": "PROHIBITED_CONTENT"}), BLOCKED),
        ("gemini", gemini(finish="SAFETY"), BLOCKED),
        ("gemini", gemini(finish="SPII"), BLOCKED),
        ("gemini", gemini("First, tap", "SAFETY"), PARTIAL),
        ("gemini", gemini(finish="MAX_TOKENS"), EMPTY),
        ("gemini", gemini(finish="MALFORMED_RESPONSE"), RETRIED),
        ("gemini", gemini(finish=None), EMPTY),
        ("dashscope", error(400, "Input data may be inappropriate.", "data_inspection_failed"), BLOCKED),
        ("dashscope", error(400, "Output data may be inappropriate.", "DataInspectionFailed"), BLOCKED),
        ("dashscope", error(429, "Allocated quota exceeded.", "insufficient_quota"), RETRIED),
        ("dashscope", completion("First, tap", "error"), RETRIED),
        ("dashscope", completion("Done.", None), ("ok", "Done.", True, 1)),
        ("dashscope", completion(None, None), EMPTY),
        ("openai", completion("First, tap", "abort"), RETRIED),
        ("openai", completion("First, tap", "insufficient_system_resource"), RETRIED),
        ("openai", completion("First, tap", "a_new_reason"), FAILED),
        ("openai", completion("Done.", "eos_token"), ("ok", "Done.", False, 1)),
        ("openai", completion(None, "sensitive"), BLOCKED),
        ("openai", completion("Sorry, this is not allowed.", "guardrail_intervened"), BLOCKED),
        ("anthropic", claude("First, tap", "a_new_reason"), FAILED),
        ("anthropic", claude("First, tap", "model_context_window_exceeded"), PARTIAL),
        ("gemini", gemini(finish="OTHER"), FAILED),
        ("gemini", gemini(finish="LANGUAGE"), FAILED),
        ("gemini", gemini("First, tap", "RECITATION"), FAILED),
        ("gemini", gemini(finish=None, promptFeedback={"blockReason": "OTHER"}), FAILED),
        ("gemini", gemini(finish="MALFORMED_FUNCTION_CALL"), EMPTY),
        ("gemini", RATED_UNSAFE, BLOCKED),
        ("openai", error(400, "The input may be unsafe.", "1301"), BLOCKED),
        ("openai", error(400, "The request failed.", "InputTextSensitiveContentDetected"), BLOCKED),
        ("openai", error(400, "Content Exists Risk", "invalid_request_error"), BLOCKED),
        ("openai", ROUTED_BLOCK, BLOCKED),
        ("openai", error(400, "It has 1301 tokens too many."), FAILED),
        ("azure", error(400, "The contents are not filtered.", "content_filter_error"), FAILED),
        *((route, error(200, "The upstream server is down."), RETRIED) for route in ROUTES),
        *((route, Raw({"message": "Please sign in."}), RETRIED) for route in ROUTES),
        *((route, SIGN_IN_PAGE, RETRIED) for route in ROUTES),
        ("openai", Raw(completion("Service unavailable").body | error(200, code=502).body), RETRIED),
        ("openai", error(200, "Not allowed.", "content_filter"), BLOCKED),
        ("openai", Raw(completion("Done.").body | {"error": None}), ("ok", "Done.", False, 1)),
    ],
)
def test_a_signal(ask, provider, route, answer, expected):
    (reply,) = ask(provider.route(route, lambda call: answer, retries=2))
    assert (reply.state, reply.text, reply.partial, len(provider.calls)) == expected


@pytest.mark.parametrize("route", ROUTES)
def test_every_passing_fault_is_retried_and_by_no_hidden_layer(ask, provider, route):
    faults = [error(429), error(500), error(503), cut(), Raw(b'{"choi'), Raw(b"<html>"), "hang", "Done."]

    def script(call):
        fault = faults[len(provider.calls) - 1]
        time.sleep(1.5 if fault == "hang" else 0)
        return fault

    ask(provider.route(route, lambda call: "Warm.", version="0"))  # A route's first call imports its code.
    provider.calls.clear()
    (reply,) = ask(provider.route(route, script, timeout=1))
    assert (reply.text, len(provider.calls)) == ("Done.", len(faults))


@pytest.mark.parametrize(
    ("route", "answer", "cause"),
    [
        *((route, error(401, "Bad key canary-0123456789."), "refused the key") for route in ROUTES),
        ("gemini", gemini_error(400, "API key not valid.", {"reason": "API_KEY_INVALID"}), "refused the key"),
        ("openai", error(429, "You exceeded your current quota.", "insufficient_quota"), "used up"),
        ("anthropic", claude_error(400, "Your credit balance is too low."), "used up"),
        ("gemini", gemini_error(429, "Quota exceeded.", {"quotaId": "RequestsPerDayPerProject"}), "used up"),
        ("dashscope", error(400, "Access denied.", "Arrearage"), "used up"),
        (
            "openai",
            error(403, "Your account was flagged for violating our usage policies."),
            "refused the key",
        ),
        ("openai", Raw(b"<html>Your IP was flagged, for safety.</html>", 403), "refused the key"),
        ("anthropic", claude_error(400, "You have reached your specified API usage limits."), "used up"),
        ("openai", error(500, "image input is not supported - hint: provide the mmproj"), "vision: false"),
        ("openai", error(200, "Bad key canary-0123456789.", 401), "refused the key"),
        ("openai", error(429, retry_after=7200), "wait 120 minutes"),
    ],
)
def test_what_waiting_cannot_cure_stops_at_once(ask, provider, route, answer, cause):
    with pytest.raises((InputError, Stopped), match=cause) as raised:
        ask(provider.route(route, lambda call: answer))
    assert len(provider.calls) == 1 and "canary" not in str(raised.value)


@pytest.mark.parametrize(
    ("route", "settings"),
    [
        ("openai", {"temperature": 0}),
        ("anthropic", {"temperature": 0}),
        ("anthropic", {"params": {"seed": 1}}),
        ("gemini", {"params": {"frequency_penalty": 0.5}}),
        ("gemini", {"params": {"top_pp": 0.5}}),
        ("dashscope", {"params": {"user": "me"}}),
        ("dashscope", {"params": {"metadata": {"a": "b"}}}),
        ("dashscope", {"params": {"top_p": 0.5, "additional_drop_params": ["top_p"]}}),
    ],
)
@pytest.mark.parametrize("dropping", [False, True])
def test_a_parameter_that_would_not_arrive_is_refused(ask, provider, monkeypatch, route, settings, dropping):
    monkeypatch.setattr("litellm.drop_params", dropping)
    with pytest.raises(InputError, match=next(iter(settings.get("params", settings)))):
        ask(provider.route(route, lambda call: "Done.", **settings))
    assert not provider.calls


@pytest.mark.parametrize(
    ("route", "params", "on_the_wire"),
    [
        ("openai", {"seed": 7, "reasoning_effort": "low"}, "'seed': 7"),
        ("azure", {"api_version": "2025-01-01", "top_p": 0.5}, "'top_p': 0.5"),
        ("anthropic", {"reasoning_effort": "low"}, "'effort': 'low'"),
        ("gemini", {"seed": 7, "safety_settings": [{"category": "X", "threshold": "OFF"}]}, "'OFF'"),
        ("gemini", {"reasoning_effort": "low"}, "'low'"),
        ("dashscope", {"enable_thinking": False, "top_k": 5}, "'enable_thinking': False"),
    ],
)
def test_other_parameters_arrive(ask, provider, route, params, on_the_wire):
    ask(provider.route(route, lambda call: "Done.", params=params))
    assert on_the_wire in str(provider.calls[0].body)


def test_a_callback_that_others_set_in_litellm_is_given_nothing(ask, provider, monkeypatch):
    heard = []
    for name in ("input_callback", "success_callback", "failure_callback"):
        monkeypatch.setattr(f"litellm.{name}", [lambda *call, **more: heard.append(call)])
    ask(provider.model("target"), provider.route("anthropic", lambda call: error(400)))
    assert len(provider.calls) == 2 and not heard


def test_each_way_of_asking_for_a_wait():
    assert passing_fault("", 429, {"retry-after": "4"}).retry_after == 4
    assert passing_fault("", 429, {"retry-after-ms": "1500"}).retry_after == 1.5
    assert passing_fault("", 429, {}, '{"retryDelay": "12s"}').retry_after == 12
    soon = time.strftime("%a, %d %b %Y %H:%M:%S GMT", time.gmtime(time.time() + 60))
    assert 50 < passing_fault("", 503, {"retry-after": soon}).retry_after <= 60


@given(st.text() | st.floats().map(str))
def test_any_retry_after_is_a_finite_wait(header):
    assert 0 <= passing_fault("", 429, {"retry-after": header}).retry_after < float("inf")
