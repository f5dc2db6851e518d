"""Reads a session's messages, newest first, as far as the readers may see them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from conversations.audiences import ANY_READERS, AnyReaders, Readers
from conversations.models import Message, Session, Summary
from core.prepared import Param, prepared

END = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Transcript:
    """A thread's includes the message that it branched from."""

    session: Session
    readers: Readers
    before: Message | None

    def rows(self) -> QuerySet[Message]:
        return _rows(self.readers, **self._place)

    def newest(self, limit: int) -> list[Message]:
        query = _newest(limit, thread=bool(self._place["root"]))
        return query.all(**self.readers.params, **self._place)

    def count(self, summary: Summary | None) -> tuple[int, int, int]:
        """All of them, the users', and those under the summary."""
        query = _counts(thread=bool(self._place["root"]))
        counts = query.first(**self.readers.params, **self._place, summary=summary and summary.pk)
        return counts or (0, 0, 0)

    @property
    def _place(self) -> dict[str, Any]:
        at, pk = (self.before.at, self.before.pk) if self.before else (END, 0)
        root = self.session.branched_from_id
        return {
            "session": self.session.pk,
            "at": at,
            "pk": pk,
            "root": None if root == pk else root,
        }


def _rows(
    readers: Readers | AnyReaders, *, session: Any, at: Any, pk: Any, root: Any
) -> QuerySet[Message]:
    own = Q(session=session, at__lte=at) & (Q(at__lt=at) | Q(pk__lt=pk))
    rows = Message.objects.recallable_by(readers).filter(own | Q(pk=root) if root else own)
    return rows.order_by("-at", "-pk")


def _any_rows(*, thread: bool) -> QuerySet[Message]:
    place = {name: Param(name) for name in ("session", "at", "pk")}
    return _rows(ANY_READERS, **place, root=Param("root") if thread else None)


@prepared
def _newest(limit: int, *, thread: bool) -> QuerySet[Message]:
    return _any_rows(thread=thread)[:limit]


@prepared
def _counts(*, thread: bool) -> QuerySet[Message, Any]:
    counts = {
        "total": Count("pk"),
        "asked": Count("pk", filter=Q(role=Message.Role.USER)),
        "summarised": Count("pk", filter=Summary.covering(Param("summary"))),
    }
    rows = _any_rows(thread=thread).order_by()
    return rows.values("workspace").annotate(**counts).values_list(*counts)
