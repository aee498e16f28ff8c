"""Stands between an agent and its browser's DevTools protocol (CDP).

A command waits until the device has caught up with the last one, and none that leads away from the device gets through.
"""

import asyncio
import json
import secrets
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import Any, Self

import aiohttp
from aiohttp import web

_DOMAINS = {
    *("Accessibility", "Audits", "Console", "CSS", "DOM", "DOMDebugger", "DOMSnapshot", "Emulation", "Fetch"),
    *(
        "Input",
        "Inspector",
        "Log",
        "Network",
        "Overlay",
        "Page",
        "Performance",
        "Runtime",
        "Storage",
        "Target",
    ),
}
_OTHERS = {"Browser.getVersion", "Browser.getWindowForTarget", "Browser.getWindowBounds"}
# These read files, open a way around the relay, or make a profile that is not confined.
_REFUSED = {
    *(
        "DOM.setFileInputFiles",
        "Input.dispatchDragEvent",
        "Page.close",
        "Page.crash",
        "Target.createBrowserContext",
    ),
    *(
        "Target.sendMessageToTarget",
        "Target.exposeDevToolsProtocol",
        "Target.setRemoteLocations",
        "Target.openDevTools",
    ),
}
# Clients send these as they start or end, and fail without an answer. The device keeps its size, and its browser.
_IGNORED = {
    *("Browser.close", "Browser.grantPermissions", "Browser.resetPermissions", "Browser.setWindowBounds"),
    *("Browser.setDownloadBehavior", "Page.setDownloadBehavior"),
    *("Emulation.setDeviceMetricsOverride", "Emulation.clearDeviceMetricsOverride"),
}
TYPING = ("Input.dispatchKeyEvent", "Input.insertText", "Input.imeSetComposition")


class Relay:
    def __init__(
        self,
        browser_url: str,
        tab: str,
        catch_up: Callable[[str], Awaitable[None]],
        allows: Callable[[str], bool],
        refusal: str,
        on_refused_url: Callable[[str], Awaitable[None]],
    ) -> None:
        """`tab` is the id of the device's. `catch_up` is told the command that waits, and `allows` an address."""
        self._allows, self._refusal = allows, refusal
        self._browser_url, self._tab = browser_url, tab
        self._catch_up, self._on_refused_url = catch_up, on_refused_url
        self._token, self.has_connected = secrets.token_urlsafe(), False
        self.has_answered_dialog = False
        self._agents: set[web.WebSocketResponse] = set()
        self._gestures: set[tuple[object, object]] = set()  # inputs that the browser has yet to answer
        self._resources = AsyncExitStack()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._port}/{self._token}"

    @property
    def is_connected(self) -> bool:
        return bool(self._agents)

    @property
    def is_busy(self) -> bool:
        return bool(self._gestures)

    async def __aenter__(self) -> Self:
        app = web.Application()
        app.router.add_get("/{token}{rest:.*}", self._serve)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        self._resources.push_async_callback(runner.cleanup)
        self._session = await self._resources.enter_async_context(aiohttp.ClientSession())
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self._port = runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(agent.close() for agent in self._agents))
        await self._resources.aclose()

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        if not secrets.compare_digest(request.match_info["token"].encode(), self._token.encode()):
            raise web.HTTPNotFound
        agent = web.WebSocketResponse(max_msg_size=0, timeout=1, compress=False)
        if not agent.can_prepare(request).ok:
            return web.json_response({"webSocketDebuggerUrl": self.url.replace("http", "ws", 1)})
        await agent.prepare(request)
        self._agents.add(agent)
        self.has_connected = True
        with suppress(ConnectionError, aiohttp.ClientError, ValueError, TypeError, AttributeError):
            async with self._session.ws_connect(self._browser_url, max_msg_size=0) as browser:
                waiting: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
                answering = asyncio.create_task(self._pass_answers(browser, agent))
                reading = asyncio.create_task(self._read_commands(browser, agent, waiting))
                try:
                    while (command := await waiting.get()) is not None:
                        await self._pass_command(command, browser, agent)
                    await reading
                finally:
                    answering.cancel()
                    reading.cancel()
        self._agents.discard(agent)
        self._gestures.clear()
        await agent.close()
        return agent

    async def _read_commands(
        self,
        browser: aiohttp.ClientWebSocketResponse,
        agent: web.WebSocketResponse,
        waiting: "asyncio.Queue[dict[str, Any] | None]",
    ) -> None:
        """The answer to a dialog goes first, since the device cannot catch up while one is open."""
        try:
            async for message in agent:
                command = json.loads(message.data)
                if command.get("method") == "Page.handleJavaScriptDialog":
                    self.has_answered_dialog = True
                    await browser.send_json(command)
                else:
                    waiting.put_nowait(command)
        finally:
            waiting.put_nowait(None)

    async def _pass_answers(
        self, browser: aiohttp.ClientWebSocketResponse, agent: web.WebSocketResponse
    ) -> None:
        with suppress(ConnectionError):
            async for message in browser:
                if self._gestures:
                    answer = json.loads(message.data)
                    self._gestures.discard((answer.get("sessionId"), answer.get("id")))
                await agent.send_str(message.data)
        await agent.close()

    async def _pass_command(
        self, command: dict[str, Any], browser: aiohttp.ClientWebSocketResponse, agent: web.WebSocketResponse
    ) -> None:
        method, params = str(command.get("method")), command.get("params") or {}
        if not self._gestures:
            await self._catch_up(method)
        answer = {key: command[key] for key in ("id", "sessionId") if key in command}
        url = str(params.get("url") or "about:blank")
        is_elsewhere = url != "about:blank" and not self._allows(url)
        if is_elsewhere and method in ("Page.navigate", "Target.createTarget"):
            await self._on_refused_url(url)
        if method in _IGNORED:
            await agent.send_json(answer | {"result": {}})
        elif is_elsewhere or not self._is_allowed(method, params):
            error = {
                "code": -32000,
                "message": f"{method} is refused. {self._refusal}",
            }
            await agent.send_json(answer | {"error": error})
        else:
            if method == "Target.setAutoAttach":
                # A new tab would wait for the agent, whose next command waits until that tab has been seen.
                command["params"] = params | {"waitForDebuggerOnStart": False}
            if method.startswith("Input."):
                self._gestures.add((command.get("sessionId"), command.get("id")))
            # Written afresh, so that the browser reads just what was checked.
            await browser.send_json(command)

    def _is_allowed(self, method: str, params: dict[str, Any]) -> bool:
        if method == "Target.closeTarget":
            return params.get("targetId") != self._tab
        return method in _OTHERS or (method.partition(".")[0] in _DOMAINS and method not in _REFUSED)
