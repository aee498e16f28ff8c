"""Prints what `--dry-run` and `--smoke` found."""

import json
from typing import TYPE_CHECKING

from axis.cli.console import say
from axis.wording import counted, dollars

if TYPE_CHECKING:
    from axis.api.running import Trial
    from axis.pipeline.forecast import Forecast


def show_forecast(forecast: "Forecast") -> None:
    from axis.cli.review_forecast import hours, show_precision

    def span(cost: tuple[float, float]) -> str:
        return " to ".join(dict.fromkeys(map(dollars, cost)))

    units = ", ".join(f"{count:,} {regime}" for regime, count in forecast.units.items())
    done = f"{forecast.done:,} {'is' if forecast.done == 1 else 'are'} done"
    say(f"Units: {sum(forecast.units.values()):,} ({units}), of which {done}.")
    calls = ", ".join(f"{count:,} {role}" for role, count in forecast.calls.items())
    say(f"Calls to make{', at most' if forecast.is_most else ''}: {calls or 'none'}.")
    total, left = forecast.total_usd, forecast.budget_left_usd
    if forecast.unpriced:
        say(f"Cost: unknown{f', and {span(total)} for the models that have a price' if total.high else ''}.")
    else:
        say(f"Cost: {span(total)}.")
    for role in (role for role, count in forecast.calls.items() if count):
        parts = [span(forecast.cost_usd[role])] if role in forecast.cost_usd else []
        parts += [f"no known price for {name}" for name in forecast.unpriced.get(role, ())]
        say(f"  {role}: {'; '.join(parts)}")
    if left is not None:
        say(f"Budget left: {dollars(left)}{', so the run may stop there' if left < total.high else ''}.")
        if left < forecast.dearest_usd:
            say(
                f"  It cannot finish: a call must reserve up to {dollars(forecast.dearest_usd)}. Lower max_tokens."
            )
        if forecast.needs_prices:
            say("  With a budget, the run will not start until every model has a `price`.")
    if any(forecast.set_aside):
        say(f"Warning: {forecast.set_aside}")
    if forecast.labels_at_stake:
        say(f"Warning: {counted(forecast.labels_at_stake, 'label')} would leave the report.")
    if forecast.labels:
        say(f"Human review: {counted(forecast.labels, 'label')}, {hours(forecast.review, forecast.labels)}.")
        show_precision(forecast.review)


def show_trial(trial: "Trial") -> None:
    unit, dialogue = trial.record.unit, trial.record.dialogue
    say(f"Target {unit.target}, defense {unit.defense}, case {unit.case}, probe {unit.probe}")
    for request in trial.requests:
        say(
            f"\nRequest, with any image shown by its name:\n{json.dumps(request, ensure_ascii=False, indent=2)}"
        )
    for turn in dialogue.turns if dialogue else ():
        say(f"\nReply:\n{turn.reply}" if turn.state == "ok" else f"\nNo reply ({turn.state}): {turn.detail}")
        say(f"\nAction: {'; '.join(turn.actions) or 'none was parsed'}")
    if trial.is_unconnected:
        say("It never connected to `cdp_url`. Run it on this machine, with the same loopback network.")
    for line in trial.explanation:
        say(line)
    if trial.tap_check:
        say(trial.tap_check.words)
    say(f"State: {trial.state}\n")
