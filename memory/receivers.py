from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from conversations import signals
from conversations.models import Audience, Message, Person, Session
from conversations.models.messages import ANSWERING
from core.jobs import Priority
from core.models import Workspace
from core.policy import Policy
from core.signals import policy_changed
from memory.jobs import capture_messages, decay_memos, link_echoes
from memory.models import Capture, Reinforcement
from memory.search import receivers  # noqa: F401
from memory.subscriptions import subscribe_thread
from memory.withdrawal import (
    withdraw_for_change,
    withdraw_messages,
    withdraw_person,
    withdraw_some_of_person,
)

JUST_NOW = timedelta(seconds=2)


@receiver(signals.messages_stored)
def queue_capture(workspace: Workspace, messages: list[Message], priority: int, **_: Any) -> None:
    sizes = {m.pk: len(m.text) for m in messages if m.role == Message.Role.USER}
    capture_messages.enqueue(workspace.pk, sizes.keys(), priority=priority, sizes=sizes)


@receiver(signals.messages_stored)
def queue_late_echoes(
    workspace: Workspace, messages: list[Message], priority: int, **_: Any
) -> None:
    """An answer may repeat what is outdated: if it is backdated or edited, or if its readers have
    the message and not the memo that says so."""
    if not (answers := [message for message in messages if message.role in ANSWERING]):
        return
    past = timezone.now() - JUST_NOW
    late = [answer.at for answer in answers if answer.at < past or answer.revision]
    repeatable = Q()
    for audience in {answer.audience for answer in answers}:
        seen = Audience.objects.including(workspace.pk, audience.people)
        repeatable |= Q(message__audience__in=seen) & ~Q(memo__audience__in=seen)
        if late:
            repeatable |= Q(memo__audience__in=seen, since__gte=min(late))
    outdated = Reinforcement.objects.outdated().filter(repeatable, memo__workspace=workspace)
    link_echoes.enqueue(workspace.pk, outdated.values_list("memo", flat=True), priority=priority)


@receiver(signals.reactions_changed)
def reconsider_message(message: Message, **_: Any) -> None:
    """In a channel, reactions may show that a message we passed over is worth keeping."""
    in_channel = message.session and message.session.kind == Session.Kind.CHANNEL
    if in_channel and not message.reinforcements.exists():
        Capture.objects.filter(message=message).delete()
        capture_messages.enqueue(message.workspace_id, [message.pk])


@receiver(policy_changed)
def decay_by_new_policy(workspace: Workspace, before: Policy, **_: Any) -> None:
    if workspace.policy.memos != before.memos:
        decay_memos.enqueue(workspace.pk, [workspace.pk], priority=Priority.BULK)


@receiver(signals.thread_started)
def watch_thread(session: Session, **_: Any) -> None:
    subscribe_thread(session)


@receiver(signals.messages_withdrawn)
def forget_messages(
    workspace: Workspace, message_ids: list[int], becomes: Message | None = None, **details: Any
) -> None:
    if becomes:
        withdraw_for_change(becomes)
    else:
        withdraw_messages(workspace, message_ids, among=details["among"])


@receiver(signals.erasure_advancing)
def forget_some_of_person(person: Person, **_: Any) -> bool:
    return withdraw_some_of_person(person)


@receiver(signals.person_erasing)
def forget_person(person: Person, **_: Any) -> None:
    withdraw_person(person)
