"""Requests leave, and replies come back, as files in OpenAI's Batch format."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from worksample.models.batch_output import Line, read_output
from worksample.models.ledger import Ledger
from worksample.models.prices import Price, billed, price_of
from worksample.models.wire import input_tokens_of, read_reply, request_body
from worksample.records.base import JsonObject, Record, digest, slug
from worksample.records.model import Reply, Request
from worksample.storage.files import write_text
from worksample.storage.journal import Journal

_REQUESTS = ".requests.jsonl"
_DISCOUNT = 0.5
_PROVIDER = re.compile(r"^[a-z][a-z0-9_]*/")
_NOT_IN_BODY = {"api_key", "api_version", "extra_body", "extra_headers", "drop_params", "allowed_openai_params"}
"""Parameters that speak to litellm, not to the model."""


class Ticket(Record):
    """What it takes to book a reply, even if by then nothing asks for it any more."""

    id: str
    role: str
    price: Price | None
    input_tokens: int


class Batch:
    def __init__(self, run: Path, ledger: Ledger, warn: Callable[[str], None]) -> None:
        self.folder = run / "batch"
        self._ledger, self._warn = ledger, warn
        self._tickets = Journal(run / "batched.jsonl", Ticket)
        self._unclaimed: dict[str, Line] = {}
        """Replies to requests that this folder never wrote, such as those of a copy of the run."""
        self.pending: dict[str, Request] = {}

    def take_in(self) -> None:
        failed: dict[str, Line] = {}
        for file in sorted(self.folder.glob("*")):
            if file.suffix.lower() == ".jsonl" and not file.name.endswith(_REQUESTS) and file.name[0] != ".":
                for line in read_output(file, self._warn):
                    if line.error:
                        failed[line.key] = line
                    elif ticket := self._tickets.get(line.key):
                        self._book(ticket, line)
                    elif not self._ledger.has_taken(line.key, line.hash):
                        self._unclaimed.setdefault(line.key, line)
        answered = self._unclaimed.keys()
        if left := [line for key, line in failed.items() if key not in answered and not self._ledger.reply(key)]:
            self._warn(f"{len(left)} batch request(s) failed and stay pending; {left[0].place}: {left[0].error}")

    def claim(self, key: str, request: Request) -> Reply | None:
        line = self._unclaimed.pop(key, None)
        return self._book(_ticket(key, request), line) if line else None

    def write_requests(self) -> None:
        """Afterwards the request files hold what is pending, and nothing else."""
        by_model: defaultdict[str, list[str]] = defaultdict(list)
        for key, request in sorted(self.pending.items()):
            if self._tickets.get(key) != (ticket := _ticket(key, request)):
                self._tickets.put(ticket)
            by_model[request.model.name].append(json.dumps(_input_line(key, request)) + "\n")
        files: dict[str, str] = {}
        for name, lines in sorted(by_model.items()):
            taken = slug(name) + _REQUESTS in files
            files[slug(name) + (f"-{digest(name)[:8]}" if taken else "") + _REQUESTS] = "".join(lines)
        if files:
            roles = {key: request.role for key, request in sorted(self.pending.items())}
            files["index.json"] = json.dumps(roles, indent=1) + "\n"
        for name, text in files.items():
            write_text(self.folder / name, text)
        for file in [*self.folder.glob(f"*{_REQUESTS}"), *self.folder.glob("index.json")]:
            if file.name not in files:
                file.unlink()

    def _book(self, ticket: Ticket, line: Line) -> Reply | None:
        if self._ledger.reply(line.key) or self._ledger.has_taken(line.key, line.hash):
            return None
        reply = read_reply(line.body, ticket.input_tokens)
        usage = billed(reply.usage, ticket.price.of(reply.usage) * _DISCOUNT if ticket.price else None)
        reply = reply.replace(usage=usage)
        self._ledger.record(line.key, ticket.role, usage, reply, batch_line=line.hash)
        return reply


def _ticket(key: str, request: Request) -> Ticket:
    return Ticket(id=key, role=request.role, price=price_of(request.model), input_tokens=input_tokens_of(request))


def _input_line(key: str, request: Request) -> JsonObject:
    body = request_body(request)
    body = {name: value for name, value in body.items() if name not in _NOT_IN_BODY} | body.get("extra_body", {})
    body["model"] = _PROVIDER.sub("", body["model"])
    return {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}
