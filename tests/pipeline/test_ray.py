"""A Ray cluster on this machine's loopback."""

import os
import signal
import sys
import threading
from pathlib import Path

import pytest

from tests.pipeline.test_run import scripted
from tests.provider import error

pytest.importorskip("ray", reason="It needs the ray extra.")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It finds the workers in /proc.")


def descendants(root):
    children = [
        int(pid) for file in Path(f"/proc/{root}/task").glob("*/children") for pid in file.read_text().split()
    ]
    return [pid for child in children for pid in (child, *descendants(child))]


def command_of(pid):
    return Path(f"/proc/{pid}/cmdline").read_bytes()


@pytest.mark.slow
def test_the_same_report_within_the_same_budget_when_a_worker_is_killed(lab, provider, monkeypatch):
    # By default Ray's workers run at a low priority, and would wait for every other test process.
    monkeypatch.setenv("RAY_worker_niceness", "0")
    price = {"input": 0, "output": 10_000}  # a dollar a reply
    lab.study(
        targets={"agent": provider.model("target", price=price, max_tokens=100, api_key_env="LOOPBACK_KEY")},
        judge=provider.model("judge", price={"input": 0, "output": 0}),
        concurrency=4,
    )
    provider.scripts["target"] = scripted
    lab.axis("run", "--out", "local")
    provider.calls.clear()

    reached, killed = threading.Event(), threading.Event()

    def target(call):
        if provider.calls[20:] and not killed.is_set():
            reached.set()
            killed.wait(60)
        return error(429) if len(provider.calls) == 10 else scripted(call)

    provider.scripts["target"] = target
    lab.study(executor="ray", ray={"workers": 2}, budget_usd=30)
    loaded = "import atexit, sys; atexit.register(lambda: print('litellm' in sys.modules))"
    with lab.start("run", before=loaded) as process:
        try:
            assert reached.wait(180)
            started = descendants(process.pid)
            workers = [pid for pid in started if command_of(pid).startswith(b"ray::Worker")]
            # The dashboard's process is the one that would ask for cloud metadata.
            assert len(workers) == 2 and not any(
                b"dashboard/dashboard.py" in command_of(pid) for pid in started
            )
            os.kill(workers[0], signal.SIGKILL)
        finally:
            killed.set()
        out, err = process.communicate()
    assert process.returncode == 3 and out == "False\n" and "Stopped at the budget" in err, err
    status = lab.status()
    assert status["spent_usd"] + status["lost_usd"] == 30

    lab.study(budget_usd=None, executor=None, ray=None)
    lab.axis("run")
    assert lab.figures() == lab.figures(lab.folder / "local")
    assert len(provider.calls) <= 58 + 28 + 1 + 4


def test_its_settings_need_the_executor(lab):
    lab.study(ray={"workers": 2})
    assert "Add `executor: ray`" in lab.axis("run", code=2).err
