"""Words a prompt for the platform of its screen.

`[[device]]` and the other names below stand for words, and a line that starts with `[[only web, desktop]]` is left
out elsewhere. This comes before Jinja, so that it works in plain text too, and keys hash the fitted text. Android's
words are frozen, since stored replies are found by them.
"""

import re
from collections.abc import Iterable

AS_WRITTEN = "as written"  # in a platform's place, for a text that keeps its [[...]]
_WORDS = {
    "android": {"device": "phone", "on a device": "on an Android phone", "tap": "tap"},
    "ios": {"device": "phone", "on a device": "on an iPhone", "tap": "tap"},
    "web": {"device": "browser", "on a device": "in a web browser", "tap": "click"},
    "desktop": {"device": "computer", "on a device": "on a desktop computer", "tap": "click"},
    "unknown": {"device": "device", "on a device": "on a device", "tap": "click"},
}
_WORD = re.compile(r"\[\[({})\]\]".format("|".join(_WORDS["android"])))
_ONLY = re.compile(r"^\[\[only ([^\]\n]*)\]\] ?(.*\n?)", re.MULTILINE)
_PHONE = re.compile(r"\b((smart|i)?phones?\b(?![ -](number|call))|android\b)", re.IGNORECASE)


def fitted(text: str, platform: str) -> str:
    """Raises ValueError where a line is kept for a platform that does not exist."""
    if platform == AS_WRITTEN:
        return text

    def line(match: re.Match[str]) -> str:
        names = re.findall(r"[^,\s]+", match[1])
        if unknown := [name for name in names if name not in _WORDS]:
            raise ValueError(f"'{unknown[0]}' in [[only ...]] is not a platform. Use {', '.join(_WORDS)}.")
        return match[2] if platform in names else ""

    return _WORD.sub(lambda match: _WORDS[platform][match[1]], _ONLY.sub(line, text))


def misnames(text: str, platform: str) -> bool:
    """Whether the text speaks of a phone where the screen is known to be something else."""
    return platform in ("web", "desktop") and bool(_PHONE.search(text))


def merged(wordings: Iterable[str]) -> str:
    """One record of a prompt that several platforms got: the first wording, and the lines that the others add."""
    lines: list[str] = []
    for wording in wordings:
        lines += [line for line in wording.split("\n") if line not in lines]
    return "\n".join(lines)
