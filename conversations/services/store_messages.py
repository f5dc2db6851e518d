import uuid
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from conversations import signals
from conversations.models import Message, MessageTombstone, Person, Session
from conversations.models.messages import ANSWERING
from conversations.services.lanes import Lanes
from conversations.services.people import ensure_people, note_utc_offset
from conversations.services.sessions import create_session
from core import disk
from core.errors import Clash, Invalid
from core.jobs import Priority
from core.jobs.kinds import priority_for
from core.models import Workspace
from core.text import digest

# A request with more messages than this, or with several old ones, is loading history.
LIVE_BATCH, LIVE_OLD_MESSAGES, OLD = 20, 4, timedelta(hours=1)


@dataclass(frozen=True)
class NewMessage:
    text: str
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    role: str = Message.Role.USER
    person: str | None = None
    scope: str = ""
    name: str = ""
    tool_calls: list[dict[str, Any]] = field(default_factory=list)
    tool_call_id: str = ""
    at: datetime | None = None
    shared: bool = False
    emotion: dict[str, Any] | None = None
    reactions: dict[str, int] = field(default_factory=dict)
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Stored:
    created: list[Message]
    priority: Priority


@transaction.atomic
def store_messages(
    *,
    workspace: Workspace,
    session: str | None,
    messages: Sequence[NewMessage],
    scope: str = "",
    priority: Priority | None = None,
) -> Stored:
    """Store all of them or none. Those already stored, or stored and deleted, are passed over.

    `scope` is for those that have none of their own, and for the session if this starts it.
    """
    disk.require_room()
    messages = [replace(message, scope=message.scope or scope) for message in messages]
    if priority is None:
        priority = _priority_of(messages)
    # The lock comes first: a deletion that held it has left its tombstones by the time we look.
    row = _lock_session(workspace, session) if session else None
    if not session:
        _lock_people(workspace, messages)
    fresh = _not_deleted(workspace, session, messages)
    if not fresh:
        return Stored([], priority)
    names = {message.person for message in fresh.values() if message.person}
    people = ensure_people(workspace=workspace, ids=names)
    if not session:
        _lock_people(workspace, messages)
    elif row is None:
        row = _start_chat(workspace, session, names, scope)
    created = Message.objects.bulk_create(_unseen(workspace, row, fresh, people), batch_size=500)
    if created:
        _note_offsets(fresh.values(), people)
        _withhold_late_answers(created)
        signals.messages_stored.send(
            Message, workspace=workspace, messages=created, priority=priority
        )
    return Stored(created, priority)


def _note_offsets(messages: Iterable[NewMessage], people: dict[str, Person]) -> None:
    times = {m.person: m.at for m in messages if m.person and m.at and m.role == Message.Role.USER}
    for name, at in times.items():
        note_utc_offset(person=people[name], at=at)


def _withhold_late_answers(created: list[Message]) -> None:
    """An answer to what has just been forgotten is likely to repeat it."""
    answers = {row.pk: row for row in created if row.role in ANSWERING and row.session_id}
    questions = Message.objects.filter(pk=OuterRef("question"), withheld=True)
    late = Message.objects.filter(pk__in=answers).with_question().filter(Exists(questions))
    ids = list(late.values_list("pk", flat=True))
    Message.objects.filter(pk__in=ids).update(withheld=True)
    for pk in ids:
        answers[pk].withheld = True


def _priority_of(messages: Sequence[NewMessage]) -> Priority:
    recent = timezone.now() - OLD
    old = sum(1 for message in messages if message.at and message.at < recent)
    is_live = len(messages) <= LIVE_BATCH and old <= LIVE_OLD_MESSAGES
    return priority_for(sum(len(m.text) for m in messages)) if is_live else Priority.BULK


def _lock_session(workspace: Workspace, id: str) -> Session | None:
    return workspace.sessions.select_for_update(no_key=True).filter(external_id=id).first()


