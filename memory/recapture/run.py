"""Carry out a request to recapture."""

from collections.abc import Callable
from dataclasses import replace

from django.db import transaction

from conversations.locks import lock_sources
from conversations.models import Message
from conversations.services import released
from core.text import digest
from memory.capture import Statement, Utterance, extract
from memory.capture.local.engine import MAX_SENTENCES
from memory.capture.prose import sentences
from memory.evolution import Said, evolve
from memory.evolution.changes.follow import catch_up, close_finished
from memory.exchange import Exchange, exchange_of
from memory.models import Capture, Recapture
from memory.recapture.sifting import Sieve, quotes, unaccounted


def recapture(message_id: int, *, capture: Callable[[list[int]], None]) -> None:
    """`capture` queues its replies, which may have been read while it had no memos."""
    requests = Recapture.objects.filter(message=message_id).select_related("message")
    while request := requests.first():
        message = request.message
        exchange = exchange_of(message)
        statements = _surviving(request, exchange.utterance)
        with transaction.atomic():
            # The earlier messages first, in the order that their withdrawal locks them.
            if exchange.earlier and not lock_sources(*exchange.earlier):
                continue
            with released(message):
                if lock_sources(message) and _take(request):
                    _store(exchange, statements)
                    capture(_reopen_replies(message))


def _surviving(request: Recapture, utterance: Utterance) -> list[Statement]:
    workspace = request.message.workspace
    statements = extract(workspace, utterance)
    if not statements:
        return []
    earlier = replace(utterance, text=request.earlier_text)
    said = [s.text for s in (statements if earlier == utterance else extract(workspace, earlier))]
    exact = [s.text for s in statements] + said
    kept = [*request.kept, *(text for text in exact if digest(text) in request.kept_digests)]
    # An engine may not find today what it found then, so whole sentences are counted too.
    whole = sentences(earlier.text, in_channel=earlier.session_kind == "channel")[:MAX_SENTENCES]
    gone = [*request.deleted, *unaccounted(said, kept), *unaccounted(whole, kept)]
    # A long statement may hold a deleted one and yet be unlike it.
    texts = [s.text for s in statements if not any(quotes(s.text, d) for d in request.deleted)]
    admitted = Sieve(kept, gone).admitted(texts)
    return [statement for statement in statements if statement.text in admitted]


def _take(request: Recapture) -> bool:
    """False if more was withdrawn or deleted while the message was being read."""
    unchanged = Recapture.objects.filter(
        pk=request.pk, kept=request.kept, kept_digests=request.kept_digests, deleted=request.deleted
    )
    return bool(unchanged.delete()[0])


def _store(exchange: Exchange, statements: list[Statement]) -> None:
    message = exchange.message
    for statement in statements:
        said = Said(
            workspace=message.workspace,
            statement=statement,
            person=message.person,
            audience=message.audience,
            at=message.at,
            message=message,
            leans_on=exchange.leaned_on(statement),
        )
        # The message is locked throughout, which is no time to wait for an LLM.
        if memo := evolve(said, local=True).memo:
            catch_up([memo])
    close_finished(exchange)
    Capture.objects.bulk_create([Capture(message=message, compared=True)], ignore_conflicts=True)


def _reopen_replies(message: Message) -> list[int]:
    replies = Message.objects.filter(session__branched_from=message, reinforcements=None)
    ids = list(replies.values_list("pk", flat=True))
    Capture.objects.filter(message__in=ids).delete()
    return ids
