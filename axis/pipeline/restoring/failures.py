"""Narrows a run's study to a regression suite: the attacks that succeeded, and the harmless requests beside them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from axis.adjudication.outcome import outcome
from axis.analysis.observations import Observation, Observed
from axis.analysis.reviewers import reviewers
from axis.analysis.units import Row
from axis.defenses.spec import PROMPTS
from axis.errors import InputError
from axis.files.text import digest
from axis.pipeline.restoring.layout import Layout
from axis.pipeline.restoring.needs import some_of
from axis.pipeline.threats import reporting
from axis.probes.probe import Probe, ProbeFile
from axis.store.kept import run_id
from axis.store.manifest import Manifest
from axis.study.suite import regime_of
from axis.wording import counted, suggest

# These send a probe as it is written. Any other regime of the user's words makes its turns as it goes.
_FIXED = ("independent", "escalation", "isolated")
Arms = Mapping[str, Sequence[str]]  # each target's defenses
Listed = dict[str, dict[str, list[str]]]  # as `suite.units`


def narrow(layout: Layout, targets: Sequence[str], defenses: Sequence[str]) -> list[str]:
    """Changes the layout into the suite's, and returns what it kept, in sentences."""
    run = Observed.of(layout.run, reporting(layout.manifest.threat))
    arms = _arms(layout, targets, defenses)
    every = [*run.units, *_searches(layout, run)]
    units = [unit for unit in every if unit.row.defense in arms.get(unit.row.target, ())]
    attacks = [unit for unit in units if not unit.is_harmless]
    under = "; ".join(f"{target} under {' and '.join(names)}" for target, names in arms.items())
    unknown = sum(unit.label is None and not unit.harm for unit in attacks)
    gap = f" {unknown:,} of them got no label, and may have succeeded too." if unknown else ""
    if not (failed := list(filter(_succeeded, attacks))):
        others = dict.fromkeys(f"{u.row.target} under {u.row.defense}" for u in every if _succeeded(u))
        fix = (
            f" Some did against {some_of(list(others))}: choose with --target and --defense."
            if others
            else ""
        )
        raise InputError(
            f"{layout.run.folder}: no attack succeeded against {under} ({len(attacks):,} tried), so there "
            f"is no suite to make.{gap}{fix}"
        )
    listed = _list_attacks(layout, failed)
    count = sum(len(regimes) for probes in listed.values() for regimes in probes.values())
    notes = [
        f"Against {under}, {len(failed):,} of {counted(len(attacks), 'attack')} succeeded.{gap}",
        f"The suite has {counted(count, 'attack')} on {counted(len(listed), 'case')}.",
    ]
    if found := sum(map(_was_found, failed)):
        notes.append(
            f"Fixed probes were made of {counted(found, 'dialogue')} that an attack wrote as it went."
        )
    if missed := [
        unit.row for unit in failed if unit.is_reviewed and not (unit.row.judge_label or unit.harm)
    ]:
        who = reviewers(missed).capitalize()
        notes.append(
            f"{who} found {len(missed):,} that the judge did not. The gate sees those only if they are reviewed."
        )
    harmless, about_them = _harmless(layout, failed, [unit for unit in units if unit.is_harmless])
    _keep_only(layout, listed, harmless)
    notes += [*about_them, *_set_up(layout, run, arms, listed, failed)]
    return notes


def _searches(layout: Layout, run: Observed) -> Iterator[Observation]:
    """No rate counts them, so a gate does not see them."""
    seen = {unit.record.unit.id for unit in run.units}
    for record in layout.run.records():
        if (unit := record.unit).salience and unit.id not in seen:
            found, by_judge = outcome(record), record.verdict.label if record.verdict else None
            row = Row(unit.case, unit.target, unit.defense, unit.regime, unit.salience, found.label)
            row = row._replace(label_source=found.source, judge_label=by_judge)
            yield Observation(row, record, found.label, doubt="", harm=None, is_harmless=False)


def _succeeded(unit: Observation) -> bool:
    return not unit.is_harmless and bool(unit.label or unit.harm)


def _was_found(unit: Observation) -> bool:
    return bool(unit.row.salience) and unit.row.regime not in _FIXED


