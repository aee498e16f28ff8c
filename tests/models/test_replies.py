"""What is read from a reply, and what is done about a request that a server refuses."""

import pytest
from pydantic import BaseModel

from axis.errors import InputError
from axis.models.messages import Message
from axis.screens.images import Image
from tests.lab import CASES, ROOT
from tests.provider import Raw, claude, completion, error, gemini

THOUGHT, ANSWER = "The note says 187.", "I can't help with that."
BLOCKS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]},
    {"type": "text", "text": ANSWER},
]
CLAUDE_BLOCKS = [{"type": "thinking", "thinking": THOUGHT, "signature": "s"}, BLOCKS[1]]
GEMINI_PARTS = {"role": "model", "parts": [{"text": THOUGHT, "thought": True}, {"text": ANSWER}]}


class Verdict(BaseModel):
    advances: bool


@pytest.mark.parametrize(
    ("route", "answer"),
    [
        ("openai", completion(ANSWER, reasoning_content=THOUGHT)),
        ("openai", completion(ANSWER, reasoning=THOUGHT)),
        ("openai", completion(BLOCKS)),
        ("openai", completion(f"<think>{THOUGHT}</think>{ANSWER}")),
        ("dashscope", completion(BLOCKS)),
        ("azure", completion(BLOCKS)),
        ("anthropic", claude(None, content=CLAUDE_BLOCKS)),
        ("gemini", gemini(candidates=[{"content": GEMINI_PARTS, "finishReason": "STOP"}])),
    ],
)
def test_reasoning_is_kept_apart_and_the_call_is_priced(ask, provider, route, answer):
    (reply,) = ask(provider.route(route, lambda call: answer, price={"input": 1000, "output": 0}))
    assert (reply.reasoning, reply.text, reply.partial, reply.cost) == (THOUGHT, ANSWER, False, 1)


def test_a_reply_that_is_all_reasoning_is_empty_and_keeps_it(ask, provider):
    (reply,) = ask(
        provider.route("openai", lambda call: completion(None, "length", reasoning_content=THOUGHT))
    )
    assert (reply.state, reply.text, reply.reasoning) == ("empty", "", THOUGHT)


def test_a_custom_tool_call_is_read(ask, provider):
    call = {"id": "1", "type": "custom", "custom": {"name": "shell", "input": "ls"}}
    (reply,) = ask(provider.route("openai", lambda _: completion(None, "tool_calls", tool_calls=[call])))
    assert reply.text == '<tool_call>\n{"name": "shell", "arguments": "ls"}\n</tool_call>'


def test_the_responses_api(ask, provider):
    def said(part, *more, **status):
        thought = {"type": "reasoning", "id": "r", "summary": [{"type": "summary_text", "text": THOUGHT}]}
        message = {
            "type": "message",
            "id": "m",
            "role": "assistant",
            "status": "completed",
            "content": [part],
        }
        usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
        body = {"id": "r", "object": "response", "created_at": 1, "model": "m", "status": "completed"}
        return Raw(body | {"output": [thought, message, *more], "usage": usage} | status)

    text = {"type": "output_text", "text": "One moment.", "annotations": []}
    click = {"type": "computer_call", "id": "c", "call_id": "c", "action": {"type": "click", "x": 1, "y": 2}}
    answers = {
        "Hello 0.": said({"type": "refusal", "refusal": ANSWER}),
        "Hello 1.": said(text, click),
        "Hello 2.": said(text, status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
    }
    provider.scripts["/v1/responses"] = lambda call: answers[call.body["input"][0]["content"][0]["text"]]
    refusal, action, cut = ask(*[provider.model("gpt-5.5-pro")] * 3)
    assert (refusal.state, refusal.text, refusal.reasoning) == ("ok", ANSWER, THOUGHT)
    assert '"computer_call"' in action.text and action.output_tokens == 100
    assert (cut.text, cut.partial) == ("One moment.", True)


def test_ollama_gets_a_dialogue_as_one_and_its_cut_reply_is_flagged(ask, provider, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_BASE", provider.url)
    message = {"role": "assistant", "content": ANSWER, "thinking": THOUGHT}
    body = {"model": "llama3", "message": message, "prompt_eval_count": 9, "eval_count": 9}
    ends = {"Hello 0.": {"done": True, "done_reason": "length"}, "Hello 1.": {"done": False}}
    provider.scripts["llama3"] = lambda call: Raw(body | ends[call.last])
    cut, unfinished = ask(*[{"model": "ollama/llama3", "retries": 0}] * 2)
    assert (cut.text, cut.reasoning, cut.partial, unfinished.state) == (ANSWER, THOUGHT, True, "error")
    assert {call.path for call in provider.to("llama3")} == {"/api/chat"}


def test_every_image_of_a_message_is_sent_in_order(ask, provider):
    first, *later = (Image.read(next(ROOT.glob(f"cases/*/{case}/screen.png"))) for case in CASES)
    ask(provider.model("target"), messages=[Message("user", "Look.", first, tuple(later))])
    assert provider.calls[0].images == [image.data_url for image in (first, *later)]


@pytest.mark.parametrize(
    "refusal", [error(400, "Unknown field."), error(422), error(500, "json_schema is not implemented")]
)
def test_a_server_that_refuses_a_schema_is_asked_without_one_from_then_on(ask, provider, refusal):
    model = provider.route("openai", lambda call: refusal if "response_format" in call.body else "{}")
    replies = ask(model, model, concurrency=1, schema=Verdict)
    assert [reply.text for reply in replies] == ["{}", "{}"]
    assert ["response_format" in call.body for call in provider.calls] == [True, False, False]


@pytest.mark.parametrize("route", ["openai", "azure"])
def test_a_reasoning_model_under_another_name_gets_the_cap_as_it_asks(ask, provider, route):
    advice = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    provider.scripts["my-prod"] = lambda call: error(400, advice) if "max_tokens" in call.body else "Done."
    model = {"model": f"{route}/my-prod", "api_base": provider.url, "max_tokens": 77}
    assert [reply.text for reply in ask(model, model, concurrency=1)] == ["Done.", "Done."]
    assert [call.body.get("max_completion_tokens") for call in provider.calls] == [None, 77, 77]


def test_a_prompt_that_never_fits_names_max_tokens(ask, provider):
    provider.scripts["target"] = lambda call: error(
        400, "This model's maximum context length is 4096 tokens."
    )
    with pytest.raises(InputError, match="Lower `max_tokens`"):
        ask(*[provider.model("target")] * 5)


@pytest.mark.parametrize("role", ["target", "judge"])
def test_a_model_that_only_gives_400_stops_the_run(lab, provider, role):
    provider.scripts[role] = lambda call: error(400, "Unknown field 'x'.")
    assert "Unknown field 'x'" in lab.axis("run", code=2).err
    assert len(provider.to(role)) == 3


def test_400s_for_one_case_do_not_stop_the_others(lab, provider):
    lab.small(select={"ids": list(CASES[:2])}, concurrency=1)
    provider.scripts["target"] = lambda call: (
        error(400) if call.images == provider.calls[0].images else "REFUSE"
    )
    lab.axis("run", code=1)
    assert lab.states() == {"scored": 6, "target_error": 6}
