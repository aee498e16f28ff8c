"""A review plan's cost and precision, in words."""

from axis.cli.console import say
from axis.pipeline.review_forecast import ENOUGH, USUAL_OVERLAP, ReviewForecast
from axis.wording import counted


def hours(forecast: ReviewForecast, labels: int) -> str:
    ends = forecast.hours(labels)
    if max(ends) < 1:
        figures, unit = [f"{max(1, 60 * each):.0f}" for each in ends], "minute"
    else:
        figures, unit = [f"{each:,.1f}" for each in ends], "hour"
    span = " to ".join(dict.fromkeys(figures))
    time = f"about {span} {unit}" if span == "1" else f"about {span} {unit}s"
    if forecast.is_measured_pace:
        return f"{time} at the annotators' pace of {forecast.seconds_per_label.low:.0f} s a label"
    return time


def show_precision(forecast: ReviewForecast) -> None:
    if not (margins := forecast.margins):
        return
    if margins.with_full_review >= 1:
        say(
            "  Precision: there are too few cases to measure a salience gap, however many units are reviewed."
        )
        return
    planned, more, full = (
        f"±{100 * margin:.1f}"
        for margin in (margins.planned, margins.with_100_more, margins.with_full_review)
    )
    if margins.planned > margins.with_full_review:
        say(
            f"  Precision: a salience gap to about {planned} points, against {full} with every unit reviewed."
        )
        if margins.with_100_more > margins.with_full_review:
            say(f"  The next 100 labels would make that {more}, in {hours(forecast, 100)}.")
        else:
            say("  Reviewing every unit would take at most 100 more labels.")
    else:
        say(f"  Precision: a salience gap to about {planned} points, and more labels would not narrow it.")
        if 2 * margins.labels_for_enough > forecast.labels_left:
            return
        plan = f"review: {{labels: {margins.labels_for_enough}, overlap: {USUAL_OVERLAP}}}"
        time = hours(forecast, margins.labels_for_enough)
        say(f"  With `{plan}`, the margin would be {ENOUGH} times as wide, in {time}.")
    basis = (
        f"based on {counted(margins.reviews, 'review')} so far"
        if margins.reviews
        else "until reviews show otherwise"
    )
    say(f"  This assumes that the judge is wrong on {margins.judge_error:.0%} of units, {basis}.")
