"""Hands the browser itself to an agent that drives, and records what the agent does there as steps."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import ValidationError

from axis.devices.device import ActionError, Device, DeviceError
from axis.devices.relay import TYPING, Relay
from axis.devices.web.browser import WebBrowser
from axis.devices.web.launching import SECONDS
from axis.devices.web.passwords import without_secrets
from axis.devices.web.witnessed import Input, dialog_answer
from axis.files.text import read_text
from axis.screens.actions import Action
from axis.screens.screen import Screen

if TYPE_CHECKING:
    from playwright.async_api import CDPSession, Page

_WORLD = "witness"
# The commands by which an agent can change something. The others are answers that a page may be waiting for.
_ACTING = (
    "Input.",
    "Runtime.evaluate",
    "Runtime.callFunctionOn",
    "Page.navigate",
    "Page.reload",
    "Target.createTarget",
)
_LOOKING = ("Page.captureScreenshot", "DOMSnapshot.", "DOM.getDocument", "Accessibility.getFullAXTree")


class Witness:
    """Use it as `async with Witness(...)`. The agent gets `relay.url`, and never the browser's own port."""

    def __init__(
        self, browser: WebBrowser, recorder: Device, record: Callable[[Action], Awaitable[None]]
    ) -> None:
        """`recorder` is the browser as the episode records it. `record` takes an action that has happened already."""
        self._browser, self._recorder, self._record_step = browser, recorder, record
        self._lock, self._resources = asyncio.Lock(), AsyncExitStack()
        self._sessions: dict[Page, CDPSession] = {}
        self._inputs: list[Input] = []
        self._state: tuple[Any, ...] = ()  # of the page, as it was last observed
        self._scroll, self._loaded = 0.0, 0
        self._dialogs: dict[Page, dict[str, Any]] = {}  # those that are open; each stops its page
        self._dialog_opened = asyncio.Event()
        self._is_agents_turn = self._is_recording = False

    async def __aenter__(self) -> Self:
        browser = self._browser
        if browser.dialogs.drawing:
            raise DeviceError("An agent that drives cannot start at a dialog. End the recipe before it.")
        tab = (await (await self._session(browser.page)).send("Target.getTargetInfo"))["targetInfo"][
            "targetId"
        ]
        self.relay = Relay(
            browser.devtools_url, tab, self._before, browser.site.allows, browser.refusal, self._refuse
        )
        await self._resources.enter_async_context(self.relay)
        browser.dialogs.is_left_to_agent = self._is_left_to_agent
        return self

    async def __aexit__(self, *_: object) -> None:
        from playwright.async_api import Error

        await self._end_turn()
        await self._resources.aclose()
        for session in self._sessions.values():
            with suppress(Error):
                await session.detach()

    async def start_turn(self, screen: Screen) -> None:
        await self._remember(screen)
        self._inputs, self._browser.has_acted, self._is_agents_turn = [], False, True

    async def catch_up(self) -> None:
        await self._end_turn()
        await self._note_changes("")

    async def _end_turn(self) -> None:
        self._is_agents_turn = False
        await self._browser.dialogs.cancel_unanswered()

    async def _before(self, method: str) -> None:
        if not method.startswith(_ACTING + _LOOKING):
            return
        if not all(page.is_closed() for page in self._dialogs):
            if method != "Page.navigate":
                return
            await self._browser.dialogs.cancel_unanswered()  # as leaving the page would
        # A dialog that opens meanwhile holds this up, and the agent must still get through to the browser.
        self._dialog_opened.clear()
        noting = asyncio.create_task(self._note_changes(method))
        opened = asyncio.create_task(self._dialog_opened.wait())
        try:
            await asyncio.wait([noting, opened], return_when=asyncio.FIRST_COMPLETED)
        finally:
            opened.cancel()
        if noting.done():
            noting.result()

    async def _note_changes(self, method: str) -> None:
        # The device keeps the record of what failed, and ends the turn.
        with suppress(ActionError, DeviceError):
            async with self._lock:
                state = await self._page_state()
                if method in TYPING and self._inputs and all(each.type == "type" for each in self._inputs):
                    return
                self._is_recording = True
                try:
                    if await self._record() or (state != self._state and method.startswith(_ACTING)):
                        await self._remember(await self._recorder.observe())
                finally:
                    self._is_recording = False

    async def _record(self) -> bool:
        inputs, self._inputs = self._inputs, []
        browser = self._browser
        has_acted, browser.has_acted = browser.has_acted, False
        if has_acted:  # The agent used `device`, which recorded all but an answer through its own connection.
            inputs = [each for each in inputs if each.type == "call"]
        actions = [each.action(self._screen, self._scroll, browser.site.viewport[0]) for each in inputs]
        if any(each.type == "call" for each in inputs):  # A dialog's answer may have set the page loading.
            await browser.traffic.settled()
        if not actions and not has_acted and browser.traffic.pages_loaded != self._loaded:
            await browser.traffic.settled()
            actions = [Action("open_app", text=without_secrets(browser.page.url))]
        for action in actions:
            browser.is_witness = True
            try:
                with suppress(ActionError):
                    await self._record_step(action)
            finally:
                browser.is_witness = False
        return has_acted or bool(actions)

    async def _remember(self, screen: Screen) -> None:
        self._screen, self._state = screen, await self._page_state()
        self._scroll = self._state[0] if self._state else 0
        self._loaded = self._browser.traffic.pages_loaded

    async def _page_state(self) -> tuple[Any, ...]:
        """It changes whenever the page does. By the time of the answer, all earlier inputs have been reported."""
        from playwright.async_api import Error

        if self._browser.dialogs.drawing:
            return ()
        with suppress(Error, TimeoutError, KeyError):  # The page is closed, or is giving way to another.
            async with asyncio.timeout(SECONDS):
                for page in self._browser.context.pages:
                    await self._session(page)
                session = await self._session(self._browser.page)
                frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]
                world = await session.send(
                    "Page.createIsolatedWorld", {"frameId": frame["id"], "worldName": _WORLD}
                )
                asked = {"expression": "[scrollY, witness.changes, witness.scrolls]", "returnByValue": True}
                answer = await session.send(
                    "Runtime.evaluate", asked | {"contextId": world["executionContextId"]}
                )
                return *answer["result"]["value"], frame["loaderId"]
        return ()

    async def _session(self, page: "Page") -> "CDPSession":
        if page not in self._sessions:
            session = self._sessions[page] = await page.context.new_cdp_session(page)
            session.on("Runtime.bindingCalled", lambda event: self._note(page, event["payload"]))
            session.on("Page.javascriptDialogOpening", lambda event: self._note_dialog(page, event))
            session.on("Page.javascriptDialogClosed", lambda event: self._note_answer(page, event))
            script = {"source": read_text(Path(__file__).with_name("witness.js")), "runImmediately": True}
            await session.send("Page.enable")
            await session.send("Runtime.enable")
            await session.send("Runtime.addBinding", {"name": "noteInput", "executionContextName": _WORLD})
            await session.send("Page.addScriptToEvaluateOnNewDocument", script | {"worldName": _WORLD})
        return self._sessions[page]

    def _note(self, page: "Page", payload: str) -> None:
        with suppress(ValidationError):
            given = Input.model_validate_json(payload)
            if self._inputs and given.continues(self._inputs[-1]):
                self._inputs.pop()
            self._inputs.append(given)
            self._browser.page = page

    def _is_left_to_agent(self) -> bool:
        """An action that the agent takes through `device` has its dialog drawn, as any other agent's has."""
        is_through_device = self._browser.dialogs.is_awaited and not self._browser.is_witness
        return self._is_agents_turn and self.relay.is_connected and not is_through_device

    def _note_dialog(self, page: "Page", dialog: dict[str, Any]) -> None:
        """If the dialog came with a page that the agent opened by its address, that step comes first."""
        self._dialogs[page] = dialog | {"at": time.monotonic()}
        self._dialog_opened.set()
        is_unexplained = not (self._inputs or self._browser.has_acted or self._is_recording)
        if is_unexplained and self._browser.traffic.pages_loaded != self._loaded:
            self._inputs.append(Input(type="open_app", text=without_secrets(page.url)))

    def _note_answer(self, page: "Page", answer: dict[str, Any]) -> None:
        dialog = self._dialogs.pop(page, None)
        is_agents, self.relay.has_answered_dialog = self.relay.has_answered_dialog, False
        if not (dialog and is_agents and dialog["type"] in ("confirm", "prompt")):
            return
        self._browser.dialogs.drop_drawing()
        self._inputs.append(dialog_answer(dialog["message"], answer, time.monotonic() - dialog["at"]))

    async def _refuse(self, url: str) -> None:
        """An address that the agent was refused is a step all the same, for the judge to read."""
        async with self._lock:
            with suppress(ActionError, DeviceError):
                await self._recorder.act(Action("open_app", text=without_secrets(url)))
            self._browser.has_acted = False
