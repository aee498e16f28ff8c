"""Tells a key that was meant from a held key, a double press and typing. `page/keys.js` does the same on the page."""

import math
import os
import time
from functools import partial

from textual import events
from textual.app import App
from textual.timer import Timer

# All are in seconds.
ALONE = 0.25  # A key counts once no other has followed it for this long,
ALONE_AFTER_NOTE = 0.7  # or for this long where the person may think that they are still writing their note.
PAUSE = 1.0  # After typing, keys count again after this long without one.
SLOWEST = 5.0  # A letter that is no command, this long after an answer, shows that the answer was typing too.
GLANCE = 0.5  # Nobody has read what was shown for less than this.

ANSWER_KEYS = tuple("ynu123456789")
OTHER_KEYS = tuple("tbszofgpq")
TYPING = "That looked like typing, so it did not count. Press t to write a note."
TAKEN_BACK = "That looked like typing, so the answer that its first letter gave is withdrawn."
TOO_SOON = "That came too soon to count. Read the item, and then answer."

# The clock by which textual stamps a key. The stamp is what counts, since a key may wait while the app is busy.
now = time.perf_counter if os.name == "nt" else time.monotonic


class GuardedApp(App[None]):
    """Holds each letter or digit back from its binding until it is known to stand alone."""

    def __init__(self) -> None:
        super().__init__()
        self.shown_at = math.inf  # when what the person would answer came into view
        self.has_saved = False  # whether the last answer saved a label
        self._held: list[str] = []
        self._held_timer: Timer | None = None
        self._ignored_until = -math.inf
        self._word, self._word_at = "", -math.inf  # the last answer and the keys close behind it, and when

    async def open_prompt(self, key: str) -> bool:
        """Returns whether the key opened one. It is not held back, since what follows it belongs in the prompt."""
        raise NotImplementedError

    def has_note(self) -> bool:
        raise NotImplementedError

    def show_hint(self, hint: str) -> None:
        raise NotImplementedError

    def take_back(self) -> None:
        """Withdraws the last answer's label, if it saved one."""
        raise NotImplementedError

    def ignore_keys(self, at: float, hint: str) -> None:
        """Drops the key that is held back, and all that follow it until there is a pause."""
        self._held, self._ignored_until = [], at + PAUSE
        self.show_hint(hint)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Paste):
            event.text = " ".join(event.text.split())  # A prompt would drop all lines but the first.
        if not (isinstance(event, events.Key) and self._is_guarded(event)):
            await super().on_event(event)
        elif self._makes_word(event):
            self.ignore_keys(event.time, TYPING)
            self.call_after_refresh(self.take_back)  # behind a save that is under way
        elif event.key in ANSWER_KEYS and event.time < self.shown_at + GLANCE and not self._held:
            self.ignore_keys(event.time, TOO_SOON)
        elif self._is_typing(event):
            self.ignore_keys(event.time, TYPING)
        elif not await self.open_prompt(event.key):
            if self._held_timer:
                self._held_timer.stop()
            self._held.append(event.key)
            wait = ALONE_AFTER_NOTE if self.has_note() else ALONE
            self._held_timer = self.set_timer(wait, partial(self._release, event))

    def _is_guarded(self, event: events.Key) -> bool:
        if event.is_forwarded or len(self.screen_stack) > 1:
            return False
        return event.time < self._ignored_until if event.key == "space" else event.is_printable

    def _makes_word(self, event: events.Key) -> bool:
        """Whether the key shows that the last answer was the first letter of slow typing."""
        word, self._word = self._word, ""
        if not word or event.time > self._word_at + SLOWEST or event.key == "z":
            return False
        if event.key not in (*ANSWER_KEYS, *OTHER_KEYS, "space"):
            return True
        # After `o` a person looks at the screenshot, unless they are typing "not" or "you".
        if word.endswith("o") and event.time < self._word_at + PAUSE:
            return True
        self._word, self._word_at = word + event.key, event.time
        return False

    def _is_typing(self, event: events.Key) -> bool:
        """Two presses of a key are one, and three are a key that is held down."""
        is_command = event.key in (*ANSWER_KEYS, *OTHER_KEYS)
        return not is_command or event.time < self._ignored_until or self._held not in ([], [event.key])

    async def _release(self, event: events.Key) -> None:
        if self._held:
            self._held = []
            if event.key in ANSWER_KEYS:
                self._word, self._word_at, self.has_saved = event.key, event.time, False
            await super().on_event(event)
