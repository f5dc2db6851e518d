from typing import Any

from core.policy.section import PolicySection, number


def weight(default: float, help: str) -> Any:
    return number(default, 0, 1000, help)


class SearchWeights(PolicySection):
    """What each signal adds to a score. docs/search.md says what they measure."""

    meaning: float = weight(2.5, "For being close in meaning.")
    statement: float = weight(2.4, "For a memo taken from the message being close in meaning.")
    words: float = weight(2.0, "For sharing the query's words.")
    nearby: float = weight(3.0, "For a match within two turns.")
    answer: float = weight(1.9, "For answering a question that matches.")
    date: float = weight(4.5, "For belonging to a period that the query names.")
    speaker: float = weight(2.4, "Taken off when the query names another speaker.")
    length: float = weight(0.7, "For being longer than the rest.")
    event: float = weight(0.7, "For saying when something happened.")
    sitting: float = weight(0, "For a match on the same day of the session.")


class SearchPolicy(PolicySection):
    weights: SearchWeights = SearchWeights()
    candidates: int = number(
        25, 1, 1000, "Texts shortlisted by meaning, and as many by words. Large audiences get more."
    )
    exact_search_limit: int = number(
        4000, 1, 10**9, "An audience with more vectors than this gets an HNSW index."
    )
