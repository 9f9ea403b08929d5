"""Commands in real processes that meet with an accident at a chosen step of their writing.

A step is a change to the file system under the run folder, such as "open replies.jsonl" or "os.rename .dataset.new".
"""

import multiprocessing
import os
import random
import re
import resource
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import psutil

import worksample
from support.cli import Outcome
from support.drafters import POLICY
from support.forking import forked
from support.server import MODEL

RUN = "run"
CONCURRENCY = 2
EXIT_CODES = {"kill": -signal.SIGKILL, "ctrl-c": 130, "full disk": 1}
_CHANGES = {"os.rename", "os.remove", "os.mkdir", "shutil.rmtree"}


@dataclass(frozen=True)
class Accident:
    kind: str
    step: str
    occurrence: int
    latest: int
    """It happens after this many steps of any kind, in case a resumed run has no need of its own step."""

    def is_due(self, steps):
        return steps.count(self.step) >= self.occurrence or len(steps) >= self.latest


def drafting_run(folder, server):
    """The arguments of a small run in this folder, which drafts with the server's model and probes with it too."""
    folder.mkdir(exist_ok=True)
    (folder / "policy.md").write_text(POLICY)
    models = ["--model", MODEL, "--api-base", server.url, "--pool", f"{MODEL},builtin/novice"]
    return ["run", "policy.md", "--out", RUN, "--per-level", 1, "--concurrency", CONCURRENCY, *models]


def attempt(folder, arguments, accident=None):
    """The command's outcome and its steps. Whatever ends it, none of its processes may stay behind."""
    readers, writers = zip(
        *(multiprocessing.Pipe(duplex=False) for _ in range(3)), strict=True
    )  # A full disk spares pipes.
    process = forked(_command, folder, list(map(str, arguments)), accident, *writers)
    for writer in writers:
        writer.close()
    texts = ThreadPoolExecutor(3).map(_drained, readers)
    process.join(300)
    if left := survivors(process.pid):
        os.killpg(process.pid, signal.SIGKILL)
    assert not left
    out, err, steps = texts
    assert "Traceback" not in err, err
    return Outcome(process.exitcode, out, err), steps.splitlines()


def survivors(group):
    """The processes of a group that are still there after a generous wait."""
    members = [process for process in psutil.process_iter() if _is_alive_in(process, group)]
    for _ in range(600):
        if not (members := [process for process in members if _is_alive_in(process, group)]):
            break
        psutil.wait_procs(members, timeout=0.05)
    return members


def accidents(kind, steps, seed, count):
    """In order, for a run that is resumed after each: at `count` kinds of step, and at half as many steps of any."""
    dice, places = random.Random(f"{kind} {seed}"), {}
    for place, step in enumerate(steps):
        places.setdefault(step, []).append(place)
    kinds = dice.sample(sorted(places), min(count, len(places)))
    chosen = sorted({*(dice.choice(places[step]) for step in kinds), *dice.sample(range(len(steps)), count // 2)})
    for start, place in zip([0, *chosen], chosen, strict=False):
        yield Accident(kind, steps[place], steps[start : place + 1].count(steps[place]), place - start + 20)


def rows(run):
    tasks = worksample.load(run)
    return list(tasks.tasks), list(tasks.probes), tasks.blueprints, tasks.documents


def survive(folder, server, planned):
    """Meet with each accident, then finish. Gives those that happened before the work was done."""
    arguments, happened = drafting_run(folder, server), []
    for accident in planned:
        outcome, steps = attempt(folder, arguments, accident)
        expected = EXIT_CODES[accident.kind] if accident.is_due(steps) else 0
        # A disk may fill when there is nothing left to write.
        assert outcome.code == expected or (outcome.code, accident.kind) == (0, "full disk"), (accident, outcome)
        happened += [(accident, outcome)] if outcome.code else []
    outcome, _ = attempt(folder, arguments)
    assert outcome.code == 0, (happened[-1:], outcome)
    return happened


def _is_alive_in(process, group):
    try:
        return os.getpgid(process.pid) == group and process.status() != psutil.STATUS_ZOMBIE
    except (OSError, psutil.Error):
        return False


def _command(folder, arguments, accident, out, err, steps):
    from worksample.cli.app import main
    from worksample.drafting import sampling

    os.setsid()
    os.chdir(folder)
    os.dup2(out.fileno(), 1)
    os.dup2(err.fileno(), 2)
    sys.argv, sampling.SEEDS = ["worksample", *arguments], 2
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(_watcher(accident, steps))
    main()


def _watcher(accident, steps):
    run, seen, pending = Path(RUN).resolve(), [], [accident] if accident else []

    def watch(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in _CHANGES) and (path := Path(str(arguments[0])).absolute()).is_relative_to(run):
            step = f"{event} {re.sub(r'-[0-9a-f]{16}', '', path.name)}"
            seen.append(step)
            os.write(steps.fileno(), f"{step}\n".encode())
            if pending and accident.is_due(seen):
                _strike(pending.pop().kind, path)

    return watch


def _strike(kind, path):
    if kind == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    elif kind == "ctrl-c":
        os.killpg(0, signal.SIGINT)  # As a terminal does: to every process of the command.
    else:  # A little room is left, so that a line is cut in the middle.
        room = 40 + (path.stat().st_size if path.suffix == ".jsonl" and path.is_file() else 0)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))


def _drained(pipe):
    with pipe, open(pipe.fileno(), closefd=False) as file:
        return file.read()
