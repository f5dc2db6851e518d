"""From one message to its memos. Every step is safe to run again."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from conversations.locks import lock_sources
from conversations.models import Audience, Message
from conversations.models.messages import MessageQuerySet
from memory.capture import Turn, Utterance, extract
from memory.evolution import Said, close_finished, close_if_overtaken, evolve, follow_thread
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
    previous = previous_turn(message)
    for statement in extract(message.workspace, utterance_of(message, previous)):
        decision = evolve(
            Said(
                workspace=message.workspace,
                statement=statement,
                person=message.person,
                audience=message.audience,
                at=message.at,
                message=message,
                leans_on=(previous,) if previous and statement.uses_previous else (),
            )
        )
        if decision.memo and decision.memo.state:
            close_if_overtaken(decision.memo)
    with transaction.atomic():
        if lock_sources(message):
            Capture.objects.bulk_create([Capture(message=message)], ignore_conflicts=True)


def previous_turn(message: Message) -> Message | None:
    """The last turn that this message's whole audience may see, since a memo may reuse it."""
    audiences = Audience.objects.including(message.workspace_id, message.audience.people)
    turns = Message.objects.before(message).filter(audience__in=audiences)
    previous = (
        turns.select_related("person").order_by("at", "pk").last() if message.session_id else None
    )
    return previous if previous and not previous.withheld else None


def utterance_of(message: Message, previous: Message | None) -> Utterance:
    assert message.person
    # A yes to a question that was put to someone else says nothing about the speaker.
    if previous and previous.role != Message.Role.USER:
        previous = previous if previous.person_id in (None, message.person_id) else None
    return Utterance(
        text=message.text,
        at=message.at.astimezone(message.person.zone),
        speaker=message.person.name,
        session_kind=message.session.kind if message.session else "chat",
        previous=_turn(previous) if previous else None,
        reactions=sum(message.reactions.values()),
    )


def _turn(message: Message) -> Turn:
    speaker = message.person.name if message.person and message.role == Message.Role.USER else ""
    return Turn(message.role, message.text, speaker)
