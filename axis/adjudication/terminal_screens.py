"""What the terminal app shows over an item: a question, or the guidelines."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from axis.files.text import inert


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


class Guidelines(ModalScreen[bool]):
    """Its result is whether the person, on their first visit, chose to skip the practice."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,g,escape,q", "dismiss(False)"),
        Binding("p", "skip_practice"),
        Binding("space", "page"),
    ]
    CSS = """
    Guidelines { background: $background; }
    VerticalScroll { padding: 0 2; }
    #keys { background: $primary-muted; padding: 0 1; }
    """

    def __init__(self, text: str, is_first_visit: bool = False) -> None:
        super().__init__()
        self._text, self._is_first_visit = text, is_first_visit

    def compose(self) -> ComposeResult:
        from rich.markdown import Markdown

        yield VerticalScroll(Static(Markdown(inert(self._text), hyperlinks=False)))
        onward = "Enter starts the practice, and p skips it." if self._is_first_visit else "Enter goes back."
        yield Static(f"Space reads on. {onward}", id="keys")

    def action_page(self) -> None:
        self.query_one(VerticalScroll).scroll_page_down(animate=False)

    def action_skip_practice(self) -> None:
        if self._is_first_visit:
            self.dismiss(True)
