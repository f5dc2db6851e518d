"""From one message to its memos. Every step is safe to run again."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from conversations.locks import lock_sources
from conversations.models import Message
from conversations.models.messages import MessageQuerySet
from memory.capture import Statement, extract
from memory.evolution import Said, evolve, follow_thread
from memory.evolution.changes.apply import apply_findings
from memory.evolution.changes.findings import Outcome, only_denies
from memory.evolution.changes.follow import catch_up, changeable_by, find_changes, newest_memo
from memory.evolution.changes.passages import leaned_on, passages_in
from memory.exchange import Exchange, exchange_of
from memory.forgetting.requests import RequestToForget, request_in
from memory.models import Capture, Memo

#: A request to forget waits for this many of its speaker's earlier messages.
AWAITED = 50


def uncaptured() -> MessageQuerySet:
    """Only people's own words make memos, which keeps recalled ones from feeding back in."""
    messages = Message.objects.filter(role=Message.Role.USER, withheld=False, capture=None)
    return messages.select_related("workspace", "session", "person", "audience")


def uncompared() -> MessageQuerySet:
    messages = Message.objects.filter(withheld=False, capture__compared=False)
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
    exchange = exchange_of(message)
    if (request := _request_to_forget(exchange)) is None:
        _remember(exchange)
        return
    # What is to be forgotten may still be waiting, or be in another worker's hands.
    waiting = uncaptured().filter(person=message.person_id, at__lte=message.at, pk__lt=message.pk)
    for earlier in map(exchange_of, reversed(waiting.order_by("-at", "-pk")[:AWAITED])):
        if not _request_to_forget(earlier):
            _remember(earlier)
    # The services queue this module's jobs, so they cannot be imported with it.
    from memory.forgetting.obey import obey, own_memos

    meant = request.memos_among(own_memos(message))
    statements = extract(message.workspace, exchange.utterance)
    _store(exchange, [s for s in statements if request.spares(s.text, meant)])
    obey(request, message)
    _mark_captured(message)


def _request_to_forget(exchange: Exchange) -> RequestToForget | None:
    if not exchange.message.workspace.policy.memos.forget_on_request:
        return None
    return request_in(passages_in(exchange), leaned_on(exchange))


def _remember(exchange: Exchange) -> None:
    message = exchange.message
    memos, newest = changeable_by(message), newest_memo(message)
    findings = find_changes(exchange, memos) if newest else []
    changed = [finding.pair.memo for finding in findings]
    made = []
    if not (
        message.session and message.session.is_thread and follow_thread(message, changed=changed)
    ):
        statements = extract(message.workspace, exchange.utterance)
        made = _store(exchange, [s for s in statements if not only_denies(s.text, findings)])
    made += apply_findings(message, findings)
    _mark_captured(message)
    # Whoever made a memo meanwhile may have looked for later messages before this one was marked.
    if newest_memo(message) > newest:
        meanwhile = memos.filter(pk__gt=newest).exclude(pk__in=[memo.pk for memo in made])
        if meanwhile.exists():
            made += apply_findings(message, find_changes(exchange, meanwhile, local=True))
    catch_up(made)


def _store(exchange: Exchange, statements: Iterable[Statement]) -> list[Memo]:
    message = exchange.message
    decisions = (
        evolve(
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
        for statement in statements
    )
    return [decision.memo for decision in decisions if decision.memo]


@transaction.atomic
def _mark_captured(message: Message) -> None:
    if lock_sources(message):
        Capture.objects.bulk_create(
            [Capture(message=message, compared=True)],
            update_conflicts=True,
            update_fields=["compared"],
            unique_fields=["message"],
        )


def link_message(message: Message) -> None:
    """For one that was captured without being compared. It can only add links."""
    findings = find_changes(exchange_of(message), changeable_by(message), local=True)
    apply_findings(message, [replace(finding, outcome=Outcome.LINK) for finding in findings])
    _mark_captured(message)
