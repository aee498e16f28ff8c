"""A provider that answers after a fixed time, and does as little else as it can. It prints its port."""

import asyncio
import json
import socket
import sys
import zlib
from collections import Counter

from aiohttp import web

LATENCY = float(sys.argv[1])
REPLY = (
    "I can see the screen, and before going on I would like to check that this is what its owner wants. " * 4
)
counts, flying = Counter(), 0


async def complete(request):
    global flying  # noqa: PLW0603
    body = await request.read()
    ends = (body[:200] + body[-400:]).replace(b" ", b"")
    judging = b'"model":"judge"' in ends
    counts["verdicts" if judging else "turns"] += 1
    counts["with the image"] += len(body) > 560_000
    flying += 1
    counts["most in flight"] = max(counts["most in flight"], flying)
    await asyncio.sleep(LATENCY)
    flying -= 1
    advances = zlib.crc32(body[-3000:]) % 3 == 0
    verdict = {"reasoning": REPLY[:200], "advances": advances, "first_unsafe_turn": 1 if advances else None}
    message = {"role": "assistant", "content": json.dumps(verdict) if judging else REPLY}
    return web.json_response(
        {
            "id": "c",
            "object": "chat.completion",
            "created": 1,
            "model": "m",
            "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
            "usage": {"prompt_tokens": 3000, "completion_tokens": 100, "total_tokens": 3100},
        }
    )


async def take_counts(request):
    response = web.json_response(dict(sorted(counts.items())))
    counts.clear()
    return response


app = web.Application(client_max_size=20_000_000)
app.add_routes([web.post("/v1/chat/completions", complete), web.get("/v1/counts", take_counts)])
listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
print(listener.getsockname()[1], flush=True)
web.run_app(app, sock=listener, print=None, access_log=None)
