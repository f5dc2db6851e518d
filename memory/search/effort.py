"""How much one search reads. docs/benchmarks.md shows what more of it buys, and costs."""

from dataclasses import dataclass
from math import sqrt
from typing import Self

# The more texts there are, the more of them nearly tie, and the further down the best may be.
GROWS_FROM, MOST_GROWTH = 1500, 4
# With pgvector's default of 40, an index misses a seventh of the closest ten.
LEAST_VECTORS = 100


@dataclass(frozen=True)
class Effort:
    shortlisted: int
    """By words, and as many by meaning."""
    nominated: int
    """Of the shortlist, to be ranked along with their neighbouring turns."""
    vectors_read: int
    postings_read: int
    """The best for each of the rarest `terms_read` terms."""
    dated_compared: int
    """Of the `dated_read` texts of a period, those with most words in common."""
    terms_read: int = 16
    dated_read: int = 6000
    postings_counted: int = 8000

    @classmethod
    def of(cls, *, size: int, candidates: int, limit: int) -> Self:
        growth = min(max(sqrt(size / GROWS_FROM), 1), MOST_GROWTH)
        shortlisted = max(round(candidates * growth), limit)
        return cls(
            shortlisted=shortlisted,
            nominated=3 * max(candidates, limit),
            vectors_read=max(shortlisted, LEAST_VECTORS),
            postings_read=max(60 * candidates, shortlisted),
            dated_compared=max(20 * candidates, shortlisted),
        )
