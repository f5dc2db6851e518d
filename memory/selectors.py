from django.db.models import Q, QuerySet

from conversations.audiences import Readers
from conversations.models import Audience
from core.errors import NotFound
from core.models import Workspace
from memory.models import Memo, MemoChange

CHAIN = """
    WITH RECURSIVE later AS (
        SELECT id, superseded_by_id FROM memory_memo WHERE id = %(memo)s
        UNION SELECT m.id, m.superseded_by_id FROM memory_memo m
            JOIN later ON m.id = later.superseded_by_id
    ), chain AS (
        SELECT id FROM later
        UNION SELECT m.id FROM memory_memo m JOIN chain ON m.superseded_by_id = chain.id
    )
    SELECT id FROM chain
"""


def get_memo(workspace: Workspace, external_id: str, readers: Readers | None = None) -> Memo:
    memos = Memo.objects.visible_to(readers) if readers else Memo.objects.all()
    if memo := memos.filter(workspace=workspace, external_id=external_id).first():
        return memo
    raise NotFound("memo", f"There is no memo {external_id!r}.")


def history_of(memo: Memo, readers: Readers | None = None) -> QuerySet[MemoChange]:
    """Nothing for those it was only shared with, and no entry about a memo hidden from them."""
    if readers is None:
        return memo.history.all()
    seen = Audience.objects.visible_to(readers)
    return memo.history.filter(
        Q(other=None) | Q(other__source_audience__in=seen), memo__source_audience__in=seen
    )


def chain_of(memo: Memo, readers: Readers | None = None) -> QuerySet[Memo]:
    """The memos linked to this one by supersession, itself included, in the order they held."""
    ids = [row.pk for row in Memo.objects.raw(CHAIN, {"memo": memo.pk})]
    memos = Memo.objects.visible_to(readers) if readers else Memo.objects.all()
    return memos.filter(pk__in=ids).order_by("held_from", "pk")
