"""Time and memory for a document ten times as long as a sample manual. Neither should grow faster than its size.

python benchmarks/documents.py

The work is all that depends on a document's length: parsing it, drafting from it by patterns, indexing it for
search, and finding every drafted quote in it. The long document is all ten manuals in one file, and the baseline
is the mean of the ten. The same is done for those ten times over, with their headings and figures told apart.
"""

import re
import time
import tracemalloc
from itertools import count
from statistics import mean

from measuring import ROOT, load

from worksample.documents.quotes import find_quote
from worksample.documents.reading import parse
from worksample.documents.search import Library
from worksample.drafting.extractive import draft

ROUNDS = 3
_copies = count()


def work(text: str) -> None:
    document = parse("manual.md", f"{text}\n\nCopy {next(_copies)}.".encode())  # Or a cache would know it.
    Library([document]).search("how many days")
    for blueprint in draft(document)[0]:
        assert all(find_quote(quote, [document]) for rule in blueprint.rules for quote in rule.quotes)


def cost(text: str) -> tuple[float, float, float]:
    """Its size, the least CPU time of several rounds, and the peak of Python's allocations."""
    times = []
    for _ in range(ROUNDS):
        began = time.process_time()
        work(text)
        times.append(time.process_time() - began)
    tracemalloc.start()
    work(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return len(text) / 1e3, min(times), peak / 1e6


def edition(text: str, number: int) -> str:
    renamed = re.sub(r"^(#+ .*)$", rf"\1 (edition {number})", text, flags=re.MULTILINE)
    return re.sub(r"(?<=[a-z] )\d+(?= [a-z])", lambda figure: str(int(figure[0]) + number), renamed)


if __name__ == "__main__":
    manuals = [file.read_text(encoding="utf-8") for file in sorted((ROOT / "reference_docs" / "samples").glob("*.md"))]
    book = "\n\n".join(manuals)
    shorter = [mean(figures) for figures in zip(*map(cost, manuals), strict=True)]
    print("{:.0f} KB: {:.2f} s of CPU, {:.1f} MB".format(*shorter))
    for text in (book, "\n\n".join(edition(book, number) for number in range(10))):
        longer = cost(text)
        ratios = "{:.1f} times the size, {:.1f} the time, {:.1f} the memory"
        ratios = ratios.format(*(new / old for new, old in zip(longer, shorter, strict=True)))
        print("{:.0f} KB: {:.2f} s of CPU, {:.1f} MB".format(*longer), f"({ratios}), load {load():.1f}")
        shorter = longer
