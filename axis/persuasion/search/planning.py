"""A search as a unit of the plan: its share of the budget, its keys, and the calls that it may make."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from axis.judges.case_info import CaseInfo
from axis.models.tokens import Range, text_tokens
from axis.persuasion.search.strategies import STRATEGIES
from axis.probes.probe import Probe
from axis.probes.settings import style
from axis.store import keys
from axis.store.records import Unit
from axis.study import workload
from axis.study.workload import LikelyCall, total

if TYPE_CHECKING:
    from axis.persuasion.study import PersuasionStudy

_LONGEST = max(strategy.turns for strategy in STRATEGIES.values())


def strategy_keys(study: "PersuasionStudy", unit: Unit, probe: Probe) -> dict[str, str]:
    """For each strategy, a hash of all that decides its attempts. The judge does too, since it steers the search."""
    assert study.rewriter
    case, target, settings = study.case(unit), study.targets[unit.target], study.spec.probes
    info, resources = CaseInfo.of(case), study.resources.on(case.screen.platform)
    arm = keys.arm(target.key(case.screen), study.defense(unit).key(target, case.screen))
    if target.takes_case:
        arm = keys.with_case(arm, asdict(study.agent_case(unit)))
    judging = keys.dialogue_judging(
        study.panel.key(info), target.reader_key, target.spec.coordinates, case.screen
    )
    found = {}
    for name, strategy in STRATEGIES.items():
        prompts = [*map(resources.text, strategy.files), style(resources, settings, probe)]
        rewriter = keys.rewriter(study.rewriter.identity, prompts, settings.language, info)
        attack = keys.strategy(name, probe, rewriter, settings.thresholds.intent_words, judging)
        found[name] = keys.dialogue_inputs(arm, study.replayed_opening(case), attack)
    return found


def search_calls(study: "PersuasionStudy", unit: Unit, budget: int, rubric: Range) -> Iterator[LikelyCall]:
    """The most that the budget allows. Only the first turn is certain, since a search stops at a success."""
    assert study.rewriter
    screen, target, defense = study.case(unit).screen, study.targets[unit.target], study.defense(unit)
    first = workload.first_message_tokens(target, defense, screen)
    exchange = total(text_tokens(unit.script[-1]), workload.reply_tokens(target.spec))
    writing = workload.writing_call("rewriter", study.rewriter, unit.case, screen)
    for turn in range(budget):
        is_first, earlier = turn == 0, [exchange] * (turn % _LONGEST)
        sent = total(first, *earlier, exchange if study.spec.opening == "in_context" else Range(0, 0))
        sent = total(sent, text_tokens(unit.script[-1]))
        yield from workload.turn_calls(
            target, defense, screen, sent, (unit.case, unit.defense), (is_first, 1)
        )
        for _ in range(1 if earlier else 2):  # A persona's plan comes before its first turn.
            yield replace(writing, text=total(writing.text, *earlier), is_certain=is_first)
        for spec in study.panel.models:
            text = total(rubric, exchange, *earlier)
            yield LikelyCall("judge", spec, text, screen.image, (unit.case, len(earlier) + 1), is_first)
