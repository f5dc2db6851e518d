"""Finds which speakers a query names."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from memory.search.terms import STOP_WORDS, fold
from memory.search.wordlists import read_words

AMBIGUOUS = read_words("ambiguous_names") | STOP_WORDS
WORD = regex.compile(r"([\p{L}\p{M}\p{N}]+)(?:['’]s\b)?")
UNSPACED_NAME = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]{2,}")
SEPARATORS = "-_.:"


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


def find_names(text: str, speakers: Iterable[Speaker]) -> tuple[frozenset[int], str, str]:
    """The speakers named, the text without their names, and the names."""
    spans = {(s.id, span) for s in speakers for span in _mentions(text, s.names)}
    names = []
    for start, end in sorted({span for _, span in spans}, reverse=True):
        names.append(text[start:end])
        text = text[:start] + text[end:]
    return frozenset(id for id, _ in spans), " ".join(text.split()), " ".join(names)


def _mentions(text: str, names: set[str]) -> Iterator[tuple[int, int]]:
    for word in WORD.finditer(text):
        name = fold(word[1])
        if name in names and (name not in AMBIGUOUS or (word.start() and word[1].istitle())):
            yield word.span()
    for name in filter(UNSPACED_NAME.fullmatch, names):
        if (start := text.find(name)) >= 0:
            yield start, start + len(name)
