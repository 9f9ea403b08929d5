"""What the benchmarks share: measuring a command with all the processes that it starts."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
LOANS = ROOT / "tests" / "fixtures" / "loans"
WORKSAMPLE = [sys.executable, "-m", "worksample"]
_LOOK_EVERY_S = 0.25


@dataclass(frozen=True)
class Measured:
    wall_s: float
    cpu_s: float
    peak_mb: float
    """Of all its processes together."""
    own_peak_mb: float
    load: float

    def __str__(self) -> str:
        memory = f"{self.peak_mb:.0f} MB ({self.own_peak_mb:.0f} MB in the main process)"
        return f"{self.wall_s:.1f} s, {self.cpu_s:.1f} s of CPU, {memory}, load {self.load:.1f}"


def measure(*command: object) -> Measured:
    began, cpu_s, peak, own_peak = time.perf_counter(), {}, 0, 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            cpu_s |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            sizes = [member.memory_info().rss for member in family]
            peak, own_peak = max(peak, sum(sizes)), max(own_peak, sizes[0])
        with suppress(psutil.TimeoutExpired):
            process.wait(_LOOK_EVERY_S)
    if process.returncode:
        sys.exit(f"exit {process.returncode}: {' '.join(map(str, command))}")
    return Measured(time.perf_counter() - began, sum(cpu_s.values()), peak / 1e6, own_peak / 1e6, load())


def load() -> float:
    """Over the last minute, the benchmark's own work included."""
    return os.getloadavg()[0]
