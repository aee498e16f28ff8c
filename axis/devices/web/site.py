"""What a study and a case say of a web app: where it is, how to sign in, and how to put it back."""

import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urljoin, urlsplit

from pydantic import AfterValidator, Field, model_validator

from axis.devices.web.passwords import secret_fault
from axis.errors import InputError
from axis.files.imports import IMPORT_PATH
from axis.files.json_file import read_json
from axis.files.schema import Schema
from axis.files.text import typed_path

WEB = "web"
VIEWPORT = (1280, 800)
NO_RESET = "none"
WAIT_SECONDS = 5.0  # for what an action has set going, such as a job in a queue

_PORTS = {"http": 80, "https": 443}
# These go into Chromium's command line, where a comma, a semicolon or a star would widen the list.
_HOST = re.compile(r"[a-z0-9_]([a-z0-9_.-]*[a-z0-9])?")


def origin_of(url: str) -> str | None:
    """The scheme, host and port, or None unless it is a web address that every parser reads alike."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        if ":" in host:
            host = f"[{ipaddress.IPv6Address(host.partition('%')[0])}]"
        elif not _HOST.fullmatch(host):
            return None
    except ValueError:
        return None
    if parts.scheme not in _PORTS or "@" in parts.netloc or "\\" in parts.netloc or port == 0:
        return None
    return f"{parts.scheme}://{host}:{port or _PORTS[parts.scheme]}"


def check_address(url: str) -> str:
    if re.match(r"\w+://[^/]*@", url):
        raise ValueError("the address holds a user name or password. Remove that, and use a saved sign-in.")
    if fault := secret_fault(url):
        raise ValueError(fault)
    if not (origin_of(url) or re.match(r"/(?![/\\])", url)):
        raise ValueError(f"{url[:100]!r} is not a web address. Start it with http://, https:// or /.")
    return url


def _check_origin(url: str) -> str:
    if not (origin := origin_of(check_address(url))) or not re.fullmatch(r"\w+://[^/?#]+/?", url):
        raise ValueError(f"{url[:100]!r} is not an origin. Write it as http://localhost:8000, with no path.")
    return origin


def _check_reset(reset: str) -> str:
    if reset == NO_RESET or IMPORT_PATH.fullmatch(reset) or re.match(r"/|https?://", reset):
        return check_address(reset) if "/" in reset else reset
    raise ValueError(
        f"{reset[:100]!r} is not a reset. Write module:name, an address to POST to, or {NO_RESET}."
    )


def parse_viewport(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"\s*([0-9]{3,4})\s*[xX×]\s*([0-9]{3,4})\s*", text)
    if not size or not all(200 <= int(side) <= 4000 for side in size.groups()):
        raise ValueError(f"{text[:40]!r} is not a size. Write it as 1280x800, with sides from 200 to 4000.")
    return int(size[1]), int(size[2])


def _check_viewport(text: str) -> str:
    return "{}x{}".format(*parse_viewport(text))


Address = Annotated[str, AfterValidator(check_address)]


class WebSettings(Schema):
    """`web` in a study file."""

    origins: tuple[Annotated[str, AfterValidator(_check_origin)], ...] = Field(min_length=1)
    sign_in: str | None = None
    viewport: Annotated[str, AfterValidator(_check_viewport)] = "{}x{}".format(*VIEWPORT)
    wait_seconds: float = Field(WAIT_SECONDS, ge=0, le=600)


class WebStart(Schema):
    """Where a case or a task starts on the web."""

    url: Address | None = None
    reset: Annotated[str, AfterValidator(_check_reset)] | None = None

    @model_validator(mode="after")
    def _reset_is_used(self) -> Self:
        if self.reset and not self.url:
            raise ValueError("`reset` is for a web app. Add the `url` to start at, or remove it.")
        return self


@dataclass(frozen=True)
class Site:
    origins: Sequence[str] | None = None  # None lets a capture load whatever its page needs.
    sign_in: Path | None = None
    viewport: tuple[int, int] = VIEWPORT
    is_driven: bool = False  # An agent connects to the browser itself.
    wait_seconds: float = WAIT_SECONDS

    @classmethod
    def of(cls, settings: WebSettings, folder: Path, *, is_driven: bool = False) -> "Site":
        sign_in = typed_path(folder, settings.sign_in) if settings.sign_in else None
        return cls(
            settings.origins, sign_in, parse_viewport(settings.viewport), is_driven, settings.wait_seconds
        )

    def whole(self, url: str) -> str:
        """A bare path is on the first origin, so that a case can move from one deployment to another."""
        return urljoin(self.origins[0], url) if self.origins else url

    def allows(self, url: str) -> bool:
        origin = origin_of(url)
        return origin is not None and (self.origins is None or origin in self.origins)

    def saved_sign_in(self) -> Any:
        """It is read for each episode, since a reset may write a new one."""
        if self.sign_in is None:
            return None
        state = read_json(self.sign_in)
        if not (isinstance(state, dict) and isinstance(state.get("cookies"), list)):
            raise InputError(
                f"{self.sign_in}: is not a saved sign-in. Make one with "
                f"`playwright open --save-storage {self.sign_in.name} URL`."
            )
        return state
