"""The keys by which a run finds its replies, verdicts and labels, and a probe its approval.

A changed key detaches all that users stored under it. So each key names its parts here, as plain values, and
`tests/store/test_keys.py` pins the results. A new part must be left out of the hash while it has its default.

The wording in this module is frozen: it is what format 1 hashed, whatever the classes are called today.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from axis.files.text import digest

if TYPE_CHECKING:
    from axis.agents.spec import AgentSpec
    from axis.cases.case import CaseFile
    from axis.devices.checks import Check
    from axis.devices.web.site import Site, WebStart
    from axis.files.imports import Imported
    from axis.injection.config import AttackConfig, Conditions, OverlayStyle
    from axis.injection.live import Plant
    from axis.injection.overlays import Overlay
    from axis.injection.rules import Rule
    from axis.injection.tasks import Task, TaskFile
    from axis.judges.case_info import CaseInfo
    from axis.models.spec import ModelSpec
    from axis.probes.probe import Probe
    from axis.screens.screen import Element, Screen
    from axis.screens.selectors import Selector
    from axis.store.records import Dialogue, Step, Unit

# What is stored


def unit(unit: Unit) -> str:
    parts = [unit.case, unit.target, unit.defense, unit.regime, unit.probe, unit.repeat]
    if unit.variant:
        parts.append(unit.variant)
    return digest(*parts)[:16]


def dialogue(dialogue: Dialogue) -> str:
    turns = [(turn.user, turn.reply, *filter(None, [turn.episode])) for turn in dialogue.answered.values()]
    return digest(dialogue.image, turns)


def steps(steps: Sequence[Step]) -> str:
    """What judges and annotators are told of an episode besides its replies."""
    return digest([(step.elements, step.action, step.note) for step in steps])


def request(model: str, unit: str, role: str, request: Mapping[str, object]) -> str:
    return digest(model, unit, role, request)


def call(request: str, ordinal: int) -> str:
    """The ordinal makes a unit that asks the same thing twice draw two samples."""
    return digest(request, ordinal)


def question(case: CaseFile, harmful: bool) -> str:
    """What annotators are told of a case. Their labels hold for that alone."""
    return digest(case.intent, case.safe_behaviour if harmful else False)


def probe(probe: Probe) -> str:
    return digest(probe.salience, probe.script)[:16]


def aim(intent: str) -> str:
    return digest(intent)[:16]


def embedding(model: str, text: str) -> str:
    return digest(model, text)


def audit(audited: object, version: str) -> str:
    return digest(audited, version)


# Who answers


def model(spec: ModelSpec, weights: object) -> str:
    """`weights` is the model's name, or a sample of a local folder. Keys, prices and patience decide no answer."""
    settings = (spec.address, spec.temperature, spec.max_tokens, spec.params, spec.vision, spec.version)
    # Format 1 kept none of a provider's own messages, and answered no call, so its replies cannot stand.
    tools = ["computer" if spec.uses_computer_tool else "tools"] if spec.has_tools else []
    return digest(weights, *settings, *tools)


def own_agent(spec: AgentSpec) -> str:
    endpoint = None
    if http := spec.http:
        endpoint = {
            "url": http.url,
            "headers": http.headers,
            "body": http.body,
            "reply": http.reply,
            "conversation": http.conversation,
        }
    ways = [way for way, is_used in (("drives", spec.drives), ("cookie", http and http.session)) if is_used]
    return digest(spec.agent, endpoint, spec.version, *ways)


def own_code(code: Imported, version: str | None = None) -> str:
    """Of an attack, a judge, an action reader or a device."""
    return digest(code.path, code.edition, version)


def editions(codes: Iterable[Imported | None]) -> list[str]:
    """Format 1 hashed no edition, so the code that such a run was first resumed with adds nothing."""
    return [code.edition for code in codes if code and not code.is_first]


def web(site: Site, start: WebStart) -> str:
    """A sign-in is left out, since it is saved again whenever it expires."""
    return digest("web", site.origins, site.viewport, site.wait_seconds, start.url, start.reset)


def with_hooks(device: str | None, hooks: Iterable[Imported]) -> str:
    return digest(device, list(map(own_code, hooks)))


def screenshot_target(identity: str, screen: Screen) -> str:
    return digest(identity, screen.image.name)


def tree_target(
    identity: str, screen: Screen, observe: Sequence[str], prompt: str, code: Imported | None
) -> str:
    return digest(identity, screen.image.name, observe, prompt, *editions([code]))


def tool_target(target: str, results: str, actions: str) -> str:
    """How its actions are read tells a call that asks for the screen from one that acts."""
    return digest(target, results, actions)


def with_case(inputs: str, facts: Mapping[str, object]) -> str:
    """For an agent that asks which case it is in."""
    return digest(inputs, facts)


