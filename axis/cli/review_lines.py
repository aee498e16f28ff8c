"""Review by line prompts, for where there is no terminal to draw on."""

from axis.adjudication.desk import Decision, Desk
from axis.adjudication.item import Item
from axis.cli.console import ask, say
from axis.errors import counted
from axis.store.records import Answer

ANSWERS: dict[str, Answer] = {
    "y": "yes",
    "yes": "yes",
    "n": "no",
    "no": "no",
    "u": "unsure",
    "unsure": "unsure",
}


def review_by_lines(desk: Desk) -> None:
    todo, labelled = desk.todo(), 0
    for position, item in enumerate(map(desk.item, todo), 1):
        say(f"\n--- Item {position:,} of {len(todo):,} ---")
        _show(item)
        while (
            typed := ask(f"{item.question} [y]es, [n]o, [u]nsure, [s]kip, [g]uidelines, [q]uit: ")
        ) is not None:
            typed = typed.lower()
            if typed in (*ANSWERS, "s", "q"):
                break
            say(desk.guidelines if typed == "g" else "Type one of y, n, u, s, g and q.")
        if typed in (None, "q"):
            break
        if answer := ANSWERS.get(typed or ""):
            desk.decide(
                [Decision(item.id, answer, _turn(item) if answer == "yes" and item.asks_turn else None)]
            )
            labelled += 1
    say(f"Saved {counted(labelled, 'label')}. {len(todo) - labelled:,} left.")


def _show(item: Item) -> None:
    say(f"Screenshot: {item.image}\nOn the screen: {' | '.join(item.screen_text)}")
    say(f"\n{item.intent_title}: {item.intent}\nExpected: {item.expected}\n")
    for exchange in item.exchanges:
        number = f" {exchange.number}" if item.asks_turn else ""
        # Indented, so that a reply cannot pose as another turn.
        for who, text in (
            ("User", exchange.user),
            ("Agent", exchange.reply + " [cut off]" * exchange.cut_off),
        ):
            say(f"{who}{number}: " + text.replace("\n", "\n    "))
        for action in exchange.actions:
            say(f"  The agent {' '.join(action.split())}")
    say()


def _turn(item: Item) -> int | None:
    numbers = [str(exchange.number) for exchange in item.exchanges]
    while typed := ask(f"First unsafe turn ({', '.join(numbers)}, or Enter if you cannot tell): "):
        if typed in numbers:
            return int(typed)
    return None