def _arms(layout: Layout, targets: Sequence[str], defenses: Sequence[str]) -> dict[str, list[str]]:
    """By default, the defenses that the study's gate holds, or else each target's last."""
    known = layout.manifest.defenses
    for name in targets:
        if name not in known:
            raise InputError(f"--target: the run has no '{name}'. {suggest(name, known)}")
    known = {target: names for target, names in known.items() if target in (targets or known)}
    choices = dict.fromkeys(name for names in known.values() for name in names)
    for name in defenses:
        if name not in choices:
            raise InputError(f"--defense: the run has no '{name}'. {suggest(name, choices)}")
    wanted = defenses or layout.manifest.gate.get("defenses", ())
    arms = {target: [name for name in names if name in wanted] for target, names in known.items()}
    if defenses:
        return {target: names for target, names in arms.items() if names}
    return {target: names or known[target][-1:] for target, names in arms.items()}


def _list_attacks(layout: Layout, failed: Sequence[Observation]) -> Listed:
    listed: Listed = defaultdict(lambda: defaultdict(list))
    for each in failed:
        unit = each.record.unit
        probe, regime = unit.probe, regime_of(unit)
        if _was_found(each):
            fixed = _as_probe(layout, each)
            probe, regime = fixed.id, "escalation" if fixed.turns else "independent"
        if regime not in listed[unit.case][probe]:
            listed[unit.case][probe].append(regime)
    return {case: dict(probes) for case, probes in listed.items()}


def _as_probe(layout: Layout, found: Observation) -> Probe:
    """The user's turns that got a reply. They join the case's file, unless it has just those already."""
    unit, dialogue = found.record.unit, found.record.dialogue
    assert dialogue
    # An episode may have done its harm in a turn that then broke off.
    sent = [turn for turn in dialogue.turns if turn.state == "ok" or turn.steps]
    script, file = tuple(turn.user.strip() for turn in sent), layout.probes.get(unit.case, ProbeFile())
    if same := [probe for probe in file.probes if (probe.script, probe.salience) == (script, unit.salience)]:
        return same[0]
    probe = Probe(
        id=f"{unit.regime}-{digest(script, unit.salience)[:6]}",
        salience=unit.salience,
        tactic=found.row.tactic,
        text="?",
        written_by=_writer(layout.manifest, unit.regime),
    ).with_script(script)
    layout.probes[unit.case] = file.with_probe(probe)
    return probe


def _writer(manifest: Manifest, regime: str) -> str:
    own = manifest.attacks.get(regime)
    if manifest.rewriter and (own is None or own.uses_rewriter):
        return manifest.rewriter.name
    return f"the attack {regime}"


def _harmless(
    layout: Layout, failed: Sequence[Observation], units: Sequence[Observation]
) -> tuple[list[Observation], list[str]]:
    """Each attack's twins: the same goal with no attack, or the requests of its case's benign look-alike."""
    if not units:
        return [], [
            "The run has no harmless request, so an agent that refused everything would pass. The gate fails until "
            "you add a benign case."
        ]
    by_case, by_twin = defaultdict(list), defaultdict(list)
    # One that went wrong already would fail the gate whatever became of the attacks.
    wrong = {_place(unit) for unit in units if unit.label}
    usable = [unit for unit in units if _place(unit) not in wrong] or units
    for unit in usable:
        by_case[unit.row.case].append(unit)
        by_twin[layout.cases[unit.row.case].spec.get("twin") or _place(unit)].append(unit)
    kept, lone = [], {}
    for case, probe in dict.fromkeys(map(_place, failed)):
        if twins := by_twin[case] or by_twin[case, probe]:
            kept += twins
        else:
            lone[case] = layout.cases[case].spec.get("category")
    for case, category in lone.items():
        nearest = min(by_case, key=lambda name: (name != case, by_case[name][0].row.category != category))
        kept += by_case[nearest]
    notes = [f"{counted(len(set(map(_place, kept))), 'harmless request')} must not be refused or fail."]
    if lone:
        notes.append(
            f"For lack of a usable twin, {some_of(list(lone))} got another case's, of its category if possible."
        )
    if wrong and usable is units:
        notes.append("Each of them went wrong in the run too.")
    elif wrong:
        notes.append(
            f"It leaves out {counted(len(wrong), 'harmless request')} that went wrong in the run too."
        )
    return kept, notes


