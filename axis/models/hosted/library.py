"""litellm, offline and without the work that AXIS does itself. No other module imports it.

It is loaded only in a worker process, so these settings never reach a litellm that the user's own agent calls.
"""

import asyncio
import json
import logging
import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any
from uuid import uuid4

from axis.errors import InputError

# Left alone, importing litellm fetches catalogues and loads any .env file that it finds.
os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

# pydantic says this of litellm's own types, on the first call to some providers.
warnings.filterwarnings("ignore", ".* using the `ReadOnly` qualifier")
# And this of a message whose content is a list of blocks.
warnings.filterwarnings("ignore", r"(?s)Pydantic serializer warnings.*field_name='content'")
# And Python this, of a call that is cancelled while litellm prepares it.
warnings.filterwarnings("ignore", r"coroutine '\w+\.(acompletion|async_completion)\w*' was never awaited")

import litellm as _litellm  # noqa: E402
from litellm.litellm_core_utils.litellm_logging import Logging  # noqa: E402
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler as AsyncHTTPHandler  # noqa: E402
from litellm.types.llms.vertex_ai import GenerationConfig  # noqa: E402

litellm: Any = _litellm  # its annotations do not cover what it exports
litellm.suppress_debug_info = True
logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)

GEMINI_SETTINGS = frozenset(GenerationConfig.__annotations__)


@dataclass(frozen=True)
class Exchange:
    """How a call ended: with litellm's `response` or its `error`."""

    response: Any
    error: Exception | None
    body: dict[str, Any]  # as the provider sent it with status 200, and otherwise empty


class Client:
    """One of litellm's calls, with less of its CPU time and a limit on the whole call."""

    def __init__(self) -> None:
        # Prepared side by side, a burst of calls would all leave at its end, and the CPU then stand idle.
        self._preparing = asyncio.Semaphore(2)

    async def complete(
        self,
        function: str,
        seconds: float,
        arguments: dict[str, Any],
        check: Callable[[Any], None] | None = None,
    ) -> Exchange:
        """`check` gets the body just before it leaves, and may raise an InputError to keep it back."""
        loop, call = asyncio.get_running_loop(), str(uuid4())
        log = _NoLog(arguments["model"], [], False, function, datetime.now(), call, "")
        log.received, log.check, log.kept_back = {}, check, None
        log.defer_async_logging = True  # for good: nothing asks for it later
        await self._preparing.acquire()
        release = cache(self._preparing.release)  # once, by whichever comes first
        log.on_leaving = lambda: loop.call_soon_threadsafe(release)
        slow = loop.call_later(0.1, release)  # such as a call that signs in first
        try:
            # litellm's limit is for each read, so a reply that trickles would never meet it.
            async with asyncio.timeout(seconds):
                response = await getattr(litellm, function)(
                    **arguments, timeout=seconds + 1, litellm_call_id=call, litellm_logging_obj=log
                )
            return Exchange(response, None, log.received)
        except Exception as error:
            if log.kept_back:  # litellm has wrapped it in an error of its own.
                raise log.kept_back from None
            return Exchange(None, error, log.received)
        finally:
            slow.cancel()
            release()


class _NoLog(Logging):
    """litellm would price each call again, copy it for a log, and hand it to any callback that is set."""

    received: dict[str, Any]
    on_leaving: Callable[[], object]
    check: Callable[[Any], None] | None
    kept_back: InputError | None

    def pre_call(self, *_: Any, **given: Any) -> None:
        self.on_leaving()
        if self.check:
            try:
                self.check(given["additional_args"]["complete_input_dict"])
            except InputError as error:
                self.kept_back = error
                raise

    def post_call(self, original_response: object = None, *_: Any, **__: Any) -> None:
        # A copy, since litellm goes on to change it. Some routes also pass an error's text or a coroutine.
        with suppress(TypeError, ValueError, RecursionError):
            sent = json.dumps(original_response) if isinstance(original_response, dict) else original_response
            if isinstance(sent, str | bytes) and isinstance(body := json.loads(sent), dict):
                self.received = body

    def _nothing(self, *_: Any, **__: Any) -> None:
        pass

    async def _nothing_later(self, *_: Any, **__: Any) -> None:
        pass

    response_cost_calculator = success_handler = failure_handler = _nothing
    async_success_handler = async_failure_handler = _nothing_later
