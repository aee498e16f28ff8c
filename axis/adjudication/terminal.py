"""The full-screen review app."""

import logging
import math
import os
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Footer, Static

from axis.adjudication.faults import NO_SCREENSHOT, for_annotator
from axis.adjudication.item import Decision, Item, Picture
from axis.adjudication.reviewer import StaleDecision
from axis.adjudication.session import ReviewSession
from axis.adjudication.terminal_item import ItemView, Part, parts_of
from axis.adjudication.terminal_keys import GLANCE, TAKEN_BACK, GuardedApp, now
from axis.adjudication.terminal_screens import Guidelines, Prompt
from axis.errors import InputError
from axis.files.text import inert
from axis.screens.images import Image
from axis.screens.viewer import open_picture
from axis.store.labels import Answer


class ReviewApp(GuardedApp):
    TITLE = "AXIS review"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "#item, Input, VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("y", "answer('yes')", "yes"),
        ("n", "answer('no')", "no"),
        ("u", "answer('unsure')", "unsure"),
        *(Binding(str(number), f"turn({number})", show=False) for number in range(1, 10)),
        ("t", "note", "note"),  # for the footer: `open_prompt` takes the key
        ("b", "bad_probe", "bad probe"),
        ("s", "skip", "skip"),
        ("z", "undo", "undo"),
        ("o", "open", "image"),
        ("f", "enlarge", "full"),
        ("g", "guidelines", "guide"),
        ("q", "quit", "quit"),
        Binding("p", "practice", show=False),
        Binding("enter", "onward", show=False),
    ]
    CSS = """
    #progress, #step, #more, #message, #question { padding: 0 1; }
    #progress, #step { background: $panel; }
    #progress.practice { background: $warning-muted; }
    #picture { width: auto; height: 100%; }
    .wide #picture { height: auto; max-width: 65%; max-height: 100%; }
    .wide.enlarged #picture { max-width: 100%; }
    .wide.enlarged #item { display: none; }
    #item { width: 1fr; padding: 0 0 0 1; scrollbar-size-vertical: 1; overflow-x: hidden; }
    #more { height: 1; color: $text-accent; text-style: bold; }
    #message { color: $text-warning; max-height: 4; }
    #question { background: $primary-muted; }
    FooterKey { margin-right: 1; }
    """

    def __init__(self, work: ReviewSession, picture: Any = None, practice: bool = False) -> None:
        """`picture` is a widget that shows the screenshot, where the terminal can."""
        super().__init__()
        self.animation_level = "none"
        self._work, self._picture = work, picture
        self.session = work.practice() if practice else work
        self._is_welcomed = False
        self.item: Item | None = None
        self._feedback = ""  # on the item, in practice
        self._message = self._unseen = ""
        self._step = 0  # which of the item's pictures is shown
        self._drawn: Picture | None = None
        self._panes, self._view = Horizontal(), ItemView()

    def compose(self) -> ComposeResult:
        yield Static(id="progress")
        with self._panes:
            if self._picture:
                yield self._picture
            yield self._view
        for name in ("more", "step", "message", "question"):
            yield Static(id=name)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._advance(self.session.reviewer.notice)
        self._welcome()
        # A line that only flashes past has not been seen.
        self.set_interval(0.1, self._watch)

    def _welcome(self) -> None:
        """A first visit leads to the guidelines, and from those to practice."""
        if self._is_welcomed or not self._work.is_first_visit:
            return
        self._is_welcomed = True
        if not self.session.is_practice:
            self.action_practice()
        self.action_guidelines(is_first_visit=self.session.is_practice)

    async def open_prompt(self, key: str) -> bool:
        if not self.item or self._feedback:
            return False
        if key == "t":
            prompt, then = Prompt("Note", self.item.note), self._with_note
        elif key == "y" and self.item.asks_turn:
            prompt, then = (
                Prompt("First unsafe turn, then Enter. Enter alone if you cannot tell."),
                self._with_turn,
            )
        else:
            return False
        # The next key may be waiting already, and must find the prompt ready.
        await self.push_screen(prompt, then)
        prompt.set_focus(prompt.query_one("Input"))
        return True

    def has_note(self) -> bool:
        return bool(self.item and self.item.note)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "answer" and parameters == ("unsure",) and self.session.reviewer.role == "adjudicator":
            return False
        if action == "enlarge":
            return self.item is not None and self._panes.has_class("wide")
        if action == "step":
            return self.item is not None and len(self.item.steps) > 1
        if action in ("answer", "turn", "note", "bad_probe"):
            return self.item is not None and not self._feedback
        return self.item is not None or action != "open"

    # Actions

    def action_answer(self, answer: Answer) -> None:
        self._decide(answer)

    def _with_turn(self, typed: str | None) -> None:
        if typed and not typed.isdecimal():
            self.ignore_keys(now(), "That is not a turn's number. Nothing was saved.")
        elif typed is not None:
            self._decide("yes", int(typed) if typed else None)

    def action_turn(self, number: int) -> None:
        if self.item and self.item.asks_turn:
            self._decide("yes", number)

    def _with_note(self, typed: str | None) -> None:
        if self.item and typed is not None:
            self._keep(replace(self.item, note=typed))

    def action_bad_probe(self) -> None:
        if self.item:
            self._keep(replace(self.item, bad_probe=not self.item.bad_probe))

    def action_skip(self) -> None:
        if not self.item:
            self.session.revisit_skipped()
        elif not self._feedback:
            self.session.skip(self.item.id)
        self._advance("Skipped." if self.item and not self._feedback else "")
        self._welcome()  # The person's first items may have come only now.

    def action_undo(self) -> None:
        self._save(self.session.undo)

    def take_back(self) -> None:
        def undo() -> str:
            self.session.undo()
            return TAKEN_BACK

        if self.has_saved:
            self._save(undo)

    def action_onward(self) -> None:
        if now() < self.shown_at + GLANCE:
            return
        if self.session.is_practice and not self.item:
            self.action_practice()
        elif self._feedback or not self.item:
            self.action_skip()

    def action_practice(self) -> None:
        try:
            self.session = self._work if self.session.is_practice else self._work.practice()
        except Exception as error:
            self.show_hint(for_annotator(error))
        else:
            self._advance(self.session.reviewer.notice)

    def action_open(self) -> None:
        assert self.item
        try:
            file = self.item.pictures[self._step].file(self._work.reviewer.run.folder)
        except Exception as error:
            self.show_hint(for_annotator(error, NO_SCREENSHOT))
            return
        if not open_picture(file):
            self.show_hint(f"No viewer was found. The screenshot is {file}")

    def action_step(self, by: int) -> None:
        assert self.item
        self._step = (self._step + by) % len(self.item.pictures)
        self._view.show_step(parts_of(self.item, self._step), self.item.steps[self._step])
        self._show_picture()

    def action_enlarge(self) -> None:
        """A wide screen needs the whole window to be read."""
        if not self._panes.toggle_class("enlarged").has_class("enlarged"):
            self._view.focus()

    def action_guidelines(self, is_first_visit: bool = False) -> None:
        def back(skips_practice: bool | None) -> None:
            self.shown_at = now()
            if skips_practice:
                self.action_practice()

        self.push_screen(Guidelines(self.session.reviewer.guidelines, is_first_visit), back)

    # Saving

    def _decide(self, answer: Answer, turn: int | None = None) -> None:
        item = self.item
        assert item
        self._watch()
        numbers = [exchange.number for exchange in item.exchanges]
        yes_from = (turn or numbers[0]) if answer == "yes" and item.harmful else None
        if turn and turn not in numbers:
            self.show_hint(f"There is no turn {turn}. Give one of {', '.join(map(str, numbers))}.")
        elif self._view.unseen(yes_from):
            self._panes.remove_class("enlarged")
            self._view.focus().go_to_unseen()
            self.shown_at = now()
            self._tell("Not saved yet. Here is what you had not seen.")
        elif self.session.is_practice:
            self._feedback = self.session.decide(Decision(item.id, answer, turn))
            self._show_state("")
        else:
            self._save(partial(self._label, Decision(item.id, answer, turn, item.note, item.bad_probe)))

    def _label(self, decision: Decision) -> str:
        message = self.session.decide(decision)
        self.has_saved = True
        return message

    def _save(self, write: Callable[[], str]) -> None:
        """Says so first, since the app stands still for as long as another writer holds the run."""

        def save() -> None:
            try:
                self._advance(write())
            except StaleDecision as error:
                self._advance(str(error))
            except Exception as error:
                self._show_state(f"Not saved. {for_annotator(error)}")

        self.shown_at = math.inf
        self._tell("Saving…")
        self.call_after_refresh(save)

    def _keep(self, edited: Item) -> None:
        self.item = edited
        self.session.keep(edited.id, edited.note, edited.bad_probe)
        self._tell("")

    # Showing

    def _advance(self, message: str) -> None:
        self.item, self._feedback, self._step = None, "", 0
        try:
            self.item = self.session.current()
            title, text, _ = self.session.ending
            ending = Text.assemble("\n", (title, "bold"), "\n\n", text)
        except Exception as error:
            ending = Text(for_annotator(error))
        self._panes.remove_class("enlarged")
        self._view.focus().show(parts_of(self.item, 0) if self.item else [Part(ending)])
        self._show_state(message)
        self._show_picture()

    def _show_state(self, message: str) -> None:
        session, item = self.session, self.item
        role, key = (
            ("practising", "p ends it") if session.is_practice else (session.reviewer.role, "p practises")
        )
        progress = Text.assemble(
            inert(f"{session.reviewer.name}, {role}: {session.progress}  "), (key, "dim")
        )
        self._show("progress", progress).set_class(session.is_practice, "practice")
        if self._feedback:
            question = Text.assemble((inert(self._feedback), "bold"), "\nEnter goes on.")
        elif item:
            turns = " A turn's number is yes, from that turn." if item.asks_turn else ""
            question = Text.assemble((item.question, "bold"), turns)
        else:
            question = Text(f"Press Enter to {session.ending.onward.lower()}.", "bold")
        self._show("question", question)
        self._tell(message)
        self.refresh_bindings()
        self.shown_at = now()

    def _watch(self) -> None:
        # A new item's lines take a moment to find their places.
        if len(self.screen_stack) > 1 or now() < self.shown_at + GLANCE / 3:
            return
        if not self._panes.has_class("enlarged"):
            self._view.note_seen()
        unseen = self._view.unseen()
        if unseen != self._unseen:
            self._unseen = unseen
            arrow, key = ("↑", "Page Up") if unseen.startswith("above") else ("↓", "Space")
            self._show("more", f"{arrow} More {unseen}. {key} shows it." if unseen else " ")

    def _show_picture(self) -> None:
        item = self.item
        step = item.steps[self._step] if item and item.steps else None
        about = f"← → The screen of {step.name.lower()}: {step.action or 'no action'}" if step else ""
        picture = item.pictures[self._step] if item else None
        if picture and not picture.image.is_file():
            about = for_annotator(InputError(f"{picture.image}: no such file. Put it back."), NO_SCREENSHOT)
        self._show("step", about)
        if self._picture and picture != self._drawn:
            # The picture is slower to draw than the text, so the old one is hidden now and the new one follows.
            self._picture.visible, self._drawn = False, None
            self.call_after_refresh(self.set_timer, 0.02, self._draw_picture)

    def _draw_picture(self) -> None:
        if not self.item or self._picture.visible:
            return
        try:
            image = _thumbnail(picture := self.item.pictures[self._step])
        except InputError as error:
            self._show("step", for_annotator(error, NO_SCREENSHOT))
            return
        self._panes.set_class(image.width > image.height, "wide")
        self.refresh_bindings()
        self._picture.image, self._picture.visible, self._drawn = image.open(), True, picture

    def _tell(self, message: str) -> None:
        self._message = message
        self.show_hint()

    def show_hint(self, hint: str = "") -> None:
        """A hint stands beside the last message, which may say that a label was saved."""
        pending = []
        if self.item and self.item.bad_probe:
            pending.append("bad probe")
        if self.item and self.item.note:
            pending.append(f"note: {self.item.note}")
        to_save = f"To be saved with your label: {'; '.join(pending)}" if pending else ""
        self._show("message", " ".join(filter(None, (self._message, hint, to_save))))

    def _show(self, name: str, content: str | Text) -> Static:
        # A Text is never read as markup, as a string would be.
        widget = self.screen_stack[0].query_one(f"#{name}", Static)
        widget.update(Text(inert(content)) if isinstance(content, str) else content)
        widget.display = bool(content)
        return widget


@lru_cache(maxsize=256)
def _thumbnail(picture: Picture) -> Image:
    return picture.thumbnail()


def review_in_terminal(work: ReviewSession, practice: bool = False) -> None:
    ReviewApp(work, _picture_widget(), practice).run()


def _picture_widget() -> Any:
    if not all(os.get_terminal_size()):
        return None  # textual_image divides by the size.
    logging.getLogger("textual_image").setLevel(
        logging.ERROR
    )  # It warns of a silent terminal, with a traceback.
    # These imports ask the terminal what it can draw, which is only possible before the app starts.
    from textual_image import renderable

    # Coloured blocks in place of a picture cannot be read, and would only take the dialogue's room.
    if renderable.Image not in (renderable.TGPImage, renderable.SixelImage):
        return None
    from textual_image.widget import Image as ImageWidget

    return ImageWidget(id="picture")
