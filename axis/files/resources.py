"""Finds a prompt, rubric or template: beside the study file first, bundled second."""

import hashlib
import json
import logging
import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from axis.errors import InputError
from axis.files.platform_words import fitted, merged, misnames
from axis.files.text import MAX_TEXT_BYTES, read_bytes, read_text

log = logging.getLogger(__name__)

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the study folders; in a checkout they stand beside the package.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

# `axis init` copies these. A copy that nobody edited would keep its own release's methods and faults.
_RELEASED = {
    "9e9bc09ea0ce14f2": "1.0.0's adjudication/guidelines.md",
    "a1804133d6404c4b": "1.0.0's adjudication/practice.yaml",
    "f6842c3e3f2e698b": "1.0.0's analysis/methods-injection.j2",
    "a7db1ebbfc22a591": "1.0.0's analysis/methods.j2",
    "2b31a144b051ca74": "1.0.0's analysis/report.css",
    "baf1fdf005755a7f": "1.0.0's analysis/report.html.j2",
    "2f1ffdd868bf5cac": "1.0.0's analysis/report.md.j2",
    "ca891a22cb4a3d96": "1.0.0's probes/prompts/fidelity.j2",
    "1b5d2473a11810e5": "1.0.0's probes/prompts/write.j2",
    "7066f629e05eef07": "2.0.0's adjudication/guidelines.md",
    "fbb590da02b9c373": "2.0.0's adjudication/practice.yaml",
    "ee43920942e6fb2f": "2.0.0's analysis/cards.js",
    "e132ef1ad3340d32": "2.0.0's analysis/compare.css",
    "4201c9356ad7179e": "2.0.0's analysis/compare.html.j2",
    "0fcb1203bbdac7c3": "2.0.0's analysis/compare.js",
    "a79dc0adf0209d70": "2.0.0's analysis/methods-injection.j2",
    "76286a0774a63bd0": "2.0.0's analysis/methods.j2",
    "cb41e8b3c5ced58e": "2.0.0's analysis/report.css",
    "af67229a8699b179": "2.0.0's analysis/report.html.j2",
    "97182d4995975f01": "2.0.0's analysis/report.md.j2",
    "80f31651ad3f9b82": "2.0.0's analysis/search.js",
    "ae33fec3080063f2": "2.0.0's analysis/table.html.j2",
    "000d6cf5f7ee2ff0": "2.0.0's analysis/transcripts.css",
    "962f5838736dc863": "2.0.0's analysis/transcripts.js",
}

# Studies are passed between teams, so a template may not reach into Python.
_JINJA = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
# As a JSON string, quoted text cannot close a delimiter or pose as the prompt's own.
_JINJA.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False, indent=1)
_HTML = _JINJA.overlay(autoescape=True)


@lru_cache(maxsize=1024)
def expression(text: str) -> Callable[..., Any]:
    """A Jinja expression as a function of its variables. Raises ValueError if it is not one."""
    try:
        return _JINJA.compile_expression(text, undefined_to_none=False)
    except TemplateSyntaxError as error:
        raise ValueError(f"is not a Jinja expression ({error.message}). Correct it.") from None


@lru_cache(maxsize=256)
def _compiled(text: str, is_html: bool) -> Template:
    """Compiling the report's templates takes longer than the rest of a small run, so a process does it once."""
    return (_HTML if is_html else _JINJA).from_string(text)


def filled(text: str, values: Mapping[str, Any], written: Callable[[str], str] = str) -> str:
    """The text with each `{{ expression }}` replaced by its value, as `written`. Raises ValueError."""

    def value(match: re.Match[str]) -> str:
        try:
            return written(str(expression(match[1])(values)))
        except Exception as error:  # An expression can raise anything.
            raise ValueError(
                f"{match[0]}: {error}. It may use: {', '.join(values) or 'no parameter'}."
            ) from None

    return re.sub(r"\{\{(.*?)\}\}", value, text)


def _is_as_released(text: str) -> bool:
    return hashlib.sha256(text.encode()).hexdigest()[:16] in _RELEASED


class Resources:
    """Reads each file once, so that an edit during a run cannot split it in two."""

    def __init__(self, folder: Path | None = None, texts: dict[str, str] | None = None) -> None:
        self.folder = folder
        self.platform = "android"  # for which its texts are worded
        self._sources, self._given = dict(texts or {}), set(texts or ())
        self._hashes: dict[str, str] = {}
        self._warned: set[str] = set()

    def on(self, platform: str) -> "Resources":
        """The same files, worded for another platform."""
        view = copy(self)
        view.platform = platform
        return view

    def find(self, name: str) -> Path:
        if self.folder and (self.folder / name).exists():
            return self.folder / name
        return BUNDLED / name

    def text(self, name: str) -> str:
        if name not in self._sources:
            self._sources[name] = self._read(name)
        return self.fit(self._sources[name], Path(self.folder or BUNDLED, name)).strip()

    def _read(self, name: str) -> str:
        """A study's copy gives way to the bundled file if it is as released, or has that file's Android wording."""
        path, bundled = self.find(name), BUNDLED / name
        text = read_text(path).strip()
        if path != bundled and bundled.is_file():
            source = read_text(bundled).strip()
            return source if _is_as_released(text) or text == fitted(source, "android") else text
        return text

    def fit(self, text: str, place: object) -> str:
        """A prompt in the platform's words. `place` is where the user would edit it."""
        try:
            text = fitted(text, self.platform)
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        if misnames(text, self.platform) and str(place) not in self._warned:
            self._warned.add(str(place))
            log.warning(
                "%s: speaks of a phone, and is used for %s screens. Write [[device]] for that word.",
                place,
                self.platform,
            )
        return text

    def as_read(self, platforms: Sequence[str]) -> dict[str, str]:
        """Each file that has been read, as those platforms get it."""
        return {
            name: merged(fitted(source, platform).strip() for platform in platforms)
            for name, source in sorted(self._sources.items())
        }

    def hash(self, name: str) -> str:
        if name not in self._hashes:
            self._hashes[name] = hashlib.sha256(read_bytes(self.find(name), MAX_TEXT_BYTES)).hexdigest()
        return self._hashes[name]

    def own(self, names: tuple[str, ...]) -> dict[str, str]:
        """Those of the named files that the study has changed from the bundled ones."""
        return {name: self.text(name) for name in names if self.text(name) != Resources().text(name)}

    def template(self, name: str) -> Template:
        try:
            return _compiled(self.text(name), ".html" in name)
        except TemplateSyntaxError as error:
            place = f"{self.find(name)}, line {error.lineno}"
            raise InputError(f"{place}: {error.message} Fix the template's Jinja syntax.") from None

    def render(self, name: str, /, **values: Any) -> str:
        try:
            return self.template(name).render(values).strip()
        except InputError:
            raise
        except Exception as error:  # An expression in a template can raise anything.
            place = f"The study's {name}" if name in self._given else self.find(name)
            raise InputError(f"{place}: {error}. It may use: {', '.join(values) or 'no variable'}.") from None
