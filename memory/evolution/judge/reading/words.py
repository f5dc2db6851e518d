"""Turns tokens into words: phrases joined, synonyms merged, cues and amounts told apart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

import regex

from ..lexicon import AMOUNTS, MARKERS, PHRASES, VERBS, stem
from .amounts import add_up, fits, read_digits

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

GRAMMAR = frozenset({"DET", "PRON", "AUX", "PART", "CCONJ", "PUNCT", "SPACE"})
LINKS = frozenset({"ADP", "SCONJ"})
KNOWN = {
    tuple(regex.findall(r"[^\s-]+", phrase)): phrase for phrase in [*PHRASES, *MARKERS, *AMOUNTS]
}
OPENINGS = {words[:length] for words in KNOWN for length in range(1, len(words) + 1)}

Span = tuple[int, int]


class Part(Enum):
    CONTENT = auto()
    LINK = auto()
    MARKER = auto()
    AMOUNT = auto()
    GRAMMAR = auto()


@dataclass(frozen=True)
class Word:
    term: str
    part: Part
    tokens: tuple[Token, ...]
    measure: str = ""

    @property
    def head(self) -> Token:
        return min(self.tokens, key=lambda token: sum(1 for _ in token.ancestors))

    @property
    def span(self) -> Span:
        return self.tokens[0].idx, self.tokens[-1].idx + len(self.tokens[-1])

    @property
    def is_value(self) -> bool:
        return self.part in {Part.CONTENT, Part.AMOUNT}

    @property
    def is_name(self) -> bool:
        token = self.tokens[0]
        capitalised = token.text != token.lower_
        if token.is_sent_start:
            return token.pos_ == "PROPN"
        is_code = _backticks_so_far(token.doc)[token.i] % 2 == 1
        return (
            capitalised or is_code or token.like_email or token.like_url or token.ent_type_ == "GPE"
        )


@lru_cache(maxsize=8)
def _backticks_so_far(doc: Doc) -> list[int]:
    return list(accumulate(token.text.count("`") for token in doc))


def read_words(tokens: Sequence[Token]) -> list[Word]:
    words: list[Word] = []
    start = 0
    while start < len(tokens):
        phrase, length = max(_phrases(tokens[start:]), key=lambda found: found[1], default=("", 1))
        words += _words(phrase, tuple(tokens[start : start + length]))
        start += length
    return list(_join_numbers(words))


def _join_numbers(words: list[Word]) -> Iterator[Word]:
    """Makes one word of "twenty-five" and of "two hundred"."""
    unhyphenated = (word for word in words if word.term != "-")
    for is_number, group in groupby(unhyphenated, key=_is_whole_number):
        run = list(group)
        if is_number and any(word.tokens[0].is_alpha for word in run[1:]):
            value = add_up(int(word.term) for word in run)
            tokens = tuple(token for word in run for token in word.tokens)
            yield Word(str(value), Part.AMOUNT, tokens, "number")
        else:
            yield from run


def _is_whole_number(word: Word) -> bool:
    return word.measure == "number" and word.term.isdecimal() and len(word.term) < 10


def _phrases(
    tokens: Sequence[Token], opening: tuple[str, ...] = (), length: int = 0
) -> Iterator[tuple[str, int]]:
    """Each known phrase that the tokens begin with, and how many of them it takes."""
    if opening in KNOWN:
        yield KNOWN[opening], length
    if length == len(tokens):
        return
    token = tokens[length]
    if opening and token.text == "-":
        yield from (
            found for found in _phrases(tokens, opening, length + 1) if found[1] > length + 1
        )
    for form in dict.fromkeys([token.lower_, token.lemma_.lower()]):
        if (*opening, form) in OPENINGS:
            yield from _phrases(tokens, (*opening, form), length + 1)


def _words(phrase: str, tokens: tuple[Token, ...]) -> list[Word]:
    token = tokens[0]
    phrase = phrase if len(tokens) > 1 else _parted_phrase(token) or phrase
    if phrase in AMOUNTS and fits(AMOUNTS[phrase][0], token):
        measure, value = AMOUNTS[phrase]
        return [Word(value, Part.AMOUNT, tokens, measure)]
    if phrase in MARKERS:
        return [Word(MARKERS[phrase], Part.MARKER, tokens)]
    if token.lower_ == "may":
        return [Word("tentative", Part.MARKER, tokens)]
    if phrase in PHRASES and not (len(tokens) == 1 and token.pos_ == "ADP"):
        return [Word(PHRASES[phrase], Part.CONTENT, tokens)]
    if digits := read_digits(token):
        return [
            Word(value, Part.AMOUNT if measure else Part.CONTENT, tokens, measure)
            for measure, value in digits
        ]
    # The tagger may take "a cleaner" for a form of "clean".
    term = stem(token.lower_ if token.tag_ in {"JJR", "RBR"} else token.lemma_.lower())
    return [Word(term, _part(token, term), tokens)]


def _parted_phrase(verb: Token) -> str:
    """As in "gave the piano away"."""
    particles = (child for child in verb.rights if child.dep_ in {"prt", "advmod"})
    phrases = (f"{verb.lemma_} {particle.lower_}" for particle in particles)
    return next((phrase for phrase in phrases if phrase in PHRASES), "")


def _ends_parted_phrase(token: Token) -> bool:
    return token.i > token.head.i and f"{token.head.lemma_} {token.lower_}" in PHRASES


def _part(token: Token, term: str) -> Part:
    is_particle = token.dep_ == "prt" or (token.dep_ == "advmod" and _ends_parted_phrase(token))
    if is_particle or term in VERBS["light"]:
        return Part.GRAMMAR
    if token.pos_ in LINKS or token.lower_ == "to":
        return Part.LINK
    # A capital in mid-sentence is a label, whatever the tagger thinks: "vitamin A", "plan B".
    is_label = token.is_upper and token.text != "I" and not token.is_sent_start
    return Part.GRAMMAR if token.pos_ in GRAMMAR and not is_label else Part.CONTENT
