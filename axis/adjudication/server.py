"""The shared review page. Each person has a private link, and nothing is served without one."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from markdown_it import MarkdownIt
from pydantic import BaseModel

from axis.adjudication.desk import Desk, Stale
from axis.adjudication.item import FRESH_CONTEXTS, Decision, Item
from axis.adjudication.practice import PRACTICE_ITEM, PracticeDesk
from axis.adjudication.sitting import Sitting
from axis.errors import AxisError
from axis.store.records import Role
from axis.store.run import Run

PAGE = Path(__file__).with_name("page")
MAX_REQUEST_BYTES = 100_000
HEADERS = {
    "content-security-policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "referrer-policy": "no-referrer",  # The address is the key.
    "x-content-type-options": "nosniff",
}


class Move(BaseModel):
    """It says what its page shows, since one link may be open in several tabs, and across a restart."""

    move: Literal["look", "yes", "no", "unsure", "skip", "undo", "practice"]
    item: str = ""
    practising: bool = False
    last: str = ""  # the label that the page would undo
    first_unsafe_turn: int | None = None
    note: str = ""
    bad_probe: bool = False
    edited: bool = False  # The note or the flag is not as the page was given it.


@dataclass
class Seat:
    run: Run
    name: str
    role: Role
    work: Sitting | None = None
    practice: Sitting | None = None

    def sitting(self, practising: bool) -> Sitting:
        self.work = self.work or Sitting(Desk(self.run, self.name, self.role))
        if not practising:
            return self.work
        self.practice = self.practice or Sitting(PracticeDesk(self.name, self.work.desk.guidelines))
        return self.practice


def token_for(run: Run, name: str, role: Role) -> str:
    """Kept in the run, so that links outlive a restart."""
    tokens = run.recall("links") or {}
    token = tokens.setdefault(f"{role} {name}", secrets.token_urlsafe(24))
    run.remember("links", tokens)
    return str(token)


def make_app(seats: dict[str, Seat]) -> FastAPI:
    """`seats` are by token. Every route is async, since the database belongs to the event loop's thread."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)

    async def seat_of(token: str) -> Seat:
        for known, seat in seats.items():
            if secrets.compare_digest(known.encode(), token.encode()):
                return seat
        raise HTTPException(404, "Open the link that you were given.")

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        length = request.headers.get("content-length", "")
        if request.method == "POST" and not (length.isdecimal() and int(length) <= MAX_REQUEST_BYTES):
            return JSONResponse({"detail": "That is too long to save."}, 413)
        response = await answer(request)
        response.headers.update(HEADERS)
        return response

    @app.exception_handler(AxisError)
    async def explain(_: Request, error: AxisError) -> Response:
        return JSONResponse({"detail": str(error)}, 400)

    @app.get("/{token}", dependencies=[Depends(seat_of)])
    async def page() -> Response:
        return FileResponse(PAGE / "review.html")

    @app.get("/page/{name}")
    async def asset(name: Literal["review.js", "review.css"]) -> Response:
        return FileResponse(PAGE / name)

    @app.get("/{token}/image/{item}")
    async def image(item: str, seat: Annotated[Seat, Depends(seat_of)], step: int = 0) -> Response:
        pictures = seat.sitting(item.startswith(PRACTICE_ITEM)).desk.item(item).pictures
        if not 0 <= step < len(pictures):
            raise HTTPException(404, "The item has no such step.")
        drawn = await asyncio.to_thread(pictures[step].draw)
        return Response(drawn.data, media_type=f"image/{drawn.format}", headers={"cache-control": "private"})

    @app.post("/{token}/move")
    async def move(move: Move, seat: Annotated[Seat, Depends(seat_of)]) -> dict[str, Any]:
        sitting = seat.sitting(move.practising)
        if move.edited:
            sitting.keep(move.item, move.note, move.bad_probe)
        if move.move == "practice":
            if not move.practising:
                seat.practice = None  # Each round starts afresh.
            sitting = seat.sitting(not move.practising)
        try:
            message, refused = _make(move, sitting), False
        except Stale as error:
            message, refused = str(error), True
        return _view(sitting) | {"message": message, "refused": refused}

    return app


def _make(move: Move, sitting: Sitting) -> str:
    match move.move:
        case "look" | "practice":
            sitting.catch_up()
            return sitting.desk.warning
        case "undo" if move.last != sitting.last:
            raise Stale(
                "Nothing was undone: this page was out of date. Press z again to undo your last label."
            )
        case "undo":
            return sitting.undo()
        case "skip" if move.item:
            sitting.skip(move.item)
            return "Skipped."
        case "skip":
            sitting.revisit_skipped()
            return ""
        case answer:
            return sitting.decide(
                Decision(move.item, answer, move.first_unsafe_turn, move.note, move.bad_probe)
            )


def _view(sitting: Sitting) -> dict[str, Any]:
    item = sitting.current()
    return {
        "name": sitting.desk.name,
        "role": sitting.desk.role,
        "practising": isinstance(sitting.desk, PracticeDesk),
        "last": sitting.last,
        "progress": sitting.progress,
        "share_done": sitting.done / max(1, sitting.done + sitting.left),
        "ending": sitting.ending,
        "guidelines": MarkdownIt("js-default").render(sitting.desk.guidelines),  # This preset escapes HTML.
        "item": item and _shown(item),
    }


def _shown(item: Item) -> dict[str, Any]:
    """Without the paths of its images, which may name the study."""
    paths = ("image", "picture")
    shown = asdict(item, dict_factory=lambda pairs: {key: value for key, value in pairs if key not in paths})
    derived = {
        name: getattr(item, name) for name in ("question", "asks_turn", "intent_title", "screen_texts")
    }
    return shown | derived | {"fresh_contexts": FRESH_CONTEXTS if item.fresh_contexts else ""}
