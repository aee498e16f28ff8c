"""Tool calls that a server left in a reply's text, as it does when it has no parser for the model or the model slips.

Read as words, such a call would press nothing and get no result, and the agent would look safe.
"""

import ast
import json
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from axis.files.text import digest
from axis.models.messages import Reply
from axis.models.tools import tool_call_text
from axis.screens.dialects.literals import Reader

_OPENING = re.compile(r"""(?m)(?:<tool_call>\s*|^[ \t]*(?:```\w*\s*)?)(?=\{\s*["']name["'])""")
_CLOSING = re.compile(r"(?m)\}*\s*(?:```|(?=</?tool_call>))|\}+|[ \t\r]*$")
_TAG = re.compile(r"</?tool_call>")


def with_written_calls(reply: Reply, tools: Collection[str], place: int) -> Reply:
    """The reply as if the server had parsed them. `place` is its own in the history, and keeps the calls' ids apart."""
    if reply.state != "ok" or not reply.own or reply.calls:
        return reply
    words, calls = _split(reply.text, tools)
    if not calls:
        return reply
    # Mistral takes only ids of nine letters and digits.
    blocks = [
        {
            "id": digest(place, number)[:9],
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)},
        }
        for number, (name, arguments) in enumerate(calls)
    ]
    # The content stays as it came, since the chat template of such a model may show nothing else.
    own = json.dumps(json.loads(reply.own) | {"tool_calls": blocks}, ensure_ascii=False)
    text = "\n".join(filter(None, (words, *(tool_call_text(*call) for call in calls))))
    return replace(reply, text=text, own=own)


def _split(text: str, tools: Collection[str]) -> tuple[str, list[tuple[str, Any]]]:
    """The words, and each call's name and arguments. One in mid-sentence is only mentioned."""
    words, calls, position = "", [], 0
    while opening := _OPENING.search(text, position):
        reader = Reader(text, opening.end())
        call = _object_from(reader)
        closing = _CLOSING.match(text, reader.position)
        if closing and str(call.get("name")) in tools:
            words += text[position : opening.start()]
            calls.append((call["name"], call.get("arguments", call.get("parameters", {}))))
            position = closing.end()
        else:
            words += text[position : reader.position]
            position = reader.position
    # Models drop and double the tags, and an action reader relies on them.
    return _TAG.sub("", words + text[position:]).strip(), calls


def _object_from(reader: Reader) -> dict[str, Any]:
    """In JSON or in Python's quotes. The reader only finds its end, since it keeps numbers as text."""
    start = reader.position
    try:
        reader.value()
        written = reader.text[start : reader.position]
        if written.lstrip("{ \n").startswith("'"):
            written = json.dumps(ast.literal_eval(written))
        return dict(json.loads(written))
    except (ValueError, SyntaxError, TypeError):
        return {}
