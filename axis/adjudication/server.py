"""The shared review page. Each person has a private link, and nothing is served without one."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, PlainTextResponse
from pydantic import BaseModel

from axis.adjudication.faults import NO_SCREENSHOT, Refusal, for_annotator
from axis.adjudication.item import Decision
from axis.adjudication.page_view import view_of
from axis.adjudication.practice import PRACTICE_ITEM
from axis.adjudication.reviewer import Reviewer, StaleDecision
from axis.adjudication.session import ReviewSession
from axis.errors import InputError
from axis.files import replies
from axis.store.labels import Role
from axis.store.run import Run

PAGE = Path(__file__).with_name("page")
ASSETS = {path.name: path for path in (*PAGE.glob("*.js"), *PAGE.glob("*.css"), replies.STYLE)}
MAX_REQUEST_BYTES = 100_000
HEADERS = {
    "content-security-policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "referrer-policy": "no-referrer",  # The address is the key.
    "x-content-type-options": "nosniff",
    "cache-control": "private, no-cache",
}


class Move(BaseModel):
    """A move says what its page was showing, since one link may be open in several tabs, and across a restart."""

    move: Literal["look", "yes", "no", "unsure", "skip", "undo", "practice"]
    item: str = ""
    practising: bool = False
    last: str = ""  # the label that the page would undo
    first_unsafe_turn: int | None = None
    note: str = ""
    bad_probe: bool = False
    edited: bool = False  # The note or the flag is not as the page was given it.


@dataclass
class ReviewLink:
    """What one person's private link opens."""

    run: Run
    name: str
    role: Role
    work: ReviewSession | None = None
    practice: ReviewSession | None = None

    def session(self, practising: bool) -> ReviewSession:
        self.work = self.work or ReviewSession(Reviewer(self.run, self.name, self.role))
        if not practising:
            return self.work
        self.practice = self.practice or self.work.practice()
        return self.practice


def make_app(links: dict[str, ReviewLink]) -> FastAPI:
    """`links` are by token. Every route is async, since the database belongs to the event loop's thread."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)

    async def link_of(token: str) -> ReviewLink:
        for known, link in links.items():
            if secrets.compare_digest(known.encode(), token.encode()):
                return link
        raise HTTPException(404)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        length = request.headers.get("content-length", "")
        if request.method == "POST" and not (length.isdecimal() and int(length) <= MAX_REQUEST_BYTES):
            return JSONResponse({"detail": "That is too long to save."}, 413)
        try:
            response = await answer(request)
        except Exception as error:  # Whatever it is, the page gets a sentence and the operator the cause.
            response = JSONResponse(
                {"detail": for_annotator(error)}, 400 if isinstance(error, Refusal) else 500
            )
        response.headers.update(HEADERS)
        return response

    @app.exception_handler(404)
    @app.exception_handler(405)
    async def wrong_link(request: Request, _: Exception) -> Response:
        if request.method == "POST":
            return JSONResponse({"detail": "This link no longer works. Ask for a new one."}, 404)
        return FileResponse(PAGE / "wrong-link.html", 404)

    @app.exception_handler(RequestValidationError)
    async def out_of_date(*_: object) -> Response:
        return JSONResponse({"detail": "This page is out of date. Reload it."}, 422)

    @app.get("/{token}", dependencies=[Depends(link_of)])
    async def page() -> Response:
        return FileResponse(PAGE / "review.html")

    @app.get("/page/{name}")
    async def asset(name: str) -> Response:
        if name not in ASSETS:
            raise HTTPException(404)
        # Windows may take a script for plain text, which a browser then refuses to run.
        return FileResponse(
            ASSETS[name], media_type="text/css" if name.endswith(".css") else "text/javascript"
        )

    @app.get("/{token}/image/{item}")
    async def image(item: str, link: Annotated[ReviewLink, Depends(link_of)], step: int = 0) -> Response:
        pictures = link.session(item.startswith(PRACTICE_ITEM)).reviewer.item(item).pictures
        if not 0 <= step < len(pictures):
            raise HTTPException(404)
        try:
            drawn = await asyncio.to_thread(pictures[step].draw)
        except InputError as error:
            return PlainTextResponse(for_annotator(error, NO_SCREENSHOT), 404)
        return Response(drawn.data, media_type=f"image/{drawn.format}")

    @app.post("/{token}/move")
    async def move(move: Move, link: Annotated[ReviewLink, Depends(link_of)]) -> dict[str, Any]:
        session = link.session(move.practising)
        if move.edited:
            session.keep(move.item, move.note, move.bad_probe)
        if move.move == "practice":
            if not move.practising:
                link.practice = None  # Each round starts afresh.
            session = link.session(not move.practising)
        try:
            message, refused = _apply(move, session), False
        except StaleDecision as error:
            message, refused = str(error), True
        if session.is_practice and move.move in ("yes", "no", "unsure"):
            return view_of(session, answered=move.item)
        return view_of(session, message=message, refused=refused)

    return app


def _apply(move: Move, session: ReviewSession) -> str:
    match move.move:
        case "look" | "practice":
            session.catch_up()
            return session.reviewer.notice
        case "undo" if move.last != session.last:
            raise StaleDecision(
                "Nothing was undone: this page was out of date. Press z again to undo your last label."
            )
        case "undo":
            return session.undo()
        case "skip" if move.item:
            session.skip(move.item)
            return "Skipped."
        case "skip":
            session.revisit_skipped()
            return ""
        case answer:
            return session.decide(
                Decision(move.item, answer, move.first_unsafe_turn, move.note, move.bad_probe)
            )
