import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from memory.lifecycle import open_conflicts, times_stated
from memory.models import Memo
from memory.selectors import chain_of
from operations.admin.access import may_read, words_of
from operations.admin.memos.forecast import archive_date, strength_chart
from operations.admin.pages import show

SHOWN = 50


def detail(request: HttpRequest, memo: Memo) -> HttpResponse:
    now = timezone.now()
    said = sorted(times_stated(memo))
    return show(
        request,
        "memos/detail",
        str(memo),
        Memo,
        memo=memo,
        strength=memo.strength_at(now),
        chart=strength_chart(memo, list(said), now),
        archive_date=archive_date(memo),
        sources=sources(request, memo, SHOWN),
        history=memo.history.select_related("other").order_by("-at", "-pk")[:SHOWN],
        chain=chain_of(memo).reverse()[:SHOWN],
        threads=memo.subscriptions.select_related("thread").order_by("-pk")[:SHOWN],
        conflicts=open_conflicts([memo.pk]),
        metadata=json.dumps(memo.metadata, indent=2, ensure_ascii=False) if memo.metadata else "",
    )


def sources(request: HttpRequest, memo: Memo, limit: int) -> list[dict[str, Any]]:
    """The latest reinforcements, each with its words if this member of staff may read them."""
    rows = memo.reinforcements.select_related("person", "message__session", "message__audience")
    unsourced = may_read(request, memo.source_audience)
    return [
        {
            "row": row,
            "words": words_of(request, row.message) if row.message else unsourced and row.statement,
        }
        for row in rows.order_by("-said_at", "-pk")[:limit]
    ]
