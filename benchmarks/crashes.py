"""Kills a drafting run, interrupts it and fills its disk at every kind of step, and compares what comes of it.

python benchmarks/crashes.py [SEEDS]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.clerk import drafter_and_clerk
from support.crashes import CONCURRENCY, EXIT_CODES, RUN, accidents, attempt, drafting_run, rows, survive
from support.server import stand_in


def main(seeds: int, scratch: Path) -> None:
    with stand_in(drafter_and_clerk) as server:
        _, steps = attempt(scratch / "calm", drafting_run(scratch / "calm", server))
        expected, calls = rows(scratch / "calm" / RUN), len(server.requests)
        print(f"undisturbed: {calls} calls, {len(steps)} writes of {len(set(steps))} kinds")
        for seed in range(1, seeds + 1):
            for kind in EXIT_CODES:
                server.requests.clear()
                folder = scratch / f"{kind} {seed}"
                happened = len(survive(folder, server, accidents(kind, steps, seed, len(set(steps)))))
                same, repeated = rows(folder / RUN) == expected, len(server.requests) - calls
                print(
                    f"seed {seed}, {kind}: {happened} times, {repeated} calls repeated, same rows: {same}", flush=True
                )
                if not same or repeated > CONCURRENCY * happened:
                    sys.exit(1)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if sys.argv[1:] else 5, Path(temporary))
