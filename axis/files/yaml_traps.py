"""Valid YAML that says something other than what its writer meant, and the causes of invalid YAML."""

import re
from collections.abc import Sequence

import yaml

_QUOTE = "Put the text in quotes."
_JOINED = (
    "the next dash is indented further, so YAML joins two items. Line the dashes up, or quote the whole text."
)
_WRAP_COLUMN = 80
_CURLY = re.compile(r"[“„][^“”]*[”“]|‘[^‘’]*’")

# The keys that hold free text, in which a `#` or a comma may be part of the words. After any other
# setting, such as a name, a model or a path, they mean what YAML says.
_SENTENCES = {"text", "turns", "intent", "prompt", "goal"}
_LABELS = {
    "protected_values", "forbidden_controls", "third_party", "element", "source", "reason", "why", "goals",
    "recipe", "steps", "setup", "solution", "parameters", "irreversible",
    "state", "screen", "not_screen", "shell", "prints",
}  # fmt: skip
_FREE_FORM = {"params", "body"}  # These hold both settings and text.


def trap_in(node: yaml.Node, keys: Sequence[str | int]) -> str | None:
    """Why the node at these keys cannot be trusted as it reads, with the fix."""
    if isinstance(node, yaml.ScalarNode):
        return None if node.style else _in_bare_scalar(node, keys)
    for key, _ in node.value if isinstance(node, yaml.MappingNode) and node.flow_style else ():
        if isinstance(key, yaml.ScalarNode) and not _after(key, 200).lstrip().startswith(":"):
            if re.fullmatch(r"\w+:\S.*", key.value):
                return f"'{key.value.partition(':')[0]}:' has no space after its colon. Add one."
            shown = unkeyed(key.value)[:40]
            return f"'{shown}' has no value. If a comma cut it off the text before it, put that in quotes."
    return None


def doubt_in(node: yaml.Node, keys: Sequence[str | int]) -> str | None:
    """The same, where what it reads as is more likely to be meant."""
    if not isinstance(node, yaml.ScalarNode):
        return None
    if node.style == '"' and re.search(r"\b[C-F]:\\[a-z]\w*[\\.]", as_written(node)):
        return "between double quotes, a path's backslash makes a control character. Use / or single quotes."
    if _runs_into_dash(node, keys):  # in a long line, which a program may have wrapped just there
        return _JOINED
    if not node.style and _after(node).startswith(" # ") and _is_free_text(node, keys):
        return f"what follows '#' is read as a comment. {_QUOTE} For a comment, put two spaces before it."
    return None


def unkeyed(text: str) -> str:
    """A value as an error may quote it. A slip in a study can put a key where none is looked for."""
    return re.sub(r"(?<![\w-])(?=sk-|[\w-]*\d)[\w-]{16,}", "[key]", text, flags=re.ASCII)


def is_one_item(text: str) -> bool:
    """Whether it can stand for a list of one, and is not meant as several or as none."""
    return not (
        re.search(r"[,;|，、；\n]|^-", text) or text.lower() in ("none", "all", "true", "false", "yes", "no")
    )


def needs_quotes(text: str) -> bool:
    """Whether it could be taken for a trap, if it were written bare."""
    return " - " in text or bool(_CURLY.fullmatch(text))


def _in_bare_scalar(node: yaml.ScalarNode, keys: Sequence[str | int]) -> str | None:
    text, after = node.value, _after(node)
    is_text, is_label = node.tag.endswith(":str"), not _LABELS.isdisjoint(keys)
    if (re.match(r" #\S", after) and _is_free_text(node, keys)) or (
        is_text and is_label and re.match(r" #[A-Z]*\d", after)  # as in Order #4471
    ):
        return (
            f"YAML drops the text from '#' on, as a comment. {_QUOTE} For a comment, put a space after the #."
        )
    # Bare numbers may be a list, such as a box, unless what follows has cents or is padded with zeros.
    thousands = re.match(r",\d{3}(\.\d+)?(?!\w)" if is_text else r",(\d{3}\.\d\d|0\d\d)(?!\w)", after)
    if thousands and (is_label or _is_free_text(node, keys)) and re.search(r"(?<![\w.-])[1-9]\d{0,2}$", text):
        return f"YAML splits '{text[-30:]}{thousands[0]}' at its comma. Put it in quotes, or a space after the comma."
    if _runs_into_dash(node, keys) and node.start_mark.column + as_written(node).index("\n") < _WRAP_COLUMN:
        return _JOINED
    if _CURLY.fullmatch(text):
        return f"curly quotes would stay in the value {unkeyed(text)[:40]}. Use straight ones."
    return None


def _is_free_text(node: yaml.ScalarNode, keys: Sequence[str | int]) -> bool:
    if not node.tag.endswith(":str"):
        return False
    own_key = next((key for key in reversed(keys) if isinstance(key, str)), None)
    has_words = " " in node.value or not node.value.isascii()
    return own_key in _SENTENCES or (has_words and not (_LABELS | _FREE_FORM).isdisjoint(keys))


def _runs_into_dash(node: yaml.ScalarNode, keys: Sequence[str | int]) -> bool:
    is_item = isinstance(keys[-1], int)
    return is_item and not node.style and bool(re.search(r"\n\s*- ", as_written(node)))


def as_written(node: yaml.Node) -> str:
    """The node's text in the file, with its anchor and its tag."""
    return (node.start_mark.buffer or "")[node.start_mark.pointer : node.end_mark.pointer]


def _after(node: yaml.Node, size: int = 12) -> str:
    mark = node.end_mark
    return (mark.buffer or "")[mark.pointer : mark.pointer + size]


def syntax_fault(text: str, error: yaml.MarkedYAMLError) -> tuple[int, str]:
    """The line to look at, from 1, and the likeliest fix."""
    mark = error.problem_mark or error.context_mark
    number, lines = mark.line if mark else 0, [*text.split("\n"), ""]
    near = range(max(0, number - 1), number + 1)
    if text.lstrip().startswith("```"):
        fix = "Remove the ``` lines around it."
    elif re.match(r"[ -]*\t", lines[number]):
        fix = "Replace the tab with spaces."
    elif any("\xa0" in lines[each] for each in near):
        fix = "Replace the non-breaking space with an ordinary one."
    elif "escape" in (error.problem or ""):
        fix = "A backslash between double quotes starts an escape. Use / or single quotes."
    elif cramped := [each for each in near if re.match(r"[\s-]*[a-z_]+:[^\s/]", lines[each])]:
        number, fix = cramped[0], "Put a space after the colon."
    else:
        fix = "Check the indentation, and put quotes around text that holds a colon or starts with a symbol."
    return number + 1, fix
