"""Sends a request through litellm. Retries are the gateway's job: this only rephrases a request that was refused."""

import re
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

from axis.errors import InputError
from axis.models.finish import error_in
from axis.models.hosted.catalogue import Listing
from axis.models.hosted.chat import chat_messages
from axis.models.hosted.computer import protocol_for
from axis.models.hosted.keys import find_key, withheld_headers
from axis.models.hosted.library import Client, Exchange
from axis.models.hosted.openai_client import openai_client
from axis.models.hosted.parameters import check_parameters, check_sent
from axis.models.hosted.response import (
    is_readable,
    own_message,
    read_computer_response,
    read_response,
    usage_in,
)
from axis.models.messages import Reply, Request, Transient
from axis.models.secrets import (
    redacted,
    scrub,
    secrets_in,
    unknown_words,
    without_keys,
    without_unknown_words,
)
from axis.models.signals import BadRequest, classify_failure, failure_in, failure_of
from axis.models.spec import ModelSpec, Profile

_ABOUT_SCHEMA = re.compile(r"response_format|json.?schema|structured.output|grammar|guided", re.I)
_RENAMED_CAP = re.compile(r"max_tokens.*(use|with) \W*max_completion_tokens", re.I)


class HostedModel:
    def __init__(self, spec: ModelSpec, place: str) -> None:
        self._spec, self._place = spec, place
        self._listing = Listing.of(spec, place)
        self._client = Client()
        self._computer = protocol_for(spec) if spec.uses_computer_tool else None
        self._key = find_key(spec, self._listing, place)
        self._secrets = secrets_in(self._key.secret, spec.address, spec.params)
        self._hidden_in_errors = [*self._secrets, *unknown_words(spec.params)]
        self.profile = profile_of(spec, place)
        self._params = _parameters(spec, self._listing)
        if headers := withheld_headers(spec, self._listing, self._key):
            self._params["extra_headers"] = headers | (spec.params.get("extra_headers") or {})
        self._openai = None
        if self._listing.provider == "openai" and self._key.value:
            self._openai = openai_client(spec.api_base, self._key.value)
        self._takes_schema = bool(self._listing.entry.get("supports_response_schema"))

    async def send(self, request: Request, seed: int) -> Reply:
        if not (request.schema and self._takes_schema) or "response_format" in self._params:
            return await self._send_capped(request)
        try:
            return await self._send_capped(request, response_format=request.schema)
        except (InputError, Transient) as error:
            # Servers word a 400 about the schema in any way, and some give it another status.
            if not (isinstance(error, BadRequest) or _ABOUT_SCHEMA.search(str(error))):
                raise
        reply = await self._send_capped(request)
        self._takes_schema = False
        return reply

    async def _send_capped(self, request: Request, **more: Any) -> Reply:
        """Switches to `max_completion_tokens` if the server asks for it. litellm does so only for listed models."""
        params = self._params
        try:
            return await self._send(request, params | more)
        except BadRequest as error:
            if "max_tokens" not in params or not _RENAMED_CAP.search(error.detail):
                raise
        renamed = {"max_tokens": "max_completion_tokens"}
        self._params = {renamed.get(name, name): value for name, value in params.items()}
        return await self._send(request, self._params | more)

    async def _send(self, request: Request, params: dict[str, Any]) -> Reply:
        spec, listing, computer = self._spec, self._listing, self._computer
        # Retries in litellm or its client would multiply the gateway's, and resend blocked requests.
        route: dict[str, Any] = {"max_retries": 0, "num_retries": 0}
        route.update(model=listing.route, api_base=spec.api_base, api_key=self._key.value)
        if computer:
            arguments = computer.arguments(request.messages, deepcopy(params))
            check = partial(check_sent, listing, spec.params, self._place)
            exchange = await self._client.complete(computer.function, spec.timeout, arguments | route, check)
            if not exchange.body and (response := exchange.response):
                body = response if isinstance(response, dict) else response.model_dump(exclude_none=True)
                exchange = replace(exchange, body=body)
        else:
            arguments = deepcopy(params) | {"messages": list(chat_messages(request.messages, listing))}
            if self._openai:
                route["client"] = self._openai
            exchange = await self._client.complete("acompletion", spec.timeout, arguments | route)
        if isinstance(exchange.error, TimeoutError):
            raise Transient(f"no reply within {spec.timeout:g} s", "lost")
        if error := error_in(exchange.body):
            failure = failure_in(error, self._hidden_in_errors)
        elif exchange.error and not is_readable(exchange.body):
            failure = failure_of(exchange.error, self._place, self._hidden_in_errors)
        else:
            return self._read(exchange)
        return replace(classify_failure(failure, self._place, self._key.advice), cost=0.0)

    def _read(self, exchange: Exchange) -> Reply:
        secrets, price = self._secrets, self.profile.price
        try:
            if self._computer:
                reply = read_computer_response(self._computer, exchange.body)
            else:
                reply = read_response(exchange.response, exchange.body)
                reply = replace(reply, own=own_message(exchange.response) if self._spec.has_tools else "")
        except Transient as fault:
            raise Transient(scrub(str(fault), self._hidden_in_errors), fault.kind) from None
        except (AttributeError, TypeError, LookupError):
            raise Transient("the response is not in its protocol's form", "lost") from None
        sent, written, read, stored = usage_in(exchange.response, exchange.body)
        body = exchange.body
        model = body.get("modelVersion") or body.get("model") or getattr(exchange.response, "model", "")
        return replace(
            reply,
            text=without_keys(reply.text, secrets),
            reasoning=without_keys(reply.reasoning, secrets),
            own=without_keys(reply.own, secrets),
            detail=scrub(reply.detail, secrets),
            model=without_keys(str(model or ""), secrets),
            input_tokens=sent,
            output_tokens=written,
            cached_tokens=read,
            cost=price.of(sent, written, read, stored) if price and sent else None,
        )

    async def close(self) -> None:
        if self._openai:
            await self._openai.close()


def profile_of(spec: ModelSpec, place: str) -> Profile:
    """What is known of the model, once its name and parameters are checked. No key is needed."""
    listing = Listing.of(spec, place)
    params = _parameters(spec, listing)
    secrets = secrets_in(None, spec.address, spec.params)
    if not spec.uses_computer_tool:  # Its own protocol is checked as each request leaves.
        check_parameters(listing, params, place, secrets)
    sees_images = bool(not listing.entry or listing.entry.get("supports_vision") or spec.uses_computer_tool)
    shown = {name: value for name, value in params.items() if "headers" not in name}
    return Profile(
        sees_images=sees_images if spec.vision is None else spec.vision,
        price=spec.price or listing.price,
        settings=without_unknown_words(redacted(shown, secrets)),
        reasons=listing.reasons,
        marks_cache=bool(listing.cache_mark) and not spec.uses_computer_tool,
    )


def _parameters(spec: ModelSpec, listing: Listing) -> dict[str, Any]:
    temperature = {} if spec.temperature is None else {"temperature": spec.temperature}
    return {"max_tokens": spec.max_tokens or listing.max_tokens} | spec.params | temperature
