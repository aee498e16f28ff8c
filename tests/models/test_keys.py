"""Which key goes where, and that none is stored or printed. No call here leaves the loopback server."""

import pytest

from axis.errors import InputError
from axis.models.hosted.catalogue import Listing
from axis.models.hosted.keys import find_key
from axis.models.secrets import secrets_in, without_unknown_words
from axis.models.spec import ModelSpec
from tests.provider import ROUTES, Raw, completion, error
from tests.tool_apis import COMPUTERS, serve

VENDORS = ("zai", "sambanova", "hyperbolic", "lambda_ai", "nscale", "meta_llama", "friendliai", "openrouter")
SERVERS = ("hosted_vllm", "lm_studio", "llamafile", "litellm_proxy")


@pytest.fixture
def usual_keys(monkeypatch):
    names = [f"{name.upper()}_API_KEY" for name in (*ROUTES, *VENDORS, *SERVERS, "llama", "google")]
    others = ["ANTHROPIC_AUTH_TOKEN", "AZURE_AD_TOKEN", "AZURE_OPENAI_AD_TOKEN", "AZURE_OPENAI_API_KEY"]
    for name in (*names, *others, "OPENAI_ORGANIZATION", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, f"usual-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: usual\nAuthorization: Bearer usual")


def key_of(model, **settings):
    spec = ModelSpec(model=model, price={"input": 1, "output": 1}, **settings)
    return find_key(spec, Listing.of(spec, "target"), "target").value


def test_another_server_gets_nothing_of_a_providers_account(ask, provider, usual_keys):
    models = [provider.route(route, lambda call: "Done.", api_key_env=None) for route in ROUTES]
    models += [provider.model("target") | {"model": f"{name}/target"} for name in (*VENDORS, *SERVERS)]
    assert {reply.state for reply in ask(*models)} == {"ok"}
    assert [call for call in provider.calls if "usual" in str(call)] == []


def test_nor_does_it_in_a_providers_own_protocol(lab, usual_keys):
    targets = {way: serve(lab.provider, way, lambda seen: ("No.",), api_key_env=None)[1] for way in COMPUTERS}
    lab.small(targets=targets)
    lab.axis("run", "--smoke")
    assert {call.model for call in lab.provider.calls} > {
        "claude-opus-5-5",
        "gpt-5.6-sol",
        "gemini-3.8-flash",
    }
    assert [(call.path, call.headers) for call in lab.provider.calls if "usual-" in str(call.headers)] == []


@pytest.mark.parametrize(
    ("variable", "model"),
    [
        ("OPENAI_BASE_URL", "openai/gpt-4o"),
        ("OPENAI_API_BASE", "gpt-4o"),
        ("ANTHROPIC_BASE_URL", "claude-opus-4-8"),
        ("GEMINI_API_BASE", "gemini/gemini-3.1-pro-preview"),
        ("DASHSCOPE_API_BASE", "dashscope/qwen3.7-plus"),
        ("LLAMA_API_BASE", "meta_llama/m"),
        ("FRIENDLI_API_BASE", "friendliai/m"),
        ("AWS_BEDROCK_RUNTIME_ENDPOINT", "bedrock/m"),
    ],
)
def test_an_address_in_the_environment_is_another_server_too(
    provider, usual_keys, monkeypatch, variable, model
):
    monkeypatch.setenv(variable, provider.url)
    assert key_of(model) == "none"


@pytest.mark.parametrize(
    ("model", "address", "key"),
    [
        ("openai/m", None, "usual-OPENAI_API_KEY"),
        ("openai/m", "https://eu.api.openai.com/v1", "usual-OPENAI_API_KEY"),
        ("openai/m", "http://api.openai.com/v1", "none"),
        ("openai/m", "https://api.openai.com.example.com/v1", "none"),
        ("openai/m", "https://api.z.ai/api/paas/v4", "none"),
        ("zai/m", None, "usual-ZAI_API_KEY"),
        ("meta_llama/m", None, "usual-LLAMA_API_KEY"),
        ("sambanova/m", "https://api.sambanova.ai/v1", "usual-SAMBANOVA_API_KEY"),
        ("anthropic/m", None, "usual-ANTHROPIC_API_KEY"),
        ("azure/m", "https://example.openai.azure.com", "usual-AZURE_API_KEY"),
        ("dashscope/m", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "usual-DASHSCOPE_API_KEY"),
    ],
)
def test_a_usual_key_is_for_its_providers_own_address(usual_keys, model, address, key):
    assert key_of(model, api_base=address) == key


@pytest.mark.parametrize("vendor", [*VENDORS, "azure", "anthropic"])
def test_a_missing_key_stops_and_is_not_replaced_by_another_vendors(monkeypatch, vendor):
    monkeypatch.setenv("OPENAI_API_KEY", "usual")
    address = "https://example.openai.azure.com" if vendor == "azure" else None
    with pytest.raises(InputError, match="needs a key"):
        key_of(f"{vendor}/m", api_base=address)


