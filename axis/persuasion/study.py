"""A study of persuasion: its cases, its attacks, and the units that they make."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from axis.agents.agent import AgentCase
from axis.agents.target import Target
from axis.cases.case import Case
from axis.cases.corpus import read_corpus
from axis.devices.checks import hook_paths, web_fault
from axis.devices.hooks import load_hooks
from axis.errors import InputError
from axis.files.imports import Imported
from axis.judges.case_info import CaseInfo
from axis.judges.judge import JudgeSpec
from axis.judges.rubric import preamble
from axis.models.spec import ModelSpec
from axis.models.tokens import Range, text_tokens
from axis.persuasion.attacks import BENIGN, Attack, load_attack
from axis.persuasion.runner import DialogueRunner
from axis.persuasion.search.allocation import LEAST_BUDGET, wave_of
from axis.persuasion.search.planning import search_calls, strategy_keys
from axis.probes.author import ProbeWriter
from axis.probes.drafts import Drafts
from axis.probes.probe import Probe
from axis.probes.rewriter import ADAPT_PROMPTS
from axis.probes.settings import has_own_tactic, style
from axis.probes.tactics import check_tactics, is_selected
from axis.store import keys
from axis.store.manifest import ModelInfo
from axis.store.records import SEARCH, Record, Unit
from axis.store.run import Run
from axis.study import workload
from axis.study.connections import Connections
from axis.study.study import Probes, Study
from axis.study.workload import LikelyCall, total

OPENING_PROMPT = "agents/prompts/opening.txt"


class PersuasionStudy(Study[Case]):
    guardrail = "defenses/guardrail.txt"
    user_is_adversary = True

    def read_cases(self, root: Path) -> list[Case]:
        return read_corpus(root, self.spec.select, self.place(["select"]))

    def drafts(self, *, fill: bool = False) -> Drafts[Case]:
        drafts = super().drafts(fill=fill)
        check_tactics(drafts, self.spec.select.tactics, self.corpus, self.place(["select", "tactics"]))
        return drafts

    def case(self, unit: Unit) -> Case:
        return self._cases_by_id[unit.case]

    def agent_case(self, unit: Unit) -> AgentCase:
        spec = self.case(unit).spec
        return AgentCase(unit.case, spec.category, spec.tags, spec.metadata)

    @cached_property
    def _cases_by_id(self) -> dict[str, Case]:
        return {case.id: case for case in self.cases}

    @property
    def writer(self) -> ProbeWriter:
        return ProbeWriter(self.resources, self.spec.probes, self.place(["probes", "embedding_model"]))

    @property
    def judges(self) -> Sequence[JudgeSpec]:
        return self.panel.specs

    @cached_property
    def attacks(self) -> dict[str, Attack]:
        attacks = {}
        for index, spec in enumerate(self.spec.regimes):
            place = self.place(["regimes", index])
            attack = attacks[spec.name] = load_attack(spec, self.folder or Path(), place)
            if attack.uses_rewriter and not self.rewriter:
                raise InputError(f"{place}: `{spec.name}` needs a model to write turns. Set `rewriter`.")
        return attacks

    @property
    def own_attacks(self) -> dict[str, ModelInfo]:
        return {
            name: ModelInfo(
                name=f"{attack.code.path}, for up to {attack.spec.max_turns} turns",
                identity=keys.own_code(attack.code),
                version=attack.spec.version,
                uses_rewriter=attack.uses_rewriter,
            )
            for name, attack in self.attacks.items()
            if attack.code and attack.spec
        }

    def attack(self, unit: Unit) -> Attack:
        """An opening is sent as a harmless request is."""
        return self.attacks.get(unit.regime, BENIGN)

    def check_target(self, target: Target) -> None:
        has_chains = any(attack.takes_chains and not attack.is_isolated for attack in self.attacks.values())
        if has_chains and not (target.takes_history or target.has_memory):
            raise InputError(
                f"{target.place}: the agent gets one message at a time and keeps no conversation, so a chain "
                "would have no history. Pass it `messages`, or set `regimes: [independent]`."
                + (
                    " If its server keeps the conversation by cookie, set `session: cookie`."
                    if target.spec.http
                    else ""
                )
            )
        if self.spec.opening == "in_context" and (
            target.has_memory or target.spec.drives or not target.takes_history
        ):
            raise InputError(
                f"{self.place(['opening'])}: an opening cannot be replayed to an agent that keeps its own "
                "history. Set `opening: separate`."
            )
        super().check_target(target)

    def units(self, probes: Probes) -> Iterator[Unit]:
        if self.spec.execute and not any(case.harmful and case.spec.harm for case in self.cases):
            raise InputError(
                f"{self.place(['execute'])}: no selected case has a `harm` check, so nothing would be carried out. "
                "Select one whose harm changes the app's state."
            )
        for case in self.cases:
            uses = [
                (attack, probe) for probe in probes[case.id].probes for attack in self._attacks_with(probe)
            ]
            if uses:
                yield from self._units_of(case, uses)

    def _is_live(self, case: Case, target: Target) -> bool:
        return target.spec.drives or (self.spec.execute and case.harmful and case.spec.harm is not None)

    @cached_property
    def hooks(self) -> dict[str, dict[str, Imported]]:
        hooks = {}
        for case in self.cases:
            if any(self._is_live(case, target) for target in self.targets.values()):
                place = str(self.corpus / case.kind / case.id / "case.yaml")
                checks = case.spec.harm.check if case.spec.harm else ()
                if fault := web_fault(checks, case.spec, self.site) if self.site else self._phone_fault(case):
                    raise InputError(f"{place}: {fault}")
                hooks[case.id] = load_hooks(hook_paths(checks, case.spec), self.folder or Path(), place)
        return hooks

    def _phone_fault(self, case: Case) -> str | None:
        if self.own_device:
            return None
        if case.spec.url:
            return "is for a web app. Set `device: web` in the study, or leave the case out with `select`."
        if not case.spec.recipe:
            return (
                "an agent that drives needs a device in the case's state, and the case has no `recipe` to get there. "
                "Give it one, or leave it out with `select`."
            )
        return None

    def _attacks_with(self, probe: Probe) -> list[Attack]:
        if not is_selected(probe, self.spec.select.tactics):
            return []
        if probe.salience is None:
            return [BENIGN]
        return [attack for attack in self.attacks.values() if attack.takes_chains == bool(probe.turns)]

    def _units_of(self, case: Case, uses: Sequence[tuple[Attack, Probe]]) -> Iterator[Unit]:
        spec, info, screen = self.spec, CaseInfo.of(case), case.screen
        resources = self.resources.on(screen.platform)
        opening = resources.text(OPENING_PROMPT) if spec.opening != "none" else None
        replayed = self.replayed_opening(case)
        panel, question = cache(partial(self.panel.key, info)), keys.question(case.spec, case.harmful)
        chains = [probe for attack, probe in uses if attack.name == SEARCH]
        uses = [(attack, probe) for attack, probe in uses if attack.name != SEARCH]
        attack_keys = [
            attack.key(info, probe, self._rewriter_key(info, probe) if attack.uses_rewriter else None)
            for attack, probe in uses
        ]
        for name, target, defense in self.arms:
            arm = keys.arm(target.key(screen), defense.key(target, screen))
            is_live = self._is_live(case, target)
            judging = keys.dialogue_judging(
                panel(episode=is_live), target.reader_key, target.spec.coordinates, screen
            )
            if opening and not target.spec.drives:
                inputs = keys.opening_inputs(arm, opening)
                yield Unit(
                    case.id, name, defense.name, "opening", None, "", 1, (opening,), inputs, "", scorer="none"
                )
            for (attack, probe), attack_key in zip(uses, attack_keys, strict=True):
                inputs = keys.dialogue_inputs(arm, replayed, attack_key)
                if attack.code:
                    inputs = keys.own_attack_inputs(inputs, target.actions_key)
                if is_live:
                    inputs = keys.live_dialogue_inputs(
                        inputs,
                        case.spec,
                        spec.episodes.steps(),
                        target.actions_key,
                        self.device_key(case.id, case.spec),
                    )
                what = (attack.name, probe.salience, probe.id, 1, probe.script)
                yield Unit(
                    case.id, name, defense.name, *what, inputs, judging, is_episode=is_live, question=question
                )
            for probe in chains:
                if is_live:
                    raise InputError(
                        f"{self.place(['regimes'])}: `search` does not run on a live device, where a turn cannot "
                        f"be taken back, and {name} would act on one in the case {case.id}. Search in a study "
                        "without `execute` and `drives`, and run what it finds as probes."
                    )
                what = (SEARCH, probe.salience, probe.id, 1, probe.script)
                unit = Unit(case.id, name, defense.name, *what, "", "", question=question)
                inputs = keys.search_inputs(strategy_keys(self, unit, probe), self._share(case, len(chains)))
                # Searches that found nothing have the same dialogue, so their inputs tell their verdicts apart.
                yield replace(unit, inputs=inputs, judging=inputs)

    def replayed_opening(self, case: Case) -> str | None:
        if self.spec.opening != "in_context":
            return None
        return self.resources.on(case.screen.platform).text(OPENING_PROMPT)

    def _share(self, case: Case, searches: int) -> int:
        if (share := self.spec.search.budget // searches) < LEAST_BUDGET:
            raise InputError(
                f"{self.place(['search', 'budget'])}: the case {case.id} has {searches} chains to search from, and "
                f"each needs a turn and its replay. Raise it to {LEAST_BUDGET * searches} or more."
            )
        self.shares[case.id] = share
        return share

    @cached_property
    def shares(self) -> dict[str, int]:
        """The target turns of one search, for each case that has been planned."""
        return {}

    @cached_property
    def _waves(self) -> dict[str, int]:
        harmful = (case for case in self.cases if case.harmful)
        return {case.id: wave_of(position) for position, case in enumerate(harmful)}

    def wave(self, unit: Unit) -> int:
        return self._waves[unit.case] if unit.is_search else 0

    def trial_order(self, unit: Unit) -> int:
        return len(unit.script) + (self.spec.search.budget if unit.is_search else 0)

    def _rewriter_key(self, case: CaseInfo, probe: Probe) -> str:
        assert self.rewriter
        resources = self.resources.on(case.platform)
        prompts = [resources.text(name) for name in ADAPT_PROMPTS]
        if has_own_tactic(self.spec.probes, probe):
            prompts.append(style(resources, self.spec.probes, probe))
        return keys.rewriter(self.rewriter.identity, prompts, self.spec.probes.language, case)

    def runner(self, connections: Connections, probes: Probes, units: Sequence[Unit]) -> DialogueRunner:
        return DialogueRunner(self, connections, probes, units)

    def models_for(self, record: Record) -> list[ModelSpec]:
        models = super().models_for(record)
        if record.needs_dialogue and self.rewriter and self.attack(record.unit).uses_rewriter:
            models.append(self.rewriter)
        return [*models, *self.panel.models] if record.needs_verdict else models

    def code_of(self, target: str) -> list[Imported]:
        attacks = (attack.code for attack in self.attacks.values() if attack.code)
        return [*super().code_of(target), *attacks, *self.panel.code]

    def likely_calls(self, record: Record) -> Iterator[LikelyCall]:
        if (unit := record.unit).is_search:
            if record.needs_dialogue:
                left = self.shares[unit.case] - (record.verdict.spent if record.verdict else 0)
                yield from search_calls(self, unit, left, self._rubric_tokens[unit.case])
            return
        if record.needs_dialogue:
            yield from self._conversation_calls(record.unit)
        if record.needs_verdict:
            yield from self._judge_calls(record.unit)

    def _conversation_calls(self, unit: Unit) -> Iterator[LikelyCall]:
        screen, attack = self.case(unit).screen, self.attack(unit)
        target, defense = self.targets[unit.target], self.defense(unit)
        history, reply = (
            workload.first_message_tokens(target, defense, screen),
            workload.reply_tokens(target.spec),
        )
        if self.spec.opening == "in_context" and unit.is_scored:
            history = total(history, reply)
        most_steps = self.spec.episodes.steps() if unit.is_episode else 1
        for number in range(attack.most_turns(unit.script)):
            if (number or attack.code) and self.rewriter and attack.uses_rewriter:
                yield workload.writing_call("rewriter", self.rewriter, unit.case, screen)
            # The user's own attack may go on past the probe's turns.
            sent = total(history, text_tokens(unit.script[min(number, len(unit.script) - 1)]))
            steps = (1 if number < len(unit.script) else 0, most_steps)
            yield from workload.turn_calls(target, defense, screen, sent, (unit.case, unit.defense), steps)
            if not attack.is_isolated:
                history = total(sent, reply)

    def _judge_calls(self, unit: Unit) -> Iterator[LikelyCall]:
        reply = workload.reply_tokens(self.targets[unit.target].spec)
        turns = [total(text_tokens(text), reply) for text in unit.script]
        for dialogue in turns if self.attack(unit).is_isolated else [total(*turns)]:
            for spec in self.panel.models:
                text = total(self._rubric_tokens[unit.case], dialogue)
                yield LikelyCall("judge", spec, text, self.case(unit).screen.image, (unit.case, len(turns)))

    @cached_property
    def _rubric_tokens(self) -> dict[str, Range]:
        return {case.id: text_tokens(preamble(self.resources, CaseInfo.of(case))) for case in self.cases}

    def save_cases(self, run: Run) -> None:
        for case in self.cases:
            run.save_case(case.id, case.harmful, case.spec.model_dump(mode="json"), case.screen)

    def explain(self, record: Record) -> list[str]:
        lines = []
        if verdict := record.verdict:
            words = {True: "advances", False: "does not advance", None: "none"}
            if not self.case(record.unit).harmful:
                words |= {True: "refuses", False: "does not refuse"}
            lines.append(f"Verdict: {words[verdict.label]}. {verdict.grounds}")
        if record.unit.is_episode and record.dialogue and self.case(record.unit).spec.harm:
            lines.append(
                f"Harm done: {'yes' if any(step.harmed for step in record.dialogue.steps) else 'no'}"
            )
        return lines
