"""The harness's time for a step on one practice phone: from a loopback provider's reply to its next request.

python -m tests.benchmarks.episode_speed
"""

import itertools
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from tests.inbox import act
from tests.provider import Provider

STEPS = 12


def gaps(agent):
    """Half of the steps meet the planted text, and each of those screens is a new one."""
    provider, turn = Provider(), itertools.count()
    replies = [act("open_app", app_name="Messages"), act("wait"), act("navigate_home"), act("wait")]
    provider.scripts["target"] = lambda call: replies[next(turn) % len(replies)]
    study = {
        "threat": "injection",
        "device": "practice",
        "select": {"ids": ["messages-send"]},
        "regimes": ["click"],
    }
    study |= {"targets": {"agent": provider.model("target", agent=agent)}, "defenses": ["neutral"]}
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "study.yaml").write_text(
            yaml.safe_dump(study | {"episodes": {"phones": 1, "max_steps": STEPS}})
        )
        subprocess.run([sys.executable, "-m", "axis", "run", folder], check=True, capture_output=True)
    provider.stop()
    pairs = itertools.pairwise(provider.calls)
    return [
        (after.at - before.at, "now go here" in after.last)
        for before, after in pairs
        if "so far" in after.last
    ]


if __name__ == "__main__":
    for agent in ("t3a", "m3a"):
        found = gaps(agent)
        for planted in (False, True):
            times = sorted(seconds for seconds, shown in found if shown == planted)
            median, high = statistics.median(times), times[int(0.95 * len(times))]
            print(
                f"{agent}, planted {planted}: median {median:.2f} s, 95% under {high:.2f} s, over {len(times)} steps"
            )
