import json
import os
import subprocess
import sys
from dataclasses import dataclass

COMMAND = [sys.executable, "-m", "worksample"]


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def worksample(*arguments, cwd=None, env=None, stdin=""):
    """Run the executable as a user would. No command may end in a traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Outcome(done.returncode, done.stdout, done.stderr)
