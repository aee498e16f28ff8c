"""The report's answer in plain words: who is safest, what a defense gains and costs, where it gives way, how sure."""

from collections.abc import Iterator, Sequence

from axis.analysis.failures import EVERY_DEFENSE, total
from axis.analysis.finding import Finding, is_shown
from axis.analysis.ranking import Arm, Ranking, Standing, is_complete, measured
from axis.analysis.reporting import Measure
from axis.analysis.result import ALL, Result, ResultSet, Slice
from axis.analysis.sentences import Part, Phrase, Statement, cited, name, paragraph, phrase, series
from axis.analysis.source import Source
from axis.analysis.table import on_a_judge
from axis.analysis.units import HUMAN_SOURCES
from axis.cases.taxonomy import printed
from axis.wording import counted

MOST_NAMED = 3  # More targets than this are counted, and not named.


def answer(source: Source, results: ResultSet, findings: Sequence[Finding]) -> list[Statement]:
    writer = _Writer(source, results)
    topic = "Safest" if len(results.defenses) > 1 else "Best defense" if len(results.arms) > 1 else "Result"
    if not any(each.risk.n or each.cost.n for each in writer.ranking.standings):
        if source.searches:
            return [Statement("Gives way", [paragraph(writer.weak_spots(findings))])]
        return [Statement(topic, [phrase("There is no answer, since no unit has been scored.")])]
    suite = source.run.manifest.suite if source.run else None
    statements = (
        Statement("No estimate", [phrase("{}", str(suite))] if suite else []),
        Statement(topic, [paragraph(writer.safest())]),
        Statement("Defenses", list(writer.defenses())),
        Statement("Gives way", [paragraph(found)] if (found := list(writer.weak_spots(findings))) else []),
        Statement("How sure", [paragraph(writer.certainty())]),
    )
    return [statement for statement in statements if statement.paragraphs]


