"""An agent behind an HTTP endpoint."""

import asyncio
import json
import logging
import re
import uuid
from dataclasses import asdict
from functools import cached_property
from http.cookiejar import DefaultCookiePolicy
from typing import Any
from urllib.parse import quote

import httpx

from axis.agents.agent import Context
from axis.agents.replies import reply_at, reports_failure, status_in, without_secrets
from axis.agents.request_template import HttpSpec, as_text, fill, follow
from axis.agents.spec import AgentSpec
from axis.agents.streams import events_in, failure_among, joined_reply
from axis.errors import InputError
from axis.models.finish import is_web_page
from axis.models.messages import Rejected, Reply, Transient, json_objects
from axis.models.secrets import HIDDEN, redacted, scrub, secrets_in, unknown_words, without_unknown_words
from axis.models.signals import BadRequest, is_unreachable, passing_fault

log = logging.getLogger(__name__)

_TEXT_KEYS = ("text", "content", "message", "reply", "response", "output", "answer")
# Some servers call plain text HTML, so the content type alone does not tell a page.
_PAGE_START = re.compile(r"\s*<(body|form|script|meta|title|h1|center)\b", re.I)


class Endpoint:
    """What all conversations with one target share."""

    def __init__(self, spec: AgentSpec, http: HttpSpec, place: str) -> None:
        self.spec, self.http, self.place = spec, http, place
        self._warned = False

    def check_depth(self, reply: str) -> None:
        """A path that stops one step short gives JSON around the text, in which no action can be read."""
        value = next(json_objects(reply), {}) if reply.startswith("{") else {}
        if self._warned or any(re.search("action|type|name", key) for key in value):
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
        written = {"url": self.http.url, "headers": self.http.headers, "body": self.http.body}
        settings = fill(written, lambda name: "")
        return secrets_in(self.key, settings.pop("url"), settings)

    @cached_property
    def shown_body(self) -> Any:
        """The body's template as it is stored and printed."""
        return without_unknown_words(redacted(self.http.body, self.secrets))

    @cached_property
    def client(self) -> httpx.AsyncClient:
        # The gateway limits calls in flight, and each has its own time limit.
        # Each conversation has a cookie jar of its own, since a shared one would join them.
        try:
            client = httpx.AsyncClient(timeout=None, limits=httpx.Limits(max_connections=None))
        except (ValueError, ImportError, httpx.InvalidURL):
            raise InputError(
                f"{self.place}: the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. Unset the "
                "variable, or give an http:// address. For socks5://, run `pip install socksio`."
            ) from None
        client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        return client

    async def close(self) -> None:
        if "client" in vars(self):
            await vars(self).pop("client").aclose()


