from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from conversations.models import Message
from conversations.signals import messages_stored, messages_withdrawn, messages_withheld
from core.models import Workspace
from memory.models import Memo
from memory.search.corpora import MESSAGES
from memory.search.indexing.words import index_memos, index_messages, unindex
from memory.search.jobs import embed_memos, embed_messages
from memory.signals import memos_changed


@receiver(messages_stored)
def add_messages(
    workspace: Workspace, messages: Sequence[Message], priority: int, **kwargs: Any
) -> None:
    index_messages(messages=messages)
    sizes = {message.pk: len(message.text) for message in messages}
    embed_messages.enqueue(workspace.pk, sizes.keys(), priority=priority, sizes=sizes)


@receiver([messages_withdrawn, messages_withheld])
def remove_messages(message_ids: Sequence[int], **kwargs: Any) -> None:
    unindex(corpus=MESSAGES, ids=message_ids)


@receiver(memos_changed)
def add_memos(workspace: Workspace, memos: Sequence[Memo], **kwargs: Any) -> None:
    index_memos(memos=memos)
    embed_memos.enqueue(workspace.pk, [memo.pk for memo in memos])
