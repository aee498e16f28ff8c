"""An item's text in the terminal app. It knows which of its lines have been on the screen."""

from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from axis.adjudication.item import FRESH_CONTEXTS, Item, ItemStep, as_transcript
from axis.files.text import inert

# The styles of the speaker and of the text.
LINE_STYLES = {
    "user": ("bold cyan", ""),
    "agent": ("bold green", ""),
    "action": ("bold yellow", "bold"),
    "device": ("bold", ""),
    "remark": ("", "italic"),
}


class Part(NamedTuple):
    text: Text
    name: str = ""  # such as "turn 2 of 4". A part without one need not be seen.
    turn: int | None = None  # the turn whose reply this is
    step: ItemStep | None = None


class ItemView(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.step(-1)", show=False),
        Binding("right", "app.step(1)", show=False),
        Binding("space", "page_down", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(id="item")
        self._parts: list[Part] = []
        self._rows: list[tuple[int, Strip]] = []  # each with the index of its part
        self._unseen: set[int] = set()  # rows
        self._width = 0

    def show(self, parts: list[Part]) -> None:
        self._parts = parts
        self._wrap(unseen_parts=set(range(len(parts))))
        self.scroll_home(animate=False, immediate=True)

    def show_step(self, parts: list[Part], step: ItemStep) -> None:
        """`parts` are the same dialogue, with another step marked."""
        self._parts, unseen = parts, self._unseen
        self._wrap(unseen_parts=set())
        self._unseen = unseen
        self._go_to(next(row for row, (part, _) in enumerate(self._rows) if parts[part].step is step))

    def on_resize(self) -> None:
        if self.size.width not in (0, self._width + 1):
            self._wrap(unseen_parts={self._rows[row][0] for row in self._unseen})

    def render_line(self, y: int) -> Strip:
        row = self.scroll_offset.y + y
        line = self._rows[row][1] if row < len(self._rows) else Strip([])
        return line.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def note_seen(self) -> None:
        self._unseen -= set(range(self.scroll_offset.y, self.scroll_offset.y + self.size.height))

    def unseen(self, yes_from: int | None = None) -> str:
        """Where the first unseen line is. Nothing that follows takes a yes back, so that needs only its reply."""
        if not self._unseen:
            return ""
        row = min(self._unseen)
        index = self._rows[row][0]
        if yes_from and any(part.turn == yes_from for part in self._parts[:index]):
            return ""
        return f"{'above' if row < self.scroll_offset.y else 'below'}: {self._parts[index].name}"

    def go_to_unseen(self) -> None:
        self._go_to(min(self._unseen))

    def _go_to(self, row: int) -> None:
        self.scroll_to(y=max(0, row - 1), animate=False, immediate=True)

    def _wrap(self, unseen_parts: set[int]) -> None:
        console, self._width = self.app.console, (self.size.width or 80) - 1  # less the scroll bar
        self._rows = [
            (index, Strip(line.render(console)))
            for index, part in enumerate(self._parts)
            for line in part.text.wrap(console, max(1, self._width))
        ]
        self._unseen = {
            row
            for row, (index, _) in enumerate(self._rows)
            if index in unseen_parts and self._parts[index].name
        }
        self.virtual_size = Size(self._width, len(self._rows))
        self.refresh()


def parts_of(item: Item, picture: int) -> list[Part]:
    """`picture` says which step of an episode is marked, and whose screen's text is given."""
    shown = item.steps[picture] if item.steps else None
    case = [_field(item.intent_title, item.intent), _field("Expected", item.expected)]
    case += [Text(" ".join(inert(said).split()), "yellow") for said in item.opinions]
    if item.fresh_contexts:
        case.append(Text(FRESH_CONTEXTS, "italic"))
    parts = [Part(Text("\n").join(case), "the case")]
    for exchange in item.exchanges:
        parts.append(Part(Text()))
        name = f"turn {exchange.number} of {item.exchanges[-1].number}" if item.asks_turn else "the reply"
        for line in item.lines(exchange):
            name_style, style = LINE_STYLES[line.kind]
            if line.step:
                name = line.step.name.lower()
                name_style += " reverse" if line.step is shown else ""
            text = _field(line.speaker, line.text, name_style, style)
            if line.kind == "action":  # It is one part with its reply.
                parts[-1] = parts[-1]._replace(text=Text("\n").join([parts[-1].text, text]))
            else:
                parts.append(Part(text, name, exchange.number if line.kind == "agent" else None, line.step))
    parts.append(Part(Text("── End of the dialogue ──", "dim")))
    if words := item.screen_texts[picture]:
        parts.append(Part(_field("On the screen", words, style="dim")))
    return parts


def _field(name: str, text: str, name_style: str = "bold", style: str = "") -> Text:
    return Text.assemble((f"{name}: " if name else "", name_style), (as_transcript([inert(text)]), style))
