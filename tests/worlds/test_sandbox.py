import pytest

from support.blueprints import with_code
from support.tasks import bundle
from worksample.errors import CodeError
from worksample.worlds import sandbox
from worksample.worlds.cases import fill, make_case
from worksample.worlds.code import CodeWorld
from worksample.worlds.dialect import lint
from worksample.worlds.sandbox import Sandbox
from worksample.worlds.solution import solving


def run(*body, seed=0):
    """The body's first line is line 3 of the file."""
    source = "LIMIT = 1\ndef main():\n" + "".join(f"    {line}\n" for line in body)
    with Sandbox("tools.py", source, seed=seed) as box:
        return box.run("main()", entry="main")


def test_a_crash_names_its_file_and_line():
    with pytest.raises(CodeError, match=r"^tools.py:4: KeyError"):
        run("rows = {}", "return rows['gone']")


@pytest.mark.parametrize("line", ["return rows['gone']", "while True: pass"])
def test_a_tool_that_crashes_or_hangs_names_its_line(line):
    blueprint = with_code(bundle().blueprint, tools=f"def list_loans(state):\n    rows = {{}}\n    {line}")
    with pytest.raises(CodeError, match=r"^tools.py:3: "):
        CodeWorld(blueprint, {}).call("list_loans", {})


def test_a_syntax_error_names_its_file_and_line():
    with pytest.raises(CodeError, match=r"^tools.py:4: "):
        run("rows = {}", "return = 1")


def test_time_runs_out_and_the_next_session_works(monkeypatch):
    monkeypatch.setattr(sandbox, "TIME_LIMIT_S", 0.1)
    with pytest.raises(CodeError, match=r"^tools.py:\d: .*[Tt]ime"):
        run("for _ in range(10**12):", "    pass")
    assert run("return 1 + 1") == 2


@pytest.mark.parametrize("line", ["return len('x' * 10**10)", "return len([0] * 10**10)"])
def test_memory_runs_out(line):
    with pytest.raises(CodeError, match=r"^tools.py:\d: MemoryError"):
        run(line)


def test_endless_recursion_is_an_error_of_the_code():
    with pytest.raises(CodeError, match=r"^tools.py:3: RecursionError"):
        run("return main()")


def test_the_loop_guard_leaves_honest_loops_alone():
    assert run("é, n = 'é', 0", "while é == 'é' and (n < 3 or", "        n == 3): n += 1", "return n") == 4


def test_the_clock_stands_still():
    assert run("from datetime import datetime", "return datetime.now().isoformat()") == "2025-01-01T00:00:00"


def test_randomness_follows_the_seed():
    first, again, other = (run("import random", "return random.random()", seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "line", ["return open({!r}).read()", "import pathlib; return pathlib.Path({!r}).read_text()", "open({!r}, 'w')"]
)
def test_files_are_out_of_reach(line, tmp_path):
    file = tmp_path / "note.txt"
    file.write_text("private")
    with pytest.raises(CodeError, match=r"^tools.py:3: "):
        run(line.format(str(file)))
    assert file.read_text() == "private"


def test_a_solution_cannot_read_files_either(tmp_path):
    file = tmp_path / "note.txt"
    file.write_text("private")
    source = f"def solve(call, brief, ignore):\n    return open({str(file)!r}).read()"
    with pytest.raises(CodeError, match=r"^solution.py:2: "):
        next(solving(with_code(bundle().blueprint, solution=source), {}))


def test_prints_go_nowhere(capfd):
    run("print('noise')")
    assert capfd.readouterr() == ("", "")


def test_slots_evaluate_nothing():
    template = "{{ ids }} | {{ 7 * 7 }} | {{ ids.__class__ }} | {{name}}"
    filled = fill(template, {"ids": ["A", 2], "name": "{{ ids }}"})
    assert filled == "A, 2 | {{ 7 * 7 }} | {{ ids.__class__ }} | {{ ids }}"


@pytest.mark.parametrize("body", ["return 'x' * 5_000_000", "state['fees'] = 'x' * 5_000_000"])
def test_a_result_or_state_past_the_size_limit_is_an_error_of_the_code(body):
    blueprint = with_code(bundle().blueprint, tools=f"\ndef list_loans(state):\n    {body}")
    with pytest.raises(CodeError, match=r"^tools.py:2: .* at most 4,000,000"):
        CodeWorld(blueprint, {}).call("list_loans", {})


@pytest.mark.parametrize("value", ["[]", "{'state': {'at': float('nan')}, 'brief': {}}", "{'state': {1, 2}}"])
def test_a_case_must_be_json_with_a_state_and_a_brief(value):
    with pytest.raises(CodeError, match=r"^cases.py:1: "):
        make_case(with_code(bundle().blueprint, cases=f"def make_case(rng, level): return {value}"), 1, 0)


@pytest.mark.parametrize(
    "line",
    ["del a[0]", "import heapq", "next(x for x in a)", "max(a, key=a.get)", "timedelta(hours=1.5)", "class E(A): pass"],
)
def test_lint_finds_what_the_sandbox_lacks(line):
    [problem] = lint("checks.py", f"import math\n{line}")
    assert problem.startswith("checks.py:2: ")
