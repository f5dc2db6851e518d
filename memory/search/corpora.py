"""Messages and memos are indexed alike, each in tables of their own."""

from dataclasses import dataclass
from typing import Any

from conversations.models import Message
from memory.models import (
    Memo,
    MemoEntry,
    MemoPosting,
    MemoVector,
    MessageEntry,
    MessagePosting,
    MessageVector,
)


@dataclass(frozen=True)
class Corpus:
    name: str
    """Also the name of the foreign key from each of the other tables to `texts`."""
    texts: Any
    entries: Any
    postings: Any
    vectors: Any
    time_field: str


MESSAGES = Corpus("message", Message, MessageEntry, MessagePosting, MessageVector, "at")
MEMOS = Corpus("memo", Memo, MemoEntry, MemoPosting, MemoVector, "held_from")
CORPORA = {corpus.name: corpus for corpus in (MESSAGES, MEMOS)}
