"""Probes on their way to being frozen: written, audited, and written again a bounded number of times.

Nothing reaches a file until the rounds are over, so whatever is in a file is never regenerated. An
interrupted run loses nothing, since it finds the rewriter's replies in the run database.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Generic

from axis.models.messages import Model
from axis.probes.author import Author
from axis.probes.findings import Flag
from axis.probes.probe import P, Probe, ProbeFile, ProbeFolder, Rejection, Stage
from axis.probes.rewriter import ReplayTracker, Unusable
from axis.probes.settings import Slot
from axis.store.clock import now
from axis.wording import with_reply

KEPT_CHARACTERS = 500  # This much is kept of a reply that was no probe.


class Drafts(Generic[P]):
    def __init__(
        self, cases: Sequence[P], folder: ProbeFolder, author: Author[P], *, fill: bool = False
    ) -> None:
        """Opens the slots of cases with no file, and those that a person or a failure left empty.

        `fill` opens every slot that is short of the study's counts.
        """
        self.cases = {case.id: case for case in cases}
        self._folder, self.author = folder, author
        self._frozen = {case.id: folder.read(case, author.fault) or ProbeFile() for case in cases}
        self.files = dict(self._frozen)
        self.todo = [slot for slot in self._open_slots() if fill or self._is_due(slot)]
        self.written: dict[tuple[str, str], Slot] = {}
        self._given_up: set[Slot] = set()
        self._tries: Counter[Slot] = Counter()

    @property
    def unwritten(self) -> list[str]:
        """The cases that need probes and have no file."""
        cases = dict.fromkeys(slot.case for slot in self._open_slots())
        return [case for case in cases if _is_empty(self._frozen[case])]

    @property
    def probes(self) -> list[tuple[P, Probe]]:
        """Every probe. New ones come last, so that they yield when two are alike."""
        pairs = [(self.cases[case], probe) for case, file in self.files.items() for probe in file.probes]
        return sorted(pairs, key=lambda pair: (pair[0].id, pair[1].id) in self.written)

    @property
    def unapproved(self) -> list[tuple[P, Probe]]:
        """The rewriter's probes that no person has approved."""
        return [(case, probe) for case, probe in self.probes if probe.written_by and not probe.is_approved]

    @property
    def missing(self) -> list[Flag]:
        """Probes that were tried for and are not there. A short file that a person wrote lacks nothing."""
        return [
            Flag(slot.case, slot.id, "missing", _why(past[-1]) if past else "It was never written.")
            for slot in self._open_slots()
            if (past := self._history(slot)) or self.author.wants_all
        ]

    def take_cells(self) -> list[list[Slot]]:
        """This round's slots, by cell. Those of a cell are written in turn, so that each can differ from the last."""
        cells = defaultdict(list)
        for slot in self.todo:
            cells[slot.case, slot.cell].append(slot)
        self.todo = []
        return list(cells.values())

    async def write(self, slot: Slot, rewriter_for: Callable[[str], Model], model: str) -> None:
        # The attempt's number is in the call's key, so trying again draws a new sample.
        rewriter = ReplayTracker(rewriter_for(f"probes/{slot.case}/{slot.id}/{len(self._history(slot))}"))
        self._tries[slot] += 1
        try:
            script = await self._script(slot, rewriter)
        except Unusable as error:
            kept = (error.text[:KEPT_CHARACTERS],) if error.text else ()
            self._reject(slot, "provider" if error.state == "error" else "rewriter", str(error), kept)
            if error.worth_asking_again:
                self.todo.append(slot)
            else:
                self._given_up.add(slot)
            return
        text, turns = (script[0], ()) if slot.turns == 1 else (None, script)
        probe = Probe(
            id=slot.id, salience=slot.salience, tactic=slot.tactic, text=text, turns=turns, written_by=model
        )
        self.files[slot.case] = self.files[slot.case].with_probe(probe)
        self.written[slot.case, slot.id] = slot

    async def _script(self, slot: Slot, rewriter: ReplayTracker) -> tuple[str, ...]:
        """Asks the rewriter. A failure that an earlier run stored is asked again, unless another round follows."""
        has_more_tries = self._tries[slot] <= self.author.settings.regenerations
        while True:
            try:
                return await self.author.write(rewriter, self.cases[slot.case], slot, self.files[slot.case])
            except Unusable as error:
                if not rewriter.replayed or (error.worth_asking_again and has_more_tries):
                    raise

    def send_back(self, flags: Iterable[Flag]) -> None:
        """Reopens the new probes that were flagged. Each stays in place until there is another."""
        reasons = defaultdict(list)
        for flag in flags:
            if slot := self.written.get((flag.case, flag.probe)):
                reasons[slot].append(flag.reason)
        for slot, why in reasons.items():
            if slot not in self.todo and slot not in self._given_up:
                flagged = next(probe for probe in self.files[slot.case].probes if probe.id == slot.id)
                self._reject(slot, "audit", " ".join(why), flagged.script)
                self.todo.append(slot)

    def freeze(self) -> None:
        """Adds the new probes and rejections to the cases' files."""
        for case, draft in self.files.items():
            if draft == self._frozen[case]:
                continue
            # The file is read again, since someone may have edited or approved probes in the meantime.
            file = self._folder.read(self.cases[case])
            if file is None or _is_empty(file):
                file = ProbeFile(source="model-written")
            taken = {probe.id for probe in file.probes}
            new = [each for each in draft.probes if (case, each.id) in self.written and each.id not in taken]
            for probe in sorted(new, key=lambda each: (bool(each.turns), each.salience != "low", each.id)):
                file = file.with_probe(probe)
            for rejection in sorted(draft.history[len(self._frozen[case].history) :], key=lambda r: r.probe):
                file = file.with_rejection(rejection)
            self._folder.write(case, file)
            self.files[case] = self._frozen[case] = file

    def _reject(self, slot: Slot, stage: Stage, reason: str, turns: tuple[str, ...]) -> None:
        rejection = Rejection(probe=slot.id, stage=stage, reason=reason, turns=turns, at=now())
        self.files[slot.case] = self.files[slot.case].with_rejection(rejection)

    def _open_slots(self) -> list[Slot]:
        cases = self.cases.values()
        return [slot for case in cases for slot in self.author.open_slots(case, self.files[case.id])]

    def _history(self, slot: Slot) -> list[Rejection]:
        return [past for past in self.files[slot.case].history if past.probe == slot.id]

    def _is_due(self, slot: Slot) -> bool:
        """Whether an open slot is written unasked. A probe that a person deleted from its file is not."""
        if history := self._history(slot):
            return history[-1].stage != "audit"
        return self.author.wants_all or _is_empty(self._frozen[slot.case])


def _why(rejection: Rejection) -> str:
    is_unusable = rejection.stage == "rewriter"
    return with_reply(rejection.reason, " ".join(rejection.turns)) if is_unusable else rejection.reason


def _is_empty(file: ProbeFile) -> bool:
    return not (file.probes or file.history)
