from pydantic import Field, NonNegativeFloat, PositiveInt

from core.policy.section import Section


class SearchWeights(Section):
    """What each signal adds to a score. docs/search.md says what they measure."""

    meaning: NonNegativeFloat = 2.5
    statement: NonNegativeFloat = 2.4
    words: NonNegativeFloat = 2.0
    nearby: NonNegativeFloat = 3.0
    answer: NonNegativeFloat = 1.9
    date: NonNegativeFloat = 4.5
    speaker: NonNegativeFloat = 2.4
    length: NonNegativeFloat = 0.7
    event: NonNegativeFloat = 0.7
    sitting: NonNegativeFloat = 0


class SearchPolicy(Section):
    weights: SearchWeights = SearchWeights()
    #: How many texts are nominated by meaning, and as many by words. Large audiences get more.
    candidates: int = Field(default=25, ge=1, le=1000)
    #: An audience with more vectors than this gets an HNSW index.
    exact_search_limit: PositiveInt = 4000
