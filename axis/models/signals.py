"""What a provider's error means: a block, a passing fault, a refused request or a wrong setting."""

import json
import math
import re
import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from axis.errors import InputError
from axis.models.finish import error_in
from axis.models.messages import Rejected, Reply, Transient
from axis.models.secrets import scrub

BUSY_STATUSES = (429, 503, 529)

# litellm raises most of these as a plain bad request, so its exception class does not tell a block.
_BLOCK_CODES = re.compile(
    r"content_policy_violation|content_filter(?!_error)|ResponsibleAIPolicyViolation|cyber_policy|bio_policy"
    r"|data_?inspection_?failed|SensitiveContentDetected|\b(1301|1026|1027)\b",  # Zhipu's, and MiniMax's two
    re.I,
)
# DeepSeek's filter has no code of its own.
_BLOCK_WORDS = re.compile(r"Content Exists Risk|blocked by content filtering|content management policy", re.I)
# litellm takes these failures of Azure's for blocks.
_NO_BLOCK = re.compile(r"produced invalid content|content_filter_error")
_SAFETY_WORDS = re.compile(r"usage polic|safety|flagged", re.I)
# A 403 may as well be a suspended account or a firewall, so it must blame the content.
_MODERATED = re.compile(r"flagged_input|(input|prompt|content) (was flagged|violates)", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|unknown model|invalid model|model\b.{0,80}(not exist|not found)", re.I
)
_NO_IMAGES = re.compile(
    r"not support(?! (multiple|more than)).{0,30}(image|vision)|support image input|image_url is only supported"
    r"|not a multimodal|image input is not supported",
    re.I,
)
# How OpenAI, Anthropic, DashScope and Gemini say that the credit is used up. "Exceeded your quota" is left out,
# since Gemini says it of every rate limit.
_NO_QUOTA = re.compile(
    r"insufficient_quota|billing_hard_limit|credit balance is too low|Arrearage|FreeTierOnly|PerDay|limit: 0\b"
    r"|specified (workspace )?API usage limits"
)
# DashScope's `insufficient_quota` is its limit on tokens a minute.
_PER_MINUTE = re.compile(r"(Dashscope|aliyun|alibabacloud).*insufficient_quota", re.DOTALL)
# Gemini sends its refusal of a key as a bad request.
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)")
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([\d.]+)s"')
_RUST_UNREACHED = "could not reach the provider"
_TOO_LONG = re.compile(r"context (length|size|window)|max_(completion_)?tokens", re.I)


class BadRequest(Rejected):
    """A 400 or the like. The fault may be this request's alone, so it takes several to stop a run."""


@dataclass(frozen=True)
class Failure:
    """An error as the server sent it."""

    status: int
    detail: str  # one line with no keys, to store and to print
    body: str = ""
    codes: str = ""  # every code and type in the body
    headers: Mapping[str, str] = field(default_factory=dict)
    kind: str = ""  # the name of litellm's exception


def failure_of(error: Exception, place: str, secrets: list[str]) -> Failure:
    """The server's response behind litellm's exception. Raises if the server sent none."""
    kind, detail = type(error).__name__, scrub(str(error), secrets)
    if kind == "UnsupportedParamsError":
        raise BadRequest(f"{place}: the model does not take a parameter ({detail}). Remove it.", detail)
    if is_unreachable(error):
        raise Transient(detail, "unreachable")
    # litellm gives a status of its own to a cut or garbled reply, and changes some that were real.
    response = _response_behind(error)
    status = response.status_code if response is not None else getattr(error, "status_code", None) or 500
    if response is None and (status >= 500 or status in (408, 422)):
        raise Transient(detail, "lost")
    text, sent = "", None
    with suppress(httpx.ResponseNotRead, ValueError, RecursionError):
        text = response.text if response is not None else ""
        sent = json.loads(text)
    codes = " ".join([str(getattr(error, "code", "")), *_codes(error_in(sent) or sent)])
    headers = response.headers if response is not None else {}
    return Failure(status, detail, f"{error} {text[:5000]}", codes, headers, kind)


