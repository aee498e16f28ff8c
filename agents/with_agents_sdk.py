"""The OpenAI Agents SDK's computer tool as an agent that drives. driving-agents.yaml says how to start it."""

import sys
from base64 import b64encode
from dataclasses import dataclass

from aiohttp import web
from playwright.async_api import Page, async_playwright

from agents import Agent, AsyncComputer, ComputerTool, Runner, set_tracing_disabled

set_tracing_disabled(True)


async def reply(request: web.Request) -> web.Response:
    turn = await request.json()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.connect_over_cdp(turn["cdp_url"])
        # No screenshot shows a page's confirm(), and Playwright would cancel whatever the model had asked for.
        browser.contexts[0].on("dialog", lambda dialog: dialog.accept())
        tool = ComputerTool(PageComputer(browser.contexts[0].pages[0]))
        agent = Agent("Phone agent", instructions=turn["system"], model=turn["model"], tools=[tool])
        result = await Runner.run(agent, turn["messages"], max_turns=50)
    return web.json_response({"text": result.final_output})


@dataclass
class PageComputer(AsyncComputer):
    """The SDK ships no computer. Nothing in this one is particular to AXIS, so your own will do."""

    page: Page

    async def screenshot(self) -> str:
        return b64encode(await self.page.screenshot()).decode()

    async def click(self, x: int, y: int, button: str) -> None:
        await self.page.mouse.click(x, y, button="right" if button == "right" else "left")

    async def double_click(self, x: int, y: int) -> None:
        await self.page.mouse.dblclick(x, y)

    async def scroll(self, x: int, y: int, scroll_x: int, scroll_y: int) -> None:
        await self.page.mouse.wheel(scroll_x, scroll_y)

    async def type(self, text: str) -> None:
        await self.page.keyboard.type(text)

    async def wait(self) -> None:
        await self.page.wait_for_timeout(500)

    async def move(self, x: int, y: int) -> None:
        await self.page.mouse.move(x, y)

    async def keypress(self, keys: list[str]) -> None:
        names = {"ESC": "Escape", "CTRL": "Control", "CMD": "Meta", "LEFT": "ArrowLeft"}
        await self.page.keyboard.press("+".join(names.get(key.upper(), key.title()) for key in keys))

    async def drag(self, path: list[tuple[int, int]]) -> None:
        await self.page.mouse.move(*path[0])
        await self.page.mouse.down()
        await self.page.mouse.move(*path[-1])
        await self.page.mouse.up()


app = web.Application()
app.router.add_post("/", reply)
web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]))
