"""Takes out of a study's settings what must not travel with a run: keys, and the paths of this machine."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from axis.devices.web.passwords import PASSWORD
from axis.files.schema import Keys
from axis.files.yaml_file import FILL_IN
from axis.models.secrets import HIDDEN, redacted, secrets_in, without_keys
from axis.models.spec import LOCAL

# These go to a server as they are. Elsewhere, a name such as `api_key_env` or `authority` marks no secret.
_SENT = ("api_base", "params", "url", "headers", "body", "address")
_PLACEHOLDER = re.compile(r"\{\{.*?\}\}")
_SECRET_NUMBER = re.compile(r"(passw(or)?d|pwd|secret|key|token|pin)$", re.IGNORECASE)


def masked_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Each secret, and each folder of a model, is replaced by a mark that no study runs with."""
    masked = {
        key: part if key in ("probes", "suite") else _masked(part, key) for key, part in settings.items()
    }
    return dict(without_folders(_without(masked, secrets_in())))


def masked_case(settings: dict[str, Any]) -> dict[str, Any]:
    """A task's `setup` may sign in to a real app."""
    masked = dict(_without(settings, secrets_in(settings={"setup": settings.get("setup")})))
    if masked.get("device", "practice") != "practice":
        for before, step in pairwise(masked.get("setup", ())):
            is_in_field = re.search(r"pass(word|code)|\bpin\b", str(before), re.IGNORECASE)
            if is_in_field and "type" in step and not PASSWORD.search(step["type"]):
                step["type"] = FILL_IN
    return masked


def without_folders(settings: Any) -> Any:
    def leaf(keys: Keys, text: str) -> str:
        if keys[-1] == "embedding_model":
            return FILL_IN if leaves_folder(text) else text
        name = text.strip()
        return LOCAL + FILL_IN if name.startswith(LOCAL) and leaves_folder(name.removeprefix(LOCAL)) else text

    return _mapped(settings, leaf)


def leaves_folder(path: str) -> bool:
    """Whether, on any system, the path could lead out of the folder that it starts from."""
    path = path.strip().strip('"').replace("\\", "/")
    return bool(re.match(r"[/~]|[A-Za-z]:", path)) or ".." in path.split("/")


def texts_in(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, str]]:
    """Each text in nested settings, with the keys that lead to it."""
    if isinstance(value, str):
        yield keys, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(item, (*keys, key))


def to_fill_in(value: Any) -> list[Keys]:
    return [keys for keys, text in texts_in(value) if FILL_IN in text]


def _mapped(value: Any, change: Callable[[Keys, str], str], keys: Keys = ()) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(item, change, (*keys, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_mapped(item, change, (*keys, index)) for index, item in enumerate(value)]
    return change(keys, value) if isinstance(value, str) else value


def _without(value: Any, secrets: list[str]) -> Any:
    return _mapped(value, lambda _, text: _marked(text, without_keys(text, secrets)))


def _marked(given: str, hidden: str) -> str:
    return given if hidden == given else hidden.replace(HIDDEN, FILL_IN)


def _masked(value: Any, name: str) -> Any:
    if name in _SENT:
        secrets = [each for each in secrets_in(settings={name: value}) if "}}" not in each]
        return _with_templates(value, redacted(value, secrets, name), name, secrets)
    if isinstance(value, dict):
        # A target may have any name.
        return {key: _masked(item, "" if name == "targets" else key) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, "") for item in value]
    # The usual slip is to paste the key in place of its variable's name.
    return FILL_IN if name == "api_key_env" and len(value) >= 20 and not value.isupper() else value


def _with_templates(given: Any, hidden: Any, name: str, secrets: list[str]) -> Any:
    """What was hidden becomes a mark, unless it only says where a key goes, as `Bearer {{ api_key }}` does."""
    if isinstance(given, dict):
        return {key: _with_templates(item, hidden[key], key, secrets) for key, item in given.items()}
    if isinstance(given, list):
        return [_with_templates(item, hidden[index], name, secrets) for index, item in enumerate(given)]
    if not isinstance(given, str):
        return FILL_IN if type(given) is int and _SECRET_NUMBER.search(name) else given
    rest = _PLACEHOLDER.sub("", given)
    if rest != given and re.fullmatch(r"([A-Za-z_]{1,20}[ =])?", rest):
        return given
    if rest != given and hidden != HIDDEN and redacted(rest, secrets) == rest:
        return given
    return _marked(given, hidden)
