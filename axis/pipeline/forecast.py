"""What a study would take in calls, dollars and people's hours, found without making a call."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from axis.models.budget import Excess, excess_in
from axis.models.process.backends import ProcessBackends
from axis.models.spec import ModelSpec, Profile
from axis.models.tokens import Range, image_tokens
from axis.pipeline import preflight
from axis.pipeline.review_forecast import ReviewForecast, review_forecast
from axis.probes.drafts import Drafts
from axis.store.records import Record, Spending
from axis.store.run import Run
from axis.study.resuming import match_first_code, recognise_screenshots
from axis.study.study import Study
from axis.study.workload import REPLY_TOKENS, LikelyCall, total, writing_call

THINKING_TOKENS = Range(0, 2000)  # an assumption


@dataclass(frozen=True)
class Forecast:
    units: dict[str, int]  # by regime, in the whole study
    done: int  # of those, the ones that the run folder has already
    calls: dict[str, int]  # yet to be made, by role, if nothing is asked twice
    cost_usd: dict[str, Range]  # of those calls, by role, without the ones of unknown price
    unpriced: dict[str, list[str]]  # the models and agents of unknown price, by role
    labels: int  # that the review plan asks of people
    review_hours: Range
    review: ReviewForecast
    labels_at_stake: int  # human labels that this plan would take out of the report
    set_aside: preflight.SetAside
    budget_left_usd: float | None
    dearest_usd: float  # about the most that one call must reserve
    is_most: bool  # Episodes and the user's own attacks are counted up to their limits.
    needs_prices: bool  # A budget would need the price of a model.

    @property
    def total_usd(self) -> Range:
        return total(*self.cost_usd.values())


def forecast(study: Study[Any], folder: Path, more: Sequence[LikelyCall] = ()) -> Forecast:
    """`more` are calls that belong to no unit."""
    drafts = study.drafts()
    preflight.check_probes(study, drafts)
    preflight.tell_of_default_judge(study)
    if study.rewriter is None:
        drafts.todo = []
    probes = preflight.with_stand_ins(drafts)
    bill, spending, labels_at_stake, set_aside = _Bill(), Spending(), 0, preflight.SetAside()
    if Run.exists(folder):
        with Run(folder) as run:
            match_first_code(study, run, remember=False)
            recognise_screenshots(study, run, remember=False)
            units = study.plan(probes)
            records, spending = run.records(units), run.calls.spending()
            labels_at_stake = preflight.labels_at_stake(run, units).total()
            set_aside = preflight.set_aside(run, units)
            bill.learn_from(run)
    else:
        records = [Record(unit) for unit in study.plan(probes)]
    try:
        for call in (*more, *_likely_calls(study, drafts, records)):
            bill.add(call)
    finally:
        bill.backends.stop()

    scored = [record for record in records if record.unit.is_scored]
    is_embedded = any(judge.is_embedded for judge in study.judges)
    review = review_forecast(records, study.spec.review, is_embedded=is_embedded)
    cap = study.spec.budget_usd
    return Forecast(
        units=dict(Counter(record.unit.regime for record in scored)),
        done=sum(not record.needs_verdict for record in scored),
        calls=dict(bill.calls),
        cost_usd=dict(bill.costs),
        unpriced={role: list(names) for role, names in bill.unpriced.items()},
        labels=review.labels,
        review_hours=review.hours(review.labels),
        review=review,
        labels_at_stake=labels_at_stake,
        set_aside=set_aside,
        budget_left_usd=None if cap is None else max(0, cap - spending.spent_usd - spending.lost_usd),
        dearest_usd=bill.dearest,
        is_most=bill.is_open_ended or any(record.unit.is_episode for record in records),
        needs_prices=bill.needs_prices,
    )


def _likely_calls(study: Study[Any], drafts: Drafts[Any], records: Sequence[Record]) -> Iterator[LikelyCall]:
    checks = "judge" if study.panel.reader else "rewriter"
    for slot in drafts.todo:
        for role, spec in (("rewriter", study.rewriter), (checks, study.auditor)):
            if spec:
                yield writing_call(role, spec, slot.case, drafts.cases[slot.case].screen)
    for record in records:
        yield from study.likely_calls(record)


class _Bill:
    def __init__(self) -> None:
        self.calls = Counter({"target": 0, "judge": 0, "rewriter": 0})
        self.costs: dict[str, Range] = defaultdict(lambda: Range(0, 0))
        self.unpriced: dict[str, dict[str, None]] = defaultdict(dict)
        self.dearest, self.needs_prices, self.is_open_ended = 0.0, False, False
        self.backends = ProcessBackends()
        self._mean_output: dict[tuple[str, str], float] = {}
        self._excess: dict[str, Excess] = {}
        self._profiles: dict[tuple[object, ...], Profile] = {}
        self._cached: set[tuple[object, ...]] = set()

    def learn_from(self, run: Run) -> None:
        for row in run.calls.usage():
            self._mean_output[row["role"], row["model"]] = row["output_tokens"] / row["calls"]
        self._excess = excess_in(run)

    def add(self, call: LikelyCall) -> None:
        self.calls[call.role] += 1
        if call.role == "target" and not call.is_certain:
            self.is_open_ended = True
        if cost := self._cost(call):
            self.costs[call.role] = total(self.costs[call.role], cost)
        else:
            self.unpriced[call.role][call.spec.display_name] = None

    def _cost(self, call: LikelyCall) -> Range | None:
        """The low end has every image but the first read from the provider's cache, and the high end none."""
        spec = call.spec
        if spec.is_local:
            return Range(0, 0)
        if not spec.model:
            return None
        profile = self._profile(spec)
        if not profile.price:
            self.needs_prices = True
            return None
        image = image_tokens(spec.model, call.image) if call.image and profile.sees_images else Range(0, 0)
        output = total(REPLY_TOKENS, THINKING_TOKENS) if profile.reasons else REPLY_TOKENS
        if mean := self._mean_output.get((call.role, spec.identity)):
            output = Range(mean / 2, mean * 2)
        least_output, most_output = (min(tokens, profile.settings["max_tokens"]) for tokens in output)
        least_input, most_input = total(call.text, image)
        most_input += self._excess.get(spec.identity, Excess()).on_input(most_input)
        self.dearest = max(self.dearest, profile.most_cost(most_input))

        prefix = (spec.identity, *call.prefix)
        low = profile.price.of(least_input, least_output, read=image.low if prefix in self._cached else 0)
        high = profile.price.of(most_input, most_output, written=image.high if profile.marks_cache else 0)
        self._cached.add(prefix)
        return Range(low if call.is_certain else 0, high)

    def _profile(self, spec: ModelSpec) -> Profile:
        if (key := (spec.identity, spec.price)) not in self._profiles:
            self._profiles[key] = self.backends.profile_without_key(spec)
        return self._profiles[key]
