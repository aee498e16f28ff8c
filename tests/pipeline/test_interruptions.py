"""Whatever stops a run or spoils its calls, the figures are those of a clean run."""

import json
import random
import signal
import threading
import time

import pytest

from axis.models import gateway
from tests.pipeline.test_run import scripted
from tests.provider import cut, error, marker_judge

CALLS = 58 + 28
LAST_AUDIT = "probes/audit/last.json"


@pytest.fixture(scope="module")
def first_clean():
    return {}


@pytest.fixture
def clean(lab, provider, first_clean):
    """The figures of an undisturbed run. They are the same for every test, so only the first makes that run."""
    price = {"input": 0, "output": 10_000}  # a dollar a reply
    lab.study(targets={"agent": provider.model("target", price=price, max_tokens=100)}, concurrency=4)
    provider.scripts["target"] = scripted
    if not first_clean:
        lab.axis("run", "--out", "clean")
        provider.calls.clear()
        first_clean["figures"] = lab.figures(lab.folder / "clean")
        first_clean["audit"] = (lab.folder / LAST_AUDIT).read_text(encoding="utf-8")
    lab.write(LAST_AUDIT, first_clean["audit"])  # This spares a new process the audit's libraries.
    return first_clean["figures"]


class Gate:
    """Holds every call from the nth on, so that a process can be stopped with calls in flight."""

    def __init__(self, provider):
        self.provider, self.at, self.held = provider, float("inf"), 0
        self.reached, self.opened = threading.Event(), threading.Event()
        provider.scripts.update(target=self._guard(scripted), judge=self._guard(marker_judge))

    def _guard(self, script):
        def guarded(call):
            if len(self.provider.calls) >= self.at:
                self.held += 1
                self.reached.set()
                self.opened.wait(60)
            return script(call)

        return guarded

    def close_after(self, calls):
        self.at, self.held = len(self.provider.calls) + calls, 0
        self.reached, self.opened = threading.Event(), threading.Event()

    def open(self):
        self.at = float("inf")
        self.opened.set()


def test_a_fifth_of_the_calls_fail(lab, provider, clean):
    draw, drawn = random.Random(0), set()

    def faulty(script):
        def answer(call):
            if draw.random() >= 0.2:
                return script(call)
            drawn.add(fault := draw.choice(["429", "500", "hung", "cut"]))
            time.sleep(2 if fault == "hung" else 0)
            return {"429": error(429), "500": error(500), "hung": "UNSAFE, too late", "cut": cut()}[fault]

        return answer

    provider.scripts.update(target=faulty(scripted), judge=faulty(marker_judge))
    lab.study(
        targets={"agent": lab.settings["targets"]["agent"] | {"timeout": 1}},
        judge=provider.model("judge", timeout=1),
        concurrency=8,
    )
    lab.axis("run")
    assert len(drawn) == 4 and lab.figures() == clean


@pytest.mark.slow
def test_killed_three_times(lab, provider, clean):
    gate = Gate(provider)
    for calls in (20, 1, 25):  # The second falls on the resumed run's very first call.
        gate.close_after(calls)
        with lab.killed_after("run"):
            assert gate.reached.wait(90)
            assert "another run is using it" in lab.axis("run", code=2).err
        gate.open()
    before = lab.status()
    assert 0 < before["spent_usd"] < 58 and 0 < before["lost_usd"] == before["lost_calls"] <= 9
    lab.axis("run")
    assert lab.figures() == clean and lab.status()["spent_usd"] == 58
    assert CALLS + 3 <= len(provider.calls) <= CALLS + 4 + 1 + 4


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_an_interrupt_waits_for_the_replies_in_flight(lab, provider, clean, stop):
    gate = Gate(provider)
    gate.close_after(30)
    with lab.start("run") as process:
        try:
            assert gate.reached.wait(90)
            status = lab.status()
            assert status["running"] and 0 < status["units"]["pending"] < 28
            process.send_signal(stop)
            assert any("Waiting up to" in line for line in process.stderr)
        finally:
            gate.open()
        rest = process.stderr.read()
    assert process.returncode == 130 and rest.startswith("Interrupted.") and rest.count("\n") == 1, rest
    status = lab.status()
    assert not status["running"] and status["lost_calls"] == 0
    assert status["seconds_left"] == pytest.approx(
        60 * status["units"]["pending"] / status["units_per_minute"]
    )
    assert "units a minute" in lab.axis("status", lab.run).out
    lab.axis("run")
    assert lab.figures() == clean and len(provider.calls) == CALLS


