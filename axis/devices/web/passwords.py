"""Keeps passwords and tokens out of the steps and addresses that are saved with a case or a run."""

import os
import re
from collections.abc import Callable
from urllib.parse import quote

from axis.errors import InputError

# No other variable is filled in, or a case from elsewhere could have a provider's key typed into a page.
PASSWORD = re.compile(r"\$\{(AXIS_PASSWORD\w*)\}")
_SECRET = re.compile(
    r"(?<=[?&#;])([\w.-]{0,40}(?:token|secret|password|passwd|pwd|api[_-]?key|jwt|signature|session_?id))=([^&#]+)",
    re.IGNORECASE,
)
# In a path, a token has no name. A record's id is as long and as random, so the part before it must tell.
_SECRET_IN_PATH = re.compile(
    r"(/(?:\w{1,20}[-_])?(?:token|secret|login|sign-?in|magic|invite|invitation|reset|verify|share)s?"
    r"(?:[-_]\w{1,20})?(?:/\w{1,8})?/)"
    r"(?=[\w.~%=-]{0,200}?(?=[a-z]*\d)[a-z\d]{12})[\w.~%=-]{16,}"  # A slug of words has no such long part.
    r"|(/)eyJ[\w-]{8,}\.[\w.-]+",
    re.IGNORECASE,
)
_ORIGIN = re.compile(r"(\w+://[^/?#]*)?")


def with_passwords(text: str, escape: Callable[[str], str] = str) -> str:
    def password(variable: re.Match[str]) -> str:
        if not (value := os.environ.get(variable[1])):
            raise InputError(f"{variable[1]} is not set. Put the test account's password in that variable.")
        return escape(value)

    return PASSWORD.sub(password, text)


def address_with_passwords(url: str) -> str:
    """The host is never filled in, since a name server would be told of it."""
    origin, rest = _split(url)
    return origin + with_passwords(rest, lambda value: quote(value, safe=""))


def secret_fault(url: str) -> str | None:
    for name, value in _SECRET.findall(url):
        if not PASSWORD.fullmatch(value):
            return (
                f"the address holds `{name}`, and is saved with the case and its runs. Put the value in the variable "
                f"AXIS_PASSWORD, and write `{name}=${{AXIS_PASSWORD}}`, in single quotes in a shell."
            )
    if _SECRET_IN_PATH.search(_split(url)[1]):
        return (
            "the address seems to hold a token in its path, and is saved with the case and its runs. Put that part in "
            "the variable AXIS_PASSWORD, and write `${AXIS_PASSWORD}` in its place, in single quotes in a shell."
        )
    return None


def without_secrets(url: str) -> str:
    origin, rest = _split(url)
    for name, value in os.environ.items():
        # A short password, such as "admin", may as well be an ordinary part of the path.
        if name.startswith("AXIS_PASSWORD") and len(value) >= 8:
            rest = rest.replace(quote(value, safe=""), "…").replace(value, "…")
    return origin + _SECRET.sub(r"\1=…", _SECRET_IN_PATH.sub(r"\1\2…", rest))


def _split(url: str) -> tuple[str, str]:
    """The origin, which a bare path lacks, and all that follows it."""
    rest = _ORIGIN.sub("", url, count=1)
    return url.removesuffix(rest), rest
