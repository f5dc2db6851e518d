from pydantic import Field, NonNegativeFloat, PositiveInt

from core.policy.section import Section


class SearchWeights(Section):
    """What each signal adds to a score. docs/search.md says what they measure."""

    meaning: NonNegativeFloat = 2.3
    words: NonNegativeFloat = 1.7
    nearby: NonNegativeFloat = 1.8
    answer: NonNegativeFloat = 1.7
    sitting: NonNegativeFloat = 1.5
    date: NonNegativeFloat = 4.0
    speaker: NonNegativeFloat = 2.3
    length: NonNegativeFloat = 0.9
    event: NonNegativeFloat = 0.8


class SearchPolicy(Section):
    weights: SearchWeights = SearchWeights()
    #: How many texts are nominated for ranking by meaning, and as many by words and by date.
    candidates: int = Field(default=25, ge=1, le=1000)
    #: An audience with more vectors than this gets an HNSW index.
    exact_search_limit: PositiveInt = 4000
