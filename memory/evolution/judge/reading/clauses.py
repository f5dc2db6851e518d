"""Splits a parse into clauses, and finds each one's subject, verbs and the place of each word."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..lexicon import NOUNS, VERBS, stem
from .words import Part, Word, read_words

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

SUBJECT, VERB, OBJECT, DROPPED, ASIDE = "subject", "verb", "-", "dropped", "aside"
SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj"})
REASONS = frozenset({"because", "since", "due", "thanks"})
DEFINITE = frozenset({"the", "my", "our", "his", "her", "their", "'s"})

# Each word with its slot: one of the constants above, or the preposition that it follows.
Placed = list[tuple[Word, str]]


@dataclass(frozen=True)
class Clause:
    verbs: list[Token]
    words: Placed
    subject: Token | None


def read_clauses(doc: Doc) -> Iterator[Clause]:
    for sentence in doc.sents:
        heads = [token for token in sentence if _heads_clause(token)]
        for head in heads:
            tokens = [token for token in head.subtree if _nearest(token, heads) == head]
            yield _clause(head, read_words(tokens))


def _heads_clause(token: Token) -> bool:
    if token.dep_ == "ROOT":
        return True
    if token.pos_ not in {"VERB", "AUX"} or not _heads_clause(token.head):
        return False
    # The last item of "allergic to nuts and shellfish" is easily taken for a verb.
    if token.head.pos_ == "AUX" and token.n_lefts + token.n_rights == 0:
        return False
    runs_on = token.dep_ in {"ccomp", "advcl"} and _stands_alone(token)
    return runs_on or token.dep_ in {"conj", "parataxis"}


def _stands_alone(token: Token) -> bool:
    marks = {child.lower_ for child in token.children if child.dep_ in {"mark", "advmod"}}
    if token.dep_ == "advcl":
        return "so" in marks
    return token.i < token.head.i and _subject_of(token) is not None


def _nearest(token: Token, heads: list[Token]) -> Token:
    return next(above for above in [token, *token.ancestors] if above in heads)


def _clause(head: Token, words: list[Word]) -> Clause:
    verbs = _verbs(head)
    subject = next(filter(None, map(_subject_of, reversed(verbs))), None)
    subject = _described(subject, verbs[-1]) if subject is not None else None
    return Clause(verbs, list(_slots(words, verbs, subject)), subject)


def _verbs(head: Token) -> list[Token]:
    """The head and the verbs that it leads to, as in "decided to stop smoking"."""
    reports = any(stem(token.lemma_.lower()) in VERBS["reporting"] for token in [head, *head.lefts])
    leads = {"xcomp", "ccomp"} if reports else {"xcomp"}
    following = (c for c in head.rights if c.dep_ in leads and c.pos_ in {"VERB", "AUX"})
    verb = next(following, None)
    return [head] if verb is None else [head, *_verbs(verb)]


def _subject_of(verb: Token) -> Token | None:
    return next((child for child in verb.children if child.dep_ in SUBJECTS), None)


def _described(subject: Token, verb: Token) -> Token:
    """What a clause describes: in "Dr. Novak is my doctor" that is the doctor."""
    complement = next((child for child in verb.rights if child.dep_ == "attr"), None)
    if complement is None or subject.pos_ == "PRON" or _is_definite(subject):
        return subject
    several = stem(complement.lemma_.lower()) in NOUNS["many"]
    return complement if _is_definite(complement) and not several else subject


def _is_definite(noun: Token) -> bool:
    return any(token.lower_ in DEFINITE for token in noun.subtree if token.i < noun.i)


def _slots(
    words: list[Word], verbs: list[Token], subject: Token | None
) -> Iterator[tuple[Word, str]]:
    in_subject = set(subject.subtree) if subject is not None else set()
    slot = OBJECT
    for word in words:
        if word.head in in_subject:
            yield _labelled(word), SUBJECT
            slot = OBJECT
        elif any(token in verbs for token in word.tokens):
            yield word, VERB
            slot = OBJECT
        else:
            slot = _next_slot(word, slot, verbs)
            yield word, slot


def _labelled(word: Word) -> Word:
    """The number in "room 4" says which room, and is no amount."""
    token = word.head
    follows_noun = word.measure == "number" and token.head.i == token.i - 1
    return replace(word, part=Part.CONTENT, measure="") if follows_noun else word


def _next_slot(word: Word, slot: str, verbs: list[Token]) -> str:
    token = word.tokens[0]
    late = token.i > verbs[-1].i
    if slot == ASIDE or (late and token.lower_ in REASONS):
        return ASIDE
    if late and _drops_what_follows(token):
        return DROPPED
    if word.part is not Part.LINK or word.term == "of":
        return slot
    # In "on Thursdays, not on Tuesdays" the second preposition is part of what was dropped.
    return DROPPED if slot == DROPPED and _drops_what_follows(token.nbor(-1)) else word.term


def _drops_what_follows(token: Token) -> bool:
    before = token.doc[token.i - 1].lower_
    if token.lower_ == "not":
        return before in {",", "and", "but"}
    return (before, token.lower_) in {("instead", "of"), ("rather", "than")}