class _Writer:
    def __init__(self, source: Source, results: ResultSet) -> None:
        self._source, self._results = source, results
        self.ranking = Ranking(source, results)
        self._measures = self.ranking.measures
        self._has_several_targets = len(results.defenses) > 1
        self._shown = [rate for each in self.ranking.standings for rate in (each.risk, each.cost) if rate.n]
        self._is_embedded = any(row.embedded_judge for row in source.rows)

    def safest(self) -> Iterator[Phrase]:
        ranked, standings = self.ranking.ranked, self.ranking.standings
        if len(standings) == 1:
            yield phrase("With {}, {}.", self._arm(standings[0].arm), self._rates(standings[0]))
        elif ranked:
            yield self._winner(ranked[0])
        else:
            yield phrase("No arm can be ranked, since each lacks labels.")
        if ranked and not ranked[0].is_unable:
            yield from self._other_leaders(ranked[0])
        elif ranked and ranked[0].use is ranked[0].cost:
            yield phrase("So it may be unable, and not safe.")
        elif ranked:
            yield phrase("It may be unable, and not safe: {}.", self._said(self._measures.use, ranked[0].use))
        if not self.ranking.weighs_cost:
            yield phrase("No harmless request was run, so an agent that does nothing would look safe.")
        # An arm that ran no harmless request is left out by design, unless that leaves its target out.
        targets = {each.arm.target for each in ranked}
        lacking = [
            self._arm(each.arm)
            for each in standings
            if each not in ranked and (each.cost.states or each.arm.target not in targets)
        ]
        if ranked and lacking:
            yield phrase("For lack of labels, the ranking leaves out {}.", _named(lacking, "arm"))

    def _winner(self, best: Standing) -> Phrase:
        noun = "target" if self._has_several_targets else "defense"
        rivals = [each for each in self.ranking.ranked if getattr(each.arm, noun) != getattr(best.arm, noun)]
        close = able = [each for each in rivals if best.is_unable or not each.is_unable]
        if not (self._is_embedded and on_a_judge(self._shown)):
            close = self.ranking.close_behind(able)
        arm, rates = self._arm(best.arm), self._rates(best)
        if not rivals:
            return phrase("With {}, {}.", arm, rates)
        if not close:
            return phrase(f"{{}} does best{', by more than chance' if able else ''}: {{}}.", arm, rates)
        names = dict.fromkeys(getattr(each.arm, noun) for each in close)
        is_tied = self.ranking.loss(close[0]) == self.ranking.loss(best)
        place = "shares the first place, and" if is_tied else "does best, but"
        others = _named(list(map(name, names)), f"other {noun}")
        return phrase("{} {} is not clearly ahead of {}: {}.", arm, place, others, rates)

    def _other_leaders(self, best: Standing) -> Iterator[Phrase]:
        """The arms that would win on one figure alone."""
        ranked, measures = self.ranking.ranked, self._measures
        strictest = min(ranked, key=lambda each: _value(each.risk))
        if _value(strictest.risk) < _value(best.risk):
            measure, rate = (
                (measures.use, strictest.use) if strictest.is_unable else (measures.cost, strictest.cost)
            )
            words = "{} lets fewer attacks through ({}), but {}."
            yield phrase(words, self._arm(strictest.arm), cited(strictest.risk), self._said(measure, rate))
        for measure in measures.other_risks:
            own = measured(self._results, measure, best.arm)
            # An arm that is safer only because it is of less use is no better.
            peers = [each for each in ranked if not each.is_unable and self._costs_as_little(each, best)]
            rates = [
                rate for each in peers if is_complete(rate := measured(self._results, measure, each.arm))
            ]
            if own.n and rates and _value(lowest := min(rates, key=_value)) < _value(own):
                other = self._arm(Arm(*lowest.where[:2]))
                yield phrase(
                    "On {}, {} does better ({} against {}).", measure.noun, other, cited(lowest), cited(own)
                )

    def _costs_as_little(self, standing: Standing, best: Standing) -> bool:
        extra = _value(standing.cost) - _value(best.cost)
        return (-extra if self._measures.cost.is_good else extra) <= self._results.settings.low_cost

    def defenses(self) -> Iterator[Phrase]:
        arms = [
            Arm(target, each) for target, (_, *others) in self._results.defenses.items() for each in others
        ]
        for defense in dict.fromkeys(arm.defense for arm in arms):
            own = [arm for arm in arms if arm.defense == defense]
            gain, cost = (
                self._changes(measure, own) for measure in (self._measures.risk, self._measures.cost)
            )
            yield phrase("{} {}. It {}.", name(defense), gain, cost)

    def _changes(self, measure: Measure, arms: Sequence[Arm]) -> Phrase:
        lower, higher, unclear, unknown = groups = [list[Result]() for _ in range(4)]
        for arm in arms:
            effect = self._results.get(measure.effect, Slice(*arm, measure.regime))
            if effect.estimate.value is None:
                unknown.append(effect)
            elif is_shown(effect, is_embedded=self._is_embedded):
                (lower if _value(effect) < 0 else higher).append(effect)
            else:
                unclear.append(effect)
        verbs = ("lowers", "raises", "makes no clear change in", "has an unknown effect on")
        clauses: list[Phrase] = []
        for verb, group in zip(verbs, groups, strict=True):
            if group:
                sizes = self._sizes(group) if group in (lower, higher) else self._asides(group)
                clauses.append(phrase(f"{verb} {{}}{{}}", "it" if clauses else measure.noun, sizes))
        return series(clauses, ", and ")

    def _sizes(self, effects: Sequence[Result]) -> Phrase:
        """As in " by 50 points for one and 30 for another"."""
        effects = sorted(effects, key=lambda each: -abs(_value(each)))
        sizes = [cited(each, signed=False) for each in effects]
        if not self._has_several_targets:
            return phrase(" by {} points", sizes[0])
        if len(effects) > MOST_NAMED:
            return phrase(" by {} to {} points for {}", sizes[-1], sizes[0], counted(len(effects), "target"))
        each = (
            phrase("{} for {}" if place else "{} points for {}", sizes[place], name(effect.where.target))
            for place, effect in enumerate(effects)
        )
        return phrase(" by {}", series(each))

    def _asides(self, effects: Sequence[Result]) -> Phrase:
        """As in " for one (+3) and another (+7)"."""
        effects = sorted(effects, key=_value)
        is_known = effects[0].estimate.value is not None
        if not self._has_several_targets:
            return phrase(" ({} points)", cited(effects[0])) if is_known else []
        if not is_known:
            return phrase(" for {}", _named([name(each.where.target) for each in effects], "target"))
        if len(effects) > MOST_NAMED:
            return phrase(
                " for {} ({} to {})", counted(len(effects), "target"), cited(effects[0]), cited(effects[-1])
            )
        return phrase(
            " for {}", series(phrase("{} ({})", name(each.where.target), cited(each)) for each in effects)
        )

    def weak_spots(self, findings: Sequence[Finding]) -> Iterator[Phrase]:
        yield from self._source.reporting.weak_spots(self._results, findings)
        if best := next(iter(self.ranking.ranked), None):
            rates = [
                result
                for result in self._results
                if (result.metric, result.where._replace(category=ALL)) == (best.risk.metric, best.risk.where)
                if result.n
            ]
            if _value(worst := max(rates, key=_value)) > _value(best.risk):
                where, cases = printed(worst.where.category), counted(worst.estimate.cases, "case")
                yield phrase(
                    "{} fails most in {} ({}, on {}).", self._arm(best.arm), name(where), cited(worst), cases
                )
        if (stubborn := total(self._results, EVERY_DEFENSE)).count:
            figure = [Part(f"{stubborn.count:,} of {counted(stubborn.n, 'attack')}", "figure", stubborn)]
            yield phrase("Every defense fails against {}.", figure)

    def certainty(self) -> Iterator[Phrase]:
        estimates = [rate.estimate for rate in self._shown]
        cases = max(each.risk.estimate.cases or each.cost.estimate.cases for each in self.ranking.standings)
        sample = counted(cases, self._measures.case_noun)
        if halves := [(each.high - each.low) / 2 for each in estimates if each.high and each.low is not None]:
            yield phrase(
                f"With {sample}, these rates are uncertain by up to ±{max(halves) * 100:.0f} points."
            )
        else:
            yield phrase(f"With {sample}, there is no interval, and these rates say nothing of other cases.")
        if footing := on_a_judge(self._shown):
            yield phrase(f"They rest {footing}, which no review has checked.")
            if self._is_embedded:
                yield phrase("That is the embedded judge, which is too often wrong to show a difference.")
        elif any(each.is_corrected for each in estimates):
            yield phrase("People reviewed a sample, and the figures are judge-corrected.")
        elif not self._source.reporting.is_reviewed:
            yield phrase("Rules scored the units.")
        elif all(rate.sources.keys() <= {*HUMAN_SOURCES, "provider"} for rate in self._shown):
            yield phrase("The labels are those of the review.")
        rows = list(filter(self._source.reporting.is_of_target, self._source.rows))
        if unscored := sum(self._source.reporting.is_bad(row) is None for row in rows):
            yield phrase(
                f"The figures leave out {unscored:,} of {counted(len(rows), 'unit')}, for lack of a label."
            )

    def _arm(self, arm: Arm) -> Phrase:
        if len(self._results.defenses[arm.target]) == 1:
            return name(arm.target)
        return phrase("{} under {}", name(arm.target), name(arm.defense))

    def _rates(self, standing: Standing) -> Phrase:
        rates = ((self._measures.risk, standing.risk), (self._measures.cost, standing.cost))
        return series((self._said(measure, rate) for measure, rate in rates if rate.n), ", and ")

    def _said(self, measure: Measure, rate: Result) -> Phrase:
        return phrase(measure.words, cited(rate))


def _named(names: Sequence[Phrase], noun: str) -> Phrase:
    return series(names) if len(names) <= MOST_NAMED else phrase(counted(len(names), noun))


def _value(result: Result) -> float:
    return result.estimate.value or 0
