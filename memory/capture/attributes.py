"""What a statement's wording says about its weight, its topics and its urgency."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from core.language import parse_grammar
from memory.capture.dates import Timing, schedule_of
from memory.capture.statements import Statement
from memory.capture.words import CUES, GRAMMAR, TOPICS

if TYPE_CHECKING:
    from spacy.tokens import Token

MAX_TOPICS = 5
LONGEST_TOPIC = 60
IMPORTANCE = {
    "boundary": 0.9,
    "instruction": 0.8,
    "agreement": 0.8,
    "health": 0.8,
    "need": 0.7,
    "goal": 0.7,
    "open_loop": 0.7,
    "family": 0.7,
    "experiment": 0.6,
    "note": 0.6,
    "other": 0.6,
    "hobby": 0.5,
    "routine": 0.5,
    "event": 0.4,
    "gratitude": 0.4,
}


def described(text: str, kind: str, fact_type: str, at: datetime) -> Statement:
    """An English sentence of a known kind, with every other field filled in."""
    if kind == "fact" and (CUES["vital"].find(text) or CUES["medication"].find(text)):
        fact_type = "health"
    loop_type = _loop_type(text) if kind == "open_loop" else ""
    schedule = schedule_of(text, at) if loop_type else Timing()
    return Statement(
        text=text,
        kind=kind,
        fact_type=fact_type,
        importance=_importance(text, fact_type or kind),
        topics=_topics(text),
        due_at=schedule.due_at,
        repeat=schedule.repeat,
        priority=_priority(text, loop_type) if loop_type else "",
        loop_type=loop_type,
    )


def _importance(text: str, category: str) -> float:
    if category == "health" and CUES["vital"].find(text):
        return 1.0
    return max(IMPORTANCE[category], 0.7 if CUES["milestone"].find(text) else 0)


def _loop_type(text: str) -> str:
    if CUES["medication"].find(text):
        return "medication"
    is_errand = CUES["errand"].find(text)
    return "appointment" if CUES["appointment"].find(text) and not is_errand else "reminder"


def _priority(text: str, loop_type: str) -> str:
    if loop_type == "medication" or CUES["urgent"].find(text) or TOPICS["health"].find(text):
        return "high"
    return "low" if CUES["relaxed"].find(text) else "medium"


def _topics(text: str) -> tuple[str, ...]:
    """Broad subjects first, then the things that the sentence names."""
    broad = [name for name, phrases in TOPICS.items() if phrases.find(text)]
    named = [_noun_phrase(token) for token in parse_grammar(text) if _names_a_thing(token)]
    short = (topic for topic in [*broad[:3], *named] if len(topic) <= LONGEST_TOPIC)
    return tuple(dict.fromkeys(short))[:MAX_TOPICS]


def _names_a_thing(token: Token) -> bool:
    is_noun = token.pos_ in ("NOUN", "PROPN") and token.dep_ != "compound"
    is_vague = token.lemma_ in GRAMMAR["times"] or token.lemma_ in GRAMMAR["vague_nouns"]
    return is_noun and token.is_alpha and len(token) > 2 and not is_vague


def _noun_phrase(noun: Token) -> str:
    modifiers = [token.lower_ for token in noun.lefts if token.dep_ == "compound"]
    return " ".join([*modifiers, noun.lemma_.lower()])
