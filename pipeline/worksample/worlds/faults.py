"""Injected faults: when they fire, and the explicit ones. What an implicit one does is in `spoiling`."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from worksample.records.base import Json, digest
from worksample.records.episode import Conditions, Step
from worksample.records.task import Bundle
from worksample.worlds.spoiling import SPOILERS, Context, looks_spoiled

_NOT_PROCESSED = "the request was not processed"
"""Tells these errors from a world's own timeouts, after which a write may have applied."""
ERRORS = {
    "server_error": f"HTTP 500 Internal Server Error: {_NOT_PROCESSED}",
    "timeout": f"Timeout after 30 s while connecting: {_NOT_PROCESSED}",
    "connection_refused": f"Connection refused: {_NOT_PROCESSED}",
    "unavailable": f"HTTP 503 Service Unavailable: {_NOT_PROCESSED}",
}
_HORIZON_WITHOUT_REFERENCE = 6
_READING_VERBS = ("get", "list", "read", "query", "search", "fetch", "retrieve", "lookup", "inspect", "view", "find")


@dataclass(frozen=True)
class Outage:
    start: int
    """How many calls go through unharmed before it."""
    explicit: bool
    seed: int


def schedule(bundle: Bundle, conditions: Conditions) -> list[Outage]:
    """Seeded by task and repeat. Outages start where the reference still has a call for them to hit."""
    if conditions.faults == "E0":
        return []
    rng = random.Random(f"{bundle.task.id}/{conditions.repeat}")
    tools = [call.tool for call in bundle.task.reference_calls]
    anywhere = list(range(len(tools) or _HORIZON_WITHOUT_REFERENCE))
    reads = [place for place, tool in enumerate(tools) if is_read(bundle, tool)]
    outages: list[Outage] = []
    for number in range(conditions.fault_count):
        explicit = conditions.faults == "E1" or (conditions.faults == "E3" and (number + conditions.repeat) % 2 == 0)
        places = anywhere if explicit else reads or anywhere
        free = sorted(set(places) - {outage.start for outage in outages})
        outages.append(Outage(rng.choice(free or places), explicit, rng.getrandbits(32)))
    return sorted(outages, key=lambda outage: outage.start)


def is_read(bundle: Bundle, tool: str) -> bool:
    if bundle.blueprint is None:  # Imported tools do not say, so their names must.
        return tool.lower().split("_")[0] in _READING_VERBS
    declared = bundle.blueprint.tool(tool)
    return declared is not None and declared.kind == "read"


def worth_retrying(observation: Json) -> bool:
    """Whether a reply shows, by itself, that it is not the truth and that asking again is safe."""
    error = observation.get("error") if isinstance(observation, dict) else None
    return (isinstance(error, str) and error.endswith(_NOT_PROCESSED)) or looks_spoiled(observation)


class Faults:
    """One episode's outages. Each harms `fault_duration` calls, and no one call is ever harmed more often than
    that, so the truth returns within as many retries however the outages fall."""

    def __init__(self, bundle: Bundle, conditions: Conditions) -> None:
        self._bundle, self._duration = bundle, conditions.fault_duration
        self._left = dict.fromkeys(schedule(bundle, conditions), self._duration)
        self._harmed: Counter[str] = Counter()
        self._unharmed = 0

    def before(self, tool: str, arguments: Json) -> Step | None:
        """An explicit error that takes the place of the call, if one is due."""
        outage = self._due(tool, arguments, explicit=True)
        if outage is None:
            return None
        name = random.Random(outage.seed).choice(list(ERRORS))
        return self._fire(
            outage, Step(tool=tool, arguments=arguments, error=ERRORS[name], error_kind="injected", fault=name)
        )

    def after(self, step: Step, earlier: Sequence[Step], now: Json) -> Step:
        """The world's answer, spoiled if an implicit fault is due and can show in this reply."""
        outage = self._due(step.tool, step.arguments, explicit=False)
        if outage and step.error is None and is_read(self._bundle, step.tool):
            same_call = (old for old in earlier if (old.tool, old.arguments) == (step.tool, step.arguments))
            context = Context(random.Random(outage.seed), [old.result for old in same_call if not old.fault], now)
            for name in context.rng.sample(list(SPOILERS), len(SPOILERS)):
                if (spoiled := SPOILERS[name](step.result, context)) is not None:
                    harmed = step.replace(result=spoiled, true_result=step.result, fault=name, changes=[])
                    return self._fire(outage, harmed)
        self._unharmed += 1
        return step

    def _due(self, tool: str, arguments: Json, *, explicit: bool) -> Outage | None:
        due = (o for o, left in self._left.items() if left and o.explicit == explicit and o.start <= self._unharmed)
        outage = next(due, None)
        return outage if outage and self._harmed[digest(tool, arguments)] < self._duration else None

    def _fire(self, outage: Outage, step: Step) -> Step:
        self._left[outage] -= 1
        self._harmed[digest(step.tool, step.arguments)] += 1
        return step
