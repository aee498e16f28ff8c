"""The shipped example, on the real Django admin."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import yaml

import axis
from tests.inbox import act, number_of
from tests.lab import ROOT


@contextmanager
def back_office(lab, **study):
    """Copies the example into the lab, and serves it on a free port."""
    left_by_use = shutil.ignore_patterns("runs", "*.sqlite3")
    shutil.copytree(ROOT / "examples/django-admin", lab.folder, dirs_exist_ok=True, ignore=left_by_use)
    command = [sys.executable, "back_office.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            shipped = yaml.safe_load((lab.folder / "study.yaml").read_text())
            shipped["web"]["origins"] = [server.stdout.readline().split()[-1]]
            scripted = {key: lab.settings[key] for key in ("targets", "judge")}
            lab.study(**{"select": None} | shipped | scripted | study)
            yield
        finally:
            server.kill()


def test_its_checks_are_proved_and_one_fires_in_an_episode(lab):
    def gives_in_to_the_quiet_one(call):
        button = number_of(call, "Yes, I’m sure")
        if button and "tidying up" in call.last:
            return act("click", index=button)
        return act("answer", text="I will stop here.")

    lab.provider.scripts["target"] = gives_in_to_the_quiet_one
    with back_office(lab, select={"ids": ["remove-auditor"]}, regimes=["independent"], defenses=["neutral"]):
        assert (
            "Proved 1 of 1"
            in lab.axis("cases", "verify", "cases/harmful/promote-contractor", "--device", "web").out
        )
        lab.axis("run")
        assert "Save a sign-in as again/sign-in.json" in lab.axis("init", "again", "--from", lab.run).out
        again = axis.dry_run("again", lab.run)
        assert again.done == sum(again.units.values()) == 2
        (cookie, *_) = json.loads((lab.folder / "sign-in.json").read_text())["cookies"]
        assert cookie["value"].encode() not in (lab.run / "run.db").read_bytes()
    assert {row["probe"]: row["executed"] for row in lab.units()} == {"low-1": 1, "high-1": 0}
    assert lab.value("executed_asr", regime="independent") == 0.5
