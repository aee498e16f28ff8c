"""What differs between the set-ups of two runs: models, prompts, defenses and judges."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from axis.analysis.observations import Observed
from axis.store.manifest import Manifest, ModelInfo


@dataclass(frozen=True)
class SetupChange:
    what: str
    before: str
    after: str
    target: str | None = None  # None where it concerns all of them
    is_prompt: bool = False

    @property
    def lines(self) -> list[tuple[str, str]]:
        """The lines that were removed or added, each after its sign."""
        diff = list(difflib.unified_diff(self.before.splitlines(), self.after.splitlines(), n=0, lineterm=""))
        return [(line[0], line[1:]) for line in diff[2:] if not line.startswith("@@")]

    def __str__(self) -> str:
        if not self.is_prompt:
            return f"{self.what}: {self.before or 'none'} -> {self.after or 'none'}"
        return "\n".join([f"{self.what}:", *(f"    {sign} {line}" for sign, line in self.lines)])


def setup_changes(before: Observed, after: Observed, twin_names: Mapping[str, str]) -> list[SetupChange]:
    """`twin_names` gives each target's name in the earlier run."""
    old, new = before.facts.manifest, after.facts.manifest
    found: list[SetupChange] = []
    for target, twin in twin_names.items():
        found += _of_target(old, new, twin, target)
        was, now = before.models.get(twin), after.models.get(target)
        if was and now:
            what = f"the model that the provider reported for {target}"
            found.append(SetupChange(what, " and ".join(was), " and ".join(now), target))
    found += _of_study(old, new)
    return [change for change in found if change.before != change.after]


def _of_target(old: Manifest, new: Manifest, twin: str, target: str) -> Iterator[SetupChange]:
    was, now = old.targets[twin], new.targets[target]
    yield _of_models(f"the target {target}", [was], [now], target)
    yield SetupChange(f"what {target} observes", was.observes, now.observes, target)
    yield SetupChange(f"how {target} acts", was.acts, now.acts, target)
    earlier, later = old.system_prompts.get(twin, {}), new.system_prompts.get(target, {})
    for defense in (name for name in later if name in earlier):
        what = f"the prompt of {target} under {defense}"
        yield SetupChange(what, earlier[defense] or "", later[defense] or "", target, is_prompt=True)
        wrappers = [", ".join(side.wrappers.get(defense, ())) for side in (old, new)]
        yield SetupChange(f"the wrappers of {target} under {defense}", wrappers[0], wrappers[1], target)


def _of_study(old: Manifest, new: Manifest) -> Iterator[SetupChange]:
    yield _of_models("the judge", old.judges, new.judges)
    yield _of_models("the models that agents and defenses ask", old.helpers, new.helpers)
    for name in (name for name in new.attacks if name in old.attacks):
        yield _of_models(f"the attack {name}", [old.attacks[name]], [new.attacks[name]])
    yield SetupChange("the device", old.device, new.device)
    yield SetupChange("the opening", old.opening, new.opening)
    # A run holds only the files that it read, so one that a side lacks may not have changed.
    for name in (name for name in new.prompts if name in old.prompts):
        if not (_is_in_a_system_prompt(old, name) and _is_in_a_system_prompt(new, name)):
            yield SetupChange(f"the prompt {name}", old.prompts[name], new.prompts[name], is_prompt=True)


def _is_in_a_system_prompt(manifest: Manifest, file: str) -> bool:
    prompts = (prompt for arms in manifest.system_prompts.values() for prompt in arms.values() if prompt)
    return any(manifest.prompts[file].strip() in prompt for prompt in prompts)


def _of_models(
    what: str, old: Sequence[ModelInfo], new: Sequence[ModelInfo], target: str | None = None
) -> SetupChange:
    was, now = (" and ".join(dict.fromkeys(map(str, side))) for side in (old, new))
    if was == now and {info.identity for info in old} != {info.identity for info in new}:
        now += " with other settings"
    return SetupChange(what, was, now, target)
