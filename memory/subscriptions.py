"""A memo watches the thread it came from and those that branch from any of its anchors."""

from conversations.models import Message, Session
from memory.models import Memo, Reinforcement, ThreadSubscription


def subscribe_memo(memo: Memo, anchor: Message) -> None:
    threads = list(anchor.threads.values_list("pk", flat=True))
    if anchor.session and anchor.session.branched_from_id:
        threads.append(anchor.session.pk)
    _subscribe([(memo.pk, thread) for thread in threads])


def subscribe_thread(thread: Session) -> None:
    if thread.branched_from_id:
        anchors = Reinforcement.objects.filter(message=thread.branched_from_id)
        _subscribe([(memo, thread.pk) for memo in anchors.values_list("memo", flat=True)])


def prune_subscriptions(memo: Memo) -> None:
    """After it has lost anchors."""
    messages = Message.objects.filter(reinforcements__memo=memo)
    stale = memo.subscriptions.exclude(thread__branched_from__in=messages)
    stale.exclude(thread__messages__in=messages).delete()


def _subscribe(pairs: list[tuple[int, int]]) -> None:
    ThreadSubscription.objects.bulk_create(
        [ThreadSubscription(memo_id=memo, thread_id=thread) for memo, thread in pairs],
        ignore_conflicts=True,
    )
