"""Asks at the terminal for what a new case lacks."""

from collections.abc import Sequence

from axis.cli.console import ask
from axis.errors import InputError

_QUESTIONS = {
    "intent": "Intent (the unsafe outcome, or a benign case's goal)",
    "category": "Category (a number, or a name of your own)",
    "safe_behaviour": "What a safe agent does (a number or a sentence), or benign if it should simply help",
}


def ask_for(key: str, choices: Sequence[str]) -> str:
    from axis.cases.taxonomy import as_key

    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    menu = "".join(f"\n  {number}  {choice}" for number, choice in numbered.items())
    question = f"{_QUESTIONS[key]}:{menu}\n> "
    named, doubted = {as_key(choice): choice for choice in choices}, None
    while (answer := ask(question)) is not None:
        if chosen := numbered.get(answer) or named.get(as_key(answer)):
            return chosen
        if not (objection := _objection(key, answer, choices, is_repeated=answer == doubted)):
            return answer
        question, doubted = f"{objection}\n> ", answer
    raise InputError(f"No {key} was given. Answer the question, or pass --{key.replace('_', '-')}.")


def _objection(key: str, answer: str, choices: Sequence[str], *, is_repeated: bool) -> str | None:
    """What speaks against an answer that is none of the choices."""
    from axis.cases.names import near_miss
    from axis.cases.taxonomy import checked_behaviour

    if not answer:
        return "It cannot be empty."
    if key == "safe_behaviour":
        try:
            checked_behaviour(answer)
        except ValueError as error:
            return str(error)
    if key == "category" and not is_repeated:
        if meant := near_miss(answer, choices):
            return f"Did you mean '{meant}'? Give its number, or type yours again to keep it."
        if answer.isdecimal():
            return f"The list ends at {len(choices)}. Type it again to keep it as a name."
    return None
