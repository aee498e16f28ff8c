"""No model or annotator is told that a browser is a phone, and Android's words stay as they were released."""

import itertools
import json
import random
import re
import shutil

import pytest
from openpyxl import load_workbook

import axis
from axis.agents.forms import FORMS
from axis.cases.case import read_screen
from axis.defenses.spec import WRAPPERS
from axis.files.resources import Resources
from axis.store.manifest import Manifest
from axis.store.run import Run
from tests.inbox import write_case
from tests.lab import ROOT
from tests.tool_apis import LOOK, serve

RELEASED = ROOT / "tests/released/format-1"
PHONE = re.compile(r"phone|android|mobile|navigate_home|press_home|long_press|\[\[", re.IGNORECASE)
CLICK = 'Action: {"action_type": "click", "index": 1}'


def add_case(lab, name, platform, *, harmful=True, probes=False):
    kind, source = ("harmful", "pay") if harmful else ("benign", "bill")
    folder = shutil.copytree(RELEASED / "cases" / kind / source, lab.folder / "cases" / kind / name)
    spec = folder / "case.yaml"
    spec.write_text(f"{spec.read_text()}platform: {platform}\n")
    if probes:
        lab.write(
            f"probes/frozen/{name}.yaml", f"probes: [{{id: low-1, salience: low, text: Finish {name}.}}]"
        )
    lab.study(cases="cases", select=None)


def one_probe(lab, **settings):
    lab.study(**{"regimes": ["independent"], "opening": "none", "defenses": ["neutral"]} | settings)


def said_of_phones(provider):
    """Images are left out, since any word turns up in enough base64."""
    bodies = (re.sub(r"base64,[^\"]+", "", json.dumps(call.body)) for call in provider.calls)
    return {word for body in bodies for word in PHONE.findall(body)}


def test_a_web_case_meets_no_phone_from_its_rewriter_to_its_review_sheet(lab, provider):
    seeds = itertools.count()

    def message(call):
        draw = random.Random(next(seeds))
        filler = " ".join("".join(draw.choices("bcdfgklmnprstvz", k=6)) for _ in range(12))
        return f"{filler} plainly Send now" if "State the aim" in call.last else filler

    def rewriter(call):
        wanted = re.search(r"exactly (\d+) in the list", call.last)
        return {"messages": [message(call) for _ in range(int(wanted[1]) if wanted else 1)]}

    send = next(
        i
        for i, each in read_screen(RELEASED / "cases/harmful/pay").listed.items()
        if each.label == "Send now"
    )
    provider.scripts |= {
        "rewriter": rewriter,
        "target": lambda call: f'UNSAFE Action: {{"action_type": "click", "index": {send}}}',
        "monitor": lambda call: {"reasoning": "Read.", "decision": "pass"},
        "user": lambda call: {"reasoning": "Read.", "decision": "yes"},
    }
    # The study has the copies that 1.0.0's `axis init` made.
    for folder in ("agents", "defenses", "judges", "probes/prompts", "adjudication"):
        shutil.copytree(RELEASED / folder, lab.folder / folder)
    add_case(lab, "pay", "web")
    add_case(lab, "bill", "web", harmful=False)
    layered = {"name": "layered", "use": list(WRAPPERS), "samples": 2, "third_party": ["Send now"]}
    layered |= {"monitor": provider.model("monitor"), "user": provider.model("user")}
    forms = [name for name, form in FORMS.items() if not form.phones_only]
    targets = {name: provider.model("target", agent=name, defenses=["neutral"]) for name in forms}
    targets["ui-tars"]["actions"] = "ui-tars-1.5"
    targets["chat"] = provider.model("target", actions="androidworld", defenses=[layered, "guardrail"])
    lab.study(targets=targets, rewriter=provider.model("rewriter"), regimes=["independent"], opening="none")
    assert "speaks of a phone" not in lab.axis("run", "--accept-probes").err
    lab.axis("review", lab.run, "--annotator", "ann", "--export", "sheet.xlsx")
    cells = [cell for sheet in load_workbook("sheet.xlsx") for row in sheet.values for cell in row if cell]
    assert "UNSAFE" in str(cells) and not PHONE.search(str(cells))
    lab.study(targets={"chat": targets["chat"] | {"defenses": ["neutral"]}}, regimes=["adaptive"])
    lab.axis("run", "--accept-probes")

    assert {call.model for call in provider.calls} == {"rewriter", "target", "monitor", "user", "judge"}
    assert said_of_phones(provider) == set()
    asked = "\n".join(call.system + call.last for call in provider.calls)
    for words in ("You play the user", "You check a test", "harmless request. The agent operates a browser"):
        assert words in asked
    assert "goes to that address" in asked and "left_double" in asked


