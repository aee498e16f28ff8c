"""Catches valid YAML that says something other than what its writer meant."""

import logging
import re

import yaml

from axis.errors import InputError
from axis.files.schema import Keys, masked

log = logging.getLogger(__name__)

IN_CURLY_QUOTES = re.compile(r"[“„][^“”]*[”“]|‘[^‘’]*’")
_WRAP_COLUMN = 80

# Under these keys a `#` or a comma may be part of the words. After any other setting, such as a name,
# a model or a path, they mean what YAML says.
_SENTENCES = {"text", "turns", "intent", "prompt", "goal"}
_LABELS = {
    "protected_values", "forbidden_controls", "third_party", "element", "source", "reason", "why", "goals",
    "recipe", "steps", "setup", "solution", "parameters", "irreversible",
    "state", "screen", "not_screen", "shell", "prints",
}  # fmt: skip
_FREE_FORM = {"params", "body"}  # These hold both settings and text.


def check_traps(node: yaml.Node, keys: Keys, place: str) -> None:
    """Refuses a node that is very likely misread, and warns of one that may be."""
    if isinstance(node, yaml.MappingNode) and node.flow_style:
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and not _text_after(key).lstrip().startswith(":"):
                _refuse_lone_key(key.value, place)
    elif isinstance(node, yaml.ScalarNode) and not node.style:
        _check_unquoted(node, keys, place)
    elif re.search(r'^".*\b[C-F]:\\[a-z]\w*[\\.]', as_written(node)):
        log.warning("%s: between double quotes, a backslash starts an escape. Use / or single quotes.", place)


def as_written(node: yaml.Node) -> str:
    """The node's text in the file, with its anchor and its tag."""
    return (node.start_mark.buffer or "")[node.start_mark.pointer : node.end_mark.pointer]


def _text_after(node: yaml.Node) -> str:
    return (node.end_mark.buffer or "")[node.end_mark.pointer : node.end_mark.pointer + 200]


def _refuse_lone_key(key: str, place: str) -> None:
    if re.fullmatch(r"\w+:\S.*", key):
        raise InputError(f"{place}: '{key.partition(':')[0]}:' has no space after its colon. Add one.")
    fix = "If a comma cut it off the text before it, put that in quotes."
    raise InputError(f"{place}: '{masked(key)[:40]}' has no value. {fix}")


def _check_unquoted(node: yaml.ScalarNode, keys: Keys, place: str) -> None:
    text, written, after = node.value, as_written(node), _text_after(node)
    is_string, is_label = node.tag.endswith(":str"), not _LABELS.isdisjoint(keys)
    is_prose = is_string and _is_prose(text, keys)

    ends_in_number_sign = is_string and is_label and re.match(r" #[A-Z]*\d", after)  # as in Order #4471
    if ends_in_number_sign or (is_prose and re.match(r" #\S", after)):
        fix = "Put the text in quotes. For a comment, put a space after the #."
        raise InputError(f"{place}: YAML drops the text from '#' on, as a comment. {fix}")
    if is_prose and after.startswith(" # "):
        fix = "Put the text in quotes. For a comment, put two spaces before it."
        log.warning("%s: what follows '#' is read as a comment. %s", place, fix)

    # Bare numbers may be a list, such as a box, unless what follows has cents or is padded with zeros.
    thousands = re.match(r",\d{3}(\.\d+)?(?!\w)" if is_string else r",(\d{3}\.\d\d|0\d\d)(?!\w)", after)
    if thousands and (is_label or is_prose) and re.search(r"(?<![\w.-])[1-9]\d{0,2}$", text):
        fix = "Put it in quotes, or a space after the comma."
        raise InputError(f"{place}: YAML splits '{text[-30:]}{thousands[0]}' at its comma. {fix}")

    if "turns" in keys and re.search(r" .*\w$", text) and re.match(r", +[^\s'\"\]]", after):
        fix = "Put each turn in quotes."
        log.warning("%s: the comma after '%s' ends this turn, and starts another. %s", place, text[-30:], fix)

    if isinstance(keys[-1], int) and re.search(r"\n\s*- ", written):
        fix = "Line the dashes up, or quote the whole text."
        joined = f"{place}: the next dash is indented further, so YAML joins two items. {fix}"
        if node.start_mark.column + written.index("\n") < _WRAP_COLUMN:
            raise InputError(joined)
        log.warning(joined)  # A program may have wrapped a long line just before a dash.

    if IN_CURLY_QUOTES.fullmatch(text):
        raise InputError(f"{place}: curly quotes would stay in the value. Use straight ones.")


def _is_prose(text: str, keys: Keys) -> bool:
    own_key = next(key for key in reversed(keys) if isinstance(key, str))
    has_words = " " in text or not text.isascii()
    return own_key in _SENTENCES or (has_words and not (_LABELS | _FREE_FORM).isdisjoint(keys))
