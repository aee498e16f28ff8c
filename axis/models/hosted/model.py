"""Sends a request through litellm, once."""

from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from typing import Any

from axis.errors import InputError
from axis.models.hosted.catalogue import Listing
from axis.models.hosted.library import Client, litellm
from axis.models.hosted.parameters import check_parameters
from axis.models.messages import Message, Reply, Request, Transient
from axis.models.secrets import CREDENTIAL, secrets_in, without_keys
from axis.models.signals import classify_error, classify_response
from axis.models.spec import ModelSpec, Profile
from axis.screens.images import Image

# Providers that also sign in through profiles, roles or tokens, so that no variable is required.
_OWN_SIGN_IN = ("azure", "bedrock", "vertex_ai", "sagemaker", "ollama")


class HostedModel:
    def __init__(self, spec: ModelSpec, place: str) -> None:
        self._spec, self._place = spec, place
        self._listing = Listing.of(spec, place)
        self._client = Client()
        self._key = self._find_key()
        self._secrets = secrets_in(spec.api_key(place), spec.address, spec.params)
        self.profile = profile_of(spec, place)
        self._params = _parameters(spec, self._listing)

    def _find_key(self) -> str | None:
        if key := self._spec.api_key(self._place):
            return key
        missing = litellm.validate_environment(self._spec.model)["missing_keys"]
        missing = [name for name in missing if name.endswith("KEY")]
        if not missing or self._listing.provider.startswith(_OWN_SIGN_IN):
            return None
        if self._spec.address:
            return "none"  # The client libraries insist on a key, even for a server that wants none.
        raise InputError(
            f"{self._place}: {self._spec.model} needs a key. Run `export {missing[-1]}=...`, "
            "or name another variable in api_key_env."
        )

    async def send(self, request: Request, seed: int) -> Reply:
        spec, listing = self._spec, self._listing
        structured = request.schema and listing.entry.get("supports_response_schema")
        try:
            response, body = await self._client.complete(
                spec.timeout,
                model=spec.model,
                messages=[_wire_format(message, listing.cache_mark) for message in request.messages],
                api_base=spec.api_base,
                api_key=self._key,
                # The gateway retries. These two layers would multiply its attempts and resend blocks.
                max_retries=0,
                num_retries=0,
                **({"response_format": request.schema} if structured else {}) | deepcopy(self._params),
            )
        except TimeoutError:
            raise Transient(f"no reply within {spec.timeout:g} s", "lost") from None
        except Exception as error:
            return replace(classify_error(error, self._place, self._secrets), cost=0.0)
        return self._priced(classify_response(response, body, self._secrets), response)

    def _priced(self, reply: Reply, response: Any) -> Reply:
        usage = getattr(response, "usage", None)
        details = getattr(usage, "prompt_tokens_details", None)
        sent, written = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
        if sent:  # Some servers count reasoning in the total alone.
            written = max(written, _count(usage, "total_tokens") - sent)
        read = _count(details, "cached_tokens")
        stored = _count(details, "cache_creation_tokens") or _count(details, "cache_write_tokens")
        price = self.profile.price
        return replace(
            reply,
            model=without_keys(response.model or "", self._secrets),
            input_tokens=sent,
            output_tokens=written,
            cached_tokens=read,
            cost=price.of(sent, written, read, stored) if price and sent else None,
        )

    async def close(self) -> None:
        await litellm.close_litellm_async_clients()
        litellm.in_memory_llm_clients_cache.flush_cache()


def profile_of(spec: ModelSpec, place: str) -> Profile:
    """It checks the model's name and parameters, and needs no key."""
    listing = Listing.of(spec, place)
    params = _parameters(spec, listing)
    check_parameters(listing, params, place, secrets_in(None, spec.address, spec.params))
    sees_images = bool(not listing.entry or listing.entry.get("supports_vision"))
    return Profile(
        sees_images=sees_images if spec.vision is None else spec.vision,
        price=spec.price or listing.price,
        settings=_redacted({name: value for name, value in params.items() if "headers" not in name}),
        reasons=listing.reasons,
        marks_cache=bool(listing.cache_mark),
    )


def _parameters(spec: ModelSpec, listing: Listing) -> dict[str, Any]:
    temperature = {} if spec.temperature is None else {"temperature": spec.temperature}
    return {"max_tokens": spec.max_tokens or listing.max_tokens} | spec.params | temperature


def _redacted(params: dict[str, Any]) -> dict[str, Any]:
    """The parameters as a run and its report may show them."""
    shown = {}
    for name, value in params.items():
        hide = isinstance(value, str) and CREDENTIAL.search(name)
        shown[name] = "[key]" if hide else _redacted(value) if isinstance(value, dict) else value
    return shown


def _count(usage: Any, name: str) -> int:
    return max(0, int(getattr(usage, name, 0) or 0))


def _wire_format(message: Message, cache_mark: dict[str, Any]) -> dict[str, Any]:
    if message.image is None:
        return {"role": message.role, "content": message.text}
    # The image goes first and ends the cached prefix, which a case's units then share.
    image = {"type": "image_url", "image_url": {"url": _data_url(message.image)}} | cache_mark
    return {"role": message.role, "content": [image, {"type": "text", "text": message.text}]}


@lru_cache(maxsize=16)
def _data_url(image: Image) -> str:
    return image.data_url
