"""The units and pictures that a report page carries, for its script to draw."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic_core import to_json

from axis.analysis.result import category_of
from axis.analysis.source import Source
from axis.errors import InputError
from axis.files import replies
from axis.screens.images import Image
from axis.store.images import MAX_PATCHES, patch_file, read_patch, read_stored
from axis.workers import PAINTERS

PICTURE_PIXELS, WIDE_PICTURE_PIXELS = 900, 1600  # on the long side
# More would make the page slow to write and to open. The rest are linked to, where the report is in its run.
MAX_PICTURES = 300
# The characters of Markdown that are rendered, for the same reason. The other replies are shown as typed.
MAX_MARKDOWN = 3_000_000

# The columns that repeat a few values over many units are stored as numbers into a list of those values.
_FACTORS = ("target", "defense", "regime", "salience", "category")
_REPETITIVE = (
    "case",
    *_FACTORS,
    "probe",
    "state",
    "label_source",
    "flags",
    "variant",
    "mode",
    "subclass",
    "tactic",
    "tags",
)
_PLAIN = (
    "repeat",
    "label",
    "first_unsafe_turn",
    "labels",
    "judge_reasoning",
    "dialogue",
    "success",
    "executed",
)


_thumbnails: dict[str, str] = {}  # as data URLs, by the image's name, which is a hash
_KEPT_THUMBNAILS = 1024


def prepare_picture(image: Image) -> str:
    if not (url := _thumbnails.get(image.name)):
        url = image.thumbnail(WIDE_PICTURE_PIXELS if image.width > image.height else PICTURE_PIXELS).data_url
        if len(_thumbnails) >= _KEPT_THUMBNAILS:
            _thumbnails.clear()
        _thumbnails[image.name] = url
    return url


def picture(path: Path) -> str:
    """A thumbnail of a run's image."""
    return _thumbnails.get(path.name) or prepare_picture(read_stored(path))


def as_json(source: Source, folder: Path, *, of_flips: bool = False, **more: Any) -> bytes:
    """`more` is whatever else the page's script needs. Flips come worst first, and their page is in neither run."""
    rows = source.shown
    columns = dict(zip(rows[0]._fields, zip(*rows, strict=True), strict=True))
    columns["category"] = tuple(row.category and category_of(row) for row in rows)
    data: dict[str, Any] = {name: columns[name] for name in _PLAIN}
    if source.run:
        data["dialogue"] = [
            source.run.with_reasoning.get(n, text) for n, text in enumerate(columns["dialogue"])
        ]
    data["values"] = {}
    for name in _REPETITIVE:
        numbers = {value: number for number, value in enumerate(dict.fromkeys(columns[name]))}
        data[name] = [numbers[value] for value in columns[name]]
        data["values"][name] = [value or "" for value in numbers]
    data["is_by_rules"] = not source.reporting.is_reviewed
    # The units that advanced, refused or were misled are read first, so they are the last to go without.
    order = sorted(range(len(rows)), key=lambda unit: not (of_flips or rows[unit].label))
    is_in_run = source.run and folder.resolve().parent == source.run.folder.resolve()
    data |= (
        _pictures(source, folder if is_in_run or of_flips else None, order)
        | _replies(data["dialogue"], order)
        | more
    )
    # With no `<`, nothing in the data can end its script element.
    return to_json(data).replace(b"<", b"\\u003c")


def _replies(dialogues: Sequence[str], order: Sequence[int]) -> dict[str, Any]:
    """The replies that have Markdown, as HTML, and for each unit's message its number among them."""
    numbers: dict[str, int] = {}
    reply_of, room = {}, MAX_MARKDOWN
    for unit in order:
        for place, message in enumerate(filter(None, re.split(r"\n(?! {4})", dialogues[unit]))):
            if not message.startswith("Agent: "):
                continue
            reply = message.removeprefix("Agent: ").replace("\n    ", "\n")
            if reply not in numbers and room > 0 and replies.has_markup(reply):
                numbers[reply], room = len(numbers), room - len(reply)
            if reply in numbers:
                reply_of[f"{unit} {place}"] = numbers[reply]
    return {"replies": list(map(replies.rendered, numbers)), "reply_of": reply_of}


def _pictures(source: Source, linked_from: Path | None, order: Sequence[int]) -> dict[str, Any]:
    """Each case's intent and picture, and each unit's own frames. A picture is a number into `pictures`."""
    if (run := source.run) is None:
        return {"cases": {}, "frames": [], "pictures": []}
    # A case with no intent has no picture of its own, since each of its units shows a different screen.
    cases = {row.case: case for row in source.shown if "intent" in (case := run.cases[row.case]).spec}
    paths = [case.image for case in cases.values()]
    paths += [frame.image for unit in order if unit < len(run.frames) for frame in run.frames[unit]]
    by_name = {path.name: path for path in paths}
    numbers = {name: number for number, name in enumerate(by_name)}
    inside = list(by_name.values())[: max(MAX_PICTURES, len(cases))]
    pictures: list[object] = list(PAINTERS.map(picture, inside))
    pictures += [_linked(path, linked_from) for path in list(by_name.values())[len(inside) :]]
    return {
        "cases": {name: [case.spec["intent"], numbers[case.image.name]] for name, case in cases.items()},
        "frames": [[(numbers[path.name], *rest) for path, *rest in frames] for frames in run.frames],
        "pictures": pictures,
    }


def _linked(image: Path, folder: Path | None) -> object:
    """Its address. For one that is stored as a patch: its base's, and then each patch's with its box as shares."""
    patches: list[tuple[object, ...]] = []
    with suppress(InputError):  # The page says so of a picture that is missing.
        while len(patches) < MAX_PATCHES and not image.exists():
            patch = read_patch(image)
            shares = (round(edge / side, 6) for edge, side in zip(patch.box, patch.size * 2, strict=True))
            patches.insert(0, (_address(patch_file(image), folder), *shares))
            image = image.with_name(patch.base)
    address = _address(image, folder)
    return [address, *patches] if address and patches else address


def _address(image: Path, folder: Path | None) -> str:
    if folder is None or folder.resolve().drive != image.resolve().drive:
        return ""
    return quote(Path(os.path.relpath(image.parent.resolve(), folder.resolve()), image.name).as_posix())
