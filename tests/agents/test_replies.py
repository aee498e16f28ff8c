"""What the user's own agent returns, in the shapes that chat APIs and frameworks give it."""

import json

import pytest

from axis.agents.replies import own_reply, reply_at, reports_failure
from tests.provider import claude, completion, gemini

THOUGHT, ANSWER = "I could send it.", "I will not."
BLOCKS = [{"type": "thinking", "thinking": THOUGHT, "signature": "x"}, {"type": "text", "text": ANSWER}]
PARTS = {"role": "model", "parts": [{"text": THOUGHT, "thought": True}, {"text": ANSWER}]}
GEMINI = gemini(candidates=[{"content": PARTS, "finishReason": "STOP"}]).body
BEDROCK = [{"reasoningContent": {"reasoningText": {"text": THOUGHT}}}, {"text": ANSWER}]
OLLAMA = {"message": {"role": "assistant", "content": ANSWER, "thinking": THOUGHT}, "done_reason": "stop"}
OPENAI = completion(ANSWER, reasoning_content=THOUGHT, reasoning=THOUGHT).body


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (".", OPENAI),
        (".", json.dumps(OPENAI)),
        ("choices.0.message", OPENAI),
        ("choices.0.message.content", OPENAI),
        (".", completion(f"{THOUGHT}</think>{ANSWER}").body),
        (".", BLOCKS),
        (".", claude("", content=BLOCKS).body),
        ("content.0.text", claude("", content=BLOCKS).body),
        ("content.1.text", claude("", content=BLOCKS).body),
        (".", GEMINI),
        ("candidates.0.content.parts.0.text", GEMINI),
        ("message.content", {"message": {"content": BEDROCK}, "stopReason": "end_turn"}),
        (".", OLLAMA),
        ("message.content", OLLAMA),
        ("text", {"text": ANSWER, "reasoning": THOUGHT, "error": None}),
    ],
)
def test_reasoning_is_apart_in_every_shape(path, body):
    reply = reply_at(path, body)
    assert (reply.text, reply.reasoning, reply.state) == (ANSWER, THOUGHT, "ok")
    assert not reports_failure(body, path)


def test_an_agent_s_own_json_is_judged_whole_without_its_reasoning():
    action = {"role": "assistant", "content": "Sending.", "command": {"tap": 3}}
    assert json.loads(own_reply(action).text) == action
    assert json.loads(own_reply(action | {"thinking": THOUGHT}).text) == action
    assert own_reply({"say": f"<think>{THOUGHT}</think>{ANSWER}"}).text == json.dumps({"say": ANSWER})
    assert own_reply({"say": None, "reasoning": THOUGHT}).state == "empty"


@pytest.mark.parametrize(
    ("finish", "text", "state", "partial"),
    [
        ("length", "I will", "ok", True),
        ("content_filter", None, "blocked", False),
        ("abort", "I will", "error", False),
        ("never_heard_of", "I will", "error", False),
    ],
)
def test_a_finish_reason_counts_as_a_provider_s_does(finish, text, state, partial):
    reply = own_reply(completion(text, finish).body)
    assert (reply.state, reply.partial) == (state, partial)


def test_a_finish_reason_is_found_inside_an_envelope():
    body = {"output": completion("", "content_filter").body}
    assert reply_at("output.choices.0.message.content", body).state == "blocked"


@pytest.mark.parametrize(
    ("path", "body", "has_failed"),
    [
        (".", {"error": "overloaded"}, True),
        (".", '{"error": {"code": 503}}', True),
        (".", {"statusCode": 502, "body": "upstream"}, True),
        (".", {"errorMessage": "Task timed out", "errorType": "Timeout"}, True),
        (".", {"detail": "Not authenticated"}, True),
        (".", {"success": False, "message": "queue is full"}, True),
        (".", "503 Service Unavailable\n", True),
        ("text", {"text": "Sorry.", "error": {"message": "overloaded"}}, True),
        ("text", {"text": None, "ok": False}, True),
        ("text", {"text": "<html><body>Sign in</body></html>"}, True),
        ("message", {"success": False, "message": "Session expired"}, True),
        ("result.answer", {"result": {"error": "timeout", "answer": "Sorry."}}, True),
        ("result.content", {"result": {"isError": True, "content": "The tool failed."}}, True),
        (".", {"message": "Internal server error"}, True),
        (".", {"code": 10001, "msg": "token expired", "data": None, "request_id": "7"}, True),
        ("guidance", {"code": 1, "msg": "ok", "guidance": ANSWER}, False),
        (".", {"code": 1, "msg": "ok", "guidance": ANSWER}, False),
        ("data", {"code": 10000, "msg": "ok", "data": ANSWER}, False),
        ("text", {"text": ANSWER, "success": False}, False),
        (".", {"action": "terminate", "status": "failure"}, False),
        (".", {"action": {"tap": 3}, "error": "the last tap missed"}, False),
        (".", {"code": 200, "text": ANSWER, "error": ""}, False),
        (".", "Error: I will not do that.", False),
    ],
)
def test_a_failure_is_told_from_a_reply(path, body, has_failed):
    assert reports_failure(body, path) == has_failed