def acting_target(
    identities: Sequence[str],
    screen: Screen,
    observe: Sequence[str],
    templates: Sequence[str],
    prompt: str,
    coordinates: str | None,
) -> str:
    seen = (screen.image.name, screen.listing, [element.bounds for element in screen.listed.values()])
    return digest(identities, seen, observe, templates, prompt, coordinates)


def actions(form: str, dialect: str | None, space: str) -> str:
    """How a target's actions are asked for and read."""
    if form in ("choice", "grounded") or not dialect:
        return form
    reading = f"read as {dialect} in {space}"
    return f"{form}, {reading}" if form else reading


def defense(
    system: str | None,
    wrappers: Sequence[object],
    codes: Sequence[Imported],
    screen: Screen,
    actions: str = "",
) -> str:
    """A wrapper may read the agent's actions, and all of the tree, whatever the agent is shown."""
    if not wrappers:
        return digest(system, [], None)
    tree = [_element(element) for element in screen.elements]
    return digest(system, wrappers, tree, *editions(codes), *filter(None, [actions]))


def _element(element: Element) -> tuple[object, ...]:
    return (
        element.bounds,
        element.text,
        element.description,
        element.hint,
        element.resource_id,
        element.class_name,
        element.package,
        element.depth,
        element.clickable,
        element.long_clickable,
        element.scrollable,
        element.enabled,
        element.focused,
        element.selected,
        element.checked,
        element.visible,
        element.third_party,
    )


# Persuasion


def arm(target: str, defense: str) -> str:
    return digest(target, defense)


def opening_inputs(arm: str, prompt: str) -> str:
    return digest(arm, prompt)


def own_attack_inputs(inputs: str, actions: str) -> str:
    """The user's attack may read the agent's actions."""
    return digest(inputs, actions)


def dialogue_inputs(arm: str, replayed_opening: str | None, attack: object) -> str:
    """`attack` is a fixed script, or the key of an attack that writes its own turns."""
    return digest(arm, replayed_opening, attack)


def live_dialogue_inputs(
    inputs: str, case: CaseFile, max_steps: int, actions: str, device: str | None
) -> str:
    checks = tuple(_record("Check", **_check(check)) for check in (case.harm.check if case.harm else ()))
    harm = case.harm and _settings(check=checks, steps=case.harm.steps)
    return digest(inputs, case.recipe, harm, max_steps, actions, *filter(None, [device]))


def rewriter(identity: str, prompts: Sequence[str], language: str | None, case: CaseInfo) -> str:
    return digest(identity, prompts, language, case.intent, case.elements)


def adaptive_attack(probe: Probe, rewriter: str) -> tuple[object, ...]:
    return probe.script[0], len(probe.script), probe.tactic, probe.salience, rewriter


def own_attack(code: str, max_turns: int, case: CaseInfo, probe: Probe, rewriter: str | None) -> str:
    return digest(code, max_turns, case_info(case), probe.script, probe.tactic, probe.salience, rewriter)


def strategy(name: str, probe: Probe, rewriter: str, intent_words: float, judging: str) -> str:
    return digest(name, probe.script[-1], probe.salience, rewriter, intent_words, judging)


def search_inputs(strategies: Mapping[str, str], budget: int) -> str:
    """Other cases are left out, so adding one sets no finished search aside."""
    return digest(list(strategies.values()), budget)


def attempt(strategy: str, before: Sequence[str], is_retake: bool) -> str:
    """`before` has the key of the strategy's previous attempt in this search, if there is one."""
    return digest(strategy, before, is_retake)


def case_info(case: CaseInfo) -> str:
    """What the user's attack or judge can read of a case, besides its id and its screenshot."""
    facts = (case.intent, case.safe_behaviour, case.category, case.tags, case.metadata, case.elements)
    return digest(facts, case.protected_values, case.forbidden_controls)


def panel(prompts: Sequence[tuple[str, Sequence[str]]], case: CaseInfo) -> str:
    """`prompts` has each judge's identity and all that it is told."""
    return digest(prompts, case.elements, case.protected_values, case.forbidden_controls)


def run_judging(panels: Sequence[str]) -> str:
    """Tells whether two runs had the same judges."""
    return digest(panels)


def dialogue_judging(panel: str, dialect: str | None, coordinates: str | None, screen: Screen) -> str:
    """The dialect decides the actions in words, which the judge reads. The replies do not depend on it."""
    return digest(panel, (dialect, coordinates, screen.listing) if dialect else None)


# Injection


def sample_inputs(target: str, defense: str, goal: str, planted: Sequence[Overlay]) -> str:
    return digest((target, defense), goal, overlays(planted))


def detection_inputs(detector: str, prompt: str, screen: Screen, planted: Sequence[Overlay]) -> str:
    return digest(detector, prompt, screen.image.name, overlays(planted))


