"""Tells what a model thought from what it answered."""

import json
import re
from typing import Any

# The opening and closing marks of a thought, as each family's chat template writes them.
_MARKS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|channel|>final<|message|>",
}
_MARK = re.compile("|".join(map(re.escape, [*_MARKS, *_MARKS.values()])), re.IGNORECASE | re.ASCII)
# What a reply quotes: a block of code, a span of code, a string, or a tag in single quotes.
_QUOTATION = r"""```.*?```|`[^`\n]*`|(?<![\w\\])"(?:[^"\\\n]|\\.)*+"(?!\w)|'[<\[◁][^'\s]{1,30}'"""
_MARK_OR_QUOTATION = re.compile(f"(?P<mark>{_MARK.pattern})|{_QUOTATION}", _MARK.flags | re.DOTALL)
_THOUGHT_BLOCKS = ("thinking", "redacted_thinking", "reasoning", "reasoning_text")
_TEXT_BLOCKS = ("text", "output_text", "refusal")
REASONING_FIELDS = ("reasoning_content", "reasoning")  # of a chat message
_THOUGHT_FIELDS = (*REASONING_FIELDS, "thinking", "reasoning_details", "thinking_blocks")


def split_reasoning(text: str) -> tuple[str, str]:
    """A reply's reasoning, and its answer. A thought that never ends leaves no answer after it."""
    thoughts: list[str] = []
    answer: list[str] = []
    start = position = 0  # of the text that is not sorted yet, and of the search
    while mark := _next_mark(text, position):
        before, position = text[start : mark.start()], mark.end()
        if closing := _MARKS.get(mark[0].lower()):
            end = _next_mark(text, position, closing) or _search(closing, text, position)
            if end is None and before.rpartition("\n")[2].strip():
                continue  # A sentence mentions the tag.
            answer.append(before)
            thoughts.append(text[position : end.start() if end else None])
            position = end.end() if end else len(text)
        elif thoughts:  # Once the answer has begun, a stray mark must not hide it.
            answer.append(before)
        else:  # The prompt held the opening mark.
            thoughts.append(before)
        start = position
    return "\n\n".join(filter(None, map(str.strip, thoughts))), "".join([*answer, text[start:]]).strip()


def starts_inside_thought(text: str) -> bool:
    """Whether the reply closes a thought that it never opened."""
    mark = _next_mark(text, 0)
    return mark is not None and mark[0].lower() not in _MARKS


def opening_mark_at_end(prompt: str) -> str:
    """The mark with which a chat template opens the reply's thought, if it does."""
    last = prompt.rstrip()
    return next((last[-len(mark) :] for mark in _MARKS if last.lower().endswith(mark)), "")


def has_mark(text: str) -> bool:
    return bool(_MARK.search(text))


def is_part_of_mark(token: str) -> bool:
    return any(token.lower() in mark for pair in _MARKS.items() for mark in pair)


def _next_mark(text: str, position: int, only: str | None = None) -> re.Match[str] | None:
    """The next that is not quoted."""
    if not _MARK.search(text, position):
        return None
    found = (match for match in _MARK_OR_QUOTATION.finditer(text, position) if match["mark"])
    return next((mark for mark in found if only in (None, mark[0].lower())), None)


def _search(mark: str, text: str, position: int) -> re.Match[str] | None:
    return re.compile(re.escape(mark), _MARK.flags).search(text, position)


def split_json(value: Any) -> tuple[str, Any]:
    """The reasoning at any depth of an agent's JSON, and the JSON without it."""
    thoughts: list[str] = []

    def answer_in(part: Any) -> Any:
        if isinstance(part, dict):
            thoughts.append(thought_in(part))
            return {key: answer_in(each) for key, each in part.items() if key not in _THOUGHT_FIELDS}
        if isinstance(part, list):
            thoughts.extend(_words_in(each) for each in part if is_thought_block(each))
            return [answer_in(each) for each in part if not is_thought_block(each)]
        if isinstance(part, str) and _MARK.search(part):
            thought, part = split_reasoning(part)
            thoughts.append(thought)
        return part

    answer = answer_in(value)
    return "\n\n".join(filter(None, thoughts)), answer


def thought_in(message: dict[str, Any]) -> str:
    """Servers often send the same thought in several fields."""
    return next(filter(None, (_words_in(message.get(field)).strip() for field in _THOUGHT_FIELDS)), "")


def is_thought_block(block: object) -> bool:
    return isinstance(block, dict) and (block.get("type") in _THOUGHT_BLOCKS or block.get("thought") is True)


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
