"""litellm, offline and without the work that AXIS does itself. No other module imports it."""

import logging
import os
import warnings
from contextlib import suppress
from contextvars import ContextVar
from datetime import datetime
from typing import Any
from uuid import uuid4

from pydantic_core import to_json

from axis.files.bulk import bulk

# Left alone, importing litellm fetches catalogues and loads any .env file that it finds.
os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")

# pydantic says this of litellm's own types, on the first call to some providers.
warnings.filterwarnings("ignore", ".* using the `ReadOnly` qualifier")

with bulk():
    import litellm as _litellm
    from litellm.litellm_core_utils.litellm_logging import Logging
    from litellm.types.llms.vertex_ai import GenerationConfig
    from openai import _base_client

litellm: Any = _litellm  # its annotations do not cover what it exports
litellm.suppress_debug_info = True
logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)

GEMINI_SETTINGS = frozenset(GenerationConfig.__annotations__)

# A user's own agent may call litellm in this process, and must find it unchanged.
_OURS = ContextVar("ours", default=False)


async def complete(**arguments: Any) -> tuple[Any, object]:
    """`litellm.acompletion`'s response, and the provider's own."""
    call, token = str(uuid4()), _OURS.set(True)
    log = _NoLog(arguments["model"], [], False, "acompletion", datetime.now(), call, "")
    log.defer_async_logging = True  # for good: nothing asks for it later
    try:
        response = await litellm.acompletion(**arguments, litellm_call_id=call, litellm_logging_obj=log)
        return response, log.received
    finally:
        _OURS.reset(token)


class _NoLog(Logging):
    """litellm would price each call again, copy it for a log, and hand it to any callback that is set."""

    received: object = None

    def post_call(self, original_response: object = None, *_: Any, **__: Any) -> None:
        self.received = original_response

    def _nothing(self, *_: Any, **__: Any) -> None:
        pass

    async def _nothing_later(self, *_: Any, **__: Any) -> None:
        pass

    pre_call = response_cost_calculator = success_handler = failure_handler = _nothing
    async_success_handler = async_failure_handler = _nothing_later


def _dumps(body: Any) -> Any:
    """OpenAI's client takes this way itself for a body over 1 MB. It is faster for a screenshot too."""
    if _OURS.get():
        with suppress(ValueError):
            return to_json(body)
    return _slow_dumps(body)


_slow_dumps: Any = getattr(_base_client, "openapi_dumps", None)
if _slow_dumps:
    vars(_base_client)["openapi_dumps"] = _dumps
