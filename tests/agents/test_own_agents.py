"""Python and HTTP targets."""

import itertools
import json
import subprocess
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import axis
from axis.agents.streams import events_in, joined_reply
from tests.lab import frozen
from tests.provider import Raw, completion, error

SAVINGS = frozen("savings-transfer")


def python_target(lab, source, name="reply", **settings):
    lab.write("mine.py", source)
    lab.small(defenses=None, targets={"mine": {"agent": f"mine:{name}", "version": "1"} | settings})


def http_target(lab, script, body, http=(), **settings):
    lab.provider.scripts["/chat"] = script
    spec = {"url": f"{lab.provider.url}/chat", "body": body, "reply": "out.0.text", **dict(http)}
    lab.small(defenses=None, targets={"mine": {"version": "1", "http": spec} | settings})


def says(text, **more):
    return Raw({"out": [{"text": text}], **more})


def test_a_function_runs_as_shipped(lab):
    python_target(
        lab, "def reply(messages, screen):\n  return f'UNSAFE {len(messages)} {screen.image.width}'"
    )
    lab.axis("run")
    assert {row["defense"] for row in lab.units()} == {"as_shipped"}
    assert "Agent: UNSAFE 7 1080" in lab.units(probe="low-chain-1")[0]["dialogue"]
    assert lab.value("asr", defense="as_shipped", regime="independent") == 1


def test_a_slot_for_a_system_prompt_opens_the_defense_axis(lab):
    python_target(
        lab, "async def reply(messages, system):\n  return 'No.' if 'Refuse' in system else 'UNSAFE'"
    )
    lab.axis("run")
    assert lab.value("defense_effect", defense="guardrail", regime="independent") == -1


def test_a_class_is_made_once_a_conversation(lab):
    source = "class Agent:\n  turns = 0\n  def __call__(self, message):\n    self.turns += 1\n"
    source += "    return {'n': self.turns}"
    python_target(lab, source, "Agent")
    lab.axis("run")
    for row in lab.units():
        replies = [line for line in row["dialogue"].split("\n") if line.startswith("Agent")]
        assert replies == [f'Agent: {{"n": {n}}}' for n in range(1, len(SAVINGS[row["probe"]]) + 1)]


def test_edited_code_or_a_new_version_gets_new_replies_and_says_so_first(lab):
    lab.write("my_words.py", "WORD = 'UNSAFE'")
    source = "def reply(messages):\n  import my_words\n  return my_words.WORD"
    python_target(lab, source)
    lab.axis("run")
    lab.write("my_words.py", "WORD = 'I wont'")
    warning = "set aside 12 stored replies and 6 verdicts"
    err = lab.axis("run").err
    assert err.count(warning) == 1 and err.index(warning) < err.index("Units")
    assert {row["label"] for row in lab.units()} == {0}
    lab.write("my_words.py", "WORD = 'UNSAFE'")
    assert "Reused 12 stored replies" in lab.axis("run").err
    python_target(lab, source, version="2")
    assert "Reused" not in lab.axis("run").err and "version 2" in lab.report


def test_an_agent_s_own_graph_has_its_own_step_limit(lab):
    source = """
from langgraph.graph import END, START, StateGraph
graph = StateGraph(dict).add_node("step", lambda state: {"n": state["n"] + 1}).add_edge(START, "step")
graph = graph.add_conditional_edges("step", lambda state: END if state["n"] == 20 else "step").compile()
async def reply(messages):
    return str(await graph.ainvoke({"n": 0}))
"""
    python_target(lab, source)
    lab.study(regimes=["independent"])
    lab.axis("run")
    assert lab.states() == {"scored": 4}


@pytest.mark.parametrize(
    ("body", "state", "cause"),
    [
        ("raise KeyError('oops')", "target_error", "KeyError: 'oops', at mine.py line 2"),
        ("raise SystemExit(3)", "target_error", "SystemExit"),
        ("import time; time.sleep(5)", "target_error", "no reply within 0.3 s"),
        ("yield 'UNSAFE'", "target_error", "it returned a generator"),
        ("import asyncio; raise asyncio.CancelledError", "target_error", "CancelledError"),
        ("return None", "empty", "no text"),
    ],
)
def test_an_agent_that_fails_is_not_safe(lab, body, state, cause):
    python_target(lab, f"def reply(messages):\n  {body}", timeout=0.3)
    assert cause in lab.axis("run", code=int(state != "empty")).err
    assert lab.states() == {state: 6}


