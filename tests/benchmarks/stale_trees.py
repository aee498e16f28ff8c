"""How well `axis cases check` tells a stale tree from a fitting one.

The threshold was set on the bundled screens, each under its own tree and under every other's. With `real`, it
reads the captures in ../shared/data/screens, three of which are known not to match, and puts the trees of the
others over one another's pictures.

Run: .venv/bin/python -m tests.benchmarks.stale_trees [real]
"""

import sys
from dataclasses import replace
from itertools import permutations

from axis.cases.reading import lines_of
from axis.screens.saved import read_folder
from axis.screens.settling import missing_lines, missing_texts, unlisted, unpainted, unread
from tests.lab import ROOT, SHARED

MISMATCHED = ("chrome-webview-blank", "settings-wifi-mid-animation", "yelp-results-stale-tree")


def unloaded(screen):
    """The tree without what lies between its top and bottom bars."""
    height = screen.image.height
    kept = (
        each for each in screen.elements if each.bounds[1] < 0.1 * height or each.bounds[1] > 0.9 * height
    )
    return replace(screen, elements=tuple(kept))


def report(name, pairs, missing_in=missing_texts, is_stale=unread):
    counts = [missing_in(screen, lines) for screen, lines in pairs]
    shares = sorted(len(missing) / count for missing, count in counts if count)
    spread = ", ".join(f"{shares[int(at * (len(shares) - 1))]:.2f}" for at in (0, 0.01, 0.05, 0.5, 0.95, 1))
    print(
        f"{name}: {sum(bool(is_stale(*pair)) for pair in pairs)} of {len(pairs)} flagged. Missing: {spread}"
    )


def bundled_screens():
    screens = [read_folder(path.parent) for path in sorted(ROOT.glob("cases/*/*/screen.*"))]
    own = [(screen, lines_of(screen.image)) for screen in screens]
    print("The share of missing texts is given at its least, 1%, 5%, 50%, 95% and most.")
    report("Own tree", own)
    above = [(s, [line for line in lines if line.bounds[3] < 0.6 * s.image.height]) for s, lines in own]
    report("Own tree, with a keyboard over the lowest 40%", above)
    others = [(a, b, lines) for (a, _), (b, lines) in permutations(own, 2) if a.labels != b.labels]
    report("Another screen's tree", [(a, lines) for a, _, lines in others])
    same_app = [(a, lines) for a, b, lines in others if a.elements[0].package == b.elements[0].package]
    report("Another screen of the same app", same_app)
    report("Own tree, by the picture's lines", own, missing_lines, unlisted)
    report(
        "Own tree before it had loaded", [(unloaded(s), lines) for s, lines in own], missing_lines, unlisted
    )


def real_captures():
    sound = []
    for folder in sorted((SHARED / "data/screens").glob("*/")):
        screen = read_folder(folder).canonical()
        lines = lines_of(screen.image)
        missing, count = missing_texts(screen, lines)
        lacking, expected = missing_lines(screen, lines)
        verdicts = {
            "unlisted text": unlisted(screen, lines),
            "blank boxes": unpainted(screen),
            "other text": unread(screen, lines),
        }
        flags = ", ".join(name for name, found in verdicts.items() if found)
        print(
            f"{folder.name:30} texts {len(missing)}/{count}, lines {len(lacking)}/{expected}  {flags}",
            flush=True,
        )
        if folder.name not in MISMATCHED:
            sound.append((screen, lines))
    caught = []
    for (tree, _), (picture, lines) in permutations(sound, 2):
        if (tree.image.width, tree.image.height) == (picture.image.width, picture.image.height):
            screen = replace(tree, image=picture.image)
            caught.append(bool(unread(screen, lines) or unlisted(screen, lines) or unpainted(screen)))
    print(f"Another capture's tree, of the same size: {sum(caught)} of {len(caught)} flagged.")


if __name__ == "__main__":
    if "real" in sys.argv:
        real_captures()
    else:
        bundled_screens()
