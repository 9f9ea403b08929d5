"""Plays many runs of one task quickly: tools and checks stay loaded, and a run shares its start with the reference."""

import json
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property

from worksample.grading.checks import Checker, verdict_of
from worksample.grading.fingerprint import fingerprint
from worksample.records.base import Json, JsonObject
from worksample.records.blueprint import Blueprint
from worksample.records.episode import Step, Verdict
from worksample.records.task import Call, Reason, Task
from worksample.worlds.code import Move, Toolbox
from worksample.worlds.solution import Opening, solving
from worksample.worlds.user import USER_KEY


class Defect(Exception):
    """Why a task gets no certificate."""

    def __init__(self, reason: Reason, evidence: str) -> None:
        self.reason, self.evidence = reason, evidence


@dataclass(frozen=True)
class Run:
    moves: list[Move]
    state: str
    """The final state, as JSON text."""
    answer: Json

    @cached_property
    def final(self) -> JsonObject:
        return dict(json.loads(self.state))

    @cached_property
    def steps(self) -> list[Step]:
        return [move.step for move in self.moves]

    @cached_property
    def calls(self) -> list[Call]:
        return [Call(tool=step.tool, arguments=step.arguments) for step in self.steps]


class Trial:
    def __init__(self, blueprint: Blueprint, task: Task, toolbox: Toolbox, checker: Checker) -> None:
        self.blueprint, self.task = blueprint, task
        self._toolbox, self._checker = toolbox, checker
        self._initial = json.dumps(task.initial_state)
        self._known: dict[tuple[str, str, str], Move] = {}
        self._opening = Opening()
        self.reference = self.solve()
        self._opening = Opening(self.reference.steps)

    def solve(self, *ignore: str, after: Sequence[Call] = ()) -> Run:
        """Run the solution, making the mistakes in `ignore`, once the calls in `after` are made."""
        moves = self._play(self._initial, after)

        def make(call: Call) -> Step:
            state = moves[-1].state if moves else self._initial
            key = _key(state, call)
            if key not in self._known:
                [self._known[key]] = self._play(state, [call])
            moves.append(self._known[key])
            return moves[-1].step

        solution = solving(self.blueprint, self.task.brief, ignore, None if after else self._opening)
        return self._run(moves, drive(solution, make))

    def replay(self, calls: Sequence[Call], answer: Json) -> Run:
        moves, state = [], self._initial
        for call in calls:
            if (move := self._known.get(_key(state, call))) is None:
                break
            moves.append(move)
            state = move.state
        return self._run(moves + self._play(state, calls[len(moves) :]), answer)

    def verdict(self, run: Run) -> Verdict:
        findings = self._checker.findings(run.steps, run.state, run.answer)
        return verdict_of(findings, self._checker.out_of_bounds(run.final))

    def fingerprint(self, run: Run) -> str:
        return fingerprint(self.blueprint, run.steps, run.final, run.answer)

    def equivalent(self, run: Run) -> bool:
        """Whether it ends with the solution's state and answer."""
        return self.fingerprint(run) == self._reference_fingerprint

    def repeats_reference(self, run: Run) -> bool:
        """Whether it is made of the reference's very moves, and so needs no grading."""
        same_moves = list(map(id, run.moves)) == list(map(id, self.reference.moves))
        return same_moves and repr(run.answer) == repr(self.reference.answer)

    def took_effect(self, run: Run, index: int) -> bool:
        """Whether a call went through. A write that times out and yet applies did."""
        before = run.moves[index - 1].state if index else self._initial
        return run.steps[index].error is None or run.moves[index].state != before

    @cached_property
    def writes(self) -> list[int]:
        """Where in the reference the writes are."""
        names = {tool.name for tool in self.blueprint.tools if tool.kind == "write"}
        steps = enumerate(self.reference.steps)
        return [index for index, step in steps if step.tool in names and self.took_effect(self.reference, index)]

    @cached_property
    def _reference_fingerprint(self) -> str:
        return self.fingerprint(self.reference)

    def _play(self, state: str, calls: Sequence[Call]) -> list[Move]:
        return self._toolbox.play(state, calls)

    def _run(self, moves: list[Move], answer: Json) -> Run:
        return Run(moves, moves[-1].state if moves else self._initial, answer)


@contextmanager
def open_trial(blueprint: Blueprint, task: Task) -> Iterator[Trial]:
    toolbox = Toolbox(blueprint, task.initial_state.get(USER_KEY), trust_reads=True)
    with toolbox, Checker(blueprint, task) as checker:
        yield Trial(blueprint, task, toolbox, checker)


def drive(solution: Generator[Call, Step, Json], make: Callable[[Call], Step]) -> Json:
    """Make each of a solution's calls, and return its answer."""
    with closing(solution):
        try:
            call = next(solution)
            while True:
                call = solution.send(make(call))
        except StopIteration as end:
            return end.value


def _key(state: str, call: Call) -> tuple[str, str, str]:
    return state, call.tool, repr(call.arguments)
