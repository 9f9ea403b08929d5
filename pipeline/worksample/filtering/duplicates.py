"""Near-duplicate blueprints: the same rules in the same words, or the same passages behind tools of the same shape.

Both tests need the rules to match. Blueprints that put different rules into one template are not duplicates.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

from worksample.filtering.policy import Policy
from worksample.records.blueprint import Blueprint, Tool

_WORD = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]")
"""Scripts without spaces are compared character by character."""
_SKETCH_SIZE = 256
_INDEXED = 8
"""Only blueprints that share one of their lowest hashes are compared. At a similarity of 0.7, nearly all do."""


def near_duplicates(blueprints: Iterable[Blueprint], policy: Policy) -> Iterator[tuple[str, str]]:
    """The id of each blueprint that repeats an earlier one, with the evidence."""
    index: dict[int, list[_Profile]] = defaultdict(list)
    for profile in map(_Profile.of, blueprints):
        keys = [*profile.rules[:_INDEXED], *profile.passages[:_INDEXED]]
        earlier = {other.id: other for key in keys for other in index[key]}
        if evidence := next(filter(None, (profile.repeats(other, policy) for other in earlier.values())), None):
            yield profile.id, evidence
        else:
            for key in keys:
                index[key].append(profile)


@dataclass(frozen=True)
class _Profile:
    id: str
    archetype: str
    instruction: Sequence[int]
    rules: Sequence[int]
    passages: Sequence[int]
    figures: frozenset[str]
    tools: Counter[str]

    @classmethod
    def of(cls, blueprint: Blueprint) -> "_Profile":
        rules = [rule for rule in blueprint.rules if rule.source == "document"]
        quotes = [quote for rule in rules for quote in rule.quotes]
        return cls(
            id=blueprint.id,
            archetype=blueprint.archetype,
            instruction=_sketch([blueprint.instruction]),
            rules=_sketch(rule.statement for rule in rules),
            passages=_sketch(quotes),
            figures=frozenset(re.findall(r"\d+(?:[.,]\d+)*", " ".join(quotes))),
            tools=Counter(map(_shape, blueprint.tools)),
        )

    def repeats(self, other: "_Profile", policy: Policy) -> str | None:
        # Rules that differ only in their limits read alike, and are different rules.
        figures = self.figures | other.figures
        same_figures = len(self.figures & other.figures) / len(figures) if figures else 1
        wording = min(same_figures, _overlap(self.rules, other.rules), _overlap(self.instruction, other.instruction))
        if policy.max_wording_similarity is not None and wording > policy.max_wording_similarity:
            return f"its rules and instruction are worded like those of {other.id} (similarity {wording:.2f})"
        same_tools = (self.tools & other.tools).total() / max((self.tools | other.tools).total(), 1)
        structure = min(same_figures, same_tools, _overlap(self.passages, other.passages))
        limit = policy.max_structure_similarity
        if limit is not None and self.archetype == other.archetype and structure > limit:
            return f"it rests on the same passages and kinds of tool as {other.id} (similarity {structure:.2f})"
        return None


def _shape(tool: Tool) -> str:
    """What is left of a tool without its names and wording."""
    parameters = [schema for schema in tool.parameters.get("properties", {}).values() if isinstance(schema, dict)]
    return f"{tool.kind}{sorted('choice' if 'enum' in schema else str(schema.get('type')) for schema in parameters)}"


def _sketch(texts: Iterable[str]) -> Sequence[int]:
    """The lowest hashes of the texts' three-word runs: a fixed-size sample on which similar texts agree."""
    hashes = set()
    for text in texts:
        words = _WORD.findall(text.lower())
        hashes |= {crc32(" ".join(words[start : start + 3]).encode()) for start in range(max(len(words) - 2, 1))}
    return array("L", sorted(hashes)[:_SKETCH_SIZE])


def _overlap(first: Sequence[int], second: Sequence[int]) -> float:
    """The Jaccard similarity of the sketched texts."""
    sample = sorted({*first, *second})[:_SKETCH_SIZE]
    return len(set(first).intersection(second, sample)) / max(len(sample), 1)
