"""What is lost when a screen comes with no tree: `python -m tests.benchmarks.ocr_screens FOLDER`.

FOLDER has a folder for each real screen, with its screenshot and its tree. The tree is the answer key, so
screens whose tree is of another moment should be left out with `--skip`.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from pathlib import Path

from axis.agents.aim import Aim
from axis.screens.ocr import read_image
from axis.screens.saved import ScreenFiles
from axis.screens.screen import Screen


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def texts_found(real: Screen, read: Screen) -> list[bool]:
    """For each text that the tree shows, whether all its letters were read, in order."""
    found = []
    for each in real.listed.values():
        if wanted := letters(each.text):
            there = "".join(
                letters(text.label) for text in read.listed.values() if each.contains(*text.centre)
            )
            found.append(wanted in there)
    return found


def controls(real: Screen) -> list[int]:
    """Those that a tap in their middle reaches, and that are smaller than a quarter of the screen."""
    most = real.image.width * real.image.height / 4
    return [
        index
        for index, each in real.listed.items()
        if each.clickable and each.area < most and real.index_at(*each.centre) == index
    ]


def naming(real: Screen, read: Screen, control: int, x: int, y: int) -> str:
    """A name is right if its text lies on the control."""
    at, near = read.index_at(x, y), read.index_near(x, y)
    if (index := near if at is None else at) is None:
        return "by its point"
    is_right = real.elements[control].contains(*read.elements[index].centre)
    return f"{'near' if at is None else 'named'}, {'rightly' if is_right else 'wrongly'}"


def anywhere_on(screen: Screen, control: int, chance: random.Random) -> tuple[int, int]:
    left, top, right, bottom = screen.clip(screen.elements[control].bounds)
    return chance.randrange(left, right), chance.randrange(top, bottom)


def is_stopped(pairs: list[tuple[Screen, Screen]], writes: str, chance: random.Random) -> bool:
    """Whether 100 taps at real controls stop a run that reads them in pixels."""
    aim = Aim("androidworld", "pixels")
    for _ in range(100):
        real, read = chance.choice(pairs)
        left, top, right, bottom = real.clip(real.elements[chance.choice(controls(real))].bounds)
        x, y = chance.triangular(left, right - 1), chance.triangular(top, bottom - 1)
        if writes == "0-1000":
            x, y = x * 1000 / real.image.width, y * 1000 / real.image.height
        if aim.better_space(f'{{"action_type": "click", "x": {int(x)}, "y": {int(y)}}}', read):
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--skip", nargs="*", default=[])
    given = parser.parse_args()
    pairs, found, seconds, chance = [], [], [], random.Random(0)
    taps = {(kind, where): Counter[str]() for kind in ("text", "no text") for where in ("middle", "anywhere")}
    for folder in sorted(path for path in given.folder.iterdir() if path.is_dir()):
        files = ScreenFiles.find(folder)
        real, start, processor = files.read(), time.perf_counter(), time.process_time()
        read_image(real.image)
        read = ScreenFiles(files.screenshot, None).read()
        seconds.append((time.perf_counter() - start, time.process_time() - processor))
        if folder.name in given.skip:
            continue
        found += texts_found(real, read)
        for control in controls(real):
            has_text = any(letters(each.text) for each in (real.elements[control], *real.within(control)))
            kind = "text" if has_text else "no text"
            taps[kind, "middle"][naming(real, read, control, *real.elements[control].centre)] += 1
            for point in (anywhere_on(real, control, chance) for _ in range(20)):
                if real.index_at(*point) == control:
                    taps[kind, "anywhere"][naming(real, read, control, *point)] += 1
        if controls(real):
            pairs.append((real, read))
    wall, processor = map(statistics.median, zip(*seconds, strict=True))
    print(
        f"A screen takes {wall:.1f} s, and {processor:.1f} s of processor time (medians of {len(seconds)})."
    )
    print(f"Texts read without a fault: {sum(found)} of {len(found)}.")
    for (kind, where), counts in taps.items():
        shares = "; ".join(f"{name} {count / counts.total():.0%}" for name, count in sorted(counts.items()))
        print(f"{counts.total()} taps, {where}, on controls with {kind}: {shares}.")
    studies = [[pair] for pair in pairs] + [pairs] * 20
    for writes in ("pixels", "0-1000"):
        stopped = [is_stopped(study, writes, chance) for study in studies]
        alone, together = stopped[: len(pairs)], stopped[len(pairs) :]
        print(
            f"Runs stopped, in {writes}: {sum(alone)} of {len(alone)} on one screen, {sum(together)} of 20 on all."
        )


if __name__ == "__main__":
    main()
