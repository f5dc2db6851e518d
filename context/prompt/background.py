"""What is known of the person and the conversation, whatever the message says."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from context.curation.gate import Gate
from context.curation.outdated import Changes
from context.retrieval.candidates import Candidate
from context.retrieval.change import EndedStatement
from context.turn.intent import Depth
from context.turn.turn import Turn
from conversations.models import HealthReading, MoodSnapshot, Person, Summary
from conversations.summaries import prior_themes
from core.prepared import Param, prepared

MOOD_LASTS = timedelta(days=7)


@dataclass(frozen=True)
class EarlierThemes:
    themes: list[str] = field(default_factory=list)
    session_count: int = 0
    last_session_at: datetime | None = None


@dataclass(frozen=True)
class Recap:
    narrative: str
    themes: list[str]
    emotional_journey: str
    unresolved_topics: list[str]
    changes: list[EndedStatement]

    @property
    def outdated(self) -> list[str]:
        return [change.text for change in self.changes]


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
    prior_themes: EarlierThemes = field(default_factory=EarlierThemes)
    health: Health | None = None
    mood: MoodSnapshot | None = None
    relationship: Relationship | None = None


def load_background(
    turn: Turn, depth: Depth, gate: Gate, candidates: Sequence[Candidate], changes: Changes
) -> Background:
    summary = turn.history.summary
    recalls_themes = depth.leaves_session and turn.offers_continuity
    shared = Background(
        summary=_recap(summary, gate, changes) if summary else None,
        prior_themes=_themes(turn, gate, candidates, changes)
        if recalls_themes
        else EarlierThemes(),
    )
    if (person := turn.alone) is None:
        return shared
    reading = HealthReading.objects.filter(person=person, day=turn.at.date()).first()
    return replace(
        shared,
        health=Health(reading, person.health_baseline) if reading else None,
        mood=_mood(turn, person, depth, gate),
        relationship=_relationship(turn, person, depth, gate),
    )


def _recap(summary: Summary, gate: Gate, changes: Changes) -> Recap:
    narrative = gate.without_avoided(summary.narrative)
    return Recap(
        narrative=narrative,
        themes=gate.unavoided(summary.themes),
        emotional_journey=gate.without_avoided(summary.emotional_journey),
        unresolved_topics=gate.unavoided(summary.unresolved_topics),
        changes=changes.in_summary(summary, narrative),
    )


def _themes(
    turn: Turn, gate: Gate, candidates: Sequence[Candidate], changes: Changes
) -> EarlierThemes:
    prior = prior_themes(turn.readers, turn.session, turn.now)
    themes = changes.still_current(gate.safe_themes(prior.themes, candidates))
    return EarlierThemes(themes, prior.session_count, prior.last_session_at)


def _mood(turn: Turn, person: Person, depth: Depth, gate: Gate) -> MoodSnapshot | None:
    if not depth.leaves_session:
        return None
    today = turn.at.date()
    mood = _latest_mood().first(person=person.pk, since=today - MOOD_LASTS, day=today)
    if mood and mood.note and not gate.unavoided([mood.note]):
        return MoodSnapshot(day=mood.day, mean=mood.mean)
    return mood


@prepared
def _latest_mood() -> QuerySet[MoodSnapshot]:
    moods = MoodSnapshot.objects.filter(person=Param("person"))
    return moods.filter(day__gte=Param("since"), day__lte=Param("day")).order_by("-day")[:1]


def _relationship(turn: Turn, person: Person, depth: Depth, gate: Gate) -> Relationship:
    moment = person.last_positive_moment
    recalls = depth.leaves_session and turn.switches.cross_session_recall
    return Relationship(
        name=person.name,
        trust_level=person.trust_level,
        age_range=person.age_range,
        lives_alone=person.lives_alone,
        personality_summary=gate.without_avoided(person.personality_summary),
        big_five=person.big_five,
        preferences=person.preferences,
        last_positive_moment=moment if recalls and moment and gate.unavoided([moment]) else "",
    )
