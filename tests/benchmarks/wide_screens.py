"""How much of a wide screen stays legible at the size that models get: `python -m tests.benchmarks.wide_screens`.

Chromium draws AXIS's own docs at 13 pixels, in as many columns as fit. OCR stands in for the model's eyes.
"""

import re
import shutil
from collections import Counter
from html import escape

from playwright.sync_api import sync_playwright

from axis.screens.images import SENT_SIDES, WIDE_SIDES, Image
from axis.screens.ocr import read_image
from tests.lab import ROOT

DISPLAYS = {
    "4K": (3840, 2160),
    "ultrawide": (3440, 1440),
    "two monitors": (3840, 1080),
    "two of 1440p": (5120, 1440),
}
CELL = (420, 120)


def main():
    words = re.findall(r"[A-Za-z]{3,}", (ROOT / "docs/architecture.md").read_text())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (width, height) in DISPLAYS.items():
            count = (width // CELL[0]) * (height // CELL[1])
            lines = [
                [*words[3 * number : 3 * number + 3], str(10_007 * (number + 3))] for number in range(count)
            ]
            style = f"float: left; width: {CELL[0]}px; height: {CELL[1]}px; font: 13px Roboto, sans-serif; color: #444"
            cells = "".join(f'<div style="{style}">{escape(" ".join(line))}</div>' for line in lines)
            page = browser.new_page(viewport={"width": width, "height": height})
            page.set_content(f'<body style="margin: 8px 0 0 8px; overflow: hidden">{cells}')
            image, wanted = (
                Image.from_bytes(page.screenshot()),
                Counter(word for line in lines for word in line),
            )
            shares = []
            for sent in dict.fromkeys((image.canonical(SENT_SIDES), image.canonical(WIDE_SIDES), image)):
                read = Counter(word for line in read_image(sent) for word in line.text.split())
                shares.append(f"{sent.width}×{sent.height} {(read & wanted).total() / wanted.total():.0%}")
            print(f"{name}, {wanted.total()} words: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()
