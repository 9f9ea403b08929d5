"""An OpenAI-compatible server on loopback, whose model is a function from a request's body to a reply.

For benchmarks it runs in a process of its own, and prints its URL:

    PYTHONPATH=tests python -m support.server --latency-s 0.2 [--answer module:function]
"""

import argparse
import asyncio
import hashlib
import json
import pkgutil
import random
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

MODEL = "openai/stand-in"


@dataclass
class Raw:
    """An HTTP response as it is, after `delay_s`. With no status, the connection is dropped instead."""

    status: int | None
    body: str | bytes | dict = ""
    headers: dict = field(default_factory=dict)
    delay_s: float = 0


def tool_call(name, /, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{_hash(function)[:12]}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def completion(reply, finish_reason=None, **fields):
    """The body of a response that holds this text or assistant message. It counts 100 tokens in and 10 out."""
    message = {"role": "assistant", "content": reply} if isinstance(reply, str) else reply
    finish_reason = finish_reason or ("tool_calls" if message.get("tool_calls") else "stop")
    return {
        "id": "chatcmpl-stand-in",
        "object": "chat.completion",
        "created": 0,
        "model": "stand-in",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    } | fields


def refusal(status, message, code=None, headers=None):
    return Raw(status, {"error": {"message": message, "type": code, "code": code}}, headers or {})


FAULTS = {
    "rate limit": refusal(429, "Too many requests", "rate_limit_exceeded"),
    "server error": refusal(500, "The server had an error"),
    "timeout": Raw(None, delay_s=1),
    "truncation": Raw(200, completion("The reply was cu", "length")),
    "empty choices": Raw(200, completion("", choices=[])),
    "broken JSON": Raw(200, '{"choices": [{"mess'),
}


def flaky(answer, seed=0, rate=0.3):
    """`answer`, but for a seeded share of requests that meet one of FAULTS, which `.faults` counts.

    Give the model a small `backoff_s`. A stalled request is dropped after a second, if `timeout_s` has not ended it.
    """
    seen = Counter()

    def unreliable(body):
        key = _hash(body)
        seen[key] += 1
        dice = random.Random(f"{seed} {key} {seen[key]}")
        if dice.random() >= rate:
            return answer(body)
        fault = dice.choice(list(FAULTS))
        unreliable.faults[fault] += 1
        return FAULTS[fault]

    unreliable.faults = Counter()
    return unreliable


class Server:
    """Just enough HTTP/1.1, on asyncio, to cost little beside the client that it measures."""

    def __init__(self, answer, latency_s=0, record=True):
        self.answer, self.latency_s, self.record = answer, latency_s, record
        self.requests, self.headers, self.errors = [], [], []
        self.connections = self.busy = self.most_at_once = 0

    async def start(self):
        self._listener = await asyncio.start_server(self._converse, "127.0.0.1", 0, backlog=1024)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}/v1"

    async def stop(self):
        self._listener.close()
        conversations = asyncio.all_tasks() - {asyncio.current_task()}
        for conversation in conversations:
            conversation.cancel()
        await asyncio.gather(*conversations, return_exceptions=True)

    async def _converse(self, reader, writer):
        self.connections += 1
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while (response := await self._respond(*await _read(reader))).status:
                writer.write(_encode(response))
        writer.close()

    async def _respond(self, headers, body):
        if self.record:
            self.requests.append(body)
            self.headers.append(headers)
        try:
            reply = self.answer(body)
        except Exception as error:
            self.errors.append(error)
            reply = refusal(400, f"the test's answer function raised {error!r}")
        response = reply if isinstance(reply, Raw) else Raw(200, completion(reply))
        self.busy += 1
        self.most_at_once = max(self.most_at_once, self.busy)
        await asyncio.sleep(self.latency_s + response.delay_s)
        self.busy -= 1
        return response


@contextmanager
def stand_in(answer, latency_s=0, record=True):
    """A running Server. An exception in `answer` is raised when the block ends."""
    server, loop = Server(answer, latency_s, record), asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    asyncio.run_coroutine_threadsafe(server.start(), loop).result()
    try:
        yield server
    finally:
        asyncio.run_coroutine_threadsafe(server.stop(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
        if server.errors:
            raise server.errors[0]


async def _read(reader):
    lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")[1:]
    headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    return headers, json.loads(await reader.readexactly(int(headers.get("content-length", 0))) or "{}")


def _encode(response):
    body = json.dumps(response.body) if isinstance(response.body, dict) else response.body
    body = body.encode() if isinstance(body, str) else body
    headers = {"content-type": "application/json", "content-length": len(body)} | response.headers
    lines = [f"HTTP/1.1 {response.status} Stand-in", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode() + body


def _hash(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency-s", type=float, default=0)
    parser.add_argument("--answer", type=pkgutil.resolve_name, default=lambda body: "Done.")
    options = parser.parse_args()
    with stand_in(options.answer, options.latency_s, record=False) as running, suppress(KeyboardInterrupt):
        print(running.url, flush=True)
        threading.Event().wait()
