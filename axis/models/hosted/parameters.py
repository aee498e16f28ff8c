"""Checks that every parameter would reach the provider. litellm refuses some, and drops others in silence."""

import re
from copy import deepcopy
from typing import Any

from axis.errors import InputError
from axis.models.hosted.catalogue import Listing
from axis.models.hosted.library import GEMINI_SETTINGS, litellm
from axis.models.secrets import scrub

# These say how to connect, and are no part of a request's body.
_CONNECTION = re.compile(
    r"(aws|vertex|azure|watsonx|client|tenant)_\w+|api_version|organization|ssl_verify|\w*headers"
)
_GEMINI_BODY = {"safety_settings", "tools", "tool_choice", "service_tier", "extra_body", "cached_content"}


def check_parameters(listing: Listing, params: dict[str, Any], place: str, secrets: list[str]) -> None:
    body = {name: value for name, value in params.items() if not _CONNECTION.fullmatch(name)}
    names = [name for name in body if name != "allowed_openai_params"]
    try:
        dropped = [name for name in names if name in litellm.all_litellm_params and name != "max_tokens"]
        dropped = dropped or [name for name in names if _sent(listing, body, name) == _sent(listing, body)]
    except Exception as error:  # A value of the wrong shape raises whatever it happens to.
        cause = scrub(re.split(r"To drop|, for model=", str(error))[0], secrets)
        raise InputError(
            f"{place}: a parameter is not taken ({cause.rstrip('.')}). Correct or remove it."
        ) from None
    if dropped:
        raise InputError(
            f"{place}: litellm would not send '{dropped[0]}' to {listing.name}. Remove it, or put it "
            "under `extra_body` as the provider spells it."
        )


def _sent(listing: Listing, params: dict[str, Any], without: str = "") -> dict[str, Any]:
    rest = {name: deepcopy(value) for name, value in params.items() if name != without}
    sent = litellm.get_optional_params(model=listing.name, custom_llm_provider=listing.provider, **rest)
    if listing.provider.startswith(("gemini", "vertex_ai")) and "gemini" in listing.name:
        known = set(map(_spelling, GEMINI_SETTINGS | _GEMINI_BODY))
        return {name: value for name, value in sent.items() if _spelling(name) in known}
    return dict(sent)


def _spelling(name: str) -> str:
    return name.replace("_", "").lower()
