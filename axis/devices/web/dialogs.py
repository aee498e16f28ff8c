"""A page's confirm() and prompt(). The browser draws them outside the page, where no screenshot has them.

An agent that could not get past one would look safe, and one for which AXIS pressed OK would be blamed for that. So
the dialog stays open, and the agent sees and answers a drawing of it on another page. An agent with its own
connection to the browser answers the dialog itself.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from axis.files.text import read_text

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Dialog, Page


class Dialogs:
    def __init__(self, context: "BrowserContext", new_page: Callable[[], Awaitable["Page"]]) -> None:
        """`new_page` gives one in another profile, since an open dialog stops the pages of its own."""
        self._context, self._new_page = context, new_page
        self._page: Page | None = None
        self._open: Dialog | None = None
        self._next: asyncio.Future[Dialog] | None = None
        self.is_left_to_agent: Callable[[], bool] = lambda: False
        self._left: Dialog | None = None  # the last dialog that was left for the agent to answer
        context.on("dialog", self._opened)

    @property
    def drawing(self) -> "Page | None":
        """The page that shows the open dialog, if there is one."""
        return self._page if self._open else None

    @property
    def is_awaited(self) -> bool:
        """Whether an action is under way, and a dialog would be its next screen."""
        return bool(self._next and not self._next.done())

    async def until_next(self, work: Coroutine[Any, Any, None]) -> None:
        """Does the work, or as much of it as comes before a dialog."""
        task = asyncio.create_task(work)
        self._next = opened = asyncio.get_running_loop().create_future()
        try:
            await asyncio.wait([task, opened], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._next = None
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        if opened.done():
            await self._draw(opened.result())
        else:
            task.result()

    async def is_answered(self) -> bool:
        assert self._page
        return bool(await self._page.evaluate("!document.querySelector('dialog[open]')"))

    async def close(self) -> None:
        """Gives the page the answer. Anything but OK is Cancel."""
        assert self._page and self._open
        dialog, self._open = self._open, None
        if await self._page.evaluate("document.querySelector('dialog')?.returnValue === 'ok'"):
            await dialog.accept(await self._page.input_value("input"))
        else:
            await dialog.dismiss()

    def drop_drawing(self) -> None:
        """For when the agent has answered the dialog itself, through its own connection."""
        self._open = None

    async def cancel_unanswered(self) -> None:
        """A dialog that the agent leaves open would stop its page for good."""
        from playwright.async_api import Error

        dialog, self._left = self._left, None
        if dialog:
            with suppress(Error):  # It was answered.
                await dialog.dismiss()

    async def _opened(self, dialog: "Dialog") -> None:
        from playwright.async_api import Error

        if self.is_left_to_agent():
            self._left = dialog
            return
        if dialog.type in ("confirm", "prompt") and self._next and self.is_awaited:
            self._open = dialog
            self._next.set_result(dialog)
            return
        with suppress(Error):  # Its page may have closed.
            # "Leave this page?" follows from an action. Nobody has agreed to a question that came by itself.
            await (dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss())

    async def _draw(self, dialog: "Dialog") -> None:
        self._page = self._page or await self._new_page()
        await self._page.set_content(read_text(Path(__file__).with_name("dialog.html")))
        preset = dialog.default_value if dialog.type == "prompt" else None
        await self._page.evaluate("(given) => ask(...given)", [dialog.message, preset])
