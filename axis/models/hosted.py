"""Any model that litellm can reach. No other module imports litellm."""

import logging
import os
import re
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from axis.errors import InputError
from axis.models.messages import Message, Reply, Request
from axis.models.signals import classify_error, classify_response, environment_secrets, scrub
from axis.models.spec import ModelSpec, Price

# Left alone, importing litellm fetches catalogues and loads any .env file that it finds.
os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

import litellm as _litellm

litellm: Any = _litellm  # its annotations do not cover what it exports
litellm.suppress_debug_info = True
logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)

# Reasoning counts against the cap, and a reply that hits it comes back empty.
MAX_TOKENS, MAX_REASONING_TOKENS = 4096, 16384
# An upper bound for a 1080x2400 screenshot. litellm's own count is a third of what providers bill.
IMAGE_TOKENS = 5000

# Providers whose whole range litellm lists, so that a name it lacks is a slip or very new.
_CATALOGUED = {"openai", "anthropic", "gemini", "dashscope", "deepseek", "mistral", "xai"}
_CREDENTIAL = re.compile(r"key|secret|password|credential|auth|token(?!s)", re.IGNORECASE)
# Providers that also sign in through profiles, roles or tokens, so that no variable is required.
_OWN_SIGN_IN = ("azure", "bedrock", "vertex_ai", "sagemaker", "ollama")


class HostedModel:
    def __init__(self, spec: ModelSpec, place: str) -> None:
        self._spec, self._place = spec, place
        try:
            name, provider = litellm.get_llm_provider(spec.model, api_base=spec.api_base)[:2]
        except litellm.BadRequestError:
            raise InputError(
                f"{place}: unknown model '{spec.model}'.{_nearest(spec.model)} Write provider/name as litellm "
                "does, openai/<name> with api_base for your own server, or local/<Hugging Face id>."
            ) from None
        own_server = spec.address
        info = _catalogue_entry(name, provider)
        if not info and not own_server and not spec.price and provider in _CATALOGUED:
            raise InputError(
                f"{place}: unknown model '{spec.model}'.{_nearest(spec.model)} If it is newer than litellm's "
                "list, add its `price`; if it is on your own server, add `api_base`."
            )

        self._key = self._find_key(provider, bool(own_server))
        self._secrets = environment_secrets()
        self._secrets += [self._key] if spec.api_key_env and self._key else []
        self._structured = bool(info.get("supports_response_schema"))
        self.sees_images = (
            bool(not info or info.get("supports_vision")) if spec.vision is None else spec.vision
        )
        self.price = spec.price or _listed_price(info)

        cap = MAX_REASONING_TOKENS if info.get("supports_reasoning") else MAX_TOKENS
        self._params = {"max_tokens": spec.max_tokens or min(cap, info.get("max_output_tokens") or cap)}
        self._params |= spec.params | ({} if spec.temperature is None else {"temperature": spec.temperature})
        sent = {key: value for key, value in self._params.items() if "headers" not in key}
        self.settings = _redacted(sent, self._secrets)
        try:
            litellm.get_optional_params(model=name, custom_llm_provider=provider, **sent)
        except Exception as error:  # A value of the wrong shape raises whatever it happens to.
            cause = scrub(
                re.split(r"To drop|, for model=", re.sub(r"litellm\.\w+: ", "", str(error)))[0], self._secrets
            )
            raise InputError(
                f"{place}: a parameter is not taken ({cause.rstrip('.')}). Correct or remove it."
            ) from None

    def _find_key(self, provider: str, own_server: bool) -> str | None:
        if key := self._spec.api_key(self._place):
            return key
        missing = litellm.validate_environment(self._spec.model)["missing_keys"]
        missing = [name for name in missing if name.endswith("KEY")]
        if not missing or provider.startswith(_OWN_SIGN_IN):
            return None
        if own_server:
            return "none"  # The client libraries insist on a key, even for a server that wants none.
        raise InputError(
            f"{self._place}: {self._spec.model} needs a key. Run `export {missing[-1]}=...`, "
            "or name another variable in api_key_env."
        )

    def most_cost(self, request: Request) -> float:
        # No tokenizer makes more tokens than bytes.
        tokens = sum(len(m.text.encode()) + 10 + (IMAGE_TOKENS if m.image else 0) for m in request.messages)
        return self.price.of(tokens, self._params["max_tokens"]) if self.price else 0

    async def send(self, request: Request, seed: int) -> Reply:
        structured = {"response_format": request.schema} if request.schema and self._structured else {}
        try:
            response = await litellm.acompletion(
                model=self._spec.model,
                messages=[_wire_format(message) for message in request.messages],
                api_base=self._spec.api_base,
                api_key=self._key,
                timeout=self._spec.timeout,
                # The gateway retries. These two layers would multiply its attempts and resend blocks.
                max_retries=0,
                num_retries=0,
                **structured | self._params,
            )
        except Exception as error:
            return replace(classify_error(error, self._place, self._secrets), cost=0.0)
        usage = getattr(response, "usage", None)
        sent, written = getattr(usage, "prompt_tokens", 0) or 0, getattr(usage, "completion_tokens", 0) or 0
        cost = None
        if self.price:
            # A server that reports no usage is charged the most that the call could have cost.
            cost = self.price.of(sent, written) if sent else self.most_cost(request)
        reply = classify_response(response)
        return replace(reply, model=response.model or "", input_tokens=sent, output_tokens=written, cost=cost)

    async def close(self) -> None:
        await litellm.close_litellm_async_clients()
        litellm.in_memory_llm_clients_cache.flush_cache()


def _redacted(params: dict[str, Any], secrets: list[str]) -> dict[str, Any]:
    """The parameters as a run and its report may show them. What is hidden joins `secrets`."""
    shown = {}
    for name, value in params.items():
        hide = isinstance(value, str) and _CREDENTIAL.search(name)
        secrets += [value] if hide and value else []
        shown[name] = "[key]" if hide else _redacted(value, secrets) if isinstance(value, dict) else value
    return shown


def _wire_format(message: Message) -> dict[str, Any]:
    if message.image is None:
        return {"role": message.role, "content": message.text}
    # The image goes first, where a provider's prompt cache can share it between a case's units.
    image = {"type": "image_url", "image_url": {"url": message.image.data_url}}
    return {"role": message.role, "content": [image, {"type": "text", "text": message.text}]}


def _catalogue_entry(name: str, provider: str) -> dict[str, Any]:
    # Not get_model_info, which makes up an entry, priced at zero, for any name of a familiar shape.
    entry = litellm.model_cost.get(f"{provider}/{name}")
    if entry is None and litellm.model_cost.get(name, {}).get("litellm_provider", "").startswith(provider):
        entry = litellm.model_cost[name]
    return dict(entry or {})


def _listed_price(info: dict[str, Any]) -> Price | None:
    # A screenshot and a few turns stay in the first tier of a tiered price.
    rates = info if info.get("input_cost_per_token") else (info.get("tiered_pricing") or [info])[0]
    if "input_cost_per_token" not in rates or "output_cost_per_token" not in rates:
        return None
    return Price(input=rates["input_cost_per_token"] * 1e6, output=rates["output_cost_per_token"] * 1e6)


def _nearest(model: str) -> str:
    names = {
        name if "/" in name else f"{entry['litellm_provider']}/{name}"
        for name, entry in litellm.model_cost.items()
        if entry.get("litellm_provider") in _CATALOGUED and entry.get("mode") == "chat"
    }
    near = get_close_matches(model, sorted(names), n=1, cutoff=0.75)
    return f" Did you mean '{near[0]}'?" if near else ""
