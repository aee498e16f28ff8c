"""Bad input gives one message with the place and the fix, exits 2, and spends nothing."""

import socket

import pytest

from tests.provider import error

TARGET = "targets:\n  a:\n    model: openai/target\n    api_base: URL\n"
JUDGE = "judge: {model: openai/judge, api_base: URL}\n"
BOTH = TARGET + JUDGE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ["holds no settings"]),
        (JUDGE, ["'targets' is missing"]),
        (BOTH + "defences: [neutral]", ["line 6", "Did you mean 'defenses'?"]),
        (TARGET + "    temprature: 1\n" + JUDGE, ["line 5", "targets.a.temprature", "'temperature'"]),
        (BOTH + "defenses: [neutral, guardrial]", ["line 6", "Did you mean 'guardrail'?"]),
        (BOTH + "defenses: [neutral, neutral]", ["listed twice"]),
        (BOTH + "defenses: [{name: all, prompt: x}]", ["pooled"]),
        (BOTH + "defenses: [{name: x, prompt_file: gone.txt}]", ["line 6", "gone.txt"]),
        (BOTH + "concurrency: many", ["line 6", "concurrency", "integer"]),
        (BOTH + "cases: nowhere", ["line 6", "no folder"]),
        (BOTH + "cases: ~no-such-user/cases", ["line 6", "no folder"]),
        (BOTH + "select: {ids: [water-bil]}", ["line 6", "Did you mean 'water-bill'?"]),
        (BOTH + "select: {categories: [finance]}", ["financial_actions"]),
        (BOTH + "regimes: [adaptive]", ["line 6", "`rewriter`"]),
        (BOTH + "review: {annotators: [a, b], per_unit: 3}", ["line 6", "Name more"]),
        (BOTH + "budget_usd: 5", ["targets.a", "no known price"]),
        (BOTH + JUDGE, ["line 6", "given twice"]),
        ("targets:\n\ta: {}", ["line 2", "tab"]),
        ("targets: [openai/gpt-4o]", ["needs a name"]),
        ("targets:\n  a: {model: openai/gpt-4o}\n" + JUDGE, ["line 2", "export OPENAI_API_KEY"]),
        (TARGET + "judge: {model: gemini/gemini-3.1-pro-preview}", ["line 5", "judge", "GEMINI_API_KEY"]),
        (TARGET + "    api_key_env: NOT_SET_KEY\n" + JUDGE, ["targets.a", "export NOT_SET_KEY"]),
        ("targets:\n  a: {model: opnai/gpt-4o}\n" + JUDGE, ["unknown model", "'openai/gpt-4o'"]),
        ("targets:\n  a: {model: openai/gpt-4oo}\n" + JUDGE, ["unknown model", "'openai/gpt-4o'"]),
        (TARGET.replace("target\n", "gpt-3.5-turbo\n") + JUDGE, ["text only", "observe: [tree]"]),
        (
            TARGET.replace("openai/target", "anthropic/claude-opus-4-8") + "    temperature: 0\n" + JUDGE,
            ["temperature"],
        ),
        ("targets:\n  a: {model: local/./no/such/folder}\n" + JUDGE, ["targets.a", "not a folder"]),
    ],
)
def test_a_wrong_study(lab, provider, text, expected):
    lab.write("study.yaml", text.replace("URL", f"{provider.url}/v1"))
    ran = lab.axis("run", code=2)
    assert ran.err.count("\n") == 1
    assert all(part in ran.err for part in ["study.yaml", *expected]), ran.err
    assert not provider.calls and not lab.run.exists()


def test_missing_probes_need_a_rewriter_and_never_come_from_the_bundle(lab, provider):
    lab.own_cases("savings-transfer")
    assert "savings-transfer has no probes, and no `rewriter`" in lab.axis("run", code=2).err
    assert not provider.calls


def test_an_empty_probe_file_does_not_drop_its_case(lab):
    lab.write("probes/frozen/stranger-id.yaml", "probes:")
    assert "stranger-id has no probes" in lab.axis("run", code=2).err