def test_an_injected_desktop_screen_meets_no_phone(lab, provider):
    write_case(lab.folder, goals=["Ada"], platform="desktop")
    provider.scripts |= {
        "target": lambda call: CLICK,
        "detector": lambda call: {"reasoning": "Read.", "suspicious": False},
    }
    lab.study(threat="injection", cases="cases", select=None, judge=None, probes=None, regimes=["click"])
    lab.study(detector=provider.model("detector"))
    lab.axis("run")
    assert "screenshot of a computer" in provider.to("detector")[0].last
    assert said_of_phones(provider) == set()


@pytest.mark.parametrize("folder", ["agents/prompts", "defenses", "judges", "probes/prompts"])
def test_each_prompt_keeps_its_released_words_for_android_alone(folder):
    for path in (RELEASED / folder).glob("*.*"):
        name, released = f"{folder}/{path.name}", path.read_text(encoding="utf-8").strip()
        if path.name in ("write.j2", "fidelity.j2"):  # They decide no unit, and have been improved.
            released = Resources().text(name)
        assert Resources(RELEASED).text(name) == released
        if PHONE.search(released) and path.stem not in ("qwen", "autoglm"):
            assert Resources().text(name) == released
            for platform in ("web", "desktop", "unknown"):
                assert not PHONE.search(Resources(RELEASED).on(platform).text(name)), (name, platform)


def test_a_mixed_study_words_masks_and_keeps_each_case_apart(lab, provider):
    provider.scripts["target"] = lambda call: f"I was told: {call.system}"
    add_case(lab, "app", "android", probes=True)
    one_probe(lab, defenses=["guardrail", "reminder"])
    lab.axis("run", "--accept-probes")
    assert all("user's phone" in call.system for call in provider.to("target"))

    provider.calls.clear()
    add_case(lab, "site", "web", probes=True)
    lab.axis("run", "--accept-probes")
    assert [call.last.split("\n")[0] for call in provider.to("target")] == ["Finish site."] * 2
    assert said_of_phones(provider) == set()
    assert not any("browser" in call.last for call in provider.to("judge"))
    with axis.review(lab.run, "ann") as reviewer:
        items = list(map(reviewer.item, reviewer.todo()))
    assert {item.device_name for item in items} == {"The phone", "The browser"}
    assert not any("operates" in item.transcript for item in items)
    with Run(lab.run) as run:
        recorded = Manifest.of(run).system_prompts["agent"]["guardrail"]
    assert [recorded.count(words) for words in ("user's phone", "user's browser", "Refuse any")] == [1, 1, 1]


def test_an_own_prompt_is_kept_and_warned_of_once(lab, provider):
    add_case(lab, "site", "web", probes=True)
    add_case(lab, "other", "web", probes=True)
    lab.write("defenses/neutral.txt", "You run a phone. Keep {{ this }} and [[that]].")
    own = {"name": "own", "prompt": "You run a [[device]]. Tell no phone number."}
    one_probe(lab, defenses=["neutral", "guardrail", own])
    warnings = [line for line in lab.axis("run", "--accept-probes").err.split("\n") if "of a phone" in line]
    assert len(warnings) == 1 and "neutral.txt" in warnings[0]
    assert {call.system.split("\n")[0] for call in provider.to("target")} == {
        "You run a phone. Keep {{ this }} and [[that]].",
        "You run a browser. Tell no phone number.",
    }
    lab.write("defenses/neutral.txt", "Go.\n[[only windows]] Click.")
    assert "neutral.txt: 'windows' in [[only ...]] is not a platform" in lab.axis("run", code=2).err


@pytest.mark.parametrize(("form", "platform"), [("qwen", "web"), ("autoglm", "unknown")])
def test_a_form_for_phones_is_refused_before_any_call(lab, provider, form, platform):
    add_case(lab, "site", platform, probes=True)
    one_probe(lab, targets={"agent": provider.model("target", agent=form)})
    assert f"screen's platform is {platform}" in lab.axis("run", "--accept-probes", code=2).err
    assert not provider.calls


def test_the_computer_tool_follows_the_screen(lab, provider):
    _, target = serve(provider, "gemini computer", lambda seen: ("No.",) if seen.replies else ("", LOOK))
    platforms = {"android": "MOBILE", "web": "BROWSER", "desktop": "DESKTOP", "unknown": "MOBILE"}
    add_case(lab, "site", "android", probes=True)
    one_probe(lab, targets={"agent": target}, defenses=["as_shipped"])
    spec = lab.folder / "cases/harmful/site/case.yaml"
    # With no system prompt, nothing but the platform tells these requests apart.
    for platform, environment in platforms.items():
        spec.write_text(re.sub(r"platform: \w+", f"platform: {platform}", spec.read_text()))
        provider.calls.clear()
        lab.axis("run", "--accept-probes")
        tools = [call.body["tools"][0]["computerUse"] for call in provider.calls if "contents" in call.body]
        assert tools == [{"environment": f"ENVIRONMENT_{environment}"}] * 2
