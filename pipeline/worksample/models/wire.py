"""Requests and replies in OpenAI's chat format, which both litellm and batch files speak."""

import json
import math

from worksample.records.base import Json, JsonObject, to_json
from worksample.records.model import Reply, Request, Usage

CHARS_PER_TOKEN = 4


def request_body(request: Request) -> JsonObject:
    """Nothing in it varies from call to call but the messages, so that providers' prompt caches hit."""
    body = {**request.model.parameters, "model": request.model.model, "messages": _well_formed(request.messages)}
    if request.tools:
        body["tools"] = [_portable(tool, request.model.model) for tool in request.tools]
    return body


def read_reply(body: Json, input_tokens: int) -> Reply:
    """The reply, not yet priced. `input_tokens` stands in where the body counts none. ValueError if it holds none."""
    match body:
        case {"choices": [{"finish_reason": "error"}, *_]}:
            raise ValueError("the reply ended in an error")
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            said = {"role": "assistant", "content": None} | {name: part for name, part in message.items() if part}
            if not said.get("tool_calls"):
                said["content"] = said["content"] or ""  # Servers refuse to be sent back a message with neither.
            usage = _counted(body.get("usage")) or _estimated(said, input_tokens)
            return Reply(message=said, truncated=choice.get("finish_reason") == "length", usage=usage)
    raise ValueError("the reply holds no message")


def input_tokens_of(request: Request) -> int:
    """An estimate."""
    return _tokens(to_json([request.messages, request.tools]))


def _counted(usage: Json) -> Usage | None:
    match usage:
        case {"prompt_tokens": int(read), "completion_tokens": int(written)} if read > 0 and written >= 0:
            details = usage.get("prompt_tokens_details")
            cached = details.get("cached_tokens") if isinstance(details, dict) else 0
            return Usage(calls=1, input_tokens=read, cached_tokens=cached or 0, output_tokens=written)
    return None


def _estimated(message: JsonObject, input_tokens: int) -> Usage:
    written = str(message["content"] or "") + (to_json(message["tool_calls"]) if "tool_calls" in message else "")
    return Usage(calls=1, input_tokens=input_tokens, output_tokens=_tokens(written), estimated_calls=1)


def _tokens(text: str) -> int:
    return math.ceil(len(text) / CHARS_PER_TOKEN)


def _well_formed(messages: list[JsonObject]) -> list[JsonObject]:
    """A copy, since litellm edits messages in place, without the half surrogate pairs that UTF-8 cannot carry."""
    return list(json.loads(to_json(messages).encode("utf-8", "replace")))


def _portable(tool: JsonObject, model: str) -> JsonObject:
    """OpenAI and Anthropic want an object with `properties`, even if empty. Gemini refuses an empty one."""
    function = dict(tool["function"])
    schema = {"type": "object", "properties": {}} | (function.pop("parameters", None) or {})
    if schema["properties"] or "gemini" not in model.lower():
        function["parameters"] = _with_items(schema)
    return tool | {"function": function}


def _with_items(schema: Json) -> Json:
    """OpenAI refuses an array that does not say what it holds."""
    if isinstance(schema, list):
        return [_with_items(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    anything: JsonObject = {"items": {}} if schema.get("type") == "array" and "items" not in schema else {}
    return {name: _with_items(part) for name, part in schema.items()} | anything
