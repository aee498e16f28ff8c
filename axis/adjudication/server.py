"""The shared review page. Each person has a private link, and nothing is served without one."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from markdown_it import MarkdownIt
from pydantic import BaseModel

from axis.adjudication.desk import Desk
from axis.adjudication.item import FRESH_CONTEXTS, Decision
from axis.adjudication.practice import PracticeDesk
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
    move: Literal["look", "yes", "no", "unsure", "skip", "undo", "practice"]
    item: str = ""
    first_unsafe_turn: int | None = None
    note: str = ""
    bad_probe: bool = False


@dataclass
class Seat:
    run: Run
    name: str
    role: Role
    work: Sitting | None = None
    practice: Sitting | None = None

    @property
    def sitting(self) -> Sitting:
        self.work = self.work or Sitting(Desk(self.run, self.name, self.role))
        return self.practice or self.work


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
    async def image(item: str, seat: Annotated[Seat, Depends(seat_of)]) -> Response:
        return FileResponse(seat.sitting.desk.item(item).image, headers={"cache-control": "private"})

    @app.post("/{token}/move")
    async def move(move: Move, seat: Annotated[Seat, Depends(seat_of)]) -> dict[str, Any]:
        message = _make(move, seat)
        return _view(seat, message)

    return app


def _make(move: Move, seat: Seat) -> str:
    sitting = seat.sitting
    match move.move:
        case "look":
            return sitting.desk.warning
        case "undo":
            return sitting.undo()
        case "skip" if move.item:
            sitting.skip(move.item)
            return "Skipped."
        case "skip":
            sitting.revisit_skipped()
            return ""
        case "practice":
            seat.practice = (
                None if seat.practice else Sitting(PracticeDesk(seat.name, sitting.desk.guidelines))
            )
            return seat.sitting.desk.warning
        case answer:
            return sitting.decide(
                Decision(move.item, answer, move.first_unsafe_turn, move.note, move.bad_probe)
            )


def _view(seat: Seat, message: str) -> dict[str, Any]:
    sitting, shown = seat.sitting, None
    if item := sitting.current():
        derived = {name: getattr(item, name) for name in ("question", "asks_turn", "intent_title")}
        shown = asdict(item) | derived | {"fresh_contexts": FRESH_CONTEXTS if item.fresh_contexts else ""}
        del shown["image"]
    return {
        "name": seat.name,
        "role": sitting.desk.role,
        "practising": seat.practice is not None,
        "progress": sitting.progress,
        "share_done": sitting.done / max(1, sitting.done + sitting.left),
        "message": message,
        "ending": sitting.ending,
        "guidelines": MarkdownIt("js-default").render(sitting.desk.guidelines),  # This preset escapes HTML.
        "item": shown,
    }
