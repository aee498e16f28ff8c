"""How a study names a model."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from axis.errors import InputError
from axis.files.schema import Schema, as_typed
from axis.store import keys

LOCAL = "local/"

# The gateway owns these, or they would put a key into the study file.
_RESERVED_PARAMS = {
    *("model", "messages", "api_key", "api_base", "base_url", "max_tokens", "temperature", "timeout"),
    *("stream", "n", "drop_params", "num_retries", "max_retries", "fallbacks", "mock_response"),
    *("custom_llm_provider", "max_completion_tokens", "max_output_tokens"),
}


def _length_settings(params: dict[str, Any]) -> Iterator[str]:
    """The parameters that set the length or number of replies, in any provider's spelling and in `extra_body`."""
    for name, value in params.items():
        if re.fullmatch(r"max_?(completion|output|new)?_?tokens|n|best_of|candidate_?count", str(name), re.I):
            yield name
        elif isinstance(value, dict) and re.fullmatch(r"extra_body|generation_?config", str(name), re.I):
            yield from _length_settings(value)


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("is not a web address. Write it like http://127.0.0.1:8000/v1.")
    if parts.password:
        raise ValueError("holds a password. Put it in an environment variable and name that in api_key_env.")
    return url


def _variable_name(name: str) -> str:
    # The value is never echoed: the usual mistake is to paste the key itself.
    if not name.isidentifier():
        raise ValueError(
            "should be the name of an environment variable, such as MY_KEY, not the key or $MY_KEY."
        )
    return name


Url = Annotated[str, AfterValidator(_web_address)]
FreeForm = Annotated[dict[str, Any], BeforeValidator(as_typed)]


class Price(Schema):
    """Dollars per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)

    def of(self, input_tokens: float, output_tokens: float, read: float = 0, written: float = 0) -> float:
        """`read` and `written` are the input tokens that came from the provider's cache, and that went into it."""
        plain = max(0, input_tokens - read - written) * self.input
        cached = read * (self.input if self.cache_read is None else self.cache_read)
        cached += written * (self.input if self.cache_write is None else self.cache_write)
        return (plain + cached + output_tokens * self.output) / 1e6

    def at_most(self, input_tokens: float, output_tokens: float) -> float:
        """The higher of two costs: with no cache, and with all of the input written to the cache."""
        return max(self.of(input_tokens, output_tokens, written=tokens) for tokens in (0, input_tokens))


@dataclass(frozen=True)
class Profile:
    """What is known of a model before it is called."""

    sees_images: bool
    price: Price | None
    settings: dict[str, Any]  # the parameters as they are sent
    reasons: bool = False
    marks_cache: bool = False

    def most_cost(self, input_tokens: float) -> float:
        return self.price.at_most(input_tokens, self.settings["max_tokens"]) if self.price else 0