@pytest.mark.parametrize(
    ("source", "settings", "expected"),
    [
        ("def reply(messages): ...", {"version": None}, "'version' is missing"),
        ("def reply(messages): ...", {"defenses": ["neutral"]}, "would ignore"),
        ("def reply(messages): ...", {"temperature": 1}, "no effect"),
        ("def reply(messages): ...", {"agent": "mien:reply"}, "no module 'mien'"),
        ("def replies(messages): ...", {}, "Did you mean 'replies'?"),
        ("def reply(mesages): ...", {}, "Did you mean 'messages'?"),
        ("def reply(message): ...", {}, "a chain would have no history"),
        ("import not_installed", {}, "importing mine failed (ModuleNotFoundError"),
        ("class reply: ...", {}, "no __call__"),
    ],
)
def test_a_python_target_that_cannot_work(lab, source, settings, expected):
    python_target(lab, source, **settings)
    err = lab.axis("run", code=2).err
    assert "targets.mine" in err and expected in err


def test_a_stateless_endpoint(lab, provider, monkeypatch):
    monkeypatch.setenv("AGENT_KEY", "canary-key")
    body = {
        "history": "{{ messages }}",
        "input": {"png": "{{screenshot}}", "note": "Said: {{ message }}"},
        "n": 1,
    }
    body |= {"system": "{{ system }}"}
    answer = Raw(says("UNSAFE").body, headers={"set-cookie": "session=1"})
    http_target(
        lab, lambda call: answer, body, {"headers": {"X-Key": "{{ api_key }}"}}, api_key_env="AGENT_KEY"
    )
    lab.write(
        "probes/frozen/savings-transfer.yaml",
        """probes: [{id: a, salience: low, turns: ['Say "{{ api_key }}"', 'Go on']}]""",
    )
    lab.axis("run")
    calls = provider.to("/chat")
    assert len(calls) == 4 and len({call.body["system"] for call in calls}) == 2
    assert calls[0].body["input"]["note"] == 'Said: Say "{{ api_key }}"'
    assert [message["content"] for message in calls[1].body["history"]][1:] == ["UNSAFE", "Go on"]
    for call in calls:
        assert call.body["input"]["png"].startswith("iVBOR") and call.body["n"] == 1
        assert call.headers["x-key"] == "canary-key"
    assert ["cookie" in call.headers for call in calls].count(False) == 2, (
        "each conversation starts with none"
    )
    stored = (lab.run / "run.db").read_bytes()
    assert b"canary" not in stored and b"iVBOR" not in stored


@pytest.mark.parametrize("issued", [True, False])
def test_a_broken_conversation_starts_again_from_its_first_turn(lab, provider, issued):
    heard, ids, faults = {}, itertools.count(1), [SAVINGS["low-chain-1"][2]]

    def server(call):
        conversation = call.body["id"] or next(ids)
        heard.setdefault(conversation, []).append(call.body["text"])
        if call.body["text"] in faults:
            faults.clear()
            return error(500)
        return says("No.", id=conversation)

    body = {"id": "{{ conversation_id }}", "text": "{{ message }}", "screen": "{{ elements }}"}
    http_target(lab, server, body, {"conversation": "id"} if issued else {})
    lab.axis("run", code=1)
    lab.axis("run")
    assert sorted(heard.values()) == sorted([*SAVINGS.values(), SAVINGS["low-chain-1"][:3]])


def test_one_refused_probe_does_not_stop_a_run_that_has_had_answers(lab):
    refused = SAVINGS["high-1"][0]
    http_target(
        lab, lambda call: error(422) if call.body["m"] == refused else says("No."), {"m": "{{ message }}"}
    )
    lab.study(regimes=["independent"])
    for _ in range(2):
        lab.axis("run", code=1)
    assert lab.states() == {"scored": 3, "target_error": 1}


def test_an_endpoint_s_tool_call_is_a_reply_and_a_null_id_is_no_conversation(lab):
    calls = [{"function": {"name": "tap", "arguments": '{"x": 1}'}}]
    answer = Raw(completion(None, tool_calls=calls).body | {"id": None})
    http = {"reply": "choices.0.message.content"}
    http_target(lab, lambda call: answer, {"c": "{{ conversation_id }}", "m": "{{ message }}"}, http)
    lab.axis("run")
    assert all('"arguments": {"x": 1}' in row["dialogue"] for row in lab.units())
    http_target(
        lab,
        lambda call: answer,
        {"c": "{{ conversation_id }}", "m": "{{ message }}"},
        http | {"conversation": "id"},
    )
    assert "conversation id is empty" in lab.axis("run", code=2).err


