"""BM25 over short passages, for languages with and without spaces."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from worksample.documents.quotes import normalise

_K1, _B = 1.2, 0.6
_TERM = re.compile(r"([\u3040-\u9fff]+)|(\d+(?:[.,]\d+)*)|([^\W\d_\u3040-\u9fff]+)")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")


def terms(text: str) -> list[str]:
    """Words without their English endings, whole numbers, and Chinese characters alone and in pairs."""
    found: list[str] = []
    for characters, number, word in _TERM.findall(normalise(text).casefold()):
        if characters:
            found += [*characters, *(characters[n : n + 2] for n in range(len(characters) - 1))]
        else:
            found.append(number.replace(",", "") or _ENDING.sub("", word))
    return found


class Index:
    def __init__(self, passages: Iterable[Sequence[str]]) -> None:
        """Of passages given as their terms."""
        self._postings: dict[str, dict[int, int]] = defaultdict(dict)
        self._lengths: list[int] = []
        for number, passage in enumerate(passages):
            self._lengths.append(len(passage))
            for term, count in Counter(passage).items():
                self._postings[term][number] = count
        self._mean_length = sum(self._lengths) / max(len(self._lengths), 1)

    def rank(self, query: str) -> list[tuple[int, float]]:
        """The number and score of each passage that shares a term with the query, best first."""
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(terms(query)):
            postings = self._postings.get(term, {})
            rarity = math.log(1 + (len(self._lengths) - len(postings) + 0.5) / (len(postings) + 0.5))
            for number, count in postings.items():
                length = 1 - _B + _B * self._lengths[number] / self._mean_length
                scores[number] += rarity * count * (_K1 + 1) / (count + _K1 * length)
        return sorted(scores.items(), key=lambda scored: (-scored[1], scored[0]))
