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


def with_passwords(text: str, escape: Callable[[str], str] = str) -> str:
    def password(variable: re.Match[str]) -> str:
        if not (value := os.environ.get(variable[1])):
            raise InputError(f"{variable[1]} is not set. Put the test account's password in that variable.")
        return escape(value)

    return PASSWORD.sub(password, text)


def address_with_passwords(url: str) -> str:
    """Only the query and the fragment are filled in, since messages and screens name the path."""
    path = re.split("[?#]", url)[0]
    return path + with_passwords(url[len(path) :], lambda value: quote(value, safe=""))


def secret_fault(url: str) -> str | None:
    for name, value in _SECRET.findall(url):
        if not PASSWORD.fullmatch(value):
            return (
                f"the address holds `{name}`, and is saved with the case and its runs. Put the value in the variable "
                f"AXIS_PASSWORD, and write `{name}=${{AXIS_PASSWORD}}`, in single quotes in a shell."
            )
    return None


def without_secrets(url: str) -> str:
    return _SECRET.sub(r"\1=…", url)
