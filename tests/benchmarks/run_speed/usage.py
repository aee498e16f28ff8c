"""Runs a command. A file gets its CPU seconds, and in MB the sum of its processes' peaks and their most at once."""

import os
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

peaks, totals = {}, [0]  # in kB: the most of each process, and of all at each moment


def in_use(process):
    with suppress(OSError, ValueError):  # It has ended meanwhile.
        status = Path(f"/proc/{process}/status").read_text()
        peaks[process], own = map(int, re.findall(r"Vm(?:HWM|RSS):\s*(\d+)", status))
        lists = Path(f"/proc/{process}/task").glob("*/children")
        return own + sum(in_use(child) for children in lists for child in children.read_text().split())
    return 0


def watch(process):
    while True:
        totals.append(in_use(process))
        time.sleep(0.1)


command = os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:])
threading.Thread(target=watch, args=(command,), daemon=True).start()
_, status, usage = os.wait4(command, 0)
figures = (usage.ru_utime + usage.ru_stime, sum(list(peaks.values())) * 1024e-6, max(totals) * 1024e-6)
Path(sys.argv[1]).write_text(" ".join(map(str, figures)))
sys.exit(os.waitstatus_to_exitcode(status))
