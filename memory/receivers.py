from typing import Any

from django.dispatch import receiver

from conversations import signals
from conversations.models import Message, Person, Session
from core.models import Workspace
from memory.jobs import capture_messages
from memory.models import Capture
from memory.search import receivers  # noqa: F401
from memory.subscriptions import subscribe_thread
from memory.withdrawal import withdraw_messages, withdraw_person


@receiver(signals.messages_stored)
def queue_capture(workspace: Workspace, messages: list[Message], priority: int, **_: Any) -> None:
    ids = [message.pk for message in messages if message.role == Message.Role.USER]
    capture_messages.enqueue(workspace.pk, ids, priority=priority)


@receiver(signals.reactions_changed)
def reconsider_message(message: Message, **_: Any) -> None:
    """In a channel, reactions may show that a message we passed over is worth keeping."""
    in_channel = message.session and message.session.kind == Session.Kind.CHANNEL
    if in_channel and not message.reinforcements.exists():
        Capture.objects.filter(message=message).delete()
        capture_messages.enqueue(message.workspace_id, [message.pk])


@receiver(signals.thread_started)
def watch_thread(session: Session, **_: Any) -> None:
    subscribe_thread(session)


@receiver(signals.messages_withdrawn)
def forget_messages(workspace: Workspace, message_ids: list[int], **_: Any) -> None:
    withdraw_messages(workspace, message_ids)


@receiver(signals.person_erasing)
def forget_person(person: Person, **_: Any) -> None:
    withdraw_person(person)
