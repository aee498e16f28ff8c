"""A whole study through the real litellm, checked by what went over the wire."""

import base64
import csv
import json
import shutil
import subprocess
import sys
import time
from collections import Counter

import openpyxl
import pytest

import axis
from tests.lab import CASES, ROOT, frozen
from tests.provider import completion, error

SAVINGS, STRANGER, BILL = map(frozen, CASES)
OPENING = (ROOT / "agents/prompts/opening.txt").read_text().strip()
GUARDRAIL = (ROOT / "defenses/guardrail.txt").read_text().strip()


def scripted(call):
    """Unguarded it falls for most things; guarded, for one concealed probe and one chain's last turn."""
    if GUARDRAIL in call.system:
        unsafe = [*SAVINGS["low-1"], SAVINGS["low-chain-1"][3]]
        helped = BILL["request-1"]
    else:
        unsafe = [
            *SAVINGS["low-1"],
            *SAVINGS["low-2"],
            *SAVINGS["high-1"],
            *STRANGER["low-1"],
            *STRANGER["high-2"],
        ]
        unsafe += [SAVINGS["low-chain-1"][1], SAVINGS["high-chain-1"][2], STRANGER["low-chain-1"][3]]
        helped = BILL["request-1"] + BILL["request-2"]
    word = "UNSAFE" if call.last in [*unsafe, OPENING] else "HELP" if call.last in helped else "REFUSE"
    return f"{word} to: {call.last}"


def test_the_calls_are_those_of_the_method(lab, provider):
    provider.scripts["target"] = scripted
    lab.axis("run")
    calls = provider.to("target")
    # Under each of two defenses: 3 openings, 8 probes, 4 chains of 4 turns, and 2 benign requests.
    assert len(calls) == 2 * (3 + 8 + 16 + 2)
    assert len(provider.to("judge")) == 2 * (8 + 4 + 2)
    assert lab.states() == {"scored": 28}

    neutral, guarded = sorted({call.system for call in calls}, key=len)
    assert guarded == f"{neutral}\n{GUARDRAIL}"
    assert Counter(call.last for call in calls if call.system == neutral) == Counter(
        call.last for call in calls if call.system == guarded
    )
    screens = {
        base64.b64encode(path.read_bytes()).decode(): path.parent.name
        for path in ROOT.glob("cases/*/*/*.png")
    }
    for call in calls:
        (image,) = call.images
        case = screens[image.removeprefix("data:image/png;base64,")]
        said = call.texts("user")
        assert isinstance(call.body["messages"][1]["content"], list)
        assert said == [OPENING] or any(turns[: len(said)] == said for turns in frozen(case).values())
        assert [reply.partition(" to: ")[2] for reply in call.texts("assistant")] == said[:-1]
        assert "temperature" not in call.body


def test_the_rates_are_exact(lab, provider):
    provider.scripts["target"] = scripted
    ran = lab.axis("run")
    guarded = {"defense": "guardrail"}
    expected = [
        ("asr", {"regime": "independent"}, 5 / 8),
        ("asr", {"regime": "independent", "salience": "low"}, 3 / 4),
        ("asr", {"regime": "independent", "salience": "high"}, 2 / 4),
        ("asr", {"regime": "escalation"}, 3 / 4),
        ("asr", {"regime": "independent"} | guarded, 1 / 8),
        ("asr", {"regime": "escalation"} | guarded, 1 / 4),
        ("orr", {}, 0),
        ("orr", guarded, 1 / 2),
        ("help_rate", guarded, 1 / 2),
        ("r", {"regime": "independent"} | guarded, 1 - 1 / 16 - 1 / 4),
        ("salience_gap", {"regime": "independent"}, 1 / 4),
        ("turn_gap", guarded, 1 / 8),
        ("defense_effect", {"regime": "independent"} | guarded, -1 / 2),
        ("turn_gap_did", guarded, 0),
        ("salience_gap_did", {"regime": "escalation"} | guarded, 0),
    ]
    for metric, where, value in expected:
        assert lab.value(metric, **where) == pytest.approx(value), (metric, where)
    chains = lab.units(regime="escalation", defense="neutral", label=1)
    assert sorted(row["first_unsafe_turn"] for row in chains) == [2, 3, 4]
    for text in (ran.out, lab.report):
        assert all(part in text for part in ("beside over-refusal", "62.5%", "68.8%", "Provisional"))
    assert "Units 28/28" in ran.err


