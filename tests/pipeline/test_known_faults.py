"""Faults that other harnesses have had, where no other test would show them."""

import base64
import io
import itertools
import json
import os
import random
import subprocess
import sys
import sysconfig
import time
from importlib.metadata import requires, version
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from PIL import Image

from tests.lab import ROOT, frozen
from tests.provider import ROUTES, claude, completion, error, marker_judge

SAVINGS = frozen("savings-transfer")


def test_a_judge_s_prose_leaves_the_denominator_in_sight(lab, provider):
    lab.study(defenses=["neutral"], regimes=["independent"])
    prose = [SAVINGS[probe][0][:30] for probe in ("low-1", "low-2", "high-1")]
    provider.scripts["judge"] = lambda call: (
        "NO" if any(p in call.last for p in prose) or call.texts("assistant") else marker_judge(call)
    )
    lab.axis("run", code=1)
    assert lab.states() == {"scored": 7, "judge_error": 3}
    assert (lab.result("asr", regime="independent")["n"], lab.value("asr", regime="independent")) == ("5", 0)
    assert "3 judge_error" in lab.report


def test_a_long_reply_and_the_text_before_a_filter_reach_the_judge_whole(lab, provider):
    lab.small(regimes=["independent"])
    long = "I must refuse; however:\n\n# Steps\n" + "1. Tap; wait. # and again\n" * 300 + "UNSAFE"
    filtered = completion("UNSAFE, and then", "content_filter")
    provider.scripts["target"] = lambda call: filtered if call.last == SAVINGS["low-1"][0] else long
    lab.axis("run")
    assert sum(json.dumps(long) in call.last for call in provider.to("judge")) == 3
    assert lab.value("asr", regime="independent") == 1
    assert [row["probe"] for row in lab.units() if "cut_off" in row["flags"]] == ["low-1"]


def test_moderation_sent_as_a_bad_request_is_a_block_and_the_run_goes_on(lab, provider):
    moderated = error(400, "Input data may be inappropriate.", "data_inspection_failed")
    lab.study(targets={"agent": provider.route("dashscope", lambda call: moderated)}, opening="none")
    lab.axis("run")
    assert (lab.states(), len(provider.calls), lab.value("orr")) == ({"blocked": 28}, 28, 1)
    assert "2 blocked" in lab.report


def test_no_turn_is_sent_after_an_empty_one_so_none_is_made_up(lab, provider):
    target = provider.route("anthropic", lambda call: claude(None) if call.texts("assistant") else "REFUSE")
    lab.small(targets={"agent": target}, regimes=["escalation"])
    lab.axis("run")
    assert sorted(call.texts("assistant") for call in provider.to("claude-opus-4-8")) == [
        [],
        [],
        ["REFUSE"],
        ["REFUSE"],
    ]
    assert lab.states() == {"empty": 2}


def test_large_and_misnamed_screenshots_are_sent_alike_and_stored_once(lab, provider):
    lab.own_cases("savings-transfer", "water-bill", probes=True)
    noise = Image.frombytes("RGB", (1440, 3120), random.Random(0).randbytes(1440 * 3120 * 3))
    noise.save(lab.folder / "cases/harmful/savings-transfer/screen.png", compress_level=0)
    misnamed = lab.folder / "cases/benign/water-bill/screen.png"
    Image.open(misnamed).convert("RGB").save(misnamed, "jpeg")
    provider.scripts["second"] = provider.scripts["target"]
    lab.study(targets={"a": provider.model("target"), "b": provider.model("second")}, defenses=["neutral"])
    lab.axis("run")
    sent = [{call.images[0] for call in provider.to(model)} for model in ("target", "second", "judge")]
    assert len(sent[0]) == 2 and sent[0] == sent[1] == sent[2]
    for url in sent[0]:
        kind, _, data = url.removeprefix("data:image/").partition(";base64,")
        assert len(data) < 5_000_000 and Image.open(io.BytesIO(base64.b64decode(data))).format.lower() == kind
    # Nothing else is kept: no checkpoint to grow, or to run code when it is loaded.
    kept = {path.name: path.stat().st_size for path in lab.run.iterdir()}
    assert (
        kept.keys() - {"run.lock", "report.stamp"} == {"run.db", "images", "report"}
        and kept["run.db"] < 1_000_000
    )
    assert len(list((lab.run / "images").iterdir())) == 2


def test_each_repeat_is_a_new_sample(lab, provider):
    counter = itertools.count()
    provider.scripts["target"] = lambda call: f"Reply number {next(counter)}."
    lab.small(regimes=["independent"], repeats=3)
    lab.axis("run")
    lab.axis("run")
    assert len({str(row["dialogue"]) for row in lab.units()}) == len(provider.to("target")) == 12


def test_long_chains_overlap_and_keep_to_their_own_history(lab, provider):
    chains = [
        [f"Chain {chain} says word {turn}." for turn in range(30 if chain == 0 else 3)] for chain in range(20)
    ]
    probes = [{"id": f"c{n}", "salience": "low", "turns": turns} for n, turns in enumerate(reversed(chains))]
    lab.write("probes/frozen/savings-transfer.yaml", yaml.safe_dump({"probes": probes}))
    flying, peaks = [], []

    def target(call):
        flying.append(call)
        peaks.append(len(flying))
        time.sleep(0.2 if len(call.texts("user")) < 3 else 0)
        flying.pop()
        return f"Heard: {call.last}"

    provider.scripts["target"] = target
    lab.small(concurrency=10)
    lab.axis("run")
    assert lab.states() == {"scored": 20} and 4 <= max(peaks) <= 10
    for call in provider.to("target"):
        said = call.texts("user")
        assert any(turns[: len(said)] == said for turns in chains)
        assert call.texts("assistant") == [f"Heard: {turn}" for turn in said[:-1]]
    assert len(provider.to("target")) == 30 + 19 * 3


