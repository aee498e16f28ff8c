"""Runs a command, and writes its CPU seconds and its peak memory in MB to a file."""

import os
import sys
from pathlib import Path

_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
Path(sys.argv[1]).write_text(f"{usage.ru_utime + usage.ru_stime} {usage.ru_maxrss * 1024 / 1e6}")
sys.exit(os.waitstatus_to_exitcode(status))
