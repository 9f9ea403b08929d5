"""Every reply that a folder has paid for, and what they came to."""

from collections import defaultdict
from pathlib import Path

from worksample.records.base import Record
from worksample.records.model import Reply, Usage
from worksample.storage.journal import Journal


class Entry(Record):
    """The request itself is left out: each turn would repeat the whole transcript."""

    id: str
    """The request's key."""
    role: str
    reply: Reply | None = None
    forgotten: bool = False
    paid: Usage = Usage()
    """For this request in all, forgotten replies and failed attempts included."""
    batch_lines: tuple[str, ...] = ()
    """Hashes of the output lines already taken in."""


class Ledger:
    def __init__(self, path: Path) -> None:
        self._entries = Journal(path, Entry)
        self._forgotten_now: set[str] = set()
        self._usage: defaultdict[str, Usage] = defaultdict(Usage)
        self.new_usage = Usage()
        for entry in self._entries:
            self._usage[entry.role] += entry.paid

    @property
    def usage(self) -> dict[str, Usage]:
        return dict(sorted(self._usage.items()))

    @property
    def spent_usd(self) -> float:
        return sum(usage.cost_usd for usage in self._usage.values())

    def reply(self, key: str) -> Reply | None:
        entry = self._entries.get(key)
        return entry.reply if entry and (not entry.forgotten or key in self._forgotten_now) else None

    def has_taken(self, key: str, batch_line: str) -> bool:
        return key in self._entries and batch_line in self._entries[key].batch_lines

    def record(self, key: str, role: str, paid: Usage, reply: Reply | None, batch_line: str | None = None) -> None:
        before = self._entries.get(key) or Entry(id=key, role=role)
        lines = (*before.batch_lines, batch_line) if batch_line else before.batch_lines
        self._entries.put(Entry(id=key, role=role, reply=reply, paid=before.paid + paid, batch_lines=lines))
        self._usage[role] += paid
        self.new_usage += paid

    def forget(self, key: str) -> None:
        """The reply is still served to this command, which would otherwise pay for it again and again."""
        if self.reply(key):
            self._entries.put(self._entries[key].replace(forgotten=True))
            self._forgotten_now.add(key)
