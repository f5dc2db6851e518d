"""Decide whether one tidied sentence is worth keeping, and as what."""

from dataclasses import replace

from core.language import parse_grammar
from memory.capture.attributes import described
from memory.capture.local.classifier import classify
from memory.capture.local.grammar import possible_kinds
from memory.capture.statements import Statement, Utterance
from memory.capture.words import CUES, GRAMMAR

THRESHOLD = 0.55
CREDIT_PER_REACTION = 0.05
MAX_REACTIONS = 4


def judged(utterance: Utterance, text: str) -> Statement | None:
    kinds = possible_kinds(parse_grammar(text), utterance.session_kind)
    if not kinds:
        return None
    scores = classify(text)
    worth = sum(scores.of(kind) for kind in kinds)
    credit = CREDIT_PER_REACTION * min(utterance.reactions, MAX_REACTIONS)
    if worth + credit < THRESHOLD:
        return None
    kind = scores.best(kinds)
    if kind == "instruction" and utterance.session_kind == "channel" and _is_for_the_team(text):
        kind = "note"
    statement = described(text, kind, scores.fact_type if kind == "fact" else "", utterance.at)
    importance = round(min(1, statement.importance + credit), 2)
    return replace(statement, importance=importance, confidence=round(0.4 + 0.4 * worth, 2))


def _is_for_the_team(order: str) -> bool:
    return not GRAMMAR["speaker"].find(order) and not CUES["manner"].find(order)
