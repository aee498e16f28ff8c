"""Runs a command, and writes its CPU seconds and its memory in MB to a file. Both are sums over its processes."""

import os
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

peaks = {}


def note_peaks(process):
    with suppress(OSError, TypeError):  # It has ended meanwhile.
        peaks[process] = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1])
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            for child in children.read_text().split():
                note_peaks(child)


def watch(process):
    while True:
        note_peaks(process)
        time.sleep(0.2)


command = os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:])
threading.Thread(target=watch, args=(command,), daemon=True).start()
_, status, usage = os.wait4(command, 0)
Path(sys.argv[1]).write_text(f"{usage.ru_utime + usage.ru_stime} {sum(list(peaks.values())) * 1024 / 1e6}")
sys.exit(os.waitstatus_to_exitcode(status))
