"""Which kinds of memo a sentence's grammar allows. The classifier chooses only among these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory.capture.local.dangling import dangling
from memory.capture.local.questions import asks
from memory.capture.local.syntax import (
    is_companion,
    is_time,
    owner_of,
    root_of,
    subject_of,
)
from memory.capture.prose import QUOTATION
from memory.capture.words import CUES, GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

ABOUT_LIFE = frozenset({"fact", "event", "goal", "gratitude", "open_loop"})
BETWEEN_PEOPLE = frozenset({"agreement", "experiment", "need", "boundary"})
RULES = BETWEEN_PEOPLE | {"instruction", "note"}
KINDS = ABOUT_LIFE | RULES
NOTHING: frozenset[str] = frozenset()


def possible_kinds(doc: Doc, session_kind: str) -> frozenset[str]:
    if _is_question(doc) or QUOTATION in doc.text or _is_fragment(doc):
        return NOTHING
    kinds = _by_subject(doc, session_kind) & _by_references(doc, session_kind)
    kinds -= lacking_their_mark(doc) - (BETWEEN_PEOPLE if session_kind == "partner" else NOTHING)
    return kinds & RULES if is_unreal(doc) else kinds


def is_request(doc: Doc) -> bool:
    return _is_question(doc) or is_order(doc)


def is_order(doc: Doc) -> bool:
    root = root_of(doc)
    return subject_of(root) is None and root.tag_ in ("VB", "VBP") and root.i < 6


def _is_question(doc: Doc) -> bool:
    return doc.text.endswith("?") or asks(doc[:])


def lacking_their_mark(doc: Doc) -> frozenset[str]:
    """These kinds are kept for good, so a stray one is costly, and each has telling words."""
    text = doc.text
    refuses = CUES["refusal"].find(text) and GRAMMAR["speaker"].find(text)
    marks = {
        "boundary": refuses or CUES["limit"].find(text) or GRAMMAR["orders"].opening(text),
        "agreement": CUES["accord"].find(text),
        "experiment": CUES["trial"].find(text),
        "need": CUES["longing"].find(text),
        "gratitude": CUES["thanks"].find(text),
    }
    return frozenset(kind for kind, mark in marks.items() if not mark)


def _by_subject(doc: Doc, session_kind: str) -> frozenset[str]:
    """In a channel, what leaves the speaker out is a note. Elsewhere, an order is not one."""
    if session_kind == "channel":
        return KINDS if GRAMMAR["speaker"].find(doc.text) else frozenset({"note", "instruction"})
    return KINDS - {"note"} if is_order(doc) else KINDS


def _by_references(doc: Doc, session_kind: str) -> frozenset[str]:
    """Between two people, "he", "she" and "you" need no introduction."""
    # Late in a sentence, "this old laptop" names its thing well enough.
    loose = [t for t in dangling(doc) if not (t.i > 8 and t.lower_ == "this" and t.dep_ == "det")]
    # A long rule or explanation can bear a late "it", whose meaning the parser may have missed.
    if loose and loose[0].i > 6 and all(t.lower_ in ("it", "them") for t in loose):
        return BETWEEN_PEOPLE | {"note"} if session_kind == "channel" else BETWEEN_PEOPLE
    if session_kind == "channel" and len(doc) > 9 and not any(token.i < 3 for token in loose):
        return frozenset({"note"}) if loose else KINDS
    if any(t.lower_ not in GRAMMAR["personal"] for t in loose) or GRAMMAR["leaning"].find(doc.text):
        return NOTHING
    about_partner = {"gratitude", "event"} if _speaks_of_a_partner(doc, session_kind) else set()
    return BETWEEN_PEOPLE | about_partner if loose else KINDS


def _speaks_of_a_partner(doc: Doc, session_kind: str) -> bool:
    return session_kind in ("partner", "reflection") and bool(GRAMMAR["self"].opening(doc.text))


def _is_fragment(doc: Doc) -> bool:
    """True of "Since I was ten", "I did" and "I started last week", which answer something."""
    root = root_of(doc)
    is_subordinate = any(child.dep_ == "mark" or child.tag_ == "WRB" for child in root.lefts)
    if len(doc) < 3 or (is_subordinate and sum(t.pos_ in ("VERB", "AUX") for t in doc) == 1):
        return True
    completions = (t for t in root.rights if not t.is_punct and not _only_dates(t))
    is_bare = all(token.dep_ in ("advmod", "neg", "appos", "intj") for token in completions)
    has_value = any(t.like_num and not is_time(t.head) and t.i > root.i for t in doc)
    is_complete = root.lemma_ == "go" and (has_value or _passes(root))
    return is_bare and not is_complete and root.lemma_ in GRAMMAR["incomplete_verbs"]


def _passes(go: Token) -> bool:
    """True of "My cough went away"."""
    subject = subject_of(go)
    is_mine = subject is not None and owner_of(subject) == "my" and not is_companion(subject.lemma_)
    return is_mine and any(token.lower_ == "away" for token in go.rights)


def _only_dates(token: Token) -> bool:
    return is_time(token) or (token.dep_ == "prep" and any(map(is_time, token.rights)))


def is_unreal(doc: Doc) -> bool:
    """True of "if I lived in Tokyo" and "I could move", but not of "could you" or "I'd like"."""
    root = root_of(doc)
    is_modal = any(t.lower_ in GRAMMAR["unreal_modals"] for t in root.lefts)
    is_meant = root.lemma_ in GRAMMAR["wishes"] or _is_question(doc)
    return bool(GRAMMAR["conditions"].opening(doc.text)) or (is_modal and not is_meant)
