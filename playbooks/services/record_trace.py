from collections.abc import Iterable
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from conversations.models import Message, Person, Session
from core.language.emotions import emotion_name
from core.models import Workspace
from memory.capture.words import TOPICS
from playbooks.bullets import Situation
from playbooks.models import Trace
from playbooks.traces import TracedCandidate


@transaction.atomic(durable=True)
def record_trace(
    *,
    workspace: Workspace,
    person: Person | None,
    session: Session | None,
    message: Message | None,
    situation: Situation,
    candidates: Iterable[TracedCandidate],
    applied: Iterable[str],
    version: int,
    details: dict[str, Any] | None = None,
) -> Trace:
    """Keeps no text. Only topics from capture's own list stay, since others are someone's words."""
    # A turn does not wait for the disk. A crash may cost the last second's traces, and no more.
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL synchronous_commit = off")
    return Trace.objects.create(
        workspace=workspace,
        person=person,
        session=session,
        message=message,
        at=situation.at or timezone.now(),
        emotion=(emotion_name(situation.emotion) or "")[:50],
        mode=situation.mode or "",
        stage=situation.stage,
        topics=sorted(TOPICS.keys() & set(situation.topics)),
        candidates=[_stored(candidate) for candidate in candidates],
        applied=list(applied),
        version=version,
        details=details or {},
    )


def _stored(candidate: TracedCandidate) -> dict[str, Any]:
    return {
        "memo": candidate.memo_id,
        "age_days": round(candidate.features.age_days, 2),
        "score": round(float(candidate.base_score), 4),
        "shown": candidate.shown,
        "rank": candidate.rank,
        "reason": candidate.reason,
    }
