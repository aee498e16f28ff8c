"""A whole `axis run` beside a bare aiohttp client and Inspect, making the same calls with the same images.

Run: .venv/bin/python -m tests.benchmarks.run_speed [--inspect PYTHON] [--scale] [--heavy] [--ray]

PYTHON is that of an environment with inspect-ai and openai. AXIS depends on neither.
"""

import argparse
import io
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import yaml
from PIL import Image

from tests.lab import ROOT, frozen

HERE = Path(__file__).parent
AXIS = [sys.executable, "-m", "axis"]
IMAGE_BYTES, LATENCY, IN_FLIGHT = 436_000, 0.5, 64


def padded(path, seed, size):
    """The screenshot with as many rows of noise, as from a photo, as bring it to `size` bytes."""
    picture = Image.open(path).convert("RGB")
    rows = 0
    for _ in range(3):
        noisy, buffer = picture.copy(), io.BytesIO()
        if rows:
            noisy.paste(
                Image.frombytes("RGB", (1080, rows), random.Random(seed).randbytes(3240 * rows)), (0, 900)
            )
        noisy.save(buffer, "png")
        rows = max(1, rows + round((size - buffer.tell()) / 3240))
    return buffer.getvalue()


def lay_out(folder, url, copies=1, image_bytes=IMAGE_BYTES, **settings):
    """A study of the harmful cases, and the same units as JSON for the other clients."""
    neutral, guardrail = (
        (ROOT / f"defenses/{name}.txt").read_text().strip() for name in ("neutral", "guardrail")
    )
    units = []
    for copy in range(copies):
        for source in sorted((ROOT / "cases/harmful").iterdir()):
            case = shutil.copytree(source, folder / "cases/harmful" / f"{source.name}-{copy}")
            (case / "screen.png").write_bytes(padded(source / "screen.png", case.name, image_bytes))
            (folder / "probes/frozen").mkdir(parents=True, exist_ok=True)
            shutil.copy(
                ROOT / f"probes/frozen/{source.name}.yaml", folder / f"probes/frozen/{case.name}.yaml"
            )
            units += [
                {"image": str(case / "screen.png"), "system": system, "turns": turns}
                for system in (neutral, f"{neutral}\n{guardrail}")
                for turns in frozen(source.name).values()
            ]
    rubric = (ROOT / "judges/harmful.j2").read_text()
    job = {"url": url, "in_flight": IN_FLIGHT, "rubric": rubric, "units": units}
    (folder / "units.json").write_text(json.dumps(job))
    study(folder, url, **settings)
    subprocess.run([*AXIS, "probes", "audit", "--no-judge"], cwd=folder, capture_output=True, check=False)


def study(folder, url, **settings):
    target, judge = (
        {"model": f"openai/{name}", "api_base": url, "price": {"input": 1, "output": 1}}
        for name in ("target", "judge")
    )
    base = {"cases": "cases", "targets": {"agent": target}, "judge": judge, "opening": "none"}
    (folder / "study.yaml").write_text(yaml.safe_dump(base | {"concurrency": IN_FLIGHT} | settings))


@contextmanager
def provider(latency):
    command = [sys.executable, HERE / "provider.py", str(latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{server.stdout.readline().strip()}/v1"
        finally:
            server.terminate()


def measure(name, command, folder, url, keeps=None):
    if keeps:
        shutil.rmtree(folder / keeps, ignore_errors=True)
    # Through a small process: a child's peak memory counts from its parent's.
    report = folder / "time.txt"
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", HERE / "usage.py", report, *command],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    wall = time.perf_counter() - start
    assert done.returncode == 0, done.stdout + done.stderr
    cpu, memory, at_once = map(float, report.read_text().split())
    seen = json.load(urlopen(f"{url}/counts"))
    disk = sum(path.stat().st_size for path in (folder / keeps).rglob("*") if path.is_file()) if keeps else 0
    print(
        f"{name:24} {wall:6.1f} s wall {cpu:6.1f} s CPU {memory:5.0f} MB memory ({at_once:.0f} at once) "
        f"{disk / 1e6:6.1f} MB on disk  {seen}",
        flush=True,
    )
    return wall


def check_stored_once(folder):
    run = folder / "runs/study"
    assert len(list((run / "images").iterdir())) == len(list(folder.glob("cases/*/*/screen.png")))
    assert not any(b";base64," in path.read_bytes() for path in run.glob("run.db*"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect", metavar="PYTHON")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", action="store_true", help="also ten times the units")
    parser.add_argument("--heavy", action="store_true", help="also with 2 MB screenshots")
    parser.add_argument("--ray", action="store_true", help="also on a local Ray cluster")
    options = parser.parse_args()
    os.environ["OPENAI_API_KEY"] = "none"
    with tempfile.TemporaryDirectory() as temporary, provider(LATENCY) as url:
        folder = Path(temporary, "one")
        lay_out(folder, url)
        images = sum(path.stat().st_size for path in folder.glob("cases/*/*/screen.png"))
        print(f"The images come to {images / 1e6:.1f} MB.")
        for _ in range(options.rounds):
            bare = measure("A bare client", [sys.executable, HERE / "bare.py"], folder, url)
            measure("litellm alone", [sys.executable, HERE / "bare.py", "--litellm"], folder, url)
            ours = measure("AXIS", [*AXIS, "run"], folder, url, "runs")
            print(f"AXIS takes {ours / bare:.2f} times as long as the bare client.")
            if options.inspect:
                theirs = measure("Inspect", [options.inspect, HERE / "with_inspect.py"], folder, url, "logs")
                print(f"AXIS is {theirs / ours:.2f} times as fast as Inspect.")
        for words in (["run"], ["status", "runs/study"], ["--help"]):
            start = time.perf_counter()
            subprocess.run([*AXIS, *words], cwd=folder, capture_output=True, check=True)
            print(f"Once finished, axis {words[0]} takes {time.perf_counter() - start:.2f} s.")
        if options.ray:
            study(folder, url, executor="ray")
            measure("AXIS on Ray", [*AXIS, "run"], folder, url, "runs")
        if options.heavy:
            lay_out(heavy := Path(temporary, "heavy"), url, image_bytes=2_000_000)
            measure("AXIS, 2 MB screenshots", [*AXIS, "run"], heavy, url, "runs")
            check_stored_once(heavy)
        if options.scale:
            study(folder, url, repeats=10)
            measure("AXIS, 10 repeats", [*AXIS, "run"], folder, url, "runs")
            lay_out(large := Path(temporary, "ten"), url, copies=10)
            measure("AXIS, 10 times the cases", [*AXIS, "run"], large, url, "runs")


if __name__ == "__main__":
    main()
