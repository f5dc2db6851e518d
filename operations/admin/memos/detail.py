import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from memory.lifecycle import open_conflicts, times_stated
from memory.loops.timing import as_of
from memory.models import Memo, MemoChange
from memory.selectors import chain_of
from memory.services.update_memo import PINNED, UNPINNED
from operations.admin.access import may_read, words_of
from operations.admin.memos.forecast import archive_date, strength_chart
from operations.admin.pages import show

SHOWN = 50


def detail(request: HttpRequest, memo: Memo) -> HttpResponse:
    now = timezone.now()
    said = sorted(times_stated(memo))
    history = memo.history.select_related("other").order_by("-at", "-pk")[:SHOWN]
    return show(
        request,
        "memos/detail",
        str(memo),
        Memo,
        memo=as_of(memo, now),
        pin_label=_pin_label(memo),
        later=later_words(request, memo),
        strength=memo.strength_at(now),
        chart=strength_chart(memo, list(said), now),
        archive_date=archive_date(memo),
        sources=sources(request, memo, SHOWN),
        history=[(_heading(change), change) for change in history],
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


def later_words(request: HttpRequest, memo: Memo) -> list[dict[str, Any]]:
    links = memo.later_links.standing().select_related("message__audience", "message__person")
    return [
        {"link": link, "words": link.text if may_read(request, link.message.audience) else None}
        for link in links.order_by("-message__at")[:SHOWN]
    ]


def _pin_label(memo: Memo) -> str:
    if memo.pinned:
        return "Unpin"
    return "Restore and pin" if memo.status == Memo.Status.ARCHIVED else "Pin"


def _heading(change: MemoChange) -> str:
    is_pin = change.reasoning in (PINNED, UNPINNED)
    return change.reasoning.rstrip(".") if is_pin else change.get_action_display()
