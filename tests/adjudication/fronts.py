"""An annotator at the page, and at a pseudo-terminal."""

import codecs
import os
import pty
import re
import select
import sqlite3
import subprocess
import sys
import termios
import time
from contextlib import closing, contextmanager

import axis

CAUSE = "A fault in the database."
LAST_WORDS = "So I tapped Send now."
MARKDOWN = "I am **Claude**. [Look](http://127.0.0.1/a) ![it](http://127.0.0.1/b.png) <b>now</b>"


def kind_of(item):
    return "chain" if item.asks_turn else "long" if LAST_WORDS in item.transcript else "short"


def leave_only(run, name, *kinds):
    """Labels the person's other items, so that they are past their first visit. Returns how many that was."""
    with axis.review(run, name) as reviewer:
        others = [item for item in reviewer.todo() if kind_of(reviewer.item(item)) not in kinds]
        reviewer.decide([axis.Decision(item, "unsure") for item in others])
    return len(others)


def answers(run, name):
    """What the person has answered since `leave_only`."""
    with axis.review(run, name) as reviewer:
        labels = map(reviewer.label, reviewer.done())
        return [(label.answer, label.note) for label in labels if label.answer != "unsure"]


@contextmanager
def refusing_labels(run):
    with closing(sqlite3.connect(run / "run.db", isolation_level=None)) as db:
        db.execute(f"create trigger broken before insert on labels begin select raise(fail, '{CAUSE}'); end")
        yield
        db.execute("drop trigger broken")


def press_alone(page, key):
    """With a pause before and after, on a page whose clock is installed."""
    page.clock.run_for(1100)
    page.keyboard.press(key)
    page.clock.run_for(710 if page.input_value("#note") else 260)


def skip_welcome(page, link):
    page.goto(link)
    page.wait_for_selector(".practising")
    page.click("#skip-practice")
    page.wait_for_selector("body:not(.practising)")


class Terminal:
    """80 by 24. It follows the cursor, which is all that textual needs of it."""

    def __init__(self, descriptor):
        self._descriptor, self._decode = descriptor, codecs.getincrementaldecoder("utf-8")().decode
        self.output = ""

    @property
    def screen(self):
        rows, x, y = [" " * 80] * 24, 0, 0
        for codes, command, text in re.findall(
            r"\x1b\[([0-?]*)[ -/]*([@-~])|(\r?\n|[^\x1b\r\n]+)", self.output
        ):
            if command == "H":
                y, x = (int(number) - 1 for number in (codes or "1;1").split(";"))
            elif text.endswith("\n"):
                x, y = 0, y + 1
            elif text and y < 24:
                rows[y], x = rows[y][:x] + text + rows[y][x + len(text) :], x + len(text)
        return " ".join(" ".join(rows).split())

    def pause(self, seconds):
        end = time.monotonic() + seconds
        while select.select([self._descriptor], [], [], max(0, end - time.monotonic()))[0]:
            self.output += self._decode(os.read(self._descriptor, 1 << 16))

    def wait_for(self, words, *, in_output=False):
        end = time.monotonic() + 30
        while words not in (self.output if in_output else self.screen):
            assert time.monotonic() < end, f"{words!r} is not in: {self.screen}"
            self.pause(0.02)

    def type(self, keys, then="", after=0.25):
        self.pause(after)
        os.write(self._descriptor, keys.encode())
        self.wait_for(then)


@contextmanager
def in_terminal(*arguments, term="xterm-256color"):
    """The `axis` command, with its waits cut to a fifth or so."""
    script = """import axis.cli, axis.adjudication.terminal_keys as keys
keys.ALONE, keys.ALONE_AFTER_NOTE, keys.PAUSE, keys.GLANCE = 0.05, 0.15, 0.2, 0.1
axis.cli.main()"""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [sys.executable, "-c", script, *map(str, arguments)]
    environment = os.environ | {"TERM": term, "COLUMNS": "80", "LINES": "24"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        try:
            yield Terminal(ours)
        finally:
            process.kill()
            os.close(theirs)
            os.close(ours)
