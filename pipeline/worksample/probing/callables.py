"""The user's own Python function as an agent."""

import asyncio
import copy
import importlib
import inspect
import json
import re
import sys
import traceback
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path
from typing import Any

from worksample.errors import Fault, InputError
from worksample.probing.sitting import Sitting
from worksample.records.base import Json, JsonObject, digest, to_json

_IMPORT_PATH = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_][\w.]*")
_PLAIN = str | int | float | None


class EpisodeOver(Exception):
    """Raised by a call after the end, so that an agent's own loop stops too."""


@dataclass(frozen=True)
class Desk:
    """All that a Python agent is given."""

    instruction: str
    tools: list[JsonObject]
    """In OpenAI's function format."""
    call: Callable[..., Any]
    """`call(tool, arguments)` gives the result as JSON data, or `{"error": ...}`. An async agent awaits it."""


@dataclass(frozen=True)
class CallableAgent:
    function: Callable[[Desk], Any]
    name: str
    version: str
    simulated = False

    @classmethod
    def of(cls, function: Callable[[Desk], Any], name: str | None = None) -> "CallableAgent":
        named = function.func if isinstance(function, partial) else function
        own_name = getattr(named, "__name__", type(named).__name__)
        return cls(function, name or own_name, digest(*_makings(function, set())))

    async def work(self, sitting: Sitting) -> None:
        desk = Desk(sitting.instruction, copy.deepcopy(sitting.tools), _caller(sitting))
        try:
            answer = json.loads(to_json(await self._run(desk)))
        except EpisodeOver:
            return
        except (Exception, SystemExit) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(place.filename).name}:{place.lineno}"
            raise Fault(f"the agent {self.name} raised {type(error).__name__} at {where}: {error}") from error
        if answer is not None:
            await sitting.submit(answer)

    async def _run(self, desk: Desk) -> Any:
        if inspect.iscoroutinefunction(self.function):
            return await self.function(desk)
        # A thread of its own: agents blocked in the shared pool would starve the calls they wait for.
        thread = ThreadPoolExecutor(1)
        try:
            result = await asyncio.get_running_loop().run_in_executor(thread, _guarded, self.function, desk)
        finally:
            thread.shutdown(wait=False)
        return await result if inspect.isawaitable(result) else result


def names_callable(name: str) -> bool:
    return _IMPORT_PATH.fullmatch(name) is not None


def import_callable(name: str) -> Callable[[Desk], Any]:
    """What `module:function` names, in the working folder or among the installed packages."""
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found: Any = reduce(getattr, attribute.split("."), importlib.import_module(module))
    except Exception as error:
        advice = "a model's name starts with its provider, as in ollama/NAME"
        raise InputError(f"cannot load the agent {name}: {type(error).__name__}: {error} ({advice})") from error
    if not callable(found):
        raise InputError(f"the agent {name} is a {type(found).__name__}; name a function that takes one argument")
    return found  # type: ignore[no-any-return]


def _guarded(function: Callable[[Desk], Any], desk: Desk) -> Any:
    try:
        return function(desk)
    except StopIteration as error:  # A future cannot carry it, and would never resolve.
        raise RuntimeError("StopIteration").with_traceback(error.__traceback__) from error


def _caller(sitting: Sitting) -> Callable[..., Any]:
    loop = asyncio.get_running_loop()

    async def answer(tool: str, arguments: Json) -> Json:
        if sitting.done:
            raise EpisodeOver(sitting.ending)
        return json.loads(await sitting.call(str(tool), arguments))

    def call(tool: str, arguments: Json = None) -> Json | Coroutine[Any, Any, Json]:
        if _running_loop() is loop:
            return answer(tool, arguments)
        return asyncio.run_coroutine_threadsafe(answer(tool, arguments), loop).result()

    return call


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def _makings(thing: Any, seen: set[int]) -> Iterator[str]:
    """Its source, that of the functions beside it that it uses, and the plain values it was set up with."""
    if isinstance(thing, _PLAIN):
        yield repr(thing)
    elif callable(thing) and id(thing) not in seen:
        seen.add(id(thing))
        yield _source(thing)
        for part in _parts(thing):
            yield from _makings(part, seen)


def _parts(thing: Any) -> list[Any]:
    if isinstance(thing, partial):
        return [thing.func, *thing.args, *thing.keywords.values()]
    if not inspect.isfunction(thing):
        owner = thing.__self__ if inspect.ismethod(thing) else thing
        return [value for value in getattr(owner, "__dict__", {}).values() if isinstance(value, _PLAIN)]
    used = [thing.__globals__.get(name) for name in re.findall(r"\w+", _source(thing))]
    beside = [v for v in used if isinstance(v, str) or (inspect.isfunction(v) and v.__module__ == thing.__module__)]
    return [*beside, *inspect.getclosurevars(thing).nonlocals.values(), *(thing.__defaults__ or ())]


def _source(thing: Any) -> str:
    try:
        return inspect.getsource(thing if inspect.isroutine(thing) else type(thing))
    except (OSError, TypeError):  # Typed at a prompt, or not written in Python.
        code = getattr(thing, "__code__", None)
        constants = code and [constant for constant in code.co_consts if isinstance(constant, _PLAIN)]
        return repr((code.co_code, code.co_names, constants)) if code else type(thing).__qualname__
