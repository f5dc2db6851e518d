"""Decide whether one tidied clause is worth keeping, and as what."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from core.language import parse_grammar
from memory.capture.attributes import described
from memory.capture.local.classifier import Scores
from memory.capture.local.grammar import is_order, possible_kinds
from memory.capture.statements import Statement, Utterance
from memory.capture.words import CUES, GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Doc

BAR = 0.5
HIGH_BAR = 0.65
BAR_WHEN_ASKED = 0.05
# These are in every prompt, so each must be likely by itself.
STANDING = {"instruction": 0.7, "boundary": 0.7, "open_loop": 0.6}
# One person's "keep it short" to another is seldom meant for an assistant.
INSTRUCTION_AMONG_PEOPLE = 0.9
CREDIT_PER_REACTION = 0.05
MAX_REACTIONS = 4
SMALL_TALK = Scores({"none": 1})


@dataclass(frozen=True)
class ScoredClause:
    text: str
    scores: Scores
    uses_turns: frozenset[int] = frozenset()
    asked_to_keep: bool = False
    """It came with a "remember that"."""


def judged(utterance: Utterance, clause: ScoredClause) -> Statement | None:
    text, scores = clause.text, clause.scores
    if scores is SMALL_TALK:
        return None
    doc = parse_grammar(text)
    kinds = possible_kinds(doc, utterance.session_kind)
    kinds -= {kind for kind in ("instruction", "boundary") if not _stands(utterance, kind, scores)}
    if not kinds:
        return None
    # "The API is in Go" is a fact in a chat and a note in a channel, so each vouches for the other.
    worth = scores.of(*kinds, *(["aside", "fact"] if kinds & {"fact", "note"} else []))
    credit = CREDIT_PER_REACTION * min(utterance.reactions, MAX_REACTIONS)
    if worth + credit < _bar(utterance, doc, clause.asked_to_keep):
        return None
    if not (kind := _kind(utterance, doc, kinds, scores)):
        return None
    if kind == "fact" and is_order(doc) and scores.of("aside") > scores.of("fact"):
        return None  # What a request gives away is for asides.py.
    statement = stated(utterance, text, kind, scores, worth)
    importance = round(min(1, statement.importance + credit), 2)
    return replace(statement, importance=importance, uses_turns=clause.uses_turns)


def stated(utterance: Utterance, text: str, kind: str, scores: Scores, worth: float) -> Statement:
    statement = described(text, kind, scores.fact_type if kind == "fact" else "", utterance.at)
    return replace(statement, confidence=round(0.4 + 0.4 * worth, 2))


def _stands(utterance: Utterance, kind: str, scores: Scores) -> bool:
    is_to_a_person = utterance.previous is not None and bool(utterance.previous.speaker)
    if kind == "instruction" and is_to_a_person and utterance.session_kind != "channel":
        return scores.of(kind) >= INSTRUCTION_AMONG_PEOPLE
    # "Never mention my ex" is as much one as the other.
    alike = ("instruction", "boundary") if kind != "open_loop" else (kind,)
    return scores.of(*alike) >= STANDING[kind] or (
        kind == "instruction" and utterance.session_kind == "channel"
    )


def _bar(utterance: Utterance, doc: Doc, asked_to_keep: bool) -> float:
    """A clause that leaves the speaker out, or has an "if" or a "you", is less often about them."""
    text = doc.text
    if GRAMMAR["listener"].find(text) or GRAMMAR["conditions"].find(text):
        return BAR if utterance.session_kind != "chat" else HIGH_BAR
    if asked_to_keep:
        return BAR_WHEN_ASKED
    return BAR if GRAMMAR["speaker"].find(text) or utterance.session_kind != "chat" else HIGH_BAR


def _kind(utterance: Utterance, doc: Doc, kinds: frozenset[str], scores: Scores) -> str:
    kind, text = scores.best(kinds), doc.text
    if kind == "open_loop" and not _stands(utterance, kind, scores):
        return "" if is_order(doc) else scores.best(frozenset({"fact", "event", "goal"}))
    if utterance.session_kind == "channel":
        is_for_the_team = not GRAMMAR["speaker"].find(text) and not CUES["manner"].find(text)
        if kind == "instruction" and (is_for_the_team or scores.of(kind) < STANDING[kind]):
            return "note"
    elif kind == "note" and not (GRAMMAR["speaker"].find(text) and CUES["accord"].find(text)):
        return "fact"
    return kind
