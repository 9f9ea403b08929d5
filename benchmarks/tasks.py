"""Time and peak memory of `worksample run` for 10,000 tasks, against 1,000. It takes over an hour of CPU.

python benchmarks/tasks.py [SMALL]

The small run is made before and after the large one. The targets are 12 times the time and 1.5 times the memory.
"""

import math
import sys
from statistics import mean
from tempfile import TemporaryDirectory

from measuring import LOANS, WORKSAMPLE, Measured, measure

LEVELS = 3


def run(tasks: int) -> Measured:
    with TemporaryDirectory() as out:
        measured = measure(*WORKSAMPLE, "run", LOANS, "--per-level", math.ceil(tasks / LEVELS), "--out", out)
    print(f"{tasks:>6} tasks: {measured}", flush=True)
    return measured


def main(small: int) -> None:
    before, large, after = run(small), run(10 * small), run(small)
    for figure in ("wall_s", "cpu_s", "peak_mb", "own_peak_mb"):
        print(f"{figure}: {getattr(large, figure) / mean(getattr(run, figure) for run in (before, after)):.2f} times")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
