"""Ranks the messages and memos that some readers may see. docs/search.md describes how."""

from memory.search.cues import Cues, names_a_topic
from memory.search.hits import as_hits
from memory.search.meaning import embed_query, stored_vectors
from memory.search.query import Hit, Query, Results
from memory.search.service import search
from memory.search.similarity import memo_relevance

__all__ = [
    "Cues",
    "Hit",
    "Query",
    "Results",
    "as_hits",
    "embed_query",
    "memo_relevance",
    "names_a_topic",
    "search",
    "stored_vectors",
]
