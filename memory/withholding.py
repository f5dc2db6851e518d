"""When words are taken back, find the assistant's answers to them and its echoes of them."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from django.db.models import QuerySet

from conversations.models import Audience, Message
from core.language.sentences import split_sentences
from memory.echoes import Original, Sources, echoes_of, possibly_echoed, quotations_of
from memory.models import Memo, MessagePosting, Reinforcement

#: Each costs a query, and the caller is waiting. Memos are followed however many there are.
MOST_SENTENCES = 100


def repeats_of_memo(memo: Memo) -> set[int]:
    """In any wording that it has had."""
    original = Original.of(memo)
    wordings = {memo.text}.union(*(row.wordings for row in memo.reinforcements.all()))
    return {pk for text in wordings for pk in echoes_of(replace(original, text=text))}


def repeats_of_statements(statements: QuerySet[Reinforcement], sources: Sources = ()) -> set[int]:
    rows = statements.select_related("memo__audience", "memo__person")
    wordings = {(row.memo, text) for row in rows for text in row.wordings}
    originals = [replace(Original.of(memo, sources), text=text) for memo, text in wordings]
    return {pk for original in possibly_echoed(originals) for pk in echoes_of(original)}


def repeats_of_messages(ids: Collection[int], among: QuerySet[Message] | None = None) -> set[int]:
    """`among` is all that are being taken back, if these are only some."""
    found = set(Message.objects.answering(ids).values_list("pk", flat=True))
    statements = Reinforcement.objects.filter(message__in=ids)
    sources = ids if among is None else among.values("pk")
    found |= repeats_of_statements(statements, sources)
    spoken = Message.objects.filter(pk__in=ids, role=Message.Role.USER).select_related("audience")
    sentences = (
        Original(sentence, message.audience, message.at, sources=sources)
        for message in spoken.order_by("-pk")[:MOST_SENTENCES]
        for sentence in split_sentences(message.text)
    )
    for sentence in possibly_echoed(list(islice(sentences, MOST_SENTENCES)), whole=True):
        found |= quotations_of(sentence)
    return found.difference(ids)


def holding_any(ids: Collection[int], words: Collection[str]) -> set[int]:
    postings = MessagePosting.objects.filter(message__in=ids, term__in=words)
    return set(postings.values_list("message", flat=True))


def seen_beyond(ids: Collection[int], audience: Audience) -> set[int]:
    """Those with a reader who is not in this audience."""
    messages = Message.objects.filter(pk__in=ids).select_related("audience").only("audience")
    return {message.pk for message in messages if not audience.covers(message.audience)}
