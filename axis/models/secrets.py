"""Finds the keys in a study's settings, and keeps them out of what is stored or printed."""

import base64
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, unquote

from pydantic.alias_generators import to_snake

from axis.files.text import encodable

HIDDEN = "[key]"
CREDENTIAL = re.compile(
    r"key|secret|passw(or)?d|passphrase|credential|auth|bearer|cookie|jwt|token(?!s)|^sig|signature|^(code|pwd?|pass|otp)$",
    re.I,
)
# How providers' keys, JSON web tokens and the values of Authorization headers begin.
_KEY_SHAPED = re.compile(r"(?:(?:Bearer|Basic) +|(?=sk[-_]|gsk_|xai-|hf_|AIza|eyJ))([\w.~+/=-]{12,})")
# A key under an unknown name, or as a part of the path, where some gateways take it.
_RANDOM = re.compile(r"(?=.*\d)[A-Za-z0-9]{20,}")
_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
# A name and its value inside a longer text, such as JSON, a query or a variable's assignment.
_ASSIGNMENT = re.compile(r"""([\w-]+)[\\"']* *[:=] *[\\"']*((?=\S*\d)[\w.~+/-]{12,}=*)""")
# In a reply, a shorter secret such as "none" or "password" may be an ordinary word.
_UNMISTAKABLE = 12
# In a request, a word under any other name may be a secret.
_PLAIN_SETTING = re.compile(
    r"(.*_)?(model(_id)?|role|type|kind|name|text|content|prompt|system|instruction|description|detail|format|stop"
    r"|sequence|modalitie|effort|verbosity|summary|display|level|choice|tier|category|threshold|resolution|mode|lang"
    r"|language|locale|version|beta|environment|platform|location|region|include|truncation|param|function|method"
    r"|jsonrpc|order|only|ignore|sort|quantization|collection|transform|route|alive)s?"
)
UNKNOWN = "[hidden]"


def secrets_in(key: str | None = None, url: str | None = None, settings: Mapping[str, Any] = {}) -> list[str]:
    """The key, and whatever is named or shaped like one in the environment, a URL or nested settings."""
    variables = (value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
    found = {value.strip() for value in variables if len(value) >= 8}
    found |= {key or "", *_in_url(url or ""), *_in_setting("", settings)}
    return sorted(found - {""}, key=lambda secret: (-len(secret), secret))


def _in_url(url: str) -> Iterator[str]:
    if not (address := re.match(r"\w+://(?:([^/?#]*)@)?[^?#]*(?:\?([^#]*))?", url)):
        return
    if user := address[1]:
        name, _, password = unquote(user).partition(":")
        yield password or name
        yield base64.b64encode(f"{name}:{password}".encode()).decode()  # as a client sends it
    for name, value in parse_qsl(address[2] or ""):
        yield from _in_setting(name, value)
    parts = re.split("[/?]", url)
    yield from (part for part in parts if _KEY_SHAPED.fullmatch(part) or _RANDOM.fullmatch(part))


def _in_setting(name: str, value: object) -> Iterator[str]:
    """Everything under a credential's name is secret, however deep."""
    is_named = CREDENTIAL.search(name)
    if isinstance(value, Mapping):
        for inner, each in value.items():
            if not _is_schema(inner, each):
                # A header can have any name, so one that is long enough to be a key is taken for one.
                is_header = "headers" in name.lower() and re.fullmatch(r"(?=.*\d)[\w.=+-]{20,}", str(each))
                yield from _in_setting("key" if is_named or is_header else str(inner), each)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _in_setting(name, each)
    elif isinstance(value, str):
        yield from _in_url(value)
        if shaped := _KEY_SHAPED.fullmatch(value):
            yield shaped[1]
        elif is_named or (_RANDOM.fullmatch(value) and not _is_plain(name)):
            yield from value.split()[-1:]  # without a leading "Bearer"
            yield from re.findall(r"=([^;\s]{8,})", value)  # each cookie
        else:
            yield from (key for inner, key in _ASSIGNMENT.findall(value) if CREDENTIAL.search(inner))
            embedded = re.findall(rf"\b{_KEY_SHAPED.pattern}", value)
            yield from (key for key in embedded if re.search(r"\d", key))


def _is_plain(name: str) -> bool:
    return bool(_PLAIN_SETTING.fullmatch(to_snake(name)))


def _is_schema(name: object, value: object) -> bool:
    """A schema describes the model's tools or replies, and there "key" and "code" are ordinary names."""
    if name == "parameters":
        return isinstance(value, Mapping) and "properties" in value
    return name in ("input_schema", "response_format", "json_schema")


def redacted(setting: Any, secrets: list[str], name: str = "") -> Any:
    """A setting of any depth with its secrets hidden, so that a run and its report may show it."""
    if isinstance(setting, Mapping):
        inherited = name if CREDENTIAL.search(name) else ""
        return {
            inner: each if _is_schema(inner, each) else redacted(each, secrets, inherited or str(inner))
            for inner, each in setting.items()
        }
    if isinstance(setting, list | tuple):
        return [redacted(each, secrets, name) for each in setting]
    if isinstance(setting, str):
        if CREDENTIAL.search(name):
            return HIDDEN
        return without_keys(_hide(setting, [*_in_url(setting)]), secrets)
    return setting


def without_unknown_words(
    setting: Any, hide: Callable[[str], str] = lambda _: UNKNOWN, name: str = ""
) -> Any:
    """A secret can have any name and shape. So a request shows only sentences, templates and known settings."""
    if isinstance(setting, Mapping):
        return {
            inner: each if _is_schema(inner, each) else without_unknown_words(each, hide, str(inner))
            for inner, each in setting.items()
        }
    if isinstance(setting, list | tuple):
        return [without_unknown_words(each, hide, name) for each in setting]
    # Only alphabets count, since a whole sentence of Chinese has no spaces.
    is_word = isinstance(setting, str) and re.fullmatch(r"[!-\u052f]+", setting) and "{{" not in setting
    if is_word and setting != HIDDEN and not _is_plain(name):
        return hide(setting)
    return setting


def unknown_words(setting: Any) -> list[str]:
    """Those to hide in an error, where a server may echo the request. In a reply they may be what the agent did."""
    words: list[str] = []

    def collect(word: str) -> str:
        words.append(word)
        return word

    without_unknown_words(setting, collect)
    return sorted((word for word in words if len(word) >= 6), key=len, reverse=True)


def without_keys(reply: str, secrets: list[str]) -> str:
    return _hide(reply, [secret for secret in secrets if len(secret) >= _UNMISTAKABLE])


def scrub(text: str, secrets: list[str]) -> str:
    """An error's text as one short line, with the keys hidden, since servers often echo them."""
    text = re.sub(r"litellm\.\w+: ", "", _hide(text, secrets)).partition("Traceback (most")[0]
    return encodable(" ".join(text.split())[:300])


def _hide(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        in_json = json.dumps(secret)[1:-1]
        in_url = (quote(secret, safe=""), quote_plus(secret))
        for spelling in (secret, *in_url, in_json, in_json.replace("/", r"\/")):
            text = text.replace(spelling, HIDDEN)
    return text
