"""Give its own subject to the second verb of "I live in Leeds and work as a nurse"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory.capture.local.syntax import FINITE, is_time, subject_of
from memory.capture.words import CUES

if TYPE_CHECKING:
    from spacy.tokens import Span, Token


def borrowed_subject(predicate: Span) -> str:
    """The words to put before it, or "" if it is better left where it is."""
    verb = _coordinated_verb(predicate)
    if verb is None or any(t.lower_ in ("it", "them", "him", "this", "that") for t in predicate):
        return ""
    first = next(above for above in verb.ancestors if above.dep_ != "conj")
    subject = subject_of(first)
    if subject is None or not _is_complete(first) or not _is_complete(verb, needs_tense=False):
        return ""
    # The parser has joined it to the wrong verb.
    if subject.lower_ in ("i", "we") and any(t.tag_ == "VBZ" for t in predicate[:2]):
        return ""
    # The parts of one story stay together and share its date, unless one is a change of state.
    if first.tag_ == "VBD" and not CUES["change"].find(predicate.text):
        return ""
    fronted = predicate.doc[first.left_edge.i : subject.left_edge.i]
    is_dated = any(is_time(token) for token in fronted)
    start = fronted.start if is_dated else subject.left_edge.i
    return predicate.doc[start : subject.right_edge.i + 1].text


def _coordinated_verb(predicate: Span) -> Token | None:
    word = next((t for t in predicate if t.pos_ != "ADV" and t.dep_ != "neg"), None)
    if word is None or word.pos_ not in ("VERB", "AUX") or word.tag_ == "VBG":
        return None
    verb = word.head if word.dep_ in ("aux", "auxpass") else word
    return verb if verb.dep_ == "conj" and subject_of(verb) is None else None


def _is_complete(verb: Token, needs_tense: bool = True) -> bool:
    """False of the "live" in "I live and work in Leeds", and under a shared "never" or "will"."""
    has_object = any(child.dep_ not in ("cc", "conj", "punct") for child in verb.rights)
    if not needs_tense:
        return has_object or verb.n_lefts > 0
    is_plain = not any(child.dep_ in ("aux", "neg", "mark") for child in verb.lefts)
    return has_object and is_plain and verb.tag_ in FINITE and verb.dep_ == "ROOT"
