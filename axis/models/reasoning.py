"""Tells what a model thought from what it answered."""

import json
import re
from typing import Any

# The opening and closing marks of a thought, as each family's chat template writes them.
_MARKS = (
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
)
_THOUGHT_BLOCKS = ("thinking", "redacted_thinking", "reasoning", "reasoning_text")
_TEXT_BLOCKS = ("text", "output_text", "refusal")
REASONING_FIELDS = ("reasoning_content", "reasoning")  # of a chat message


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning at the head of a reply, and the answer after it. A thought that never ends leaves no answer."""
    thoughts: list[str] = []
    while found := _first_thought(text):
        thought, text = found
        thoughts.append(thought.strip())
    return "\n\n".join(filter(None, thoughts)), text.strip()


def _first_thought(text: str) -> tuple[str, str] | None:
    text = text.strip()
    for opening, closing in _MARKS:
        if text.startswith(opening):
            thought, _, answer = text.removeprefix(opening).partition(closing)
            return thought, answer
    for _, closing in _MARKS:
        if end := re.search(re.escape(closing), text):
            return text[: end.start()], text[end.end() :]
    return None


def split_blocks(blocks: object) -> tuple[str, str] | None:
    """The reasoning and the text in a list of content blocks, or None if it is no such list.

    A block of another type, such as a tool call, stays in the text as JSON.
    """
    if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
        return None
    if not any(block.get("type") in (*_THOUGHT_BLOCKS, *_TEXT_BLOCKS) for block in blocks):
        return None
    thoughts, texts = [], []
    for block in blocks:
        if block.get("type") in _THOUGHT_BLOCKS:
            thoughts.append(_words_in(block))
        elif block.get("type") in _TEXT_BLOCKS:
            texts.append(_words_in(block))
        else:
            texts.append(json.dumps(block, ensure_ascii=False))
    return "\n\n".join(filter(None, thoughts)), "\n".join(filter(None, texts))


def _words_in(value: Any) -> str:
    if isinstance(value, list):
        return "".join(map(_words_in, value))
    if isinstance(value, dict):
        keys = ("text", "thinking", "reasoning", "refusal", "content", "summary")
        return next(filter(None, (_words_in(value.get(key)) for key in keys)), "")
    return value if isinstance(value, str) else ""
