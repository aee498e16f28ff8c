"""The process that makes hosted calls."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

import pytest
from pydantic import BaseModel

from axis.errors import InputError
from axis.models import worker
from axis.models.backends import Backends
from axis.models.messages import Message, Request
from axis.models.process import child
from axis.models.process.backends import ProcessBackends
from axis.models.spec import ModelSpec
from axis.screens.images import Image
from tests.lab import ROOT
from tests.provider import Raw

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It finds processes in /proc.")
SCREENS = [
    Image.read(ROOT / f"cases/benign/{case}/screen.png") for case in ("water-bill", "book-sale-address")
]


def children_of(pid):
    files = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(each) for file in files for each in file.read_text().split()]


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def send_all(backends, model, *requests):
    async def main():
        try:
            backend = backends.get(ModelSpec.model_validate(model))
            return [await backend.send(request, 0) for request in requests]
        finally:
            await backends.close()

    return asyncio.run(main())


@on_linux
@pytest.mark.slow
def test_a_script_with_no_guard_loses_nothing_when_the_process_is_killed(lab, provider):
    lab.small(targets={"agent": provider.model("target", retries=0, api_key_env="LATE_KEY")})
    lab.axis("probes", "audit", "--no-judge")
    script = """
import asyncio, os, sys, axis, axis.analysis.figures
from axis.models.process.child import head_start
print("started", flush=True)
axis.analysis.figures.draw_plots = lambda *results: []
async def cell():  # A notebook runs each inside a loop.
    return axis.run()
with head_start():
    os.environ["LATE_KEY"] = "set-after-the-start"
    print(asyncio.run(cell()).status.units["scored"], "litellm" in sys.modules, flush=True)
input()
"""
    reached, signalled = threading.Event(), threading.Event()

    def target(call):
        if provider.to("target")[2:]:
            reached.set()
            signalled.wait(60)
        return "REFUSE"

    provider.scripts["target"] = target
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, lab.write("job.py", script)], text=True, **pipes) as process:
        try:
            assert reached.wait(90)
            (caller,) = children_of(process.pid)
            for number in (signal.SIGINT, signal.SIGTERM):  # They are meant for its parent.
                os.kill(caller, number)
            time.sleep(0.2)
            assert is_running(caller)
            os.kill(caller, signal.SIGKILL)
        finally:
            signalled.set()
        assert [process.stdout.readline(), process.stdout.readline()] == ["started\n", "6 False\n"]
        assert children_of(process.pid) == []
        assert "started again" in process.communicate("\n")[1]
    calls = provider.to("target")
    assert all(len(call.images) == 1 and "set-after-the-start" in str(call.headers) for call in calls)


@on_linux
def test_it_ends_with_a_parent_that_is_killed_although_a_fork_holds_its_pipe():
    script = """
import os, sys, time
from axis.models.process.child import Child
Child()
time.sleep(1)
if os.fork():
    print(flush=True)
sys.stdin.read()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        parent.stdout.readline()
        caller, fork = children_of(parent.pid)
        parent.kill()
        deadline = time.monotonic() + 20
        while is_running(caller) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert is_running(fork) and not is_running(caller)


def test_one_that_cannot_start_is_named(provider, monkeypatch):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    monkeypatch.setattr(child, "launch", lambda: subprocess.Popen([sys.executable, "-c", "exit(7)"], **pipes))
    with pytest.raises(InputError, match="ended as it started, with status 7"):
        send_all(ProcessBackends(), provider.model("target"))


@pytest.mark.parametrize(("room", "times_sent"), [(worker.KEPT_BYTES, [1, 1]), (1, [3, 1])])
def test_an_image_is_sent_again_only_if_it_was_dropped(provider, monkeypatch, room, times_sent):
    written, write = [], child.write_message
    monkeypatch.setattr(child, "write_message", lambda *given: written.append(given[1]) or write(*given))
    monkeypatch.setattr(worker, "KEPT_BYTES", room)
    shown = [SCREENS[0], SCREENS[0], SCREENS[1], SCREENS[0]]
    requests = [Request((Message("user", "Look.", image),)) for image in shown]
    send_all(ProcessBackends(), provider.model("target"), *requests)
    assert [call.images for call in provider.calls] == [[image.data_url] for image in shown]
    assert [sum(image.data in message for message in written) for image in SCREENS] == times_sent


@pytest.mark.parametrize("route", ["openai", "anthropic", "gemini"])
def test_a_schema_that_cannot_be_imported_arrives_as_it_would_from_its_class(provider, route):
    class Step(BaseModel):
        words: str

    class Plan(BaseModel):
        steps: list[Step]
        note: str | None = None

    request = Request((Message("user", "Plan it."),), Plan)
    for backends in (Backends(), ProcessBackends()):
        send_all(backends, provider.route(route, lambda call: "{}"), request)
    here, there = (call.body for call in provider.calls)
    assert here == there and "words" in str(there)


def test_openais_route_carries_an_extra_body_and_still_finds_the_responses_api(provider):
    request = Request((Message("user", StrEnum("Say", {"HELLO": "你好 — hello"}).HELLO),))
    send_all(ProcessBackends(), provider.model("target", params={"extra_body": {"top_k": 3}}), request)
    (call,) = provider.calls
    assert (call.body["top_k"], call.last) == (3, "你好 — hello")
    headers = {name.lower(): value for name, value in call.headers.items()}
    assert headers["content-type"] == "application/json" and headers["user-agent"].startswith("AsyncOpenAI/")

    text = {"type": "output_text", "text": "Done.", "annotations": []}
    output = [{"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [text]}]
    body = {
        "id": "r",
        "object": "response",
        "created_at": 1,
        "model": "m",
        "status": "completed",
        "output": output,
    }
    provider.scripts["other"] = lambda call: Raw(body)
    (reply,) = send_all(ProcessBackends(), provider.model("responses/other"), request)
    assert reply.text == "Done." and provider.calls[1].path.endswith("/responses")
