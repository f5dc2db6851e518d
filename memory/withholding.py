"""When words are taken back, find the assistant's answers to them and its echoes of them."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from conversations.models import Audience, Message
from core.language.sentences import split_sentences
from memory.echoes import Original, echoes_of, quotations_of
from memory.models import Memo, MessagePosting, Reinforcement

#: Each costs a query, and the caller is waiting. Memos are followed however many there are.
MOST_SENTENCES = 100


def repeats_of_memo(memo: Memo) -> set[int]:
    """In any wording that it has had."""
    original = Original.of(memo)
    wordings = {memo.text}.union(*(row.wordings for row in memo.reinforcements.all()))
    return {pk for text in wordings for pk in echoes_of(replace(original, text=text))}


def repeats_of_messages(ids: Collection[int]) -> set[int]:
    found = set(Message.objects.answering(ids).values_list("pk", flat=True))
    statements = Reinforcement.objects.filter(message__in=ids)
    rows = statements.select_related("memo__audience", "memo__person")
    for memo, text in {(row.memo, text) for row in rows for text in row.wordings}:
        found |= echoes_of(replace(Original.of(memo, sources=ids), text=text))
    spoken = Message.objects.filter(pk__in=ids, role=Message.Role.USER).select_related("audience")
    sentences = (
        Original(sentence, message.audience, message.at)
        for message in spoken.order_by("-pk")[:MOST_SENTENCES]
        for sentence in split_sentences(message.text)
    )
    for sentence in islice(sentences, MOST_SENTENCES):
        found |= quotations_of(sentence)
    return found.difference(ids)


def holding_any(ids: Collection[int], words: Collection[str]) -> set[int]:
    postings = MessagePosting.objects.filter(message__in=ids, term__in=words)
    return set(postings.values_list("message", flat=True))


def seen_beyond(ids: Collection[int], audience: Audience) -> set[int]:
    """Those with a reader who is not in this audience."""
    messages = Message.objects.filter(pk__in=ids).select_related("audience").only("audience")
    return {message.pk for message in messages if not audience.covers(message.audience)}
