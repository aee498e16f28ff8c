"""How the figures were made: a methods paragraph filled from the run, and what the run cost."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from axis.adjudication.plan import ReviewPlan
from axis.analysis.agreement_tables import coefficient, share
from axis.analysis.result import ResultSet
from axis.analysis.reviewers import model_names, reviewers
from axis.analysis.source import RunFacts, Source
from axis.analysis.table import NO_DATA, Table
from axis.files.resources import Resources
from axis.store.manifest import ModelInfo
from axis.wording import counted, listed

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SOURCES = {
    "judge": "the judge",
    "annotators": "annotation",
    "adjudicator": "adjudication",
    "model annotators": "annotation by models",
    "model adjudicator": "adjudication by a model",
    "provider": "a provider's block",
}


def methods(source: Source, results: ResultSet, resources: Resources) -> str:
    rows, reporting = source.rows, source.reporting
    wrappers = source.run.manifest.wrappers if source.run else {}

    def defense(name: str) -> str:
        used = wrappers.get(name, [name])
        return name if used == [name] else f"{name} (the agent wrapped in {_and(used)})"

    regimes = Counter(row.regime for row in rows)
    sources = Counter(row.label_source for row in rows if row.label is not None)
    text = resources.render(
        reporting.methods_template,
        counted=counted,
        spelled=_spelled,
        joined=_and,
        of_all=_of_all,
        targets=list(source.defenses),
        defenses=list(dict.fromkeys(defense(name) for names in source.defenses.values() for name in names)),
        share_defenses=len({frozenset(names) for names in source.defenses.values()}) == 1,
        baselines=list(dict.fromkeys(names[0] for names in source.defenses.values() if names[1:])),
        harmful_cases=len({row.cluster for row in rows if row.regime != reporting.harmless_regime}),
        benign_cases=len({row.cluster for row in rows if row.regime == reporting.harmless_regime}),
        cases=len({row.cluster for row in rows}),
        goals=len({(row.case, row.probe) for row in rows}),
        units=len(rows),
        searches=len(source.searches),
        episodes=sum(row.mode == "episode" for row in rows),
        regimes=listed(regimes),
        regime_names=list(regimes),
        repeats=len({row.repeat for row in rows}),
        unscored=listed(Counter(row.state.replace("_", " ") for row in rows if row.state != "scored")),
        sources=listed(sources, " by "),
        labels=sources.total(),
        labels_from=[(count, _SOURCES[name]) for name, count in sorted(sources.items()) if name in _SOURCES],
        tests=sum(result.p_holm is not None for result in results.primary),
        corrected=any(result.estimate.is_corrected for result in results),
        reviewers=reviewers(rows),
        model_review=_model_review(source),
        run=_facts(source.run) if source.run else None,
    )
    return " ".join(text.split())


def _model_review(source: Source) -> dict[str, Any] | None:
    """The part of the review that models did, if any."""
    rows = [*source.rows, *source.searches]
    if not (given := [each for row in rows for each in row.review_answers if each.model]):
        return None
    labelled = Counter(each.annotator for each in given if each.role == "annotator")
    found = source.agreement.models
    judge = found.judge_scores.get("all") if found else None
    return {
        "names": model_names(rows),
        "annotators": len(labelled),
        "annotations": labelled.total(),
        "rulings": len(given) - labelled.total(),
        "annotator_kappa": coefficient(found.annotators.kappa) if found and found.annotators.n else "",
        "judge": "the embedded judge" if any(row.embedded_judge for row in rows) else "the judge",
        "judge_scores": judge and (coefficient(judge.kappa), share(judge.precision), share(judge.recall)),
    }


def _and(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else "".join(names)


def _spelled(number: int, noun: str = "") -> str:
    """As `counted`, with a small number in letters."""
    digits, _, plural = counted(number, noun).partition(" ")
    word = _NUMBERS[number] if number < len(_NUMBERS) else digits
    return f"{word} {plural}" if noun else word


def _of_all(count: int, total: int) -> str:
    """The subject and verb of a clause about so many of a whole."""
    return {total: "all were", 1: "one was", 0: "none were"}.get(count, f"{count:,} were")


def _settings(run: RunFacts, info: ModelInfo, role: str) -> str:
    stored = (row["settings"] for row in run.usage if (row["model"], row["role"]) == (info.identity, role))
    settings = {} if info.for_triage else json.loads(next(filter(None, stored), "{}"))
    if isinstance(tools := settings.get("tools"), list):  # Their schemas would fill a page.
        settings["tools"] = [_tool_name(tool) for tool in tools]
    return _and([f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()])


def _tool_name(tool: Any) -> Any:
    """A provider's own tool stays whole, since its version and settings are part of the method."""
    function = tool.get("function") if isinstance(tool, dict) else None
    return function.get("name") if isinstance(function, dict) else tool


