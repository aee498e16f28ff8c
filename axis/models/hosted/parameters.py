"""Sees to it that every parameter reaches the provider. litellm refuses some, and drops others silently."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from axis.errors import InputError
from axis.models.hosted.catalogue import Listing
from axis.models.hosted.computer import is_computer_tool
from axis.models.hosted.library import GEMINI_SETTINGS, litellm
from axis.models.secrets import scrub

# These parameters say how to connect, and are no part of a request's body.
_CONNECTION = re.compile(
    r"(aws|vertex|azure|watsonx|client|tenant)_\w+|api_version|organization|ssl_verify|\w*headers"
)
_GEMINI_BODY = {"safety_settings", "tools", "tool_choice", "service_tier", "extra_body", "cached_content"}
# litellm fits a JSON schema, and the tag of a union, to each provider.
_REWRITTEN = {"parameters", "input_schema", "schema", "responseSchema", "response_schema", "type"}

Place = tuple[Any, ...]  # the keys and positions that lead to a setting


def check_parameters(listing: Listing, params: dict[str, Any], place: str, secrets: list[str]) -> None:
    """For the chat route, with no call: a setting is dropped if the request is the same without it."""
    if isinstance(tools := params.get("tools"), list) and any(map(is_computer_tool, tools)):
        raise InputError(
            f"{place}: `tools` holds a provider's computer tool, which has a protocol of its own. "
            "Add `agent: computer_use`."
        )
    body = {name: value for name, value in params.items() if not _CONNECTION.fullmatch(name)}
    names = [name for name in body if name != "allowed_openai_params"]
    try:
        dropped = [name for name in names if name in litellm.all_litellm_params and name != "max_tokens"]
        whole = _sent(listing, body)
        dropped = dropped or [name for name in names if _sent(listing, _without(body, (name,))) == whole]
    except Exception as error:  # A value of the wrong shape raises whatever it happens to.
        cause = scrub(re.split(r"To drop|, for model=", str(error))[0], secrets)
        raise InputError(
            f"{place}: the model does not take a parameter ({cause.rstrip('.')}). Correct or remove it."
        ) from None
    for path, _ in _settings(body):
        # A request that cannot be made without the setting has not dropped it.
        with suppress(Exception):
            if len(path) > 1 and path[0] in names and _sent(listing, _without(body, path)) == whole:
                dropped.append(_name(path))
    if dropped:
        raise InputError(
            f"{place}: litellm would not send '{dropped[0]}' to {listing.name}. Remove it, or put it "
            "under `extra_body` as the provider spells it."
        )


def check_sent(listing: Listing, params: dict[str, Any], place: str, body: Any) -> None:
    """For a provider's own protocol, on the body that is about to leave."""
    sent = {(_spelling(path[-1]), value) for path, value in _settings(dict(body), with_defaults=True)}
    for path, value in _settings(params, with_defaults=True):
        if not _CONNECTION.fullmatch(path[0]) and (_spelling(path[-1]), value) not in sent:
            raise InputError(
                f"{place}: litellm would not send '{_name(path)}' to {listing.name}. Under `agent: computer_use`, "
                "write `params` as the provider's own API spells them, or remove it."
            )


def _settings(value: Any, path: Place = (), *, with_defaults: bool = False) -> Iterator[tuple[Place, Any]]:
    """Each innermost value. One that is false or empty is mostly the default, and need not be sent."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in _REWRITTEN:
                yield from _settings(inner, (*path, key), with_defaults=with_defaults)
    elif value or (with_defaults and value is not None):
        yield path, value


def _without(params: dict[str, Any], path: Place) -> dict[str, Any]:
    holder = rest = deepcopy(params)
    for key in path[:-1]:
        holder = holder[key]
    del holder[path[-1]]
    return rest


def _name(path: Place) -> str:
    return ".".join(map(str, path))


def _sent(listing: Listing, params: dict[str, Any]) -> dict[str, Any]:
    """The parameters as litellm would send them."""
    sent = litellm.get_optional_params(
        model=listing.name, custom_llm_provider=listing.provider, **deepcopy(params)
    )
    if listing.provider.startswith(("gemini", "vertex_ai")) and "gemini" in listing.name:
        known = set(map(_spelling, GEMINI_SETTINGS | _GEMINI_BODY))
        return {name: value for name, value in sent.items() if _spelling(name) in known}
    return dict(sent)


def _spelling(name: object) -> str:
    return str(name).replace("_", "").lower()
