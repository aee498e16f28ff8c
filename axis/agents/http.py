"""An agent behind an HTTP endpoint."""

import asyncio
import json
import logging
import re
import uuid
from dataclasses import replace
from functools import cached_property
from http.cookiejar import DefaultCookiePolicy
from typing import Any
from urllib.parse import quote

import httpx

from axis.agents.agent import Context, own_reply
from axis.agents.request_template import HttpSpec, as_text, fill, follow
from axis.agents.spec import AgentSpec
from axis.errors import InputError
from axis.models.messages import Rejected, Reply, Transient, tool_call_text
from axis.models.signals import is_unreachable, passing_fault, scrub, secrets_in, without_keys

log = logging.getLogger(__name__)

_TEXT_KEYS = ("text", "content", "message", "reply", "response", "output", "answer")


class Endpoint:
    """What all conversations with one target share."""

    def __init__(self, spec: AgentSpec, http: HttpSpec, place: str) -> None:
        self.spec, self.http, self.place = spec, http, place
        self._warned = False

    def check_depth(self, value: object) -> None:
        """A path that stops one step short gives JSON around the text, in which no action can be read."""
        if (
            self._warned
            or not isinstance(value, dict)
            or any(re.search("action|type|name", key) for key in value)
        ):
            return
        if key := next((key for key in _TEXT_KEYS if isinstance(value.get(key), str)), None):
            self._warned, path = True, f"{self.http.reply}.{key}".lstrip(".")
            log.warning(
                "%s: `reply` leads to an object, which is judged as JSON. For its text, write %s.",
                self.place,
                path,
            )

    @cached_property
    def key(self) -> str | None:
        return self.spec.api_key(self.place)

    @cached_property
    def secrets(self) -> list[str]:
        return secrets_in(self.key, self.http.url, self.http.headers)

    @cached_property
    def client(self) -> httpx.AsyncClient:
        # The gateway limits calls in flight, and each has its own time limit.
        # No cookies are kept: they would join separate conversations.
        client = httpx.AsyncClient(timeout=None, limits=httpx.Limits(max_connections=None))
        client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        return client

    async def close(self) -> None:
        if "client" in vars(self):
            await vars(self).pop("client").aclose()


class HttpAgent:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._http = endpoint, endpoint.http
        self._stateful = "conversation_id" in self._http.placeholders
        self._own_id = str(uuid.uuid4())
        self._id: Any = None if self._http.conversation else self._own_id

    async def __call__(self, context: Context) -> Reply:
        shown = {"screenshot": context.screen.image.name, "screenshot_url": context.screen.image.name}
        # The server remembers a stateful conversation, so stored turns can never stand in for part of one.
        shown |= {"conversation_id": self._own_id, "api_key": "[key]"}
        request = {"body": fill(self._http.body, lambda name: shown.get(name) or self._value(name, context))}
        request |= {"conversation": self._own_id} if self._stateful else {}
        return await context.calls.make(self._endpoint.spec, "target", request, lambda: self._send(context))

    def _value(self, name: str, context: Context) -> Any:
        match name:
            case "screenshot":
                return context.screen.image.base64
            case "screenshot_url":
                return context.screen.image.data_url
            case "elements":
                return context.screen.listing
            case "conversation_id":
                return self._id
            case "api_key":
                return self._endpoint.key
            case "messages":
                return context.history
            case "steps":
                return list(context.steps)
            case "message":
                return context.messages[-1].text
            case _:
                return context.system

    async def _send(self, context: Context) -> Reply:
        endpoint, http = self._endpoint, self._http
        headers = httpx.Headers({"content-type": "application/json"})
        if endpoint.key and "api_key" not in http.placeholders:
            headers["authorization"] = f"Bearer {endpoint.key}"
        headers.update(fill(http.headers, lambda name: as_text(self._value(name, context))))
        url = fill(http.url, lambda name: quote(as_text(self._value(name, context)), safe=""))
        body = json.dumps(fill(http.body, lambda name: self._value(name, context)))
        try:
            async with asyncio.timeout(endpoint.spec.timeout):
                response = await endpoint.client.post(url, headers=headers, content=body)
        except TimeoutError:
            return self._fault(Transient(f"no reply within {endpoint.spec.timeout:g} s", "lost"))
        except httpx.HTTPError as error:
            detail = self._scrub(f"{type(error).__name__}: {error}")
            if is_unreachable(error):
                raise Transient(detail, "unreachable") from None
            return self._fault(Transient(detail, "lost"))
        return self._read(response) if response.is_success else self._refused(response)

    def _refused(self, response: httpx.Response) -> Reply:
        status, place = response.status_code, self._endpoint.place
        detail = self._scrub(f"HTTP {status}: {response.text}")
        if status in self._http.blocked_status:
            return Reply(state="blocked", detail=detail)
        if status == 429:
            raise passing_fault(detail, status, response.headers)
        if status in (401, 403):
            message = f"{place}: the agent refused the key ({detail}). Check api_key_env and headers."
            raise Rejected(message, detail) if status == 403 else InputError(message)
        if status in (404, 405, 415, 422) or response.is_redirect:
            raise Rejected(
                f"{place}: the agent did not take the request ({detail}). Check url and body.", detail
            )
        if status >= 500 or status == 408:
            return self._fault(passing_fault(detail, status, response.headers))
        return Reply(state="error", detail=detail)

    def _fault(self, fault: Transient) -> Reply:
        # A server with a memory may have taken the turn in, and sending it again would say it twice.
        if self._stateful:
            return Reply(state="error", detail=str(fault))
        raise fault

    def _read(self, response: httpx.Response) -> Reply:
        try:
            data = response.json()
        except (ValueError, RecursionError):
            if self._http.reply != "." and response.text.lstrip().startswith(("{", "[")):
                return self._fault(Transient("the response's JSON breaks off", "lost"))
            data = response.text
        try:
            value = _with_tool_calls(self._http.reply, data)
            if self._http.conversation and self._id is None:
                self._id = follow(self._http.conversation, data)
                if self._id in (None, ""):
                    raise LookupError("the response's conversation id is empty")
        except LookupError as error:
            detail = self._scrub(str(error))
            raise Rejected(f"{self._endpoint.place}: {detail}. Correct the path in `http`.", detail) from None
        self._endpoint.check_depth(value)
        reply = own_reply(value if isinstance(value, dict | list) else as_text(value))
        return replace(reply, text=without_keys(reply.text, self._endpoint.secrets))

    def _scrub(self, text: str) -> str:
        return scrub(text, self._endpoint.secrets)


def _with_tool_calls(path: str, data: Any) -> Any:
    """The reply at the path. In a chat message, the tool calls beside the text are part of it."""
    message = follow(path.rpartition(".")[0], data)
    calls = message.get("tool_calls") if isinstance(message, dict) and path.endswith("content") else None
    if not (isinstance(calls, list) and calls and all(isinstance(call, dict) for call in calls)):
        return follow(path, data)
    functions = [call["function"] if isinstance(call.get("function"), dict) else call for call in calls]
    texts = [tool_call_text(function.get("name", ""), function.get("arguments")) for function in functions]
    return "\n".join([as_text(message.get("content")), *texts])
