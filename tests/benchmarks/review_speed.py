"""How long `axis review` takes to open and to show the next item, in a real pseudo-terminal, on 15,000 units.

Run: .venv/bin/python -m tests.benchmarks.review_speed
"""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.large_run import make_run

# What a terminal answers when asked whether it draws sixels or kitty's graphics, and for its cell size.
TERMINALS = {
    "text only": {b"\x1b[c": b"\x1b[?62;22c", b"\x1b[16t": b"\x1b[6;20;10t"},
    "sixel": {b"\x1b[c": b"\x1b[?62;4;22c", b"\x1b[16t": b"\x1b[6;20;10t"},
    "kitty": {b"\x1b[c": b"\x1b[?62;22c", b"\x1b[16t": b"\x1b[6;20;10t", b"a=q": b"\x1b_Gi=1;OK\x1b\\"},
}


def wait_for(terminal, text, answers):
    seen = b""
    while text not in seen:
        try:
            seen += (new := os.read(terminal, 1 << 20))
        except OSError:
            sys.exit(f"The app ended:\n{seen[-2000:].decode(errors='replace')}")
        for question, answer in answers.items():
            if question in new:
                os.write(terminal, answer)


def sit(run, name, answers):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (60, 140))
    environment = os.environ | {"TERM": "xterm-256color"}
    command = [sys.executable, "-m", "axis", "review", run, "--annotator", name]
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as app:
        os.close(theirs)
        try:
            wait_for(ours, b"skips it", answers)
            opening, steps = time.perf_counter() - start, []
            os.write(ours, b"p")
            for done in range(1, 41):
                end = time.perf_counter() + 0.8  # a very quick reader
                while select.select([ours], [], [], max(0, end - time.perf_counter()))[0]:
                    os.read(ours, 1 << 20)
                start = time.perf_counter()
                os.write(ours, b"n")
                wait_for(ours, f"{done} done".encode(), {})
                steps.append(1000 * (time.perf_counter() - start))
        finally:
            app.kill()
    return (
        f"opens in {opening:.2f} s; the next item takes {median(steps):.0f} ms, and at most {max(steps):.0f}"
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        print(f"{make_run(Path(folder), 15_000):,} units")
        for name, answers in TERMINALS.items():
            print(f"{name}: {sit(folder, name, answers)}", flush=True)


if __name__ == "__main__":
    main()