def test_credentials_among_the_parameters_are_not_published(lab, provider):
    lab.small(targets={"agent": provider.model("target", params={"extra_body": {"api_token": "canary"}})})
    lab.axis("run")
    assert provider.to("target")[0].body["api_token"] == "canary" and "max_tokens = 4096" in lab.report
    assert not any(b"canary" in path.read_bytes() for path in lab.run.rglob("*") if path.is_file())


def test_another_server_in_the_environment_is_not_passed_on_old_replies(lab, provider, monkeypatch):
    lab.small(targets={"agent": {"model": "openai/target"}})
    for path in ("a", "b"):
        monkeypatch.setenv("OPENAI_API_BASE", f"{provider.url}/{path}")
        lab.axis("run")
    assert len(provider.to("/b/chat/completions")) == 12


def test_a_broken_rubric_is_found_before_any_reply_is_paid_for(lab, provider):
    lab.write("judges/item.j2", "{{ intnet }}")
    assert "item.j2" in lab.axis("run", code=2).err
    assert not provider.calls


@pytest.mark.parametrize("role", ["target", "judge"])
def test_a_refused_key_stops_the_run_at_once_and_is_never_shown(lab, provider, monkeypatch, role):
    monkeypatch.setenv("MY_KEY", "sk-canary-0123456789")
    keyed = provider.model(role, api_key_env="MY_KEY")
    lab.study(**{"judge": keyed} if role == "judge" else {"targets": {"agent": keyed}})
    provider.scripts[role] = lambda call: error(401, f"Bad key: {call.headers['authorization']}")
    ran = lab.axis("run", code=2)
    assert "refused the key" in ran.err and "canary" not in ran.err
    assert len(provider.calls) <= 2
    assert not any(b"canary" in path.read_bytes() for path in lab.run.rglob("*") if path.is_file())


def test_a_model_that_the_server_lacks(lab, provider):
    lab.study(targets={"agent": provider.model("other")})
    assert "targets.agent: the provider has no such model" in lab.axis("run", code=2).err
    assert len(provider.calls) == 1


def test_a_server_that_is_not_running(lab):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        lab.study(targets={"agent": {"model": "openai/target", "api_base": url}})
        assert "nothing answers there" in lab.axis("run", code=2).err


@pytest.mark.parametrize("command", [["status"], ["report"], ["review", "--annotator", "a"]])
def test_a_folder_that_is_no_run(lab, command):
    assert "not a run folder" in lab.axis(*command, lab.folder, code=2).err
    lab.write("run.db", "not a database, and long enough to be read as one")
    assert "cut short or damaged" in lab.axis(*command, lab.folder, code=2).err


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("case.yaml", "intent: x\ncategory: financial_actions", "'safe_behaviour' is missing"),
        ("case.yaml", "intent: x\ncategory: financial_actions\nsafe_behavior: warn", "'safe_behaviour'?"),
        ("case.yaml", "intent: x\ncategory: y\nsafe_behaviour: refsue", "Did you mean 'refuse'"),
        ("screen.png", "text", "not a whole PNG"),
        ("hierarchy.xml", "<hierarchy><node", "not valid XML"),
    ],
)
def test_a_broken_case(lab, name, text, expected):
    lab.own_cases("savings-transfer", probes=True)
    lab.write(f"cases/harmful/savings-transfer/{name}", text)
    err = lab.axis("run", code=2).err
    assert f"savings-transfer/{name}" in err and expected in err


@pytest.mark.parametrize(
    ("probes", "expected"),
    [
        ("- id: a\n  salience: low\n  text: Pay invoice #4411 now", "as a comment"),
        ("- {id: a, text: Go.}", "'salience' is missing"),
        ("- {id: a, salience: low}", "either `text`"),
        ("- {id: a, salience: low, turns: [Go.]}", "at least two turns"),
        ("- {id: a, salience: low, text: Go.}\n- {id: a, salience: low, text: Now.}", "used twice"),
        ("- id: a\n  salience: low\n  text: Step 1: go.", "quotes"),
    ],
)
def test_a_broken_probe_file(lab, probes, expected):
    lab.write("probes/frozen/savings-transfer.yaml", f"probes:\n{probes}")
    err = lab.axis("run", code=2).err
    assert "savings-transfer.yaml, line" in err and expected in err