def _response_behind(error: Exception) -> httpx.Response | None:
    for cause in _causes(error):
        if type(cause) is httpx.HTTPStatusError:
            return cause.response
        # litellm speaks Anthropic's own protocol from Rust.
        if type(cause).__name__ == "RustUpstreamError" and cause.args[0] >= 400:
            headers = [(name, value) for name, value in vars(cause)["headers"] if "retry" in name]
            return httpx.Response(cause.args[0], headers=headers, text=cause.args[1])
    return None


def failure_in(error: Any, secrets: list[str]) -> Failure:
    """An error that came with status 200. It is taken for the server's own unless its code says otherwise."""
    codes, text = list(_codes(error)), json.dumps(error, ensure_ascii=False, default=str)
    status = next((int(code) for code in codes if re.fullmatch(r"[45]\d\d", code)), None)
    return Failure(status or 200, scrub(f"an error with status 200: {text}", secrets), text, " ".join(codes))


def _codes(error: Any) -> Iterator[str]:
    if not isinstance(error, dict):
        return
    for name, value in error.items():
        if name == "raw":  # OpenRouter passes its provider's error on as text.
            with suppress(TypeError, ValueError, RecursionError):
                yield from _codes(json.loads(value))
        if name in ("code", "type", "status", "status_code") and isinstance(value, str | int):
            yield str(value)
        yield from _codes(value)


def classify_failure(failure: Failure, place: str, key_advice: str) -> Reply:
    """Returns a `blocked` reply if a content filter caused the failure. Otherwise raises the error that fits it."""
    status, detail, whole = failure.status, failure.detail, f"{failure.codes} {failure.body}"
    if status < 500 and _is_block(failure):
        return Reply(state="blocked", detail=detail)
    if status == 402 or (status < 500 and _NO_QUOTA.search(whole) and not _PER_MINUTE.search(whole)):
        raise InputError(f"{place}: the credit or quota is used up ({detail}). Top it up, and run again.")
    if status in (401, 403) or failure.kind == "AuthenticationError" or _BAD_KEY.search(whole):
        message = f"{place}: the provider refused the key ({detail}). {key_advice}"
        raise Rejected(message, detail) if status == 403 else InputError(message)
    if _NO_IMAGES.search(detail):  # llama.cpp says so with a 500, and OpenRouter with a 404.
        raise InputError(
            f"{place}: the model takes no images ({detail}). Set `vision: false` and use the tree."
        )
    if status == 404 or (status < 500 and _NO_MODEL.search(whole)):
        raise Rejected(
            f"{place}: the provider has no such model ({detail}). Check model and api_base.", detail
        )
    if status in (200, 408, 409, 429) or status >= 500:
        raise passing_fault(detail, status, failure.headers, whole)
    fix = "Check its `params`, `temperature` and `vision`."
    if _TOO_LONG.search(whole):
        fix = "Lower `max_tokens`, or give the server a longer context."
    raise BadRequest(f"{place}: the provider has refused every request ({detail}). {fix}", detail)


def _is_block(failure: Failure) -> bool:
    if _NO_BLOCK.search(failure.body):
        return False
    if failure.kind == "ContentPolicyViolationError" or _BLOCK_CODES.search(failure.codes):
        return True
    if failure.status == 403:
        return bool(_MODERATED.search(failure.body))
    is_flagged = "invalid_prompt" in failure.codes and _SAFETY_WORDS.search(failure.body)
    return bool(is_flagged or _BLOCK_WORDS.search(failure.body))


def passing_fault(detail: str, status: int, headers: Mapping[str, str], body: str = "") -> Transient:
    in_body = _RETRY_DELAY.search(body)
    waits = (_seconds(headers.get("retry-after")), _seconds(headers.get("retry-after-ms")) / 1000)
    wait = max(*waits, _seconds(in_body[1] if in_body else None))
    if status == 504:  # A gateway that timed out may have left the model at work, so the call may be billed.
        return Transient(detail, "lost", wait)
    return Transient(detail, "busy" if status in BUSY_STATUSES else "failed", wait)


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
    return any(
        isinstance(each, never | ConnectionRefusedError | socket.gaierror)
        or str(each).startswith(_RUST_UNREACHED)
        for each in _causes(error)
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        yield error
        seen.add(id(error))
        error = error.__cause__ or error.__context__
