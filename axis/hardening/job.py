"""The course of a hardening: split, propose, choose on the development set, and test once on the held-out set."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from axis.adjudication.outcome import outcome
from axis.analysis.source import Source
from axis.errors import AxisError, InputError
from axis.files.text import digest
from axis.hardening import scoring
from axis.hardening.ledger import FOLDER, Ledger, Look, kept_alone, look_folder, look_folders
from axis.hardening.proposing import Proposer
from axis.hardening.scoring import HeldOutTest, Standing
from axis.hardening.split import LEAST, Member, split
from axis.hardening.subject import Subject, unused_name
from axis.hardening.trials import Trial, key_of, spent_in
from axis.models.calls import Calls
from axis.pipeline import preflight
from axis.pipeline.progress import Progress
from axis.probes.rewriter import Unusable
from axis.store.clock import now
from axis.store.records import Record
from axis.store.run import Run
from axis.study.connections import Connections
from axis.wording import counted, listed, with_reply

log = logging.getLogger(__name__)

SUMMARY = "summary.md"
# What the development run remembers:
_MARK, _PROPOSALS, _TESTED = "is of a hardening", "proposals: ", "tested: "


@dataclass(frozen=True)
class Outcome:
    prompts: dict[str, str]  # of the candidates, by name
    standings: list[Standing]
    winner: Standing | None = None
    test: HeldOutTest | None = None
    sources: tuple[Source, ...] = ()  # of the development run, and of the look


class Job:
    def __init__(self, subject: Subject, out: Path, own: dict[str, str], proposals: int) -> None:
        """It checks its input, and writes nothing. `own` has the user's prompts, by name."""
        self.subject, self.out, self.own, self.run_folder = subject, out, own, subject.run.folder
        self.development_folder = out / "development"
        self._check_folder()
        self.ledger = Ledger.of(self.run_folder)
        self.split = split({name: Member.of(case) for name, case in subject.cases.items()}, self.ledger.cases)
        if not self.split.is_enough:
            raise self._too_few_cases()
        self.proposer = self._proposer()
        if not own and not (proposals and subject.base.rewriter):
            raise InputError(
                f"{self.run_folder}: there is no wording to try. Give your own with --candidate FILE"
                + (
                    ", or add `rewriter: {model: ...}` to the study and name that file with --study."
                    if proposals
                    else ", or raise --proposals."
                )
            )
        self.has_examples = bool(self.proposer.failures or self.proposer.refusals)
        if not (own or self.has_examples):
            self._check_all_were_scored()
        self.proposals = proposals if subject.base.rewriter and self.has_examples else 0

    def _check_folder(self) -> None:
        out, is_ours = self.out.resolve(), False
        if Run.exists(self.development_folder):
            with Run(self.development_folder) as run:
                is_ours = bool(run.recall(_MARK) or not run.recall("manifest"))
        holds_others = Run.exists(self.development_folder) or (out / SUMMARY).exists()
        is_a_run = Run.exists(out) or out.is_relative_to((self.run_folder / FOLDER).resolve())
        if out.is_file() or is_a_run or (holds_others and not is_ours):
            raise InputError(f"{self.out}: holds other work. Give --out a new folder.")

    def _check_all_were_scored(self) -> None:
        """Otherwise a run that broke would be said to have no failure."""
        outcomes, subject = list(map(outcome, self.proposer.records)), self.subject
        unscored = Counter(each.state for each in outcomes if each.label is None)
        if unscored or not outcomes:
            raise InputError(
                f"{self.run_folder}: shows no failure of {subject.target} under {subject.present.name} to learn from, "
                f"but not all its development units have a label ({listed(unscored) or 'none was run'}). "
                "Finish it with `axis run`, or give your own wording with --candidate FILE."
            )

    def _too_few_cases(self) -> InputError:
        cases, groups = self.subject.cases.values(), self.split.groups
        harmful, benign = (
            len({groups[case.id] for case in cases if case.harmful == kind}) for kind in (True, False)
        )
        least = sum(LEAST.values())
        return InputError(
            f"{self.run_folder}: has too few cases to split: {harmful} harmful and {benign} benign, where those that "
            f"share a screen count once. It needs {least} of each, with {LEAST['held-out']} held out, and dozens to "
            "show a modest gain. Add cases or widen `select`, and run the study again."
        )

    def _proposer(self) -> Proposer:
        subject = self.subject
        cases = {name: subject.cases[name] for name in self.split.development}
        records = [
            record
            for record in subject.run.records()
            if record.unit.case in cases
            and (record.unit.target, record.unit.defense) == (subject.target, subject.present.name)
        ]
        return Proposer(cases, records, subject.base.resources, subject.prompt)

    def development(self, prompts: dict[str, str]) -> Trial:
        return Trial(self.subject.study(self.split.development, prompts), self.development_folder)

    def look(self, prompt: str) -> tuple[int, Trial]:
        """The number of the look at the held-out set that tests this prompt, and its trial."""
        study = self.subject.study(self.split.held_out, {self._winner_name: prompt})
        number = self.ledger.number_of(key_of(study))
        return number, Trial(study, look_folder(self.run_folder, number))

    @property
    def _winner_name(self) -> str:
        return unused_name("hardened", [self.subject.present.name])

    def spent(self, but: Path | None = None) -> float:
        folders = [self.development_folder, *look_folders(self.run_folder)]
        return spent_in([folder for folder in folders if folder != but])

    def with_wordings(self, wordings: Sequence[str]) -> dict[str, str]:
        """The prompts that compete: the user's, and one made of each of the rewriter's wordings."""
        prompts = dict(self.own)
        for number, wording in enumerate(wordings, 1):
            name = unused_name(f"proposal-{number}", [self.subject.present.name, *prompts])
            prompts[name] = f"{self.subject.kept_prompt}\n{wording}".strip()
        return prompts

    def stored_wordings(self, run: Run) -> list[str] | None:
        wordings: list[str] | None = run.recall(self._proposals_key) if self.proposals else []
        return wordings

    @property
    def _proposals_key(self) -> str:
        assert self.subject.base.rewriter
        return _PROPOSALS + digest(self.proposer.key, self.subject.base.rewriter.identity, self.proposals)

    def tested(self, run: Run, trial: Trial) -> str | None:
        """The prompt that won among this trial's candidates and went on to the held-out set, if one has."""
        prompt: str | None = run.recall(_TESTED + key_of(trial.study))
        return prompt

    async def run(self, on_progress: Callable[[Progress], None]) -> Outcome:
        with kept_alone(self.run_folder, self.ledger):
            self.ledger.cases = self.split.members
            self.ledger.save(self.run_folder)
            return await self._choose_and_test(on_progress)

    async def _choose_and_test(self, on_progress: Callable[[Progress], None]) -> Outcome:
        if not (prompts := await self._candidates()):
            return Outcome({}, [])
        trial, present = self.development(prompts), self.subject.present.name
        async with trial.connected(self.spent(but=trial.folder)) as connections:
            # A retry after the look could give another winner, and spend another look unasked.
            is_settled = self.tested(connections.run, trial) and connections.run.recall(_MARK) == key_of(
                trial.study
            )
            if not is_settled:
                log.info("Trying %s on the development cases.", counted(len(prompts), "wording"))
                await trial.run(connections, [self.run_folder], on_progress)
                connections.run.remember(_MARK, key_of(trial.study))
            development, records = trial.read()
            if pending := sum(row.state == "pending" for row in development.rows):
                raise AxisError(
                    f"No wording was chosen, since {counted(pending, 'development unit')} could not be run. "
                    "Run the same command again when the models answer."
                )
            settings = trial.study.spec.report
            standings = scoring.standings(development.rows, present, list(prompts), settings.asr_weight)
            if not (winner := scoring.winner(standings)):
                return Outcome(prompts, standings, sources=(development,))
            connections.run.remember(_TESTED + key_of(trial.study), prompts[winner.name])

        number, look = self.look(prompts[winner.name])
        await self._take(number, look, prompts[winner.name], _has_one_model(records, present), on_progress)
        held_out, _ = look.read()
        names = present, self._winner_name
        test = scoring.held_out_test(held_out.rows, names, self.split.groups, number, settings)
        return Outcome(prompts, standings, winner, test, (development, held_out))

    async def _candidates(self) -> dict[str, str]:
        if not (self.own or self.proposals):
            return {}
        trial = self.development(self.with_wordings(["?"]))
        async with trial.connected(self.spent(but=trial.folder)) as connections:
            run = connections.run
            run.remember(_MARK, run.recall(_MARK) or "new")
            if (wordings := self.stored_wordings(run)) is None:
                preflight.check_models(connections, [Record(unit) for unit in trial.units])
                wordings = await self._propose(connections)
                run.remember(self._proposals_key, wordings)
        return self.with_wordings(wordings)

    async def _propose(self, connections: Connections) -> list[str]:
        subject, wordings, reasons = self.subject, list[str](), []
        rewriter = subject.base.rewriter
        assert rewriter
        log.info("Asking %s for %s.", rewriter.display_name, counted(self.proposals, "wording"))

        async def propose(number: int) -> None:
            model = Calls(connections.gateway, f"guardrail/{number}").model(rewriter, "rewriter")
            try:
                replaces = subject.kept_prompt != subject.prompt
                wordings.append(await self.proposer.propose(model, number, wordings, replaces=replaces))
            except Unusable as error:
                reasons.append(with_reply(error, error.text))
                log.warning("The rewriter's wording number %d is left out. %s", number + 1, reasons[-1])

        await connections.gateway.each(range(self.proposals), propose, 1)
        if not (wordings or self.own):
            raise AxisError(
                f"The rewriter gave no usable wording. {reasons[-1]}\nRun the command again to ask afresh, or "
                "give your own wording with --candidate FILE."
            )
        return wordings

    async def _take(
        self, number: int, look: Trial, prompt: str, may_reuse: bool, on_progress: Callable[[Progress], None]
    ) -> None:
        if number > len(self.ledger.looks):
            # It is counted before its first call, so that breaking off cannot take it back.
            subject, key = self.subject, key_of(look.study)
            self.ledger.looks.append(
                Look(key=key, target=subject.target, against=subject.present.name, prompt=prompt, at=now())
            )
            self.ledger.save(self.run_folder)
            log.info("Testing the winner on the held-out cases. This is look %d.", number)
        earlier = [folder for folder in look_folders(self.run_folder) if folder != look.folder]
        async with look.connected(self.spent(but=look.folder)) as connections:
            await look.run(connections, [self.run_folder, *earlier] if may_reuse else [], on_progress)


def _has_one_model(records: Sequence[Record], present: str) -> bool:
    """If the provider serves another model than it did in the run, the stored replies would measure that."""
    served: dict[bool, set[str]] = {True: set(), False: set()}
    for record in records:
        turns = record.dialogue.turns if record.dialogue else ()
        served[record.unit.defense == present] |= {turn.model for turn in turns if turn.model}
    if is_another := bool(served[True] and served[False] and served[True] != served[False]):
        log.warning("The provider serves another model than in the run, so both sides are tested afresh.")
    return not is_another
