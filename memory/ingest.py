"""From one message to its memos. Every step is safe to run again."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from conversations.locks import lock_sources
from conversations.models import Message
from conversations.models.messages import MessageQuerySet
from memory.capture import extract
from memory.evolution import Said, close_finished, close_if_overtaken, evolve, follow_thread
from memory.exchange import exchange_of
from memory.models import Capture


def uncaptured() -> MessageQuerySet:
    """Only people's own words make memos, which keeps recalled ones from feeding back in."""
    messages = Message.objects.filter(role=Message.Role.USER, withheld=False, capture=None)
    return messages.select_related("workspace", "session", "person", "audience")


def capture_message(message: Message, *, troubled: Iterable[int] = ()) -> None:
    """`troubled` are messages whose own jobs are failing, which a reply must not wait for."""
    for earlier in _thread_before(message).exclude(pk__in=troubled):
        if earlier.session_id == message.session_id:
            _capture(earlier)
        else:
            capture_message(earlier, troubled=troubled)
    _capture(message)


def _thread_before(message: Message) -> QuerySet[Message]:
    """A reply is read after what it replies to, even when another worker has yet to get there."""
    if not (message.session and (root := message.session.branched_from_id)):
        return Message.objects.none()
    return (uncaptured().filter(pk=root) | uncaptured().before(message)).order_by("at", "pk")


def _capture(message: Message) -> None:
    close_finished(message)
    if message.session and message.session.branched_from_id and follow_thread(message):
        return
    exchange = exchange_of(message)
    for statement in extract(message.workspace, exchange.utterance):
        decision = evolve(
            Said(
                workspace=message.workspace,
                statement=statement,
                person=message.person,
                audience=message.audience,
                at=message.at,
                message=message,
                leans_on=exchange.leaned_on(statement),
            )
        )
        if decision.memo and decision.memo.state:
            close_if_overtaken(decision.memo)
    with transaction.atomic():
        if lock_sources(message):
            Capture.objects.bulk_create([Capture(message=message)], ignore_conflicts=True)
