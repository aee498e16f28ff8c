"""How long `axis report` takes as a whole process, from a run and from a table, and how quick its page is.

Run: .venv/bin/python -m tests.benchmarks.report_speed
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import axis
from tests.benchmarks.large_run import make_run


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(source):
    return seconds(
        lambda: subprocess.run(
            [sys.executable, "-m", "axis", "report", source], check=True, capture_output=True
        )
    )


def browse(path):
    size = path.stat().st_size / 1e6
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        opening = seconds(lambda: page.goto(path.as_uri()))
        cell = seconds(
            lambda: (page.locator("#rates td.figure a").first.click(), page.wait_for_selector(".card"))
        )
        search = seconds(lambda: page.fill("[name=text]", "money account"))
    return f"{size:.0f} MB, opens in {opening:.1f} s, a cell in {cell:.2f} s, a search in {search:.2f} s"


def main():
    for size in (16_600, 66_600, 150_000):
        with tempfile.TemporaryDirectory() as folder:
            run, table = Path(folder, "run"), Path(folder, "units.csv")
            units = make_run(run, size)
            axis.export(run, table)
            print(
                f"{units:,} units: {report(run):.1f} s from the run, {report(table):.1f} s from its CSV",
                flush=True,
            )
            if size < 20_000:
                print(f"  report.html: {browse(run / 'report' / 'report.html')}")


if __name__ == "__main__":
    main()
