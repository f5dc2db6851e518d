"""When words are taken back, withhold the assistant's answers to them and its echoes of them."""

from collections.abc import Collection

from conversations.models import Message
from core.language.sentences import split_sentences
from memory.echoes import Original, echoes_of, quotations_of
from memory.models import Memo

#: Each costs a query, and the caller is waiting. Memos are followed however many there are.
MOST_SENTENCES = 100


def repeats_of_memo(memo: Memo) -> set[int]:
    return echoes_of(Original.of(memo))


def repeats_of_messages(ids: Collection[int]) -> set[int]:
    spoken = Message.objects.filter(pk__in=ids, role=Message.Role.USER)
    found = set(Message.objects.answering(ids).values_list("pk", flat=True))
    for memo in Memo.objects.filter(reinforcements__message__in=ids).distinct():
        found |= repeats_of_memo(memo)
    for message in spoken if len(ids) == 1 else ():
        for sentence in split_sentences(message.text)[:MOST_SENTENCES]:
            found |= quotations_of(Original(sentence, message.audience, message.at))
    return found.difference(ids)