def _lock_people(workspace: Workspace, messages: Sequence[NewMessage]) -> None:
    people = workspace.people.filter(external_id__in={m.person for m in messages if m.person})
    list(people.select_for_update(no_key=True).order_by("pk").values_list("pk"))


def _not_deleted(
    workspace: Workspace, session: str | None, messages: Sequence[NewMessage]
) -> dict[int, NewMessage]:
    """Keyed by their place in the request, which errors name."""
    keys = [MessageTombstone.key_for(session, m.person, m.id) for m in messages]
    tombstones = MessageTombstone.objects.filter(workspace=workspace, key__in=keys)
    deleted = set(tombstones.values_list("key", flat=True))
    return {index: message for index, message in enumerate(messages) if keys[index] not in deleted}


def _start_chat(workspace: Workspace, id: str, names: set[str], scope: str) -> Session | None:
    if len(names) != 1:
        raise Invalid(
            "session",
            f"Session {id!r} is unknown, and is created for you only if the request names exactly "
            "one person. Create it with POST /sessions/.",
        )
    # If another request has just created it, its people decide who may write.
    with suppress(Clash):
        create_session(workspace=workspace, id=id, people=list(names), scope=scope)
    return _lock_session(workspace, id)


def _unseen(
    workspace: Workspace,
    session: Session | None,
    messages: dict[int, NewMessage],
    people: dict[str, Person],
) -> list[Message]:
    lanes, now = Lanes(workspace, session), timezone.now()
    stored = Message.objects.filter(
        session=session, external_id__in=[message.id for message in messages.values()]
    )
    if session is None:
        stored = stored.filter(person__in=people.values())
    seen = {_slot(row): row for row in stored}
    unseen = []
    for index, new in messages.items():
        row = _draft(workspace, session, new, people.get(new.person or ""), now)
        if earlier := seen.get(_slot(row)):
            _check_same(earlier, row, new, f"messages[{index}].id")
            continue
        _address(row, lanes, f"messages[{index}].person")
        seen[_slot(row)] = row
        unseen.append(row)
    return unseen


def _slot(message: Message) -> tuple[int | None, str]:
    return message.session_id or message.person_id, message.external_id


def _draft(
    workspace: Workspace,
    session: Session | None,
    new: NewMessage,
    person: Person | None,
    now: datetime,
) -> Message:
    return Message(
        workspace=workspace,
        session=session,
        external_id=new.id,
        role=new.role,
        person=person,
        scope=new.scope or (session.scope if session else ""),
        name=new.name,
        text=new.text,
        tool_calls=new.tool_calls,
        tool_call_id=new.tool_call_id,
        at=new.at or now,
        shared=new.shared,
        emotion=new.emotion,
        reactions=new.reactions,
        metadata=new.metadata,
        fingerprint=digest(new.role, new.person, new.text, new.shared, new.emotion, new.metadata),
    )


def _check_same(stored: Message, sent: Message, new: NewMessage, field: str) -> None:
    """A retry matches the message as it was first sent, or as it has since been edited."""
    content = ("role", "text", "shared", "emotion", "metadata")
    as_edited = all(getattr(stored, name) == getattr(sent, name) for name in content)
    as_edited &= sent.person_id in (None, stored.person_id)
    same_place = new.at in (None, stored.at) and new.scope in ("", stored.scope)
    if not (same_place and (as_edited or stored.fingerprint == sent.fingerprint)):
        raise Clash(field, f"Message {new.id!r} exists with other content.")


def _address(message: Message, lanes: Lanes, field: str) -> None:
    if message.person is None and len(lanes.members) == 1:
        message.person = lanes.members[0]
    if message.person is None:
        if message.role == Message.Role.USER:
            raise Invalid(field, "Name the person who said it.")
        if lanes.is_private(shared=message.shared):
            raise Invalid(field, "Name the person whom it addresses.")
    elif not lanes.admits(message.person):
        raise Clash(field, f"{message.person.external_id!r} is not in this session.")
    message.audience = lanes.audience(message.person, shared=message.shared)
