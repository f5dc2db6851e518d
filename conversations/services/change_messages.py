"""Edit, share, move and delete messages, and withdraw what was derived from them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from conversations import signals
from conversations.models import Message, MessageTombstone, Session
from conversations.services.lanes import Lanes
from core.errors import Clash, Invalid, NotFound
from core.jobs import Priority
from core.models import Workspace

DELETE_BATCH = 200


@transaction.atomic
def update_message(
    *,
    message: Message,
    text: str | None = None,
    shared: bool | None = None,
    reactions: dict[str, int] | None = None,
) -> Message:
    message = _locked(message)
    new_text = text not in (None, message.text)
    new_lane = shared not in (None, message.shared)
    if new_text or new_lane:
        message.text = text or message.text
        if new_lane:
            _change_lane(message)
        _withdraw(message.workspace, [message.pk], becomes=message)
        _republish(message)
    if reactions not in (None, message.reactions):
        message.reactions = reactions
        message.save(update_fields=["reactions"])
        signals.reactions_changed.send(Message, message=message)
    return message


@transaction.atomic
def attach_message(*, message: Message, session: Session) -> Message:
    """Move a message that has no session into one. It stays private to its person."""
    message = _locked(message)
    assert message.person
    if not Lanes(message.workspace, session).admits(message.person):
        raise Clash("session", f"{message.person.external_id!r} is not in this session.")
    if session.messages.filter(external_id=message.external_id).exists():
        raise Clash("session", f"It already has a message {message.external_id!r}.")
    # A retry of the request that stored it must not make a second copy.
    _bury(message.workspace, Message.objects.filter(pk=message.pk))
    message.session, message.shared = session, False
    _republish(message)
    return message


def delete_in_batches(*, workspace: Workspace, messages: QuerySet[Message]) -> None:
    """Each batch commits by itself, so no lock is held for long. Some may arrive meanwhile."""
    # Answers go first: they are known by their questions, and need not be searched for echoes.
    rows = messages.order_by("pk").values_list("pk", flat=True)
    for ids in (rows.exclude(role=Message.Role.USER), rows.filter(role=Message.Role.USER)):
        for start in range(0, len(ids), DELETE_BATCH):
            batch = Message.objects.filter(pk__in=ids[start : start + DELETE_BATCH])
            delete_messages(workspace=workspace, messages=batch, among=messages)


@transaction.atomic
def delete_messages(
    *, workspace: Workspace, messages: QuerySet[Message], among: QuerySet[Message] | None = None
) -> None:
    """`among` is all that are going, if these are only some."""
    among = messages if among is None else among
    locked = messages.select_for_update(of=["self"]).order_by("pk")
    ids = list(locked.values_list("pk", flat=True))
    for start in range(0, len(ids), DELETE_BATCH):
        batch = ids[start : start + DELETE_BATCH]
        rows = Message.objects.filter(pk__in=batch)
        _withdraw(workspace, batch, among=among)
        _bury(workspace, rows)
        rows.only("pk").delete()


@transaction.atomic
def withhold_messages(*, workspace: Workspace, ids: Iterable[int]) -> None:
    """Keep them in their transcript, and out of every search, summary and prompt."""
    if message_ids := sorted(ids):
        Message.objects.filter(pk__in=message_ids).update(withheld=True)
        signals.messages_withheld.send(Message, workspace=workspace, message_ids=message_ids)


@contextmanager
def released(message: Message) -> Iterator[None]:
    """Let a withheld message be a source for one transaction. No other sees it released."""
    row = Message.objects.filter(pk=message.pk)
    with transaction.atomic():
        was_withheld = row.filter(withheld=True).update(withheld=False)
        yield
        if was_withheld:
            row.update(withheld=True)


def _locked(message: Message) -> Message:
    """Jobs take this lock before they commit, so none can add to what we are about to remove."""
    if row := Message.objects.select_for_update(no_key=True).filter(pk=message.pk).first():
        return row
    raise NotFound("message", f"There is no message {message.external_id!r}.")


def _change_lane(message: Message) -> None:
    message.shared = not message.shared
    if not message.session or message.session.kind != Session.Kind.PARTNER:
        raise Invalid("shared", "Only messages of a partner session are shared or unshared.")
    if message.person is None:
        raise Invalid("shared", "It addresses nobody, so it has no private lane to return to.")
    lanes = Lanes(message.workspace, message.session)
    message.audience = lanes.audience(message.person, shared=message.shared)


def _withdraw(workspace: Workspace, ids: list[int], **details: object) -> None:
    signals.messages_withdrawn.send(Message, workspace=workspace, message_ids=ids, **details)


def _republish(message: Message) -> None:
    message.revision += 1
    message.save()
    signals.messages_stored.send(
        Message, workspace=message.workspace, messages=[message], priority=Priority.LIVE
    )


def _bury(workspace: Workspace, messages: QuerySet[Message]) -> None:
    names = messages.values_list("session__external_id", "person__external_id", "external_id")
    MessageTombstone.objects.bulk_create(
        [MessageTombstone(workspace=workspace, key=MessageTombstone.key_for(*n)) for n in names],
        ignore_conflicts=True,
    )
