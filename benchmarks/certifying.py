"""How much faster certifying is than replaying every run from the start, with a fresh sandbox session for each call.

    python benchmarks/certifying.py [BLUEPRINT]

Both certify the same level 3 tasks, turn about, and must give the same rows. CPU time, that of the sandbox's workers
included, is the figure to trust on a busy machine.
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import psutil

from worksample.certifying import certificate
from worksample.certifying.trial import Run, Trial, drive
from worksample.drafting.folders import load_blueprint
from worksample.grading.checks import Checker, verdict_of
from worksample.records.base import Json
from worksample.records.blueprint import Blueprint
from worksample.records.episode import Step, Verdict
from worksample.records.task import Call, Task
from worksample.worlds.code import Move, Toolbox
from worksample.worlds.solution import solving
from worksample.worlds.user import USER_KEY

LOANS = Path(__file__).parents[1] / "tests" / "fixtures" / "loans"
SEEDS = 5


class PlainTrial(Trial):
    """Remembers nothing and keeps nothing loaded."""

    def __init__(self, blueprint: Blueprint, task: Task) -> None:
        self.blueprint, self.task = blueprint, task
        self._initial = json.dumps(task.initial_state)
        self.reference = self.solve()

    def solve(self, *ignore: str, after: Sequence[Call] = ()) -> Run:
        moves = self.replay(after, None).moves
        answer = drive(solving(self.blueprint, self.task.brief, ignore), lambda call: self._make(moves, call))
        return self._run(moves, answer)

    def replay(self, calls: Sequence[Call], answer: Json) -> Run:
        moves: list[Move] = []
        for call in calls:
            self._make(moves, call)
        return self._run(moves, answer)

    def verdict(self, run: Run) -> Verdict:
        with Checker(self.blueprint, self.task) as checker:
            return verdict_of(checker.findings(run.steps, run.state, run.answer), checker.out_of_bounds(run.final))

    def _make(self, moves: list[Move], call: Call) -> Step:
        with Toolbox(self.blueprint, self.task.initial_state.get(USER_KEY), trust_reads=False) as toolbox:
            moves += toolbox.play(moves[-1].state if moves else self._initial, [call])
        return moves[-1].step


@contextmanager
def open_plain_trial(blueprint: Blueprint, task: Task) -> Iterator[Trial]:
    yield PlainTrial(blueprint, task)


def cpu_s() -> float:
    """Of this process and its workers, living or ended."""
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [own, *own.children(recursive=True)])


def timed(spent: Counter[str], work: Callable[..., Task], *arguments: object) -> Task:
    cpu, wall = cpu_s(), time.perf_counter()
    task = work(*arguments)
    spent.update(wall=time.perf_counter() - wall, cpu=cpu_s() - cpu)
    return task


def main(folder: Path) -> None:
    blueprint, documents = load_blueprint(folder)
    level = min(3, blueprint.levels)
    certificate.make_task(blueprint, documents, 1, 0)  # Starts the workers, and validates the blueprint once.
    ours: Counter[str] = Counter()
    plain: Counter[str] = Counter()
    for seed in range(SEEDS):
        task = timed(ours, certificate.make_task, blueprint, documents, level, seed)
        with patch.object(certificate, "open_trial", open_plain_trial):
            if timed(plain, certificate.make_task, blueprint, documents, level, seed) != task:
                sys.exit(f"{task.id}: the two ways disagree")
        print(f"{task.id}: {task.verdict}, {len(task.reference_calls)} calls, {task.certificate.wrong_runs} wrong runs")
    for clock in ("cpu", "wall"):
        times = f"{ours[clock] / SEEDS:.2f} s a task against {plain[clock] / SEEDS:.2f} s"
        print(f"{clock:>4}: {times}, {plain[clock] / ours[clock]:.1f} times as fast")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else LOANS)
