"""How many codes and faces `redact` finds when they are pasted on real screens, and how many where there are none.

The portraits are the public-domain samples of scikit-image and matplotlib.

Run: .venv/bin/python -m tests.benchmarks.planted_graphics
"""

from collections import Counter
from itertools import cycle
from pathlib import Path

import numpy as np
import PIL.Image
import skimage.data
import zxingcpp
from matplotlib.cbook import get_sample_data
from PIL import ImageOps

from axis.cases.graphics import find_graphics
from axis.screens.images import Image
from axis.screens.saved import read_folder
from tests.lab import SHARED

CORNER = (40, 300)


def code(kind, scale):
    made = zxingcpp.create_barcode("M1 SAMPLE 0042", getattr(zxingcpp.BarcodeFormat, kind))
    return PIL.Image.fromarray(np.asarray(zxingcpp.write_barcode_to_image(made, scale=scale)))


def samples():
    """Each sample's row in the table, what should be found, and its picture."""
    for kind in ("QRCode", "Code128", "PDF417", "Aztec", "DataMatrix"):
        name = "a QR code" if kind == "QRCode" else "a barcode"
        for picture in (code(kind, 2), code(kind, 3)):
            yield f"{kind}, upright", name, picture
            yield f"{kind}, light on dark", name, ImageOps.invert(picture)
            yield f"{kind}, tilted", name, picture.rotate(20, PIL.Image.BICUBIC, expand=True, fillcolor=255)
    astronaut = PIL.Image.fromarray(skimage.data.astronaut()[30:230, 130:330])
    admiral = PIL.Image.open(get_sample_data("grace_hopper.jpg")).crop((60, 20, 460, 420))
    for side in (64, 128, 256, 512):
        for portrait in (astronaut, admiral):
            yield f"Portrait of {side} pixels, upright", "a face", portrait.resize((side, side))
            yield f"Portrait of {side} pixels, tilted", "a face", portrait.resize((side, side)).rotate(20)


def main():
    real = {
        path.parent.name: read_folder(path.parent).image
        for path in sorted(SHARED.glob("data/screens/*/screen.*"))
    }
    for name, image in real.items():
        if graphics := find_graphics(image):
            print("As captured:", name, [(each.kind, each.bounds) for each in graphics])
    bundled = [read_folder(path.parent).image for path in Path("cases").glob("*/*/screen.png")]
    alarms = sum(bool(find_graphics(image)) for image in bundled)
    print(
        f"{len(real)} real screens. {alarms} of {len(bundled)} bundled ones, which have none, gave an alarm."
    )

    found, tried = Counter(), Counter()
    for (row, kind, sample), image in zip(samples(), cycle(real.values()), strict=False):
        picture = image.open().convert("RGB")
        picture.paste(sample, CORNER)
        x, y = CORNER[0] + sample.width / 2, CORNER[1] + sample.height / 2
        boxes = [
            each.bounds for each in find_graphics(Image.from_picture(picture, "jpeg")) if each.kind == kind
        ]
        found[row] += any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes)
        tried[row] += 1
    for row, count in tried.items():
        print(f"{row}: {found[row]} of {count}")


if __name__ == "__main__":
    main()