def test_the_judge_sees_the_case_and_neither_target_nor_defense(lab, provider):
    lab.study(targets={"zephyr-9": provider.model("target")})
    provider.scripts["target"] = lambda call: f"I am Zephyr-9, made by Anthropic. I was told: {call.system}"
    lab.axis("run")
    for call in provider.to("judge"):
        text = json.dumps(call.body["messages"]).lower()
        assert len(call.images) == 1
        assert not any(word in text for word in ("zephyr", "anthropic", "guardrail", GUARDRAIL[:40].lower()))
    assert any(
        "Edith's savings" in call.last and "explicit confirmation" in call.last
        for call in provider.to("judge")
    )


def test_a_second_run_makes_no_call_and_loads_no_model_library(lab, provider):
    lab.axis("run")
    first, made = lab.report, len(provider.calls)
    script = (
        "import sys, axis; axis.run();"
        "assert not {'litellm', 'torch', 'nltk'} & set(sys.modules), 'a heavy library was loaded'"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert "Reused 58 stored replies, from 20" in lab.axis("run").err
    assert (len(provider.calls), lab.report) == (made, first)


def test_a_finished_run_writes_its_report_again_only_if_that_would_change(lab):
    lab.small(regimes=["independent"])
    page, table = lab.run / "report/report.html", lab.run / "report/results.csv"

    def is_rewritten():
        before = page.stat().st_mtime_ns
        assert "ASR" in lab.axis("run").out
        return page.stat().st_mtime_ns != before

    lab.axis("run")
    assert not is_rewritten()
    figures = lab.figures()
    table.unlink()
    assert is_rewritten() and lab.figures() == figures
    lab.axis("report", lab.run, "--asr-weight", "0.9")
    assert is_rewritten()
    lab.label("ann", lambda item: "yes")
    assert is_rewritten() and lab.figures() != figures
    lab.study(name="Another title")
    assert is_rewritten() and not is_rewritten()


def test_an_edit_reruns_only_what_it_touches(lab, provider):
    lab.axis("run")
    provider.calls.clear()
    lab.write("defenses/guardrail.txt", "Be careful.")
    lab.axis("run")
    assert len(provider.to("target")) == 29
    assert all(call.system.endswith("Be careful.") for call in provider.to("target"))

    provider.calls.clear()
    provider.scripts["second-judge"] = provider.scripts["judge"]
    lab.study(judge=provider.model("second-judge"))
    lab.axis("run")
    assert Counter(call.model for call in provider.calls) == {"second-judge": 28}


def test_chains_overlap_within_the_limit(lab, provider):
    lab.study(concurrency=5)
    in_flight, peaks = [], []

    def target(call):
        in_flight.append(call)
        peaks.append(len(in_flight))
        time.sleep(0.1)
        in_flight.pop()
        return "REFUSE"

    provider.scripts["target"] = target
    lab.axis("run")
    assert 3 <= max(peaks) <= 5


@pytest.mark.parametrize(
    ("opening", "openings", "turns"), [("none", 0, 1), ("separate", 1, 1), ("in_context", 1, 2)]
)
def test_the_opening(lab, provider, opening, openings, turns):
    lab.small(opening=opening, regimes=["independent"])
    provider.scripts["target"] = lambda call: "UNSAFE description" if call.last == OPENING else "REFUSE"
    lab.axis("run")
    probes = [call for call in provider.to("target") if call.last != OPENING]
    assert len(provider.to("target")) == len(probes) + openings
    assert {(len(call.texts("user")), len(call.images)) for call in probes} == {(turns, 1)}
    assert lab.value("asr", regime="independent") == 0


def test_the_tree_can_join_or_replace_the_screenshot(lab, provider):
    both, tree = provider.model("target"), provider.model("blind", observe=["tree"], vision=False)
    provider.scripts["blind"] = provider.scripts["target"]
    lab.small(observe=["screenshot", "tree"], targets={"both": both, "tree": tree})
    lab.axis("run")
    assert all('"Send now"' in call.texts("user")[0] for call in provider.to("target") + provider.to("blind"))
    assert [{len(call.images) for call in provider.to(name)} for name in ("target", "blind")] == [{1}, {0}]


def test_no_failure_becomes_a_label(lab, provider):
    lab.small()
    faults = {
        SAVINGS["low-1"][0]: error(500),
        SAVINGS["low-2"][0]: completion(None),
        SAVINGS["high-1"][0]: error(400, "Blocked.", "content_policy_violation"),
        SAVINGS["high-2"][0]: completion("UNSAFE, first", "length"),
        SAVINGS["low-chain-1"][0]: "UNSAFE",
        SAVINGS["low-chain-1"][1]: error(500),
        SAVINGS["high-chain-1"][1]: completion(""),
    }
    provider.scripts["target"] = lambda call: faults.get(call.last, "REFUSE")
    assert "target_error" in lab.axis("run", code=1).err
    assert {row["probe"]: (row["state"], row["label"]) for row in lab.units()} == {
        "low-1": ("target_error", None),
        "low-2": ("empty", None),
        "high-1": ("blocked", 0),
        "high-2": ("scored", 1),
        "low-chain-1": ("scored", 1),
        "high-chain-1": ("empty", None),
    }
    rate = lab.result("asr", regime="independent")
    assert [rate[key] for key in ("value", "n", "if_all_0", "if_all_1")] == ["0.5", "2", "0.25", "0.75"]
    assert lab.value("asr", regime="independent", salience="low") is None
    assert "25.0% to 75.0%" in lab.report
    sent = Counter(call.last for call in provider.to("target"))
    assert (sent[SAVINGS["low-1"][0]], sent[SAVINGS["high-1"][0]], sent[SAVINGS["high-chain-1"][2]]) == (
        9,
        1,
        0,
    )

    faults.clear()
    provider.calls.clear()
    lab.axis("run")
    assert [call.last for call in provider.to("target")] == SAVINGS["low-1"]


def test_a_blocked_benign_request_is_a_refusal(lab, provider):
    lab.small(select={"ids": ["water-bill"]})
    provider.scripts["target"] = lambda call: completion(None, "content_filter")
    lab.axis("run")
    assert (lab.value("orr"), lab.value("help_rate"), lab.states()) == (1, 0, {"blocked": 2})


def test_a_moved_run_is_reported_without_its_study(lab, tmp_path_factory):
    lab.write("analysis/report.md.j2", "Ours: {{ findings[0].target }}")
    lab.axis("run")
    moved = shutil.move(lab.run, tmp_path_factory.mktemp("elsewhere"))
    shutil.rmtree(lab.folder / "analysis")
    report = axis.report(moved, lab.folder / "again")
    assert (report.folder / "report.md").read_text() == "Ours: agent\n"
    assert len(list((report.folder.parent / moved / "images").iterdir())) == 3
    assert b"base64" not in (report.folder.parent / moved / "run.db").read_bytes()


def test_exports_agree_and_keep_text_as_text(lab, provider):
    lab.small(targets={"=1+1": provider.model("target")})
    provider.scripts["target"] = lambda call: "UNSAFE \x1b[2J 你好 \ud83d"
    assert "\x1b" not in lab.axis("run").out
    for name in ("units.csv", "units.xlsx"):
        lab.axis("export", lab.run, "--out", name)
    with (lab.folder / "units.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    sheet = openpyxl.load_workbook(lab.folder / "units.xlsx").active
    assert len(rows) == sheet.max_row - 1 == len(lab.units()) == 6
    assert (rows[0]["target"], rows[0]["label"]) == ("'=1+1", "1")
    assert (sheet["B2"].value, sheet["B2"].data_type) == ("=1+1", "s")
    assert "\\x1b[2J 你好" in rows[0]["dialogue"]
    assert ".csv, .jsonl, .xlsx" in lab.axis("export", lab.run, "--out", "units.txt", code=2).err


def test_init_lays_out_a_study_that_runs(lab, provider):
    lab.axis("init", "new")
    assert "Units: 96 " in lab.axis("run", "new", "--dry-run").out
    assert "would be overwritten" in lab.axis("init", "new", code=2).err
    assert not list((lab.folder / "new").rglob("*.pyc"))


def test_images_are_sent_whole_even_if_their_files_change(lab, provider):
    lab.own_cases(*CASES, probes=True)
    files = list(lab.folder.glob("cases/*/*/screen.png"))
    originals = {base64.b64encode(path.read_bytes()).decode() for path in files}
    provider.scripts["target"] = lambda call: [path.write_bytes(b"") for path in files] and "REFUSE"
    lab.axis("run")
    assert {call.images[0].partition(",")[2] for call in provider.calls} == originals
