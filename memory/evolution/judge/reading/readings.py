"""A whole text as read: its facts, and where its words stand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import regex

from core.language import parse, respell

from ..lexicon import Terms
from .assertions import measures_of, read_facts
from .clauses import DROPPED, read_clauses
from .facts import Fact
from .words import Part, Span, Word

ARTICLES = frozenset({"a", "an", "the"})
CODE = regex.compile(r"`[^`]+`")
MAX_CLAUSES = 40


@dataclass(frozen=True)
class Amount:
    measure: str
    value: str
    span: Span


@dataclass(frozen=True)
class Reading:
    text: str
    facts: tuple[Fact, ...]
    # The words that carry meaning, in order.
    wording: tuple[str, ...]
    amounts: tuple[Amount, ...]
    measures: Mapping[str, Terms]
    spans: Mapping[str, Span]
    # Nouns that narrow another noun, as "table" does in "table tennis".
    narrowing: Terms

    @cached_property
    def terms(self) -> Terms:
        return _union(fact.terms for fact in self.facts)

    @cached_property
    def names(self) -> Terms:
        return _union(fact.names for fact in self.facts)

    @cached_property
    def code(self) -> Terms:
        return frozenset(CODE.findall(self.text))

    @cached_property
    def markers(self) -> Terms:
        return _union(fact.markers for fact in self.facts)


@lru_cache(maxsize=1024)
def read(text: str) -> Reading:
    text = respell(text)
    clauses = list(islice(read_clauses(parse(text)), MAX_CLAUSES))
    placed = sorted((pair for c in clauses for pair in c.words), key=lambda pair: pair[0].span)
    held = [word for word, slot in placed if slot != DROPPED]
    content = [word for word, _ in placed if word.part is Part.CONTENT]
    return Reading(
        text=text,
        facts=read_facts(clauses),
        wording=tuple(word.term for word, _ in placed if _carries_meaning(word)),
        amounts=tuple(Amount(word.measure, word.term, word.span) for word in held if word.measure),
        measures=measures_of(held),
        spans={word.term: word.span for word in content},
        narrowing=frozenset(w.term for w in content if w.head.dep_ == "compound" and not w.is_name),
    )


def _carries_meaning(word: Word) -> bool:
    if word.part is Part.GRAMMAR:
        return word.head.pos_ not in {"PUNCT", "SPACE"} and word.term not in ARTICLES
    return word.part is not Part.MARKER or word.term not in {"filler", "change"}


def _union(sets: Iterable[Terms]) -> Terms:
    return frozenset().union(*sets)
