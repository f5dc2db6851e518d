"""Carries emotion, mode and the surfacing cooldown from one turn to the next."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from context.models import Lane
from context.turn.emotions import Emotion, EmotionalState, emotional_state
from conversations.audiences import Readers
from conversations.models import Message, Person, Session
from conversations.services import update_session
from core.prepared import Param, prepared
from core.text import digest


def find_lane(session: Session, person: Person, readers: Readers) -> Lane:
    """The stored lane, or an unsaved one."""
    key = _hash(readers)
    lane = _lane().first(session=session.pk, person=person.pk, readers=key) or Lane(readers=key)
    lane.session, lane.person = session, person
    return lane


@prepared
def _lane() -> QuerySet[Lane]:
    return Lane.objects.filter(
        session=Param("session"), person=Param("person"), readers=Param("readers")
    )


def felt_lately(
    *,
    now: dict[str, Any] | None,
    own_messages: list[Message],
    lane: Lane | None,
    since_turn: int,
    at: datetime,
    lasts: timedelta,
) -> EmotionalState | None:
    """A feeling carries over while it is both in the focus window and recent by the clock."""
    readings = [(message.at, message.emotion) for message in own_messages if message.emotion]
    if lane and lane.emotion and lane.felt_at and lane.felt_turn >= since_turn:
        readings.append((lane.felt_at, lane.emotion))
    readings.sort(key=lambda reading: reading[0])
    if not now and (not readings or at - readings[-1][0] > lasts):
        return None
    felt = [emotion for _, emotion in readings] + ([now] if now else [])
    return emotional_state([Emotion.of(emotion) for emotion in felt])


def carry_over(
    *,
    lane: Lane,
    turn: int,
    at: datetime,
    mode: str | None,
    emotion: dict[str, Any] | None,
    surfaced: bool,
    private: bool,
) -> None:
    changes: dict[str, Any] = {"surfaced_turn": turn} if surfaced else {}
    latest: dict[str, Any] = {}
    if mode is not None:
        changes["mode"] = latest["last_mode"] = mode
    if emotion:
        changes |= {"emotion": emotion, "felt_at": at, "felt_turn": turn}
        latest |= {"last_emotion": emotion} if private else {}
    if changes:
        Lane.objects.bulk_create(
            [Lane(session=lane.session, person=lane.person, readers=lane.readers, **changes)],
            update_conflicts=True,
            unique_fields=["session", "person", "readers"],
            update_fields=list(changes),
        )
    latest = {name: new for name, new in latest.items() if new != getattr(lane.session, name)}
    if latest and lane.session.kind != Session.Kind.PARTNER:
        update_session(session=lane.session, **latest)


def _hash(readers: Readers) -> str:
    return digest(None if readers.people is None else sorted(readers.people))