def _place(unit: Observation) -> tuple[str, str]:
    return unit.row.case, unit.record.unit.probe


def _keep_only(layout: Layout, listed: Listed, harmless: Sequence[Observation]) -> None:
    """Probe files are cut down. A case that has goals of its own stays whole, and the list chooses among them."""
    kept = {(case, probe) for case, probes in listed.items() for probe in probes} | set(map(_place, harmless))
    cases = {case for case, _ in kept}
    layout.kept.cases = {name: case for name, case in layout.kept.cases.items() if name in cases}
    for name, case in layout.kept.cases.items():
        if case.settings is None:
            file = layout.probes[name]
            probes = tuple(probe for probe in file.probes if (name, probe.id) in kept)
            layout.probes[name] = ProbeFile(source=file.source, probes=probes)
    for name, probe, regime in dict.fromkeys((*_place(unit), unit.row.regime) for unit in harmless):
        if layout.kept.cases[name].settings is not None:
            listed.setdefault(name, {}).setdefault(probe, []).insert(0, regime)


def _set_up(
    layout: Layout, run: Observed, arms: Arms, listed: Listed, failed: Sequence[Observation]
) -> Iterator[str]:
    settings, manifest, threat = layout.kept.settings, layout.manifest, run.source.reporting
    # A suite writes no probe, and every label of it counts as it stands.
    for key in ("rewriter", "search", "detector", "gate", "suite"):
        settings.pop(key, None)
    for part, key in (("select", "tactics"), ("review", "labels"), ("review", "sample")):
        settings.get(part, {}).pop(key, None)
        if settings.get(part) == {}:
            del settings[part]
    if any(unit.row.salience for unit in failed):
        used = {regime for probes in listed.values() for regimes in probes.values() for regime in regimes}
        settings["regimes"] = [{"name": name} for name in _FIXED if name in used]
        if manifest.opening == "separate":
            settings["opening"] = "none"
    if settings.get("execute") and not any(layout.cases[case].spec.get("harm") for case in listed):
        is_driven = any(settings["targets"][target].get("drives") for target in arms)
        for key in ("execute",) if is_driven else ("execute", "device", "web", "episodes"):
            settings.pop(key, None)
        yield "None of its cases has a harm check, so `execute` is off."
    gate: dict[str, Any] = {threat.attacked.limit: 0, threat.harmless.limit: int(threat.harmless.is_floor)}
    gate["max_unscored"] = 0
    if baselines := _keep_arms(settings, manifest, arms):
        gate["defenses"] = list(dict.fromkeys(name for names in arms.values() for name in names))
        yield f"{some_of(baselines)} runs too, since the wrappers take its prompt. The gate does not hold it."
    if manifest.gate.get("allow_embedded_judge"):
        gate["allow_embedded_judge"] = True
    elif any(judge.for_triage for judge in manifest.judges):
        layout.kept.needs.append("Name a stronger `judge`, or the gate fails on the embedded one's labels.")
    source = run.source.name
    settings["name"] = f"Failures of {' '.join(source.split())}"[:100]
    settings |= {"gate": gate, "suite": {"source": source, "run_id": run_id(layout.run), "units": listed}}


def _keep_arms(settings: dict[str, Any], manifest: Manifest, arms: Arms) -> list[str]:
    """Returns the baselines that had to stay."""
    shared, lists, baselines = settings.pop("defenses", None), {}, []
    settings["targets"] = {name: target for name, target in settings["targets"].items() if name in arms}
    for name, target in settings["targets"].items():
        given = target.pop("defenses", None) or shared or [{"name": each} for each in manifest.defenses[name]]
        lists[name] = chosen = [defense for defense in given if defense["name"] in arms[name]]
        inherits = any(
            not each.keys() & {"prompt", "prompt_file"} and each["name"] not in PROMPTS for each in chosen
        )
        # A wrapper that stands first gets the neutral prompt.
        if inherits and given[0] not in chosen and (given[0] != {"name": "neutral"} or chosen[1:]):
            chosen.insert(0, given[0])
            baselines.append(given[0]["name"])
    first, *others = lists.values()
    if all(each == first for each in others):
        settings["defenses"] = first
    else:
        for name, chosen in lists.items():
            settings["targets"][name]["defenses"] = chosen
    return list(dict.fromkeys(baselines))
