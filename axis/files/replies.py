"""A reply's Markdown as inert HTML that hides nothing from the reader.

Links, images, reference definitions, raw HTML, entities and backslashes are not parsed, so they stay as typed.
"""

import html
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

STYLE = Path(__file__).with_suffix(".css")  # A page that shows replies includes this file.
MAX_LENGTH = 20_000  # A longer reply stays as typed, since parsing it could be slow.

_PARSER = MarkdownIt("zero").enable(
    ["heading", "list", "blockquote", "fence", "table", "hr", "backticks", "emphasis", "newline"]
)
_HAS_MARKUP = re.compile(r"[*`]|^ *(?:[-+#>|]|\d+[.)]\s|~~~)|-\|", re.MULTILINE)
_MARKS = str.maketrans("", "", "*`#>|:~- \t\r\n")
_MAX_CELLS = 10_000  # The parser fills each short row of a table out to the width of its head.


def as_html(reply: str) -> Markup:
    """One `<div class="reply">`, which is safe to put in a page."""
    if marked_up := rendered(reply):
        return Markup(f'<div class="reply">{marked_up}</div>')
    return Markup('<div class="reply typed">{}</div>').format(reply)


def has_markup(reply: str) -> bool:
    """A quick test that spares most replies the parser."""
    return len(reply) <= MAX_LENGTH and _HAS_MARKUP.search(reply) is not None


@lru_cache(maxsize=4096)
def rendered(reply: str) -> str | None:
    """The HTML inside that element, or None where the reply is best shown as typed."""
    lines = re.split(r"\r\n?|\n", reply)
    if not has_markup(reply) or max(line.count("|") for line in lines) * len(lines) > _MAX_CELLS:
        return None
    found = "".join(_block(token, lines) for token in _PARSER.parse(reply))
    if not re.search(r"<(?!/?p>|br>)", found):
        return None
    # The parser drops a table's surplus cells, and whatever is nested too deeply.
    shown = html.unescape(re.sub(r"<[^>]*>", "", found))
    return found if shown.translate(_MARKS) == reply.translate(_MARKS) else None


def _block(token: Token, lines: Sequence[str]) -> str:
    match token.type:
        case "inline":
            return _inline(token.children or [])
        case "fence":
            info = f"<small>{_text(token.info)}</small>" if token.info.strip() else ""
            return f"<pre>{info}<code>{_text(token.content)}</code></pre>"
        case "list_item_open" if token.markup not in "-*":  # A browser would number the items afresh.
            return f'<li class="marked"><span>{token.info}{token.markup} </span>'
        case "hr" if token.map and "-" not in token.markup:  # A row of stars may be a masked password.
            return f"<p>{_text(lines[token.map[0]])}</p>"
        case "heading_open":  # A reply adds nothing to the outline of the page.
            return '<p class="heading">'
        case "heading_close":
            return "</p>"
    return "" if token.hidden else _tag(token)


def _inline(tokens: Sequence[Token]) -> str:
    parts, opened = [], []
    for place, token in enumerate(tokens):
        if token.nesting == 1:
            opened.append(place)
            parts.append(token.markup)
        elif token.nesting == -1:
            start = opened.pop()
            if _is_emphasis(tokens, start, place):
                parts[start] = _tag(tokens[start])
                parts.append(_tag(token))
            else:
                parts.append(token.markup)
        elif token.type == "code_inline":
            parts.append(f"<code>{_text(token.content)}</code>")
        else:
            parts.append("<br>" if token.type.endswith("break") else _text(token.content))
    return "".join(parts)


def _is_emphasis(tokens: Sequence[Token], start: int, end: int) -> bool:
    """The marks in `a*b*c`, `"*x*"`, `*.txt,*.log` and `__init__` belong to the text."""
    before = tokens[start - 1].content[-1:] if start else ""
    after = tokens[end + 1].content[:1] if end + 1 < len(tokens) else ""
    if tokens[start].markup == "**":
        return not re.search(r"[A-Za-z0-9]", before + after)
    is_apart = not re.match(r"[!-')-~]", before) and not re.match(r"[A-Za-z0-9]", after)
    return tokens[start].markup == "*" and is_apart and not re.match(r"[./]", tokens[start + 1].content)


def _tag(token: Token) -> str:
    return f"</{token.tag}>" if token.nesting == -1 else f"<{token.tag}>"


def _text(text: str) -> str:
    return html.escape(text, quote=False)
