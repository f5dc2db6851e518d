"""Which kinds of memo a sentence's grammar allows. The classifier chooses only among these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory.capture.local.clauses import SUBJECTS, asks
from memory.capture.local.references import dangling
from memory.capture.local.trimming import is_companion
from memory.capture.prose import QUOTATION
from memory.capture.words import CUES, GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Doc

ABOUT_LIFE = frozenset({"fact", "event", "goal", "gratitude", "open_loop"})
BETWEEN_PEOPLE = frozenset({"agreement", "experiment", "need", "boundary"})
RULES = BETWEEN_PEOPLE | {"instruction", "note"}
KINDS = ABOUT_LIFE | RULES
NOTHING: frozenset[str] = frozenset()


def possible_kinds(doc: Doc, session_kind: str) -> frozenset[str]:
    text = doc.text
    if len(doc) < 3 or text.endswith("?") or asks(doc) or QUOTATION in text:
        return NOTHING
    kinds = _by_subject(doc, session_kind) & _by_references(doc, session_kind)
    return kinds & RULES if _is_unreal(doc) else kinds


def _by_subject(doc: Doc, session_kind: str) -> frozenset[str]:
    """Outside a channel, a sentence must be about the speaker or their people, or be an order."""
    is_personal = bool(GRAMMAR["speaker"].find(doc.text))
    if session_kind == "channel":
        return KINDS if is_personal else frozenset({"note", "instruction"})
    if is_personal:
        is_joint = any(token.lower_ in ("we", "our") for token in doc)
        return KINDS if is_joint else KINDS - {"note"}
    subjects = [token for token in doc if token.dep_ in SUBJECTS]
    if any((is_companion(t.lemma_) and t.tag_ != "NNS") or t.ent_type_ == "PERSON" for t in subjects):
        return frozenset({"fact", "event", "open_loop", "agreement"})
    return frozenset({"instruction", "boundary", "open_loop", "agreement", "experiment"})


def _by_references(doc: Doc, session_kind: str) -> frozenset[str]:
    """Between two people, "he", "she" and "you" need no introduction."""
    loose = dangling(doc)
    if session_kind == "channel" and not any(token.i < 3 for token in loose) and len(doc) > 9:
        return frozenset({"note"}) if loose else KINDS
    if any(t.lower_ not in GRAMMAR["personal"] for t in loose) or GRAMMAR["leaning"].find(doc.text):
        return NOTHING
    if loose:
        return BETWEEN_PEOPLE
    if any(token.lower_ in GRAMMAR["listener"] for token in doc):
        thanks_partner = session_kind == "partner" and CUES["thanks"].find(doc.text)
        return RULES | {"gratitude"} if thanks_partner else RULES
    return KINDS


def _is_unreal(doc: Doc) -> bool:
    if GRAMMAR["conditions"].find(doc.text):
        return True
    return any(
        token.tag_ == "MD"
        and token.lower_ in GRAMMAR["unreal_modals"]
        and token.head.dep_ == "ROOT"
        and token.head.lemma_ not in GRAMMAR["wishes"]
        for token in doc
    )
