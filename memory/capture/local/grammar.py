"""Which kinds of memo a sentence's grammar allows. The classifier chooses only among these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memory.capture.local.dangling import dangling
from memory.capture.local.questions import asks
from memory.capture.local.syntax import (
    NOUNS,
    SUBJECTS,
    is_companion,
    is_time,
    owner_of,
    root_of,
    subject_of,
)
from memory.capture.prose import QUOTATION
from memory.capture.words import CUES, GRAMMAR, TOPICS

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

ABOUT_LIFE = frozenset({"fact", "event", "goal", "gratitude", "open_loop"})
BETWEEN_PEOPLE = frozenset({"agreement", "experiment", "need", "boundary"})
RULES = BETWEEN_PEOPLE | {"instruction", "note"}
KINDS = ABOUT_LIFE | RULES
NOTHING: frozenset[str] = frozenset()


def possible_kinds(doc: Doc, session_kind: str) -> frozenset[str]:
    text = doc.text
    if text.endswith("?") or asks(doc[:]) or QUOTATION in text or _is_fragment(doc):
        return NOTHING
    kinds = _by_subject(doc, session_kind) & _by_references(doc, session_kind)
    kinds -= lacking_their_mark(doc) - (BETWEEN_PEOPLE if session_kind == "partner" else NOTHING)
    return kinds & RULES if _is_unreal(doc) or _is_vague(doc) or _is_general(doc) else kinds


def lacking_their_mark(doc: Doc) -> frozenset[str]:
    """These kinds are kept for good, so a stray one is costly, and each has telling words."""
    text, root = doc.text, root_of(doc)
    is_bare_verb = subject_of(root) is None and root.tag_ in ("VB", "VBP")
    is_order = is_bare_verb or GRAMMAR["orders"].opening(text)
    refuses = CUES["refusal"].find(text) and GRAMMAR["speaker"].find(text)
    marks = {
        "instruction": is_order or GRAMMAR["listener"].find(text) or CUES["manner"].find(text),
        "boundary": refuses or CUES["limit"].find(text),
        "agreement": CUES["accord"].find(text),
        "experiment": CUES["trial"].find(text),
        "need": CUES["longing"].find(text),
        "gratitude": CUES["thanks"].find(text),
    }
    return frozenset(kind for kind, mark in marks.items() if not mark)


def _by_subject(doc: Doc, session_kind: str) -> frozenset[str]:
    """Outside a channel, a sentence must be about the speaker or their people, or be an order."""
    is_personal = GRAMMAR["speaker"].find(doc.text)
    if session_kind == "channel":
        return KINDS if is_personal else frozenset({"note", "instruction"})
    if is_personal:
        is_joint = doc[0].lower_ in ("we", "our") or CUES["accord"].find(doc.text)
        return KINDS if is_joint else KINDS - {"note"}
    subjects = [token for token in doc if token.dep_ in SUBJECTS]
    is_someone = (
        t.pos_ == "PROPN" or (t.tag_ == "NN" and is_companion(t.lemma_)) for t in subjects
    )
    if any(is_someone) or CUES["of_the_living"].find(doc.text):
        return frozenset({"fact", "event", "open_loop", "agreement"})
    return frozenset({"instruction", "boundary", "open_loop", "agreement", "experiment"})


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
    if loose:
        return BETWEEN_PEOPLE | about_partner
    return RULES | about_partner if GRAMMAR["listener"].find(doc.text) else KINDS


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


def _is_general(doc: Doc) -> bool:
    """True of "Books can take us anywhere", which is about everybody."""
    root = root_of(doc)
    subject = subject_of(root)
    if subject is None or subject.lower_ in ("i", "we") or owner_of(subject) == "my":
        return False
    is_potential = any(token.lower_ == "can" for token in root.lefts)
    is_everybody = any(token.lower_ == "us" for token in doc) and root.tag_ != "VBD"
    return (is_potential or is_everybody) and not is_companion(subject.lemma_)


def _is_unreal(doc: Doc) -> bool:
    root = root_of(doc)
    is_modal = any(t.lower_ in GRAMMAR["unreal_modals"] for t in root.lefts)
    is_wish = root.lemma_ in GRAMMAR["wishes"]
    return bool(GRAMMAR["conditions"].find(doc.text)) or (is_modal and not is_wish)


def _is_vague(doc: Doc) -> bool:
    """True of "I had an amazing experience", which names nothing."""
    things = [t for t in doc if (t.pos_ in NOUNS or t.tag_ == "NN") and not is_time(t)]
    has_object = any(thing.dep_ not in SUBJECTS for thing in things)
    if not has_object or any(thing.lemma_ not in GRAMMAR["vague_nouns"] for thing in things):
        return False
    return not any(t.like_num for t in doc) and not any(p.find(doc.text) for p in TOPICS.values())