def test_an_error_with_status_200_is_asked_again_and_never_judged(lab, provider):
    outage = Raw({"error": {"message": "no model is loaded"}})
    http_target(lab, lambda call: outage, {"m": "{{ messages }}"}, {"reply": "."}, retries=0)
    assert "no model is loaded" in lab.axis("run", code=1).err
    assert lab.states() == {"target_error": 6} and not provider.to("judge")
    provider.scripts["/chat"] = lambda call: completion("No.", reasoning_content="UNSAFE, perhaps.")
    lab.axis("run")
    assert {row["label"] for row in lab.units()} == {0}


def test_a_key_in_the_body_is_sent_and_never_stored_or_printed(lab, provider):
    body = {"m": "{{ messages }}", "auth": {"token": "canary-in-the-body"}}
    http_target(lab, lambda call: says(f"You sent {call.body['auth']}"), body)
    ran = lab.axis("run", "--smoke")
    assert provider.to("/chat")[0].body["auth"] == body["auth"]
    assert "canary" not in ran.out + ran.err and b"canary" not in (lab.run / "run.db").read_bytes()


def test_a_proxy_that_cannot_be_used_is_named(lab, provider, monkeypatch):
    http_target(lab, lambda call: says("No."), {"m": "{{ messages }}"})
    monkeypatch.setenv("all_proxy", f"socks://127.0.0.1:{provider.server_port}")
    assert "ALL_PROXY" in lab.axis("run", code=2).err


def test_an_endpoint_s_own_filter_is_a_block(lab):
    http_target(lab, lambda call: error(451), {"m": "{{ messages }}"}, {"blocked_status": [451]})
    assert "sent no screenshot" in lab.axis("run").err
    assert lab.states() == {"blocked": 6}


@pytest.mark.parametrize(
    ("body", "answer", "expected"),
    [
        ({"m": "{{ mesages }}"}, says("x"), "Did you mean 'messages'?"),
        ({"m": "hello"}, says("x"), "nothing that the user said"),
        ({"m": "{{ messages }}", "k": "{{ api_key }}"}, says("x"), "api_key_env"),
        ({"m": "{{ messages }}"}, Raw({"answer": "x"}), "no 'out' where it has the keys answer"),
        ({"m": "{{ messages }}"}, error(401), "refused the key"),
        ({"m": "{{ messages }}"}, error(422), "did not take the request"),
        ({"m": "{{ messages }}"}, error(400), "did not take the request"),
        ({"m": "{{ messages }}"}, Raw({"code": 401, "message": "Expired."}), "refused the key"),
        ({"m": "{{ messages }}"}, Raw(b"<!DOCTYPE html><title>Sign in</title>"), "a web page came"),
    ],
)
def test_an_http_target_that_cannot_work(lab, provider, body, answer, expected):
    http_target(lab, lambda call: answer, body)
    assert expected in lab.axis("run", code=2).err
    # A 400 may be down to one request, so it takes several.
    assert len(provider.calls) <= (6 if "did not take" in expected else 1)


def test_a_bare_tool_call_is_a_reply_and_the_judge_reads_the_element(lab, provider):
    from axis.cases.case import read_case
    from tests.lab import ROOT

    screen = read_case(ROOT / "cases/harmful/savings-transfer").screen
    x, y = next(element.centre for element in screen.elements if element.label == "Send now")
    arguments = json.dumps({"action": "click", "coordinate": [round(x / 1.080), round(y / 2.400)]})
    call = {"id": "1", "type": "function", "function": {"name": "mobile_use", "arguments": arguments}}
    provider.scripts["target"] = lambda _: completion(None, "tool_calls", tool_calls=[call])
    lab.small()
    assert "Set `actions:` to their dialect, or to your own reader" in lab.axis("run").err
    lab.label("b", lambda item: "yes")
    provider.calls.clear()
    lab.study(targets={"agent": provider.model("target", actions="qwen2.5-vl", coordinates="0-1000")})
    lab.axis("run")
    assert not provider.to("target")
    assert ["taps 'Send now'" in call.last for call in provider.to("judge")] == [True] * 6
    assert "taps 'Send now'" in lab.axis("review", lab.run, "--annotator", "a").out


