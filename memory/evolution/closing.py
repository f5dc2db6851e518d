from django.db import transaction
from django.db.models import Max

from conversations.locks import lock_sources
from conversations.models import Message
from memory import lifecycle
from memory.capture import own_words
from memory.evolution.candidates import claim_of
from memory.evolution.judge import completed
from memory.history import Cause
from memory.locks import lock_memos
from memory.models import Memo
from memory.models.memos import MemoQuerySet

OPEN_ITEMS_CHECKED = 50
LATER_MESSAGES_CHECKED = 100


def close_finished(message: Message) -> None:
    """Close the goals and loops that a message reports done, whether or not it yields a memo."""
    open_items = (
        _open_items()
        .in_scope(message.scope)
        .filter(person=message.person, last_reinforced_at__lte=message.at)
        .exclude(reinforcements__message=message)
        .order_by("-last_reinforced_at")[:OPEN_ITEMS_CHECKED]
    )
    _close(message, list(open_items))


def close_if_overtaken(memo: Memo) -> None:
    """The message that reports it done may have been read first, by another worker or import."""
    if not (item := _open_items().filter(pk=memo.pk).first()):
        return
    later = (
        Message.objects.filter(person=item.person_id, role=Message.Role.USER, withheld=False)
        .filter(at__gte=item.last_reinforced_at)
        .exclude(reinforcements__memo=item)
        .select_related("audience")
        .order_by("at", "pk")
    )
    if item.scope:
        later = later.in_scope(item.scope)
    # Messages of one instant were said in the order in which they were stored.
    if last := item.reinforcements.aggregate(last=Max("message"))["last"]:
        later = later.exclude(at=item.last_reinforced_at, pk__lt=last)
    for message in later[:LATER_MESSAGES_CHECKED]:
        if _close(message, [item]):
            return


def _open_items() -> MemoQuerySet:
    items = Memo.objects.filter(state=Memo.State.ACTIVE, held_until=None, pinned=False)
    return items.select_related("audience")


def _close(message: Message, open_items: list[Memo]) -> bool:
    memos = [memo for memo in open_items if message.audience.covers(memo.audience)]
    if not memos or not (done := completed(own_words(message.text), list(map(claim_of, memos)))):
        return False
    with transaction.atomic():
        if lock_sources(message):
            for memo in lock_memos(Memo.objects.filter(pk__in=[memos[i].pk for i in done])):
                cause = Cause("A message said that it is over.", message=message)
                lifecycle.close_by_conversation(memo, message.at, cause)
    return True
