from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Func, IntegerField

from conversations.audiences import Readers, fingerprint_of
from conversations.models import Session, SessionThemes, Summary
from conversations.summaries.words import stem

ROWS_READ = 40
THEMES_SHOWN = 8


@dataclass(frozen=True)
class PriorThemes:
    themes: list[str]
    session_count: int
    last_session_at: datetime | None


def summary_for(session: Session, readers: Readers) -> Summary | None:
    """Of the summaries that they may see, the one that covers most."""
    return (
        Summary.objects.visible_to(readers).filter(session=session).order_by("message_count").last()
    )


def themes_for(session: Session, readers: Readers) -> list[str]:
    rows = SessionThemes.objects.visible_to(readers).filter(session=session)
    row = rows.order_by(_narrowness(), "-last_message_at").first()
    return row.themes if row else []


def prior_themes(readers: Readers, session: Session | None, at: datetime) -> PriorThemes:
    """Themes of earlier sessions among the same people: recurring ones first, then recent ones."""
    earlier = SessionThemes.objects.visible_to(readers).filter(
        company__workspace=readers.workspace,
        company__fingerprint=fingerprint_of(_company(readers, session)),
        last_message_at__lte=at,
    )
    earlier = earlier.exclude(session=session) if session else earlier
    latest = earlier.order_by("-last_message_at", _narrowness())[:ROWS_READ]
    rows = list(latest.values_list("session", "themes", "last_message_at"))
    by_session: dict[int, dict[str, str]] = {}
    for session_id, themes, _ in rows:
        by_session.setdefault(session_id, {}).update({_key(theme): theme for theme in themes})
    counts = Counter(key for themes in by_session.values() for key in themes)
    wording = {k: theme for themes in reversed(by_session.values()) for k, theme in themes.items()}
    total = earlier.values("session").distinct().count() if len(rows) == ROWS_READ else 0
    return PriorThemes(
        themes=[wording[key] for key, _ in counts.most_common(THEMES_SHOWN)],
        session_count=total or len(by_session),
        last_session_at=rows[0][2] if rows else None,
    )


def _company(readers: Readers, session: Session | None) -> frozenset[int] | None:
    if session is None:
        return readers.people
    if session.kind == Session.Kind.CHANNEL:
        return None
    if session.kind == Session.Kind.REFLECTION:
        return readers.people
    return frozenset(person.pk for person in session.people.all())


def _narrowness() -> Func:
    """A narrower lane holds all that a wider one does, and more."""
    return Func("audience__people", function="cardinality", output_field=IntegerField())


def _key(theme: str) -> str:
    return " ".join(map(stem, theme.casefold().split()))
