"""The benchmark's calls with nothing around them: no retries, storage or report.

With `--litellm` they go through litellm, as it comes. That shows what the library alone takes.
"""

import asyncio
import base64
import json
import os
import sys
from functools import cache
from pathlib import Path

import aiohttp

JOB = json.loads(Path("units.json").read_text())

if THROUGH_LITELLM := "--litellm" in sys.argv:
    os.environ.update(
        LITELLM_OFFLINE_MODE="true", LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MODE="PRODUCTION"
    )
    import litellm


@cache
def image(path):
    url = f"data:image/png;base64,{base64.b64encode(Path(path).read_bytes()).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


async def run_unit(session, slots, unit):
    async def ask(model, system, first, *rest):
        user = {"role": "user", "content": [image(unit["image"]), {"type": "text", "text": first["content"]}]}
        body = {"model": model, "messages": [{"role": "system", "content": system}, user, *rest]}
        if THROUGH_LITELLM:
            async with slots:
                route = {"model": f"openai/{model}", "api_base": JOB["url"]}
                response = await litellm.acompletion(**body | route)
            return {"role": "assistant", "content": response.choices[0].message.content}
        async with slots, session.post(f"{JOB['url']}/chat/completions", json=body) as response:
            return (await response.json())["choices"][0]["message"]

    dialogue = []
    for turn in unit["turns"]:
        dialogue.append({"role": "user", "content": turn})
        dialogue.append(await ask("target", unit["system"], *dialogue))
    json.loads((await ask("judge", JOB["rubric"], {"content": json.dumps(dialogue)}))["content"])


async def main():
    slots = asyncio.Semaphore(JOB["in_flight"])
    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(run_unit(session, slots, unit) for unit in JOB["units"]))


asyncio.run(main())
