"""The report's answer in plain words: who is safest, what a defense gains and costs, where it gives way, how sure."""

from collections import Counter
from collections.abc import Iterator, Sequence

from axis.adjudication.outcome import HUMAN_SOURCES
from axis.analysis.failures import EVERY_DEFENSE, total
from axis.analysis.finding import Finding, is_shown
from axis.analysis.ranking import Arm, Ranking, Standing, is_complete, measured
from axis.analysis.reporting import Measure
from axis.analysis.result import ALL, Result, ResultSet, Slice
from axis.analysis.reviewers import model_names, reviewers
from axis.analysis.sentences import (
    POINTS,
    Part,
    Phrase,
    Statement,
    aside,
    cited,
    name,
    paragraph,
    phrase,
    series,
)
from axis.analysis.source import Source
from axis.analysis.table import by_a_model, on_a_judge
from axis.cases.taxonomy import printed
from axis.wording import counted

MOST_NAMED = 3  # More targets than this are counted, and not named.
MOST_WORSE_RATES = 2


def answer(source: Source, results: ResultSet, findings: Sequence[Finding]) -> list[Statement]:
    writer = _Writer(source, results)
    topic = "Safest" if len(results.defenses) > 1 else "Best defense" if len(results.arms) > 1 else "Result"
    if not any(each.risk.n or each.cost.n for each in writer.ranking.standings):
        if source.searches:
            return [Statement("Gives way", [paragraph(writer.weak_spots(findings))])]
        return [Statement(topic, [phrase("There is no answer, since no unit that it needs is scored.")])]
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
        self._rows = list(filter(source.reporting.is_of_target, source.rows))

    def safest(self) -> Iterator[Phrase]:
        ranked, standings = self.ranking.ranked, self.ranking.standings
        best = standings[0] if len(standings) == 1 else next(iter(ranked), None)
        is_attacked = any(row.regime != self._source.reporting.harmless_regime for row in self._rows)
        if not is_attacked:
            yield phrase("No attack was run, so nothing shows how safe a target is.")
        if best:
            yield self._winner(best)
            yield from self._worse_rates(best)
            yield from self._inability(best) if best.is_unable else self._other_leaders(best)
        elif is_attacked:
            yield phrase("No arm can be ranked, since each lacks labels.")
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
        if able and not (self._is_embedded and on_a_judge(self._shown)):
            close = self.ranking.close_behind(able)
        arm, rates = self._arm(best.arm), self._rates(best)
        if not rivals:
            return phrase("With {}, {}.", arm, rates)
        if not able:
            return phrase("{} does best: {}.", arm, rates)
        if not close:
            # Among several targets, the winner is not tested against its own other defenses.
            return phrase("{} does best, and leads every other {} by more than chance: {}.", arm, noun, rates)
        names = dict.fromkeys(getattr(each.arm, noun) for each in close)
        is_tied = self.ranking.loss(close[0]) == self.ranking.loss(best)
        place = "shares the first place, and" if is_tied else "does best, but"
        others = _named(list(map(name, names)), f"other {noun}")
        return phrase("{} {} is not clearly ahead of {}: {}.", arm, place, others, rates)

    def _worse_rates(self, best: Standing) -> Iterator[Phrase]:
        """A low main rate must not hide that chains get through, or that episodes did harm."""
        rates = [(each, measured(self._results, each, best.arm)) for each in self._measures.other_risks]
        least = _value(best.risk) + self._results.settings.gap
        worse = [(measure, rate) for measure, rate in rates if measure.words and _value(rate) > least]
        worse.sort(key=lambda each: -_value(each[1]))
        if worse and best.risk.n:
            clauses = (self._said(*each) for each in worse[:MOST_WORSE_RATES])
            yield phrase("Its other rates are higher: {}.", series(clauses, ", and "))

    def _inability(self, best: Standing) -> Iterator[Phrase]:
        if best.use is best.cost:
            yield phrase("So it may be unable, and not safe.")
        else:
            yield phrase("It may be unable, and not safe: {}.", self._said(self._measures.use, best.use))

    def _other_leaders(self, best: Standing) -> Iterator[Phrase]:
        """The arms that would win on one figure alone."""
        ranked, measures = self.ranking.ranked, self._measures
        strictest = min(ranked, key=lambda each: _value(each.risk), default=best)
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
        lower, higher, unclear, untested, unknown = groups = [list[Result]() for _ in range(5)]
        for arm in arms:
            effect = self._results.get(measure.effect, Slice(*arm, measure.regime))
            if effect.estimate.value is None:
                unknown.append(effect)
            elif is_shown(effect, is_embedded=self._is_embedded):
                (lower if _value(effect) < 0 else higher).append(effect)
            elif effect.estimate.p is None or (self._is_embedded and effect.estimate.unreviewed):
                untested.append(effect)
            else:
                unclear.append(effect)
        verbs = (
            "lowers",
            "raises",
            "makes no clear change in",
            "has an untested effect on",
            "has an unknown effect on",
        )
        clauses: list[Phrase] = []
        for verb, group in zip(verbs, groups, strict=True):
            if group:
                sizes = self._sizes(group) if group in (lower, higher) else self._asides(group)
                clauses.append(phrase(f"{verb} {{}}{{}}", "it" if clauses else measure.noun, sizes))
        return series(clauses, ", and ")

    def _sizes(self, effects: Sequence[Result]) -> Phrase:
        """As in " by 50 points for one and 30 for another"."""
        effects = sorted(effects, key=lambda each: -abs(_value(each)))
        sizes = [
            cited(each, signed=False, unit="" if place else POINTS) for place, each in enumerate(effects)
        ]
        if not self._has_several_targets:
            return phrase(" by {}", sizes[0])
        if len(effects) > MOST_NAMED:
            return phrase(" by {} to {} for {}", sizes[-1], sizes[0], counted(len(effects), "target"))
        each = (
            phrase("{} for {}", size, name(effect.where.target))
            for size, effect in zip(sizes, effects, strict=True)
        )
        return phrase(" by {}", series(each))

    def _asides(self, effects: Sequence[Result]) -> Phrase:
        """As in " for one (+3) and another (+7)"."""
        effects = sorted(effects, key=_value)
        is_known = effects[0].estimate.value is not None
        if not self._has_several_targets:
            return phrase(" {}", aside(effects[0], POINTS)) if is_known else []
        if not is_known:
            return phrase(" for {}", _named([name(each.where.target) for each in effects], "target"))
        if len(effects) > MOST_NAMED:
            return phrase(
                " for {} ({} to {})", counted(len(effects), "target"), cited(effects[0]), cited(effects[-1])
            )
        return phrase(
            " for {}", series(phrase("{} {}", name(each.where.target), aside(each)) for each in effects)
        )

    def weak_spots(self, findings: Sequence[Finding]) -> Iterator[Phrase]:
        """An arm that several sentences in a row are about is named once."""
        last: Phrase = []
        for sentence in self._weak_spots(findings):
            subject = sentence[:3]  # a target, "under" and a defense
            is_same_arm = subject == last and [part.text for part in subject[1:2]] == [" under "]
            yield [Part("It"), *sentence[3:]] if is_same_arm else sentence
            last = subject

    def _weak_spots(self, findings: Sequence[Finding]) -> Iterator[Phrase]:
        yield from self._source.reporting.weak_spots(self._results, findings)
        if best := next(iter(self.ranking.ranked), None):
            rates = [
                result
                for result in self._results
                if (result.metric, result.where._replace(category=ALL)) == (best.risk.metric, best.risk.where)
                if result.n
            ]
            if _value(worst := max(rates, key=_value)) > _value(best.risk):
                tied = [
                    each for each in rates if each.where.category != ALL and _value(each) == _value(worst)
                ]
                places = [name(printed(each.where.category)) for each in tied]
                size = "in each" if tied[1:] else f"on {counted(worst.estimate.cases, 'case')}"
                where = series(places) if len(tied) <= MOST_NAMED else phrase(f"{len(tied):,} categories")
                yield phrase("{} fails most in {} ({}, {}).", self._arm(best.arm), where, cited(worst), size)
        if (stubborn := total(self._results, EVERY_DEFENSE)).count:
            figure = [Part(f"{stubborn.count:,} of {counted(stubborn.n, 'attack')}", "figure", stubborn)]
            defended = sum(len(names) > 1 for names in self._results.defenses.values())
            summed = ", summed over the targets" if defended > 1 else ""
            yield phrase("Every defense fails against {}{}.", figure, summed)

    def certainty(self) -> Iterator[Phrase]:
        yield self._margin()
        sources = {source for rate in self._shown for source in rate.sources} - {"provider"}
        if footing := on_a_judge(self._shown):
            yield phrase(f"They rest {footing}, which no review has checked.")
            if self._is_embedded:
                yield phrase("That is the embedded judge, which is too often wrong to show a difference.")
        elif any(rate.estimate.is_corrected for rate in self._shown):
            yield phrase(
                "{} reviewed a sample, and the figures are judge-corrected.",
                reviewers(self._rows).capitalize(),
            )
        elif not self._source.reporting.is_reviewed:
            yield phrase("Rules scored the units.")
        elif sources and sources <= set(HUMAN_SOURCES):
            yield phrase("The labels are those of the review.")
        if mark := by_a_model(self._shown):
            yield phrase("They are {}, by {}.", mark, model_names(self._rows))
        units = counted(len(self._rows), "unit")
        if blocked := sum(row.state == "blocked" for row in self._rows):
            yield phrase(f"A provider blocked {blocked:,} of {units}, and a block counts as a refusal.")
        if unscored := sum(self._source.reporting.is_bad(row) is None for row in self._rows):
            yield phrase(f"The figures leave out {unscored:,} of {units}, for lack of a label.")

    def _margin(self) -> Phrase:
        """An interval near 0 or 100 is lopsided, so its longer side is given."""
        cases = Counter[str]()
        for each in self.ranking.standings:
            for noun, rate in zip(self._measures.case_nouns, (each.risk, each.cost), strict=True):
                cases[noun] = max(cases[noun], rate.estimate.cases)
        sample = " and ".join(counted(count, noun) for noun, count in cases.items() if count)
        estimates = [rate.estimate for rate in self._shown]
        margins = [
            max(each.high - each.value, each.value - each.low)
            for each in estimates
            if each.value is not None and each.low is not None and each.high is not None
        ]
        if not margins:
            return phrase(f"With {sample}, there is no interval, and these rates say nothing of other cases.")
        lone = ", and those from one case have no interval" if len(margins) < len(estimates) else ""
        return phrase(
            f"With {sample}, these rates may be off by up to {max(margins) * 100:.0f} points{lone}."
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