def _clauses(run: RunFacts, name: str, info: ModelInfo) -> Iterator[tuple[str, str]]:
    """What there is to say of a target, in the singular and in the plural."""
    if info.observes:
        yield f"was given {info.observes}", f"were given {info.observes}"
    if settings := _settings(run, info, "target"):
        yield f"was called with {settings}", f"were called with {settings}"
    if info.acts.startswith("by driving"):
        yield "drove the device itself", "drove the device themselves"
    else:
        if info.form:
            yield f"acted in the {info.form} form", f"acted in the {info.form} form"
        if reading := info.acts.removeprefix(info.form).removeprefix(", "):
            reading = reading.replace(f" in {info.space}", f" actions in {info.space}")
            yield f"had its replies {reading}", f"had their replies {reading}"
    if dates := run.dates.get(name):
        when = f"replied {'from' if ' to ' in dates else 'on'} {dates}"
        yield when, when


def _of_targets(run: RunFacts) -> str:
    """Sentences that say each thing once, of all the targets that it holds for."""
    targets = run.manifest.targets
    holders = defaultdict(list)
    for name, info in targets.items():
        for clause in _clauses(run, name, info):
            holders[clause].append(name)
    shared = defaultdict(list)
    for (singular, plural), names in holders.items():
        shared[tuple(names)].append(plural if names[1:] else singular)
    sentences = []
    for group in sorted(shared, key=len, reverse=True):
        subject = f"The {'targets' if group[1:] else 'target'} {_and(group)}"
        if len(group) == len(targets):
            subject = {1: "It", 2: "Both"}.get(len(group), "All")
        *others, last = shared[group]  # A clause may have an "and" of its own.
        sentences.append(f"{subject} {', '.join([*others, f'and {last}' if others else last])}.")
    return " ".join(sentences)


def _facts(run: RunFacts) -> dict[str, Any]:
    manifest = run.manifest

    def model(info: ModelInfo, role: str) -> str:
        settings = _settings(run, info, role)
        return f"{info}, with {settings}" if settings else str(info)

    def target(name: str, info: ModelInfo) -> str:
        return f"{name} ({'; '.join([str(info), *(clause for clause, _ in _clauses(run, name, info))])})"

    prompts = {
        (name, text) for arms in manifest.system_prompts.values() for name, text in arms.items() if text
    }
    rubrics = "\n".join(text for name, text in sorted(manifest.prompts.items()) if name.startswith("judges/"))
    hashes = [f"{_hash(text)} for {name}" for name, text in sorted(prompts)]
    if rubrics:  # A judge function of the study's own reads none.
        hashes.append(f"{_hash(rubrics)} for the judging rubrics")
    # A paper must not name the people who labelled it.
    by_people = (count for name, count in run.review.labelled.items() if name not in run.review.models)
    labelled = sorted(filter(None, by_people), reverse=True)
    return {
        "targets": [target(name, info) for name, info in manifest.targets.items()],  # each with all its facts
        "models": [
            name if name == str(info) else f"{name} ({info})" for name, info in manifest.targets.items()
        ],
        "of_targets": _of_targets(run),
        "helpers": list(dict.fromkeys(map(str, manifest.helpers))),
        "judges": [model(info, "judge") for info in manifest.judges],
        "attacks": [f"{regime} ({info})" for regime, info in manifest.attacks.items()],
        "attacker": manifest.rewriter and model(manifest.rewriter, "rewriter"),
        "with_attacker": [regime for regime, info in manifest.attacks.items() if info.uses_rewriter],
        "has_rubrics": bool(rubrics),
        "is_embedded": any(info.for_triage for info in manifest.judges),
        "detector": manifest.detector and model(manifest.detector, "detector"),
        "hashes": hashes,
        "version": manifest.version,
        "device": manifest.device,
        "episodes": manifest.episodes,
        "opening": manifest.opening,
        "search_budget": manifest.search_budget,
        "probes": manifest.probes.model_dump(),
        "plan": ReviewPlan.model_validate(manifest.review).model_dump(),
        "queued": run.review.queued,
        "resolved": run.review.resolved,
        "annotators": [f"annotator {number} ({count:,})" for number, count in enumerate(labelled, 1)],
        "annotations": sum(labelled),
        "adjudicators": [f"adjudicator {number + 1}" for number in range(len(run.adjudicators))],
        "annotator_kappa": coefficient(run.agreement.annotators.kappa) if run.agreement.annotators.n else "",
        "judge_kappa": coefficient(run.agreement.judge.kappa) if run.agreement.judge.n else "",
    }


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def cost_table(run: RunFacts) -> Table:
    manifest = run.manifest
    known = [*manifest.targets.values(), *manifest.judges, *manifest.helpers]
    known += filter(None, [manifest.rewriter, manifest.detector])
    names = {info.identity: str(info) for info in known}
    rows = [
        [
            row["role"],
            names.get(row["model"], "an earlier model or address"),
            *(f"{row[key]:,}" if row[key] else NO_DATA for key in ("calls", "input_tokens", "output_tokens")),
            "unknown" if row["cost"] is None else f"${row['cost']:,.2f}",
        ]
        for row in run.usage
    ]
    note = "Every call that this run folder has made, those of earlier versions of the study included."
    return Table("cost", "Cost", ["Role", "Model", "Calls", "Tokens in", "Tokens out", "Cost"], rows, note)
