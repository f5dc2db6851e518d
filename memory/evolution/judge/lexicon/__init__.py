"""The word lists beside this file, as sets of terms. A term is the stem of a word, or a phrase."""

import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from Stemmer import Stemmer

Terms = frozenset[str]
Frames = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Attribute:
    name: str
    frames: Frames
    nouns: Terms
    kind: str
    loose_frames: Frames
    signs: Terms


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(Stemmer("english", 0).stemWord(word)) if word.isalpha() else word


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


def _split(entries: str, separator: str = ",") -> list[str]:
    return [entry.strip() for entry in entries.split(separator) if entry.strip()]


def _term(phrase: str) -> str:
    """The term for a phrase of a list, which is from then on read as one word."""
    if phrase in PHRASES:
        return PHRASES[phrase]
    if phrase and not phrase.isalpha() and not phrase.startswith("@"):
        PHRASES[phrase] = phrase
    return stem(phrase)


def _terms(entries: str, separator: str = ",") -> Terms:
    return frozenset(map(_term, _split(entries, separator)))


def _frames(entries: str) -> Frames:
    pairs = (frame.rsplit(" ", 1) for frame in _split(entries))
    return tuple((_term(word), link) for word, link in pairs)


def _attribute(
    name: str,
    frames: str = "",
    nouns: str = "",
    kind: str = "",
    loose_frames: str = "",
    signs: str = "",
) -> Attribute:
    return Attribute(
        name, _frames(frames), _terms(nouns), stem(kind), _frames(loose_frames), _terms(signs)
    )


_cues, _opposites = _load("cues"), _load("opposites")

PHRASES: dict[str, str] = {
    phrase: stem(term)
    for term, others in _load("synonyms").items()
    for phrase in [term, *_split(others)]
}
MARKERS = {phrase: name for name, phrases in _cues["markers"].items() for phrase in _split(phrases)}
AMOUNTS = {
    phrase: (measure, value)
    for measure, values in _load("amounts").items()
    for value, phrases in values.items()
    for phrase in _split(phrases)
}
VERBS = {name: _terms(entries) for name, entries in _cues["verbs"].items()}
NOUNS = {name: _terms(entries) for name, entries in _cues["nouns"].items()}
PASSING = frozenset(_split(_cues["ailments"]["passing"]))
AILMENTS = {name: _terms(_cues["ailments"][name]) for name in ("names", "degrees", "having")}
REPLIES = {name: _split(entries) for name, entries in _cues["replies"].items()}
FOREIGN = {name: frozenset(_split(entries)) for name, entries in _load("foreign").items()}
KINDS = {stem(name): _terms(entries) for name, entries in _load("kinds").items()}
ATTRIBUTES = [_attribute(name, **entry) for name, entry in _load("attributes").items()]
EXCLUSIVE = [_terms(entries) for entries in _opposites["exclusive"]]
NEGATIVES = {_term(term): _term(denied) for term, denied in _opposites["negatives"].items()}
RULES_OUT = {
    _term(term): [_terms(entry, "+") for entry in _split(entries)]
    for term, entries in _opposites["rules_out"].items()
}


def kinds_of(terms: Terms) -> Terms:
    return frozenset(kind for kind, members in KINDS.items() if members & terms)
