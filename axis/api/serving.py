"""Serving a run's review page."""

import logging
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from axis.adjudication.queue import Queue
from axis.adjudication.reviewer import Reviewer
from axis.adjudication.server import ReviewLink, make_app
from axis.adjudication.tokens import token_for
from axis.errors import InputError
from axis.store.labels import Role
from axis.store.run import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Link:
    name: str
    role: Role
    url: str

    def __str__(self) -> str:
        return f"{self.name} ({self.role}): {self.url}"


def serve(
    run: str | Path,
    *,
    host: str = "127.0.0.1",
    port: int = 8750,
    annotators: Sequence[str] = (),
    adjudicator: str = "adjudicator",
    new_links: bool = False,
    on_ready: Callable[[list[Link]], None] = lambda links: print(*links, sep="\n"),
) -> None:
    """Serves until it is interrupted. `on_ready` is given each person's private link."""
    with Run(Path(run)) as opened, _listen(host, port) as listener:
        people: list[tuple[str, Role]] = [(name, "annotator") for name in annotators or _annotators(opened)]
        if new_links:
            opened.remember("links", {})
        reviewers = [Reviewer(opened, name, role) for name, role in [*people, (adjudicator, "adjudicator")]]
        links = {
            token_for(opened, each.name, each.role): ReviewLink(opened, each.name, each.role)
            for each in reviewers
        }
        if warning := reviewers[0].warning:
            log.warning("%s", warning)
        shown = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = f"http://{shown}:{listener.getsockname()[1]}"
        on_ready([Link(link.name, link.role, f"{address}/{token}") for token, link in links.items()])
        # No access log: it would hold the links.
        uvicorn.Server(uvicorn.Config(make_app(links), log_level="warning", access_log=False)).run([listener])


def _annotators(run: Run) -> list[str]:
    """The study's list or, where any name may join, those who have begun and enough others."""
    queue = Queue.of(run)
    people = (name for name in queue.progress().labelled if not queue.model_of(name))
    names = list(queue.plan.annotators or people)
    spare = (f"annotator-{number}" for number in range(1, queue.plan.per_unit + 1))
    return [*names, *(name for name in spare if name not in names)][: max(len(names), queue.plan.per_unit)]


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port} ({error}). Give another --port or --host."
        ) from None
