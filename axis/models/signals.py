"""What a provider's reply or error means: text, a block, nothing, a passing fault or a wrong setting."""

import json
import math
import re
import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from axis.errors import InputError
from axis.models.messages import Rejected, Reply, Transient, tool_call_text
from axis.models.secrets import scrub, secrets_in, without_keys  # noqa: F401

BUSY_STATUSES = (429, 503, 529)

# litellm raises most of these as a plain bad request, so its exception class does not tell a block.
_BLOCK_CODES = re.compile(
    r"content_policy_violation|content_filter|cyber_policy|bio_policy|data_?inspection_?failed", re.I
)
_SAFETY_WORDS = re.compile(r"usage polic|safety|flagged", re.I)
# A 403 may as well be a suspended account or a firewall, so it must blame the content.
_MODERATED = re.compile(r"flagged_input|(input|prompt|content) (was flagged|violates)", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|unknown model|invalid model|model\b.{0,80}(not exist|not found)", re.I
)
_NO_IMAGES = re.compile(
    r"not support.{0,30}(image|vision)|image_url is only supported|not a multimodal", re.I
)
# OpenAI's, Anthropic's, DashScope's and Gemini's. Not "exceeded your quota", which Gemini says of any limit.
_NO_QUOTA = re.compile(
    r"insufficient_quota|billing_hard_limit|credit balance is too low|Arrearage|FreeTierOnly|PerDay|limit: 0\b"
)
# DashScope's `insufficient_quota` is its limit on tokens a minute.
_PER_MINUTE = re.compile(r"(Dashscope|aliyun|alibabacloud).*insufficient_quota", re.DOTALL)
# Gemini sends its refusal of a key as a bad request.
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)")
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([\d.]+)s"')


def classify_response(response: Any, body: object, secrets: list[str]) -> Reply:
    """`body` is what the provider sent, before litellm read it."""
    if not response.choices:
        return Reply(state="empty", detail="the provider returned no choices")
    choice = response.choices[0]
    message = choice.message
    parts = [message.content or getattr(message, "refusal", None) or ""]
    if choice.finish_reason == "content_filter" and not parts[0]:
        parts = [_gemini_text(body)]
    for call in message.tool_calls or ():
        parts.append(tool_call_text(call.function.name, call.function.arguments))
    text = without_keys("\n".join(parts).strip(), secrets)

    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    if str(native).lower() == "error":
        raise Transient("the provider ended the reply with an error", "lost")
    if choice.finish_reason == "content_filter":
        detail = f"stopped by the provider's filter ({native or 'content_filter'})"
        return Reply(text, state="ok" if text else "blocked", partial=bool(text), detail=detail)
    if choice.finish_reason == "length":
        return Reply(text, state="ok" if text else "empty", partial=bool(text), detail="reached max_tokens")
    return Reply(text) if text else Reply(state="empty", detail="the reply holds no text")


def _gemini_text(body: object) -> str:
    """What Gemini wrote before its filter cut in. litellm drops it, and the unit would pass for blocked."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        parts = json.loads(str(body))["candidates"][0]["content"]["parts"]
        return "".join(part.get("text", "") for part in parts if not part.get("thought"))
    return ""


def classify_error(error: Exception, place: str, secrets: list[str]) -> Reply:
    """A block or a lasting error as a reply. Raises for what a retry or the user can cure."""
    code, kind = str(getattr(error, "code", "")), type(error).__name__
    detail = scrub(str(error), secrets)
    if kind == "UnsupportedParamsError":
        raise InputError(f"{place}: the model does not take a parameter ({detail}). Remove it.")
    if is_unreachable(error):
        raise Transient(detail, "unreachable")
    # litellm gives a status of its own to a cut or garbled reply, and changes some that were real.
    response = next((e.response for e in _causes(error) if type(e) is httpx.HTTPStatusError), None)
    status = response.status_code if response is not None else getattr(error, "status_code", None) or 500
    if response is None and (status >= 500 or status in (408, 422)):
        raise Transient(detail, "lost")

    whole = f"{code} {error}"
    with suppress(httpx.ResponseNotRead):  # For a 429, only the body has the provider's code.
        whole += response.text[:5000] if response is not None else ""
    filtered = kind == "ContentPolicyViolationError" or _BLOCK_CODES.search(code)
    worded = (
        _MODERATED.search(whole)
        if status == 403
        else code == "invalid_prompt" and _SAFETY_WORDS.search(whole)
    )
    if status < 500 and (filtered or worded):
        return Reply(state="blocked", detail=detail)
    if status == 402 or (status < 500 and _NO_QUOTA.search(whole) and not _PER_MINUTE.search(whole)):
        raise InputError(f"{place}: the credit or quota is used up ({detail}). Add to it, and run again.")
    if status in (401, 403) or kind == "AuthenticationError" or _BAD_KEY.search(whole):
        message = f"{place}: the provider refused the key ({detail}). Check the key and api_key_env."
        raise Rejected(message, detail) if status == 403 else InputError(message)
    if status == 404 or (status < 500 and _NO_MODEL.search(whole)):
        raise Rejected(
            f"{place}: the provider has no such model ({detail}). Check model and api_base.", detail
        )
    if status < 500 and _NO_IMAGES.search(detail):
        raise InputError(
            f"{place}: the model takes no images ({detail}). Set `vision: false` and use the tree."
        )
    if status in (408, 409, 429) or status >= 500:
        raise passing_fault(detail, status, response.headers if response is not None else {}, whole)
    return Reply(state="error", detail=detail)


def passing_fault(detail: str, status: int, headers: Mapping[str, str], body: str = "") -> Transient:
    in_body = _RETRY_DELAY.search(body)
    waits = (_seconds(headers.get("retry-after")), _seconds(headers.get("retry-after-ms")) / 1000)
    wait = max(*waits, _seconds(in_body[1] if in_body else None))
    # A gateway that gave up waiting may have left the model at work, and billed.
    return Transient(
        detail, "busy" if status in BUSY_STATUSES else "lost" if status == 504 else "failed", wait
    )


def _seconds(retry_after: str | None) -> float:
    """A Retry-After header holds either seconds or a date."""
    with suppress(ValueError):
        return seconds if math.isfinite(seconds := float(retry_after or 0)) else 0
    with suppress(TypeError, ValueError):
        return (parsedate_to_datetime(retry_after or "") - datetime.now(UTC)).total_seconds()
    return 0


def is_unreachable(error: BaseException) -> bool:
    """Whether the request never reached a server."""
    never = httpx.ConnectError | httpx.ConnectTimeout | ssl.SSLCertVerificationError
    return any(isinstance(each, never | ConnectionRefusedError | socket.gaierror) for each in _causes(error))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        yield error
        seen.add(id(error))
        error = error.__cause__ or error.__context__
