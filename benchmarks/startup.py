"""How long `worksample --help` takes, against importing litellm. The target is a tenth or less.

python benchmarks/startup.py
"""

import os
import subprocess
import sys
import time
from statistics import median

from measuring import WORKSAMPLE, load

TURNS = 5
_OFFLINE = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_OFFLINE_MODE": "true"}


def wall_s(*command: str) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | _OFFLINE)
    return time.perf_counter() - began


if __name__ == "__main__":
    turns = [(wall_s(*WORKSAMPLE, "--help"), wall_s(sys.executable, "-c", "import litellm")) for _ in range(TURNS)]
    ours, theirs = map(median, zip(*turns, strict=True))
    print(f"--help: {ours:.2f} s against {theirs:.2f} s, a ratio of {ours / theirs:.3f}, load {load():.1f}")
