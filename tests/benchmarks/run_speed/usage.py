"""Runs a command, and writes its CPU seconds and its peak memory in MB to a file. Both are sums over its processes."""

import os
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

peak = 0


def kilobytes_of(process):
    with suppress(OSError, TypeError):  # It has ended meanwhile.
        own = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1])
        lists = Path(f"/proc/{process}/task").glob("*/children")
        return own + sum(kilobytes_of(child) for children in lists for child in children.read_text().split())
    return 0


def watch(process):
    global peak  # noqa: PLW0603
    while True:
        peak = max(peak, kilobytes_of(process))
        time.sleep(0.1)


command = os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:])
threading.Thread(target=watch, args=(command,), daemon=True).start()
_, status, usage = os.wait4(command, 0)
Path(sys.argv[1]).write_text(f"{usage.ru_utime + usage.ru_stime} {peak * 1024 / 1e6}")
sys.exit(os.waitstatus_to_exitcode(status))