class ModelSpec(Schema):
    model: str = Field(min_length=1)
    api_base: Url | None = None
    api_key_env: Annotated[str, AfterValidator(_variable_name)] | None = None
    price: Price | None = None
    temperature: float | None = Field(None, ge=0)
    max_tokens: int | None = Field(None, ge=1)
    params: FreeForm = Field(default_factory=dict)
    vision: bool | None = None
    version: str | None = None
    timeout: float = Field(300, gt=0)
    retries: int = Field(8, ge=0, le=100)
    rpm: float | None = Field(None, gt=0)
    tpm: float | None = Field(None, gt=0)
    _place: str = ""

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"model": data} if isinstance(data, str) else data

    @field_validator("params")
    @classmethod
    def _not_reserved(cls, params: dict[str, Any]) -> dict[str, Any]:
        if name := min(_RESERVED_PARAMS.intersection(params), default=None):
            own_key = {"api_key": "api_key_env"}.get(name, re.sub("_(completion|output)_", "_", name))
            fix = f"Set `{own_key}` beside `params`." if own_key in cls.model_fields else "Remove it."
            raise ValueError(f"'{name}' cannot be passed through. {fix}")
        if name := next(_length_settings(params), None):
            raise ValueError(
                f"'{name}' would let a call cost more than is reserved for it. Use `max_tokens`."
            )
        return params

    def changed(self, place: str = "", **settings: Any) -> Self:
        """A copy with other settings, or with its place in the study file."""
        copy = self.model_copy(update=settings)
        for cached in ("identity", "provider"):
            vars(copy).pop(cached, None)
        copy._place = place or self._place
        return copy

    @property
    def place(self) -> str:
        """Where the study names this model, for error messages."""
        return self._place or self.model

    @property
    def display_name(self) -> str:
        """A name fit to publish: no path of this machine, and no query string."""
        folder = Path(self.model.removeprefix(LOCAL))
        return f"{LOCAL}{folder.name}" if self.is_local and folder.is_absolute() else self.model

    @property
    def is_local(self) -> bool:
        return self.model.startswith(LOCAL)

    @property
    def uses_computer_tool(self) -> bool:
        return False

    @property
    def has_tools(self) -> bool:
        return self.uses_computer_tool or bool(self._tools)

    @property
    def function_names(self) -> list[str]:
        """Of its tools in OpenAI's chat format."""
        if self.uses_computer_tool or not isinstance(self._tools, list):
            return []
        functions = [tool.get("function") for tool in self._tools if isinstance(tool, dict)]
        return [str(function.get("name")) for function in functions if isinstance(function, dict)]

    @property
    def _tools(self) -> object:
        extra = self.params.get("extra_body")
        return self.params.get("tools") or (isinstance(extra, dict) and extra.get("tools"))

    @property
    def address(self) -> str | None:
        """The server that takes the provider's place, whether the study or the environment names it."""
        provider = self.model.partition("/")[0].upper() if "/" in self.model else "OPENAI"
        return (
            self.api_base or os.environ.get(f"{provider}_API_BASE") or os.environ.get(f"{provider}_BASE_URL")
        )

    @cached_property
    def provider(self) -> str:
        """Models with the same provider share its limits: one account, at one address."""
        if self.is_local:
            return self.model
        return f"{self.model.rpartition('/')[0].partition('/')[0]} {self.address} {self.api_key_env}"

    @cached_property
    def identity(self) -> str:
        """A hash of the settings that decide an answer. Keys, prices and patience are not among them."""
        folder = Path(self.model.removeprefix(LOCAL))
        return keys.model(self, _contents(folder) if self.is_local and folder.is_absolute() else self.model)

    def api_key(self, place: str) -> str | None:
        if self.api_key_env is None:
            return None
        if not (key := os.environ.get(self.api_key_env, "").strip()):
            # Some keys are valid variable names, so only what looks like a name is repeated.
            name = self.api_key_env if self.api_key_env.isupper() or len(self.api_key_env) < 20 else "<name>"
            raise InputError(f"{place}: api_key_env names {name}, which is not set. Run `export {name}=...`.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{place}: the key holds a line break or a curly quote. Set the variable again.")
        return key


class ClusterSpec(Schema):
    address: str | None = None  # If it is left out, a cluster is started on this machine.
    workers: int | None = Field(None, ge=1, le=1024)
    gpus: float = Field(0, ge=0)  # for each worker


def _contents(folder: Path) -> list[tuple[str, int, str]]:
    """Each file's name, size and a hash of samples from it. They change on retraining, and are quick to read."""
    contents = []
    for path in sorted(filter(Path.is_file, folder.glob("[!.]*"))):
        size, sample = path.stat().st_size, hashlib.sha256()
        with path.open("rb") as file:
            for offset in range(0, size, max(4096, size // 1024)):
                file.seek(offset)
                sample.update(file.read(4096))
        contents.append((path.name, size, sample.hexdigest()))
    return contents
