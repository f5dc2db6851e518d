from typing import Any

from django.dispatch import receiver

from conversations import signals
from conversations.jobs import queue_summaries
from conversations.models import Message, Person, SessionThemes, Summary
from core.jobs import Priority
from core.models import Workspace


@receiver(signals.messages_stored)
def summarise_later(workspace: Workspace, messages: list[Message], priority: int, **_: Any) -> None:
    queue_summaries(workspace, {message.session_id for message in messages}, priority)


@receiver([signals.messages_withdrawn, signals.messages_withheld])
def withdraw_summaries(workspace: Workspace, message_ids: list[int], **_: Any) -> None:
    Summary.objects.filter(sources__in=message_ids).delete()
    SessionThemes.objects.filter(sources__in=message_ids).delete()
    sessions = Message.objects.filter(pk__in=message_ids).values_list("session", flat=True)
    queue_summaries(workspace, sessions.distinct(), Priority.LIVE)


@receiver(signals.person_erasing)
def drop_private_lanes(person: Person, **_: Any) -> None:
    Summary.objects.filter(audience__people=[person.pk]).delete()
    SessionThemes.objects.filter(audience__people=[person.pk]).delete()
