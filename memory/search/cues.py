"""Reads a query: its topic, and what it says about who spoke and when."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import regex

from core.language.dates import Period, find_periods, without_dates
from core.language.phrases import phrase_lists
from core.language.wordlists import read_table, read_words
from memory.search.names import Speaker, find_names
from memory.search.terms import terms

MAX_TERMS = 48
MAX_PERIODS = 3
TALK_TERMS = frozenset(terms(" ".join(read_words("memory.search", "data/talk_words.txt"))))
FRAMING = phrase_lists(read_table("memory.search", "data/frame_words.toml"))

FIRST_PERSON = regex.compile(r"(?i)\b(?:i|my|mine)\b")
HOW_TO = regex.compile(r"(?i)\bhow (?:do|can|should|would) i\b")
ASSISTANT = regex.compile(
    r"(?i)\bdid you\b|\byou(?: had|'ve| have)? (?:said|told|gave|wrote|made|\w{3,}ed)\b"
)
PAST = regex.compile(
    r"(?i)\b(?:did|was|were|had|said|told|earlier|happened|have (?:i|we)|recap|summari[sz]e)\b"
    r"|\b(?:last|past) (?:\w+ ){0,3}(?:day|week|month|year)s?\b"
    r"|\p{Cyrillic}л(?:[аио]|ось|ись)?\b"
)


@dataclass(frozen=True)
class Cues:
    topic: str
    """The text to embed. A speaker's name would only match those who address them."""
    terms: tuple[str, ...] = ()
    name_terms: tuple[str, ...] = ()
    speakers: frozenset[int] = frozenset()
    wants_assistant: bool = False
    periods: tuple[Period, ...] = ()
    looks_back: bool = True
    """False for "I have a headache today", which does not ask what else was said today."""
    has_topic: bool = True
    asks_for_history: bool = False
    """For a summary, or for an order of events."""

    @property
    def is_about_a_period(self) -> bool:
        return bool(self.periods and self.looks_back and not self.has_topic)

    @property
    def is_personal(self) -> bool:
        """Whether it is about someone in the conversation, or about a time in it."""
        return bool(self.speakers or self.wants_assistant or (self.periods and self.looks_back))


def read_cues(text: str, today: date, speakers: Iterable[Speaker], asker: int | None) -> Cues:
    named, names, topic, has_subject = find_names(text, speakers)
    if not terms(topic):
        topic = text
    has_topic = names_a_topic(without_dates(topic), besides=names)
    if asks_for_history := FRAMING["asks_for_history"].within(text):
        topic = _unframed(topic) or topic
    periods = find_periods(text, today)[:MAX_PERIODS]
    if not has_subject and asker and FIRST_PERSON.search(text) and not HOW_TO.search(text):
        named |= {asker}
    return Cues(
        topic=topic,
        terms=_distinct(terms(without_dates(topic, keep_absolute=True)) or terms(topic)),
        name_terms=_distinct(terms(names)),
        speakers=named,
        wants_assistant=not names and bool(ASSISTANT.search(text)),
        periods=tuple(periods),
        looks_back=bool(PAST.search(text)) or all(period.last < today for period in periods),
        has_topic=has_topic,
        asks_for_history=asks_for_history,
    )


def names_a_topic(text: str, besides: str = "") -> bool:
    """Whether it has any words but those for talking and remembering."""
    return not TALK_TERMS.union(terms(besides)).issuperset(terms(text))


def _unframed(text: str) -> str:
    """The stretches between the framing words that say something."""
    found = list(FRAMING["frame"].find_all(text))
    starts, ends = [0, *(f.end() for f in found)], [*(f.start() for f in found), len(text)]
    stretches = (text[start:end].strip(" ,.?") for start, end in zip(starts, ends, strict=True))
    return " ".join(stretch for stretch in stretches if terms(stretch))


def _distinct(found: list[str]) -> tuple[str, ...]:
    """Of a long text, the start and the end, where people put their question."""
    unique = list(dict.fromkeys(found))
    if len(unique) > MAX_TERMS:
        unique = unique[: MAX_TERMS // 2] + unique[-MAX_TERMS // 2 :]
    return tuple(unique)
