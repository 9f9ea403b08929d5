"""What can be told about drafted code by parsing it. Nothing here runs it."""

import ast
from collections.abc import Iterator
from functools import lru_cache

MODULES = (
    *("bisect", "collections", "copy", "dataclasses", "datetime", "decimal", "functools", "hashlib"),
    *("itertools", "json", "math", "random", "re", "statistics", "typing"),
)

LOOP_GUARD = """
_ws_turns = [0]
def _ws_turn():
    _ws_turns[0] += 1
    if _ws_turns[0] > 2_000_000:
        raise RuntimeError("this loop does not end")
    return True
"""


def lint(file: str, source: str) -> list[str]:
    """What the sandbox's Python lacks. Much of it would fail only when reached, in the middle of an episode."""
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        return [f"{file}:{error.lineno}: SyntaxError: {error.msg}"]
    except (ValueError, RecursionError, MemoryError):
        return [f"{file}:1: cannot be parsed"]
    return [f"{file}:{getattr(node, 'lineno', 1)}: {lack}" for node in ast.walk(tree) for lack in _lacks(node)]


@lru_cache(maxsize=256)
def functions_in(source: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in _tree(source).body if isinstance(node, ast.FunctionDef)}


@lru_cache(maxsize=256)
def guard_loops(source: str) -> str:
    """The source with a counter in each `while`, lines unmoved: the sandbox's time limit cannot name a line."""
    tests = [node.test for node in ast.walk(_tree(source)) if isinstance(node, ast.While)]
    openings = [(test.lineno, test.col_offset, b"_ws_turn() and (") for test in tests]
    closings = [(test.end_lineno or 0, test.end_col_offset or 0, b")") for test in tests]
    lines = source.encode("utf-8", "replace").splitlines(keepends=True)
    for line, column, text in sorted(openings + closings, reverse=True):
        lines[line - 1] = lines[line - 1][:column] + b" " + text + lines[line - 1][column:]
    return b"".join(lines).decode()


def _tree(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _lacks(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Delete():
            yield "the sandbox has no `del`; use .pop()"
        case ast.Yield() | ast.YieldFrom():
            yield "the sandbox has no `yield`; build a list"
        case ast.ClassDef(bases=[_, *_]):
            yield "the sandbox has no inheritance; raise ValueError itself"
        case ast.Import(names=names):
            yield from (f"the sandbox has no module {name.name}" for name in names if name.name not in MODULES)
        case ast.ImportFrom(module=module) if module not in (*MODULES, "__future__"):
            yield f"the sandbox has no module {module}"
        case ast.Call(func=ast.Name(id="next"), args=[ast.GeneratorExp(), *_]):
            yield "next(generator expression) fails in the sandbox; use a loop, or index a list"
        case ast.keyword(arg="key", value=ast.Attribute(attr="get" | "index" | "count" | "lower" | "__getitem__")):
            yield "a method as key= fails in the sandbox; use a lambda"
        case ast.Call(func=ast.Name(id="timedelta") | ast.Attribute(attr="timedelta"), keywords=keywords):
            if any(_is_float(keyword.value) for keyword in keywords):
                yield "timedelta takes only integers in the sandbox"


def _is_float(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value=float()) | ast.BinOp(op=ast.Div()):
            return True
    return False
