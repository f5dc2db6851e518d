"""What is known of the person and the conversation, whatever the message says."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from context.curation.avoidance import Avoidance
from context.intent import Depth
from context.topics import PAINFUL, gives_away
from context.turn import Turn
from conversations.models import HealthReading, MoodSnapshot, Person, Summary
from conversations.summaries import prior_themes

MOOD_LASTS = timedelta(days=7)
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])")


@dataclass(frozen=True)
class Themes:
    themes: list[str] = field(default_factory=list)
    session_count: int = 0
    last_session_at: datetime | None = None


@dataclass(frozen=True)
class Recap:
    narrative: str
    themes: list[str]
    emotional_journey: str
    unresolved_topics: list[str]


@dataclass(frozen=True)
class Health:
    reading: HealthReading
    baseline: dict[str, float]


@dataclass(frozen=True)
class Relationship:
    name: str
    trust_level: str
    age_range: str
    lives_alone: bool | None
    personality_summary: str
    big_five: dict[str, str]
    preferences: dict[str, Any]
    last_positive_moment: str


@dataclass(frozen=True)
class Background:
    summary: Recap | None = None
    prior_themes: Themes = field(default_factory=Themes)
    health: Health | None = None
    mood: MoodSnapshot | None = None
    relationship: Relationship | None = None


def read_background(turn: Turn, depth: Depth, avoidance: Avoidance) -> Background:
    summary = turn.history.summary
    shared = Background(
        summary=_recap(summary, avoidance) if summary else None,
        prior_themes=_themes(turn, avoidance) if depth.leaves_session else Themes(),
    )
    if (person := turn.alone) is None:
        return shared
    reading = person.health_readings.filter(day=turn.at.date()).first()
    return replace(
        shared,
        health=Health(reading, person.health_baseline) if reading else None,
        mood=_mood(turn, person, depth, avoidance),
        relationship=_relationship(turn, person, depth, avoidance),
    )


def _recap(summary: Summary, avoidance: Avoidance) -> Recap:
    return Recap(
        narrative=_without(summary.narrative, avoidance.topics),
        themes=avoidance.allowed(summary.themes),
        emotional_journey=_without(summary.emotional_journey, avoidance.topics),
        unresolved_topics=avoidance.allowed(summary.unresolved_topics),
    )


def _without(text: str, topics: tuple[str, ...]) -> str:
    """By words alone: embedding each sentence of a summary would cost more than the whole turn."""
    if not (topics and gives_away(text, topics)):
        return text
    return " ".join(s for s in SENTENCE_END.split(text) if s and not gives_away(s, topics))


def _themes(turn: Turn, avoidance: Avoidance) -> Themes:
    if not turn.offers_continuity:
        return Themes()
    prior = prior_themes(turn.readers, turn.session, turn.now)
    themes = [t for t in avoidance.allowed(prior.themes) if not (turn.is_sad and PAINFUL.within(t))]
    return Themes(themes, prior.session_count, prior.last_session_at)


def _mood(turn: Turn, person: Person, depth: Depth, avoidance: Avoidance) -> MoodSnapshot | None:
    if not depth.leaves_session:
        return None
    today = turn.at.date()
    mood = person.moods.filter(day__range=(today - MOOD_LASTS, today)).order_by("day").last()
    if mood and not avoidance.allows(mood.note):
        return MoodSnapshot(day=mood.day, mean=mood.mean)
    return mood


def _relationship(turn: Turn, person: Person, depth: Depth, avoidance: Avoidance) -> Relationship:
    moment = person.last_positive_moment
    recalls = depth.leaves_session and turn.wishes.cross_session_recall
    return Relationship(
        name=person.name,
        trust_level=person.trust_level,
        age_range=person.age_range,
        lives_alone=person.lives_alone,
        personality_summary=_without(person.personality_summary, avoidance.topics),
        big_five=person.big_five,
        preferences=person.preferences,
        last_positive_moment=moment if recalls and avoidance.allows(moment) else "",
    )