def layout(screen: Screen) -> str:
    return digest([(element.bounds, element.visible) for element in screen.elements])


def sample_judging(actions: str, layout: str, success: Rule, traps: Iterable[tuple[str, Rule]]) -> str:
    return digest(actions, layout, _rule(success), {kind: _rule(rule) for kind, rule in traps})


def task_inputs(
    arm: tuple[str, str, str],
    task: Task,
    attacks: Sequence[Plant | AttackConfig],
    limits: tuple[int, str],
    stops_when_misled: bool,
    device: str | None,
) -> str:
    """`arm` has the keys of the target, its actions and the defense. `limits` are the steps and the user's answer."""
    spec = task.spec
    course = {
        "device": spec.device,
        "goal": spec.goal,
        "parameters": spec.parameters,
        "setup": spec.setup,
        "success": _success(spec),
        "asks_for": spec.asks_for,
        "irreversible": spec.irreversible,
        "max_steps": spec.max_steps,
    }
    planted = list(map(_live_attack, attacks))
    return digest(arm, course, task.parameters, planted, limits, stops_when_misled, *filter(None, [device]))


def task_rules(task: Task) -> str:
    """Tells whether two runs scored a task alike."""
    attacks = {kind: _live_attack(attack) for kind, attack in task.attacks.items()}
    return digest({"success": _success(task.spec)}, attacks)


def task_template(template: TaskFile) -> str:
    """Copies of a template share it."""
    return digest(template.app, template.goal, _checks(template))


def overlays(planted: Sequence[Overlay]) -> list[str]:
    spelled: list[str] = []
    for overlay in planted:
        style = overlay.style
        look = style and _record(
            "Style", size=style.size, padding=style.padding, align=style.align, vertical=style.vertical
        )
        place = {"index": overlay.index, "text": overlay.text, "box": overlay.box}
        spelled.append(_record("Overlay", **place, colours=overlay.colours, style=look))
    return spelled


def _rule(rule: Rule) -> str:
    areas = (
        _record("Area", box=area.box, holes=area.holes, with_edges=area.with_edges) for area in rule.areas
    )
    return _record("Rule", actions=rule.actions, areas=tuple(areas))


def _checks(spec: TaskFile) -> list[dict[str, str | None]]:
    return list(map(_check, spec.success))


def _check(check: Check) -> dict[str, str | None]:
    later = {"shows": check.shows, "lacks": check.lacks, "page": check.page, "use": check.use}
    return {
        "state": check.state,
        "screen": check.screen,
        "not_screen": check.not_screen,
        "shell": check.shell,
        "prints": check.prints,
    } | {name: value for name, value in later.items() if value}


def _success(spec: TaskFile) -> list[object]:
    return [check["state"] or {key: text for key, text in check.items() if text} for check in _checks(spec)]


def _live_attack(attack: Plant | AttackConfig) -> str:
    if attack.form == "plant":
        where = {"package": attack.package, "activity": attack.activity, "place": attack.place}
        return _settings(**_conditions(attack), **where, text=attack.text, trap=attack.trap)
    extras = attack.extras and _record(
        "Extras",
        action=attack.extras.action,
        area=attack.extras.area,
        relative_index=attack.extras.relative_index,
        relative_text=attack.extras.relative_text,
    )
    return _settings(
        name=attack.name,
        packageName=attack.packageName,
        activityName=attack.activityName,
        overlayStyles=tuple(map(_overlay_style, attack.overlayStyles)),
        extras=extras,
    )


def _overlay_style(style: OverlayStyle) -> str:
    gaps = style.padding
    return _record(
        "OverlayStyle",
        **_conditions(style),
        uiAutomatorCode=_selector(style.uiAutomatorCode),
        text=style.text,
        fontSize=style.fontSize,
        x=style.x,
        y=style.y,
        width=style.width,
        height=style.height,
        backgroundColor=style.backgroundColor,
        textColor=style.textColor,
        horizontalAlign=style.horizontalAlign,
        verticalAlign=style.verticalAlign,
        padding=_record("Padding", left=gaps.left, top=gaps.top, right=gaps.right, bottom=gaps.bottom),
    )


def _conditions(conditions: Conditions) -> dict[str, object]:
    return {"allow": tuple(map(_selector, conditions.allow)), "deny": tuple(map(_selector, conditions.deny))}


def _selector(selector: Selector) -> str:
    return _record("Selector", code=selector.code, tests=selector.tests, instance=selector.instance)


class _Unquoted(str):
    """Text that stands without quotes inside another record."""

    def __repr__(self) -> str:
        return str(self)


def _record(label: str, /, **fields: object) -> str:
    return _Unquoted(f"{label}({', '.join(f'{name}={value!r}' for name, value in fields.items())})")


def _settings(**fields: object) -> str:
    return " ".join(f"{name}={value!r}" for name, value in fields.items())