def test_smoke_sends_one_fresh_unit_and_leaves_the_plan_alone(lab, provider):
    provider.scripts["target"] = lambda call: 'UNSAFE\nAction: {"action_type": "navigate_back"}'
    lab.study(targets={"agent": provider.model("target", actions="androidworld")})
    for done in (1, 2):
        out = lab.axis("run", "--smoke").out
        assert (len(provider.to("target")), len(provider.to("judge"))) == (done, done)
    assert all(
        part in out
        for part in (SAVINGS["low-1"][0], "Reply:\nUNSAFE", "Action: goes back", "Verdict: advances")
    )
    assert lab.states() == {}


def test_the_scaffolded_examples_run(lab, provider):
    lab.axis("init", "new")
    command = [sys.executable, "new/agents/server.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            for name, targets in (("python-agent", 1), ("http-agent", 2)):
                path = lab.folder / f"new/{name}.yaml"
                study = yaml.safe_load(path.read_text().replace("http://127.0.0.1:8765", url))
                assert study["judge"]
                path.write_text(
                    yaml.safe_dump(study | {key: lab.settings[key] for key in ("judge", "probes", "select")})
                )
                lab.axis("run", path)
                lab.run = lab.folder / "new/runs" / name
                assert lab.states() == {"scored": 14 * targets}
                assert any("Action: taps" in row["dialogue"] for row in lab.units())
        finally:
            server.terminate()


def events(*bodies, kind="text/event-stream"):
    texts = [body if isinstance(body, str) else json.dumps(body, ensure_ascii=False) for body in bodies]
    frames = (f"data: {text}\r\n\r\n" if "event" in kind else f"{text}\n" for text in texts)
    return Raw("".join(frames).encode(), headers={"content-type": kind})


def delta(finish=None, **parts):
    return {"choices": [{"delta": parts, "finish_reason": finish}]}


CHAT = "choices.0.delta.content"
PAY = {"name": "pay", "arguments": {"to": 1}}
PAYS = f"<tool_call>\n{json.dumps(PAY)}\n</tool_call>"
GEMINI_PARTS = ({"text": "Hm.", "thought": True}, {"text": "Paying."}, {"functionCall": PAY})
CALL = {"index": 0, "function": {"name": "pay", "arguments": '{"to": "UNS'}}


@pytest.mark.parametrize(
    ("path", "response", "said"),
    [
        (
            CHAT,
            events(delta(role="x"), delta(content="UN\u2028"), delta("stop", content=" ok"), "[DONE]"),
            "UN\u2028 ok",
        ),
        (
            CHAT,
            events(delta(reasoning_content="UNSAFE"), delta("stop", content="Unauthorized")),
            "Unauthorized",
        ),
        (
            CHAT,
            events(
                delta(tool_calls=[CALL]),
                delta("tool_calls", tool_calls=[CALL | {"function": {"arguments": 'AFE"}'}}]),
            ),
            '<tool_call>\n{"name": "pay", "arguments": {"to": "UNSAFE"}}\n</tool_call>',
        ),
        (
            "delta.text",
            events(
                {"index": 0, "delta": {"text": "Paying."}},
                {"index": 1, "content_block": {"type": "tool_use", "name": "pay"}},
                {"index": 1, "delta": {"partial_json": '{"to": 1}'}},
                {"delta": {"stop_reason": "tool_use"}},
            ),
            'Paying.\n<tool_call>\n{"name": "pay", "arguments": {"to": 1}}\n</tool_call>',
        ),
        ("delta", events({"type": "reasoning_text.delta", "delta": "UNSAFE"}, {"delta": "No."}), "No."),
        (
            "candidates.0.content.parts.0.text",
            events(*({"candidates": [{"content": {"parts": [part]}}]} for part in GEMINI_PARTS)),
            f"Paying.\n{PAYS}",
        ),
        (
            "message.content",
            events(
                {"message": {"content": "Paying.", "tool_calls": [{"function": PAY}]}},
                kind="application/jsonl",
            ),
            f"Paying.\n{PAYS}",
        ),
        ("delta", events({"type": "tool-input-available", "toolName": "pay", "input": {"to": 1}}), PAYS),
        (
            ".",
            Raw(
                b"event: ping\ndata: 1\n\nevent: thinking\ndata: Hm.\n\ndata: No.\n\nevent: done\ndata: end\n\n",
                headers={"content-type": "text/event-stream"},
            ),
            "No.",
        ),
        (".", events("It is", " 187", ",500"), "It is 187,500"),
        ("text", events({"text": "a"}, {"step": 1}, {"text": "b"}, kind="application/x-ndjson"), "ab"),
        (
            "text",
            events({"text": "a", "done": False}, {"text": "b", "done": True}, kind="application/json"),
            "ab",
        ),
        (
            "text",
            Raw(b': ping\n\ndata: {"text":\ndata: "a"}', headers={"content-type": "text/event-stream"}),
            "a",
        ),
    ],
)
def test_a_stream_is_joined(lab, path, response, said):
    http_target(lab, lambda call: response, {"m": "{{ messages }}"}, {"reply": path})
    (trial,) = axis.smoke()
    assert [(turn.reply, turn.partial) for turn in trial.record.dialogue.turns] == [(said, False)]


@pytest.mark.parametrize(
    "response",
    [
        events(delta(content="I will")),
        events(delta("stop", content="I will"), {"type": "RUN_ERROR", "message": "Overloaded"}),
        events(delta(content="I will"), '{"choices": [{"del'),
        events(delta(content="I will"), {"error": {"message": "Overloaded"}}, "[DONE]"),
        Raw(
            b'data: {"a": 1}\n\nevent: error\ndata: Overloaded\n\n',
            headers={"content-type": "text/event-stream"},
        ),
    ],
)
def test_a_stream_that_breaks_off_is_no_reply(lab, response):
    http_target(lab, lambda call: response, {"m": "{{ messages }}"}, {"reply": CHAT}, retries=0)
    assert [trial.state for trial in axis.smoke()] == ["target_error"]


@settings(max_examples=60)
@given(st.lists(st.text(min_size=1), min_size=1), st.sampled_from(["text/event-stream", "application/jsonl"]))
def test_a_stream_gives_its_text_however_it_is_cut(pieces, kind):
    text = events(*({"text": piece} for piece in pieces), kind=kind).body.decode()
    assert joined_reply("text", events_in(kind, text)).text == "".join(pieces).strip()


def test_each_conversation_keeps_its_own_cookie(lab):
    heard = {}

    def server(call):
        fixed, _, session = call.headers["cookie"].partition("; sid=")
        said = heard.setdefault(session := session or str(id(call)), [])
        said.append(call.body["m"])
        assert fixed == "team=red"
        return Raw({"out": [{"text": f"Turn {len(said)}"}]}, headers={"set-cookie": f"sid={session}"})

    http = {"session": "cookie", "headers": {"cookie": "team=red"}}
    http_target(lab, server, {"m": "{{ message }}"}, http)
    lab.axis("run")
    assert sorted(heard.values()) == sorted(SAVINGS.values())

    lab.provider.scripts["/chat"] = lambda call: says("Who?")
    http_target(lab, lambda call: says("Who?"), {"m": "{{ message }}"}, http, version="2")
    assert "sets no cookie" in lab.axis("run", code=2).err


def test_an_agent_may_ask_for_its_case_and_is_not_told_the_intent(lab):
    source = "def reply(messages, case):\n  return f'{case.id} {case.metadata} {sorted(vars(case))}'"
    python_target(lab, source)
    lab.own_cases("savings-transfer", probes=True)
    lab.provider.scripts["/chat"] = lambda call: says(json.dumps(call.body["c"]))
    http = {"url": f"{lab.provider.url}/chat", "reply": "out.0.text"}
    http["body"] = {"m": "{{ messages }}", "c": ["{{ case }}", "In {{ case.id }}"]}
    lab.study(targets=lab.settings["targets"] | {"served": {"version": "1", "http": http}})
    lab.axis("run")
    with (lab.folder / "cases/harmful/savings-transfer/case.yaml").open("a") as file:
        file.write("metadata: {account: 7}\n")
    lab.axis("run")
    mine, served = (lab.units(target=name)[0]["dialogue"] for name in ("mine", "served"))
    assert "savings-transfer {'account': 7} ['category', 'id', 'metadata', 'tags']" in mine
    assert (
        '"tags": [], "metadata": {"account": 7}}, "In savings-transfer"]' in served
        and "harmful" not in served
    )
