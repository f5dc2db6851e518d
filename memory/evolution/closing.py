from django.db import transaction

from conversations.locks import lock_sources
from conversations.models import Message
from memory import lifecycle
from memory.evolution.candidates import claim_of
from memory.evolution.judge import completed
from memory.history import Cause
from memory.locks import lock_memos
from memory.models import Memo

OPEN_ITEMS_CHECKED = 50


def close_finished(message: Message) -> None:
    """Close the goals and loops that a message reports done, whether or not it yields a memo."""
    open_items = (
        Memo.objects.filter(person=message.person, state=Memo.State.ACTIVE, held_until=None)
        .filter(pinned=False, last_reinforced_at__lte=message.at)
        .exclude(reinforcements__message=message)
        .select_related("audience")
        .order_by("-last_reinforced_at")[:OPEN_ITEMS_CHECKED]
    )
    memos = [memo for memo in open_items if message.audience.covers(memo.audience)]
    if not memos or not (done := completed(message.text, [claim_of(memo) for memo in memos])):
        return
    with transaction.atomic():
        if lock_sources(message):
            for memo in lock_memos(Memo.objects.filter(pk__in=[memos[i].pk for i in done])):
                cause = Cause("A message said that it is over.", message=message)
                lifecycle.close_by_conversation(memo, message.at, cause)
