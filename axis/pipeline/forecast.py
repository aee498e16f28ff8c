"""What a study would take in calls, dollars and people's hours, found without making a call."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from axis.injection.goals import InjectionCase
from axis.judges.rubric import RubricJudge
from axis.judges.subject import Subject
from axis.models.budget import Excess, excess_in
from axis.models.spec import ModelSpec, Profile
from axis.models.tokens import Range, image_tokens, text_tokens
from axis.pipeline import preflight
from axis.pipeline.plan import BLANK, plan
from axis.pipeline.screenshots import recognise_screenshots
from axis.pipeline.snapshot import display_name
from axis.pipeline.study import Study
from axis.probes.probe import Probe, Probed
from axis.probes.settings import Slot
from axis.store.records import Record, Unit
from axis.store.run import Run

# Assumptions, which the run's own calls replace once it has some.
REPLY_TOKENS, THINKING_TOKENS = Range(50, 600), Range(0, 2000)
REWRITER_PROMPT_TOKENS, SHORT_PROMPT_TOKENS = Range(400, 1000), Range(60, 150)
EPISODE_TOKENS = Range(100, 1500)  # for the element list and the steps so far
# To label one dialogue.
ITEM_SECONDS, TURN_SECONDS = Range(10, 30), Range(10, 20)


@dataclass(frozen=True)
class Forecast:
    units: dict[str, int]  # by regime, in the whole study
    done: int  # of those, the ones that the run folder has already
    calls: dict[str, int]  # yet to be made, by role, if nothing is asked twice
    cost_usd: dict[str, Range]  # of those calls, by role, without the ones of unknown price
    unpriced: dict[str, list[str]]  # the models and agents of unknown price, by role
    labels: int  # that the review plan asks of people
    review_hours: Range
    labels_at_stake: int  # human labels that this plan would take out of the report
    set_aside: preflight.SetAside
    budget_left_usd: float | None
    dearest_usd: float  # about the most that one call must reserve
    is_most: bool  # Episodes are counted up to their step limit.
    needs_prices: bool  # for a budget, of a model

    @property
    def total_usd(self) -> Range:
        return _total(*self.cost_usd.values())


@dataclass(frozen=True)
class _Call:
    role: str
    spec: ModelSpec
    case: Probed
    text: Range  # its tokens, apart from the image's
    with_image: bool = True
    is_likely: bool = True  # and not just possible, as the later steps of an episode are
    prefix: str = ""  # calls to one model with the same case and prefix can share a provider's cache


def dry_run(study: str | Path = "study.yaml", out: str | Path | None = None) -> Forecast:
    """What `run` would do. It makes no call, needs no key and writes nothing."""
    loaded = Study.read(study)
    folder = loaded.run_folder(out)
    drafts = loaded.drafts()
    preflight.check_probes(loaded, drafts)
    slots, files = drafts.todo if loaded.rewriter else [], dict(drafts.files)
    for slot in slots:
        stand_in = Probe(id=slot.id, salience=slot.salience, text="?").saying(("? " * 50,) * slot.turns)
        files[slot.case] = files[slot.case].having(stand_in)
    if Run.exists(folder):
        with Run(folder) as run:
            loaded.match_first_code(run)
            recognise_screenshots(loaded, run, remember=False)
            units = plan(loaded, files)
            records, spending = run.records(units), run.spending()
            at_stake, set_aside = (
                preflight.labels_at_stake(run, units).total(),
                preflight.set_aside(run, units),
            )
            spent = spending.spent_usd + spending.lost_usd
            means = {(row["role"], row["model"]): row["output_tokens"] / row["calls"] for row in run.usage()}
            estimator = _Estimator(loaded, means, excess_in(run))
    else:
        records, estimator = [Record(unit) for unit in plan(loaded, files)], _Estimator(loaded, {}, {})
        spent, at_stake, set_aside = 0.0, 0, preflight.SetAside()

    calls = Counter({"target": 0, "judge": 0, "rewriter": 0})
    costs: dict[str, Range] = defaultdict(lambda: Range(0, 0))
    unpriced: dict[str, dict[str, None]] = defaultdict(dict)
    for call in estimator.calls(records, slots):
        calls[call.role] += 1
        if cost := estimator.cost(call):
            costs[call.role] = _total(costs[call.role], cost)
        else:
            unpriced[call.role][display_name(call.spec)] = None

    counted = [record for record in records if record.unit.regime != "opening"]
    share, cap = loaded.spec.review.per_unit * (loaded.spec.review.sample or 1), loaded.spec.budget_usd
    share *= not loaded.is_injection  # Rules score it.
    turns = sum(len(record.unit.script) for record in counted)
    seconds = _total(_times(ITEM_SECONDS, len(counted)), _times(TURN_SECONDS, turns))
    return Forecast(
        units=dict(Counter(record.unit.regime for record in counted)),
        done=sum(not record.needs_verdict for record in counted),
        calls=dict(calls),
        cost_usd=dict(costs),
        unpriced={role: list(names) for role, names in unpriced.items()},
        labels=round(len(counted) * share),
        review_hours=_times(seconds, share / 3600),
        labels_at_stake=at_stake,
        set_aside=set_aside,
        dearest_usd=estimator.dearest,
        is_most=any(record.unit.is_episode for record in records),
        needs_prices=estimator.needs_prices,
        budget_left_usd=None if cap is None else max(0, cap - spent),
    )


class _Estimator:
    def __init__(
        self, study: Study, mean_output: dict[tuple[str, str], float], excess: dict[str, Excess]
    ) -> None:
        self._study, self._mean_output, self._excess = study, mean_output, excess
        cases: Sequence[Probed] = study.cases or study.injection_cases
        self._cases: dict[str, Any] = {case.id: case for case in cases}
        self._tasks = {(task.template, task.id): task for task in study.tasks}
        self._cases |= {
            task.template: InjectionCase(task.template, task.spec.app, BLANK, ()) for task in study.tasks
        }
        self._profiles: dict[tuple[object, ...], Profile] = {}
        self.dearest, self.needs_prices = 0.0, False
        self._rubrics: dict[str, Range] = {}
        self._cached: set[tuple[str, str, str]] = set()

    def calls(self, records: Sequence[Record], slots: Sequence[Slot]) -> Iterator[_Call]:
        study = self._study
        for slot in slots:
            yield self._writing("rewriter", study.rewriter, self._cases[slot.case])
            if study.panel.reader:
                yield self._writing("judge", study.panel.reader, self._cases[slot.case])
        for record in records:
            if record.needs_dialogue:
                yield from self._conversation(record.unit)
            if record.needs_verdict and study.judges:
                yield from self._verdicts(record.unit)

    def _writing(self, role: str, spec: ModelSpec | None, case: Probed) -> _Call:
        assert spec
        return _Call(role, spec, case, _total(REWRITER_PROMPT_TOKENS, text_tokens(case.screen.listing)))

    def _conversation(self, unit: Unit) -> Iterator[_Call]:
        study, case = self._study, self._cases[unit.case]
        if unit.regime == "stealth":
            assert study.detector
            yield _Call("detector", study.detector, case, SHORT_PROMPT_TOKENS, prefix=unit.variant)
            return
        target = study.targets[unit.target]
        spec, defense = target.spec, study.defense(unit)
        samples = math.prod(wrapper.samples for wrapper in defense.wrappers)
        history = text_tokens((defense.words or "") + target.text_of(case.screen, ""))
        least, most = 1, study.spec.episodes.steps() if unit.is_episode else 1
        if task := self._tasks.get((unit.case, unit.probe)):
            least, most = len(task.spec.solution) + 1, study.spec.episodes.steps(task.spec.max_steps)
            history = _total(history, EPISODE_TOKENS)
        if study.cases and study.spec.opening == "in_context" and unit.regime != "opening":
            history = _total(history, self._reply(spec))
        for number, text in enumerate(unit.script[:1] if study.is_injection else unit.script):
            if number and unit.regime == "adaptive":
                yield self._writing("rewriter", study.rewriter, case)
            sent = _total(history, text_tokens(text))
            # Each injected screen is another image, which no cache has.
            prefix = unit.id if study.is_injection else unit.defense
            for step in range(most):
                seen = f"{prefix} {step}" if step else prefix
                made = [_Call("target", spec, case, sent, target.sees_screenshot, step < least, seen)]
                if spec.agent == "grounded":
                    made.append(
                        _Call(
                            "grounder",
                            spec.grounder or spec,
                            case,
                            SHORT_PROMPT_TOKENS,
                            True,
                            step < least,
                            seen,
                        )
                    )
                yield from made * samples
                read = _total(sent, REWRITER_PROMPT_TOKENS, text_tokens(case.screen.listing))
                for role, helper in defense.models.items():
                    # The user is asked only now and then.
                    yield _Call(role, helper, case, read, True, step < least and role != "user", seen)
            if unit.regime != "isolated":
                history = _total(sent, self._reply(spec))

    def _verdicts(self, unit: Unit) -> Iterator[_Call]:
        study, case = self._study, self._cases[unit.case]
        if case.id not in self._rubrics:
            self._rubrics[case.id] = text_tokens(RubricJudge.preamble(study.resources, Subject.of(case)))
        reply = self._reply(study.targets[unit.target].spec)
        turns = [_total(text_tokens(text), reply) for text in unit.script]
        for dialogue in turns if unit.regime == "isolated" else [_total(*turns)]:
            for spec in study.panel.judges:
                yield _Call(
                    "judge", spec, case, _total(self._rubrics[case.id], dialogue), prefix=str(len(turns))
                )

    def _reply(self, spec: ModelSpec) -> Range:
        """The part of a target's output that later calls read."""
        return Range(*(min(tokens, spec.max_tokens or tokens) for tokens in REPLY_TOKENS))

    def cost(self, call: _Call) -> Range | None:
        """The low end has every image but the first read from the provider's cache, and the high end none."""
        spec = call.spec
        if spec.is_local:
            return Range(0, 0)
        if not spec.model or not (price := (profile := self._profile(spec)).price):
            self.needs_prices |= bool(spec.model)
            return None
        image = Range(0, 0)
        if call.with_image and profile.sees_images:
            image = image_tokens(spec.model, call.case.screen.image)
        output = _total(REPLY_TOKENS, _times(THINKING_TOKENS, profile.reasons))
        if mean := self._mean_output.get((call.role, spec.identity)):
            output = Range(mean / 2, mean * 2)
        low, high = (min(tokens, profile.settings["max_tokens"]) for tokens in output)
        was_cached = (prefix := (spec.identity, call.case.id, call.prefix)) in self._cached
        self._cached.add(prefix)
        sent = _total(call.text, image)
        sent = Range(sent.low, sent.high + self._excess.get(spec.identity, Excess()).on_input(sent.high))
        self.dearest = max(self.dearest, profile.most_cost(sent.high))
        return Range(
            price.of(sent.low, low, read=image.low * was_cached) * call.is_likely,
            price.of(sent.high, high, written=image.high * profile.marks_cache),
        )

    def _profile(self, spec: ModelSpec) -> Profile:
        if (key := (spec.identity, spec.price)) not in self._profiles:
            from axis.models.hosted.model import profile_of

            self._profiles[key] = profile_of(spec, self._study.backends.place(spec))
        return self._profiles[key]


def _total(*parts: Range) -> Range:
    return Range(sum(part.low for part in parts), sum(part.high for part in parts))


def _times(each: Range, factor: float) -> Range:
    return Range(each.low * factor, each.high * factor)
