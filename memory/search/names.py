"""Finds which speakers a query names."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from core.language.folding import fold
from core.language.wordlists import read_words
from core.language.words import STOP_WORDS

AMBIGUOUS = read_words("memory.search", "data/ambiguous_names.txt") | STOP_WORDS
WORD = regex.compile(r"([\p{L}\p{M}\p{N}]+)(?:['’]s\b)?")
UNSPACED_NAME = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]{2,}")
AS_OBJECT = regex.compile(r"(?i)\b(?:about|with|at|think of) +$")


class Speaker(NamedTuple):
    id: int
    external_id: str
    display_name: str

    @property
    def names(self) -> set[str]:
        """Each word of the display name, and of an id such as "ana.silva" or an address."""
        words = WORD.findall(f"{self.display_name} {self.external_id.partition('@')[0]}")
        return {fold(word) for word in words if len(word) > 1 and not word.isdigit()}


def words_of(text: str) -> list[str]:
    return sorted({form for word in WORD.findall(text) for form in (word.lower(), fold(word))})


class Naming(NamedTuple):
    speakers: frozenset[int]
    names: str
    topic: str
    """The query without its subjects' names. One that it asks about stays: "say about Ben"."""
    has_subject: bool


def find_names(text: str, speakers: Iterable[Speaker]) -> Naming:
    mentions = {(s.id, span) for s in speakers for span in _mentions(text, s.names)}
    spans = sorted({span for _, span in mentions}, reverse=True)
    subjects = [(start, end) for start, end in spans if not _is_object(text, start, end)]
    topic = text
    for start, end in subjects:
        topic = topic[:start] + topic[end:]
    return Naming(
        speakers=frozenset(id for id, _ in mentions),
        names=" ".join(text[start:end] for start, end in spans),
        topic=" ".join(topic.split()),
        has_subject=bool(subjects),
    )


def _is_object(text: str, start: int, end: int) -> bool:
    """In "about Ben's dog" the object is the dog, which Ben speaks of without his own name."""
    return bool(AS_OBJECT.search(text, endpos=start)) and text[start:end].isalnum()


def _mentions(text: str, names: set[str]) -> Iterator[tuple[int, int]]:
    for word in WORD.finditer(text):
        name = fold(word[1])
        if name in names and (name not in AMBIGUOUS or (word.start() and word[1].istitle())):
            yield word.span()
    for name in filter(UNSPACED_NAME.fullmatch, names):
        if (start := text.find(name)) >= 0:
            yield start, start + len(name)
