"""Typed questions to a model: a prompt file in, a record out, with a bounded re-ask."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from worksample.errors import ModelError
from worksample.models.prompts import render
from worksample.records.base import JsonObject
from worksample.records.model import ModelSpec, Reply, Request
from worksample.storage.edited import explain

R = TypeVar("R", bound=BaseModel)
RE_ASKS = 2
_FENCE = re.compile(r"^(`{3,})[ \t]*(\w*)[^\n]*\n(.*?)^\1[ \t]*$", re.DOTALL | re.MULTILINE)
_FENCED_FIELDS = {"code": "python", "markdown": "markdown"}
"""Fields that come in a fenced block of their own, since models write worse inside a JSON string."""


class Models(Protocol):
    """Cache, budget and pending batch requests all sit behind this."""

    async def complete(self, request: Request) -> Reply:
        """Raises ModelError when retries run out, Paused for batch or budget, and InputError for a bad key."""

    async def forget(self, request: Request) -> None:
        """Mark the cached reply as unusable, so that the next run asks again."""


@dataclass(frozen=True)
class Speaker:
    """A model in a role."""

    models: Models
    spec: ModelSpec
    role: str

    async def ask(
        self,
        prompt: str,
        kind: type[R],
        /,
        *,
        attempt: str = "",
        check: Callable[[R], Sequence[str]] = lambda reply: (),
        **variables: Any,
    ) -> R:
        """The reply as a `kind`. One that does not parse, or in which `check` finds problems, is sent back."""
        messages: list[JsonObject] = [{"role": "user", "content": render(prompt, **variables)}]
        for _ in range(1 + RE_ASKS):
            request = Request(model=self.spec, role=self.role, messages=messages, attempt=attempt)
            reply = await self.models.complete(request)
            record, problems = _parse(reply, kind)
            if record is not None and not (problems := list(check(record))):
                return record
            messages = [*messages, reply.message, {"role": "user", "content": render("re_ask", problems=problems)}]
        await self.models.forget(request)
        raise ModelError(f"the {self.role} ({self.spec.name}) gave no usable reply: {problems[0]}")


def _parse(reply: Reply, kind: type[R]) -> tuple[R | None, list[str]]:
    if reply.truncated:
        return None, ["the reply was cut off at the output limit; be more concise, or raise max_tokens"]
    blocks = {language.lower(): body for _, language, body in _FENCE.findall(reply.text.replace("\r\n", "\n"))}
    fenced = {field: language for field, language in _FENCED_FIELDS.items() if field in kind.model_fields}
    if missing := [language for language in fenced.values() if language not in blocks]:
        return None, [f"the reply has no closed ```{missing[0]} block"]
    try:
        data = _json_object(blocks.get("json", reply.text)) if kind.model_fields.keys() - fenced.keys() else {}
        return kind.model_validate(data | {field: blocks[language] for field, language in fenced.items()}), []
    except json.JSONDecodeError as error:
        around = error.doc[max(0, error.pos - 60) : error.pos + 30]
        return None, [f"the reply is not a JSON object: {error.msg}, near {around!r}"]
    except ValidationError as error:
        return None, explain(error, kind)[:20]


def _json_object(text: str) -> JsonObject:
    """The object that starts at the first brace, whatever prose surrounds it."""
    start = text.find("{")
    if start < 0:
        raise json.JSONDecodeError("no opening brace", text, 0)
    return dict(json.JSONDecoder(strict=False).raw_decode(text, start)[0])
