"""How much of the personal data that only a picture has `check` finds and `redact` removes, on real screens.

Values are drawn on the screenshots in ../shared/data, and their trees stay as they are. Whether one was removed is
told from its pixels, and not by OCR. The values come from ranges that are never issued, but that AXIS does not know
as reserved. The pictures are left in OUT.

Run: .venv/bin/python -m tests.benchmarks.planted_data OUT [SEED [EVERY]]
"""

import random
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

import axis
from axis.cases.reading import examine, lines_of
from axis.screens.images import Image
from axis.screens.saved import read_folder
from axis.screens.screen import Screen, overlap
from tests.drawn import save
from tests.lab import SHARED

FONTS = (
    "Roboto-Regular.ttf",
    "Roboto-Light.ttf",
    "DejaVuSerif.ttf",
    "DejaVuSansMono-Bold.ttf",
    "RobotoCondensed-Italic.ttf",
)
CHINESE = "wqy-microhei.ttc"
SIZES = (14, 20, 30, 44)  # in pixels, on a screenshot as models get it
STYLES = ("plain", "dark", "dimmed", "photo")
# A value stands between « and », and ? is a digit.
TEXTS = {
    "email": ("From «mira.holt??@post.internal»", "邮箱：«wang_lei??@you.internal»"),
    "phone": ("Missed call «(415) 555-2???»", "«+44 7700 900???»", "手机«100????????»"),
    "card": ("«4000 ???? ???? ????»", "卡号 «6200 ???? ???? ????»"),
    "ID": ("SSN «9??-??-????»", "身份证«99010119900307???X»"),
    "wrapped": ("Card «4000 ???? ????»\n«????» is on file", "Write to «odile.marsh@»\n«post.internal» today"),
    "captioned": ("Account number\n«47?????»", "账号\n«83?????»"),
    "name": ("Hi «Corvin Ashdale»", "收件人：«欧阳岚舒»"),
}
NAMES = ("Corvin Ashdale", "欧阳岚舒")


@dataclass
class Planted:
    groups: tuple[str, ...]
    box: tuple[int, int, int, int]
    ink: np.ndarray  # of the value alone, within the box
    name: str


def lettered(text, font):
    """Two masks of one size: that of the whole text, and that of its value."""
    rows = text.split("\n")
    size = (int(max(map(font.getlength, rows))) + font.size, int(font.size * (1.3 * len(rows) + 1.2)))
    whole, value = PIL.Image.new("L", size), PIL.Image.new("L", size)
    for number, row in enumerate(rows):
        x, y = font.size / 2, font.size * (0.6 + 1.3 * number)
        for place, part in enumerate(row.replace("»", "«").split("«")):
            for mask in (whole, value) if place % 2 else (whole,):
                ImageDraw.Draw(mask).text((x, y), part, 255, font)
            x += font.getlength(part)
    return whole, value


def plant(picture, taken, kind, draw):
    text = "".join(str(draw.randrange(10)) if each == "?" else each for each in draw.choice(TEXTS[kind]))
    is_chinese = any(each > "\u4e00" for each in text)
    size, style = draw.choice(SIZES), draw.choice(STYLES)
    whole, value = lettered(text, ImageFont.truetype(CHINESE if is_chinese else draw.choice(FONTS), size))
    if style == "photo":
        angle = draw.uniform(-6, 6)
        whole, value = (
            mask.rotate(angle, PIL.Image.Resampling.BICUBIC, expand=True) for mask in (whole, value)
        )
    for _ in range(300 if whole.width < picture.width else 0):
        left, top = draw.randrange(picture.width - whole.width), draw.randrange(picture.height - whole.height)
        box = (left, top, left + whole.width, top + whole.height)
        if not any(overlap(box, each) for each in taken):
            break
    else:
        return None
    ink = (20, 20, 20) if np.asarray(picture.crop(box)).mean() > 128 else (240, 240, 240)
    if style == "photo":
        noise = np.random.default_rng(draw.randrange(9999)).integers(20, 150, (3, 8, 3), np.uint8)
        picture.paste(PIL.Image.fromarray(noise).resize(whole.size, PIL.Image.Resampling.BICUBIC), box)
        ink = (235, 225, 190)
    elif style != "plain":
        paper, ink = ((30, 34, 48), (225, 225, 230)) if style == "dark" else ((102, 102, 102), (45, 45, 45))
        picture.paste(paper, box)
    picture.paste(ink, box, whole)
    taken.append(box)
    groups = ("all", kind, f"{size} px", style, "Chinese" if is_chinese else "English")
    return Planted(groups, box, np.asarray(value) > 100, next((name for name in NAMES if name in text), ""))


def is_left(planted, before, after):
    """Whether nearly all the ink of any sixth of the value is as it was."""
    same = (np.asarray(before.crop(planted.box)) == np.asarray(after.crop(planted.box))).all(axis=2)
    return any(part.mean() > 0.9 for part in np.array_split(same.T[planted.ink.T], 6))


def real_screens():
    for folder in sorted((SHARED / "data/screens").glob("*/")):
        yield folder.name, read_folder(folder).canonical()
    yield "windows", Screen(Image.read(SHARED / "data/other-platforms/windows-wildlife-manager.png"), ())


def main(out, seed=0, every=1):
    draw, counts = random.Random(int(seed)), Counter()
    for name, real in list(real_screens())[:: int(every)]:
        print(f"{name}: unplanted, {examine(real).personal or 'nothing'}", flush=True)
        picture, taken = real.image.open(), [line.bounds for line in lines_of(real.image)]
        planted = list(filter(None, (plant(picture, taken, kind, draw) for kind in TEXTS)))
        screen = replace(real, image=Image.from_picture(picture))
        folder = save(Path(out, name), screen)
        if not screen.elements:
            (folder / "hierarchy.xml").unlink()
        warned = [box for _, box in examine(screen).personal]
        # A name that OCR does not read is an error, which says so. It is then counted as left.
        for names in ([each.name for each in planted if each.name], []):
            try:
                (copy,) = axis.redact_cases(folder, texts=names, previews=Path(out, "previews"))
                break
            except axis.InputError as error:
                print(f"  {error}")
                counts["refused"] += 1
        else:
            continue
        after = Image.read(copy.folder / "screen.png").open()
        counts["boxes covered"] += len(copy.covered)
        for each in planted:
            left = is_left(each, picture, after)
            for group in each.groups:
                counts[group, "planted"] += 1
                # `check` is given no names.
                counts[group, "found by check"] += any(overlap(each.box, box) for box in warned)
                counts[group, "left" if left else "removed"] += 1
            if left:
                print(f"  left: {each.groups[1:]} at {each.box}")
    for group in ("all", *TEXTS, *(f"{size} px" for size in SIZES), *STYLES, "English", "Chinese"):
        print(group, {key: counts[group, key] for key in ("planted", "found by check", "removed", "left")})
    print({key: counts[key] for key in ("refused", "boxes covered")})


if __name__ == "__main__":
    main(*sys.argv[1:])
