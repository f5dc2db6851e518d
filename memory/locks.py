"""Every writer of memos locks in this order: messages, then the audience, then memos."""

from django.db.models import QuerySet

from conversations.models import Audience
from memory.models import Memo


def lock_audience(audience: Audience) -> None:
    """Two workers with the same new fact would each find no memo, and each make one."""
    Audience.objects.select_for_update(no_key=True).only("pk").get(pk=audience.pk)


def lock_memos(memos: QuerySet[Memo]) -> list[Memo]:
    loaded = memos.select_related("workspace", "audience", "source_audience")
    return list(loaded.select_for_update(no_key=True, of=["self"]).order_by("pk"))
