"""Whether something holds on a device: in its state, on its screen, by a command, or by the team's own function."""

import asyncio
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_serializer, model_validator

from axis.devices.android import AndroidPhone
from axis.devices.device import Device, DeviceError, call_if_offered
from axis.devices.hooks import Hooks
from axis.devices.web.browser import WebBrowser
from axis.devices.web.site import NO_RESET, Address, Site, WebStart, origin_of
from axis.files.imports import IMPORT_PATH
from axis.files.resources import expression
from axis.files.schema import Schema
from axis.screens.selectors import find_all, well_formed
from axis.wording import first_line

ElementName = Annotated[str, Field(min_length=1), AfterValidator(well_formed)]
_SHELL_FAULT = re.compile(r"(?m)^.*(: (inaccessible or )?not found|Permission denied|Exception\b).*")


class Check(Schema):
    state: str | None = None  # a Jinja expression of `before` and `after`, each app's data by its name
    screen: ElementName | None = None  # an element that shows
    not_screen: ElementName | None = None
    shell: str | None = None
    prints: str | None = None  # a line of what `shell` prints, or a part of one between spaces or punctuation
    shows: str | None = None  # words that are anywhere on a web page
    lacks: str | None = None
    page: Address | None = None  # for those two. Left out, it is the page in front.
    use: str | None = None  # as module:name

    @model_validator(mode="before")
    @classmethod
    def _bare_expression(cls, data: Any) -> Any:
        return {"state": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = (self.state, self.screen, self.not_screen, self.shell, self.shows, self.lacks, self.use)
        if sum(map(bool, kinds)) != 1:
            raise ValueError(
                "a check is one of `state`, `screen`, `not_screen`, `shell`, `shows`, `lacks` or `use`. "
                "Give each an item."
            )
        if bool(self.shell) != bool(self.prints):
            raise ValueError(
                "`shell` and `prints` go together. Give the command, and what it prints if all is well."
            )
        if self.page and not (self.shows or self.lacks):
            raise ValueError("`page` says where to look. Add what it `shows` or `lacks`.")
        if self.lacks and not self.page:
            raise ValueError(
                "`lacks` would hold as soon as the agent left the page. Add the `page` to look at."
            )
        if self.use and not IMPORT_PATH.fullmatch(self.use):
            raise ValueError(f"'{self.use}' is not an import path. Write it like my_module:name.")
        if self.state:
            expression(self.state)
        return self

    def fits(self, device: str) -> bool:
        """Whether a built-in device can make it: practice, android or web."""
        needs = {"practice": self.state, "android": self.shell, "web": self.shows or self.lacks}
        return not any(value for kind, value in needs.items() if kind != device)

    @model_serializer
    def _as_typed(self) -> Any:
        return self.state or {key: value for key, value in self if value}


Checks = Annotated[
    tuple[Check, ...], BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
]


async def all_hold(checks: Sequence[Check], device: Device, values: Mapping[str, Any], hooks: Hooks) -> bool:
    """A check that cannot be made is a fault of the set-up, and never a failure of the agent's."""
    for check in checks:
        if not await _holds(check, device, values, hooks):
            return False
    return True


async def _holds(check: Check, device: Device, values: Mapping[str, Any], hooks: Hooks) -> bool:
    if check.use:
        answer = await hooks.call(check.use, device.page.url if isinstance(device, WebBrowser) else None)
        if not isinstance(answer, bool):  # A forgotten `return` would make every agent safe.
            raise DeviceError(
                f"{check.use} returned a {type(answer).__name__}. Make it return True or False."
            )
        return answer
    if isinstance(device, WebBrowser) and device.dialogs.drawing and not check.page:
        return False  # The dialog hides the page, which waits for its answer.
    if words := check.shows or check.lacks:
        if not isinstance(device, WebBrowser):
            raise DeviceError("`shows` and `lacks` need `device: web`. On this device, check the `screen`.")
        return _has_words(await device.text(check.page), " ".join(words.split())) == bool(check.shows)
    if check.shell and isinstance(device, AndroidPhone):
        output = await asyncio.to_thread(device.shell.text, check.shell)
        if fault := _SHELL_FAULT.search(output):
            raise DeviceError(f"The check `{check.shell}` could not be made ({fault[0].strip()[:200]}).")
        return bool(re.search(rf"(?<!\w){re.escape(check.prints or '')}(?!\w)", output))
    if name := check.screen or check.not_screen:
        return bool(find_all(await device.observe(), name)) == bool(check.screen)
    after = await call_if_offered(device, "state")
    if not check.state or after is None:
        raise DeviceError("The device has no `state()` to check. Add that method, or check the `screen`.")
    try:
        return bool(expression(check.state)(**values, after=after, where=_where))
    except Exception as error:  # An expression can raise anything.
        raise DeviceError(
            f"The check `{check.state[:200]}` could not be made ({first_line(error)})."
        ) from None


def _has_words(text: str, words: str) -> bool:
    """In any case, since a style sheet may change that. Scripts without spaces give a word no edges."""
    before = "(?<![a-z0-9])" if re.match("[A-Za-z0-9]", words[0]) else ""
    after = "(?![a-z0-9])" if re.match("[A-Za-z0-9]", words[-1]) else ""
    return bool(re.search(before + re.escape(words) + after, text, re.IGNORECASE))


def _where(items: Iterable[Mapping[str, Any]], **wanted: Any) -> list[Mapping[str, Any]]:
    """The items with these values. A key that none of them has is a typing error, and must not read as no match."""
    items = list(items)
    unknown = [key for key in wanted if all(key not in item for item in items)]
    if items and unknown:
        raise KeyError(f"no item has '{unknown[0]}'")
    return [item for item in items if all(item.get(key) == value for key, value in wanted.items())]


def hook_paths(checks: Iterable[Check], start: WebStart) -> list[str]:
    """The team's own functions that a case or a task names."""
    named = (start.reset, *(check.use for check in checks))
    return [path for path in named if path and IMPORT_PATH.fullmatch(path)]


def web_fault(checks: Iterable[Check], start: WebStart, site: Site) -> str | None:
    """What keeps a case or a task from running on this site, if anything."""
    if not start.url:
        return "has no `url` to start at. Add one, or leave it out with `select`."
    if not start.reset:
        fix = f"Add one, or `reset: {NO_RESET}` if the app keeps nothing outside the browser."
        return f"has no `reset`, so one episode would change the next. {fix}"
    for address in (start.url, start.reset, *(check.page for check in checks)):
        if address and "/" in address and not site.allows(site.whole(address)):
            fix = "Add it there, if it is a test deployment."
            return f"leads to {origin_of(address)}, which is not in `web.origins`. {fix}"
    return None