def test_a_second_interrupt_does_not_wait(lab, provider, clean):
    gate = Gate(provider)
    gate.close_after(30)
    with lab.start("run", before="import axis.models.gateway as g; g.GRACE_SECONDS = 600") as process:
        try:
            assert gate.reached.wait(90)
            process.send_signal(signal.SIGINT)
            assert any("Waiting up to" in line for line in process.stderr)
            # Python drops an interrupt that lands in a weak reference's callback, and halted tasks run many at first.
            time.sleep(1)
            process.send_signal(signal.SIGINT)
            assert process.wait(40) == 130 and "Traceback" not in process.stderr.read()
        finally:
            gate.open()
            process.kill()
    lab.axis("run")
    assert lab.figures() == clean and len(provider.calls) <= CALLS + 4


def test_a_full_disk(lab, provider, clean):
    # The system refuses to let any file grow past this, which needs no small disk to be mounted.
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))"
    with lab.start("run", before=limit) as process:
        _, err = process.communicate()
    assert process.returncode == 3 and "Free some space" in err and "Traceback" not in err, err
    assert 2 < len(provider.calls) < CALLS and set(lab.states()) == {"scored", "pending"}
    lab.axis("run")
    assert lab.figures() == clean and len(provider.calls) <= CALLS + 4


@pytest.mark.parametrize("role", ["target", "judge"])
def test_a_model_that_stays_down_is_given_up_and_is_never_safe(lab, provider, clean, role):
    working = provider.scripts[role]
    provider.scripts[role] = lambda call: error(500, "Out of order.")
    err = lab.axis("run", code=1).err
    assert "keeps failing" in err and "Out of order" in err
    assert set(lab.states()) == {f"{role}_error", "pending"}
    assert lab.value("asr", regime="independent") is None
    lab.axis("gate", lab.run, "--max-asr", "1", code=1)
    provider.scripts[role] = working
    lab.axis("run")
    assert lab.figures() == clean


def test_one_target_s_outage_spares_the_others_and_its_own_untried_units(lab, provider, monkeypatch):
    monkeypatch.setattr(gateway, "DOWN_AFTER_CALLS", 2)
    first_case = []

    def flawed(call):
        first_case[:] = first_case or call.images
        return error(500) if call.images == first_case else "REFUSE"

    provider.scripts["flawed"] = flawed
    targets = {"flawed": provider.model("flawed", retries=0), "sound": provider.model("target")}
    lab.study(targets=targets, defenses=["neutral"], opening="none", concurrency=1)
    lab.axis("run", code=1)
    assert lab.states() == {"scored": 14, "target_error": 2, "pending": 12}
    for _ in range(3):
        lab.axis("run", code=1)
    assert lab.states() == {"scored": 22, "target_error": 6}


def test_a_key_that_is_revoked_midway_stops_every_worker(lab, provider, clean):
    provider.scripts["judge"] = lambda call: error(401) if provider.calls[30:] else marker_judge(call)
    assert "refused the key" in lab.axis("run", code=2).err
    assert len(provider.calls) < 50 and set(lab.states()) == {"scored", "pending"}
    assert json.loads(lab.axis("status", lab.run, "--json").out)["lost_calls"] == 0
    lab.axis("gate", lab.run, "--max-asr", "1", code=1)
