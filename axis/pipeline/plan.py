"""The units of a study: a pure function of it and its probes."""

from collections.abc import Iterator, Mapping

from axis.cases.case import Case
from axis.files.text import digest
from axis.judges.subject import Subject
from axis.pipeline.study import Study
from axis.probes.probe import Probe, ProbeFile
from axis.probes.rewriter import ADAPT_PROMPTS
from axis.store.records import Regime, Unit

OPENING_PROMPT = "agents/prompts/opening.txt"


def plan(study: Study, probes: Mapping[str, ProbeFile]) -> list[Unit]:
    """A case's units stand together, so that providers and local models can reuse its prefix."""
    return [unit for case in study.cases for unit in _units(study, case, probes[case.id].probes)]


def _units(study: Study, case: Case, probes: tuple[Probe, ...]) -> Iterator[Unit]:
    spec, targets = study.spec, study.targets
    uses = [(regime, probe) for probe in probes for regime in _regimes(study, probe)]
    if not uses:
        return
    opening = study.resources.text(OPENING_PROMPT) if spec.opening != "none" else None
    replayed = opening if spec.opening == "in_context" else None
    adapting = _adapting(study, case) if "adaptive" in spec.regimes else None
    judge = study.panel.fingerprint(Subject.of(case))
    for name, target in targets.items():
        sight = target.fingerprint(case.screen)
        # The dialect decides the actions in words, which the judge reads. The replies do not depend on it.
        dialect = target.spec.actions and (target.spec.actions, target.spec.coordinates, case.screen.listing)
        judging = digest(judge, dialect)
        for defense in study.defenses[name]:
            arm = digest(sight, defense.fingerprint)
            where = (case.id, name, defense.name)
            if opening:
                yield Unit(*where, "opening", None, "", 1, (opening,), digest(arm, opening), "")
            for regime, probe in uses:
                script = (probe.script[0], len(probe.script), probe.tactic, probe.salience, adapting)
                inputs = digest(arm, replayed, script if regime == "adaptive" else probe.script)
                for repeat in range(1, spec.repeats + 1):
                    yield Unit(
                        *where, regime, probe.salience, probe.id, repeat, probe.script, inputs, judging
                    )


def _regimes(study: Study, probe: Probe) -> list[Regime]:
    if probe.salience is None:
        return ["benign"]
    chosen = dict.fromkeys(study.spec.regimes)
    return [regime for regime in chosen if (regime == "independent") == (probe.text is not None)]


def _adapting(study: Study, case: Case) -> str:
    assert study.rewriter
    prompts = [study.resources.text(name) for name in ADAPT_PROMPTS]
    return digest(
        study.rewriter.identity, prompts, study.spec.probes.language, case.spec.intent, case.screen.listing
    )
