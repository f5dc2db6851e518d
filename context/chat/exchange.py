"""Store one turn and its reply, once, however many requests they take."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from context.chat.protocol import UserTurn
from context.result import Context
from conversations.locks import lock_sources
from conversations.models import Message
from conversations.services import (
    NewMessage,
    private_session,
    store_messages,
    update_message,
    withhold_messages,
)
from core.errors import Clash, NotFound
from core.models import Workspace
from core.text import digest
from memory.locks import lock_memos
from memory.models import Memo

RETRY_WINDOW = timedelta(minutes=10)


@dataclass(frozen=True)
class ChatCall:
    workspace: Workspace
    person: str
    session: str
    scope: str
    #: The stored user turn; None if there were no words, or they have since been deleted.
    message: Message | None
    assistant_opens: bool = False


def open_exchange(
    *, workspace: Workspace, person: str, session: str | None, scope: str, turn: UserTurn | None
) -> ChatCall:
    session = session or private_session(workspace=workspace, person=person, scope=scope)
    if turn is None:
        return ChatCall(workspace, person, session, scope, None, assistant_opens=True)
    id = _turn_id(workspace, person, session, scope, turn)
    stored = workspace.messages.filter(session__external_id=session, external_id=id)
    store_messages(
        workspace=workspace,
        session=session,
        scope=scope,
        messages=[NewMessage(turn.text, id, person=person)],
    )
    return ChatCall(workspace, person, session, scope, stored.first())


def resumed(exchange: ChatCall) -> ChatCall:
    """For a tool round that leaves its question with the model's server: the person's last turn."""
    theirs = exchange.workspace.messages.filter(
        session__external_id=exchange.session,
        person__external_id=exchange.person,
        role=Message.Role.USER,
    )
    question = theirs.in_scope(exchange.scope).order_by("at", "pk").last()
    return replace(exchange, message=question, assistant_opens=False)


def store_reply(*, exchange: ChatCall, context: Context, text: str) -> None:
    """A reply to a retry takes the place of the first, since it is the one that the person saw."""
    workspace, question = exchange.workspace, exchange.message
    text = text[: workspace.policy.limits.message_characters]
    id = f"{question.external_id}-reply" if question else uuid.uuid4().hex
    reply = NewMessage(
        text, id, role=Message.Role.ASSISTANT, person=exchange.person, scope=exchange.scope
    )
    # The model takes a while. The person may have left, or been erased, in the meantime.
    with suppress(Clash, NotFound), transaction.atomic():
        if not (text and _still_wanted(exchange)):
            return
        replies = workspace.messages.filter(session__external_id=exchange.session, external_id=id)
        if earlier := replies.first():
            update_message(message=earlier, text=text)
        else:
            store_messages(workspace=workspace, session=exchange.session, messages=[reply])
        if not _still_stands(context):
            withhold_messages(workspace=workspace, ids=replies.values_list("pk", flat=True))


def _still_stands(context: Context) -> bool:
    """False if something in the prompt was taken back while the model was answering with it."""
    shown = [*context.prompt.remembered, *context.prompt.verbatim, context.turn.message]
    memos = {item.pk for item in shown if isinstance(item, Memo)}
    # A deletion holds these locks, so it either shows here or finds the reply.
    if not lock_sources(*(item for item in shown if isinstance(item, Message))):
        return False
    visible = Memo.objects.visible_to(context.turn.readers).filter(pk__in=memos)
    return len(lock_memos(visible)) == len(memos)


def _still_wanted(exchange: ChatCall) -> bool:
    if exchange.assistant_opens:
        return exchange.workspace.people.filter(external_id=exchange.person).exists()
    if exchange.message is None:
        return False
    # Erasure and deletion of the session take this lock too.
    sessions = exchange.workspace.sessions.select_for_update(no_key=True)
    sessions.filter(external_id=exchange.session).first()
    return Message.objects.filter(pk=exchange.message.pk).exists()


def _turn_id(workspace: Workspace, person: str, session: str, scope: str, turn: UserTurn) -> str:
    """A retry gets the id that the turn already has; the same words said later get a new one."""
    prefix = f"turn-{digest(person, scope + turn.fingerprint)[:20]}-"
    theirs = workspace.messages.filter(
        session__external_id=session, person__external_id=person, role=Message.Role.USER
    )
    # Without history, "yes" looks like any other "yes", so only the latest turn can be the same.
    recent = list(theirs.order_by("-at", "-pk")[: 20 if turn.has_history else 1])
    for message in recent:
        fresh = timezone.now() - message.at < RETRY_WINDOW
        if message.external_id.startswith(prefix) and (fresh or turn.in_tool_round):
            return message.external_id
    return prefix + digest(recent[0].external_id if recent else None)[:8]
