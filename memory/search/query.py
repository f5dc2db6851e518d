from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Q

from conversations.models import Message, Person
from memory.models import Memo
from memory.search.cues import Cues


@dataclass(frozen=True)
class Query:
    text: str
    limit: int = 10
    types: Sequence[str] = ("message", "memo")
    limit_per_type: bool = False
    at: datetime | None = None
    """What "yesterday" is counted from. It defaults to `as_of`, then to now."""
    person: Person | None = None
    """Who asks: the "I" of the query, whose time zone its days are in."""
    as_of: datetime | None = None
    since: datetime | None = None
    until: datetime | None = None
    in_sessions: Sequence[str] | None = None
    metadata: dict[str, Any] | None = None
    kinds: Sequence[str] | None = None
    fact_types: Sequence[str] | None = None
    state: str | None = None
    statuses: Sequence[str] | None = None
    messages: Q = field(default_factory=Q)
    memos: Q = field(default_factory=Q)
    room: int | None = None
    """For a prompt. Messages go on past `limit` until they hold about this many terms, come with
    their neighbouring turns, and rank lower if they are an assistant's long advice."""


@dataclass(frozen=True, eq=False)
class Hit:
    item: Message | Memo
    relevance: float
    score: float
    explanation: dict[str, float]
    outdated: bool = False
    excerpt: str | None = None
    """The part of a long text that matched."""
    before: "Hit | None" = None
    after: "Hit | None" = None
    """With `room`: the nearest turns of another speaker."""


class Results(list[Hit]):
    degraded: Sequence[str] = ()
    """Holds "embedder" when it was down, and only words were matched."""
    cues: Cues | None = None
