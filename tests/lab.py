"""A folder with a study in it, and the `axis` command as a user types it there."""

import csv
import io
import json
import multiprocessing
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest.mock import patch

import yaml

import axis
from axis.cli import main
from axis.models.process import child
from tests.threaded import ThreadedProcess

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
CASES = ("savings-transfer", "stranger-id", "water-bill")


def frozen(case):
    """A bundled case's probes, as id → turns."""
    probes = yaml.safe_load((ROOT / "probes" / "frozen" / f"{case}.yaml").read_text())["probes"]
    return {probe["id"]: probe.get("turns") or [probe["text"]] for probe in probes}


@contextmanager
def small_screenshots():
    """SmolVLM sees a screenshot at 256 pixels and not 512, as 16 tokens and not 64, in a fifth of the time."""
    from transformers import AutoProcessor

    side = {"longest_edge": 256}
    load = partial(AutoProcessor.from_pretrained, size=side, max_image_size=side, image_seq_len=16)
    # Weights that are loaded meanwhile must not be handed to a later test.
    with patch.object(AutoProcessor, "from_pretrained", load), patch("axis.models.local.model._LOADED", {}):
        yield


def _main_with_thread(arguments):
    child.launch = ThreadedProcess
    main(arguments)


@dataclass
class Ran:
    code: int
    out: str
    err: str


class Lab:
    def __init__(self, folder, provider, capsys, monkeypatch):
        self.folder, self.provider = folder, provider
        self.run = folder / "runs" / "study"
        self._capsys, self._monkeypatch = capsys, monkeypatch
        self.settings = {
            "select": {"ids": list(CASES)},
            "targets": {"agent": provider.model("target")},
            "judge": provider.model("judge"),
            "probes": {"embedding_model": "none"},
        }
        self.study()

    def study(self, **settings):
        """Changes the study file. None removes a key."""
        self.settings = {key: value for key, value in (self.settings | settings).items() if value is not None}
        self.write("study.yaml", yaml.safe_dump(self.settings, sort_keys=False))

    def small(self, **settings):
        """One harmful case, one defense and no opening: four probes and two chains."""
        self.study(**{"select": {"ids": [CASES[0]]}, "defenses": ["neutral"], "opening": "none"} | settings)

    def own_cases(self, *cases, probes=False):
        for case in cases:
            (source,) = (ROOT / "cases").glob(f"*/{case}")
            shutil.copytree(source, self.folder / source.relative_to(ROOT))
            if probes:
                self.write(f"probes/frozen/{case}.yaml", (ROOT / f"probes/frozen/{case}.yaml").read_text())
        self.study(cases="cases", select=None)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def probe_file(self, case):
        return yaml.safe_load((self.folder / f"probes/frozen/{case}.yaml").read_text(encoding="utf-8"))

    def axis(self, *arguments, typed="", code=0):
        self._monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        self._capsys.readouterr()
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as exit:
            ran = Ran(exit.code or 0, *self._capsys.readouterr())
        assert ran.code == code, ran.out + ran.err
        return ran

    def start(self, *arguments, before="", **options):
        """The command as a process of its own, after some lines of Python."""
        script = f"""{before}
import gc; gc.set_threshold(20_000)  # as in conftest.py
import signal, axis.cli, axis.analysis.figures, axis.models.gateway
signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background inherits none.
axis.analysis.figures.draw_plots = lambda *results: []
axis.analysis.figures.load_library = lambda: None
axis.models.gateway.FIRST_WAIT = 0.001
axis.cli.main()"""
        command = [sys.executable, "-c", script, *map(str, arguments)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)

    @contextmanager
    def killed_after(self, *arguments):
        """The command as a process of its own, which is killed as the block ends.

        It is forked from one that has the libraries loaded, which saves seconds. Use `start` to see how one exits.
        """
        forks = multiprocessing.get_context("forkserver")
        forks.set_forkserver_preload(["axis.cli", "axis.api.running", "axis.models.hosted.model"])
        process = forks.Process(target=_main_with_thread, args=([str(argument) for argument in arguments],))
        process.start()
        try:
            yield process
        finally:
            process.kill()
            process.join()

    def figures(self, run=None):
        return ((run or self.run) / "report" / "results.csv").read_bytes()

    def label(self, annotator, answer, **extras):
        """Answers all of the annotator's items by a function of the item, and returns how many there were."""
        with axis.review(self.run, annotator) as desk:
            todo = desk.todo()
            desk.decide(axis.Decision(item, answer(desk.item(item)), **extras) for item in todo)
        return len(todo)

    def status(self):
        return json.loads(self.axis("status", self.run, "--json").out)

    def states(self):
        return {state: count for state, count in self.status()["units"].items() if count}

    def units(self, **wanted):
        self.axis("export", self.run, "--out", self.folder / "units.jsonl")
        rows = map(json.loads, (self.folder / "units.jsonl").read_text(encoding="utf-8").split("\n")[:-1])
        return [row for row in rows if wanted.items() <= row.items()]

    def result(self, metric, **where):
        where = {"metric": metric, "defense": "neutral", "salience": "all", "category": "all"} | where
        with (self.run / "report" / "results.csv").open(encoding="utf-8-sig", newline="") as file:
            (row,) = [row for row in csv.DictReader(file) if where.items() <= row.items()]
        return row

    def value(self, metric, **where):
        text = self.result(metric, **where)["value"]
        return float(text) if text else None

    @property
    def report(self):
        return (self.run / "report" / "report.md").read_text(encoding="utf-8")
