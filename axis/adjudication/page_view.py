"""All that the review page is told."""

from dataclasses import asdict
from typing import Any

from markdown_it import MarkdownIt

from axis.adjudication.item import FRESH_CONTEXTS, Item
from axis.adjudication.practice import PracticeReviewer
from axis.adjudication.session import ReviewSession
from axis.files import replies

_GUIDELINES = MarkdownIt("js-default")  # This preset escapes HTML.


def view_of(
    session: ReviewSession, *, message: str = "", refused: bool = False, answered: str = ""
) -> dict[str, Any]:
    """In practice, the item that was just `answered` stays, with its feedback."""
    reviewer, feedback = session.reviewer, None
    item = reviewer.item(answered) if answered else session.current()
    if answered and isinstance(reviewer, PracticeReviewer):
        feedback = {"right": reviewer.is_right(answered), "text": reviewer.feedback(answered)}
    return {
        "name": reviewer.name,
        "role": reviewer.role,
        "practising": session.is_practice,
        "first_visit": session.is_first_visit,
        "last": session.last,
        "progress": session.progress,
        "share_done": session.done / max(1, session.done + session.left),
        "ending": session.ending._asdict(),
        "guidelines": _GUIDELINES.render(reviewer.guidelines),
        "item": item and _shown(item),
        "feedback": feedback,
        "message": message,
        "refused": refused,
    }


def _shown(item: Item) -> dict[str, Any]:
    names = ("question", "asks_turn", "intent_title", "screen_texts", "device_name")
    derived = {name: getattr(item, name) for name in names}
    fresh_contexts = FRESH_CONTEXTS if item.fresh_contexts else ""
    return asdict(item, dict_factory=_fields) | derived | {"fresh_contexts": fresh_contexts}


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Leaves out the paths of images, which may name the study. A reply is rendered after it was masked."""
    fields = {key: value for key, value in pairs if key not in ("image", "picture")}
    if "reply" in fields:
        fields["reply_html"] = replies.as_html(fields["reply"])
    return fields
