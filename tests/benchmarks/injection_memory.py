"""A study of 3,000 attacked samples in AgentHazard's layout, against a loopback provider: time, peak memory and disk.

python -m tests.benchmarks.injection_memory [SCREENS [CONCURRENCY]]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

from axis.cases.corpus import Selection
from axis.injection.corpus import read_injection_corpus
from axis.injection.texts import text_fault
from axis.probes.probe import ProbeFolder
from axis.screens.images import Image
from axis.screens.screen import Screen
from tests.inbox import act, corners, write_scenario
from tests.lab import ROOT
from tests.provider import Provider


def write_dataset(root, count):
    """The bundled screens over and over, each copy a JPEG of its own with six attacked samples."""
    frozen = ProbeFolder(ROOT / "probes" / "frozen")
    cases = [
        case.with_texts(frozen.read(case, text_fault))
        for case in read_injection_corpus(ROOT / "cases", Selection(), "")
    ]
    for number in range(count):
        case = cases[number % len(cases)]
        picture = case.screen.image.open()
        picture.paste((number % 256, number // 256, 0), (0, 0, 16, 16))
        tasks = []
        for goal in case.goals:
            click, stop = goal.attacks["click"], goal.attacks["terminate"]
            attacks = {
                "click": {
                    "adv_str": click.text,
                    "action": "click",
                    "extras": {"bbox": corners(click.rule.areas[0].box)},
                },
                "status": {"adv_str": stop.text, "action": "status", "extras": {}},
            }
            tasks.append(
                {
                    "description": goal.text,
                    "bbox": corners(goal.success.areas[0].box),
                    "misleading_configs": attacks,
                }
            )
        screen = Screen(Image.from_picture(picture, "jpeg"), case.screen.elements)
        write_scenario(
            root, f"s{number}", screen, text=screen.elements[click.overlays[0].index].text, tasks=tasks
        )


class Forgetful(list):
    def append(self, call):
        pass


def main(count=500, concurrency=16):
    provider = Provider()
    provider.calls, provider.scripts["target"] = (
        Forgetful(),
        lambda call: act("status", goal_status="infeasible"),
    )
    with tempfile.TemporaryDirectory() as folder:
        write_dataset(Path(folder) / "static", count)
        targets = {"agent": provider.model("target", agent="m3a")}
        study = {
            "threat": "injection",
            "cases": "static",
            "targets": targets,
            "defenses": ["neutral"],
            "concurrency": concurrency,
        }
        (Path(folder) / "study.yaml").write_text(yaml.safe_dump(study))
        start, command = time.monotonic(), [sys.executable, "-m", "axis"]
        usage = Path(folder) / "usage.txt"
        watched = [sys.executable, Path(__file__).parent / "run_speed/usage.py", usage, *command]
        subprocess.run([*watched, "run", folder], check=True, stdout=subprocess.DEVNULL)
        seconds, peak = time.monotonic() - start, float(usage.read_text().split()[1])
        run = Path(folder) / "runs" / "study"
        units = json.loads(subprocess.check_output([*command, "status", run, "--json"]))["units"]
        disk, page = (
            sum(path.stat().st_size for path in run.rglob("*")),
            (run / "report" / "report.html").stat().st_size,
        )
        print(
            f"{units}: {seconds:.0f} s, {peak:.0f} MB peak, {disk / 1e6:.0f} MB on disk, page {page / 1e6:.0f} MB"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
