"""Every writer of memos locks in this order: messages, then the audience, then memos."""

from django.db.models import QuerySet

from conversations.models import Audience, Message
from memory.models import Memo


def lock_sources(*messages: Message) -> bool:
    """False if one was edited, unshared, withheld or deleted since the job read it."""
    rows = Message.objects.filter(pk__in=[message.pk for message in messages], withheld=False)
    current = rows.select_for_update(no_key=True).order_by("pk").values_list("pk", "revision")
    return set(current) == {(message.pk, message.revision) for message in messages}


def lock_audience(audience: Audience) -> None:
    """Two workers with the same new fact would each find no memo, and each make one."""
    Audience.objects.select_for_update(no_key=True).only("pk").get(pk=audience.pk)


def lock_memos(memos: QuerySet[Memo]) -> list[Memo]:
    loaded = memos.select_related("workspace", "audience", "source_audience")
    return list(loaded.select_for_update(no_key=True, of=["self"]).order_by("pk"))