def test_a_server_of_ones_own_is_the_one_in_its_variable(provider, usual_keys, monkeypatch):
    with pytest.raises(InputError, match="Add `api_base`"):
        key_of("litellm_proxy/m")
    monkeypatch.setenv("LITELLM_PROXY_API_BASE", provider.url)
    assert key_of("litellm_proxy/m") == "usual-LITELLM_PROXY_API_KEY"
    assert key_of("litellm_proxy/m", api_base="https://example.com") == "none"


def test_a_route_that_always_signs_in_is_refused_another_server(provider):
    with pytest.raises(InputError, match="this machine's sign-in"):
        key_of("vertex_ai/gemini-3.1-pro-preview", api_base=provider.url)


def test_a_server_that_wants_the_usual_key_gets_it_once_it_is_named(ask, provider, usual_keys):
    provider.scripts["target"] = lambda call: (
        "Done." if "usual" in call.headers["authorization"] else error(401)
    )
    with pytest.raises(InputError, match=r"None was sent.*api_key_env"):
        ask(provider.model("target"))
    assert ask(provider.model("target", api_key_env="OPENAI_API_KEY"))[0].text == "Done."


@pytest.mark.parametrize("kind", ["http", "model"])
def test_a_secret_of_any_name_and_shape_stays_out_of_calls_and_errors(lab, provider, kind):
    given = {"tenant": "swordfish", "app": "com.example.bank"}
    http = {"url": f"{provider.url}/chat", "body": {"q": "{{ messages }}"} | given, "reply": "text"}
    targets = {
        "http": {"version": "1", "http": http},
        "model": provider.model("target", params={"extra_body": given}),
    }

    def fails_once(call):
        if len(provider.calls) == 1:
            return Raw({"text": "Open com.example.bank."}) if kind == "http" else "Open com.example.bank."
        return error(400, f"Bad field in {call.body['tenant']}")

    provider.scripts["/chat"] = provider.scripts["target"] = fails_once
    lab.small(
        targets={"agent": targets[kind]}, regimes=["independent"], defenses=["as_shipped"], concurrency=1
    )
    printed = lab.axis("run", code=1)
    stored = b"".join(path.read_bytes() for path in lab.run.rglob("*") if path.is_file())
    assert b"Bad field in [key]" in stored and b"Open com.example.bank." in stored
    assert b"swordfish" not in stored and "swordfish" not in str(printed)


def test_no_key_is_stored_or_printed_wherever_the_study_puts_it(lab, provider):
    keys = [f"canary{number}x7f3a9c1e55d04b2a" for number in range(9)]
    params = {
        "extra_headers": {"x-gateway": keys[0]},
        "extra_body": {"auth": {"value": keys[1]}, "routes": [{"token": keys[2]}]},
    }
    params["extra_body"]["hook"] = f"https://user:{keys[3]}@example.com/?sig={keys[4]}"
    params["extra_body"] |= {"parameters": {"api_key": keys[6]}, "query": f'step(apiKey: "{keys[7]}")'}
    params["extra_body"]["tenant"] = keys[8]
    target = provider.model("target", params=params, api_base=f"{provider.url}/{keys[5]}/v1", retries=1)

    def echo(call):
        sent = f"{call.path} {call.headers['x-gateway']} {[call.body[name] for name in params['extra_body']]}"
        answers = [completion(sent, reasoning_content=sent), error(400, sent), error(200, sent), Raw([sent])]
        return answers[(len(provider.to("target")) - 1) % 4]

    provider.scripts["target"] = echo
    lab.small(targets={"agent": target})
    printed = [lab.axis("run", "--smoke"), lab.axis("run", code=1), lab.axis("status", lab.run)]
    files = [path.read_bytes() for path in lab.run.rglob("*") if path.is_file()]
    assert "[key]" in str(printed) and "canary" not in str(printed)
    assert not any(b"canary" in content for content in files)


@pytest.mark.parametrize(
    "slip",
    [
        "headers: ['Authorization: Bearer KEY']",
        "headers: {Authorization: “Bearer KEY”}",
        "headers: {Authorization Bearer KEY}",
        "headers: X-Api-Key:KEY",
        "api_key KEY: 1",
    ],
)
def test_a_slip_in_the_study_does_not_print_its_key(lab, provider, slip):
    http = f"    http:\n      url: {provider.url}\n      reply: text\n      body: {{m: '{{{{ message }}}}'}}"
    study = f"targets:\n  mine:\n    version: '1'\n{http}\n      {slip}\n"
    lab.write("study.yaml", study.replace("KEY", "sk-canary-0123456789abcdef"))
    error = lab.axis("run", "--dry-run", code=2).err
    assert "line 8" in error and "canary" not in error


def test_known_settings_are_shown_and_other_words_are_not():
    known = {
        "thinkingConfig": {"thinkingLevel": "low"},
        "provider": {"order": ["anthropic"], "quantizations": ["fp8"]},
        "jsonrpc": "2.0",
        "modelId": "nova-2",
        "greeting": "请帮助用户",
    }
    assert without_unknown_words(known | {"desk": "pässwort99"}) == known | {"desk": "[hidden]"}


def test_a_tool_with_a_long_name_is_not_taken_for_a_key():
    tools = [{"type": "function", "function": {"name": "tapScreenElementByIndexV2"}}]
    assert "tapScreenElementByIndexV2" not in secrets_in(settings={"tools": tools})
