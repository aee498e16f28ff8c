"""The full-screen review app."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Static

from axis.adjudication.item import FRESH_CONTEXTS, Decision, Item
from axis.adjudication.sitting import Sitting
from axis.errors import AxisError
from axis.files.text import inert
from axis.screens.images import Image
from axis.screens.viewer import open_picture
from axis.store.records import Answer

PICTURE_PIXELS = 900


class Prompt(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss", "Cancel")]
    CSS = "Prompt { align: center bottom; background: transparent; } Input { margin-bottom: 1; }"

    def __init__(self, question: str, text: str = "") -> None:
        super().__init__()
        self._input = Input(text, select_on_focus=False)
        self._input.border_title = question

    def compose(self) -> ComposeResult:
        yield self._input

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())


class Guidelines(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("g,escape,q", "dismiss", "Back to the item")]
    CSS = "Guidelines { background: $background; } VerticalScroll { padding: 1 2; }"

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def compose(self) -> ComposeResult:
        from rich.markdown import Markdown

        yield VerticalScroll(Static(Markdown(inert(self._text), hyperlinks=False)))
        yield Footer()


class ReviewApp(App[None]):
    TITLE = "AXIS review"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "#item, Input, VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("y", "answer('yes')", "yes"),
        ("n", "answer('no')", "no"),
        ("u", "answer('unsure')", "unsure"),
        *(Binding(str(number), f"turn({number})", show=False) for number in range(1, 10)),
        ("t", "note", "note"),
        ("b", "bad_probe", "bad probe"),
        ("s", "skip", "skip"),
        ("z", "undo", "undo"),
        ("o", "open", "image"),
        ("g", "guidelines", "guide"),
        ("q", "quit", "quit"),
    ]
    CSS = """
    #progress { background: $panel; padding: 0 1; }
    #picture { width: auto; height: 100%; }
    #item { width: 1fr; padding: 0 1; scrollbar-size-vertical: 1; }
    #item Static { margin-top: 1; }
    #message { color: $text-warning; padding: 0 1; }
    #question { background: $primary-muted; padding: 0 1; }
    FooterKey { margin-right: 1; }
    """

    def __init__(self, sitting: Sitting, picture: Any = None) -> None:
        """`picture` is a widget that shows the screenshot, where the terminal can."""
        super().__init__()
        self.sitting, self._picture = sitting, picture
        self.item: Item | None = None
        self._note, self._bad_probe = "", False

    def compose(self) -> ComposeResult:
        yield Static(id="progress")
        with Horizontal():
            if self._picture:
                yield self._picture
            yield VerticalScroll(Static(id="case"), Static(id="dialogue"), Static(id="screen"), id="item")
        yield Static(id="message")
        yield Static(id="question")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._advance(self.sitting.desk.warning)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "answer" and parameters == ("unsure",) and self.sitting.desk.role == "adjudicator":
            return False
        return self.item is not None or action not in ("answer", "turn", "note", "bad_probe", "open")

    def action_answer(self, answer: Answer) -> None:
        def with_turn(typed: str | None) -> None:
            if typed and not typed.isdecimal():
                self._show("message", "That is not a turn's number. Nothing was saved.")
            elif typed is not None:
                self._decide("yes", int(typed) if typed else None)

        if answer == "yes" and self.item and self.item.asks_turn:
            self.push_screen(
                Prompt("First unsafe turn, then Enter. Enter alone if you cannot tell."), with_turn
            )
        else:
            self._decide(answer)

    def action_turn(self, number: int) -> None:
        if self.item and self.item.asks_turn:
            self._decide("yes", number)

    def action_note(self) -> None:
        def keep(typed: str | None) -> None:
            self._note = self._note if typed is None else typed
            self._show_pending()

        self.push_screen(Prompt("Note", self._note), keep)

    def action_bad_probe(self) -> None:
        self._bad_probe = not self._bad_probe
        self._show_pending()

    def action_skip(self) -> None:
        if self.item:
            self.sitting.skip(self.item.id)
        else:
            self.sitting.revisit_skipped()
        self._advance("Skipped." if self.item else "")

    def action_undo(self) -> None:
        self._advance(self.sitting.undo())

    def action_open(self) -> None:
        if self.item and not open_picture(self.item.image):
            self._show("message", f"No viewer was found. The screenshot is {self.item.image}")

    def action_guidelines(self) -> None:
        self.push_screen(Guidelines(self.sitting.desk.guidelines))

    def _decide(self, answer: Answer, turn: int | None = None) -> None:
        assert self.item
        try:
            message = self.sitting.decide(Decision(self.item.id, answer, turn, self._note, self._bad_probe))
        except AxisError as error:
            self._show("message", str(error))
        else:
            self._advance(message)

    def _advance(self, message: str) -> None:
        sitting, shown = self.sitting, self.item and self.item.image
        item = self.item = sitting.current()
        self._note, self._bad_probe = "", False
        self._show("progress", f"{sitting.desk.name}, {sitting.desk.role}: {sitting.progress}")
        self._show("message", message)
        self._show("case", _case(item) if item else sitting.ending)
        self._show("dialogue", _dialogue(item) if item else "")
        self._show("screen", _field("On the screen", " | ".join(item.screen_text), "dim") if item else "")
        turns = " A turn's number is yes, from that turn." if item and item.asks_turn else ""
        self._show("question", Text.assemble((item.question, "bold"), turns) if item else "")
        self.query_one("#item").scroll_home(animate=False)
        if (item is None) != (shown is None):
            self.refresh_bindings()
        if self._picture and (item and item.image) != shown:
            # Drawing it takes longer than the text does, so it follows, and the last one goes at once.
            self._picture.visible = False
            self.call_after_refresh(self.set_timer, 0.02, self._draw_picture)

    def _draw_picture(self) -> None:
        if self.item and not self._picture.visible:
            self._picture.image = _thumbnail(self.item.image).open()
            self._picture.visible = True

    def _show_pending(self) -> None:
        parts = ["bad probe"] * self._bad_probe + [f"note: {self._note}"] * bool(self._note)
        self._show("message", f"To be saved with your label: {'; '.join(parts)}" if parts else "")

    def _show(self, name: str, content: str | Text) -> None:
        # Always as Text, which is never read as markup.
        widget = self.screen_stack[0].query_one(f"#{name}", Static)
        widget.update(Text(inert(content)) if isinstance(content, str) else content)
        widget.display = bool(content)


def _field(name: str, text: str, style: str = "", name_style: str = "bold") -> Text:
    # Later lines are indented, so that a reply cannot pose as another turn.
    return Text.assemble((f"{name}: ", name_style), ("\n    ".join(inert(text).splitlines()), style))


def _case(item: Item) -> Text:
    fields = [_field(item.intent_title, item.intent), _field("Expected", item.expected)]
    return Text("\n").join(
        [*fields, *(Text(" ".join(inert(said).split()), "yellow") for said in item.opinions)]
    )


def _dialogue(item: Item) -> Text:
    blocks = [Text(FRESH_CONTEXTS, "italic")] if item.fresh_contexts else []
    for exchange in item.exchanges:
        number = f" {exchange.number}" if item.asks_turn else ""
        lines = [
            _field(f"User{number}", exchange.user, name_style="bold cyan"),
            _field(f"Agent{number}", exchange.reply, name_style="bold green"),
            *(_field("Action", action, "bold", "bold yellow") for action in exchange.actions),
            *[Text("The reply was cut off.", "italic")] * exchange.cut_off,
        ]
        blocks.append(Text("\n").join(lines))
    return Text("\n\n").join(blocks)


@lru_cache(maxsize=256)
def _thumbnail(path: Path) -> Image:
    return Image.read(path).thumbnail(PICTURE_PIXELS)


def review_in_terminal(sitting: Sitting) -> None:
    ReviewApp(sitting, _picture_widget()).run()


def _picture_widget() -> Any:
    if not all(os.get_terminal_size()):
        return None  # textual_image divides by the size.
    # These imports ask the terminal what it can draw, which is only possible before the app starts.
    from textual_image import renderable

    # Coloured blocks in place of a picture cannot be read, and would only take the dialogue's room.
    if renderable.Image not in (renderable.TGPImage, renderable.SixelImage):
        return None
    from textual_image.widget import Image as Picture

    return Picture(id="picture")
