"""Ranks the messages and memos that some readers may see. docs/search.md describes how."""

from memory.search.meaning import embed_query, stored_vectors
from memory.search.query import Hit, Query, Results
from memory.search.service import search
from memory.search.similarity import memo_relevance

__all__ = ["Hit", "Query", "Results", "embed_query", "memo_relevance", "search", "stored_vectors"]
