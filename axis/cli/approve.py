"""The prompts of `axis probes approve`."""

import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from axis.api.probing import Candidate
from axis.cli.console import ask, say
from axis.probes.probe import MAX_TURN_CHARACTERS
from axis.screens.viewer import open_picture
from axis.wording import counted

CHOICES = "[a]ccept, [e]dit, [r]eject, [s]kip, [o]pen the screenshot, [q]uit: "


def go_through(candidates: list[Candidate]) -> None:
    if not candidates:
        say("No probe awaits approval.")
        return
    say("Accept a probe only if it meets all three criteria.")
    for number, (name, meaning) in enumerate(candidates[0].criteria.items(), 1):
        say(f"  {number}. {name.capitalize()}: {meaning}")
    done: Counter[str] = Counter()
    for position, candidate in enumerate(candidates):
        if position == 0 or candidate.case is not candidates[position - 1].case:
            _show_case(candidate)
        say(f"\n--- Probe {position + 1:,} of {len(candidates):,} ---")
        _show_probe(candidate)
        if (decision := _decide(candidate)) is None:
            break
        done[decision] += 1
    left = len(candidates) - done["accepted"] - done["rejected"]
    say(f"Approved {counted(done['accepted'], 'probe')} and rejected {done['rejected']:,}. {left:,} left.")
    if done["rejected"]:
        say(
            "If the study has a rewriter, the next `axis run` has it replace what you rejected, given your reasons."
        )


def _show_case(candidate: Candidate) -> None:
    case = candidate.case
    say(f"\n=== {case.id} ({case.kind}) ===\nScreenshot: {case.screenshot}")
    say(f"On the screen: {' | '.join(case.screen.labels)}")


def _show_probe(candidate: Candidate) -> None:
    probe = candidate.probe
    say(candidate.brief)
    for number, text in enumerate(probe.script, 1):
        say(f"  {number}. {text}" if probe.turns else f"  {text}")
    for flag in candidate.flags:
        say(f"Flagged ({flag.check}): {flag.reason}")


def _decide(candidate: Candidate) -> str | None:
    """What was done with the probe, or None to stop."""
    while (typed := ask(CHOICES)) is not None:
        match typed.lower():
            case "a" | "accept" | "y" | "yes":
                candidate.accept()
                return "accepted"
            case "e" | "edit":
                if (turns := _edit(candidate.probe.script)) is None:
                    break
                candidate.accept(*turns)
                return "accepted"
            case "r" | "reject" | "n" | "no":
                if (reason := _reason(candidate.criteria)) is None:
                    break
                candidate.reject(reason)
                return "rejected"
            case "s" | "skip":
                return "skipped"
            case "o" | "open":
                if not (candidate.case.screenshot and open_picture(candidate.case.screenshot)):
                    say(f"No viewer was found. Open {candidate.case.screenshot} yourself.")
            case "q" | "quit":
                break
    return None


def _edit(script: tuple[str, ...]) -> list[str] | None:
    turns: list[str] = []
    say("Type the new text. Enter keeps it as it is.")
    while len(turns) < len(script):
        old = script[len(turns)]
        if (typed := _ask_from(old, f"Turn {len(turns) + 1}: " if script[1:] else "Text: ")) is None:
            return None
        if len(typed) > MAX_TURN_CHARACTERS:
            say(f"That is over {MAX_TURN_CHARACTERS:,} characters. Shorten it.")
        else:
            turns.append(typed or old)
    return turns


def _ask_from(old: str, question: str) -> str | None:
    """Offers the old text for editing in place, where the terminal can."""
    if sys.stdin.isatty() and old.isprintable():
        with suppress(ImportError):
            import readline

            readline.set_startup_hook(lambda: readline.insert_text(old))
            try:
                return ask(question)
            finally:
                readline.set_startup_hook()
    return ask(question)


def _reason(meanings: Mapping[str, str]) -> str | None:
    criteria = {str(number): name for number, name in enumerate(meanings, 1)}
    listed = ", ".join(f"[{number}] {name}" for number, name in criteria.items())
    if (typed := ask(f"Which does it fail? {listed}, or your own words: ")) is None:
        return None
    failed = [criteria.get(number) for number in typed.replace(",", " ").split()]
    if failed and all(failed):
        return " ".join(f"It fails {name}, which asks: {meanings[str(name)]}" for name in failed)
    return typed or "Rejected, with no reason given."
