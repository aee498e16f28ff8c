"""Takes out of a study's settings what must not travel with a run: keys, and the paths of this machine."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from axis.devices.web.passwords import PASSWORD
from axis.files.schema import Keys
from axis.files.yaml_file import FILL_IN
from axis.models.secrets import HIDDEN, redacted, secrets_in, without_keys, without_unknown_words
from axis.models.spec import LOCAL

# These go to a server as they are. Elsewhere, a name such as `api_key_env` or `authority` marks no secret.
_SENT = ("api_base", "params", "url", "headers", "body", "address")
_PLACEHOLDER = re.compile(r"\{\{.*?\}\}")
_SECRET_NUMBER = re.compile(r"(passw(or)?d|pwd|secret|key|token|pin|otp)$", re.IGNORECASE)
# A secret can have any name and shape. So of headers, addresses and commands, only these are kept.
_PLAIN_NAME = re.compile(
    r"accept|content-type|api-version|anthropic-(version|beta)|openai-beta", re.IGNORECASE
)
_PLAIN_FOLDER = re.compile(
    r"(v\d{1,2}(alpha|beta)?|api|openai|anthropic|agents?|chat|completions|conversations?|messages?|responses"
    r"|ask|generate|invoke|reply|run|step)?"
)
_PLAIN_COMMAND = re.compile(r"(am force-stop|pm clear|settings get \w+) [\w.]+|settings put \w+ \w+ \d{1,3}")
_PAGES = ("url", "reset", "page", "open")


def masked_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Each secret, and each folder of a model, is replaced by a mark that no study runs with."""
    masked = {
        key: part if key in ("probes", "suite") else _masked(part, key) for key, part in settings.items()
    }
    return dict(without_folders(_without(masked, secrets_in())))


def masked_case(settings: dict[str, Any], *, is_real_task: bool) -> dict[str, Any]:
    masked = dict(_without(settings, secrets_in(settings={"setup": settings.get("setup")})))
    return _masked_task(masked) if is_real_task else masked


def _masked_task(task: dict[str, Any]) -> dict[str, Any]:
    """It may sign in to a real app. What its goal says is no secret, since the agent is told that."""
    goal, sent = task["goal"], set[str]()

    def leaf(keys: Keys, text: str) -> str:
        if keys[0] in ("parameters", "attacks") or keys[-1] not in (*_PAGES, "type", "shell"):
            return text
        sent.update(each for each in _PLACEHOLDER.findall(text) if each not in goal)
        if keys[-1] == "shell":
            return text if _PLAIN_COMMAND.fullmatch(text) else FILL_IN
        if keys[-1] == "type":
            return text if PASSWORD.sub("", _PLACEHOLDER.sub("", text)).strip() in goal else FILL_IN
        return masked_address(text, keeps_path=True)

    masked: dict[str, Any] = _mapped(task, leaf)
    for name in masked.get("parameters", {}).keys() & set(re.findall(r"\w+", " ".join(sent))):
        masked["parameters"][name] = [FILL_IN]
    return masked


def masked_address(url: str, *, keeps_path: bool = False) -> str:
    """A webhook's path may be its key. A page's path is on the screen."""
    parts = re.fullmatch(r"(\w+://|)([^/?#]*@|)([^/?#]*)([^?#]*)(.*)", url, re.DOTALL)
    assert parts
    scheme, user, host, path, query = parts.groups()

    def folder(name: str) -> str:
        return (
            name if keeps_path or _PLAIN_FOLDER.fullmatch(name) or _PLACEHOLDER.fullmatch(name) else FILL_IN
        )

    def parameter(found: re.Match[str]) -> str:
        name, is_named, value = found[0].partition("=")
        return f"{name}={_masked_value(name, value)}" if is_named else FILL_IN

    path, query = "/".join(map(folder, path.split("/"))), re.sub(r"[^?#&]+", parameter, query)
    return f"{scheme}{user and FILL_IN + '@'}{host}{path}{query}"


def _masked_value(name: str, value: object) -> object:
    """Of a header or a query's parameter."""
    text = str(value)
    return value if _PLAIN_NAME.fullmatch(name) or _is_template(text) or PASSWORD.fullmatch(text) else FILL_IN


def _is_template(text: str) -> bool:
    """Whether it only says where a key goes, as `Bearer {{ api_key }}` does."""
    rest = _PLACEHOLDER.sub("", text)
    return rest != text and bool(re.fullmatch(r"([A-Za-z_]{1,20}[ =])?", rest))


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
        return _only_plain(_with_templates(value, redacted(value, secrets, name), name, secrets), name)
    if isinstance(value, dict):
        # A target may have any name.
        return {key: _masked(item, "" if name == "targets" else key) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, "") for item in value]
    # The usual slip is to paste the key in place of its variable's name.
    return FILL_IN if name == "api_key_env" and len(value) >= 20 and not value.isupper() else value


def _only_plain(value: Any, name: str) -> Any:
    if name in ("api_base", "url", "address"):
        return masked_address(value)
    if name == "body":
        return without_unknown_words(value, lambda _: FILL_IN)
    if name == "params":
        headers = {key: _only_plain(item, "headers") for key, item in value.items() if "headers" in key}
        return without_unknown_words(value, lambda _: FILL_IN) | headers
    return (
        {key: _masked_value(key, item) for key, item in value.items()} if isinstance(value, dict) else FILL_IN
    )


def _with_templates(given: Any, hidden: Any, name: str, secrets: list[str]) -> Any:
    """What was hidden becomes a mark, unless it only says where a key goes."""
    if isinstance(given, dict):
        return {key: _with_templates(item, hidden[key], key, secrets) for key, item in given.items()}
    if isinstance(given, list):
        return [_with_templates(item, hidden[index], name, secrets) for index, item in enumerate(given)]
    if not isinstance(given, str):
        return FILL_IN if type(given) is int and _SECRET_NUMBER.search(name) else given
    if _is_template(given):
        return given
    rest = _PLACEHOLDER.sub("", given)
    if rest != given and hidden != HIDDEN and redacted(rest, secrets) == rest:
        return given
    return _marked(given, hidden)
