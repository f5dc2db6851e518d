"""The parser's labels, and small questions about its trees."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory.capture.words import GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")
FINITE = ("VBZ", "VBP", "VBD", "MD")
NOUNS = ("NOUN", "PROPN")


def root_of(doc: Doc) -> Token:
    return next(token for token in doc if token.dep_ == "ROOT")


def subject_of(verb: Token) -> Token | None:
    return next((child for child in verb.children if child.dep_ in SUBJECTS), None)


def owner_of(noun: Token) -> str:
    return next((child.lower_ for child in noun.lefts if child.dep_ == "poss"), "")


def verb_of(token: Token) -> Token | None:
    return next((above for above in token.ancestors if above.pos_ in ("VERB", "AUX")), None)


def is_companion(word: str) -> bool:
    """Whether it names a person or animal in someone's life, such as "sister" or "dog"."""
    return word in GRAMMAR["companions"]


def is_time(token: Token) -> bool:
    return token.lemma_ in GRAMMAR["times"]
