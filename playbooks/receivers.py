from collections.abc import Sequence
from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from conversations.signals import messages_withdrawn
from memory.models import Memo
from memory.signals import memos_changed
from playbooks import services


@receiver(post_delete, sender=Memo)
def forget_deleted_memo(instance: Memo, **kwargs: Any) -> None:
    services.forget_memos(ids=[instance.pk])


@receiver(memos_changed)
def forget_old_topics(memos: Sequence[Memo], **kwargs: Any) -> None:
    services.forget_memos(ids=[memo.pk for memo in memos])


@receiver(messages_withdrawn)
def forget_withdrawn_moods(message_ids: Sequence[int], **kwargs: Any) -> None:
    services.forget_moods(message_ids=message_ids)
