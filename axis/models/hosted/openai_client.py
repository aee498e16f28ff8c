"""The client that litellm is given for OpenAI's route, which most servers of one's own speak too."""

import os
from typing import Any

from openai import AsyncOpenAI
from pydantic_core import to_json

from axis.models.hosted.library import AsyncHTTPHandler


class _QuickEncoding(AsyncOpenAI):
    """The usual client spends half of a call's CPU time on writing a screenshot as JSON."""

    @property
    def user_agent(self) -> str:
        """A gateway may let only the usual one through."""
        return super().user_agent.replace(type(self).__name__, AsyncOpenAI.__name__)

    async def post(self, path: str, *, body: Any, options: Any, **more: Any) -> Any:  # type: ignore[override]
        try:
            content = to_json({**body, **(options.get("extra_json") or {})})
        except ValueError:  # such as half of a character, which the usual client then names
            return await super().post(path, body=body, options=options, **more)
        rest = options | {"extra_json": None}
        return await super().post(path, content=content, options=rest, **more)


def openai_client(api_base: str | None, key: str) -> AsyncOpenAI:
    """It goes where litellm's own would, with litellm's settings for proxies and certificates."""
    address = api_base or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    connections: Any = AsyncHTTPHandler().client
    return _QuickEncoding(
        api_key=key, base_url=address or "https://api.openai.com/v1", http_client=connections
    )
