"""Erase a person in short transactions, so that nobody who shares a session with them waits."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Func, OuterRef, Q, QuerySet, Subquery, Value

from conversations import signals
from conversations.models import Audience, Message, Person, Session
from conversations.services.change_messages import delete_in_batches, delete_messages
from conversations.services.sessions import delete_session
from core.jobs import Priority, Queue, job
from core.models import Job

SESSION_BATCH = 50
#: How long the job leaves the work to the caller. It does no harm if both run.
HEAD_START = timedelta(minutes=1)


def erase_person(*, person: Person) -> None:
    """Remove the person, their messages, the replies to them and all that came of those.

    All of it is gone when this returns. If it is cut short, a job finishes what it began.
    """
    workspace = person.workspace
    finish_erasing.enqueue(workspace.pk, [person.pk], priority=Priority.BULK, delay=HEAD_START)
    session_ids = _session_ids(person)
    # Only their messages tie them to the sessions that they have left, so those go first.
    for session in _deserted(session_ids, person):
        delete_session(session=session)
    delete_in_batches(workspace=workspace, messages=_theirs(person, session_ids))
    while _thin_out(person):
        pass
    for start in range(0, len(session_ids), SESSION_BATCH):
        _leave(person, session_ids[start : start + SESSION_BATCH])
    _erase_the_rest(person)


@job(queue=Queue.MAINTENANCE, order=0)
def finish_erasing(ids: list[int]) -> None:
    for person in Person.objects.filter(pk__in=ids):
        erase_person(person=person)


@transaction.atomic
def _thin_out(person: Person) -> bool:
    return any(more for _, more in signals.erasure_advancing.send(Person, person=person))


@transaction.atomic
def _leave(person: Person, session_ids: list[int]) -> None:
    _lock(session_ids)
    arrived = _theirs(person, session_ids).filter(session__in=session_ids)
    delete_messages(workspace=person.workspace, messages=arrived)
    person.sessions.filter(pk__in=session_ids).update(last_emotion=None)
    person.sessions.remove(*session_ids)
    for session in _deserted(session_ids, person):
        delete_session(session=session)


@transaction.atomic
def _erase_the_rest(person: Person) -> None:
    """This is all that an erasure needs. The steps before it only leave it little to do."""
    # Sessions before the person, in the order that a request storing messages locks them.
    _lock(session_ids := _session_ids(person))
    if not Person.objects.select_for_update(no_key=True).filter(pk=person.pk).first():
        return
    delete_messages(workspace=person.workspace, messages=_theirs(person, session_ids))
    _leave(person, session_ids)
    signals.person_erasing.send(Person, person=person)
    Audience.objects.filter(people__contains=[person.pk]).update(
        names=Func(F("names"), Value(person.external_id), function="array_remove")
    )
    Job.objects.filter(kind=finish_erasing.name, target=person.pk).delete()
    person.delete()


def _session_ids(person: Person) -> list[int]:
    joined = person.sessions.values_list("pk", flat=True)
    written_in = person.messages.exclude(session=None).values_list("session", flat=True)
    return sorted({*joined, *written_in.distinct()})


def _lock(session_ids: Collection[int]) -> None:
    sessions = Session.objects.filter(pk__in=session_ids).select_for_update(no_key=True)
    list(sessions.order_by("pk").values_list("pk"))


def _theirs(person: Person, session_ids: list[int]) -> QuerySet[Message]:
    replies = _unaddressed_replies(person, session_ids)
    return person.workspace.messages.filter(Q(person=person) | Q(pk__in=replies))


def _unaddressed_replies(person: Person, session_ids: list[int]) -> list[int]:
    """In a group, a reply that names nobody answers whoever spoke last, or the thread's root."""
    speaker = Message.objects.filter(
        Q(at__lt=OuterRef("at")) | Q(pk__lt=OuterRef("pk")),
        session=OuterRef("session"),
        at__lte=OuterRef("at"),
        role=Message.Role.USER,
    ).order_by("-at", "-pk")
    threads = Session.objects.filter(branched_from__person=person).values_list("pk", flat=True)
    replies = Message.objects.filter(
        session__in=[*session_ids, *threads],
        person=None,
        role__in=[Message.Role.ASSISTANT, Message.Role.TOOL],
    ).annotate(speaker=Subquery(speaker.values("person")[:1]))
    to_them = Q(speaker=person.pk) | Q(speaker=None, session__branched_from__person=person)
    return list(replies.filter(to_them).values_list("pk", flat=True))


def _deserted(session_ids: list[int], person: Person) -> QuerySet[Session]:
    """Sessions that nobody is in and nobody else has written in. Their ids and metadata go too."""
    others = Message.objects.filter(session__in=session_ids, person__isnull=False)
    sessions = Session.objects.filter(pk__in=session_ids, people=None).exclude(
        kind=Session.Kind.CHANNEL
    )
    return sessions.exclude(pk__in=others.exclude(person=person).values("session"))
