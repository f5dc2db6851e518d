from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, Func, IntegerField, OuterRef, Q, QuerySet

from conversations.audiences import ANY_READERS, Readers, fingerprint_of
from conversations.models import Message, Session, SessionThemes, Summary
from conversations.models.scopes import in_scope
from core.language.words import stem
from core.prepared import Param, prepared

ROWS_READ = 40
THEMES_SHOWN = 8


@dataclass(frozen=True)
class PriorThemes:
    themes: list[str]
    session_count: int
    last_session_at: datetime | None


def summary_for(session: Session, readers: Readers) -> Summary | None:
    """Of the summaries that they may see, the one that covers most."""
    return _widest_summary(scoped=bool(readers.scope)).first(**readers.params, session=session.pk)


def themes_for(session: Session, readers: Readers) -> list[str]:
    rows = SessionThemes.objects.visible_to(readers).filter(session=session)
    row = rows.order_by(_narrowness(), "-last_message_at").first()
    return row.themes if row else []


def prior_themes(readers: Readers, session: Session | None, at: datetime) -> PriorThemes:
    """Themes of earlier sessions among the same people: recurring ones first, then recent ones."""
    company = fingerprint_of(_company(readers, session))
    values = readers.params | {"company": company, "at": at, "but": session.pk if session else 0}
    scoped = bool(readers.scope)
    rows = _latest_themes(scoped=scoped).all(**values)
    by_session: dict[int, dict[str, str]] = {}
    for session_id, themes, _ in rows:
        by_session.setdefault(session_id, {}).update({_key(theme): theme for theme in themes})
    counts = Counter(key for themes in by_session.values() for key in themes)
    wording = {k: theme for themes in reversed(by_session.values()) for k, theme in themes.items()}
    counted = _session_count(scoped=scoped).first(**values) if len(rows) == ROWS_READ else None
    return PriorThemes(
        themes=[wording[key] for key, _ in counts.most_common(THEMES_SHOWN)],
        session_count=counted[0] if counted else len(by_session),
        last_session_at=rows[0][2] if rows else None,
    )


@prepared
def _widest_summary(*, scoped: bool) -> QuerySet[Summary]:
    summaries = Summary.objects.visible_to(ANY_READERS).filter(session=Param("session"))
    return summaries.filter(_all_in_scope(scoped)).order_by("-message_count")[:1]


@prepared
def _latest_themes(*, scoped: bool) -> QuerySet[SessionThemes, Any]:
    latest = _earlier(scoped).order_by("-last_message_at", _narrowness())[:ROWS_READ]
    return latest.values_list("session", "themes", "last_message_at")


@prepared
def _session_count(*, scoped: bool) -> QuerySet[SessionThemes, Any]:
    counts = _earlier(scoped).values("company").annotate(sessions=Count("session", distinct=True))
    return counts.values_list("sessions")


def _earlier(scoped: bool) -> QuerySet[SessionThemes]:
    return SessionThemes.objects.visible_to(ANY_READERS).filter(
        ~Q(session=Param("but")),
        _all_in_scope(scoped),
        company__workspace=Param("workspace"),
        company__fingerprint=Param("company"),
        last_message_at__lte=Param("at"),
    )


def _all_in_scope(scoped: bool) -> Q:
    """What is distilled from a session mixes its messages, so all of them have to be in scope."""
    messages = Message.objects.filter(session=OuterRef("session"))
    return ~Q(Exists(messages.exclude(in_scope(ANY_READERS.scope)))) if scoped else Q()


def _company(readers: Readers, session: Session | None) -> frozenset[int] | None:
    if session is None:
        return readers.people
    if session.kind == Session.Kind.CHANNEL:
        return None
    if session.kind == Session.Kind.REFLECTION:
        return readers.people
    return frozenset(person.pk for person in session.members)


def _narrowness() -> Func:
    """A narrower lane holds all that a wider one does, and more."""
    return Func("audience__people", function="cardinality", output_field=IntegerField())


def _key(theme: str) -> str:
    return " ".join(map(stem, theme.casefold().split()))
