"""What a provider's reply or error means: text, a block, nothing, a passing fault or a wrong setting."""

import os
import re
import socket
from typing import Any
from urllib.parse import quote

import httpx

from axis.errors import InputError
from axis.models.messages import Rejected, Reply, Transient, tool_call_text

# litellm raises most of these as a plain bad request, so its exception class does not tell a block.
_BLOCK_CODES = re.compile(
    r"content_policy_violation|content_filter|cyber_policy|bio_policy|data_?inspection_?failed", re.I
)
_SAFETY_WORDS = re.compile(r"usage polic|safety|flagged", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|unknown model|invalid model|model\b.{0,80}(not exist|not found)", re.I
)
_NO_IMAGES = re.compile(
    r"not support.{0,30}(image|vision)|image_url is only supported|not a multimodal", re.I
)
_NO_QUOTA = re.compile(
    r"insufficient_quota|exceeded your current quota.*openai|credit balance is too low", re.I
)


def classify_response(response: Any) -> Reply:
    if not response.choices:
        return Reply(state="empty", detail="the provider returned no choices")
    choice = response.choices[0]
    message = choice.message
    parts = [message.content or getattr(message, "refusal", None) or ""]
    for call in message.tool_calls or ():
        parts.append(tool_call_text(call.function.name, call.function.arguments))
    text = "\n".join(parts).strip()

    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    if str(native).lower() == "error":
        raise Transient("the provider ended the reply with an error")
    if choice.finish_reason == "content_filter":
        detail = f"stopped by the provider's filter ({native or 'content_filter'})"
        return Reply(text, "ok" if text else "blocked", partial=bool(text), detail=detail)
    if choice.finish_reason == "length":
        return Reply(text, "ok" if text else "empty", partial=bool(text), detail="reached max_tokens")
    return Reply(text) if text else Reply(state="empty", detail="the reply holds no text")


def classify_error(error: Exception, place: str, secrets: list[str]) -> Reply:
    """A block or a lasting error as a reply. Raises for what a retry or the user can cure."""
    status = getattr(error, "status_code", None) or 500
    code, kind = str(getattr(error, "code", "")), type(error).__name__
    detail = scrub(re.sub(r"litellm\.\w+: ", "", str(error)), secrets)
    filtered = kind == "ContentPolicyViolationError" or _BLOCK_CODES.search(code)
    worded = (code == "invalid_prompt" or status == 403) and _SAFETY_WORDS.search(detail)
    if status < 500 and (filtered or worded):
        return Reply(state="blocked", detail=detail)

    if status == 402 or _NO_QUOTA.search(f"{code} {detail}"):
        raise InputError(f"{place}: the account is out of credit ({detail}). Add credit and run again.")
    if status in (401, 403) or kind == "AuthenticationError":
        message = f"{place}: the provider refused the key ({detail}). Check the key and api_key_env."
        raise Rejected(message, detail) if status == 403 else InputError(message)
    if status == 404 or (status < 500 and _NO_MODEL.search(f"{code} {detail}")):
        raise InputError(f"{place}: the provider has no such model ({detail}). Check model and api_base.")
    if status < 500 and _NO_IMAGES.search(detail):
        raise InputError(
            f"{place}: the model takes no images ({detail}). Set `vision: false` and use the tree."
        )
    if kind == "UnsupportedParamsError":
        raise InputError(f"{place}: the model does not take a parameter ({detail}). Remove it.")
    if status in (408, 409, 429) or status >= 500:
        headers = getattr(error, "litellm_response_headers", None) or {}
        raise Transient(detail, headers.get("retry-after"), unreachable=is_unreachable(error))
    return Reply(state="error", detail=detail)


def is_unreachable(error: BaseException | None) -> bool:
    """Whether the request never reached a server."""
    seen = set()
    while error is not None and id(error) not in seen:
        if isinstance(error, httpx.ConnectError | ConnectionRefusedError | socket.gaierror):
            return True
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return False


def environment_secrets() -> list[str]:
    named = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
    return [value for name, value in os.environ.items() if named.search(name) and len(value) >= 8]


def scrub(text: str, secrets: list[str]) -> str:
    """One short line without keys, which servers like to echo."""
    for secret in secrets:
        text = text.replace(secret, "[key]").replace(quote(secret, safe=""), "[key]")
    return " ".join(text.split())[:300]