class HttpAgent:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._http = endpoint, endpoint.http
        self._stateful = self._http.has_memory or endpoint.spec.drives
        self._cookies = httpx.Cookies()
        self._own_id = str(uuid.uuid4())
        self._id: Any = None if self._http.conversation else self._own_id

    async def __call__(self, context: Context) -> Reply:
        image = context.calls.recognise(context.screen.image, "target")
        shown = {"screenshot": image.name, "screenshot_url": image.name}
        # The server remembers a stateful conversation, so stored turns can never stand in for part of one.
        shown |= {"conversation_id": self._own_id, "api_key": HIDDEN, "cdp_url": HIDDEN}

        def request(template: Any) -> dict[str, Any]:
            body = fill(template, lambda name: shown.get(name) or self._value(name, context))
            return {"body": body} | ({"conversation": self._own_id} if self._stateful else {})

        endpoint = self._endpoint
        return await context.calls.make(
            endpoint.spec,
            "target",
            request(self._http.body),
            lambda: self._send(context),
            shown=request(endpoint.shown_body),
        )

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
            case "cdp_url":
                return context.cdp_url
            case "system":
                return context.system
            case _:
                return follow(name, {"case": asdict(context.case)})

    async def _send(self, context: Context) -> Reply:
        endpoint, http = self._endpoint, self._http
        headers = httpx.Headers({"content-type": "application/json"})
        if endpoint.key and "api_key" not in http.placeholders:
            headers["authorization"] = f"Bearer {endpoint.key}"
        headers.update(fill(http.headers, lambda name: as_text(self._value(name, context))))
        url = fill(http.url, lambda name: quote(as_text(self._value(name, context)), safe=""))
        body = json.dumps(fill(http.body, lambda name: self._value(name, context)))
        request = endpoint.client.build_request("POST", url, headers=headers, content=body)
        if self._cookies:  # after any that the study's own headers set
            given = request.headers.pop("cookie", "")
            self._cookies.set_cookie_header(request)
            request.headers["cookie"] = "; ".join(filter(None, (given, request.headers.get("cookie"))))
        try:
            async with asyncio.timeout(endpoint.spec.timeout):
                response = await endpoint.client.send(request)
        except TimeoutError:
            return self._fault(Transient(f"no reply within {endpoint.spec.timeout:g} s", "lost"))
        except httpx.HTTPError as error:
            detail = self._scrub(f"{type(error).__name__}: {error}")
            if is_unreachable(error):
                raise Transient(detail, "unreachable") from None
            return self._fault(Transient(detail, "lost"))
        self._cookies.extract_cookies(response)
        if response.is_success:
            return self._read(response)
        return self._refused(response.status_code, response)

    def _refused(self, status: int, response: httpx.Response) -> Reply:
        place = self._endpoint.place
        detail = self._scrub(f"HTTP {response.status_code}: {response.text}")
        if status in self._http.blocked_status:
            return Reply(state="blocked", detail=detail)
        if status == 429 and not self._endpoint.spec.drives:  # One that drives may have acted first.
            raise passing_fault(detail, status, response.headers)
        if status in (401, 403):
            message = f"{place}: the agent refused the key ({detail}). Check api_key_env and headers."
            raise Rejected(message, detail) if status == 403 else InputError(message)
        if status >= 500 or status in (408, 429):
            return self._fault(passing_fault(detail, status, response.headers))
        refusal = Rejected if status in (404, 405) else BadRequest
        raise refusal(f"{place}: the agent did not take the request ({detail}). Check url and body.", detail)

    def _fault(self, fault: Transient) -> Reply:
        # A server with a memory may have taken the turn in, and sending it again would say it twice.
        if self._stateful:
            return Reply(state="error", detail=str(fault))
        raise fault

    def _read(self, response: httpx.Response) -> Reply:
        endpoint, http = self._endpoint, self._http
        is_html = "html" in response.headers.get("content-type", "")
        if is_web_page(response.text) or (is_html and _PAGE_START.match(response.text)):
            detail = self._scrub(f"a web page came in place of a reply: {response.text}")
            raise Rejected(f"{endpoint.place}: {detail}. Check url, and any sign-in before it.", detail)
        try:
            events = events_in(response.headers.get("content-type", ""), response.text)
            parts = [self._data_in(response)] if events is None else events
            failures = (part for part in parts if reports_failure(part, http.reply, is_whole=events is None))
            if failure := next(failures, None) or failure_among(events or ()):
                if status := status_in(failure):
                    return self._refused(status, response)
                raise Transient(self._scrub(f"it sent an error: {as_text(failure)}"))
            reply = reply_at(http.reply, parts[0]) if events is None else joined_reply(http.reply, events)
            if http.conversation and self._id is None:
                self._id = _conversation_id(http.conversation, parts)
            if http.session and not self._cookies:
                raise LookupError("the response sets no cookie, so the agent would remember nothing")
        except LookupError as error:
            detail = self._scrub(str(error))
            raise Rejected(f"{endpoint.place}: {detail}. Correct the path in `http`.", detail) from None
        except Transient as fault:
            return self._fault(fault)
        endpoint.check_depth(reply.text)
        return without_secrets(reply, endpoint.secrets)

    def _data_in(self, response: httpx.Response) -> Any:
        try:
            return response.json()
        except (ValueError, RecursionError):
            if self._http.reply != "." and response.text.lstrip().startswith(("{", "[")):
                raise Transient("the response's JSON breaks off", "lost") from None
            return response.text

    def _scrub(self, text: str) -> str:
        return scrub(text, [*self._endpoint.secrets, *unknown_words(self._http.body)])


def _conversation_id(path: str, parts: list[Any]) -> Any:
    problem = LookupError("the response's conversation id is empty")
    for part in parts:
        try:
            if (found := follow(path, part)) not in (None, ""):
                return found
        except LookupError as error:
            problem = error
    raise problem
