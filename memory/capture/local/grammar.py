"""Which kinds of memo a sentence's grammar allows. The classifier chooses only among these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory.capture.local.questions import asks
from memory.capture.local.references import dangling
from memory.capture.local.syntax import NOUNS, SUBJECTS, is_companion, root_of, subject_of
from memory.capture.prose import QUOTATION
from memory.capture.words import CUES, GRAMMAR, TOPICS

if TYPE_CHECKING:
    from spacy.tokens import Doc

ABOUT_LIFE = frozenset({"fact", "event", "goal", "gratitude", "open_loop"})
BETWEEN_PEOPLE = frozenset({"agreement", "experiment", "need", "boundary"})
RULES = BETWEEN_PEOPLE | {"instruction", "note"}
KINDS = ABOUT_LIFE | RULES
NOTHING: frozenset[str] = frozenset()


def might_matter(text: str) -> bool:
    """A test that needs no parse, and that most small talk fails."""
    if GRAMMAR["speaker"].find(text):
        return " " in text
    return " " in text and not text.endswith("?") and not GRAMMAR["elsewhere"].opening(text)


def possible_kinds(doc: Doc, session_kind: str) -> frozenset[str]:
    text = doc.text
    if len(doc) < 3 or text.endswith("?") or asks(doc[:]) or QUOTATION in text:
        return NOTHING
    kinds = _by_subject(doc, session_kind) & _by_references(doc, session_kind)
    if session_kind != "partner":
        kinds -= _lacking_their_mark(doc)
    return kinds & RULES if _is_unreal(doc) or _is_vague(doc) else kinds


def _lacking_their_mark(doc: Doc) -> set[str]:
    """These kinds never fade, so a stray one is costly, and each has wording that gives it away."""
    text, root = doc.text, root_of(doc)
    is_order = subject_of(root) is None and root.tag_ in ("VB", "VBP") or doc[0].lower_ in ("please", "no")
    marks = {
        "instruction": is_order or GRAMMAR["listener"].find(text) or CUES["manner"].find(text),
        "boundary": CUES["limit"].find(text) or CUES["refusal"].find(text) and GRAMMAR["speaker"].find(text),
        "agreement": CUES["accord"].find(text),
        "experiment": CUES["trial"].find(text),
        "need": CUES["longing"].find(text),
        "gratitude": CUES["thanks"].find(text),
    }
    return {kind for kind, mark in marks.items() if not mark}


def _is_vague(doc: Doc) -> bool:
    """True of "I had an amazing experience", which names nothing."""
    things = [t for t in doc if t.pos_ in NOUNS and t.lemma_ not in GRAMMAR["times"] or t.tag_ == "NN" and t.pos_ == "PRON"]
    objects = [t for t in things if t.dep_ not in SUBJECTS]
    if not objects or any(t.lemma_ not in GRAMMAR["vague_nouns"] for t in things):
        return False
    return not any(t.like_num for t in doc) and not any(p.find(doc.text) for p in TOPICS.values())


def _by_subject(doc: Doc, session_kind: str) -> frozenset[str]:
    """Outside a channel, a sentence must be about the speaker or their people, or be an order."""
    is_personal = bool(GRAMMAR["speaker"].find(doc.text))
    if session_kind == "channel":
        return KINDS if is_personal else frozenset({"note", "instruction"})
    if is_personal:
        is_joint = doc[0].lower_ in ("we", "our") or CUES["accord"].find(doc.text)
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
    thanks = {"gratitude"} if session_kind in ("partner", "reflection") else set()
    if loose:
        return BETWEEN_PEOPLE | thanks
    if any(token.lower_ in GRAMMAR["listener"] for token in doc):
        return RULES | thanks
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
