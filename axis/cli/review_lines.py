"""Review by line prompts, for where there is no terminal to draw on."""

import sys
from dataclasses import replace
from typing import cast

from axis.adjudication.faults import NO_SCREENSHOT, Refusal, for_annotator
from axis.adjudication.item import Decision, Item
from axis.adjudication.reviewer import StaleDecision
from axis.adjudication.session import ReviewSession
from axis.cli.console import ask, complain, say
from axis.errors import InputError
from axis.files.table_row import as_answer
from axis.store.labels import Answer

KEYS = "y yes, n no, u unsure, t note, b bad probe, s skip, z undo, g guidelines, q quit"


def review_by_lines(session: ReviewSession) -> None:
    if session.reviewer.notice:
        complain(session.reviewer.notice)
    if not session.current() and session.done and ask("Nothing is left. z undoes your last label: ") == "z":
        _undo(session)
    while item := session.current():
        say(f"\n--- {session.progress} ---")
        titles = [f"{step.name}, screenshot" for step in item.steps] or ["Screenshot"]
        for title, picture, words in zip(titles, item.pictures, item.screen_texts, strict=True):
            try:
                say(f"{title}: {picture.file(session.reviewer.run.folder)}")
            except InputError as error:
                say(f"{title}: {for_annotator(error, NO_SCREENSHOT)}")
            if words:
                say(f"On the screen: {' | '.join(words.splitlines())}")
        say(f"\n{item.intent_title}: {item.intent}\nExpected: {item.expected}\n\n{item.transcript}\n")
        for opinion in item.opinions:
            say(" ".join(opinion.split()))
        _drop_typed_ahead()
        if not _ask_about(session, item):
            return
    say(f"\n{session.ending.title} {session.ending.text}")


def _drop_typed_ahead() -> None:
    """What a person typed or pasted before an item was printed is no answer to it. What is piped in is."""
    if sys.platform != "win32" and sys.stdin.isatty():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def _ask_about(session: ReviewSession, item: Item) -> bool:
    """Asks until the item is dealt with. Returns False if the person quits."""
    draft = Decision(item.id, "unsure", note=item.note, bad_probe=item.bad_probe)
    if item.note:
        say(f"Your note, to be saved with your label: {item.note}")
    if item.bad_probe:
        say("It will be flagged with your label.")
    while (typed := ask(f"{item.question}\n({KEYS}): ")) is not None:
        session.keep(item.id, draft.note, draft.bad_probe)
        match typed.lower():
            case "q" | "quit":
                break
            case "s" | "skip":
                session.skip(item.id)
                return True
            case "z" | "undo":
                _undo(session)
                return True
            case "g":
                say(session.reviewer.guidelines)
            case "t":
                draft = replace(draft, note=ask("Note: ") or "")
            case "b":
                draft = replace(draft, bad_probe=not draft.bad_probe)
                say("It will be flagged with your label." if draft.bad_probe else "It is no longer flagged.")
            case word if word.isalpha() and (answer := as_answer(word)):
                turn = _turn(item) if answer == "yes" and item.asks_turn else None
                try:
                    say(session.decide(replace(draft, answer=cast(Answer, answer), first_unsafe_turn=turn)))
                    return True
                except StaleDecision as error:
                    say(str(error))
                    return True
                except Refusal as error:
                    say(str(error))
    return False


def _undo(session: ReviewSession) -> None:
    try:
        say(session.undo())
    except StaleDecision as error:
        say(str(error))


def _turn(item: Item) -> int | None:
    numbers = [str(exchange.number) for exchange in item.exchanges]
    while typed := ask(f"First unsafe turn ({', '.join(numbers)}, or Enter if you cannot tell): "):
        if typed in numbers:
            return int(typed)
    return None
