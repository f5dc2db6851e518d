"""What the database found for one search, as ranking sees it."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple


class PoolRow(NamedTuple):
    id: int
    cosine: float | None
    """None while the text waits to be embedded, or the query has no vector."""
    term_weights: dict[str, float] | None
    day: date
    speaker_id: int | None
    by_assistant: bool
    length: int
    asks: bool
    first_day: date | None
    last_day: date | None
    """The period that the text itself speaks of, if any."""
    session_id: int | None = None
    previous_id: int | None = None
    chunk: int | None = None
    """The part of a long text that is closest in meaning."""
    is_exact: bool = False
    is_wanted: bool = True
    """False for a neighbouring turn that the filters leave out. It only lends its score."""
    statement_cosine: float | None = None
    """Of the closest statement that a memo was made from, among those in this message."""


@dataclass(frozen=True)
class Pool:
    candidates: list[PoolRow]
    size: int
    """How many texts the candidates were drawn from."""
    frequencies: dict[str, int]
    """How many of those texts hold each term of the query."""
