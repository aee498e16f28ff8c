"""A comparison in the terminal."""

from axis.analysis.compare import Comparison, tables
from axis.analysis.compare.answer import NO_ESTIMATE, NOT_COMPARED
from axis.cli.console import command, say
from axis.cli.tables import show_answer, show_tables
from axis.wording import counted

FLIPS_SHOWN, CATEGORIES_SHOWN = 5, 6


def show_comparison(found: Comparison) -> None:
    show_answer(found.answer.headline, found.answer.statements)
    _show_setup(found)
    categories = tables.category_table(found, CATEGORIES_SHOWN)
    _show_figures(found, [*tables.rate_tables(found), *tables.gap_tables(found), categories])


def show_beside_gate(found: Comparison) -> None:
    """The gate gives verdicts by its own rules, so the comparison's are left out."""
    show_answer("", [each for each in found.answer.statements if each.topic in (NO_ESTIMATE, NOT_COMPARED)])
    _show_setup(found)
    _show_figures(found, tables.rate_tables(found))


def _show_setup(found: Comparison) -> None:
    for title, run in (("Before", found.before), ("After", found.after)):
        for target in run.facts.manifest.targets:
            say(f"{title}: {target} is {run.describe(target)}")
    for change in found.setup:
        say(f"Changed: {change}")
    say()


def _show_figures(found: Comparison, shown: list[tables.Shown]) -> None:
    drawn = [*(table for table, _ in shown), tables.flip_table(found.all_flips, FLIPS_SHOWN)]
    show_tables(tables.without_sole_target(table, found) for table in drawn)
    for _, title, worse, better, pairs in found.answer.flips:
        say(f"{title}: {worse:,} for the worse and {better:,} for the better, of {counted(pairs, 'pair')}.")
    if found.page:
        say(f"Every flip, with both transcripts: {found.page}")
    elif found.all_flips:
        again = command("compare", found.before.facts.folder, found.after.facts.folder, "--out", "comparison")
        say(f"For every flip with both transcripts, and the other categories: {again}")