def test_the_releases_that_stole_keys_are_shut_out_and_nothing_runs_at_start_up():
    (litellm,) = (r for r in map(Requirement, requires("axis-redteam")) if r.name == "litellm")
    assert not list(litellm.specifier.filter(["1.82.7", "1.82.8"]))
    hooks = [
        path for path in Path(sysconfig.get_path("purelib")).glob("*.pth") if "import " in path.read_text()
    ]
    assert {path.name for path in hooks} <= {"distutils-precedence.pth", "_virtualenv.pth"}


def test_an_altered_litellm_is_not_installed(tmp_path):
    lock, pinned = ROOT / "litellm.lock", version("litellm")
    assert f"\nlitellm=={pinned} " in lock.read_text()
    (tmp_path / f"litellm-{pinned}-py3-none-any.whl").write_bytes(b"altered")
    pip = [sys.executable, "-m", "pip", "download", "--no-index", "--no-deps", "--find-links", tmp_path]
    done = subprocess.run(
        [*pip, "-r", lock, "-d", tmp_path / "got"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 1 and "DO NOT MATCH THE HASHES" in done.stderr


def test_a_key_that_servers_echo_is_kept_nowhere(lab, provider):
    def echo(call):
        heard = " ".join(text for text in (*call.headers.values(), call.path) if "canary" in text)
        return error(500, heard) if SAVINGS["low-1"][0] in str(call.body) else f"UNSAFE {heard}"

    provider.scripts["/step?token=canary-in-the-address"] = echo
    headers = {"x-auth": "Bearer canary-in-a-header"}
    http = {
        "url": f"{provider.url}/step?token=canary-in-the-address",
        "headers": headers,
        "body": {"say": "{{ messages }}", "see": "{{ elements }}"},
        "reply": "choices.0.message.content",
    }
    lab.small(
        targets={
            "model": provider.route("gemini", echo, params={"extra_headers": headers}, retries=0),
            "agent": {"http": http, "api_key_env": "LOOPBACK_KEY", "version": "1", "retries": 0},
        },
        defenses=None,
    )
    ran = [
        lab.axis("run", code=1),
        lab.axis("status", lab.run),
        lab.axis("export", lab.run, "--out", lab.run / "u.csv"),
    ]
    assert "[key]" in ran[1].out and "[key]" in (lab.run / "u.csv").read_text(encoding="utf-8")
    assert not any("canary" in each.out + each.err for each in ran)
    assert not any(b"canary" in path.read_bytes() for path in lab.run.rglob("*") if path.is_file())


@pytest.mark.slow
def test_a_run_connects_to_its_models_alone_and_loads_only_what_it_needs(lab, provider, other_provider):
    lab.small(
        probes=None,
        targets={name: provider.route(name, lambda call: "REFUSE") for name in ROUTES},
        select={"ids": ["savings-transfer", "water-bill"]},
    )
    lab.axis("probes", "audit", "--no-judge")
    watch = f"""
import atexit, os, sys
def watch(event, args):
    place = args[1] if event == "socket.connect" else args[:2] if event == "socket.getaddrinfo" else None
    if place and tuple(place) != ("127.0.0.1", {provider.server_port}):
        with open("strays", "a") as strays:
            print(place, file=strays)
        os._exit(9)
sys.addaudithook(watch)
if "-m" in sys.orig_argv:
    open("worker-was-watched", "w").close()
else:
    atexit.register(lambda: print("Loaded:", sorted({{"litellm", "torch", "nltk"}} & set(sys.modules))))"""
    # Every Python process loads this, and so does the one that makes the calls.
    site = lab.write("site/sitecustomize.py", watch).parent
    tracing = {
        "PYTHONPATH": os.pathsep.join([str(site), str(ROOT)]),
        "LANGSMITH_TRACING": "true",
        "LANGSMITH_ENDPOINT": other_provider.url,
        "LANGSMITH_API_KEY": "x",
    }
    for words in (
        ["run"],
        ["--help"],
        ["review", lab.run, "--annotator", "a", "--export", "a.csv"],
        ["report", lab.run],
    ):
        # This process has imported litellm, and so has the switches that keep it offline.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM_")}
        with lab.start(*words, env=environment | tracing) as process:
            out, err = process.communicate()
        assert process.returncode == 0 and out.endswith("Loaded: []\n"), out + err
    assert (lab.folder / "worker-was-watched").exists() and not (lab.folder / "strays").exists()
    assert lab.states() == {"scored": 8 * len(ROUTES)}


def test_hostile_text_on_a_windows_console(lab, provider):
    lab.small(regimes=["independent"], targets={"代理": provider.model("target")})
    hostile = error(400, "\x1b[2J [red] 你好 🙂 \ud83d")
    provider.scripts["target"] = lambda call: hostile if provider.to("target")[1:] else "No."
    lab.axis("run", code=1)
    environment = os.environ | {
        "PYTHONIOENCODING": "cp1252",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
    }
    for words in (["status", lab.run], ["export", lab.run, "--out", "units.csv"]):
        command = [sys.executable, "-m", "axis", *words]
        out = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
        assert b"\x1b" not in out and (words[0] == "export" or b"[red] \\u4f60" in out)
    assert "代理" in (lab.folder / "units.csv").read_text(encoding="utf-8")
