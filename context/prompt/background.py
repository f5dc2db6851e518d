"""What is known of the person and the conversation, whatever the message says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from context.curation.avoidance import Avoidance
from context.curation.outdated import Changes
from context.curation.topics import gives_away
from context.retrieval.change import Change
from context.retrieval.recallable import vetoed_memos
from context.turn.intent import Depth
from context.turn.turn import Turn
from conversations.models import HealthReading, MoodSnapshot, Person, Summary
from conversations.summaries import prior_themes
from core.prepared import Param, prepared
from memory.search.terms import terms

VETOED_READ, VETOED_CHARACTERS = 100, 2000
MOOD_LASTS = timedelta(days=7)
SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？\n])")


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
    changes: list[Change]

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
    prior_themes: Themes = field(default_factory=Themes)
    health: Health | None = None
    mood: MoodSnapshot | None = None
    relationship: Relationship | None = None


def load_background(
    turn: Turn, depth: Depth, avoidance: Avoidance, vetoed: Sequence[str], changes: Changes
) -> Background:
    """`vetoed` are the texts that curation has kept out, which no theme may hint at."""
    summary = turn.history.summary
    shared = Background(
        summary=_recap(summary, avoidance, changes) if summary else None,
        prior_themes=_themes(turn, avoidance, vetoed) if depth.leaves_session else Themes(),
    )
    if (person := turn.alone) is None:
        return shared
    reading = _reading().first(person=person.pk, day=turn.at.date())
    return replace(
        shared,
        health=Health(reading, person.health_baseline) if reading else None,
        mood=_mood(turn, person, depth, avoidance),
        relationship=_relationship(turn, person, depth, avoidance),
    )


def _recap(summary: Summary, avoidance: Avoidance, changes: Changes) -> Recap:
    narrative = _without(summary.narrative, avoidance.topics)
    return Recap(
        narrative=narrative,
        themes=avoidance.allowed(summary.themes),
        emotional_journey=_without(summary.emotional_journey, avoidance.topics),
        unresolved_topics=avoidance.allowed(summary.unresolved_topics),
        changes=changes.stated_in(SENTENCE_END.split(narrative)),
    )


def _without(text: str, topics: tuple[str, ...]) -> str:
    """By words alone: embedding each sentence of a summary would cost more than the whole turn."""
    if not (topics and gives_away(text, topics)):
        return text
    return "".join(s for s in SENTENCE_END.split(text) if not gives_away(s, topics)).strip()


def _themes(turn: Turn, avoidance: Avoidance, vetoed: Sequence[str]) -> Themes:
    if not turn.offers_continuity:
        return Themes()
    prior = prior_themes(turn.readers, turn.session, turn.now)
    themes = [theme for theme in avoidance.allowed(prior.themes) if not turn.is_sore(theme)]
    if themes:
        latest = vetoed_memos(turn).order_by("-pk").values_list("text", flat=True)[:VETOED_READ]
        barred = [set(terms(text[:VETOED_CHARACTERS])) for text in (*vetoed, *latest)]
        themes = [t for t in themes if not any(words.issuperset(terms(t)) for words in barred)]
    return Themes(themes, prior.session_count, prior.last_session_at)


def _mood(turn: Turn, person: Person, depth: Depth, avoidance: Avoidance) -> MoodSnapshot | None:
    if not depth.leaves_session:
        return None
    today = turn.at.date()
    mood = _latest_mood().first(person=person.pk, since=today - MOOD_LASTS, day=today)
    if mood and not avoidance.allows(mood.note):
        return MoodSnapshot(day=mood.day, mean=mood.mean)
    return mood


@prepared
def _reading() -> QuerySet[HealthReading]:
    return HealthReading.objects.filter(person=Param("person"), day=Param("day"))


@prepared
def _latest_mood() -> QuerySet[MoodSnapshot]:
    moods = MoodSnapshot.objects.filter(person=Param("person"))
    return moods.filter(day__gte=Param("since"), day__lte=Param("day")).order_by("-day")[:1]


def _relationship(turn: Turn, person: Person, depth: Depth, avoidance: Avoidance) -> Relationship:
    moment = person.last_positive_moment
    recalls = depth.leaves_session and turn.switches.cross_session_recall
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
