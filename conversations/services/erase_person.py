from django.db import transaction
from django.db.models import F, Func, OuterRef, Q, QuerySet, Subquery, Value

from conversations import signals
from conversations.models import Audience, Message, Person, Session
from conversations.services.change_messages import delete_messages


@transaction.atomic
def erase_person(*, person: Person) -> None:
    """Remove the person, their messages, the replies to them and all that came of those."""
    workspace = person.workspace
    # Sessions before the person, in the order that a request storing messages locks them.
    sessions = Session.objects.filter(
        Q(pk__in=person.sessions.values("pk")) | Q(pk__in=person.messages.values("session"))
    )
    session_ids = list(
        sessions.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True)
    )
    if not Person.objects.select_for_update(no_key=True).filter(pk=person.pk).first():
        return
    theirs = Q(person=person) | Q(pk__in=_unaddressed_replies(person, session_ids))
    delete_messages(workspace=workspace, messages=workspace.messages.filter(theirs))
    signals.person_erasing.send(Person, person=person)
    Audience.objects.filter(people__contains=[person.pk]).update(
        names=Func(F("names"), Value(person.external_id), function="array_remove")
    )
    person.sessions.update(last_emotion=None)
    person.delete()
    _delete_deserted(session_ids)


def _unaddressed_replies(person: Person, session_ids: list[int]) -> list[int]:
    """In a group, a reply that names nobody answers whoever spoke last, or the thread's root."""
    speaker = Message.objects.filter(
        Q(at__lt=OuterRef("at")) | Q(pk__lt=OuterRef("pk")),
        session=OuterRef("session"),
        at__lte=OuterRef("at"),
        role=Message.Role.USER,
    ).order_by("-at", "-pk")
    replies = Message.objects.filter(
        Q(session__in=session_ids) | Q(session__branched_from__person=person),
        person=None,
        role__in=[Message.Role.ASSISTANT, Message.Role.TOOL],
    ).annotate(speaker=Subquery(speaker.values("person")[:1]))
    to_them = Q(speaker=person.pk) | Q(speaker=None, session__branched_from__person=person)
    return list(replies.filter(to_them).values_list("pk", flat=True))


def _delete_deserted(session_ids: list[int]) -> None:
    """Sessions that nobody else is in or has written in, with their ids and metadata."""
    deserted: QuerySet[Session] = (
        Session.objects.filter(pk__in=session_ids, people=None)
        .exclude(kind=Session.Kind.CHANNEL)
        .exclude(messages__person__isnull=False)
    )
    for session in deserted:
        delete_messages(workspace=session.workspace, messages=session.messages.all())
        session.delete()
